//! Builds the review page's cards: the next terms of the queue, with the evidence to judge them.

use std::time::Instant;

use foldhash::HashSet;
use serde::Serialize;
use termbase_text::TermId;

use super::leases::Leases;
use super::pool::{QueueCache, QueueFilter};
use super::queue::{self, NextTerm};
use super::store::QueueScope;
use super::submission;
use crate::corpus::Corpus;
use crate::db::{Database, VerdictId};
use crate::error::Result;
use crate::terms::{self, Container, Occurrence, VariantRow};
use crate::versions::{self, Version};

/// The number of terms at the head of the queue from which cards are chosen.
const QUEUE_DEPTH: usize = 10_000;
const EXAMPLES: i32 = 7;
const MAX_LISTED: usize = 6;

#[derive(Serialize)]
pub(crate) struct Card {
    term: String,
    term_id: String,
    /// The id of the reviewer's withdrawal of a verdict on the term, or 0. See `ShownTerm::seen`.
    seen: String,
    /// The chance of acceptance in percent, estimated from the verdicts so far.
    chance: f64,
    #[serde(flatten)]
    verdict_dependent: Option<VerdictDependentScores>,
    c_value: f64,
    frequency: i32,
    document_frequency: i32,
    containers: usize,
    /// `nesting` and `variants` have at most `MAX_LISTED` items.
    nesting: Vec<Container>,
    variants: Vec<VariantRow>,
    examples: Vec<Occurrence>,
}

/// The figures that verdicts influence after a refresh. A blind review hides them.
#[derive(Serialize)]
struct VerdictDependentScores {
    rank: i32,
    score: f64,
    nc_value: f64,
    snc_value: f64,
}

pub(crate) struct CardRequest<'a> {
    pub reviewer: &'a str,
    pub filter: QueueFilter<'a>,
    /// Who gets the leases on the terms.
    pub holder: &'a str,
    /// The terms to leave out, which the reviewer has skipped or is looking at.
    pub without: HashSet<TermId>,
    pub limit: usize,
}

/// Returns the next cards and their version. A term leased to another reviewer comes last.
pub(crate) async fn next_cards(
    db: &mut Database,
    corpus: &Corpus,
    cache: &QueueCache,
    leases: &Leases,
    request: &CardRequest<'_>,
) -> Result<(Version, Vec<Card>)> {
    let build_cards = async |db: &mut Database, latest: &Version| {
        let mut next =
            queue::next_terms(db, corpus, latest, cache, request.filter, QUEUE_DEPTH).await?;
        next.retain(|it| !request.without.contains(&it.term.term_id));
        if let QueueScope::Unjudged = request.filter.scope {
            let ids = next.iter().map(|it| it.term.term_id);
            let leased = leases.acquire(
                corpus.id,
                request.holder,
                ids,
                request.limit,
                Instant::now(),
            );
            next.sort_by_cached_key(|it| !leased.contains(&it.term.term_id));
        }
        next.truncate(request.limit);
        let ids = Vec::from_iter(next.iter().map(|it| it.term.term_id));
        let withdrawals = submission::withdrawals(db, corpus, request.reviewer, &ids).await?;
        // Each card takes the same few look-ups, which would otherwise be planned anew.
        db.use_generic_plans(true).await?;
        let mut cards = Vec::new();
        for (next, seen) in next.into_iter().zip(withdrawals) {
            cards.push(card(db, corpus, latest, next, seen).await?);
        }
        if let QueueScope::JudgedByOthers(_) = request.filter.scope {
            cards
                .iter_mut()
                .for_each(|card| card.verdict_dependent = None);
        }
        Ok(cards)
    };
    versions::with_latest_version(db, corpus, build_cards).await
}

/// Renews the leases on `terms`. Returns those that have been judged or leased to someone else.
pub(crate) async fn renew_leases(
    db: &mut Database,
    corpus: &Corpus,
    leases: &Leases,
    holder: &str,
    terms: &[TermId],
) -> Result<Vec<TermId>> {
    let judged = terms::combined_verdicts(db, corpus, terms).await?;
    let open = (terms.iter().copied()).filter(|&id| judged.iter().all(|it| it.term_id != id));
    let leased = leases.acquire(corpus.id, holder, open, terms.len(), Instant::now());
    Ok(Vec::from_iter(
        terms.iter().copied().filter(|id| !leased.contains(id)),
    ))
}

async fn card(
    db: &mut Database,
    corpus: &Corpus,
    latest: &Version,
    NextTerm { term, chance, .. }: NextTerm,
    seen: VerdictId,
) -> Result<Card> {
    let mut nesting = terms::containers(db, latest, term.term_id).await?;
    let containers = nesting.len();
    nesting.truncate(MAX_LISTED);
    let mut variants = terms::variants(db, latest, term.term_id).await?;
    variants.retain(|variant| variant.kind != "label");
    variants.truncate(MAX_LISTED);
    Ok(Card {
        examples: terms::concordance(db, corpus, &term.term, EXAMPLES).await?,
        term: term.term.clone(),
        term_id: term.term_id.to_string(),
        seen: seen.to_string(),
        chance,
        verdict_dependent: Some(VerdictDependentScores {
            rank: term.rank,
            score: term.score,
            nc_value: term.nc_value,
            snc_value: term.snc_value,
        }),
        c_value: term.c_value,
        frequency: term.frequency,
        document_frequency: term.document_frequency,
        containers,
        nesting,
        variants,
    })
}
