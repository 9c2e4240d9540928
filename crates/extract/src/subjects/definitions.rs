//! The acronyms that each document defines. Unlike the links between candidates, a full form here
//! may be any run of words.

use std::ops::Range;

use rayon::prelude::*;
use termbase_text::fold_for_search;

use super::keys::Key;
use super::words::{CorpusWords, Name, push_spellings};
use crate::acronyms::{abbreviation, short_form};
use crate::corpus::IndexedPassage;
use crate::error::Result;
use crate::{Candidate, IndexedCorpus};

const MAX_FULL_WORDS: usize = 8;

pub(super) struct Definition {
    pub acronym: Key,
    pub full_form: Key,
    pub name: Name,
    /// Where the full form is, in words from the start of the document.
    pub place: Range<usize>,
}

/// Returns each document's definitions in reading order. Only the first of an acronym counts.
pub(super) fn find(
    corpus: &IndexedCorpus,
    documents: &[Range<usize>],
    words: &CorpusWords,
    candidates: &[Candidate],
) -> Result<Vec<Vec<Definition>>> {
    let of_document = |passages: &Range<usize>| {
        let (mut found, mut offset) = (Vec::<Definition>::new(), 0);
        let (mut ids, mut seen) = (Vec::new(), foldhash::HashSet::default());
        for number in passages.clone() {
            corpus.read(number, |passage| {
                ids.clear();
                for (short, full) in pairs(passage, words) {
                    if ids.is_empty() {
                        push_spellings(passage, &mut ids);
                    }
                    let (acronym, full_form) =
                        (words.key(&ids[short]), words.key(&ids[full.clone()]));
                    if acronym != full_form && seen.insert(acronym) {
                        found.push(Definition {
                            acronym,
                            full_form,
                            name: words.name(
                                &passage.tokens[full.clone()],
                                &ids[full.clone()],
                                candidates,
                            ),
                            place: offset + full.start..offset + full.end,
                        });
                    }
                }
                offset += passage.tokens.len();
            })?;
        }
        Ok(found)
    };
    documents.par_iter().map(of_document).collect()
}

/// Returns the words of each acronym that a passage defines, and those of its full form.
fn pairs(passage: &IndexedPassage, words: &CorpusWords) -> Vec<(Range<usize>, Range<usize>)> {
    let (vocabulary, ends) = (words.vocabulary, passage.sentence_ends);
    let word = |at: usize| vocabulary.word(passage.tokens[at].word());
    let initial = |at: usize| match word(at).chars().next()? {
        letter if letter.is_ascii() => Some(letter),
        letter => fold_for_search(&letter.to_string()).chars().next(),
    };
    let is_word = |&at: &usize| word(at).contains(char::is_alphanumeric);
    let mut found = Vec::new();
    let acronyms = passage
        .capitals
        .iter()
        .filter(|it| words.spelling(it.written()).folded.is_acronym);
    for acronym in acronyms {
        let (at, number) = (
            acronym.at as usize,
            ends.partition_point(|&end| end <= acronym.at),
        );
        let sentence = number
            .checked_sub(1)
            .map_or(0, |before| ends[before] as usize)
            ..ends[number] as usize;
        let mut full_forms = Vec::new();
        if at > sentence.start && matches!(word(at - 1), "(" | "[") {
            let starts = (sentence.start..at - 1)
                .rev()
                .take(MAX_FULL_WORDS)
                .take_while(is_word);
            full_forms.extend(
                starts
                    .filter(|&start| initial(start) == initial(at))
                    .map(|start| start..at - 1),
            );
        } else if at + 2 < sentence.end && word(at + 1) == "(" {
            let end = (at + 2..sentence.end)
                .take(MAX_FULL_WORDS + 1)
                .find(|at| !is_word(at));
            full_forms.extend(
                end.filter(|&end| end > at + 2 && word(end) == ")")
                    .map(|end| at + 2..end),
            );
        }
        let fitting = full_forms.into_iter().filter_map(|full| {
            let short = short_form(vocabulary, passage, &sentence, full.clone())?;
            let are_initials = abbreviation(vocabulary, passage, full.clone(), short.clone())?;
            Some((are_initials, short, full))
        });
        // The shortest full form wins, unless a longer one has just these initials.
        found.extend(fitting.min_by_key(|it| !it.0).map(|it| (it.1, it.2)));
    }
    found
}
