//! What people and earlier versions have settled, and a new ranking must respect.

use std::hash::Hash;

use compact_str::CompactString;
use foldhash::HashMap;

#[derive(Default)]
pub(crate) struct Curation {
    /// Oldest first.
    pub verdicts: Vec<Standing>,
    /// Oldest first.
    pub rules: Vec<Rule>,
    /// Every string that has given a term its id, in the order of the ids.
    pub known: Vec<Known>,
}

/// A reviewer's latest verdict on one string.
pub(crate) struct Standing {
    pub string: String,
    /// With its capitals.
    pub written: String,
    pub reviewer: String,
    /// `None` is unsure.
    pub accepted: Option<bool>,
    pub is_final: bool,
    pub is_imported: bool,
}

/// A person's correction of the variants.
pub(crate) struct Rule {
    pub action: Action,
    pub term: String,
    pub others: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum Action {
    Merge,
    Link,
    /// Undoes a merge or a link.
    Split,
}

pub(crate) struct Known {
    pub id: i64,
    pub string: CompactString,
    /// What the term was last shown as by a preset that merges, unless it went into another.
    pub label: Option<CompactString>,
    /// The id of the first version that had it.
    pub first_version: i64,
}

/// What the verdicts on a term come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decision {
    /// `None` is unsure.
    pub accepted: Option<bool>,
    /// False when it rests on an import alone.
    pub is_personal: bool,
}

/// Combines verdicts by the term that each belongs to, as the view `combined_verdict` does. That
/// knows only the terms of the latest version, and a new one may merge other strings.
pub(crate) fn decide<'a, T: Hash + Eq>(
    verdicts: &'a [Standing],
    term_of: impl Fn(usize, &'a Standing) -> T,
) -> HashMap<T, Decision> {
    let mut by_term: HashMap<T, Vec<&Standing>> = HashMap::default();
    for (index, verdict) in verdicts.iter().enumerate().rev() {
        let latest = by_term.entry(term_of(index, verdict)).or_default();
        if !verdict.is_imported
            && latest
                .iter()
                .all(|later| later.reviewer != verdict.reviewer)
        {
            latest.push(verdict);
        }
    }
    let combine = |latest: Vec<&Standing>| {
        let has = |accepted| latest.iter().any(|given| given.accepted == Some(accepted));
        let accepted = match latest.iter().find(|given| given.is_final) {
            Some(last_final) => last_final.accepted,
            None if latest.is_empty() => Some(true),
            None => (has(true) != has(false)).then(|| has(true)),
        };
        Decision {
            accepted,
            is_personal: !latest.is_empty(),
        }
    };
    let decided = by_term.into_iter();
    decided.map(|(term, all)| (term, combine(all))).collect()
}
