//! Reads stored passages: those of a few documents, or all as a stream to a worker thread, which
//! runs while the next ones are fetched.

use foldhash::HashMap;
use futures_util::TryStreamExt;
use termbase_extract::PassageKey;
use termbase_text::{Passage, SharedSentences};

use super::store;
use crate::background;
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::progress::Progress;

type Batch = [(PassageKey, Passage)];

const PASSAGES_PER_BATCH: usize = 128;

/// Passes every passage of `documents` to `work`, a batch at a time, and returns its final state.
pub(crate) async fn fold_passages<S: Send + 'static>(
    db: &mut Database,
    corpus: &Corpus,
    documents: &[i64],
    progress: &dyn Progress,
    state: S,
    work: fn(&mut S, &Batch) -> Result<()>,
) -> Result<S> {
    progress.stage("Reading the documents", Some(documents.len() as u64));
    let passages = store::passages(db, corpus, documents);
    let passages = passages.inspect_ok(|(key, _)| progress.advance((key.number == 0).into()));
    background::fold(passages, PASSAGES_PER_BATCH, state, work).await
}

/// Returns the translation memories among `documents`, if there are several to share sentences.
pub(crate) async fn sharing_documents(
    db: &mut Database,
    corpus: &Corpus,
    documents: &[i64],
) -> Result<Vec<i64>> {
    let mut memories = store::memories_among(db, corpus, documents).await?;
    memories.sort_unstable();
    Ok(Some(memories)
        .filter(|all| all.len() > 1)
        .unwrap_or_default())
}

/// Finds the sentences that the [`sharing_documents`] have in common.
pub(crate) async fn shared_sentences(
    db: &mut Database,
    corpus: &Corpus,
    memories: &[i64],
    progress: &dyn Progress,
) -> Result<SharedSentences> {
    let shared = SharedSentences::default();
    if memories.is_empty() {
        return Ok(shared);
    }
    let add = |shared: &mut SharedSentences, batch: &Batch| {
        batch
            .iter()
            .for_each(|(key, passage)| shared.add(key.document, passage));
        Ok(())
    };
    fold_passages(db, corpus, memories, progress, shared, add).await
}

/// Returns the passages of each of `documents`, in reading order.
pub(crate) async fn read_documents(
    db: &mut Database,
    corpus: &Corpus,
    documents: &[i64],
) -> Result<Vec<Vec<Passage>>> {
    let mut all: Vec<_> = store::passages(db, corpus, documents).try_collect().await?;
    all.sort_unstable_by_key(|it| it.0);
    let mut by_document = HashMap::<i64, Vec<Passage>>::default();
    for (key, passage) in all {
        by_document.entry(key.document).or_default().push(passage);
    }
    Ok(documents
        .iter()
        .map(|id| by_document.remove(id).unwrap_or_default())
        .collect())
}
