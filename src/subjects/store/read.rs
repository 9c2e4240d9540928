//! Reads the index, by document or by subject.

use chrono::NaiveDate;

use crate::corpus::Corpus;
use crate::db::{Database, DbResult};

pub(crate) struct DocumentRow {
    pub id: i64,
    pub key: String,
    pub title: Option<String>,
    pub doi: Option<String>,
    pub published: Option<NaiveDate>,
    pub tokens: i64,
}

/// A row of `termbase.document_subjects`. A document that merely uses a term has no weight or rank.
pub(crate) struct SubjectRow {
    pub document_id: i64,
    pub document: String,
    pub title: Option<String>,
    pub doi: Option<String>,
    pub term: String,
    pub term_id: i64,
    pub concept: Option<String>,
    pub uri: Option<String>,
    pub weight: Option<f64>,
    pub rank: Option<i32>,
    pub frequency: i32,
    pub sense: String,
    pub forms: Vec<String>,
}

/// Which rows to read.
#[derive(Clone, Copy)]
pub(crate) enum RowFilter<'a> {
    /// Those of the documents with these ids, or of all.
    Documents(Option<&'a [i64]>),
    /// Those that have one of these concept keys, or one of these term ids and no concept.
    Subjects(&'a [i64], &'a [i64]),
    /// Those whose term, or one of whose forms, has this spelling id.
    Spelled(i64),
}

/// Returns rows by document key, and then by rank.
pub(crate) async fn subjects(
    db: &mut Database,
    corpus: &Corpus,
    filter: RowFilter<'_>,
) -> DbResult<Vec<SubjectRow>> {
    let (documents, concepts, terms, spelling) = match filter {
        RowFilter::Documents(ids) => (ids, None, None, None),
        RowFilter::Subjects(concepts, terms) => (None, Some(concepts), Some(terms), None),
        RowFilter::Spelled(id) => (None, None, None, Some(id)),
    };
    let rows = sqlx::query_as!(
        SubjectRow,
        r#"SELECT document_id AS "document_id!", document AS "document!", title, doi, term AS "term!",
               term_id AS "term_id!", concept, uri, weight, rank, frequency AS "frequency!", sense AS "sense!",
               coalesce(string_to_array(forms, E'\t'), ARRAY[term]) AS "forms!"
           FROM termbase_data.document_subject
           WHERE corpus_id = (SELECT $1::int8) AND ($2::int8[] IS NULL OR document_id = ANY($2))
               AND ($3::int8[] IS NULL OR concept_keys && $3 OR term_ids && $4)
               AND ($3 IS NULL OR concept_key = ANY($3) OR concept_key = 0 AND term_id = ANY($4))
               AND ($5::int8 IS NULL OR $5 = ANY(spelling_ids) AND rank IN (
                   SELECT spelling_ranks[at] FROM unnest(array_positions(spelling_ids, $5)) AS at))"#,
        corpus.id.get(),
        documents,
        concepts,
        terms,
        spelling
    );
    let mut rows = rows.fetch_all(&mut db.connection).await?;
    rows.sort_unstable_by(|a, b| (&a.document, a.rank).cmp(&(&b.document, b.rank)));
    Ok(rows)
}

/// Returns a row for each document in which the latest version has a term.
pub(crate) async fn uses_of_term(
    db: &mut Database,
    corpus: &Corpus,
    term_id: i64,
) -> DbResult<Vec<SubjectRow>> {
    let rows = sqlx::query_as!(
        SubjectRow,
        r#"WITH used AS MATERIALIZED (
               SELECT term, term_id, u.*
               FROM termbase_data.corpus c
               JOIN termbase_data.candidate a ON a.version_id = c.latest_version_id
               CROSS JOIN unnest(document_ids, document_frequencies) AS u (document_id, frequency)
               WHERE c.corpus_id = $1 AND term_id = $2
           )
           SELECT d.document_id, key AS document, title, doi, term AS "term!", term_id AS "term_id!",
               NULL::text AS concept,
               NULL::text AS uri, NULL::float8 AS weight, NULL::int4 AS rank, frequency AS "frequency!",
               'stated' AS "sense!", ARRAY[term] AS "forms!"
           FROM used JOIN termbase_data.document d ON (d.corpus_id, d.document_id) = ((SELECT $1), used.document_id)
           WHERE d.counted"#,
        corpus.id.get(),
        term_id
    );
    Ok(rows.fetch_all(&mut db.connection).await?)
}

/// A term of the latest version, or a string that has a verdict.
pub(crate) struct KnownTerm {
    pub id: i64,
    pub term: String,
    pub is_rejected: bool,
}

/// Finds the term that has the first of these strings as a spelling or an acronym.
pub(crate) async fn known_term(
    db: &mut Database,
    corpus: &Corpus,
    string_ids: &[i64],
) -> DbResult<Option<KnownTerm>> {
    let found = sqlx::query!(
        r#"SELECT term_id AS "id!", term AS "term!"
           FROM termbase_data.find($1, (SELECT latest_version_id FROM termbase_data.corpus WHERE corpus_id = $1), $2)
           ORDER BY is_old, array_position($2, string_id) LIMIT 1"#,
        corpus.id.get(),
        string_ids
    );
    let Some(found) = found.fetch_optional(&mut db.connection).await? else {
        return Ok(None);
    };
    let rejection = sqlx::query!(
        "SELECT FROM termbase_data.judged_term WHERE (term_id, corpus_id) = ($2, $1) AND verdict = 'rejected'",
        corpus.id.get(),
        found.id
    );
    let is_rejected = rejection
        .fetch_optional(&mut db.connection)
        .await?
        .is_some();
    Ok(Some(KnownTerm {
        id: found.id,
        term: found.term,
        is_rejected,
    }))
}

/// Counts the documents that may mean one of these concepts, but are not known to.
pub(crate) async fn count_undecided(
    db: &mut Database,
    corpus: &Corpus,
    concepts: &[i64],
) -> DbResult<usize> {
    let count = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!" FROM termbase_data.document_index
           WHERE corpus_id = $1 AND possible_concepts && $2 AND NOT concept_keys && $2"#,
        corpus.id.get(),
        concepts
    );
    Ok(count.fetch_one(&mut db.connection).await? as usize)
}

/// Finds the documents that have one of these names as their key or their DOI. One that no longer
/// counts comes last, and is there because the latest version quotes it.
pub(crate) async fn documents_named(
    db: &mut Database,
    corpus: &Corpus,
    names: &[String],
) -> DbResult<Vec<DocumentRow>> {
    let rows = sqlx::query_as!(
        DocumentRow,
        "SELECT document_id AS id, key, title, doi, published, tokens FROM termbase_data.document
         WHERE corpus_id = $1 AND (key = ANY($2) OR doi = ANY($2)) AND key <> ''
         ORDER BY counted DESC, document_id",
        corpus.id.get(),
        names
    );
    Ok(rows.fetch_all(&mut db.connection).await?)
}

pub(crate) async fn document_keys(db: &mut Database, corpus: &Corpus) -> DbResult<Vec<String>> {
    let keys = sqlx::query_scalar!(
        "SELECT key FROM termbase_data.document WHERE corpus_id = $1 AND counted",
        corpus.id.get()
    );
    Ok(keys.fetch_all(&mut db.connection).await?)
}
