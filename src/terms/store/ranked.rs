//! Reads a whole version at once, for the list that is kept in memory.

use termbase_text::TermId;

use crate::corpus::Corpus;
use crate::db::{Database, DbResult};
use crate::versions::Version;

pub(crate) struct RankedTerm {
    pub term_id: TermId,
    /// The term whose verdict it has: itself, unless the latest version has merged it into another.
    pub judged_as: TermId,
    pub term: String,
    /// Its other spellings and its acronyms, one a line.
    pub other_names: String,
    /// The terms that it is only linked to, one a line.
    pub links: String,
    /// Whether it first came in the last version that had more documents than the one before, or later.
    pub is_new: bool,
    pub score: f64,
    pub c_value: f64,
    pub nc_value: f64,
    pub snc_value: f64,
    pub frequency: i32,
    pub document_frequency: i32,
    pub rank: i32,
    pub c_rank: i32,
    pub nc_rank: i32,
    pub snc_rank: i32,
    pub frequency_rank: i32,
}

pub(crate) async fn ranked_terms(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
    latest: &Version,
) -> DbResult<Vec<RankedTerm>> {
    // The version before the corpus last grew. If it never did, only the first version's terms are old.
    let before = sqlx::query_scalar!(
        r#"SELECT coalesce(max(previous) FILTER (WHERE has_grown), min(previous), 0) AS "id!"
           FROM (
               SELECT lag(version_id) OVER earlier AS previous, documents > lag(documents) OVER earlier AS has_grown
               FROM termbase_data.version WHERE corpus_id = $1 AND number <= $2
               WINDOW earlier AS (ORDER BY number)
           ) steps"#,
        corpus.id.get(),
        version.number
    );
    let before = before.fetch_one(&mut db.connection).await?;
    let terms = sqlx::query_as!(
        RankedTerm,
        r#"SELECT s.term_id AS "term_id!", coalesce(a.term_id, s.term_id) AS "judged_as!",
               s.term AS "term!", concat_ws(E'\n', nullif(t.term, s.term), v.names) AS "other_names!",
               coalesce(v.links, '') AS "links!",
               s.first_version_id > $4 AS "is_new!", score AS "score!", c_value AS "c_value!",
               nc_value AS "nc_value!", snc_value AS "snc_value!", s.frequency AS "frequency!",
               document_frequency AS "document_frequency!", rank AS "rank!", c_rank AS "c_rank!",
               nc_rank AS "nc_rank!", snc_rank AS "snc_rank!", frequency_rank AS "frequency_rank!"
           FROM termbase_data.kept_score s
           JOIN termbase_data.term t ON (t.corpus_id, t.term_id) = ($3, s.term_id)
           LEFT JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = ($1, s.term_id)
           LEFT JOIN (
               SELECT term_id, string_agg(variant, E'\n') FILTER (WHERE merged OR kind = 'acronym') AS names,
                   string_agg(variant, E'\n') FILTER (WHERE NOT merged) AS links
               FROM termbase_data.spelling WHERE version_id = $2
               GROUP BY term_id
           ) v ON v.term_id = s.term_id
           WHERE s.version_id = $2"#,
        latest.id.get(),
        version.id.get(),
        corpus.id.get(),
        before
    );
    Ok(terms.fetch_all(&mut db.connection).await?)
}
