//! The HTML report. Styles and plots are inline, and the templates escape every name and word.

mod chart;

use askama::Template;

use super::Evaluation;
use super::lists::Ranking;
use super::table::{KEY, Row, Table};
pub(super) use chart::Chart;

#[derive(Template)]
#[template(path = "evaluate/report/page.html")]
struct Page<'a> {
    evaluation: &'a Evaluation,
    key: &'a str,
}

pub(super) fn html(evaluation: &Evaluation) -> String {
    let page = Page {
        evaluation,
        key: KEY,
    };
    page.to_string()
}

/// Whether a cell is the best of its row, where the rankings of the kept terms differ. Only the
/// summary marks one: far down a list, high precision is no virtue.
fn leads(table: &Table, row: &Row, index: &usize) -> bool {
    let is_kept = |at: &usize| table.columns[*at].ranking != Some(Ranking::FrequencyAll);
    let rivals = (0..row.cells.len()).filter(is_kept);
    let mut values = rivals.filter_map(|at| row.cells[at].value);
    let beats = |own: f64| values.clone().all(|other| other <= own) && values.any(|v| v < own);
    is_summary(table) && is_kept(index) && row.cells[*index].value.is_some_and(beats)
}

fn is_summary(table: &Table) -> bool {
    table.id == "summary"
}
