//! Editing an entry.

use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Body, corpus};
use crate::jobs::entry_form::{self, Form};
use crate::store::Store;
use crate::web::State;
use crate::web::sign_in::Visitor;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::web) struct Edit {
    corpus: String,
    corpus_key: Option<String>,
    reviewer: Option<String>,
    term: String,
    fields: Form,
    #[serde(default)]
    was: Form,
}

pub(in crate::web) async fn save(
    site: State,
    visitor: Extension<Visitor>,
    body: Body<Edit>,
) -> Answer {
    let Json(edit) = body?;
    let author = visitor.reviewer(edit.reviewer.as_deref())?;
    let save = async move |store: &mut Store| {
        let corpus = corpus(store, &edit.corpus, edit.corpus_key.as_deref()).await?;
        let saved = entry_form::save(store, &corpus, &edit.term, &author, &edit.fields, &edit.was);
        let saved = saved.await?;
        let fields = entry_form::form(&saved.found.entry);
        Ok(Json(
            json!({"fields": fields, "without_entry": saved.loose_links}),
        ))
    };
    site.database.run_planned(save).await
}
