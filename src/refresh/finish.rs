//! The work that follows a refresh's version: finding its subject areas, and deleting old data.

use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::ingest::{self, CountedDocuments};
use crate::progress::Progress;
use crate::{areas, versions};

/// A failure is only a warning: the version stays, and the next refresh does the work again.
pub(super) async fn finish(
    db: &mut Database,
    corpus: &Corpus,
    documents: &CountedDocuments,
    progress: &dyn Progress,
) {
    progress.stage("Finding subject areas and tidying up", None);
    let due = areas::version_without_areas(db, corpus).await;
    let config = db.config.clone();
    // Deleting keeps one core busy in the server, so the areas are found beside it.
    let find_areas = async {
        let Some(latest) = due? else {
            return Ok(());
        };
        let mut second = Database::connect(config).await?;
        areas::update(&mut second, corpus, &latest).await
    };
    let tidy = async {
        ingest::delete_unused_documents(db, corpus, &documents.ids).await?;
        versions::expire_old(db, corpus).await
    };
    let (expired, found): (Result<bool>, Result<()>) = tokio::join!(tidy, find_areas);
    // Not sooner: while the second connection has a query open, no deleted row can be freed.
    let tidied = match expired {
        Ok(true) => versions::reclaim_space(db).await.map_err(Into::into),
        other => other.map(drop),
    };
    for (result, failure) in [
        (found, "its subject areas were not renewed"),
        (tidied, "old data was not deleted"),
    ] {
        if let Err(error) = result {
            progress.warn(&format!("{}: {failure}: {error}", corpus.name));
        }
    }
}
