//! Deals the terms of the queue out to reviewers, each with what it takes to judge it.

mod holds;

use std::time::Instant;

use anyhow::Result;
use foldhash::HashSet;
use serde::Serialize;

pub(crate) use self::holds::Holds;
use super::{queue, submission};
use crate::store::{Container, Corpus, Example, Queued, Scope, Store, Variant, Version};

/// The head of the queue that cards are dealt from.
const DEPTH: usize = 10_000;
const EXAMPLES: i32 = 7;
const LISTED: usize = 6;

#[derive(Serialize)]
pub(crate) struct Card {
    term: String,
    term_id: String,
    /// The last of the reviewer's own rows of the term's history, which can only be a withdrawal.
    seen: String,
    /// In percent, by the verdicts so far.
    chance: f64,
    #[serde(flatten)]
    steered: Option<Steered>,
    c_value: f64,
    frequency: i32,
    document_frequency: i32,
    containers: usize,
    /// These two are cut short.
    nesting: Vec<Container>,
    variants: Vec<Variant>,
    examples: Vec<Example>,
}

/// The figures that follow the verdicts once a refresh has seen them.
#[derive(Serialize)]
struct Steered {
    rank: i32,
    score: f64,
    nc_value: f64,
    snc_value: f64,
}

pub(crate) struct Wanted<'a> {
    pub reviewer: &'a str,
    pub scope: Scope<'a>,
    /// Whom the terms are held for.
    pub holder: &'a str,
    /// Those that the reviewer has skipped or is looking at.
    pub without: HashSet<i64>,
    pub limit: usize,
}

/// The cards, and the version that they come from. A term that another reviewer holds is dealt only
/// if nothing else is left.
pub(crate) async fn deal(
    store: &mut Store,
    corpus: &Corpus,
    holds: &Holds,
    wanted: &Wanted<'_>,
) -> Result<(Version, Vec<Card>)> {
    let deal = async |store: &mut Store, latest: &Version| {
        let mut next = queue::next(store, corpus, latest, wanted.scope, DEPTH).await?;
        next.retain(|(term, _)| !wanted.without.contains(&term.term_id));
        if let Scope::Unjudged = wanted.scope {
            let ids = next.iter().map(|(term, _)| term.term_id);
            let own = holds.take(corpus.id, wanted.holder, ids, wanted.limit, Instant::now());
            next.sort_by_cached_key(|(term, _)| !own.contains(&term.term_id));
        }
        next.truncate(wanted.limit);
        let ids = Vec::from_iter(next.iter().map(|(term, _)| term.term_id));
        let withdrawals = submission::withdrawals(store, corpus, wanted.reviewer, &ids).await?;
        let mut cards = Vec::new();
        for ((term, chance), seen) in next.into_iter().zip(withdrawals) {
            cards.extend(card(store, corpus, latest, term, chance, seen).await?);
        }
        if let Scope::JudgedByOthers(_) = wanted.scope {
            cards.iter_mut().for_each(|card| card.steered = None);
        }
        Ok(cards)
    };
    queue::on_latest(store, corpus, deal).await
}

/// Holds some terms for longer, and returns those of them that have been judged or gone to others.
pub(crate) async fn renew(
    store: &mut Store,
    corpus: &Corpus,
    holds: &Holds,
    holder: &str,
    terms: &[i64],
) -> Result<Vec<i64>> {
    let judged = store.combined_verdicts(corpus, terms).await?;
    let open = (terms.iter().copied()).filter(|&id| judged.iter().all(|it| it.term_id != id));
    let own = holds.take(corpus.id, holder, open, terms.len(), Instant::now());
    Ok(Vec::from_iter(
        terms.iter().copied().filter(|id| !own.contains(id)),
    ))
}

/// `None` if the version has expired meanwhile.
async fn card(
    store: &mut Store,
    corpus: &Corpus,
    latest: &Version,
    term: Queued,
    chance: f64,
    seen: i64,
) -> Result<Option<Card>> {
    let evidence = store.evidence(latest, term.term_id).await?;
    let Some((Some(scores), mut nesting)) = evidence.map(|it| (it.scores, it.containers)) else {
        return Ok(None);
    };
    let containers = nesting.len();
    nesting.truncate(LISTED);
    let mut variants = store.variants(latest, term.term_id).await?;
    variants.retain(|variant| variant.kind != "label");
    variants.truncate(LISTED);
    Ok(Some(Card {
        examples: store.examples(corpus, &term.term, EXAMPLES).await?,
        term: term.term,
        term_id: term.term_id.to_string(),
        seen: seen.to_string(),
        chance,
        steered: Some(Steered {
            rank: term.rank,
            score: term.score,
            nc_value: scores.nc_value,
            snc_value: scores.snc_value,
        }),
        c_value: term.c_value,
        frequency: term.frequency,
        document_frequency: scores.document_frequency,
        containers,
        nesting,
        variants,
    }))
}
