//! The terms to review next, and how far the review has come.

use axum::extract::Query;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use crate::areas;
use crate::db::Database;
use crate::review::{self, CardRequest, QueueFilter, QueueScope};
use crate::web::request::{
    JsonBody, JsonResult, MAX_ID_BYTES, QueryParams, at_most, corpus_by_key, parse_id,
};
use crate::web::site::SiteState;
use crate::web::visitor::Visitor;

const DEFAULT_CARDS: usize = 25;
const MAX_CARDS: usize = 100;
const MAX_LEASES: usize = 500;
const MAX_EXCLUDED: usize = 5000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct QueueBody {
    corpus: String,
    corpus_key: Option<String>,
    reviewer: Option<String>,
    #[serde(default)]
    second_opinion: bool,
    #[serde(default)]
    judged_by_others: bool,
    /// Any term of the subject area to review.
    area: Option<String>,
    /// The id of the browser that holds the leases. Without it, the reviewer holds them.
    browser: Option<String>,
    #[serde(default)]
    without: Vec<String>,
    limit: Option<usize>,
}

pub(crate) async fn next(
    site: SiteState,
    visitor: Extension<Visitor>,
    body: JsonBody<QueueBody>,
) -> JsonResult {
    let Json(request) = body?;
    let limit = request.limit.unwrap_or(DEFAULT_CARDS);
    at_most(MAX_CARDS, limit, "as the limit")?;
    at_most(MAX_EXCLUDED, request.without.len(), "terms to leave out")?;
    at_most(
        MAX_ID_BYTES,
        request.browser.as_ref().map_or(0, String::len),
        "bytes as the browser",
    )?;
    let reviewer = visitor.reviewer(request.reviewer.as_deref())?;
    let without = (request.without.iter().map(|it| parse_id(it))).collect::<Result<_, _>>()?;
    let shared = site.0.clone();
    let fetch = async move |db: &mut Database| {
        let corpus = corpus_by_key(db, &request.corpus, request.corpus_key.as_deref()).await?;
        let area = areas::find_if_named(db, &corpus, request.area.as_deref()).await?;
        let wanted = CardRequest {
            reviewer: &reviewer,
            filter: QueueFilter {
                scope: match (request.judged_by_others, request.second_opinion) {
                    (true, _) => QueueScope::JudgedByOthers(&reviewer),
                    (false, true) => QueueScope::UnjudgedBy(&reviewer),
                    (false, false) => QueueScope::Unjudged,
                },
                among: area.as_ref().map(|it| &it.terms[..]),
            },
            holder: request.browser.as_ref().unwrap_or(&reviewer),
            without,
            limit,
        };
        let (cache, leases) = (&shared.queue_cache, &shared.leases);
        let (latest, cards) = review::next_cards(db, &corpus, cache, leases, &wanted).await?;
        Ok(Json(json!({"version": latest.number, "terms": cards})))
    };
    site.pool.run_long(fetch).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LeasesBody {
    corpus: String,
    corpus_key: Option<String>,
    browser: String,
    terms: Vec<String>,
}

pub(crate) async fn renew_leases(site: SiteState, body: JsonBody<LeasesBody>) -> JsonResult {
    let Json(request) = body?;
    at_most(MAX_LEASES, request.terms.len(), "terms to hold")?;
    at_most(MAX_ID_BYTES, request.browser.len(), "bytes as the browser")?;
    let terms: Vec<_> = (request.terms.iter().map(|it| parse_id(it))).collect::<Result<_, _>>()?;
    let shared = site.0.clone();
    let renew = async move |db: &mut Database| {
        let corpus = corpus_by_key(db, &request.corpus, request.corpus_key.as_deref()).await?;
        let taken =
            review::renew_leases(db, &corpus, &shared.leases, &request.browser, &terms).await?;
        Ok(Json(
            json!({"taken": Vec::from_iter(taken.iter().map(ToString::to_string))}),
        ))
    };
    site.pool.run(renew).await
}

#[derive(Deserialize)]
pub(crate) struct ProgressQuery {
    corpus: String,
    corpus_key: Option<String>,
    reviewer: Option<String>,
    area: Option<String>,
}

pub(crate) async fn progress(
    site: SiteState,
    visitor: Extension<Visitor>,
    request: QueryParams<ProgressQuery>,
) -> JsonResult {
    let Query(request) = request?;
    let reviewer = visitor.reviewer(request.reviewer.as_deref())?;
    let shared = site.0.clone();
    let count = async move |db: &mut Database| {
        let corpus = corpus_by_key(db, &request.corpus, request.corpus_key.as_deref()).await?;
        let area = areas::find_if_named(db, &corpus, request.area.as_deref()).await?;
        let among = area.as_ref().map(|it| &it.terms[..]);
        let (all, own) =
            review::verdict_counts(db, &shared.version_cache, &corpus, among, &reviewer).await?;
        Ok(Json(json!({"all": all, "own": own})))
    };
    site.pool.run(count).await
}
