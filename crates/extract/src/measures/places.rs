//! Where each candidate occurs.

use crate::corpus::PassageKey;
use crate::error::Result;
use crate::spill::{SpillBlock, SpillStore};

/// Where an occurrence is written: a range of characters in a passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OccurrenceSpan {
    pub passage: PassageKey,
    pub first_char: u32,
    pub chars: u32,
}

/// The occurrences of all candidates, in the same batches and the same order as the terms' measures.
pub(crate) struct Places {
    /// The key of each passage of the corpus, in order.
    pub(crate) passage_keys: Vec<PassageKey>,
    /// For each candidate: its index and the number of its occurrences, and then the place of each.
    pub(crate) batches: Vec<SpillBlock<[u32; 3]>>,
    pub(crate) store: SpillStore,
}

impl Places {
    /// Calls `each` with the index and the occurrences of every candidate of a batch.
    pub(crate) fn for_each(
        &self,
        batch: usize,
        mut each: impl FnMut(usize, &[OccurrenceSpan]),
    ) -> Result<()> {
        let (block, mut spans) = (self.store.get(&self.batches[batch])?, Vec::new());
        let mut rest = block.iter();
        while let Some(&[candidate, count, _]) = rest.next() {
            let span = |&[passage, first_char, chars]: &[u32; 3]| OccurrenceSpan {
                passage: self.passage_keys[passage as usize],
                first_char,
                chars,
            };
            spans.clear();
            spans.extend(rest.by_ref().take(count as usize).map(span));
            each(candidate as usize, &spans);
        }
        Ok(())
    }
}
