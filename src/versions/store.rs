//! Published versions: finding, labelling and expiring them.

use chrono::{DateTime, Utc};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use termbase_extract::Settings;

use crate::corpus::{self, Corpus};
use crate::db::{Database, DbResult, Listing, VersionId, fetch_listing};
use crate::thesauri::ThesaurusUse;

/// The tables in which a row belongs to a range of versions.
pub(crate) const SHARED_TABLES: [&str; 3] =
    ["stored_candidate", "stored_variant", "stored_search_word"];

/// Enough about a version to pick it from a list.
pub(crate) struct VersionSummary {
    pub number: i32,
    pub label: Option<String>,
    pub created_at: DateTime<Utc>,
    pub has_scores: bool,
    pub has_detail: bool,
}

pub(crate) struct Version {
    pub id: VersionId,
    pub number: i32,
    pub settings: Json<Settings>,
    pub thesauri: Json<Vec<ThesaurusUse>>,
    pub documents_digest: Vec<u8>,
    pub verdicts_digest: Vec<u8>,
    pub documents: i32,
    pub terms: i32,
    pub seed_terms: i32,
    pub likely_terms: Option<i32>,
    pub learned_from: Option<i32>,
    pub has_detail: bool,
}

/// Returns all published versions, including expired ones, oldest first.
pub(crate) async fn summaries(db: &mut Database, corpus: &Corpus) -> DbResult<Vec<VersionSummary>> {
    let all = sqlx::query_as!(
        VersionSummary,
        r#"SELECT number AS "number!", label, created_at, has_scores, has_detail
           FROM termbase_data.version WHERE corpus_id = $1 AND number IS NOT NULL ORDER BY number"#,
        corpus.id.get()
    );
    Ok(all.fetch_all(&mut db.connection).await?)
}

/// Returns the version with this number or, without one, the latest.
pub(crate) async fn get(
    db: &mut Database,
    corpus: &Corpus,
    number: Option<i32>,
) -> DbResult<Option<Version>> {
    // The settings name their language, which must have been loaded if it is a user's own.
    corpus::language(db, corpus).await?;
    let version = sqlx::query_as!(
        Version,
        r#"SELECT version_id AS id, number AS "number!", settings AS "settings: _",
               thesauri AS "thesauri: _", documents_digest, verdicts_digest, documents, terms,
               seed_terms, likely_terms, learned_from, has_detail
           FROM termbase_data.version
           WHERE corpus_id = $1 AND number = coalesce($2, number) AND has_scores
           ORDER BY number DESC LIMIT 1"#,
        corpus.id.get(),
        number
    );
    Ok(version.fetch_optional(&mut db.connection).await?)
}

/// Sets or clears a label. Returns `false` if the version has expired meanwhile.
pub(super) async fn set_label(
    db: &mut Database,
    version: &Version,
    label: Option<&str>,
) -> DbResult<bool> {
    let update = sqlx::query!(
        "UPDATE termbase_data.version SET label = $2 WHERE version_id = $1 AND has_scores",
        version.id.get(),
        label
    );
    Ok(update.execute(&mut db.connection).await?.rows_affected() > 0)
}

/// Deletes a version's detail, and its scores unless asked to keep them. Nothing happens to the
/// latest version or to one with a label, even if it got that label a moment ago.
pub(super) async fn expire(
    db: &mut Database,
    corpus: &Corpus,
    number: i32,
    keep_scores: bool,
) -> DbResult<()> {
    let mut transaction = db.connection.begin().await?;
    // This comes first, while the views still show its terms.
    let to_forget = sqlx::query_scalar!(
        "UPDATE termbase_data.version SET forget_terms = false
         WHERE corpus_id = $1 AND number = $2 AND has_scores AND forget_terms AND NOT $3
         RETURNING version_id",
        corpus.id.get(),
        number,
        keep_scores
    );
    if let Some(id) = to_forget.fetch_optional(&mut *transaction).await? {
        let forget = sqlx::query!(
            "SELECT FROM termbase_data.forget_terms($1, $2)",
            corpus.id.get(),
            id
        );
        forget.execute(&mut *transaction).await?;
    }
    let expired = sqlx::query_scalar!(
        "UPDATE termbase_data.version v
         SET has_detail = false, document_ids = NULL, has_scores = has_scores AND $3,
             settings = CASE WHEN $3 THEN settings ELSE '{}' END
         FROM termbase_data.corpus c
         WHERE c.corpus_id = $1 AND v.corpus_id = $1 AND number = $2 AND label IS NULL
             AND version_id <> latest_version_id
         RETURNING version_id",
        corpus.id.get(),
        number,
        keep_scores
    );
    let Some(id) = expired.fetch_optional(&mut *transaction).await? else {
        return Ok(transaction.rollback().await?);
    };
    delete_rows_in(&mut transaction, &[id], keep_scores).await?;
    delete_unshared_rows_in(&mut transaction, corpus).await?;
    Ok(transaction.commit().await?)
}

/// Deletes the rows of the [shared tables](SHARED_TABLES) that no version with detail has.
async fn delete_unshared_rows_in(connection: &mut PgConnection, corpus: &Corpus) -> DbResult<()> {
    let detailed = sqlx::query_scalar!(
        "SELECT version_id FROM termbase_data.version WHERE corpus_id = $1 AND has_detail",
        corpus.id.get()
    );
    let detailed = detailed.fetch_all(&mut *connection).await?;
    for table in SHARED_TABLES {
        let delete = format!(
            "DELETE FROM termbase_data.{table}
             WHERE corpus_id = $1 AND until_version_id IS NOT NULL
                 AND NOT int8range(from_version_id, until_version_id) @> ANY($2::int8[])"
        );
        let delete = sqlx::query(AssertSqlSafe(delete)).bind(corpus.id.get());
        delete.bind(&detailed).execute(&mut *connection).await?;
    }
    Ok(())
}

/// Lets the next version reuse the space of expired ones, without waiting for autovacuum.
pub(crate) async fn reclaim_space(db: &mut Database) -> DbResult<()> {
    let vacuum = sqlx::raw_sql(
        "VACUUM (SKIP_LOCKED)
             termbase_data.stored_candidate, termbase_data.stored_search_word, termbase_data.stored_variant,
             termbase_data.context_word, termbase_data.score, termbase_data.score_block, termbase_data.cache,
             termbase_data.loose_score, termbase_data.document_index, termbase_data.area_term",
    );
    vacuum.execute(&mut db.connection).await?;
    Ok(())
}

/// Marks a version so that `expire` also deletes the terms that no other kept version has.
pub(super) async fn set_forget_terms(
    db: &mut Database,
    corpus: &Corpus,
    number: i32,
) -> DbResult<()> {
    sqlx::query!(
        "UPDATE termbase_data.version SET forget_terms = true WHERE corpus_id = $1 AND number = $2",
        corpus.id.get(),
        number
    )
    .execute(&mut db.connection)
    .await?;
    Ok(())
}

/// Deletes the rows that `versions` have to themselves: their detail, and their scores too unless
/// `keep_scores`.
pub(crate) async fn delete_rows_in(
    connection: &mut PgConnection,
    versions: &[i64],
    keep_scores: bool,
) -> DbResult<()> {
    if keep_scores {
        sqlx::query!(
            "INSERT INTO termbase_data.loose_score
             SELECT version_id, term_id, score, c_value, nc_value, snc_value, context_factor, syntactic,
                 semantic, terminological, rank, frequency_rank, c_rank, nc_rank, snc_rank, frequency,
                 document_frequency, nested_frequency, containers, words, in_thesaurus, term
             FROM termbase_data.score WHERE version_id = ANY($1) AND NOT is_packed",
            versions
        )
        .execute(&mut *connection)
        .await?;
    }
    sqlx::query!(
        "WITH words AS (DELETE FROM termbase_data.context_word WHERE version_id = ANY($1)),
             blocks AS (DELETE FROM termbase_data.score_block WHERE version_id = ANY($1) AND NOT $2),
             loose AS (DELETE FROM termbase_data.loose_score WHERE version_id = ANY($1) AND NOT $2)
         DELETE FROM termbase_data.score WHERE version_id = ANY($1)",
        versions,
        keep_scores
    )
    .execute(connection)
    .await?;
    Ok(())
}

pub(crate) async fn list(db: &mut Database, corpus: &Corpus) -> DbResult<Listing> {
    let sql = "SELECT * FROM termbase.versions WHERE corpus = $1 ORDER BY version";
    fetch_listing(db, sql, |query| query.bind(&corpus.name)).await
}

/// Lists the first `limit` terms of each kind of change. The column `changes` is the kind's total.
pub(crate) async fn list_changes(
    db: &mut Database,
    corpus: &Corpus,
    from: i32,
    to: i32,
    limit: Option<i64>,
    skipped: i64,
) -> DbResult<Listing> {
    fetch_listing(db, include_str!("changes.sql"), |query| {
        query
            .bind(&corpus.name)
            .bind(from)
            .bind(to)
            .bind(limit)
            .bind(skipped)
    })
    .await
}
