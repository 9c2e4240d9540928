//! The JSON routes, which `docs/review.md` describes.

pub(super) mod entry;
pub(super) mod queue;
pub(super) mod verdicts;

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;

use super::Failure;
use crate::jobs::{grouped, lookup};
use crate::store::{Corpus, Store};

const ID_BYTES: usize = 64;

pub(super) type Body<T> = Result<Json<T>, JsonRejection>;
type Answer = Result<Json<serde_json::Value>, Failure>;

/// The corpus that has the key, whatever it is called now. Without a key, that of the name.
async fn corpus(store: &mut Store, name: &str, key: Option<&str>) -> anyhow::Result<Corpus> {
    let Some(key) = key else {
        return lookup::corpus(store, Some(name)).await;
    };
    let mut all = store.corpora_with_keys().await?.into_iter();
    let (corpus, _) = all.find(|it| it.1 == key).ok_or_else(|| {
        let message = format!("the corpus that was called \"{name}\" is not in this database");
        Failure::new(StatusCode::GONE, message)
    })?;
    Ok(corpus)
}

/// Ids travel as strings, since they do not fit a JavaScript number.
fn id(text: &str) -> Result<i64, Failure> {
    (text.parse()).map_err(|_| Failure::invalid("an id is a whole number, in a string"))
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
