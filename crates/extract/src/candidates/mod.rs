//! Candidates, which are the strings that occur often enough.

mod candidate;
mod runs;
mod variant;

use rayon::prelude::*;

pub use self::candidate::Candidate;
pub(crate) use self::candidate::{hash_into, order_by_id};
pub(crate) use self::runs::{NO_CANDIDATE, RunIndex};
pub use self::variant::{Variant, VariantKind};
pub(crate) use self::variant::{pack_text, unpack_text};
use super::counts::{CountedString, Counts};
use super::interner::PackedList;
use super::{CorpusHistory, Settings, combine_verdicts};
use crate::error::Result;

/// Makes one candidate of each string that is frequent enough, as `paper` does, sorted by text.
pub(super) fn of_strings(
    counts: &Counts,
    settings: &Settings,
    history: &CorpusHistory,
) -> Result<(Vec<Candidate>, RunIndex)> {
    let vocabulary = &counts.vocabulary;
    let outcomes = combine_verdicts(&history.verdicts, |verdict| verdict.string.as_str());
    let describe = |string: &CountedString| {
        (string.frequency() >= settings.effective_min_frequency()).then(|| {
            let text = vocabulary.join(string.words);
            let mut new = Candidate::new(
                vocabulary,
                &text,
                &text,
                (0, string.words),
                string.frequency(),
            );
            new.verdict = outcomes.get(text.as_str()).copied();
            (new, string.words.to_vec())
        })
    };
    let (mut candidates, mut runs) = (Vec::new(), PackedList::<Vec<u32>>::default());
    counts.for_each_string(settings, history, describe, |described| {
        if let Some((mut candidate, words)) = described {
            candidate.run = runs.len() as u32;
            runs.push(&words);
            candidates.push(candidate);
        }
    })?;
    candidates.par_sort_unstable_by(|a, b| a.text.cmp(&b.text).then(a.run.cmp(&b.run)));
    // Two runs can have one text: a tagged file may have *d'eau* as one word or as two.
    let mut positions = vec![NO_CANDIDATE; candidates.len()];
    for (same, position) in candidates.chunk_by(|a, b| a.text == b.text).zip(0..) {
        (same.iter()).for_each(|it| positions[it.run as usize] = position);
    }
    candidates.dedup_by(|later, first| {
        let is_repeat = later.text == first.text;
        first.frequency += u32::from(is_repeat) * later.frequency;
        is_repeat
    });
    Ok((candidates, RunIndex::new(runs, positions)))
}
