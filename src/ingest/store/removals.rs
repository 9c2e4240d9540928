//! Removes documents and sources at a user's request, each in one transaction.
//!
//! The caller holds the refresh lock, so no ranking is reading what is deleted.

use std::path::Path;

use sqlx::PgConnection;

use super::documents::{begin_document_change, delete_unused_documents_in};
use super::records::{ChooseCopies, StoredRecord, deduplicate_in, delete_files};
use super::sources::UPLOADS_SOURCE;
use crate::corpus::Corpus;
use crate::db::{Database, DbResult, FileId, SourceId, lock_reference_tables, raw_ids};

/// Deletes and blocklists documents, each given as its key and all its copies.
pub(crate) async fn delete_documents(
    db: &mut Database,
    corpus: &Corpus,
    documents: &[(&str, &[&StoredRecord])],
    choose: ChooseCopies,
) -> DbResult<()> {
    let mut transaction = begin_document_change(db, corpus).await?;
    lock_reference_tables(&mut transaction, &["removal", "version"]).await?;
    for (key, copies) in documents {
        let wording_ids: Vec<i64> = copies.iter().map(|copy| copy.wording_id).collect();
        let identifiers = copies.iter().flat_map(|copy| copy.identifiers.clone());
        // A file stays out by its name even if it changes, but an upload's name may go to another.
        let files = copies.iter().filter(|copy| {
            copy.is_whole_file
                && copy.identifiers.is_empty()
                && !Path::new(&copy.path).starts_with(UPLOADS_SOURCE)
        });
        sqlx::query!(
            "WITH records AS (
                 DELETE FROM termbase_data.record
                 WHERE corpus_id = $1 AND (wording_id = ANY($3) OR identifiers && $4)
             )
             INSERT INTO termbase_data.removal (corpus_id, key, wording_ids, identifiers, file_names)
             VALUES ($1, $2, $3, $4, $5)",
            corpus.id.get(),
            key,
            &wording_ids,
            &Vec::from_iter(identifiers),
            &Vec::from_iter(files.map(|copy| copy.key.clone()))
        )
        .execute(&mut *transaction)
        .await?;
    }
    purge_unreferenced(&mut transaction, corpus, choose).await?;
    Ok(transaction.commit().await?)
}

pub(crate) async fn removed_documents(db: &mut Database, corpus: &Corpus) -> DbResult<Vec<String>> {
    let keys = sqlx::query_scalar!(
        "SELECT key FROM termbase_data.removal WHERE corpus_id = $1",
        corpus.id.get()
    );
    Ok(keys.fetch_all(&mut db.connection).await?)
}

/// Takes documents off the blocklist. Any file may contain them, so all files will be read again,
/// and all services harvested from the beginning.
pub(crate) async fn unblock_documents(
    db: &mut Database,
    corpus: &Corpus,
    keys: &[String],
) -> DbResult<()> {
    let mut transaction = begin_document_change(db, corpus).await?;
    lock_reference_tables(&mut transaction, &["removal", "source"]).await?;
    sqlx::query!(
        "UPDATE termbase_data.source SET checkpoint = NULL
         WHERE corpus_id = $1 AND checkpoint IS NOT NULL",
        corpus.id.get()
    )
    .execute(&mut *transaction)
    .await?;
    sqlx::query!(
        "WITH removals AS (
             DELETE FROM termbase_data.removal WHERE corpus_id = $1 AND key = ANY($2)
         )
         UPDATE termbase_data.file SET stamp = NULL, digest = NULL
         WHERE corpus_id = $1 AND problem IS NULL",
        corpus.id.get(),
        keys
    )
    .execute(&mut *transaction)
    .await?;
    Ok(transaction.commit().await?)
}

/// Removes sources, with the documents that no other source holds.
pub(crate) async fn remove_sources(
    db: &mut Database,
    corpus: &Corpus,
    ids: &[SourceId],
    choose: ChooseCopies,
) -> DbResult<()> {
    let mut transaction = begin_document_change(db, corpus).await?;
    lock_reference_tables(&mut transaction, &["source", "version"]).await?;
    let files = sqlx::query_scalar!(
        "SELECT file_id FROM termbase_data.file WHERE corpus_id = $1 AND source_id = ANY($2)",
        corpus.id.get(),
        &raw_ids(ids)
    );
    let files = files.fetch_all(&mut *transaction).await?;
    let files = Vec::from_iter(files.into_iter().map(FileId::from));
    delete_files(&mut transaction, corpus, &files).await?;
    delete_sources(&mut transaction, ids).await?;
    purge_unreferenced(&mut transaction, corpus, choose).await?;
    Ok(transaction.commit().await?)
}

pub(super) async fn delete_sources(
    connection: &mut PgConnection,
    ids: &[SourceId],
) -> DbResult<()> {
    let delete = sqlx::query!(
        "DELETE FROM termbase_data.source WHERE source_id = ANY($1)",
        &raw_ids(ids)
    );
    delete.execute(connection).await?;
    Ok(())
}

/// Deletes every document that no file contains, even if the latest version quotes it, since those
/// include earlier revisions of what is being removed.
async fn purge_unreferenced(
    connection: &mut PgConnection,
    corpus: &Corpus,
    choose: ChooseCopies,
) -> DbResult<()> {
    deduplicate_in(connection, corpus, choose).await?;
    // Also forget their terms, which are normally kept to record when they were first seen.
    sqlx::query!(
        "UPDATE termbase_data.version SET forget_terms = true WHERE corpus_id = $1 AND has_scores",
        corpus.id.get()
    )
    .execute(&mut *connection)
    .await?;
    for forget in [
        sqlx::query!(
            "SELECT FROM termbase_data.forget_terms($1, NULL)",
            corpus.id.get()
        ),
        // The cache has their words.
        sqlx::query!(
            "DELETE FROM termbase_data.cache WHERE corpus_id = $1",
            corpus.id.get()
        ),
    ] {
        forget.execute(&mut *connection).await?;
    }
    delete_unused_documents_in(connection, corpus, &[]).await
}
