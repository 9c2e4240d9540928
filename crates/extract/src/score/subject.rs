//! Measures how near in meaning each term is to the corpus's subject.
//!
//! The subject is the direction in which the frequent phrases of specific words differ from all
//! phrases. Sums are taken in the order of the terms, so the result is the same on every run.

use rayon::prelude::*;
use termbase_text::MeaningVector;

use super::evidence::log_c_value;
use super::facts::Scorer;
use crate::Candidate;

impl Scorer<'_> {
    /// Returns each term's position along that direction, in standard deviations of the phrases. It
    /// is 0 in a language without vectors.
    pub(super) fn relatedness(&self, terms: &[&Candidate]) -> Vec<f32> {
        let language = self.vocabulary.language;
        if language.meaning("").is_none() {
            return vec![0.0; terms.len()];
        }
        // Collecting into an `Option` would briefly hold each vector twice.
        let meaning = |it: &&Candidate| language.meaning(&it.text).unwrap_or([0; _]);
        let vectors: Vec<MeaningVector> = terms.par_iter().map(meaning).collect();
        let phrases = || {
            terms
                .iter()
                .zip(&vectors)
                .filter(|(term, _)| term.length > 1)
        };
        let typicality = |term: &Candidate| {
            let words = self.runs.get(term.run as usize).iter();
            let content = words.filter(|&&id| !self.vocabulary.is_listed_preposition(id));
            log_c_value(term)
                * content
                    .map(|&id| self.words.profile(id).keyness)
                    .reduce(f64::min)
                    .unwrap_or(0.0)
        };
        let centre = mean(phrases().map(|(_, vector)| (1.0, vector)));
        let typical = mean(phrases().map(|(term, vector)| (typicality(term), vector)));
        let position = |vector: &MeaningVector| -> f64 {
            let each = vector.iter().zip(&centre).zip(&typical);
            each.map(|((&x, centre), typical)| (f64::from(x) - centre) * (typical - centre))
                .sum()
        };
        let squares: f64 = phrases().map(|(_, vector)| position(vector).powi(2)).sum();
        let deviation = (squares / phrases().count().max(1) as f64).sqrt();
        let scaled = |vector| {
            if deviation > 1e-6 {
                (position(vector) / deviation) as f32
            } else {
                0.0
            }
        };
        vectors.par_iter().map(scaled).collect()
    }
}

fn mean<'a>(weighted: impl Iterator<Item = (f64, &'a MeaningVector)>) -> Vec<f64> {
    let (mut sums, mut total) = (vec![0.0; size_of::<MeaningVector>()], f64::MIN_POSITIVE);
    for (weight, vector) in weighted {
        total += weight;
        sums.iter_mut()
            .zip(vector)
            .for_each(|(sum, &x)| *sum += weight * f64::from(x));
    }
    sums.into_iter().map(|sum| sum / total).collect()
}
