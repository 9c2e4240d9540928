//! Merges the spellings of a term into one candidate, which is one row of the ranking.
//!
//! Strings are counted as `paper` counts them. Those with the same variant key then
//! form a group, unless a person has ruled otherwise or their verdicts conflict. Each group that is
//! frequent enough, or has a verdict, becomes a candidate.

mod compounds;
mod conflicts;
mod groups;
mod links;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use rayon::prelude::*;

use super::candidates::{NO_CANDIDATE, RunIndex, Variant, VariantKind};
use super::casing::Casing;
use super::corpus::Vocabulary;
use super::counts::{CountedString, Counts};
use super::interner::PackedList;
use super::{Candidate, CorpusHistory, Settings, VerdictOutcome, combine_verdicts};
use crate::error::Result;
pub use conflicts::VerdictConflict;
use groups::{GroupMember, VariantGroups};
pub(crate) use links::inversions;
use termbase_text::{StringId, normalise_term};

/// The dictionary form names a term unless a plural is more than this many times commoner.
const MAX_LABEL_RARITY: u32 = 20;

/// Makes one candidate of each group of variants, sorted by label.
pub(super) fn candidates(
    counts: &Counts,
    settings: &Settings,
    history: &CorpusHistory,
) -> Result<(Vec<Candidate>, RunIndex, Vec<VerdictConflict>)> {
    let vocabulary = &counts.vocabulary;
    let casing = Casing::of(vocabulary, &counts.spellings);
    let (mut groups, mut runs, repeats) = group(counts, &casing, settings, history)?;
    let conflicts = conflicts::keep_apart(&mut groups, &history.verdicts);
    let outcomes = combine_verdicts(&history.verdicts, |verdict| {
        groups.of_string(&verdict.string)
    });
    let row = |members: &[&GroupMember]| {
        let outcome = outcomes.get(&Some(members[0].group)).copied();
        to_candidate(vocabulary, &runs, &groups, members, outcome, settings)
    };
    // A parallel collect of all the rows would briefly hold each twice.
    let mut rows = Vec::with_capacity(groups.count());
    for some in groups.batches(1 << 16) {
        rows.par_extend(some.par_chunk_by(|a, b| a.group == b.group).filter_map(row));
    }
    rows.par_sort_unstable_by(|a: &Candidate, b| a.text.cmp(&b.text));

    let mut row_of_group = vec![NO_CANDIDATE; groups.count()];
    for (row, position) in rows.iter().zip(0..) {
        row_of_group[groups.of_member(row.run) as usize] = position;
    }
    let row_in = |group: Option<u32>| match row_of_group[group? as usize] {
        NO_CANDIDATE => None,
        row => Some(row as usize),
    };
    let row_of = |written: &str| row_in(groups.of_written(written));
    let words_inside = compounds::count(&mut rows, settings.language, row_of);
    let definitions = counts.definitions.of_candidates(vocabulary, |words| {
        row_in(groups.of_counted(&vocabulary.join(words)))
    });
    links::add(
        vocabulary,
        &casing,
        definitions,
        &mut rows,
        row_of,
        &history.rules,
    );
    let members = (0..runs.len() as u32).chain(repeats.iter().map(|it| it.member));
    let rows_of_runs =
        Vec::from_iter(members.map(|it| row_of_group[groups.of_member(it) as usize]));
    repeats.iter().for_each(|it| runs.push(&it.words));
    // The groups and the index of runs are both large, so they are never in memory together.
    drop(groups);
    let mut runs = RunIndex::new(runs, rows_of_runs);
    runs.words_inside = words_inside;
    Ok((rows, runs, conflicts))
}

/// A run of words that spells the same string as an earlier one. One tagged file may have *d'eau* as
/// one word, and another as two.
struct RepeatedString {
    words: Vec<u32>,
    member: u32,
}

/// With the groups comes the run of words of each member that the text has.
fn group(
    counts: &Counts,
    casing: &Casing,
    settings: &Settings,
    history: &CorpusHistory,
) -> Result<(VariantGroups, PackedList<Vec<u32>>, Vec<RepeatedString>)> {
    // What was judged as *AIDS* stays apart from *aid*, however the text now writes it.
    let acronyms = (history.verdicts.iter()).filter(|verdict| verdict.written.ends_with('S'));
    let acronyms: HashMap<&str, &str> = acronyms.map(|it| (&*it.string, &*it.written)).collect();
    let spell = |string: &CountedString| {
        let (text, usual_spelling) = (
            counts.vocabulary.join(string.words),
            casing.usual_spelling(string),
        );
        let written = usual_spelling.as_ref().unwrap_or(&text);
        let plain_key = settings.language.fold_term(written);
        let size = plain_key.len() as u32;
        let judged = acronyms
            .get(&*text)
            .map(|judged| settings.language.fold_term(judged));
        let key = judged.or_else(|| casing.key_as_acronym(string, written));
        let numbers = (string.words.to_vec(), string.frequency(), size);
        (text, usual_spelling, key.unwrap_or(plain_key), numbers)
    };
    let (mut groups, mut runs) = (
        VariantGroups::new(settings.language),
        PackedList::<Vec<u32>>::default(),
    );
    let mut repeats = Vec::new();
    counts.for_each_string(settings, history, spell, |spelled| {
        let (text, usual_spelling, key, (words, frequency, size)) = spelled;
        let member = groups.push(&text, usual_spelling.as_ref().unwrap_or(&text), &key);
        if member.frequency == 0 {
            runs.push(&words);
            member.size = size;
        } else {
            let member = member.number;
            repeats.push(RepeatedString { words, member });
        }
        member.frequency += frequency;
    })?;
    groups.apply_history(history)?;
    Ok((groups, runs, repeats))
}

/// Makes a group's candidate, unless the group is too rare or too short. `members` has the
/// commonest first.
fn to_candidate(
    vocabulary: &Vocabulary,
    runs: &PackedList<Vec<u32>>,
    groups: &VariantGroups,
    members: &[&GroupMember],
    outcome: Option<VerdictOutcome>,
    settings: &Settings,
) -> Option<Candidate> {
    let frequency = members.iter().map(|member| member.frequency).sum();
    let is_rare = frequency < settings.effective_min_frequency();
    if is_rare && outcome.is_none() {
        return None;
    }
    let words = |member: &GroupMember| runs.get(member.number as usize);
    let long_enough =
        |member: &GroupMember| member.frequency > 0 && words(member).len() >= settings.min_words;
    let commonest = *members.iter().find(|member| long_enough(member))?;

    // A term keeps the id that it had, whichever of its spellings is now the commonest.
    let first = |has: &dyn Fn(&GroupMember) -> bool| {
        let named = members.iter().filter(|member| has(member));
        named.min_by_key(|member| member.was_merged_in).copied()
    };
    let anchor = first(&|member| groups.last_label(member).is_some())
        .or_else(|| first(&|member| member.earlier_term.is_some()))
        .unwrap_or(commonest);
    let is_accepted = outcome.is_some_and(|outcome| outcome.accepted == Some(true));
    let frozen = (groups.last_label(anchor).filter(|_| is_accepted))
        .filter(|label| groups.of_written(label) == Some(anchor.group));
    let usual = first(&long_enough).unwrap_or(commonest);
    let distance = |member: &GroupMember| {
        let written = groups.written(member);
        settings.language.distance_from_dictionary_form(written)
    };
    let may_name = |member: &&&GroupMember| {
        // Only the head's number can be part of a term's meaning, and not an adjective's case.
        let is_common = member.frequency * MAX_LABEL_RARITY >= usual.frequency;
        let is_fit = is_common || !distance(usual).0;
        long_enough(member) && is_fit && member.was_merged_in == usual.was_merged_in
    };
    let nearest = (members.len() > 1)
        .then(|| {
            members
                .iter()
                .filter(may_name)
                .min_by_key(|it| distance(it))
        })
        .flatten();
    let label = frozen.unwrap_or_else(|| groups.written(nearest.unwrap_or(&usual)));

    let run = (commonest.number as usize, words(commonest));
    let mut row = Candidate::new(vocabulary, label, groups.string(anchor), run, frequency);
    (row.verdict, row.is_rare, row.size) = (outcome, is_rare, commonest.size);
    if members.len() > 1 {
        let labelled = normalise_term(label);
        let variant = |member: &&GroupMember| {
            let (string, written) = (groups.string(member), groups.written(member));
            let (written, kind) = match string == labelled {
                true => (label, VariantKind::Label),
                false => (
                    written,
                    settings
                        .language
                        .difference(label, written)
                        .map_or(VariantKind::Merged, VariantKind::Differs),
                ),
            };
            Variant {
                written,
                id: StringId::of(string),
                kind,
                frequency: member.frequency,
            }
        };
        row.add_variants(members.iter().map(variant));
    }
    Some(row)
}
