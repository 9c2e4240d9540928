//! Removes documents, sources and corpora, when someone asks for that.

use std::path::Path;

use anyhow::{Result, bail};
use foldhash::HashMap;

use super::refresh::exclusively;
use super::relocation::sources_within;
use super::{copies, lookup};
use crate::store::{Corpus, Store};

/// Deletes documents with all their copies and all their text, or none if one is unknown.
pub(crate) async fn remove_documents(
    store: &mut Store,
    corpus: &Corpus,
    keys: &[String],
) -> Result<()> {
    let work = async |store: &mut Store| {
        let records = store.records(corpus).await?;
        let groups = copies::groups(&records);
        let mut by_name: HashMap<String, Vec<_>> = HashMap::default();
        for group in &groups {
            // A copy that does not count, or has been withdrawn, holds the text as well.
            let names = group
                .iter()
                .flat_map(|copy| copy.identifiers.iter().chain([&copy.key]));
            for name in foldhash::HashSet::from_iter(names) {
                by_name
                    .entry(name.clone())
                    .or_default()
                    .push(group.as_slice());
            }
        }
        let mut documents = Vec::new();
        for key in keys {
            match by_name.get(key).map(Vec::as_slice) {
                Some(&[group]) => documents.push((key.as_str(), group)),
                Some(_) => bail!(
                    "\"{key}\" names several documents; give the key that `termbase documents` shows"
                ),
                None => bail!(unknown(
                    corpus,
                    "document",
                    key,
                    &Vec::from_iter(by_name.into_keys())
                )),
            }
        }
        Ok((store.remove_documents(corpus, &documents, copies::choose)).await?)
    };
    exclusively(store, corpus, work).await
}

pub(crate) async fn restore_documents(
    store: &mut Store,
    corpus: &Corpus,
    keys: &[String],
) -> Result<()> {
    let removed = store.removed_documents(corpus).await?;
    if let Some(key) = keys.iter().find(|key| !removed.contains(key)) {
        bail!(unknown(corpus, "removed document", key, &removed));
    }
    Ok(store.restore_documents(corpus, keys).await?)
}

fn unknown(corpus: &Corpus, what: &str, key: &str, known: &[String]) -> String {
    let suggestion = lookup::suggestion(key, known);
    format!("\"{}\" has no {what} \"{key}\"{suggestion}", corpus.name)
}

/// Removes the sources at or below `path`. Returns how many documents went with them.
pub(crate) async fn remove_source(
    store: &mut Store,
    corpus: &Corpus,
    path: &Path,
    machine: Option<&str>,
) -> Result<usize> {
    let work = async |store: &mut Store| {
        let (_, sources) = sources_within(store, corpus, path, machine).await?;
        let ids: Vec<i64> = sources.iter().map(|source| source.id).collect();
        let before = store.counted_documents(corpus).await?.ids.len();
        store.remove_sources(corpus, &ids, copies::choose).await?;
        Ok(before.saturating_sub(store.counted_documents(corpus).await?.ids.len()))
    };
    exclusively(store, corpus, work).await
}

/// Drops a corpus with at most the number of verdicts that someone `agreed` to lose.
pub(crate) async fn drop_corpus(store: &mut Store, corpus: &Corpus, agreed: i64) -> Result<()> {
    let work = async |store: &mut Store| {
        store.discard_unpublished(corpus).await?;
        Ok(store.drop_corpus(corpus, agreed).await?)
    };
    exclusively(store, corpus, work).await
}
