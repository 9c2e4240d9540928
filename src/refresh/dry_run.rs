//! Ranks a corpus without storing anything.

use std::sync::Arc;

use termbase_extract::Extraction;

use super::cache::TextInputs;
use super::options::RefreshOptions;
use super::ranking;
use crate::corpus::{self, Corpus};
use crate::db::Database;
use crate::error::Result;
use crate::ingest;
use crate::progress::Progress;

/// Ranks the stored documents with `options`.
pub(crate) async fn dry_run(
    db: &mut Database,
    corpus: &Corpus,
    options: &RefreshOptions,
    progress: &dyn Progress,
) -> Result<Arc<Extraction>> {
    let work = async |db: &mut Database| {
        let settings = corpus::settings_with(db, corpus, &options.overrides).await?;
        let documents = ingest::counted_documents(db, corpus).await?;
        let inputs = TextInputs {
            corpus,
            documents: &documents,
            settings: &settings.for_tokens(documents.tokens),
            budget: &ranking::apply_budget(options.memory),
            saves: false,
        };
        let (candidates, _, mut cache) = ranking::make_candidates(db, inputs, progress).await?;
        Ok(ranking::rank(db, &candidates, &mut cache, progress)
            .await?
            .0)
    };
    corpus::with_refresh_lock(db, corpus, work).await
}
