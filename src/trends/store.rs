//! Reads the years of the documents, and which documents use each term.

use foldhash::{HashMap, HashSet};
use futures_util::TryStreamExt;
use termbase_extract::MIN_TREND_DOCUMENTS;
use termbase_text::TermId;

use crate::corpus::Corpus;
use crate::db::{Database, DbResult};
use crate::versions::Version;

pub(super) struct TestedTerm {
    pub term: String,
    pub id: TermId,
    pub rank: i32,
    pub score: f64,
}

/// Returns the year of each dated document of the latest version, by the document's id.
pub(super) async fn document_years(
    db: &mut Database,
    corpus: &Corpus,
) -> DbResult<HashMap<i64, i32>> {
    let rows = sqlx::query!(
        r#"SELECT document_id AS "id!", year AS "year!" FROM termbase_data.ranked_document
           WHERE corpus_id = $1 AND year IS NOT NULL"#,
        corpus.id.get()
    );
    let rows = rows.fetch(&mut db.connection);
    Ok(rows.map_ok(|it| (it.id, it.year)).try_collect().await?)
}

/// Returns the terms that have enough documents for a trend, each with those documents' `years`.
pub(super) async fn terms_with_years(
    db: &mut Database,
    version: &Version,
    years: &HashMap<i64, i32>,
) -> DbResult<Vec<(TestedTerm, Vec<i32>)>> {
    let rows = sqlx::query!(
        r#"SELECT s.term, s.term_id, s.rank, s.score, a.document_ids AS "document_ids!"
         FROM termbase_data.score s JOIN termbase_data.candidate a USING (version_id, term_id)
         WHERE version_id = $1 AND s.document_frequency >= $2"#,
        version.id.get(),
        MIN_TREND_DOCUMENTS as i32
    );
    let terms = rows.fetch(&mut db.connection).map_ok(|row| {
        let term = TestedTerm {
            term: row.term,
            id: row.term_id.into(),
            rank: row.rank,
            score: row.score,
        };
        let dated = row.document_ids.iter().filter_map(|id| years.get(id));
        (term, dated.copied().collect())
    });
    Ok(terms.try_collect().await?)
}

/// Returns the ids of the documents that use a term.
pub(super) async fn term_documents(
    db: &mut Database,
    version: &Version,
    term: TermId,
) -> DbResult<Vec<i64>> {
    let ids = sqlx::query_scalar!(
        r#"SELECT document_ids AS "ids!" FROM termbase_data.candidate WHERE version_id = $1 AND term_id = $2"#,
        version.id.get(),
        term.get()
    );
    let ids = ids.fetch_optional(&mut db.connection).await?;
    Ok(ids.unwrap_or_default())
}

pub(super) async fn rejected(db: &mut Database, corpus: &Corpus) -> DbResult<HashSet<TermId>> {
    let ids = sqlx::query_scalar!(
        "SELECT term_id FROM termbase_data.judged_term WHERE corpus_id = $1 AND verdict = 'rejected'",
        corpus.id.get()
    );
    let ids = ids.fetch(&mut db.connection).map_ok(TermId::from);
    Ok(ids.try_collect().await?)
}
