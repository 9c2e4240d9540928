//! Brings the subject index up to date without publishing a version.

use termbase_extract::MemorySize;

use super::cache::TextInputs;
use super::new_index::NewIndex;
use super::ranking;
use crate::corpus::{self, Corpus};
use crate::db::Database;
use crate::error::Result;
use crate::ingest;
use crate::progress::Progress;
use crate::subjects::{self, IndexInputs};

/// Indexes the documents again if anything has changed. The caller holds the refresh lock.
pub(super) async fn reindex_if_outdated(
    db: &mut Database,
    inputs: TextInputs<'_>,
    progress: &dyn Progress,
) -> Result<()> {
    let (corpus, documents, settings) = (inputs.corpus, inputs.documents, inputs.settings);
    let digest = subjects::inputs_digest(db, corpus, documents, settings).await?;
    if !subjects::is_made_from(db, corpus, documents, digest).await? {
        let index_inputs = IndexInputs::read(db, corpus, documents, settings).await?;
        let (candidates, _, mut cache) = ranking::make_candidates(db, inputs, progress).await?;
        let index = NewIndex::find(db, &candidates, &mut cache, &index_inputs, progress).await;
        index.save(db, inputs, progress).await;
    }
    Ok(())
}

/// Does so for the documents that are loaded, or warns if a refresh is running.
pub(crate) async fn update_index(
    db: &mut Database,
    corpus: &Corpus,
    memory: MemorySize,
    progress: &dyn Progress,
) -> Result<()> {
    if subjects::is_current(db, corpus).await? {
        return Ok(());
    }
    let work = async |db: &mut Database| {
        let documents = ingest::counted_documents(db, corpus).await?;
        let settings = corpus::settings_with(db, corpus, &Default::default()).await?;
        let inputs = TextInputs {
            corpus,
            documents: &documents,
            settings: &settings.for_tokens(documents.tokens),
            budget: &ranking::apply_budget(memory),
            saves: true,
        };
        reindex_if_outdated(db, inputs, progress).await
    };
    if corpus::try_with_refresh_lock(db, corpus, work)
        .await?
        .is_none()
    {
        progress.warn(&format!(
            "{}, so these subjects may lack the latest changes",
            corpus::busy_message(corpus)
        ));
    }
    Ok(())
}
