//! The JSON routes, which `docs/review.md` describes.

pub(super) mod entry;
pub(super) mod queue;
pub(super) mod verdicts;

use axum::Json;
use axum::extract::rejection::JsonRejection;

use super::Failure;
use crate::jobs::grouped;

pub(super) type Body<T> = Result<Json<T>, JsonRejection>;
type Answer = Result<Json<serde_json::Value>, Failure>;

/// Ids travel as strings, since they do not fit a JavaScript number.
fn id(text: &str) -> Result<i64, Failure> {
    (text.parse()).map_err(|_| Failure::invalid("a term_id is a whole number, in a string"))
}

pub(super) fn at_most(most: usize, size: usize, what: &str) -> Result<(), Failure> {
    match size <= most {
        true => Ok(()),
        false => Err(Failure::invalid(format!(
            "give at most {} {what}",
            grouped(most)
        ))),
    }
}
