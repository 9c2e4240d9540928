//! The verdicts that come with an added or imported entry.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use super::{Corpus, NewChange, Result, Store};

/// The reviewer of imported verdicts.
const IMPORTER: &str = "import";

/// A verdict that accepts the string of an edit.
pub(crate) struct Acceptance {
    pub written: String,
    /// The row that it is a new spelling of, and the kind of variant that it is.
    pub joins: Option<(i64, &'static str)>,
}

/// A string that someone, or an import, accepts.
pub(crate) struct AcceptedString {
    pub term: String,
    pub imported: bool,
}

impl Store {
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
}

/// A new spelling joins its row at once, as the next refresh would have it.
pub(super) async fn accept(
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
