//! Chooses the terms to review next: those that the verdicts so far make the likeliest.
//!
//! A second opinion must be independent. So a named reviewer's queue learns from that reviewer's
//! verdicts alone, and uses no measure that verdicts have influenced.

use std::sync::Arc;

use rayon::prelude::*;
use termbase_extract::{TermFeatures, VerdictModel, log_odds_to_percent};
use termbase_text::Language;

use super::pool::{PoolTerm, QueueCache, QueueFilter};
use super::store::{self, EvidenceWeights, QueueScope, QueuedTerm};
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::versions::Version;

/// The least number of unjudged terms that are re-scored. Lower ranks have to wait for a refresh.
const MIN_POOL_SIZE: usize = 10_000;
/// The evidence that rests on the seed terms, which a second opinion leaves out.
const VERDICT_DEPENDENT_EVIDENCE: &str = "context";

/// A term that a queue offers.
pub(crate) struct NextTerm {
    pub term: Arc<QueuedTerm>,
    /// What other reviewers' verdicts come to.
    pub verdict: Option<String>,
    /// Its chance of acceptance, in percent.
    pub chance: f64,
}

/// Returns the next `limit` terms to review.
pub(crate) async fn next_terms(
    db: &mut Database,
    corpus: &Corpus,
    latest: &Version,
    cache: &QueueCache,
    filter: QueueFilter<'_>,
    limit: usize,
) -> Result<Vec<NextTerm>> {
    let (scope, most_unjudged) = (filter.scope, limit.max(MIN_POOL_SIZE));
    let pool = cache
        .pool(db, corpus, latest, filter, most_unjudged)
        .await?;
    if !pool.iter().any(|term| term.is_open) {
        return Ok(Vec::new());
    }
    let input = match scope {
        QueueScope::Unjudged => ModelInput::All,
        _ => ModelInput::Blind(
            store::evidence_weights(db, latest, VERDICT_DEPENDENT_EVIDENCE).await?,
        ),
    };
    let is_sample = matches!(scope, QueueScope::JudgedByOthers(_));
    let language = latest.settings.language;
    let choose = move || {
        let mut queue = with_chances(pool, &input, language);
        match input {
            // An id is a hash, so any prefix of this order is a random sample.
            _ if is_sample => queue.sort_by_key(|it| it.term.term_id),
            // The sort is stable, so ties stay in the order of their ranks.
            ModelInput::All => queue.sort_by(|a, b| b.chance.total_cmp(&a.chance)),
            ModelInput::Blind(_) => queue.sort_by(|a, b| {
                (b.chance.total_cmp(&a.chance)).then(a.term.c_rank.cmp(&b.term.c_rank))
            }),
        }
        queue.truncate(limit);
        queue
    };
    Ok(tokio::task::spawn_blocking(choose).await?)
}

/// Fits a model to the pool's judged terms, and returns its open terms with their chances.
fn with_chances(pool: Vec<PoolTerm>, input: &ModelInput, language: Language) -> Vec<NextTerm> {
    let judged = pool.iter().filter_map(|it| {
        (it.accepted).map(|accepted| (input.features(&it.term, language), accepted))
    });
    let model = VerdictModel::fit(&Vec::from_iter(judged));
    let with_chance = |PoolTerm { term, verdict, .. }| {
        let features = input.features(&term, language);
        let learned = (model.as_ref()).map_or(0.0, |model| model.correction(&features));
        NextTerm {
            chance: log_odds_to_percent(features.prior + learned),
            term,
            verdict,
        }
    };
    let open = pool.into_par_iter().filter(|term| term.is_open);
    open.map(with_chance).collect()
}

/// Which of a term's evidence the model may use.
enum ModelInput {
    All,
    /// All but the verdict-dependent evidence, which has these weights if the version has any.
    Blind(Option<EvidenceWeights>),
}

impl ModelInput {
    fn features<'a>(&self, term: &'a QueuedTerm, language: Language) -> TermFeatures<'a> {
        // The NC-value is not a probability, so derive log-odds from the rank: even at rank 100.
        let by_rank = |rank| (100.0 / f64::from(rank)).ln() / 2.0;
        let mut evidence = term.evidence();
        let prior = match (self, term.prior) {
            (Self::All, None) => by_rank(term.rank),
            (Self::Blind(_), None) => by_rank(term.c_rank),
            (Self::Blind(Some(weights)), Some(prior)) => {
                let thousandths = std::mem::take(&mut evidence[weights.index]);
                let rest = prior - weights.of(term) * f64::from(thousandths) / 1000.0;
                // Round, or the floating-point error of the subtraction would break ties.
                (rest * 1e9).round() / 1e9
            }
            (_, Some(prior)) => prior,
        };
        TermFeatures {
            term: &term.term,
            language,
            prior,
            evidence: evidence.into(),
        }
    }
}
