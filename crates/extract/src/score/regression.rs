//! L2-regularised logistic regression. Each row has its own offset, the prior log-odds.

use std::cell::{Ref, RefCell};

use argmin::core::{CostFunction, Error, Executor, Gradient, State};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};

/// The search ends when a step lowers the loss by less than this for each case.
const TOLERANCE: f64 = 1e-5;
const MAX_ITERATIONS: u64 = 100;

/// The logistic function, scaled to run from 0 to 100.
pub fn log_odds_to_percent(log_odds: f64) -> f64 {
    100.0 / (1.0 + (-log_odds).exp())
}

/// A case's features. Those beyond the end of the weights are ignored.
pub(super) struct Row {
    /// The features that every case has, whose weights come first.
    pub dense: Vec<f64>,
    /// The others that are not zero, each with the index of its weight.
    pub sparse: Vec<(usize, f64)>,
}

impl Row {
    pub(super) fn dot(&self, weights: &[f64]) -> f64 {
        let dense = self
            .dense
            .iter()
            .zip(weights)
            .map(|(value, weight)| value * weight);
        let sparse = (self.sparse.iter()).filter_map(|&(at, value)| Some(value * weights.get(at)?));
        dense.chain(sparse).sum()
    }

    /// Adds the row to `sums`, multiplied by `factor`.
    fn add_to(&self, sums: &mut [f64], factor: f64) {
        for (sum, value) in sums.iter_mut().zip(&self.dense) {
            *sum += factor * value;
        }
        for &(at, value) in &self.sparse {
            if let Some(sum) = sums.get_mut(at) {
                *sum += factor * value;
            }
        }
    }
}

pub(super) struct TrainingCase {
    pub row: Row,
    pub prior: f64,
    pub accepted: bool,
}

impl TrainingCase {
    /// Returns the log loss: −ln of the predicted chance of this case's verdict.
    pub(super) fn loss(&self, correction: f64) -> f64 {
        let against = (self.prior + correction) * if self.accepted { -1.0 } else { 1.0 };
        against.max(0.0) + (-against.abs()).exp().ln_1p()
    }
}

/// The cases' loss, plus half the squares of the weights.
struct Objective<'a> {
    cases: Vec<&'a TrainingCase>,
    /// The solver asks for the cost and the gradient apart, and several times for the same weights.
    last: RefCell<Evaluation>,
}

#[derive(Default)]
struct Evaluation {
    weights: Vec<f64>,
    cost: f64,
    gradient: Vec<f64>,
}

impl Objective<'_> {
    fn at(&self, weights: &[f64]) -> Ref<'_, Evaluation> {
        if self.last.borrow().weights != weights {
            self.last.replace(self.evaluate(weights));
        }
        self.last.borrow()
    }

    fn evaluate(&self, weights: &[f64]) -> Evaluation {
        let (mut loss, mut gradient) = (0.0, weights.to_vec());
        for case in &self.cases {
            let correction = case.row.dot(weights);
            loss += case.loss(correction);
            let chance = log_odds_to_percent(case.prior + correction) / 100.0;
            (case.row).add_to(&mut gradient, chance - f64::from(case.accepted));
        }
        Evaluation {
            weights: weights.to_vec(),
            cost: weights.iter().fold(loss, |sum, w| sum + w * w / 2.0),
            gradient,
        }
    }
}

impl CostFunction for Objective<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, weights: &Vec<f64>) -> Result<f64, Error> {
        Ok(self.at(weights).cost)
    }
}

impl Gradient for Objective<'_> {
    type Param = Vec<f64>;
    type Gradient = Vec<f64>;

    fn gradient(&self, weights: &Vec<f64>) -> Result<Vec<f64>, Error> {
        Ok(self.at(weights).gradient.clone())
    }
}

pub(super) fn minimise(cases: Vec<&TrainingCase>, width: usize) -> Option<Vec<f64>> {
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 8);
    let solver = solver
        .with_tolerance_cost(TOLERANCE * cases.len() as f64)
        .ok()?;
    let last = RefCell::default();
    let executor = Executor::new(Objective { cases, last }, solver)
        .configure(|state| state.param(vec![0.0; width]).max_iters(MAX_ITERATIONS));
    executor.run().ok()?.state().get_best_param().cloned()
}
