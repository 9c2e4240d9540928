//! The C-value of Frantzi, Ananiadou and Mima (2000), section 2.3. This finds its counts, and
//! [`Candidate::c_value`] has the formula.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Candidate, Settings, Threshold};

/// A candidate inside a longer one. Both are given by their indexes.
pub struct Nesting {
    pub(super) shorter: u32,
    pub container: u32,
    /// What the container added to t(a).
    pub contribution: u32,
}

/// Scores the candidates from the longest to the shortest, and keeps those above the threshold.
/// `nesting` holds the sorted pairs of a candidate's index and the index of a shorter one inside
/// it. Returns the pairs that count, sorted by the shorter candidate.
pub(super) fn score(
    candidates: &mut [Candidate],
    nesting: &[(u32, u32)],
    settings: &Settings,
) -> Vec<Nesting> {
    let mut counted = Vec::with_capacity(nesting.len());
    let mut longest_first = Vec::with_capacity(candidates.len());
    let mut end = 0;
    for (a, index) in candidates.iter().zip(0u32..) {
        let start = end;
        end += nesting[start..]
            .iter()
            .take_while(|it| it.0 == index)
            .count();
        longest_first.push((Reverse(a.size), index, &nesting[start..end]));
    }
    longest_first.par_sort_unstable_by_key(|&(size, index, _)| (size, index));
    for (_, index, inside) in longest_first {
        let a = &mut candidates[index as usize];
        // log2(1) is 0, so no single word would pass. `tuned` tests it as if it had two words.
        let tested =
            a.c_value_with_length(a.length.max(if settings.merges_variants() { 2 } else { 1 }));
        let (passes, revises) = match settings.threshold {
            Threshold::Above(least) => (tested > least, tested > least),
            Threshold::None => (true, tested > 0.0),
        };
        a.kept = passes || settings.merges_variants() && a.verdict.is_some();
        if revises && !a.is_rare {
            // The occurrences of `a` inside longer terms have already been added to the shorter
            // candidates through those terms. Overlapping containers can make t(a) exceed f(a).
            let contribution = a.frequency.saturating_sub(a.nested_frequency);
            for &(_, shorter) in inside {
                let b = &mut candidates[shorter as usize];
                b.containers += 1;
                b.nested_frequency += contribution;
                counted.push(Nesting {
                    shorter,
                    container: index,
                    contribution,
                });
            }
        }
    }
    counted.par_sort_by_key(|it| it.shorter);
    counted
}
