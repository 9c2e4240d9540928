//! Removes documents, sources and corpora, when someone asks for that.

use std::path::Path;

use anyhow::{Result, bail};
use foldhash::HashMap;

use super::refresh::exclusively;
use super::relocation::sources_within;
use super::scan::Sources;
use super::{Progress, copies, lookup};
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
        let (mut by_name, mut by_document) = (HashMap::default(), HashMap::default());
        for group in &groups {
            // A copy that does not count, or has been withdrawn, holds the text as well.
            for copy in group {
                let names = copy.identifiers.iter().chain([&copy.key]);
                by_name.extend(names.map(|name| (name.clone(), group.as_slice())));
                by_document.insert(copy.document_id, group.as_slice());
            }
        }
        // The keys that `documents` shows go before any other name.
        let shown = copies::choose(&records).into_iter();
        by_name.extend(shown.map(|winner| (winner.key, by_document[&Some(winner.document_id)])));
        let mut documents = Vec::new();
        for key in keys {
            match by_name.get(key) {
                Some(&group) => documents.push((key.as_str(), group)),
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
    progress: &dyn Progress,
) -> Result<usize> {
    let work = async |store: &mut Store| {
        let (root, sources) = sources_within(store, corpus, path, machine).await?;
        let ids: Vec<i64> = sources.iter().map(|source| source.id).collect();
        let before = store.counted_documents(corpus).await?.ids.len();
        store.remove_sources(corpus, &ids, copies::choose).await?;
        if let Some(outer) = Sources::new(&store.sources(corpus).await?).covering(&root) {
            progress.warn(&format!(
                "the source {0} holds these files too, so the next refresh loads them again; \
                 `termbase ingest {0} --exclude ...` keeps them out",
                outer.path
            ));
        }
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
