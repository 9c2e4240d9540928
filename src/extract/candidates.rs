//! Counts the filter's matches by their string, and keeps those that are frequent enough.

use foldhash::HashMap;
use rayon::prelude::*;

use super::corpus::{Corpus, Indexed, Match, PassageKey};

pub(crate) struct Candidate {
    pub text: String,
    pub(super) words: Box<[u32]>,
    /// |a|: its words that are not listed prepositions, and at least 1.
    pub length: u32,
    occurrences: Vec<Occurrence>,
    pub document_frequency: u32,
    /// t(a)
    pub nested_frequency: u32,
    /// The terms that hold it, each with what it added to t(a). c(a) is their number.
    pub containers: Vec<(usize, u32)>,
    pub c_value: f64,
    pub kept: bool,
}

/// A match, by its position in the corpus.
#[derive(Clone, Copy)]
struct Occurrence {
    passage: u32,
    index: u32,
}

/// Where an occurrence is written: a range of characters in a passage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub passage: PassageKey,
    pub first_char: u32,
    pub end_char: u32,
}

impl Candidate {
    /// f(a)
    pub(crate) fn frequency(&self) -> u32 {
        self.occurrences.len() as u32
    }

    pub(crate) fn word_count(&self) -> usize {
        self.words.len()
    }

    /// Each occurrence, as its passage and its position among that passage's matches.
    pub(super) fn occurrences<'a>(
        &'a self,
        corpus: &'a Corpus,
    ) -> impl Iterator<Item = (&'a Indexed, usize)> {
        (self.occurrences.iter())
            .map(|at| (&corpus.passages[at.passage as usize], at.index as usize))
    }

    pub(super) fn places<'a>(&'a self, corpus: &'a Corpus) -> impl Iterator<Item = Place> + 'a {
        self.occurrences(corpus).map(|(passage, index)| Place {
            passage: passage.key,
            first_char: passage.matches[index].first_char,
            end_char: passage.matches[index].end_char,
        })
    }
}

/// Finds the candidates, sorted by their text, and leaves only their occurrences as matches.
pub(super) fn count(corpus: &mut Corpus, min_frequency: u32) -> Vec<Candidate> {
    let parts = rayon::current_num_threads() as u32;
    let mut candidates: Vec<Candidate> = (0..parts)
        .into_par_iter()
        .flat_map_iter(|part| {
            let corpus = &*corpus;
            frequencies(corpus, |first_word| first_word % parts == part)
                .into_iter()
                .filter(move |&(_, frequency)| frequency >= min_frequency)
                .map(|(words, frequency)| new_candidate(corpus, words, frequency))
        })
        .collect();
    candidates.par_sort_unstable_by(|a, b| a.text.cmp(&b.text));

    let positions = positions_by_words(&candidates);
    corpus.passages.par_iter_mut().for_each(|passage| {
        passage.matches.retain_mut(|found: &mut Match| {
            let position = positions.get(&passage.words[found.range()]);
            position.is_some_and(|&position| {
                found.candidate = position as u32;
                true
            })
        });
        passage.matches.shrink_to_fit();
    });
    let mut last_documents = vec![None; candidates.len()];
    for (indexed, passage) in corpus.passages.iter().zip(0..) {
        let document = indexed.key.document;
        for (found, index) in indexed.matches.iter().zip(0..) {
            let position = found.candidate as usize;
            let candidate = &mut candidates[position];
            candidate.occurrences.push(Occurrence { passage, index });
            if last_documents[position].replace(document) != Some(document) {
                candidate.document_frequency += 1;
            }
        }
    }
    candidates
}

pub(super) fn positions_by_words(candidates: &[Candidate]) -> HashMap<&[u32], usize> {
    let words = candidates.iter().map(|candidate| &*candidate.words);
    words.zip(0..).collect()
}

/// Counts the strings whose first word is `wanted`, so that threads need not merge their counts.
fn frequencies(corpus: &Corpus, wanted: impl Fn(u32) -> bool) -> HashMap<&[u32], u32> {
    let mut frequencies = HashMap::default();
    for passage in &corpus.passages {
        for found in &passage.matches {
            let words = &passage.words[found.range()];
            if wanted(words[0]) {
                *frequencies.entry(words).or_default() += 1;
            }
        }
    }
    frequencies
}

fn new_candidate(corpus: &Corpus, words: &[u32], frequency: u32) -> Candidate {
    let forms: Vec<&str> = words.iter().map(|&id| corpus.word(id)).collect();
    let counted = words
        .iter()
        .filter(|&&id| !corpus.is_listed_preposition(id));
    Candidate {
        text: forms.join(" "),
        words: words.into(),
        length: counted.count().max(1) as u32,
        occurrences: Vec::with_capacity(frequency as usize),
        document_frequency: 0,
        nested_frequency: 0,
        containers: Vec::new(),
        c_value: 0.0,
        kept: false,
    }
}
