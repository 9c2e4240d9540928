//! A model of a corpus's verdicts, which corrects the log-odds of its terms.
//!
//! The weights are regularised towards zero, so a score changes only where verdicts speak against
//! it.

use rayon::prelude::*;

use super::features::{FeatureEncoder, TermFeatures};
use super::regression::{TrainingCase, minimise};

/// Learning needs this many verdicts, and `MIN_VERDICTS_PER_CLASS` of both accepted and rejected
/// ones.
const MIN_VERDICTS: usize = 20;
const MIN_VERDICTS_PER_CLASS: usize = 3;
const FOLDS: usize = 5;

/// From this many verdicts on, a model is kept unless it predicts them clearly worse than the
/// baseline. Where nearly all verdicts are alike, cross-validation is too noisy to demand a gain.
const LENIENT_FROM: usize = 100;
const LENIENT_LOSS_RATIO: f64 = 1.05;
/// From this many verdicts on, cross-validation is skipped, since it would only cost time.
const UNVALIDATED_FROM: usize = 2_000;

pub struct VerdictModel {
    encoder: FeatureEncoder,
    weights: Vec<f64>,
    cases: Vec<TrainingCase>,
    /// For each case, its index in the argument of [`Self::fit`].
    input_positions: Vec<usize>,
}

impl VerdictModel {
    /// Fits a model to terms and whether each was accepted. Returns `None` if the verdicts are few
    /// or one-sided, or if cross-validation shows no gain.
    pub fn fit(judged: &[(TermFeatures, bool)]) -> Option<Self> {
        let accepted = judged.iter().filter(|(_, accepted)| *accepted).count();
        if judged.len() < MIN_VERDICTS
            || accepted.min(judged.len() - accepted) < MIN_VERDICTS_PER_CLASS
        {
            return None;
        }
        // This order makes the result independent of the caller's, and gives each fold both kinds.
        let mut input_positions: Vec<usize> = (0..judged.len()).collect();
        input_positions.sort_by_key(|&index| (judged[index].1, judged[index].0.term));
        let encoder = FeatureEncoder::new(input_positions.iter().map(|&index| &judged[index].0));
        let cases: Vec<TrainingCase> = (input_positions.iter().map(|&index| &judged[index]))
            .map(|(example, accepted)| TrainingCase {
                row: encoder.row(example),
                prior: example.prior,
                accepted: *accepted,
            })
            .collect();
        if cases.len() < UNVALIDATED_FROM {
            let loss = |width| -> Option<f64> {
                let corrections = cross_validate(&cases, width)?;
                Some(
                    cases
                        .iter()
                        .zip(corrections)
                        .map(|(case, by)| case.loss(by))
                        .sum(),
                )
            };
            let allowed = if cases.len() < LENIENT_FROM {
                1.0
            } else {
                LENIENT_LOSS_RATIO
            };
            // The baseline has only the intercept, and so leaves the order as it is.
            if loss(encoder.width())? >= allowed * loss(1)? {
                return None;
            }
        }
        Some(Self {
            weights: minimise(cases.iter().collect(), encoder.width())?,
            encoder,
            cases,
            input_positions,
        })
    }

    /// Returns what the model adds to a term's log-odds.
    pub fn correction(&self, example: &TermFeatures) -> f64 {
        self.encoder.dot(example, &self.weights)
    }

    /// Returns the correction for each judged term, from a model that was fitted without that term.
    pub(super) fn held_out(&self) -> Option<Vec<f64>> {
        let mut all = vec![0.0; self.cases.len()];
        for (&position, correction) in self
            .input_positions
            .iter()
            .zip(cross_validate(&self.cases, self.encoder.width())?)
        {
            all[position] = correction;
        }
        Some(all)
    }
}

/// Predicts each case from its first `width` features, with weights fitted on the other folds.
fn cross_validate(cases: &[TrainingCase], width: usize) -> Option<Vec<f64>> {
    let without = |fold| {
        let others = cases
            .iter()
            .enumerate()
            .filter(|(at, _)| at % FOLDS != fold);
        minimise(others.map(|(_, case)| case).collect(), width)
    };
    let fits: Vec<_> = (0..FOLDS)
        .into_par_iter()
        .map(without)
        .collect::<Option<_>>()?;
    let each = cases.iter().zip(fits.iter().cycle());
    Some(each.map(|(case, weights)| case.row.dot(weights)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(term: &str) -> TermFeatures<'_> {
        TermFeatures {
            term,
            language: termbase_text::Language::english(),
            prior: 0.0,
            evidence: Vec::new().into(),
        }
    }

    fn fit(terms: &[(String, bool)]) -> Option<VerdictModel> {
        VerdictModel::fit(&Vec::from_iter(
            terms
                .iter()
                .map(|(term, accepted)| (example(term), *accepted)),
        ))
    }

    fn judged(accepted: usize, rejected: usize) -> Vec<(String, bool)> {
        let accepted = (0..accepted).map(|n| (format!("{n}a nerve"), true));
        accepted
            .chain((0..rejected).map(|n| (format!("{n}b cases"), false)))
            .collect()
    }

    #[test]
    fn it_carries_verdicts_over_to_terms_with_the_same_head_whatever_their_order() {
        let mut terms = judged(15, 15);
        let corrections = |terms: &[_]| {
            let model = fit(terms).unwrap();
            ["optic nerves", "optic case", "optic disc"]
                .map(|term| model.correction(&example(term)))
        };
        let [nerve, case, other] = corrections(&terms);
        assert!(
            nerve > 1.0 && case < -1.0 && other.abs() < 0.1,
            "{nerve} {case} {other}"
        );
        fastrand::Rng::with_seed(1).shuffle(&mut terms);
        assert_eq!(corrections(&terms), [nerve, case, other]);
    }

    #[test]
    fn a_correction_is_what_the_terms_row_of_features_gives() {
        let terms = judged(15, 15);
        let with_evidence = |term, value: i16| TermFeatures {
            prior: f64::from(value) / 100.0,
            evidence: vec![value, 7 - value].into(),
            ..example(term)
        };
        let examples = (terms.iter().zip(0..))
            .map(|((term, accepted), value)| (with_evidence(term, value), *accepted));
        let model = VerdictModel::fit(&Vec::from_iter(examples)).unwrap();
        for term in ["3a nerve", "nerves of 2b-cases", "éclair cases", ""] {
            let example = with_evidence(term, 40);
            let by_row = model.encoder.row(&example).dot(&model.weights);
            assert_eq!(model.correction(&example), by_row, "{term}");
        }
    }

    #[test]
    fn few_one_sided_or_contradictory_verdicts_give_no_model() {
        for (accepted, rejected) in [(0, 0), (9, 9), (500, 0), (0, 500), (500, 2)] {
            assert!(fit(&judged(accepted, rejected)).is_none());
        }
        // Each word is in one accepted term and one rejected, so either misleads about the other.
        let pair = |n: usize| {
            [true, false].map(|accepted| {
                (
                    format!("{n}a {n}b {}", n * 7 + 1000 * usize::from(accepted)),
                    accepted,
                )
            })
        };
        assert!(fit(&Vec::from_iter((0..23).flat_map(pair))).is_none());
    }

    #[test]
    fn a_judged_term_learns_nothing_from_its_own_verdict() {
        let mut terms = judged(15, 15);
        terms.push(("quite alone".into(), true));
        let model = fit(&terms).unwrap();
        assert!(model.correction(&example("quite alone")) > 0.5);
        let held_out = model.held_out().unwrap()[30];
        assert!(held_out.abs() < 0.1, "{held_out}");
    }
}
