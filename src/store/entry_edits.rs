//! The history of entries, which only grows.

use chrono::{DateTime, Utc};
use postgres_types::Type;
use sqlx::types::Json;
use sqlx::{Connection, PgConnection};

use super::copy::Table;
use super::locks::Lock;
use super::{Corpus, Fields, Result, Store, term_id};

/// After a change of this many rows, the planner's idea of the tables is too wrong to wait.
const ANALYZE_AT_ROWS: usize = 1_000;

/// The reviewer of imported verdicts.
const IMPORTER: &str = "import";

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

/// A verdict that accepts the string of an edit.
pub(crate) struct Acceptance {
    pub written: String,
    /// The row that it is a new spelling of, and the kind of variant that it is.
    pub joins: Option<(i64, &'static str)>,
}

pub(crate) struct NewChange<'a> {
    pub author: &'a str,
    pub file: Option<&'a str>,
    /// At most one for a string.
    pub edits: &'a [NewEdit],
    /// The [latest change](Store::latest_change) before the entries were read.
    pub based_on: i64,
}

/// A string that someone, or an import, accepts.
pub(crate) struct AcceptedString {
    pub term: String,
    pub imported: bool,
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
               WHERE corpus_id = $1 AND row_id = ANY($2) AND undoes IS NULL AND undone_by IS NULL
               ORDER BY change_id"#,
            corpus.id,
            rows
        );
        Ok(edits.fetch_all(&mut self.connection).await?)
    }

    /// Oldest first.
    pub(crate) async fn accepted_strings(
        &mut self,
        corpus: &Corpus,
        rows: &[i64],
    ) -> Result<Vec<AcceptedString>> {
        let strings = sqlx::query_as!(
            AcceptedString,
            r#"SELECT term AS "term!", imported AS "imported!"
               FROM termbase_data.string_verdict
               WHERE corpus_id = $1 AND term_id = ANY($2) AND verdict = 'accepted'
               ORDER BY verdict_id"#,
            corpus.id,
            rows
        );
        Ok(strings.fetch_all(&mut self.connection).await?)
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
        end_change(transaction, ids.len()).await?;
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
        let undo = sqlx::query!(
            "INSERT INTO termbase_data.entry_edit (corpus_id, term_id, change_id, undoes,
                 changed_at, accepts, imported, term, author, fields)
             SELECT corpus_id, term_id, $4, change_id, $5, false, false, term, $6, '{}'
             FROM termbase_data.placed_edit
             WHERE corpus_id = $1 AND change_id = $2 AND ($3::int8 IS NULL OR row_id = $3)
                 AND undoes IS NULL AND undone_by IS NULL",
            corpus.id,
            undone,
            row,
            change,
            now,
            author
        );
        let edits = undo.execute(&mut *transaction).await?.rows_affected();
        // The verdict goes too, unless its reviewer has given another since.
        sqlx::query!(
            "INSERT INTO termbase_data.verdict
                 (corpus_id, term_id, term, written, verdict, final, reviewer, note, imported)
             SELECT v.corpus_id, v.term_id, v.term, v.written, NULL, false, v.reviewer,
                 'undone by ' || u.author, v.imported
             FROM termbase_data.entry_edit u
             JOIN termbase_data.entry_edit e
                 ON (e.corpus_id, e.term_id, e.change_id) = (u.corpus_id, u.term_id, u.undoes)
             JOIN termbase_data.verdict v
                 ON (v.corpus_id, v.term_id, v.decided_at) = (e.corpus_id, e.term_id, e.changed_at)
             WHERE u.corpus_id = $1 AND u.change_id = $2 AND e.accepts AND NOT EXISTS (
                 SELECT FROM termbase_data.verdict w
                 WHERE (w.corpus_id, w.term_id, w.reviewer) = (v.corpus_id, v.term_id, v.reviewer)
                     AND w.verdict_id > v.verdict_id)",
            corpus.id,
            change
        )
        .execute(&mut *transaction)
        .await?;
        end_change(transaction, edits as usize).await?;
        Ok(edits)
    }
}

/// A new spelling joins its row at once, as the next refresh would have it.
async fn accept(
    transaction: &mut PgConnection,
    corpus: &Corpus,
    new: &NewChange<'_>,
    now: DateTime<Utc>,
) -> Result<()> {
    let accepted = new
        .edits
        .iter()
        .filter_map(|edit| Some((&*edit.term, edit.accepts.as_ref()?)));
    let (terms, (written, (rows, kinds))): (Vec<_>, (Vec<_>, (Vec<_>, Vec<_>))) =
        (accepted.map(|(term, it)| (term, (&*it.written, it.joins.unzip())))).collect();
    sqlx::query!(
        "WITH accepted AS (
             SELECT termbase.term_id(term), *
             FROM unnest($2::text[], $3::text[], $4::int8[], $5::text[]) AS a (term, written, row_id, kind)
         ), joined AS (
             INSERT INTO termbase_data.variant
                 (version_id, variant_id, term_id, frequency, merged, kind, variant)
             SELECT latest_version_id, term_id, row_id, 0, true, kind, written
             FROM accepted, termbase_data.corpus WHERE corpus_id = $1 AND row_id IS NOT NULL
             ON CONFLICT DO NOTHING
         )
         INSERT INTO termbase_data.verdict
             (corpus_id, term_id, term, written, verdict, final, reviewer, note, decided_at, imported)
         SELECT $1, term_id, term, written, 'accepted', false, $6, $7, $8, $7::text IS NOT NULL
         FROM accepted",
        corpus.id,
        &terms as _,
        &written as _,
        &rows as _,
        &kinds as _,
        new.file.map_or(new.author, |_| IMPORTER),
        new.file,
        now
    )
    .execute(transaction)
    .await?;
    Ok(())
}

/// The change's number and time. The lock makes numbers rise in the order of commits.
async fn begin_change(
    transaction: &mut PgConnection,
    corpus: &Corpus,
) -> Result<(i64, DateTime<Utc>)> {
    Lock::Entries(corpus.id).until_commit(transaction).await?;
    let next = sqlx::query!(
        r#"SELECT nextval('termbase_data.entry_edit_change_id_seq') AS "change!",
               clock_timestamp() AS "now!""#
    );
    let next = next.fetch_one(transaction).await?;
    Ok((next.change, next.now))
}

async fn end_change(mut transaction: sqlx::PgTransaction<'_>, rows: usize) -> Result<()> {
    let analyze = sqlx::query!(
        "ANALYZE (SKIP_LOCKED) termbase_data.corpus,
             termbase_data.entry_edit (corpus_id, term_id, change_id, undoes, accepts),
             termbase_data.verdict (corpus_id, term_id, verdict, reviewer, imported)"
    );
    if rows >= ANALYZE_AT_ROWS {
        analyze.execute(&mut *transaction).await?;
    }
    Ok(transaction.commit().await?)
}
