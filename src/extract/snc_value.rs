//! The SNC-value of Maynard and Ananiadou (2000): the NC-value plus an information weight.

use super::corpus::Match;
use super::nc_value::tally;
use super::{Candidate, Corpus, Settings};
use crate::text::Class;

pub(crate) struct Information {
    pub syntactic: f64,
    /// In the order of their bytes.
    pub context_terms: Vec<ContextTerm>,
    pub semantic: f64,
    pub snc_value: f64,
}

pub(crate) struct ContextTerm {
    pub candidate: u32,
    /// f_a(d)
    pub frequency: u32,
    pub similarity: f64,
}

impl Information {
    /// Σ f_a(d)
    pub(crate) fn terminological(&self) -> u64 {
        (self.context_terms.iter().map(|d| u64::from(d.frequency))).sum()
    }
}

fn snc_value(nc_value: f64, syntactic: f64, semantic: f64) -> f64 {
    nc_value + syntactic + semantic
}

/// Scores a term. `is_context_term` and `similarity` take the position of another candidate.
pub(super) fn score(
    corpus: &Corpus,
    term: &Candidate,
    nc_value: f64,
    is_context_term: &[bool],
    similarity: impl Fn(usize) -> f64,
    settings: &Settings,
) -> Information {
    let mut near = Vec::new();
    for (passage, index) in term.occurrences(corpus) {
        let neighbours = neighbours(&passage.matches, index, settings);
        near.extend(neighbours.filter(|&d| is_context_term[d as usize]));
    }
    let context_terms: Vec<_> = (tally(near).into_iter())
        .map(|(candidate, frequency)| ContextTerm {
            candidate,
            frequency,
            similarity: similarity(candidate as usize),
        })
        .collect();
    let syntactic = syntactic(corpus, term, settings);
    let semantic = semantic(&context_terms);
    Information {
        syntactic,
        context_terms,
        semantic,
        snc_value: snc_value(nc_value, syntactic, semantic),
    }
}

/// Σ f_a(d) · sim(a, d)
fn semantic(context_terms: &[ContextTerm]) -> f64 {
    // `sum` would give -0.0 for none.
    (context_terms.iter()).fold(0.0, |sum, d| sum + f64::from(d.frequency) * d.similarity)
}

/// The weights of the boundary words of every occurrence.
fn syntactic(corpus: &Corpus, term: &Candidate, settings: &Settings) -> f64 {
    let mut counts = [0u32; 5];
    for (passage, index) in term.occurrences(corpus) {
        for at in passage.matches[index].window(1) {
            counts[passage.tags[at].class() as usize] += 1;
        }
    }
    let count = |class: Class| f64::from(counts[class as usize]);
    settings.verb_weight * count(Class::Verb)
        + settings.preposition_weight * count(Class::Preposition)
        + settings.noun_weight * count(Class::Noun)
        + settings.adjective_weight * count(Class::Adjective)
}

/// The other candidates that occur within the term window of `matches[index]`, in its sentence,
/// without overlapping it.
fn neighbours(matches: &[Match], index: usize, settings: &Settings) -> impl Iterator<Item = u32> {
    let a = matches[index];
    let (start, end) = (a.range().start, a.range().end);
    // A neighbour has its nearest word among this many on that side.
    let left = settings.term_window.min(a.before.into());
    let right = settings.term_window.min(a.after.into());
    let earliest = start.saturating_sub(left + settings.max_words);
    let before = (matches[..index].iter().rev())
        .take_while(move |d| d.range().start >= earliest)
        .filter(move |d| d.range().end <= start && start - d.range().end < left);
    let after = (matches[index..].iter())
        .take_while(move |d| d.range().start < end + right)
        .filter(move |d| d.range().start >= end);
    let candidates = before.chain(after).map(|d| d.candidate);
    candidates.filter(move |&d| d != a.candidate)
}
