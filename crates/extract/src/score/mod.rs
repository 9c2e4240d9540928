//! The score of the preset `tuned`: the chance, in percent, that an expert accepts a term.
//!
//! The log-odds are a weighted sum of [`evidence`], to which a [`VerdictModel`] of the corpus's
//! verdicts adds a correction.

mod cut_off;
mod evidence;
mod facts;
mod features;
mod learn;
mod reasons;
mod regression;
mod subject;
mod weights;
mod words;

use termbase_text::Language;

use super::Candidate;
use super::corpus::Vocabulary;
use super::interner::PackedList;
use super::measures::{Batch, Measures, Occurrences, TermMeasures};
use super::nc_value::WordWeights;
use crate::error::Result;
use crate::settings::Weights;
pub use evidence::describe_evidence;
use evidence::{EVIDENCE, EVIDENCE_SCALE, to_thousandths};
pub(super) use facts::Scorer;
use facts::TermFacts;
pub use features::TermFeatures;
pub use learn::VerdictModel;
pub use reasons::evidence_as_reason;
pub use regression::log_odds_to_percent;
pub(super) use words::WordProfiles;

#[derive(Clone, Default)]
pub struct LogOdds {
    /// The log-odds from the evidence.
    pub prior: f64,
    /// The correction that was learned from the verdicts on other terms.
    pub learned: f64,
}

impl LogOdds {
    pub(super) fn score(&self) -> f64 {
        log_odds_to_percent(self.prior + self.learned)
    }
}

/// The evidence on a version's terms, with the weights that turn it into scores. A term's prior is
/// the sum of weight · (value − mean).
pub struct ScoreModel {
    /// The names of the evidence. The first is the baseline, whose value is 1 and whose mean is 0.
    pub names: Vec<&'static str>,
    pub means: Vec<f64>,
    pub phrase_weights: Vec<f64>,
    pub word_weights: Vec<f64>,
    /// How many terms to take from the top for the best expected F1.
    pub likely_terms: usize,
    /// The number of verdicts that the scores have learned from.
    pub learned_from: usize,
}

impl<'a> Scorer<'a> {
    /// `kept` holds the terms' indexes in `candidates`.
    pub(super) fn new(
        vocabulary: &'a Vocabulary,
        words: &'a WordProfiles,
        runs: &'a PackedList<Vec<u32>>,
        candidates: &[Candidate],
        kept: &[usize],
    ) -> Self {
        let mut scorer = Self {
            vocabulary,
            words,
            runs,
            relatedness: Vec::new(),
        };
        let terms = Vec::from_iter(kept.iter().map(|&a| &candidates[a]));
        scorer.relatedness = scorer.relatedness(&terms);
        scorer
    }

    /// Computes the evidence on the term at index `at`, in thousandths.
    pub(super) fn evidence(
        &self,
        term: &'a Candidate,
        at: usize,
        occurrences: Occurrences,
        documents: u32,
    ) -> impl Iterator<Item = i16> + use<'a> {
        let facts = TermFacts::of(self, term, occurrences, documents, self.relatedness[at]);
        (EVIDENCE.iter()).map(move |(.., measure)| to_thousandths(measure(&facts)))
    }
}

/// Completes the evidence with the weight of each term's context words.
pub(super) fn add_context(
    measures: &mut Measures,
    terms: &[&Candidate],
    weights: &WordWeights,
) -> Result<()> {
    measures.set_evidence(evidence::CONTEXT, |it| {
        to_thousandths(evidence::context(terms[it.term], weights.factor(it)))
    })
}

/// Computes the log-odds of the terms.
pub(super) fn estimate(
    terms: &[&Candidate],
    measures: &Measures,
    weights: &Weights,
    language: Language,
) -> Result<(Vec<LogOdds>, ScoreModel)> {
    let [for_phrases, for_words] = weights.in_order();
    let mut estimates = measures.map(terms.len(), |it| {
        let weights = if terms[it.term].length == 1 {
            &for_words
        } else {
            &for_phrases
        };
        let products = it.evidence.iter().zip(weights);
        LogOdds {
            prior: products.map(|(&x, w)| f64::from(x) * w).sum::<f64>() / EVIDENCE_SCALE,
            learned: 0.0,
        }
    })?;
    let learned_from = learn_from_verdicts(terms, language, measures, &mut estimates)?;

    let means = means(measures, terms.len())?;
    let centred = |mut weights: Vec<f64>| {
        let products = weights.iter().zip(&means).map(|(w, mean)| w * mean);
        weights[0] += products.sum::<f64>();
        weights
    };
    let judged = terms.iter().zip(&estimates);
    let judged = judged.filter_map(|(term, it)| Some((it.prior, personal_verdict(term)?)));
    let priors = estimates.iter().map(|it| it.prior);
    let score_model = ScoreModel {
        names: EVIDENCE.iter().map(|evidence| evidence.0).collect(),
        phrase_weights: centred(for_phrases),
        word_weights: centred(for_words),
        likely_terms: cut_off::likely_terms(priors, measures.density, &Vec::from_iter(judged)),
        means,
        learned_from,
    };
    Ok((estimates, score_model))
}

/// Returns the mean of each piece of evidence, but 0 for the baseline.
fn means(measures: &Measures, terms: usize) -> Result<Vec<f64>> {
    let add_up = |batch: Batch| {
        let mut sums = vec![0; EVIDENCE.len()];
        for term in batch {
            let each = sums.iter_mut().zip(term.evidence);
            each.for_each(|(sum, &x)| *sum += i64::from(x));
        }
        sums
    };
    let sums = measures.map_batches(add_up)?;
    let mean = |at: usize| {
        let sum: i64 = sums.iter().map(|sums| sums[at]).sum();
        sum as f64 / EVIDENCE_SCALE / terms.max(1) as f64
    };
    Ok([0.0]
        .into_iter()
        .chain((1..EVIDENCE.len()).map(mean))
        .collect())
}

/// Imported verdicts are left out: an import has only accepted terms, and may have thousands.
fn personal_verdict(term: &Candidate) -> Option<bool> {
    term.verdict.filter(|it| it.is_personal)?.accepted
}

/// Returns the number of verdicts that were learned from.
fn learn_from_verdicts(
    terms: &[&Candidate],
    language: Language,
    measures: &Measures,
    estimates: &mut [LogOdds],
) -> Result<usize> {
    let mut judged = Vec::new();
    let if_judged = |it: TermMeasures| {
        Some((
            it.term,
            personal_verdict(terms[it.term])?,
            it.evidence.to_vec(),
        ))
    };
    measures.for_each(if_judged, |it| judged.push(it))?;
    let examples = judged.iter().map(|(at, accepted, evidence)| {
        let (term, prior) = (&terms[*at].text, estimates[*at].prior);
        (
            TermFeatures {
                term,
                language,
                prior,
                evidence: evidence.into(),
            },
            *accepted,
        )
    });
    let fitted = VerdictModel::fit(&Vec::from_iter(examples));
    let Some((held_out, model)) = fitted.and_then(|model| Some((model.held_out()?, model))) else {
        return Ok(0);
    };
    let mut learned = measures.map(terms.len(), |it| {
        model.correction(&TermFeatures {
            term: &terms[it.term].text,
            language,
            prior: estimates[it.term].prior,
            evidence: it.evidence.into(),
        })
    })?;
    for (&(at, ..), held_out) in judged.iter().zip(held_out) {
        learned[at] = held_out;
    }
    for (estimate, learned) in estimates.iter_mut().zip(learned) {
        estimate.learned = learned;
    }
    Ok(judged.len())
}
