//! The places where the text defines an acronym for a match of the filter. Which of those matches
//! are candidates is known only later.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::change::{REMOVED, TextChange};
use crate::acronyms::{abbreviation, short_form, spelling_ids};
use crate::corpus::{IndexedCorpus, IndexedPassage, Vocabulary};
use crate::error::Result;
use crate::external_sort::Records;
use crate::interner::PackedList;

pub(crate) struct AcronymDefinition {
    pub acronym: String,
    /// The id of the acronym's spelling, if it is one word.
    pub written: Option<u32>,
    pub candidate: usize,
}

/// A record has the position of its passage, that of the acronym there, and the number of the full
/// form's words. The ids of those words follow, and then those of the acronym's spellings.
///
/// The records are in reading order, and the likelier full forms of one acronym come first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct AcronymDefinitions(PackedList<Vec<u32>>);

const HEADER: usize = 3;

impl AcronymDefinitions {
    pub(super) fn update(&mut self, text: &IndexedCorpus, change: &TextChange) -> Result<()> {
        let vocabulary = &text.vocabulary;
        let is_bracket = vocabulary.map(|_, word| matches!(word, "(" | "[" | ")"));
        let find = |&index: &usize| match change.positions[index] {
            REMOVED => Ok(Vec::new()),
            position => text.read(index, |it| records(vocabulary, &is_bracket, it, position)),
        };
        let added: Vec<_> = change.changed.par_iter().map(find).collect::<Result<_>>()?;
        let added = added
            .iter()
            .flat_map(|it| Records(it))
            .map(|it| (it[0], &it[1..]));
        let kept = (self.0.iter()).map(|it| (change.renumbered[it[0] as usize], &it[1..]));
        let mut all = Vec::from_iter(kept.filter(|it| it.0 != REMOVED).chain(added));
        all.sort_by_key(|it| it.0);
        let mut list = PackedList::<Vec<u32>>::default();
        for (position, rest) in all {
            list.push(&[&[position], rest].concat());
        }
        self.0 = list;
        Ok(())
    }

    /// Returns those whose full form is a candidate, in reading order. `candidate_of` looks up a run of words.
    pub(crate) fn of_candidates(
        &self,
        vocabulary: &Vocabulary,
        candidate_of: impl Fn(&[u32]) -> Option<usize> + Sync,
    ) -> Vec<AcronymDefinition> {
        let define = |record: &&[u32]| {
            let (full, short) = record[HEADER..].split_at(record[2] as usize);
            Some(AcronymDefinition {
                candidate: candidate_of(full)?,
                acronym: Vec::from_iter(short.iter().map(|&id| vocabulary.word(id))).join(" "),
                written: (short.len() == 1).then_some(short[0]),
            })
        };
        let records = Vec::from_iter(self.0.iter());
        let places = records.par_chunk_by(|a, b| a[..2] == b[..2]);
        (places.filter_map(|rivals| rivals.iter().find_map(define))).collect()
    }
}

/// Returns the records of a passage, each after its length.
fn records(
    vocabulary: &Vocabulary,
    is_bracket: &[bool],
    passage: &IndexedPassage,
    position: u32,
) -> Vec<u32> {
    let mut found = Vec::new();
    for (sentence, matches) in passage.sentences() {
        let before_bracket = matches.iter().map(|it| it.range()).filter(|full| {
            full.end < sentence.end && is_bracket[passage.tokens[full.end].word() as usize]
        });
        found.extend(before_bracket.filter_map(|full| {
            let short = short_form(vocabulary, passage, &sentence, full.clone())?;
            passage.capitals_in(short.clone()).first()?;
            let are_initials = abbreviation(vocabulary, passage, full.clone(), short.clone())?;
            let mut record = vec![position, short.start as u32, full.len() as u32];
            record.extend(passage.tokens[full].iter().map(|it| it.word()));
            record.extend(spelling_ids(passage, short));
            Some((record, are_initials))
        }));
    }
    // *protein phosphatase (PP)* fits *phosphatase* too, but not by its initials.
    found.sort_by_key(|(record, are_initials)| (record[1], !are_initials));
    let with_length = |(record, _): (Vec<u32>, _)| [record.len() as u32].into_iter().chain(record);
    found.into_iter().flat_map(with_length).collect()
}
