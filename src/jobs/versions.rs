//! Labels, removes and compares versions.

use anyhow::{Result, anyhow, bail, ensure};
use chrono::NaiveDate;

use super::refresh::exclusively;
use super::{Usage, find, lookup};
use crate::store::{Corpus, Listing, Store, Version};

/// Gives a version a label, which pins it, or takes its label away.
pub(crate) async fn label(
    store: &mut Store,
    corpus: &Corpus,
    version: &Version,
    label: Option<&str>,
) -> Result<()> {
    if let Some(label) = label {
        if label.parse::<i64>().is_ok() || label.parse::<NaiveDate>().is_ok() {
            bail!(Usage(format!(
                "\"{label}\" would be taken for a number or a date; add a letter"
            )));
        }
        let all = store.version_names(corpus).await?;
        let taken = all
            .iter()
            .find(|other| other.label.as_deref() == Some(label));
        if let Some(other) = taken.filter(|other| other.number != version.number) {
            bail!(
                "version {} has the label \"{label}\"; unlabel it first",
                other.number
            );
        }
    }
    ensure!(
        store.set_label(version, label).await?,
        "version {} has just expired",
        version.number
    );
    Ok(())
}

/// Deletes a version, and the strings that no other version has.
pub(crate) async fn remove(store: &mut Store, corpus: &Corpus, number: i32) -> Result<()> {
    let work = async |store: &mut Store| {
        let all = store.version_names(corpus).await?;
        if all.last().is_some_and(|latest| latest.number == number) {
            bail!(
                "version {number} is the latest; publish another first, with `termbase refresh --force`"
            );
        }
        if all
            .iter()
            .any(|version| version.number == number && version.label.is_some())
        {
            bail!("version {number} is pinned by its label; unlabel it first");
        }
        store.forget_terms_with(corpus, number).await?;
        Ok(store.expire(corpus, number, false).await?)
    };
    exclusively(store, corpus, work).await
}

/// The versions to compare: by default the latest, and the kept one before it.
pub(crate) async fn pair(
    store: &mut Store,
    corpus: &Corpus,
    from: Option<&str>,
    to: Option<&str>,
) -> Result<(i32, i32)> {
    let to = lookup::version(store, corpus, to).await?.number;
    if from.is_some() {
        return Ok((lookup::version(store, corpus, from).await?.number, to));
    }
    let all = store.version_names(corpus).await?;
    let before = all
        .iter()
        .rfind(|version| version.has_scores && version.number < to);
    let before = before.ok_or_else(|| {
        anyhow!("no version before version {to} is kept, so there is none to compare it with")
    })?;
    Ok((before.number, to))
}

pub(crate) async fn ranks(store: &mut Store, corpus: &Corpus, typed: String) -> Result<Listing> {
    let term = find::term(store, corpus, &typed).await?;
    Ok(store.list_ranks(corpus, &term).await?)
}
