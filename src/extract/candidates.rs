//! Counts the filter's matches by their string, and keeps those that are frequent enough.

use foldhash::HashMap;
use rayon::prelude::*;

use super::corpus::{Corpus, Indexed, Match, PassageKey};
use super::{Decision, Variant};

pub(crate) struct Candidate {
    /// What it is shown as.
    pub text: String,
    /// The string that gives it its id, where that is not its text.
    pub(super) string: Option<String>,
    /// Its spellings, unless its text is the only one, and then the terms linked to it.
    pub variants: Vec<Variant>,
    pub decision: Option<Decision>,
    /// Whether it is too rare to be a candidate, but for its verdict.
    pub(super) is_rare: bool,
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
    pub(super) fn new(corpus: &Corpus, text: String, words: &[u32], frequency: u32) -> Self {
        let counted = (words.iter()).filter(|&&id| !corpus.is_listed_preposition(id));
        Self {
            text,
            string: None,
            variants: Vec::new(),
            decision: None,
            is_rare: false,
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

    /// The normalised string whose hash is its id.
    pub(crate) fn string(&self) -> &str {
        self.string.as_ref().unwrap_or(&self.text)
    }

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
                .map(|(words, frequency)| {
                    let forms: Vec<&str> = words.iter().map(|&id| corpus.word(id)).collect();
                    Candidate::new(corpus, forms.join(" "), words, frequency)
                })
        })
        .collect();
    candidates.par_sort_unstable_by(|a, b| a.text.cmp(&b.text));

    let positions = positions_by_words(&candidates);
    assign(corpus, |words, _| positions.get(words).copied());
    gather(corpus, &mut candidates);
    candidates
}

/// Says which candidate each match is an occurrence of, and drops the matches of none.
pub(super) fn assign(
    corpus: &mut Corpus,
    candidate: impl Fn(&[u32], &Match) -> Option<usize> + Sync,
) {
    corpus.passages.par_iter_mut().for_each(|passage| {
        passage.matches.retain_mut(|found| {
            let position = candidate(&passage.words[found.range()], found);
            found.candidate = position.unwrap_or_default() as u32;
            position.is_some()
        });
        passage.matches.shrink_to_fit();
    });
}

/// Gives the candidates the matches that are assigned to them.
pub(super) fn gather(corpus: &Corpus, candidates: &mut [Candidate]) {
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
