//! The NC-value of Frantzi, Ananiadou and Mima (2000), sections 3.2 and 3.4.

use super::Settings;
use super::measures::{Measures, Occurrences, TermMeasures};
use crate::error::Result;
use termbase_text::Class;

pub(super) fn nc_value(c_value: f64, context_factor: f64, settings: &Settings) -> f64 {
    settings.c_weight * c_value + settings.context_weight * context_factor
}

/// The weights of the context words, as derived from the seed terms.
pub(super) struct WordWeights {
    /// t(w), by word id: the number of seed terms that have w as a context word.
    pub t: Vec<u32>,
    /// The number of seed terms.
    pub n: usize,
}

impl WordWeights {
    /// `is_seed` has a value for each term, and `words` is the size of the vocabulary.
    pub(super) fn new(measures: &Measures, is_seed: &[bool], words: usize) -> Result<Self> {
        let mut t = vec![0u32; words];
        measures.for_each(
            |term| is_seed[term.term].then(|| term.context_words.to_vec()),
            |around| around.iter().for_each(|&[word, _]| t[word as usize] += 1),
        )?;
        let n = is_seed.iter().filter(|&&it| it).count();
        Ok(Self { t, n })
    }

    /// weight(w) = t(w) / n
    pub(super) fn weight(&self, seed_terms_with_word: u64) -> f64 {
        match self.n {
            0 => 0.0,
            n => seed_terms_with_word as f64 / n as f64,
        }
    }

    /// Computes the context factor, Σ f_a(w) · weight(w).
    pub(super) fn factor(&self, term: TermMeasures) -> f64 {
        // Summing integers and dividing by n once makes the result independent of the order of the
        // sum.
        let weigh = |&[w, f]: &[u32; 2]| u64::from(f) * u64::from(self.t[w as usize]);
        self.weight(term.context_words.iter().map(weigh).sum())
    }
}

/// Returns a term's context words, each as often as it occurs beside the term.
pub(super) fn context_words(term: Occurrences, window: usize) -> impl Iterator<Item = u32> {
    let around = term.iter().flat_map(move |excerpt| excerpt.window(window));
    around
        .filter(|it| {
            matches!(
                it.tag().class(),
                Class::Noun | Class::Adjective | Class::Verb
            )
        })
        .map(|token| token.word())
}
