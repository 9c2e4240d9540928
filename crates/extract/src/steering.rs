//! How verdicts affect the NC-value and the SNC-value: they adjust the seed terms and the context
//! terms, and nothing else.

use super::order::first_share;
use super::{Candidate, Settings};

/// Selects the first `share` of a ranking, minus its rejected terms and plus all accepted ones.
/// Returns whether each of the terms is chosen.
pub(super) fn choose<'a>(
    terms: impl Iterator<Item = &'a Candidate>,
    ranks: &[u32],
    share: f64,
) -> Vec<bool> {
    let last = first_share(ranks.len(), share);
    let is_chosen = |(term, &rank): (&Candidate, &u32)| {
        let accepted = term.verdict.and_then(|outcome| outcome.accepted);
        accepted.unwrap_or(rank <= last)
    };
    terms.zip(ranks).map(is_chosen).collect()
}

/// Returns the verdicts that change the seed terms or the context terms of a ranking of `terms`
/// terms.
///
/// `judged` yields each judged term, whether it is accepted, and its C-value and NC-value ranks.
/// The result is sorted, so two results are equal exactly when their verdicts give the same scores.
pub fn verdicts_that_affect_scores<'a>(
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
