//! The history of entries, which only grows.

use chrono::{DateTime, Utc};
use postgres_types::Type;
use sqlx::types::Json;
use sqlx::{Connection, PgConnection};

use super::copy::Table;
use super::current_verdicts::hold_latest_version;
use super::entry_verdicts::{accept, withdraw};
use super::locks::{Lock, lock_reference_tables};
use super::{Acceptance, Corpus, Fields, Result, Store, term_id};

/// An edit that has not been undone.
pub(crate) struct Edit {
    pub row_id: i64,
    /// The string that it attaches to.
    pub term: String,
    pub change: i64,
    pub imported: bool,
    pub fields: Json<Fields>,
}

pub(crate) struct NewEdit {
    /// Normalised.
    pub term: String,
    pub fields: Fields,
    pub accepts: Option<Acceptance>,
    pub imported: bool,
}

pub(crate) struct NewChange<'a> {
    pub author: &'a str,
    pub file: Option<&'a str>,
    /// At most one for a string.
    pub edits: &'a [NewEdit],
    /// The [latest change](Store::latest_change) before the entries were read.
    pub based_on: i64,
}

const EDITS: Table<10> = Table {
    name: "entry_edit",
    columns: [
        ("corpus_id", Type::INT8),
        ("term_id", Type::INT8),
        ("change_id", Type::INT8),
        ("changed_at", Type::TIMESTAMPTZ),
        ("accepts", Type::BOOL),
        ("imported", Type::BOOL),
        ("term", Type::TEXT),
        ("author", Type::TEXT),
        ("file", Type::TEXT),
        // In binary, jsonb is the byte 1 and then the text.
        ("fields", Type::BYTEA),
    ],
};

impl Store {
    /// 0 before the first.
    pub(crate) async fn latest_change(&mut self, corpus: &Corpus) -> Result<i64> {
        let latest = sqlx::query_scalar!(
            "SELECT max(change_id) FROM termbase_data.entry_edit WHERE corpus_id = $1",
            corpus.id
        );
        Ok(latest.fetch_one(&mut self.connection).await?.unwrap_or(0))
    }

    /// Oldest first.
    pub(crate) async fn standing_edits(
        &mut self,
        corpus: &Corpus,
        rows: &[i64],
    ) -> Result<Vec<Edit>> {
        let edits = sqlx::query_as!(
            Edit,
            r#"SELECT row_id AS "row_id!", term AS "term!", change_id AS "change!",
                   imported AS "imported!", fields AS "fields!: Json<Fields>"
               FROM termbase_data.placed_edit
               WHERE corpus_id = (SELECT $1::int8) AND row_id = ANY($2)
                   AND undoes IS NULL AND undone_by IS NULL
               ORDER BY change_id"#,
            corpus.id,
            rows
        );
        Ok(edits.fetch_all(&mut self.connection).await?)
    }

    /// Records a change with its verdicts, and returns its number. `None` means that someone has
    /// changed one of its strings since they were read, and that nothing was recorded.
    pub(crate) async fn add_change(
        &mut self,
        corpus: &Corpus,
        new: &NewChange<'_>,
    ) -> Result<Option<i64>> {
        let mut transaction = self.connection.begin().await?;
        let (change, now) = begin_change(&mut transaction, corpus).await?;
        let ids = Vec::from_iter(new.edits.iter().map(|edit| term_id(&edit.term)));
        let is_stale = sqlx::query_scalar!(
            r#"SELECT EXISTS (
                   SELECT FROM termbase_data.entry_edit
                   WHERE corpus_id = $1 AND change_id > $2 AND term_id = ANY($3)) AS "stale!""#,
            corpus.id,
            new.based_on,
            &ids
        );
        if is_stale.fetch_one(&mut *transaction).await? {
            transaction.rollback().await?;
            return Ok(None);
        }
        let edits = new.edits.iter().zip(&ids);
        let copy = EDITS.copy(&mut transaction, edits, |(edit, id), row| {
            let mut fields = vec![1];
            serde_json::to_writer(&mut fields, &edit.fields).map_err(std::io::Error::from)?;
            row.write([
                &corpus.id,
                id,
                &change,
                &now,
                &edit.accepts.is_some(),
                &edit.imported,
                &edit.term,
                &new.author,
                &new.file,
                &fields,
            ])
        });
        copy.await?;
        accept(&mut transaction, corpus, new, now).await?;
        transaction.commit().await?;
        self.analyze_after_review(ids.len()).await;
        Ok(Some(change))
    }

    /// Takes back what a change did to one row, or to all. Returns the number of edits taken back.
    pub(crate) async fn undo_change(
        &mut self,
        corpus: &Corpus,
        undone: i64,
        row: Option<i64>,
        author: &str,
    ) -> Result<u64> {
        let mut transaction = self.connection.begin().await?;
        let (change, now) = begin_change(&mut transaction, corpus).await?;
        let undo = sqlx::query_scalar!(
            "INSERT INTO termbase_data.entry_edit (corpus_id, term_id, change_id, undoes,
                 changed_at, accepts, imported, term, author, fields)
             SELECT corpus_id, term_id, $4, change_id, $5, false, false, term, $6, '{}'
             FROM termbase_data.placed_edit
             WHERE corpus_id = (SELECT $1::int8) AND change_id = $2 AND ($3::int8 IS NULL OR row_id = $3)
                 AND undoes IS NULL AND undone_by IS NULL
             RETURNING term_id",
            corpus.id,
            undone,
            row,
            change,
            now,
            author
        );
        let strings = undo.fetch_all(&mut *transaction).await?;
        withdraw(&mut transaction, corpus, undone, &strings, author).await?;
        transaction.commit().await?;
        self.analyze_after_review(strings.len()).await;
        Ok(strings.len() as u64)
    }
}

/// The change's number and time. The lock makes numbers rise in the order of commits.
async fn begin_change(
    transaction: &mut PgConnection,
    corpus: &Corpus,
) -> Result<(i64, DateTime<Utc>)> {
    Lock::Entries(corpus.id).until_commit(transaction).await?;
    hold_latest_version(transaction, corpus).await?;
    lock_reference_tables(transaction, &["entry_edit", "verdict"]).await?;
    let next = sqlx::query!(
        r#"SELECT nextval('termbase_data.entry_edit_change_id_seq') AS "change!",
               clock_timestamp() AS "now!""#
    );
    let next = next.fetch_one(transaction).await?;
    Ok((next.change, next.now))
}
