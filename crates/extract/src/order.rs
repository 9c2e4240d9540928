//! The order that all rankings share: by score rounded to six decimals, then by the term's bytes.

use rayon::prelude::*;

/// A term's rank, from 1, by each measure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ranks {
    pub score: u32,
    pub frequency: u32,
    pub c: u32,
    pub nc: u32,
    pub snc: u32,
}

/// Returns the rank of each score. `scores` must come in the order of their terms' bytes, which
/// breaks ties.
pub(super) fn ranks(scores: impl Iterator<Item = f64>) -> Vec<u32> {
    // Adding zero turns -0.0, which `total_cmp` would sort apart, into 0.0.
    let rounded = scores.map(|score| (score * 1e6).round_ties_even() + 0.0);
    let mut order: Vec<(f64, usize)> = rounded.zip(0..).collect();
    order.par_sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut ranks = vec![0; order.len()];
    for ((_, index), rank) in order.into_iter().zip(1..) {
        ranks[index] = rank;
    }
    ranks
}

/// Returns how many terms make up the first `share` of a list of `terms`, rounded up.
pub(super) fn first_share(terms: usize, share: f64) -> u32 {
    // 0.05 * 60 is a little over 3 in binary, and must not be rounded up to 4.
    (terms as f64 * share * (1.0 - 1e-12)).ceil() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_that_agree_to_six_decimals_keep_the_order_of_their_terms() {
        let scores = [1.0, 1.000_000_1, 2.0, -1e-9, 0.0, 1.000_002];
        assert_eq!(ranks(scores.into_iter()), [3, 4, 1, 5, 6, 2]);
    }

    #[test]
    fn a_share_is_rounded_up_exactly() {
        for terms in 0..100_000 {
            assert_eq!(first_share(terms, 0.05) as usize, terms.div_ceil(20));
            assert_eq!(first_share(terms, 1.0 / 3.0) as usize, terms.div_ceil(3));
        }
    }
}
