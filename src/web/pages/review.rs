//! The review. Its script fetches the terms.

use askama::Template;
use axum::Extension;
use axum::extract::Query;
use axum::response::Response;

use super::{Answer, Asked, Frame, Which, render};
use crate::store::Store;
use crate::web::State;
use crate::web::sign_in::Visitor;

#[derive(Template)]
#[template(path = "web/pages/review.html")]
struct Page {
    frame: Frame,
    has_version: bool,
}

/// Says what to do with a corpus that has no version yet.
pub(super) fn unranked(frame: Frame) -> anyhow::Result<Response> {
    render(&Page {
        frame,
        has_version: false,
    })
}

pub(in crate::web) async fn show(
    site: State,
    Extension(visitor): Extension<Visitor>,
    asked: Asked<Which>,
) -> Answer {
    let (Query(asked), shared) = (asked?, site.0.clone());
    let page = async move |store: &mut Store| {
        let (name, key) = (asked.corpus.as_deref(), asked.corpus_key.as_deref());
        let frame = Frame::new(store, &shared, visitor, name, key, "./").await?;
        render(&Page {
            has_version: store.version(&frame.corpus, None).await?.is_some(),
            frame,
        })
    };
    site.database.run(page).await
}
