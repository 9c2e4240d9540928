//! The C-value of Frantzi, Ananiadou and Mima (2000), section 2.3.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::candidates::{Candidate, positions_by_words};
use super::{Settings, Threshold};

/// C(a), from |a|, f(a), t(a) and c(a).
pub(super) fn c_value(
    length: u32,
    frequency: u32,
    nested_frequency: u32,
    containers: usize,
) -> f64 {
    let nested = match containers {
        0 => 0.0,
        containers => f64::from(nested_frequency) / containers as f64,
    };
    // Adding zero turns the -0.0 of a one-word length into 0.0.
    f64::from(length).log2() * (f64::from(frequency) - nested) + 0.0
}

/// Scores the candidates from the longest to the shortest, and keeps those above the threshold.
/// `nested` has the shorter candidates inside each one, which have smaller `sizes`.
pub(super) fn score(
    candidates: &mut [Candidate],
    nested: &[Vec<usize>],
    sizes: &[usize],
    settings: &Settings,
) {
    let mut longest_first: Vec<usize> = (0..candidates.len()).collect();
    longest_first.sort_by_key(|&index| Reverse(sizes[index]));
    for index in longest_first {
        let a = &mut candidates[index];
        let with_length = |n| c_value(n, a.frequency(), a.nested_frequency, a.containers.len());
        // log2 1 is 0, so no single word would pass.
        let tested = with_length(a.length.max(if settings.merges() { 2 } else { 1 }));
        a.c_value = with_length(a.length);
        let (passes, revises) = match settings.threshold {
            Threshold::Above(least) => (tested > least, tested > least),
            Threshold::None => (true, tested > 0.0),
        };
        a.kept = passes || settings.merges() && a.decision.is_some();
        if revises && !a.is_rare {
            // Its occurrences inside longer terms have reached the shorter ones through those
            // terms already. Overlapping containers can make t(a) exceed f(a).
            let contribution = a.frequency().saturating_sub(a.nested_frequency);
            for &shorter in &nested[index] {
                let b = &mut candidates[shorter];
                b.containers.push((index, contribution));
                b.nested_frequency += contribution;
            }
        }
    }
}

/// For each candidate, the distinct shorter candidates inside it.
pub(super) fn nested_candidates(candidates: &[Candidate]) -> Vec<Vec<usize>> {
    let positions = positions_by_words(candidates);
    let inside = |candidate: &Candidate| {
        let words = &candidate.words;
        let runs = (1..words.len()).flat_map(|length| words.windows(length));
        let mut found: Vec<usize> = runs.filter_map(|run| positions.get(run).copied()).collect();
        found.sort_unstable();
        found.dedup();
        found
    };
    candidates.par_iter().map(inside).collect()
}
