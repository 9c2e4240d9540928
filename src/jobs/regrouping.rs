//! Tells people what the merges and splits of a refresh mean for their verdicts.

use super::{Progress, count};
use crate::extract::{Conflict, overturned};
use crate::store::{Corpus, Regrouped};

/// More would bury the rest of cron's mail.
const MOST_LINES: usize = 20;

pub(super) fn warn_of_conflicts(corpus: &Corpus, conflicts: &[Conflict], progress: &dyn Progress) {
    let lines = conflicts.iter().map(|Conflict(terms)| {
        let terms = terms.iter();
        let terms = terms.map(|(term, decision)| format!("\"{term}\" ({})", decision.name()));
        format!(
            "{} are kept apart, since one term has one verdict; give them the same verdict to merge \
             them, or settle it with `termbase variants split`",
            Vec::from_iter(terms).join(" and ")
        )
    });
    warn(corpus, lines, progress);
}

/// A verdict stays on the spelling that was judged, so a split can bring an overruled one back.
pub(super) fn warn_of_changes(corpus: &Corpus, regrouped: &Regrouped, progress: &dyn Progress) {
    let changes = overturned(&regrouped.before, &regrouped.after);
    let lines = changes.into_iter().map(|(term, old, new)| {
        format!(
            "\"{term}\" was {} and is now {}, since other spellings make up its term; \
             `termbase verdict history` shows who judged which",
            old.name(),
            new.name()
        )
    });
    warn(corpus, lines, progress);
}

fn warn(corpus: &Corpus, lines: impl ExactSizeIterator<Item = String>, progress: &dyn Progress) {
    let more = lines.len().saturating_sub(MOST_LINES);
    for line in lines.take(MOST_LINES) {
        progress.warn(&format!("{}: {line}", corpus.name));
    }
    if more > 0 {
        let more = count(more, "more term");
        progress.warn(&format!("{}: the same holds for {more}", corpus.name));
    }
}
