//! The verdicts, variant rules and earlier terms of a corpus, which a new ranking must respect.

mod earlier_terms;

use std::hash::Hash;

use foldhash::HashMap;
use termbase_text::TermId;

pub use self::earlier_terms::{EarlierTerm, EarlierTerms};

#[derive(Default)]
pub struct CorpusHistory {
    /// Oldest first.
    pub verdicts: Vec<CurrentVerdict>,
    /// Oldest first.
    pub rules: Vec<VariantRule>,
    pub earlier_terms: EarlierTerms,
}

/// A reviewer's latest verdict on one string.
#[derive(PartialEq)]
pub struct CurrentVerdict {
    /// The term that the string belongs to in the latest version, or else the string's own id.
    pub term_id: TermId,
    pub string: String,
    /// The string with its capitals.
    pub written: String,
    pub reviewer: String,
    /// `None` means unsure.
    pub accepted: Option<bool>,
    /// Set only for a final verdict. Among a term's final verdicts, the greatest value wins.
    pub final_since: Option<i64>,
    pub is_imported: bool,
}

/// A person's correction to the automatic merging and linking of variants.
pub struct VariantRule {
    pub action: RuleAction,
    pub term: String,
    pub others: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum RuleAction {
    Merge,
    Link,
    /// Undoes a merge or a link.
    Split,
}

/// The combined result of all the verdicts on a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VerdictOutcome {
    /// `None` means unsure.
    pub accepted: Option<bool>,
    pub is_disputed: bool,
    pub is_final: bool,
    /// False if all the term's verdicts were imported.
    pub is_personal: bool,
}

impl VerdictOutcome {
    /// Whether replacing this outcome by `new` would undo someone's decision, or hide a dispute.
    pub fn is_overturned_by(self, new: Self) -> bool {
        let is_decided = self.accepted.is_some() || self.is_disputed;
        let differs = (self.accepted, self.is_disputed) != (new.accepted, new.is_disputed);
        is_decided && differs || self.is_final && !new.is_final
    }

    pub fn name(self) -> &'static str {
        match self.accepted {
            Some(true) if self.is_final => "accepted as final",
            Some(false) if self.is_final => "rejected as final",
            None if self.is_final => "unsure as final",
            Some(true) => "accepted",
            Some(false) => "rejected",
            None if self.is_disputed => "disputed",
            None => "unsure",
        }
    }
}

/// Groups `verdicts`, which come oldest first, by `term_of`, and combines each group. The SQL
/// function `combine_verdicts` does the same, but only for the terms of the latest version, and a
/// new version may have other terms.
pub fn combine_verdicts<'a, T: Hash + Eq>(
    verdicts: impl IntoIterator<Item = &'a CurrentVerdict, IntoIter: DoubleEndedIterator>,
    term_of: impl Fn(&'a CurrentVerdict) -> T,
) -> HashMap<T, VerdictOutcome> {
    let mut by_term: HashMap<T, Vec<&CurrentVerdict>> = HashMap::default();
    for verdict in verdicts.into_iter().rev() {
        let latest = by_term.entry(term_of(verdict)).or_default();
        if !verdict.is_imported
            && latest
                .iter()
                .all(|later| later.reviewer != verdict.reviewer)
        {
            latest.push(verdict);
        }
    }
    let combine = |latest: Vec<&CurrentVerdict>| {
        let has = |accepted| {
            latest
                .iter()
                .any(|verdict| verdict.accepted == Some(accepted))
        };
        let finals = latest
            .iter()
            .filter(|verdict| verdict.final_since.is_some());
        let last_final = finals.max_by_key(|verdict| verdict.final_since);
        let accepted = match last_final {
            Some(last_final) => last_final.accepted,
            None if latest.is_empty() => Some(true),
            None => (has(true) != has(false)).then(|| has(true)),
        };
        VerdictOutcome {
            accepted,
            is_disputed: last_final.is_none() && has(true) && has(false),
            is_final: last_final.is_some(),
            is_personal: !latest.is_empty(),
        }
    };
    let decided = by_term.into_iter();
    decided.map(|(term, all)| (term, combine(all))).collect()
}

/// Finds the spellings whose outcome is overturned when the same verdicts are regrouped into other
/// terms. Returns each with its old and its new outcome, in alphabetical order.
pub fn overturned_verdicts<'a>(
    before: &[CurrentVerdict],
    after: &'a [CurrentVerdict],
) -> Vec<(&'a str, VerdictOutcome, VerdictOutcome)> {
    let [old, new] = [before, after].map(|verdicts| combine_verdicts(verdicts, |it| it.term_id));
    let mut old = HashMap::from_iter(before.iter().map(|it| (&it.string, old[&it.term_id])));
    let changes = after.iter().filter_map(|it| {
        let (old, new) = (old.remove(&it.string)?, new[&it.term_id]);
        (old.is_overturned_by(new)).then_some((it.written.as_str(), old, new))
    });
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|change| change.0);
    changes
}
