//! One row for the spellings of one term.
//!
//! Strings are counted as `paper` counts them. Those with the same key are then a group, unless a
//! person has ruled otherwise, and each group that is frequent enough or judged becomes a candidate.

mod acronyms;
mod groups;
mod links;
mod sieve;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use super::casing::Casing;
use super::{Candidate, Corpus, Curation, Decision, Settings, c_value, candidates, decide};
use crate::text::{Difference, difference, fold_term, normalise_term};
use groups::{Groups, Member};

pub(crate) struct Variant {
    pub written: String,
    /// The normalised string whose hash is its id.
    pub string: String,
    pub kind: Kind,
    pub frequency: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Label,
    Differs(Difference),
    /// By a person.
    Merged,
    Acronym,
    FullForm,
    /// *carcinoma of lid* and *lid carcinoma*
    Inversion,
    /// By a person.
    Linked,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Differs(Difference::Hyphenation) => "hyphenation",
            Self::Differs(Difference::Possessive) => "possessive",
            Self::Differs(Difference::Spelling) => "spelling",
            Self::Differs(Difference::Plural) => "plural",
            Self::Differs(Difference::Singular) => "singular",
            Self::Merged => "merged",
            Self::Acronym => "acronym",
            Self::FullForm => "full form",
            Self::Inversion => "inversion",
            Self::Linked => "linked",
        }
    }

    /// Whether such a variant is part of the row, and not just linked to it.
    pub(crate) fn is_merged(self) -> bool {
        matches!(self, Self::Label | Self::Differs(_) | Self::Merged)
    }
}

/// The candidates in the order of their labels, the shorter ones inside each, and their sizes.
pub(super) fn count(
    corpus: &mut Corpus,
    settings: &Settings,
    curation: &Curation,
) -> (Vec<Candidate>, Vec<Vec<usize>>, Vec<usize>) {
    sieve::drop_rare(corpus, settings.least_frequency(), curation);
    let strings = candidates::count(corpus, 1);
    let casing = Casing::of(corpus);
    let spell = |string: &Candidate| {
        let natural = casing.natural(corpus, string);
        (Casing::key(corpus, string, &natural), natural)
    };
    let groups = Groups::new(&strings, spell, curation);
    let decisions = decide(&curation.verdicts, |_, given| {
        groups.of_string(&given.string)
    });

    let all = groups.all();
    let row = |group: &&[&Member]| {
        let decision = decisions.get(&Some(group[0].group)).copied();
        let row = row(corpus, &strings, &groups, group, decision, settings)?;
        Some((group[0].group, row))
    };
    let by_group: Vec<&[&Member]> = all.chunk_by(|a, b| a.group == b.group).collect();
    let mut rows: Vec<_> = by_group.par_iter().filter_map(row).collect();
    rows.par_sort_unstable_by(|a, b| a.1.0.text.cmp(&b.1.0.text));
    let mut row_of_group = vec![None; groups.count()];
    for (row, (group, _)) in rows.iter().enumerate() {
        row_of_group[*group] = Some(row);
    }
    let (mut rows, sizes): (Vec<_>, Vec<_>) = rows.into_iter().map(|(_, row)| row).unzip();

    let row_of = |string: usize| row_of_group[groups.of_counted(string)];
    let mut nested = vec![Vec::new(); rows.len()];
    for (string, inside) in c_value::nested_candidates(&strings).into_iter().enumerate() {
        if let Some(row) = row_of(string) {
            // A person may have merged a term with one inside it.
            let shorter = inside.into_iter().filter_map(row_of);
            nested[row].extend(shorter.filter(|&other| sizes[other] < sizes[row]));
            nested[row].sort_unstable();
            nested[row].dedup();
        }
    }
    candidates::assign(corpus, |_, found| row_of(found.candidate as usize));
    candidates::gather(corpus, &mut rows);
    let row_of_written = |written: &str| row_of_group[groups.of_written(written)?];
    links::add(corpus, &casing, &mut rows, row_of_written, &curation.rules);
    (rows, nested, sizes)
}

/// A group's candidate and its size, if it has earned one. Its commonest member comes first.
fn row(
    corpus: &Corpus,
    strings: &[Candidate],
    groups: &Groups,
    members: &[&Member],
    decision: Option<Decision>,
    settings: &Settings,
) -> Option<(Candidate, usize)> {
    let frequency = members.iter().map(|member| member.frequency).sum();
    let is_rare = frequency < settings.least_frequency();
    if is_rare && decision.is_none() {
        return None;
    }
    let counted = |member: &&'_ Member| Some(&strings[member.counted?]);
    let long_enough = |member: &&&Member| {
        counted(member).is_some_and(|string| string.word_count() >= settings.min_words)
    };
    let commonest = *members.iter().find(long_enough)?;

    // A term keeps the id that it had, whichever of its spellings is now the commonest.
    let first = |has: fn(&Member) -> bool| {
        let named = members.iter().filter(|member| has(member));
        named.min_by_key(|member| member.was_merged_in).copied()
    };
    let anchor = first(|member| member.last_label.is_some())
        .or_else(|| first(|member| member.is_known))
        .unwrap_or(commonest);
    let is_accepted = decision.is_some_and(|decision| decision.accepted == Some(true));
    let frozen = (anchor.last_label.filter(|_| is_accepted))
        .filter(|label| groups.of_written(label) == Some(anchor.group));
    let label = frozen.unwrap_or_else(|| {
        let own = members.iter().filter(long_enough);
        let own = own.min_by_key(|member| member.was_merged_in);
        &own.unwrap_or(&commonest).written
    });

    let words = &counted(&commonest)?.words;
    let mut row = Candidate::new(corpus, label.into(), words, frequency);
    (row.decision, row.is_rare) = (decision, is_rare);
    row.string = (anchor.string != label).then(|| anchor.string.to_string());
    if members.len() > 1 {
        let labelled = normalise_term(label);
        let variant = |member: &&Member| {
            let (written, kind) = match member.string == labelled {
                true => (label, Kind::Label),
                false => {
                    let differs = difference(label, &member.written);
                    (
                        &*member.written,
                        differs.map_or(Kind::Merged, Kind::Differs),
                    )
                }
            };
            Variant {
                written: written.into(),
                string: member.string.to_string(),
                kind,
                frequency: member.frequency,
            }
        };
        row.variants = members.iter().map(variant).collect();
    }
    Some((row, size(&commonest.written)))
}

/// Larger for a term than for any inside it, however hyphens join their words.
fn size(written: &str) -> usize {
    fold_term(written).len()
}
