//! Which passages of a text have come or gone since it was counted.

use crate::corpus::IndexedCorpus;

/// Stands for the position of a passage whose document has been removed.
pub(super) const REMOVED: u32 = u32::MAX;

/// A passage has an index in a text that holds both the old and the new documents, and a position
/// among the passages of the new documents alone.
pub(super) struct TextChange {
    /// The indexes of the passages that have come or gone.
    pub changed: Vec<usize>,
    /// By index, each passage's position or [`REMOVED`].
    pub positions: Vec<u32>,
    /// For each passage of the old documents in turn, its new position or [`REMOVED`].
    pub renumbered: Vec<u32>,
}

impl TextChange {
    /// Both lists of documents are sorted.
    pub(super) fn new(text: &IndexedCorpus, old: &[i64], new: &[i64]) -> Self {
        let (mut changed, mut positions, mut renumbered) = (Vec::new(), Vec::new(), Vec::new());
        let mut free = 0..;
        for (index, key) in text.keys().enumerate() {
            let [is_old, is_new] = [old, new].map(|ids| ids.binary_search(&key.document).is_ok());
            let position = is_new.then(|| free.next()).flatten().unwrap_or(REMOVED);
            positions.push(position);
            if is_old {
                renumbered.push(position);
            }
            if is_old != is_new {
                changed.push(index);
            }
        }
        Self {
            changed,
            positions,
            renumbered,
        }
    }
}

/// Returns what an occurrence in a changed passage adds to a count.
pub(super) fn delta(position: u32) -> i32 {
    if position == REMOVED { -1 } else { 1 }
}
