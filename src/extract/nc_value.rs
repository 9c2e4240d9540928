//! The NC-value of Frantzi, Ananiadou and Mima (2000), sections 3.2 and 3.4.

use rayon::prelude::*;

use super::{Candidate, Corpus, Settings};
use crate::text::Class;

pub(crate) struct Context {
    /// Each context word w with f_a(w), in the order of the words' bytes.
    pub words: Vec<(u32, u32)>,
    /// Σ f_a(w) · weight(w)
    pub factor: f64,
    pub nc_value: f64,
}

pub(crate) struct ContextWord {
    pub word: u32,
    /// t(w): the seed terms that have it as a context word.
    pub terms: u32,
    pub weight: f64,
}

/// weight(w) = t(w) / n
fn weight(seed_terms_with_word: u64, seed_terms: usize) -> f64 {
    match seed_terms {
        0 => 0.0,
        n => seed_terms_with_word as f64 / n as f64,
    }
}

fn nc_value(c_value: f64, context_factor: f64, settings: &Settings) -> f64 {
    settings.c_weight * c_value + settings.context_weight * context_factor
}

/// Scores `terms`, of which those marked in `seeds` give the context words their weights.
pub(super) fn score(
    corpus: &Corpus,
    terms: &[&Candidate],
    seeds: &[bool],
    settings: &Settings,
) -> (Vec<Context>, Vec<ContextWord>) {
    let around: Vec<_> = (terms.par_iter())
        .map(|term| context_words(corpus, term, settings.window))
        .collect();
    let weights = Weights::new(corpus, around.iter(), seeds);
    let contexts = (around.into_par_iter().zip(terms))
        .map(|(words, term)| {
            let factor = weights.factor(&words);
            Context {
                words,
                factor,
                nc_value: nc_value(term.c_value, factor, settings),
            }
        })
        .collect();
    let weighted = (weights.t.iter().zip(0..).filter(|&(&terms, _)| terms > 0))
        .map(|(&terms, word)| ContextWord {
            word,
            terms,
            weight: weight(terms.into(), weights.n),
        })
        .collect();
    (contexts, weighted)
}

/// The context factors that other `seeds` would give.
pub(super) fn factors(corpus: &Corpus, contexts: &[Context], seeds: &[bool]) -> Vec<f64> {
    let weights = Weights::new(corpus, contexts.iter().map(|context| &context.words), seeds);
    let factor = |context: &Context| weights.factor(&context.words);
    contexts.par_iter().map(factor).collect()
}

struct Weights {
    t: Vec<u32>,
    n: usize,
}

impl Weights {
    fn new<'a>(
        corpus: &Corpus,
        around: impl Iterator<Item = &'a Vec<(u32, u32)>>,
        seeds: &[bool],
    ) -> Self {
        let (mut t, mut n) = (vec![0u32; corpus.vocabulary_size()], 0);
        for (words, _) in around.zip(seeds).filter(|&(_, &seed)| seed) {
            n += 1;
            for &(word, _) in words {
                t[word as usize] += 1;
            }
        }
        Self { t, n }
    }

    /// Σ f_a(w) · weight(w)
    fn factor(&self, words: &[(u32, u32)]) -> f64 {
        // Dividing by n once, after a sum of integers, leaves no room for rounding to differ.
        let products = (words.iter()).map(|&(w, f)| u64::from(f) * u64::from(self.t[w as usize]));
        weight(products.sum(), self.n)
    }
}

fn context_words(corpus: &Corpus, term: &Candidate, window: usize) -> Vec<(u32, u32)> {
    let mut found = Vec::new();
    for (passage, index) in term.occurrences(corpus) {
        for at in passage.matches[index].window(window) {
            if let Class::Noun | Class::Adjective | Class::Verb = passage.tags[at].class() {
                found.push(passage.words[at]);
            }
        }
    }
    let mut words = tally(found);
    words.sort_unstable_by_key(|&(word, _)| corpus.word(word));
    words
}

/// Each distinct id with the number of times it occurs, in the order of the ids.
pub(super) fn tally(mut ids: Vec<u32>) -> Vec<(u32, u32)> {
    ids.sort_unstable();
    let runs = ids.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0], run.len() as u32)).collect()
}
