//! Deliberate removal of documents, sources and corpora, each in one transaction.
//!
//! The caller holds the refresh lock, so no ranking is reading what goes.

use foldhash::HashSet;
use sqlx::PgConnection;

use super::documents::sweep;
use super::locks::{Lock, lock_reference_tables};
use super::records::{delete_files, records, settle};
use super::versions::delete_rows;
use super::{ChooseCopies, Corpus, Error, NewRecord, Record, Result, Store, thesauri};

/// What must not be loaded again.
pub(super) struct Removals {
    wording_ids: HashSet<i64>,
    identifiers: HashSet<String>,
    file_names: HashSet<String>,
}

impl Removals {
    pub(super) async fn of(connection: &mut PgConnection, corpus: &Corpus) -> Result<Self> {
        let all = sqlx::query!(
            "SELECT wording_ids, identifiers, file_names FROM termbase_data.removal
             WHERE corpus_id = $1",
            corpus.id
        );
        let all = all.fetch_all(connection).await?;
        Ok(Self {
            wording_ids: all
                .iter()
                .flat_map(|row| &row.wording_ids)
                .copied()
                .collect(),
            file_names: all.iter().flat_map(|row| row.file_names.clone()).collect(),
            identifiers: all.into_iter().flat_map(|row| row.identifiers).collect(),
        })
    }

    pub(super) fn cover(&self, new: &NewRecord) -> bool {
        self.wording_ids.contains(&new.wording_id)
            || self.file_names.contains(&new.key)
            || new
                .identifiers
                .iter()
                .any(|id| self.identifiers.contains(id))
    }
}

impl Store {
    pub(crate) async fn records(&mut self, corpus: &Corpus) -> Result<Vec<Record>> {
        records(&mut self.connection, corpus).await
    }

    /// Removes documents, each given as its key and all its copies, and keeps them out.
    pub(crate) async fn remove_documents(
        &mut self,
        corpus: &Corpus,
        documents: &[(&str, &[&Record])],
        choose: ChooseCopies,
    ) -> Result<()> {
        let mut transaction = self.change_documents(corpus).await?;
        lock_reference_tables(&mut transaction, &["removal", "version"]).await?;
        for (key, copies) in documents {
            let wording_ids: Vec<i64> = copies.iter().map(|copy| copy.wording_id).collect();
            let identifiers = copies.iter().flat_map(|copy| copy.identifiers.clone());
            let files = copies
                .iter()
                .filter(|copy| copy.is_whole_file && copy.identifiers.is_empty());
            sqlx::query!(
                "WITH records AS (
                     DELETE FROM termbase_data.record
                     WHERE corpus_id = $1 AND (wording_id = ANY($3) OR identifiers && $4)
                 )
                 INSERT INTO termbase_data.removal (corpus_id, key, wording_ids, identifiers, file_names)
                 VALUES ($1, $2, $3, $4, $5)",
                corpus.id,
                key,
                &wording_ids,
                &Vec::from_iter(identifiers),
&Vec::from_iter(files.map(|copy| copy.key.clone()))
            )
            .execute(&mut *transaction)
            .await?;
        }
        erase_unheld(&mut transaction, corpus, choose).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn removed_documents(&mut self, corpus: &Corpus) -> Result<Vec<String>> {
        let keys = sqlx::query_scalar!(
            "SELECT key FROM termbase_data.removal WHERE corpus_id = $1",
            corpus.id
        );
        Ok(keys.fetch_all(&mut self.connection).await?)
    }

    /// Lets removed documents in again. Any file may hold them, so all will be read afresh.
    pub(crate) async fn restore_documents(
        &mut self,
        corpus: &Corpus,
        keys: &[String],
    ) -> Result<()> {
        let mut transaction = self.change_documents(corpus).await?;
        sqlx::query!(
            "WITH removals AS (
                 DELETE FROM termbase_data.removal WHERE corpus_id = $1 AND key = ANY($2)
             )
             UPDATE termbase_data.file SET stamp = NULL, digest = NULL
             WHERE corpus_id = $1 AND problem IS NULL",
            corpus.id,
            keys
        )
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// Removes sources, with the documents that no other source holds.
    pub(crate) async fn remove_sources(
        &mut self,
        corpus: &Corpus,
        ids: &[i64],
        choose: ChooseCopies,
    ) -> Result<()> {
        let mut transaction = self.change_documents(corpus).await?;
        lock_reference_tables(&mut transaction, &["source", "version"]).await?;
        let files = sqlx::query_scalar!(
            "SELECT file_id FROM termbase_data.file WHERE corpus_id = $1 AND source_id = ANY($2)",
            corpus.id,
            ids
        );
        let files = files.fetch_all(&mut *transaction).await?;
        delete_files(&mut transaction, corpus, &files).await?;
        delete_sources(&mut transaction, ids).await?;
        erase_unheld(&mut transaction, corpus, choose).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn count_verdicts(&mut self, corpus: &Corpus) -> Result<i64> {
        let count = sqlx::query_scalar!(
            r#"SELECT count(*) AS "count!" FROM termbase_data.verdict WHERE corpus_id = $1"#,
            corpus.id
        );
        Ok(count.fetch_one(&mut self.connection).await?)
    }

    /// Drops a corpus, unless it has more verdicts than someone `agreed` to lose.
    pub(crate) async fn drop_corpus(&mut self, corpus: &Corpus, agreed: i64) -> Result<()> {
        let mut transaction = self.change_documents(corpus).await?;
        (Lock::Thesauri(corpus.id).until_commit(&mut transaction)).await?;
        (Lock::Entries(corpus.id).until_commit(&mut transaction)).await?;
        let small = [
            "entry_edit",
            "removal",
            "run",
            "source",
            "thesaurus",
            "variant_rule",
            "verdict",
            "version",
        ];
        lock_reference_tables(&mut transaction, &small).await?;
        let in_use = || {
            let message =
                "a verdict or other work has just been added, so nothing was dropped; try again";
            Error::Refused(message.into())
        };
        // A verdict that is not committed yet escapes this count, and then the foreign key to the
        // corpus makes one of the two fail.
        let verdicts = sqlx::query!(
            "DELETE FROM termbase_data.verdict WHERE corpus_id = $1",
            corpus.id
        );
        if verdicts.execute(&mut *transaction).await?.rows_affected() as i64 > agreed {
            return Err(in_use());
        }
        for thesaurus in thesauri::attached(&mut transaction, corpus).await? {
            thesauri::remove(&mut transaction, corpus, &thesaurus.name).await?;
        }
        let versions = sqlx::query_scalar!(
            "DELETE FROM termbase_data.version WHERE corpus_id = $1 RETURNING version_id",
            corpus.id
        );
        let versions = versions.fetch_all(&mut *transaction).await?;
        delete_rows(&mut transaction, &versions, false).await?;
        for table in [
            "judged_term",
            "empty_submission",
            "current_verdict",
            "entry_edit",
            "term",
            "passage",
            "document",
            "record",
            "file",
            "source",
            "removal",
            "run",
            "variant_rule",
            "corpus",
        ] {
            let delete = format!("DELETE FROM termbase_data.{table} WHERE corpus_id = $1");
            let delete = sqlx::query(sqlx::AssertSqlSafe(delete)).bind(corpus.id);
            match delete.execute(&mut *transaction).await.map_err(Error::from) {
                // Seen from this side, that foreign key means that a new row refers to the corpus.
                Err(Error::CorpusDropped) => return Err(in_use()),
                deleted => deleted?,
            };
        }
        Ok(transaction.commit().await?)
    }
}

pub(super) async fn delete_sources(connection: &mut PgConnection, ids: &[i64]) -> Result<()> {
    let delete = sqlx::query!(
        "DELETE FROM termbase_data.source WHERE source_id = ANY($1)",
        ids
    );
    delete.execute(connection).await?;
    Ok(())
}

/// Deletes the text of every document that no file holds, also where the latest version quotes it:
/// among those are the earlier revisions of what is being removed.
async fn erase_unheld(
    connection: &mut PgConnection,
    corpus: &Corpus,
    choose: ChooseCopies,
) -> Result<()> {
    settle(connection, corpus, choose).await?;
    // Its terms are otherwise kept for good, for the date on which they were first seen.
    sqlx::query!(
        "WITH versions AS (
             UPDATE termbase_data.version SET forget_terms = true WHERE corpus_id = $1 AND has_scores
         )
         DELETE FROM termbase_data.term t WHERE corpus_id = $1 AND NOT EXISTS (
             SELECT FROM termbase_data.version v JOIN termbase_data.score s USING (version_id)
             WHERE v.corpus_id = $1 AND s.term_id = t.term_id
         )",
        corpus.id
    )
    .execute(&mut *connection)
    .await?;
    sweep(connection, corpus, &[]).await
}
