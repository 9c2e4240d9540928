//! Drops the matches that cannot reach the minimum frequency even with all their variants, so that
//! the millions of rare strings in a large corpus are never spelled out.
//!
//! It counts by a hash of the key without its letters *s*. That is the same whichever way the case
//! of a word decides its plural, and strings that share it by chance only pass on to the exact count.

use foldhash::HashSet;
use rayon::prelude::*;

use crate::extract::{Corpus, Curation, candidates};
use crate::text::{fold_term, fold_word, follows_head};

/// A polynomial hash, from which that of a concatenation follows.
#[derive(Clone, Copy)]
struct Hash {
    value: u64,
    shift: u64,
}

impl Hash {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

    fn of(key: &str) -> Self {
        let bytes = key.bytes().filter(|byte| !b"s ".contains(byte));
        bytes.fold(Self { value: 0, shift: 1 }, |hash, byte| Self {
            value: hash
                .value
                .wrapping_mul(Self::BASE)
                .wrapping_add(byte.into()),
            shift: hash.shift.wrapping_mul(Self::BASE),
        })
    }
}

pub(super) fn drop_rare(corpus: &mut Corpus, min_frequency: u32, curation: &Curation) {
    if min_frequency == 1 {
        return;
    }
    // For each word: as a modifier, as a head, and whether a head stands before it.
    let by_word: Vec<([Hash; 2], bool)> = (corpus.vocabulary.par_iter())
        .map(|word| {
            let hashes = [false, true].map(|is_head| Hash::of(&fold_word(word, is_head)));
            (hashes, follows_head(Some(word)))
        })
        .collect();
    let hash = |words: &[u32]| {
        words.iter().enumerate().fold(0u64, |value, (at, &word)| {
            let is_head = words
                .get(at + 1)
                .is_none_or(|&next| by_word[next as usize].1);
            let next = by_word[word as usize].0[usize::from(is_head)];
            value.wrapping_mul(next.shift).wrapping_add(next.value)
        })
    };
    let mut hashes: Vec<u64> = (corpus.passages.par_iter())
        .flat_map_iter(|passage| {
            (passage.matches.iter()).map(|found| hash(&passage.words[found.range()]))
        })
        .collect();
    hashes.par_sort_unstable();
    let frequent = (hashes.chunk_by(u64::eq)).filter(|run| run.len() >= min_frequency as usize);
    let judged = curation.verdicts.iter().map(|given| &given.written);
    let ruled = (curation.rules.iter()).flat_map(|rule| rule.others.iter().chain([&rule.term]));
    let named = judged.chain(ruled).flat_map(|written| {
        [fold_term(written), fold_term(&written.to_lowercase())].map(|key| Hash::of(&key).value)
    });
    let wanted: HashSet<u64> = frequent.map(|run| run[0]).chain(named).collect();
    drop(hashes);
    candidates::assign(corpus, |words, _| {
        wanted.contains(&hash(words)).then_some(0)
    });
}
