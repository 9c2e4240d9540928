//! Documents, and the records that say which file holds which.
//!
//! A document is named by a hash of its content and never changes. Loading a file replaces its
//! records and adds the documents that are new; [`Store::settle_documents`] then decides, in one
//! transaction, which documents count.

use foldhash::{HashMap, HashSet};
use futures_util::{Stream, TryStreamExt};
use postgres_types::Type;
use sqlx::{Connection, PgConnection};

use super::copy::Table;
use super::locks::Lock;
use super::sources::save_files;
use super::{Corpus, Error, FileState, Result, Store, id_from};
use crate::extract::PassageKey;
use crate::read::Document;
use crate::text::Passage;

/// A document as it was read from a file.
pub(crate) struct NewDocument {
    pub digest: [u8; 32],
    pub key: String,
    pub document: Document,
}

/// One file's copy of a document.
pub(crate) struct Record {
    pub document_id: i64,
    pub key: String,
    pub path: String,
    pub position: i32,
}

/// The documents that count, at one moment.
pub(crate) struct Counted {
    /// In ascending order.
    pub ids: Vec<i64>,
    pub tokens: i64,
}

const DOCUMENT: Table<8> = Table {
    name: "document",
    columns: [
        ("corpus_id", Type::INT8),
        ("document_id", Type::INT8),
        ("digest", Type::BYTEA),
        ("title", Type::TEXT),
        ("tokens", Type::INT8),
        ("counted", Type::BOOL),
        ("key", Type::TEXT),
        ("path", Type::TEXT),
    ],
};

const PASSAGE: Table<5> = Table {
    name: "passage",
    columns: [
        ("corpus_id", Type::INT8),
        ("document_id", Type::INT8),
        ("number", Type::INT4),
        ("text", Type::TEXT),
        ("tokens", Type::BYTEA),
    ],
};

const RECORD: Table<5> = Table {
    name: "record",
    columns: [
        ("corpus_id", Type::INT8),
        ("file_id", Type::INT8),
        ("position", Type::INT4),
        ("document_id", Type::INT8),
        ("key", Type::TEXT),
    ],
};

impl NewDocument {
    fn id(&self) -> i64 {
        id_from(&self.digest)
    }
}

impl Store {
    /// Saves files in one transaction. A file that comes with no list of documents keeps those
    /// that it has.
    pub(crate) async fn save_readings(
        &mut self,
        corpus: &Corpus,
        files: &[(&FileState, Option<&[NewDocument]>)],
    ) -> Result<()> {
        let mut transaction = self.connection.begin().await?;
        (Lock::Documents(corpus.id).until_commit(&mut transaction)).await?;
        let states: Vec<_> = files.iter().map(|&(file, _)| file).collect();
        save_files(&mut transaction, corpus, &states).await?;

        let read = files.iter().filter_map(|&(file, all)| Some((file, all?)));
        let replaced: Vec<i64> = read.clone().map(|(file, _)| file.id).collect();
        let records: Vec<_> = read
            .flat_map(|(file, all)| all.iter().zip(0i32..).map(move |(new, n)| (file, n, new)))
            .collect();
        delete_records(&mut transaction, corpus, &replaced).await?;
        let copy = RECORD.copy(&mut transaction, &records, |(file, position, new), row| {
            row.write([&corpus.id, &file.id, position, &new.id(), &new.key])
        });
        copy.await?;
        let documents: Vec<_> = records.iter().map(|&(file, _, new)| (file, new)).collect();
        add_documents(&mut transaction, corpus, documents).await?;
        Ok(transaction.commit().await?)
    }

    /// Forgets files that have vanished, with their records.
    pub(crate) async fn forget_files(&mut self, corpus: &Corpus, ids: &[i64]) -> Result<()> {
        let mut transaction = self.connection.begin().await?;
        (Lock::Documents(corpus.id).until_commit(&mut transaction)).await?;
        delete_records(&mut transaction, corpus, ids).await?;
        sqlx::query!(
            "DELETE FROM termbase_data.file WHERE corpus_id = $1 AND file_id = ANY($2)",
            corpus.id,
            ids
        )
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// Counts the documents of the records that `choose` keeps, and no others.
    pub(crate) async fn settle_documents(
        &mut self,
        corpus: &Corpus,
        choose: impl FnOnce(Vec<Record>) -> Vec<Record>,
    ) -> Result<()> {
        let mut transaction = self.connection.begin().await?;
        (Lock::Documents(corpus.id).until_commit(&mut transaction)).await?;
        let records = sqlx::query_as!(
            Record,
            "SELECT r.document_id, r.key, f.path, r.position
             FROM termbase_data.record r JOIN termbase_data.file f USING (corpus_id, file_id)
             WHERE corpus_id = $1",
            corpus.id
        );
        let chosen = choose(records.fetch_all(&mut *transaction).await?);
        let ids: Vec<i64> = chosen.iter().map(|record| record.document_id).collect();
        let (keys, paths): (Vec<_>, Vec<_>) = chosen.into_iter().map(|r| (r.key, r.path)).unzip();
        sqlx::query!(
            "UPDATE termbase_data.document SET counted = false
             WHERE corpus_id = $1 AND counted
                 AND NOT EXISTS (SELECT FROM unnest($2::int8[]) AS id WHERE id = document_id)",
            corpus.id,
            &ids
        )
        .execute(&mut *transaction)
        .await?;
        sqlx::query!(
            "UPDATE termbase_data.document d SET counted = true, key = r.key, path = r.path
             FROM unnest($2::int8[], $3::text[], $4::text[]) AS r (document_id, key, path)
             WHERE d.corpus_id = $1 AND d.document_id = r.document_id
                 AND (d.counted, d.key, d.path) <> (true, r.key, r.path)",
            corpus.id,
            &ids,
            &keys,
            &paths
        )
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn counted_documents(&mut self, corpus: &Corpus) -> Result<Counted> {
        let counted = sqlx::query_as!(
            Counted,
            r#"SELECT coalesce(array_agg(document_id ORDER BY document_id), '{}') AS "ids!",
                   coalesce(sum(tokens), 0)::int8 AS "tokens!"
               FROM termbase_data.document WHERE corpus_id = $1 AND counted"#,
            corpus.id
        );
        Ok(counted.fetch_one(&mut self.connection).await?)
    }

    /// The passages of some documents, in no particular order.
    pub(crate) fn passages<'a>(
        &'a mut self,
        corpus: &Corpus,
        documents: &'a [i64],
    ) -> impl Stream<Item = Result<(PassageKey, Passage)>> + use<'a> {
        sqlx::query!(
            "SELECT document_id, number, text, tokens FROM termbase_data.passage
             WHERE corpus_id = $1 AND document_id = ANY($2)",
            corpus.id,
            documents
        )
        .fetch(&mut self.connection)
        .map_ok(|row| {
            let (document, number, text, tokens) =
                (row.document_id, row.number, row.text, row.tokens);
            (PassageKey { document, number }, Passage { text, tokens })
        })
        .err_into()
    }

    /// Deletes the documents that no file holds and that are not among those `quoted` by the
    /// latest version. The caller holds the refresh lock, so no ranking is reading them.
    pub(crate) async fn sweep_documents(&mut self, corpus: &Corpus, quoted: &[i64]) -> Result<()> {
        let mut transaction = self.connection.begin().await?;
        (Lock::Documents(corpus.id).until_commit(&mut transaction)).await?;
        let uncounted = sqlx::query_scalar!(
            "SELECT document_id FROM termbase_data.document WHERE corpus_id = $1 AND NOT counted",
            corpus.id
        );
        let mut unused = uncounted.fetch_all(&mut *transaction).await?;
        let held = sqlx::query_scalar!(
            "SELECT document_id FROM termbase_data.record
             WHERE corpus_id = $1 AND document_id = ANY($2)",
            corpus.id,
            &unused
        );
        let held = HashSet::from_iter(held.fetch_all(&mut *transaction).await?);
        unused.retain(|id| !held.contains(id) && quoted.binary_search(id).is_err());
        sqlx::query!(
            "WITH passages AS (
                 DELETE FROM termbase_data.passage WHERE corpus_id = $1 AND document_id = ANY($2)
             )
             DELETE FROM termbase_data.document WHERE corpus_id = $1 AND document_id = ANY($2)",
            corpus.id,
            &unused
        )
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }
}

async fn delete_records(
    connection: &mut PgConnection,
    corpus: &Corpus,
    files: &[i64],
) -> Result<()> {
    sqlx::query!(
        "DELETE FROM termbase_data.record WHERE corpus_id = $1 AND file_id = ANY($2)",
        corpus.id,
        files
    )
    .execute(connection)
    .await?;
    Ok(())
}

/// Adds those of `documents` that are not stored yet.
async fn add_documents(
    connection: &mut PgConnection,
    corpus: &Corpus,
    documents: Vec<(&FileState, &NewDocument)>,
) -> Result<()> {
    let ids: Vec<i64> = documents.iter().map(|(_, new)| new.id()).collect();
    let stored = sqlx::query!(
        "SELECT document_id, digest FROM termbase_data.document
         WHERE corpus_id = $1 AND document_id = ANY($2)",
        corpus.id,
        &ids
    );
    let stored = stored.fetch_all(&mut *connection).await?;
    let mut digests: HashMap<i64, &[u8]> =
        (stored.iter().map(|row| (row.document_id, &row.digest[..]))).collect();
    let mut added = Vec::new();
    for (file, new) in documents {
        match digests.insert(new.id(), &new.digest) {
            None => added.push((file, new)),
            Some(digest) if digest == new.digest => {}
            Some(_) => {
                return Err(Error::Collision(format!(
                    "{} and another document",
                    new.key
                )));
            }
        }
    }
    let copy = DOCUMENT.copy(connection, &added, |(file, new), row| {
        row.write([
            &corpus.id,
            &new.id(),
            &&new.digest[..],
            &new.document.title,
            &(new.document.tokens as i64),
            &false,
            &new.key,
            &file.path,
        ])
    });
    copy.await?;
    let passages = (added.iter())
        .flat_map(|(_, new)| (0i32..).zip(&new.document.passages).map(|p| (new.id(), p)));
    let copy = PASSAGE.copy(connection, passages, |(id, (number, passage)), row| {
        row.write([&corpus.id, &id, &number, &passage.text, &passage.tokens])
    });
    copy.await
}
