//! Finds the terms that someone typed, under any of their variants.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use termbase_text::{Language, normalise_term};

use super::store::{self, TermRef};
use crate::corpus::{self, Corpus};
use crate::db::Database;
use crate::error::{Error, Result, error};
use crate::message::did_you_mean;
use crate::versions::{self, Version};

/// Looks each string up in `version`, or else in the latest. It works without any version too.
pub(crate) async fn find_each(
    db: &mut Database,
    corpus: &Corpus,
    version: Option<&Version>,
    typed: &[impl AsRef<str> + Sync],
) -> Result<Vec<Option<TermRef>>> {
    // PostgreSQL's text cannot hold a NUL, so no term does.
    let string = |typed: &str| normalise_term(typed).replace('\0', "\u{fffd}");
    let strings: Vec<String> = typed.iter().map(|typed| string(typed.as_ref())).collect();
    let exact = store::find_exact(db, corpus, version, &strings).await?;
    let is_current = |exact: &Option<(TermRef, bool)>| matches!(exact, Some((_, false)));
    // The remaining strings may be spellings that the documents lack, so try their folded forms.
    let (mut others, mut language) = (HashMap::default(), Language::default());
    if !exact.iter().all(is_current) {
        language = corpus::language(db, corpus).await?.language;
        let latest = versions::get(db, corpus, None).await?;
        let version = version.or(latest.as_ref());
        if version.is_none_or(|version| version.settings.merges_variants()) {
            others = judged_by_key(db, corpus, language).await?;
        }
        if let Some(version) = version.filter(|version| version.settings.merges_variants()) {
            others.extend(by_folded_key(db, version).await?);
        }
    }
    let choose = |(exact, typed): (Option<(TermRef, bool)>, &str)| {
        let other = (!is_current(&exact))
            .then(|| others.get(&language.fold_term(typed)))
            .flatten();
        other.cloned().or(exact.map(|(matched, _)| matched))
    };
    Ok(exact
        .into_iter()
        .zip(typed.iter().map(AsRef::as_ref))
        .map(choose)
        .collect())
}

/// Returns the judged strings by folded key. If several share a key, the first judged wins.
async fn judged_by_key(
    db: &mut Database,
    corpus: &Corpus,
    language: Language,
) -> Result<HashMap<String, TermRef>> {
    let verdicts = store::current_verdicts(db, corpus).await?;
    let matched = verdicts.into_iter().rev().map(|verdict| {
        let (id, term, written) = (verdict.term_id, verdict.written.clone(), verdict.written);
        (language.fold_term(&term), TermRef { id, term, written })
    });
    Ok(matched.collect())
}

/// Returns a version's candidates, by the folded keys of their spellings.
pub(crate) async fn by_folded_key(
    db: &mut Database,
    version: &Version,
) -> Result<HashMap<String, TermRef>> {
    let spellings = store::spellings(db, version).await?;
    let keys: Vec<String> = spellings
        .par_iter()
        .map(|known| version.settings.language.fold_term(&known.written))
        .collect();
    Ok(keys.into_iter().zip(spellings).rev().collect())
}

/// Like [`find_each`] in the latest version, for strings from a file or another corpus. An acronym
/// does not match its full form, since no user is there to check the match.
pub(crate) async fn find_each_as_written(
    db: &mut Database,
    corpus: &Corpus,
    written: &[&str],
) -> Result<Vec<Option<TermRef>>> {
    let mut matched = find_each(db, corpus, None, written).await?;
    let language = corpus::language(db, corpus).await?.language;
    for (matched, written) in matched.iter_mut().zip(written) {
        matched.take_if(|matched| {
            normalise_term(&matched.written) != normalise_term(written)
                && language.fold_term(&matched.written) != language.fold_term(written)
        });
    }
    Ok(matched)
}

/// Looks up normalised strings by their exact spelling, so an acronym does not find its full form.
pub(crate) async fn find_spelled(
    db: &mut Database,
    corpus: &Corpus,
    version: Option<&Version>,
    strings: &[String],
) -> Result<Vec<Option<TermRef>>> {
    let exact = store::find_exact(db, corpus, version, strings).await?;
    let terms = exact.into_iter().zip(strings).map(|(exact, string)| {
        let (term, _) = exact?;
        (normalise_term(&term.written) == *string).then_some(term)
    });
    Ok(terms.collect())
}

/// Looks up the typed terms and removes duplicates. Fails if any is unknown.
pub(crate) async fn find_all(
    db: &mut Database,
    corpus: &Corpus,
    typed: &[String],
) -> Result<Vec<TermRef>> {
    let matched = find_each(db, corpus, None, typed).await?;
    let missing = typed
        .iter()
        .zip(&matched)
        .filter(|(_, matched)| matched.is_none());
    let missing: Vec<&String> = missing.map(|(typed, _)| typed).collect();
    if !missing.is_empty() {
        return Err(unknown_terms(db, corpus, &missing).await?);
    }
    let mut ids = HashSet::default();
    Ok(matched
        .into_iter()
        .flatten()
        .filter(|term| ids.insert(term.id))
        .collect())
}

/// Looks up one typed term in the latest version. Fails if it is unknown.
pub(crate) async fn find(db: &mut Database, corpus: &Corpus, typed: &str) -> Result<TermRef> {
    Ok(find_all(db, corpus, &[typed.into()]).await?.remove(0))
}

/// Builds the error for unknown terms, with suggestions.
pub(super) async fn unknown_terms(
    db: &mut Database,
    corpus: &Corpus,
    typed: &[&String],
) -> Result<Error> {
    const SUGGESTIONS: usize = 10;
    let mut terms = store::known_labels(db, corpus).await?;
    let judged = store::current_verdicts(db, corpus).await?;
    terms.extend(judged.into_iter().map(|verdict| verdict.written));
    let line = |(index, typed): (usize, &&String)| {
        let labels = if index < SUGGESTIONS { &terms[..] } else { &[] };
        let (name, term) = (&corpus.name, normalise_term(typed));
        format!(
            "\"{name}\" has no term \"{term}\"{}",
            did_you_mean(&term, labels)
        )
    };
    let lines: Vec<String> = typed.iter().enumerate().map(line).collect();
    Ok(error!(NotFound, "{}", lines.join("\n")))
}
