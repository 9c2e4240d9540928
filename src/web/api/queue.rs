//! The terms to review next, and how far the review has come.

use axum::extract::Query;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Body, at_most, id};
use crate::jobs::cards::Wanted;
use crate::jobs::{browse, lookup};
use crate::store::Store;
use crate::web::State;
use crate::web::pages::Asked;
use crate::web::sign_in::Visitor;

const USUAL_CARDS: usize = 25;
const MOST_CARDS: usize = 100;
const MOST_LEFT_OUT: usize = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::web) struct Next {
    corpus: String,
    reviewer: Option<String>,
    #[serde(default)]
    second_opinion: bool,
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
    let wanted = Wanted {
        reviewer: visitor.reviewer(asked.reviewer.as_deref())?,
        second_opinion: asked.second_opinion,
        without: (asked.without.iter().map(|it| id(it))).collect::<Result<_, _>>()?,
        limit,
    };
    let shared = site.0.clone();
    let deal = async move |store: &mut Store| {
        let corpus = lookup::corpus(store, Some(&asked.corpus)).await?;
        let latest = lookup::version(store, &corpus, None).await?;
        let cards = shared.dealer.deal(store, &corpus, &latest, &wanted).await?;
        Ok(Json(json!({"version": latest.number, "terms": cards})))
    };
    site.database.run_long(deal).await
}

#[derive(Deserialize)]
pub(in crate::web) struct Whose {
    corpus: String,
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
        let corpus = lookup::corpus(store, Some(&asked.corpus)).await?;
        let (all, own) = browse::progress(store, &shared.shelf, &corpus, &reviewer).await?;
        Ok(Json(json!({"all": all, "own": own})))
    };
    site.database.run(count).await
}
