//! Giving verdicts, and undoing them.

use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Body, at_most, id};
use crate::jobs::lookup;
use crate::jobs::submission::{self, Shown};
use crate::store::{NewVerdict, Store, Verdict};
use crate::web::sign_in::Visitor;
use crate::web::{Failure, State};

const MOST_TERMS: usize = 500;
const NOTE_CHARS: usize = 10_000;
const TERM_CHARS: usize = 1_000;
const ID_BYTES: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::web) struct Submission {
    id: String,
    corpus: String,
    reviewer: Option<String>,
    verdict: Option<Word>,
    #[serde(default)]
    terms: Vec<Term>,
    note: Option<String>,
    #[serde(default, rename = "final")]
    is_final: bool,
    undo: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Word {
    Accepted,
    Rejected,
    Unsure,
    Clear,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Term {
    term: String,
    term_id: Option<String>,
}

impl Submission {
    /// The terms to judge; none for an undo.
    fn check(&self) -> Result<Vec<Shown>, Failure> {
        at_most(MOST_TERMS, self.terms.len(), "terms at once")?;
        at_most(ID_BYTES, self.id.len(), "bytes as the id")?;
        let note = self.note.as_deref().unwrap_or_default();
        at_most(NOTE_CHARS, note.chars().count(), "characters in a note")?;
        let wrong = match (self.verdict, &self.terms[..], &self.undo) {
            _ if self.id.is_empty() => "give the submission an id of its own",
            _ if self.terms.iter().any(|it| it.term.trim().is_empty()) => "a term cannot be empty",
            (Some(Word::Clear), ..) if self.is_final => "clear cannot be final",
            (Some(_), [_, ..], None) | (None, [], Some(_)) => {
                let shown = |it: &Term| {
                    at_most(TERM_CHARS, it.term.chars().count(), "characters in a term")?;
                    Ok(Shown {
                        term: it.term.clone(),
                        id: it.term_id.as_deref().map(id).transpose()?,
                    })
                };
                return self.terms.iter().map(shown).collect();
            }
            _ => "give either a verdict and its terms, or the id of a submission to undo",
        };
        Err(Failure::invalid(wrong))
    }
}

pub(in crate::web) async fn submit(
    site: State,
    visitor: Extension<Visitor>,
    body: Body<Submission>,
) -> Answer {
    let Json(sent) = body?;
    let terms = sent.check()?;
    let new = NewVerdict {
        verdict: match sent.verdict {
            Some(Word::Accepted) => Some(Verdict::Accepted),
            Some(Word::Rejected) => Some(Verdict::Rejected),
            Some(Word::Unsure) => Some(Verdict::Unsure),
            Some(Word::Clear) | None => None,
        },
        reviewer: visitor.reviewer(sent.reviewer.as_deref())?,
        note: sent.note.filter(|note| !note.trim().is_empty()),
        is_final: sent.is_final.then_some(true),
    };
    let record = async move |store: &mut Store| {
        let corpus = lookup::corpus(store, Some(&sent.corpus)).await?;
        let standing = match &sent.undo {
            Some(undone) => submission::undo(store, &corpus, &sent.id, undone, &new.reviewer).await,
            None => submission::judge(store, &corpus, &sent.id, &terms, &new).await,
        };
        Ok(Json(json!({"terms": standing?.read::<Value>()?})))
    };
    site.database.run(record).await
}
