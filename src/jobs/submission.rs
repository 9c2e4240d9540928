//! Records and undoes the verdicts that a page sends.
//!
//! The page names each submission, and sends it until it has an answer. It may come long after its
//! terms were shown, when a refresh has merged or dropped them.

use anyhow::{Result, ensure};

use super::find;
use crate::store::{Corpus, Found, Listing, NewVerdict, Store, term_id};
use crate::text::normalise_term;

/// A term as it was shown.
pub(crate) struct Shown {
    pub term: String,
    /// Without it, the term is taken as typed, and must be known.
    pub id: Option<i64>,
}

/// Records a verdict on every term, unless that submission has been recorded. Lists how each term
/// now stands.
pub(crate) async fn judge(
    store: &mut Store,
    corpus: &Corpus,
    submission: &str,
    shown: &[Shown],
    verdict: &NewVerdict,
) -> Result<Listing> {
    let terms = terms(store, corpus, shown).await?;
    store
        .add_verdicts_once(corpus, &terms, verdict, Some(submission))
        .await?;
    Ok(store.list_verdicts_on(corpus, &terms).await?)
}

/// What the terms have become, the typed ones first.
pub(crate) async fn terms(
    store: &mut Store,
    corpus: &Corpus,
    shown: &[Shown],
) -> Result<Vec<Found>> {
    let typed = Vec::from_iter(
        shown
            .iter()
            .filter(|it| it.id.is_none())
            .map(|it| it.term.clone()),
    );
    let mut terms = match typed.is_empty() {
        true => Vec::new(),
        false => find::terms(store, corpus, &typed).await?,
    };
    let labels = Vec::from_iter(shown.iter().filter_map(|it| Some((&it.term, it.id?))));
    if !labels.is_empty() {
        let strings = Vec::from_iter(labels.iter().map(|(label, _)| normalise_term(label)));
        let found = store.find_terms(corpus, None, &strings).await?;
        for (((label, id), string), found) in labels.into_iter().zip(&strings).zip(found) {
            terms.push(match under(string, found) {
                Some(found) => found,
                None => dropped(store, corpus, label, id).await?,
            });
        }
    }
    Ok(terms)
}

/// A dropped term may live on as another's acronym, and that other was not judged.
fn under(string: &str, found: Option<(Found, bool)>) -> Option<Found> {
    found
        .map(|(found, _)| found)
        .filter(|found| normalise_term(&found.written) == string)
}

/// A term whose label the latest version lacks. It goes by the string that gave it its id, or by
/// that label if it went with a removed document.
async fn dropped(store: &mut Store, corpus: &Corpus, label: &str, id: i64) -> Result<Found> {
    let string = store.string_of(corpus, id).await?;
    let written = string.unwrap_or_else(|| label.trim().into());
    let strings = [normalise_term(&written)];
    let found = store.find_terms(corpus, None, &strings).await?.pop();
    Ok(under(&strings[0], found.flatten()).unwrap_or(Found {
        id: term_id(&strings[0]),
        term: written.clone(),
        written,
    }))
}

/// Restores what the reviewer had said before the submission `undone`, by adding to the history.
pub(crate) async fn undo(
    store: &mut Store,
    corpus: &Corpus,
    submission: &str,
    undone: &str,
    reviewer: &str,
) -> Result<Listing> {
    let terms = store
        .undo_submission(corpus, reviewer, undone, submission)
        .await?;
    ensure!(
        !terms.is_empty(),
        "the verdict to undo is not one that \"{reviewer}\" has given"
    );
    Ok(store.list_verdicts_on(corpus, &terms).await?)
}
