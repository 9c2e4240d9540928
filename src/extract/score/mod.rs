//! The score of the preset `tuned`: the chance, in percent, that an expert accepts a term.
//!
//! Its log-odds are a weighted sum of [`evidence`], to which a [`Model`] of the corpus's verdicts
//! adds a correction.

mod columns;
mod evidence;
mod facts;
mod learn;
mod regression;
mod weights;
mod words;

use rayon::prelude::*;

use super::{Candidate, Corpus, Settings};
pub(crate) use columns::Example;
pub(crate) use evidence::describe_evidence;
use evidence::{EVIDENCE, UNIT};
use facts::Facts;
pub(crate) use learn::Model;
pub(crate) use weights::Weights;
use words::Words;

/// About this share of the real terms are candidates at all.
const CANDIDATE_RECALL: f64 = 0.9;

pub(crate) struct Estimate {
    /// In thousandths, in the order of [`Scale::names`].
    pub evidence: Vec<i16>,
    /// The log-odds from the evidence.
    pub prior: f64,
    /// What the verdicts on other terms add to them.
    pub learned: f64,
}

impl Estimate {
    pub(super) fn score(&self) -> f64 {
        percent(self.prior + self.learned)
    }
}

/// How a version's evidence is to be read. A term's prior is the sum of weight · (value − mean).
pub(crate) struct Scale {
    /// The first is the baseline, whose value is 1 and whose mean is 0.
    pub names: Vec<&'static str>,
    pub means: Vec<f64>,
    pub phrase_weights: Vec<f64>,
    pub word_weights: Vec<f64>,
    /// The length of the list with the best expected F1.
    pub likely_terms: usize,
    /// The verdicts that the scores have learned from.
    pub learned_from: usize,
}

pub(crate) fn percent(log_odds: f64) -> f64 {
    100.0 / (1.0 + (-log_odds).exp())
}

pub(super) fn estimate(
    corpus: &Corpus,
    terms: &[&Candidate],
    context_factors: &[f64],
    weights: &Weights,
    settings: &Settings,
) -> (Vec<Estimate>, Scale) {
    let words = Words::of(corpus, settings);
    let [for_phrases, for_words] = weights.in_order();
    let mut estimates: Vec<Estimate> = (terms.par_iter().zip(context_factors))
        .map(|(term, &context_factor)| {
            let facts = Facts::of(corpus, &words, term, context_factor);
            let measure =
                |(.., measure): &evidence::Evidence| (measure(&facts) * UNIT).round() as i16;
            let evidence: Vec<i16> = EVIDENCE.iter().map(measure).collect();
            let weights = if term.length == 1 {
                &for_words
            } else {
                &for_phrases
            };
            let products = evidence.iter().zip(weights).map(|(&x, w)| f64::from(x) * w);
            Estimate {
                prior: products.sum::<f64>() / UNIT,
                learned: 0.0,
                evidence,
            }
        })
        .collect();
    let learned_from = learn_from_verdicts(terms, &mut estimates);

    let mut means = vec![0.0; EVIDENCE.len()];
    for (at, mean) in means.iter_mut().enumerate().skip(1) {
        let sum: i64 = estimates.iter().map(|e| i64::from(e.evidence[at])).sum();
        *mean = sum as f64 / UNIT / estimates.len().max(1) as f64;
    }
    let centred = |mut weights: Vec<f64>| {
        weights[0] += weights
            .iter()
            .zip(&means)
            .map(|(w, mean)| w * mean)
            .sum::<f64>();
        weights
    };
    let scale = Scale {
        names: EVIDENCE.iter().map(|evidence| evidence.0).collect(),
        phrase_weights: centred(for_phrases),
        word_weights: centred(for_words),
        means,
        likely_terms: likely_terms(&estimates),
        learned_from,
    };
    (estimates, scale)
}

/// Returns the number of verdicts that were learned from.
fn learn_from_verdicts(terms: &[&Candidate], estimates: &mut [Estimate]) -> usize {
    let example = |index: usize| Example {
        term: &terms[index].text,
        prior: estimates[index].prior,
        evidence: &estimates[index].evidence,
    };
    // An import has only accepted terms, and may have thousands.
    let verdict = |index: usize| terms[index].decision.filter(|d| d.is_personal)?.accepted;
    let judged =
        (0..terms.len()).filter_map(|index| Some((index, (example(index), verdict(index)?))));
    let (indexes, judged): (Vec<_>, Vec<_>) = judged.unzip();
    let fitted = Model::fit(&judged).and_then(|model| Some((model.held_out()?, model)));
    let Some((held_out, model)) = fitted else {
        return 0;
    };
    let all = (0..terms.len()).into_par_iter();
    let mut learned: Vec<f64> = all.map(|index| model.correction(&example(index))).collect();
    for (&index, held_out) in indexes.iter().zip(held_out) {
        learned[index] = held_out;
    }
    for (estimate, learned) in estimates.iter_mut().zip(learned) {
        estimate.learned = learned;
    }
    indexes.len()
}

fn likely_terms(estimates: &[Estimate]) -> usize {
    let mut chances: Vec<f64> = estimates.iter().map(|e| e.score() / 100.0).collect();
    chances.par_sort_unstable_by(|a, b| b.total_cmp(a));
    let real = chances.iter().sum::<f64>() / CANDIDATE_RECALL;
    // F1 rises as long as the next term's chance is more than half of it.
    let mut found = 0.0;
    let raises = |&(listed, &chance): &(usize, &f64)| {
        let half_f1 = found / (listed as f64 + real);
        found += chance;
        chance > half_f1
    };
    chances.iter().enumerate().take_while(raises).count()
}
