//! The terms to review next, and how far the review has come.

use axum::extract::Query;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Body, ID_BYTES, at_most, corpus, id};
use crate::jobs::browse;
use crate::jobs::cards::{self, Wanted};
use crate::store::{Scope, Store};
use crate::web::State;
use crate::web::pages::Asked;
use crate::web::sign_in::Visitor;

const USUAL_CARDS: usize = 25;
const MOST_CARDS: usize = 100;
const MOST_HELD: usize = 500;
const MOST_LEFT_OUT: usize = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::web) struct Next {
    corpus: String,
    corpus_key: Option<String>,
    reviewer: Option<String>,
    #[serde(default)]
    second_opinion: bool,
    #[serde(default)]
    judged_by_others: bool,
    /// Whom the terms are held for, if not the reviewer.
    browser: Option<String>,
    #[serde(default)]
    without: Vec<String>,
    limit: Option<usize>,
}

pub(in crate::web) async fn next(
    site: State,
    visitor: Extension<Visitor>,
    body: Body<Next>,
) -> Answer {
    let Json(asked) = body?;
    let limit = asked.limit.unwrap_or(USUAL_CARDS);
    at_most(MOST_CARDS, limit, "as the limit")?;
    at_most(MOST_LEFT_OUT, asked.without.len(), "terms to leave out")?;
    at_most(
        ID_BYTES,
        asked.browser.as_ref().map_or(0, String::len),
        "bytes as the browser",
    )?;
    let reviewer = visitor.reviewer(asked.reviewer.as_deref())?;
    let without = (asked.without.iter().map(|it| id(it))).collect::<Result<_, _>>()?;
    let shared = site.0.clone();
    let deal = async move |store: &mut Store| {
        let corpus = corpus(store, &asked.corpus, asked.corpus_key.as_deref()).await?;
        let wanted = Wanted {
            reviewer: &reviewer,
            scope: match (asked.judged_by_others, asked.second_opinion) {
                (true, _) => Scope::JudgedByOthers(&reviewer),
                (false, true) => Scope::UnjudgedBy(&reviewer),
                (false, false) => Scope::Unjudged,
            },
            holder: asked.browser.as_ref().unwrap_or(&reviewer),
            without,
            limit,
        };
        let (latest, cards) = cards::deal(store, &corpus, &shared.holds, &wanted).await?;
        Ok(Json(json!({"version": latest.number, "terms": cards})))
    };
    site.database.run_long(deal).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::web) struct Held {
    corpus: String,
    corpus_key: Option<String>,
    browser: String,
    terms: Vec<String>,
}

pub(in crate::web) async fn hold(site: State, body: Body<Held>) -> Answer {
    let Json(asked) = body?;
    at_most(MOST_HELD, asked.terms.len(), "terms to hold")?;
    at_most(ID_BYTES, asked.browser.len(), "bytes as the browser")?;
    let terms: Vec<_> = (asked.terms.iter().map(|it| id(it))).collect::<Result<_, _>>()?;
    let shared = site.0.clone();
    let renew = async move |store: &mut Store| {
        let corpus = corpus(store, &asked.corpus, asked.corpus_key.as_deref()).await?;
        let taken = cards::renew(store, &corpus, &shared.holds, &asked.browser, &terms).await?;
        Ok(Json(
            json!({"taken": Vec::from_iter(taken.iter().map(i64::to_string))}),
        ))
    };
    site.database.run(renew).await
}

#[derive(Deserialize)]
pub(in crate::web) struct Whose {
    corpus: String,
    corpus_key: Option<String>,
    reviewer: Option<String>,
}

pub(in crate::web) async fn progress(
    site: State,
    visitor: Extension<Visitor>,
    asked: Asked<Whose>,
) -> Answer {
    let Query(asked) = asked?;
    let reviewer = visitor.reviewer(asked.reviewer.as_deref())?;
    let shared = site.0.clone();
    let count = async move |store: &mut Store| {
        let corpus = corpus(store, &asked.corpus, asked.corpus_key.as_deref()).await?;
        let (all, own) = browse::progress(store, &shared.shelf, &corpus, &reviewer).await?;
        Ok(Json(json!({"all": all, "own": own})))
    };
    site.database.run(count).await
}
