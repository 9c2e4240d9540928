//! Deals the terms of the queue out to reviewers, each with what it takes to judge it.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::queue;
use crate::store::{Container, Corpus, Example, Queued, Store, Variant, Version};

/// The head of the queue that cards are dealt from.
const DEPTH: usize = 10_000;
const EXAMPLES: i32 = 7;
const LISTED: usize = 6;
/// For this long, a term that one reviewer holds goes to another only if nothing else is left.
const HELD_FOR: Duration = Duration::from_secs(300);

#[derive(Serialize)]
pub(crate) struct Card {
    term: String,
    term_id: String,
    /// In percent, by the verdicts so far.
    chance: f64,
    rank: i32,
    score: f64,
    c_value: f64,
    nc_value: f64,
    snc_value: f64,
    frequency: i32,
    document_frequency: i32,
    containers: usize,
    /// These two are cut short.
    nesting: Vec<Container>,
    variants: Vec<Variant>,
    examples: Vec<Example>,
}

pub(crate) struct Wanted {
    pub reviewer: String,
    /// Whether to include the terms that only others have judged.
    pub second_opinion: bool,
    /// Those that the reviewer has skipped or is looking at.
    pub without: HashSet<i64>,
    pub limit: usize,
}

/// Who was last dealt each term of each corpus, so that two reviewers do not do the same work.
#[derive(Default)]
pub(crate) struct Dealer(Mutex<HashMap<(i64, i64), (String, Instant)>>);

impl Dealer {
    pub(crate) async fn deal(
        &self,
        store: &mut Store,
        corpus: &Corpus,
        latest: &Version,
        wanted: &Wanted,
    ) -> Result<Vec<Card>> {
        let reviewer = wanted.second_opinion.then_some(wanted.reviewer.as_str());
        let mut next = queue::next(store, corpus, latest, reviewer, DEPTH).await?;
        next.retain(|(term, _)| !wanted.without.contains(&term.term_id));
        if !wanted.second_opinion {
            self.hold(corpus, wanted, &mut next);
        }
        let mut cards = Vec::new();
        for (term, chance) in next.into_iter().take(wanted.limit) {
            cards.extend(card(store, corpus, latest, term, chance).await?);
        }
        Ok(cards)
    }

    /// Moves the terms that others hold to the back, and holds the first ones for this reviewer.
    fn hold(&self, corpus: &Corpus, wanted: &Wanted, next: &mut [(Queued, f64)]) {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|_, (_, since)| since.elapsed() < HELD_FOR);
        next.sort_by_cached_key(|(term, _)| {
            (held.get(&(corpus.id, term.term_id))).is_some_and(|by| by.0 != wanted.reviewer)
        });
        for (term, _) in next.iter().take(wanted.limit) {
            let holder = (wanted.reviewer.clone(), Instant::now());
            held.insert((corpus.id, term.term_id), holder);
        }
    }
}

/// `None` if the version has expired meanwhile.
async fn card(
    store: &mut Store,
    corpus: &Corpus,
    latest: &Version,
    term: Queued,
    chance: f64,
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
        chance,
        rank: term.rank,
        score: term.score,
        c_value: term.c_value,
        nc_value: scores.nc_value,
        snc_value: scores.snc_value,
        frequency: term.frequency,
        document_frequency: scores.document_frequency,
        containers,
        nesting,
        variants,
    }))
}
