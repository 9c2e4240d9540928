//! A logistic regression on a corpus's verdicts, which corrects the log-odds of its terms.
//!
//! It sees a term's evidence, its words, its head, its first word, and their beginnings and endings.
//! Its weights are drawn towards
//! zero, so without verdicts to the contrary a score stays what it was.

use argmin::core::{CostFunction, Error, Executor, Gradient, State};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use foldhash::HashMap;
use rayon::prelude::*;

use super::evidence::UNIT;
use crate::text::{fold_word, follows_head};

/// The fewest verdicts that are learned from, and the fewest of either kind.
const FEWEST: usize = 20;
const FEWEST_OF_A_KIND: usize = 3;
const FOLDS: usize = 5;

/// The standard deviation that each kind of weight is expected to have.
const LEVEL_SPREAD: f64 = 3.0;
const PRIOR_SPREAD: f64 = 0.2;
const WORD_SPREAD: f64 = 0.8;
const PIECE_SPREAD: f64 = 0.5;
/// That of the evidence grows towards 1, and is half with this many verdicts. Refitting sixty
/// weights to a few dozen verdicts would spoil them.
const HALF_SPREAD_AT: f64 = 400.0;

/// From this many verdicts on, a model is kept unless it foresees them clearly worse than none:
/// where nearly all are alike, that test is too noisy to demand a gain.
const MANY: usize = 100;
const CLEARLY_WORSE: f64 = 1.05;

pub(crate) struct Example<'a> {
    pub term: &'a str,
    /// Its log-odds without verdicts.
    pub prior: f64,
    pub evidence: &'a [i16],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Any,
    First,
    Head,
    /// The first letters of any word, and the last of the head.
    Beginning,
    Ending,
}

/// The values that are not zero, each with its weight's position.
type Row = Vec<(usize, f64)>;

pub(crate) struct Model {
    columns: Columns,
    weights: Vec<f64>,
    /// The correction for each judged term, from a model that was fitted without it.
    pub(super) held_out: Vec<f64>,
}

impl Model {
    /// `None` when the verdicts are few or one-sided, or learning from some of them does not help
    /// to foresee the others.
    pub(crate) fn fit(judged: &[(Example, bool)]) -> Option<Self> {
        let accepted = judged.iter().filter(|(_, accepted)| *accepted).count();
        if judged.len() < FEWEST || accepted.min(judged.len() - accepted) < FEWEST_OF_A_KIND {
            return None;
        }
        // This order makes the result independent of the caller's, and gives each fold both kinds.
        let mut order: Vec<usize> = (0..judged.len()).collect();
        order.sort_by_key(|&index| (judged[index].1, judged[index].0.term));
        let columns = Columns::new(order.iter().map(|&index| &judged[index].0));
        let cases: Vec<Case> = (order.iter().map(|&index| &judged[index]))
            .map(|(example, accepted)| Case {
                row: columns.row(example),
                prior: example.prior,
                accepted: *accepted,
            })
            .collect();
        // The last "fold" holds nothing out.
        let fit = |width: usize| -> Option<Vec<Vec<f64>>> {
            let without = |fold| {
                let others = cases
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| at % FOLDS != fold);
                minimise(others.map(|(_, case)| case).collect(), width)
            };
            (0..=FOLDS).into_par_iter().map(without).collect()
        };
        let held_out = |fits: &[Vec<f64>]| -> Vec<f64> {
            let each = cases.iter().enumerate();
            each.map(|(at, case)| dot(&case.row, &fits[at % FOLDS]))
                .collect()
        };
        let loss = |corrections: &[f64]| -> f64 {
            cases
                .iter()
                .zip(corrections)
                .map(|(case, &by)| case.loss(by))
                .sum()
        };
        // A model of the level alone keeps the order, and is the one to beat.
        let (mut fits, level) = (fit(columns.width())?, fit(1)?);
        let corrections = held_out(&fits);
        let allowed = if cases.len() < MANY {
            1.0
        } else {
            CLEARLY_WORSE
        };
        if loss(&corrections) >= allowed * loss(&held_out(&level)) {
            return None;
        }
        let mut held_out = vec![0.0; judged.len()];
        for (index, correction) in order.into_iter().zip(corrections) {
            held_out[index] = correction;
        }
        Some(Self {
            columns,
            weights: fits.pop()?,
            held_out,
        })
    }

    pub(crate) fn correction(&self, example: &Example) -> f64 {
        dot(&self.columns.row(example), &self.weights)
    }
}

/// Turns examples into rows: the level, the prior, the evidence, and then the words.
struct Columns {
    /// Of the prior and the evidence, among the judged terms.
    means: Vec<f64>,
    evidence_spread: f64,
    words: HashMap<(Role, String), usize>,
}

impl Columns {
    fn new<'a>(examples: impl ExactSizeIterator<Item = &'a Example<'a>>) -> Self {
        let count = examples.len() as f64;
        let evidence_spread = count / (count + HALF_SPREAD_AT);
        let (mut means, mut words) = (Vec::new(), HashMap::default());
        for example in examples {
            means.resize(means.len().max(1 + example.evidence.len()), 0.0);
            for (mean, value) in means.iter_mut().zip(measures(example, evidence_spread)) {
                *mean += value / count;
            }
            for word in words_of(example.term) {
                let next = words.len();
                words.entry(word).or_insert(next);
            }
        }
        Self {
            means,
            evidence_spread,
            words,
        }
    }

    fn width(&self) -> usize {
        1 + self.means.len() + self.words.len()
    }

    fn row(&self, example: &Example) -> Row {
        let centred = measures(example, self.evidence_spread)
            .zip(&self.means)
            .map(|(value, mean)| value - mean);
        let words = words_of(example.term).into_iter().filter_map(|word| {
            let spread = match word.0 {
                Role::Beginning | Role::Ending => PIECE_SPREAD,
                _ => WORD_SPREAD,
            };
            Some((1 + self.means.len() + self.words.get(&word)?, spread))
        });
        (0..)
            .zip([LEVEL_SPREAD].into_iter().chain(centred))
            .chain(words)
            .collect()
    }
}

fn measures(example: &Example, spread: f64) -> impl Iterator<Item = f64> {
    let evidence = (example.evidence.iter()).map(move |&value| f64::from(value) / UNIT * spread);
    [example.prior * PRIOR_SPREAD].into_iter().chain(evidence)
}

fn words_of(term: &str) -> Vec<(Role, String)> {
    let words: Vec<&str> = term
        .split([' ', '-'])
        .filter(|word| !word.is_empty())
        .collect();
    let head = (1..=words.len()).find(|&next| follows_head(words.get(next).copied()));
    let mut found = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let key = fold_word(word, true);
        found.push((Role::Beginning, key.chars().take(5).collect()));
        if at == 0 {
            found.push((Role::First, key.clone()));
        }
        if Some(at + 1) == head {
            found.push((Role::Ending, key.chars().rev().take(3).collect()));
            found.push((Role::Head, key.clone()));
        }
        found.push((Role::Any, key));
    }
    found
}

/// Positions beyond the weights count for nothing.
fn dot(row: &Row, weights: &[f64]) -> f64 {
    (row.iter()
        .filter_map(|&(at, value)| Some(value * weights.get(at)?)))
    .sum()
}

struct Case {
    row: Row,
    prior: f64,
    accepted: bool,
}

impl Case {
    /// −ln of the chance of its verdict.
    fn loss(&self, correction: f64) -> f64 {
        let against = (self.prior + correction) * if self.accepted { -1.0 } else { 1.0 };
        against.max(0.0) + (-against.abs()).exp().ln_1p()
    }
}

/// The cases' loss, plus half the squares of the weights.
struct Objective<'a>(Vec<&'a Case>);

impl CostFunction for Objective<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, weights: &Vec<f64>) -> Result<f64, Error> {
        let losses = self.0.iter().map(|case| case.loss(dot(&case.row, weights)));
        Ok(losses.chain(weights.iter().map(|w| w * w / 2.0)).sum())
    }
}

impl Gradient for Objective<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, weights: &Vec<f64>) -> Result<Vec<f64>, Error> {
        let mut gradient = weights.clone();
        for case in &self.0 {
            let chance = super::percent(case.prior + dot(&case.row, weights)) / 100.0;
            let error = chance - f64::from(case.accepted);
            for &(at, value) in case.row.iter().take_while(|(at, _)| *at < weights.len()) {
                gradient[at] += error * value;
            }
        }
        Ok(gradient)
    }
}

fn minimise(cases: Vec<&Case>, width: usize) -> Option<Vec<f64>> {
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 8);
    let solver = solver.with_tolerance_cost(1e-4).ok()?;
    let executor = Executor::new(Objective(cases), solver)
        .configure(|state| state.param(vec![0.0; width]).max_iters(100));
    executor.run().ok()?.state().get_best_param().cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn example(term: &str) -> Example<'_> {
        Example {
            term,
            prior: 0.0,
            evidence: &[],
        }
    }

    fn fit(terms: &[(String, bool)]) -> Option<Model> {
        Model::fit(&Vec::from_iter(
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
        assert!(model.held_out[30].abs() < 0.1, "{}", model.held_out[30]);
    }
}
