//! How verdicts steer NC and SNC: they adjust the seed terms and the context terms, nothing else.

use super::order::first_share;
use super::{Candidate, Settings};

/// Marks the first `share` of a list, without its rejected terms and with all accepted ones.
pub(super) fn choose(terms: &[&Candidate], ranks: &[u32], share: f64) -> Vec<bool> {
    let last = first_share(terms.len(), share);
    let chosen = |(term, &rank): (&&Candidate, &u32)| {
        let accepted = term.decision.and_then(|decision| decision.accepted);
        accepted.unwrap_or(rank <= last)
    };
    terms.iter().zip(ranks).map(chosen).collect()
}

/// Of the judged terms of a ranking of `terms` terms, each with whether it is accepted and its C
/// and NC ranks, those whose verdict changes the ranking. They are sorted, so two lists are equal
/// just when the verdicts behind them give the same scores.
pub(crate) fn steering_verdicts<'a>(
    judged: impl Iterator<Item = (&'a str, bool, u32, u32)>,
    terms: usize,
    settings: &Settings,
) -> Vec<(&'a str, bool)> {
    let last_seed = first_share(terms, settings.seed_share);
    let last_context_term = first_share(terms, settings.context_term_share);
    let mut steering: Vec<_> = judged
        .filter(|&(_, accepted, c_rank, nc_rank)| {
            accepted != (c_rank <= last_seed) || accepted != (nc_rank <= last_context_term)
        })
        .map(|(term, accepted, ..)| (term, accepted))
        .collect();
    steering.sort_unstable();
    steering
}
