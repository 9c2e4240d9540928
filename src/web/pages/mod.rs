//! The pages. Each has a template beside it, within `layout.html`.

pub(super) mod corpus;
pub(super) mod export;
pub(super) mod list;
mod plot;
pub(super) mod review;
pub(super) mod term;

use anyhow::Result;
use askama::Template;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use chrono::{DateTime, FixedOffset};
use serde::Deserialize;

use super::sign_in::Visitor;
use super::{Failure, Site};
use crate::jobs::lookup;
use crate::store::{Corpus, Store};

pub(super) type Asked<T> = Result<Query<T>, QueryRejection>;
type Answer = Result<Response, Failure>;
/// As listings give it, in the server's time zone.
type Time = DateTime<FixedOffset>;

#[derive(Deserialize)]
pub(super) struct Which {
    corpus: Option<String>,
    corpus_key: Option<String>,
}

/// What stands around every page.
struct Frame {
    visitor: Visitor,
    corpus: Corpus,
    /// Scripts and links name the corpus by it, since its name can pass to another.
    corpus_key: String,
    /// Each with its key.
    corpora: Vec<(Corpus, String)>,
    /// The route that the navigation marks.
    section: &'static str,
}

impl Frame {
    /// A key decides if a corpus has it, so a bookmark outlasts a corpus that is made anew. Without
    /// a name either, the corpus is the server's own choice, or else the first.
    async fn new(
        store: &mut Store,
        site: &Site,
        visitor: Visitor,
        name: Option<&str>,
        key: Option<&str>,
        section: &'static str,
    ) -> Result<Self> {
        let corpora = store.corpora_with_keys().await?;
        let keyed = corpora.iter().position(|it| Some(it.1.as_str()) == key);
        let named = |name| {
            corpora
                .iter()
                .position(|it| Some(it.0.name.as_str()) == name)
        };
        if corpora.is_empty() {
            let message = "there is no corpus yet; make one with `termbase run PATH`";
            return Err(Failure::new(StatusCode::NOT_FOUND, message).into());
        }
        let at = match (name, keyed.or(named(name))) {
            (_, Some(at)) => at,
            (None, None) => named(site.options.corpus.as_deref()).unwrap_or(0),
            (Some(name), None) => {
                let names = Vec::from_iter(corpora.into_iter().map(|it| it.0.name));
                let near = lookup::suggestion(name, &names);
                let message = format!("there is no corpus \"{name}\"{near}");
                return Err(Failure::new(StatusCode::NOT_FOUND, message).into());
            }
        };
        let (corpus, corpus_key) = corpora[at].clone();
        Ok(Self {
            visitor,
            corpus,
            corpus_key,
            corpora,
            section,
        })
    }

    fn link(&self, route: &str) -> String {
        link(route, &self.corpus, &self.corpus_key, &[])
    }

    fn sections(&self) -> [(String, &'static str, bool); 3] {
        let all = [("./", "Review"), ("terms", "Browse"), ("corpus", "Corpus")];
        all.map(|(route, label)| (self.link(route), label, route == self.section))
    }

    fn term_link(&self, term: &str) -> String {
        link("term", &self.corpus, &self.corpus_key, &[("term", term)])
    }

    fn other_link(&self, corpus: &Corpus, key: &str) -> String {
        link(self.section, corpus, key, &[])
    }
}

fn link(route: &str, corpus: &Corpus, key: &str, pairs: &[(&str, &str)]) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.extend_pairs([("corpus", corpus.name.as_str()), ("corpus_key", key)]);
    format!("{route}?{}", query.extend_pairs(pairs).finish())
}

/// A look-up that finds nothing is a page that does not exist.
fn missing(error: anyhow::Error) -> Failure {
    match Failure::from(error) {
        failure if failure.status == StatusCode::UNPROCESSABLE_ENTITY => {
            Failure::new(StatusCode::NOT_FOUND, failure.message)
        }
        failure => failure,
    }
}

fn render(page: &impl Template) -> Result<Response> {
    Ok(Html(page.render().map_err(Failure::broken)?).into_response())
}

fn when(time: &Time) -> String {
    time.format("%-d %b %Y, %H:%M").to_string()
}

/// The command line's messages begin in lower case and end without a stop.
fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    let stop = (!message.ends_with(['.', '?'])).then_some('.');
    first.chain(letters).chain(stop).collect()
}

#[derive(Template)]
#[template(path = "web/pages/failure.html")]
struct FailurePage<'a> {
    failure: &'a Failure,
}

#[derive(Template)]
#[template(path = "web/pages/sign_in.html")]
struct SignInPage;

/// The form to sign in stands in for whatever page was asked for, so a bookmark leads through it.
pub(super) fn of_failure(failure: &Failure) -> Response {
    let page = match failure.status {
        StatusCode::UNAUTHORIZED => SignInPage.to_string(),
        _ => FailurePage { failure }.to_string(),
    };
    (failure.status, Html(page)).into_response()
}
