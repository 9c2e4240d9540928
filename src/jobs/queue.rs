//! Chooses the terms to review next: those that the verdicts so far make the likeliest.

use anyhow::Result;
use rayon::prelude::*;

use crate::extract::{Example, Model, percent};
use crate::store::{Corpus, Queued, Store, Version};

/// The open terms that are scored afresh, at least. Those further down have to wait for a refresh.
const POOL: usize = 10_000;

/// The next `limit` terms of the latest version, each with its chance in percent, the best first.
pub(crate) async fn next(
    store: &mut Store,
    corpus: &Corpus,
    latest: &Version,
    reviewer: Option<&str>,
    limit: usize,
) -> Result<Vec<(Queued, f64)>> {
    let open = i64::try_from(limit.max(POOL)).unwrap_or(i64::MAX);
    let pool = store.queue_pool(corpus, latest, reviewer, open).await?;
    let choose = move || {
        let judged = pool
            .iter()
            .filter_map(|term| Some((example(term), term.accepted?)));
        let model = Model::fit(&Vec::from_iter(judged));
        let with_chance = |term: Queued| {
            let example = example(&term);
            let learned = model
                .as_ref()
                .map_or(0.0, |model| model.correction(&example));
            let chance = percent(example.prior + learned);
            (term, chance)
        };
        let open = pool.into_par_iter().filter(|term| term.is_open);
        let mut queue: Vec<_> = open.map(with_chance).collect();
        // The sort is stable, so ties stay in the order of their ranks.
        queue.sort_by(|a, b| b.1.total_cmp(&a.1));
        queue.truncate(limit);
        queue
    };
    Ok(tokio::task::spawn_blocking(choose).await?)
}

fn example(term: &Queued) -> Example<'_> {
    // The NC-value is no chance. This makes the term at rank 100 an even one.
    let by_rank = || (100.0 / f64::from(term.rank)).ln() / 2.0;
    Example {
        term: &term.term,
        prior: term.prior.unwrap_or_else(by_rank),
        evidence: term.evidence().into(),
    }
}
