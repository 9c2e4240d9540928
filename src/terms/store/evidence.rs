//! All that a version holds about one term.

use serde::Serialize;
use termbase_text::TermId;

use crate::corpus::Corpus;
use crate::db::{Database, DbResult};
use crate::versions::Version;

pub(crate) struct TermEvidence {
    pub frequency: i32,
    pub length: i32,
    pub c_value: f64,
    /// `None` for a candidate that was not kept.
    pub scores: Option<TermScores>,
    /// This list and the next two are sorted by their effect on the score, greatest first.
    pub containers: Vec<Container>,
    pub context_words: Vec<ContextWord>,
    pub context_terms: Vec<ContextTerm>,
    pub thesaurus_matches: Vec<ThesaurusMatch>,
}

#[derive(Serialize)]
pub(crate) struct TermScores {
    pub rank: i32,
    pub score: f64,
    pub document_frequency: i32,
    pub context_factor: f64,
    pub nc_value: f64,
    pub syntactic: f64,
    pub terminological: i64,
    pub semantic: f64,
    pub snc_value: f64,
}

#[derive(Serialize)]
pub(crate) struct ScorePart {
    pub evidence: String,
    pub value: Option<f64>,
    pub average: Option<f64>,
    pub contribution: f64,
}

#[derive(Serialize)]
pub(crate) struct Container {
    pub container: String,
    pub contribution: i32,
}

#[derive(Serialize)]
pub(crate) struct ContextWord {
    pub word: String,
    pub frequency: i32,
    pub weight: f64,
}

#[derive(Serialize)]
pub(crate) struct ContextTerm {
    pub context_term: String,
    pub frequency: i32,
    pub similarity: f64,
}

#[derive(Serialize)]
pub(crate) struct ThesaurusMatch {
    pub thesaurus: String,
    pub concept: String,
    pub label: String,
    pub exact: bool,
    pub kind: String,
}

impl ThesaurusMatch {
    /// Says how the label matches the term.
    pub(crate) fn how(&self) -> &'static str {
        match &*self.kind {
            "head" => "its head only, which is a near match",
            "variant" => "the whole term, as a variant",
            "inversion" => "the whole term, in another word order",
            "acronym" => "the whole term, as its acronym",
            "full form" => "the whole term, with its acronym spelled out",
            _ => "the whole term",
        }
    }
}

/// Reads a term's evidence, or returns `None` if it is not a candidate in this version.
pub(crate) async fn evidence(
    db: &mut Database,
    version: &Version,
    id: TermId,
) -> DbResult<Option<TermEvidence>> {
    let connection = &mut db.connection;
    let candidate = sqlx::query!(
        r#"SELECT frequency AS "frequency!", length AS "length!", c_value AS "c_value!"
           FROM termbase_data.candidate WHERE version_id = $1 AND term_id = $2"#,
        version.id.get(),
        id.get()
    );
    let Some(candidate) = candidate.fetch_optional(&mut *connection).await? else {
        return Ok(None);
    };
    let scores = sqlx::query_as!(
        TermScores,
        "SELECT rank, score, document_frequency, context_factor, nc_value, syntactic,
             terminological, semantic, snc_value
         FROM termbase_data.score WHERE version_id = $1 AND term_id = $2",
        version.id.get(),
        id.get()
    );
    // The words lie on other shards than the term, so Citus needs them in a subquery.
    let context_words = sqlx::query_as!(
        ContextWord,
        r#"WITH c AS MATERIALIZED (
               SELECT item, count, id FROM termbase_data.candidate, termbase_data.items(context_words)
               WHERE version_id = $1 AND term_id = $2
           ), w AS MATERIALIZED (
               SELECT term_id, weight FROM termbase_data.context_word
               WHERE version_id = $1 AND term_id = ANY(ARRAY(SELECT id FROM c))
           )
           SELECT c.item AS "word!", c.count AS "frequency!", coalesce(w.weight, 0) AS "weight!"
           FROM c LEFT JOIN w ON w.term_id = c.id
           ORDER BY c.count * w.weight DESC NULLS LAST, c.count DESC, c.item COLLATE "C""#,
        version.id.get(),
        id.get()
    );
    let context_terms = sqlx::query_as!(
        ContextTerm,
        r#"SELECT item AS "context_term!", count AS "frequency!", similarity AS "similarity!"
           FROM termbase_data.context_terms_of($1, $2)
           ORDER BY similarity DESC, count DESC, item COLLATE "C""#,
        version.id.get(),
        id.get()
    );
    let thesaurus_matches = sqlx::query_as!(
        ThesaurusMatch,
        r#"SELECT thesaurus AS "thesaurus!", concept AS "concept!", label AS "label!",
               exact AS "exact!", coalesce(kind, CASE WHEN exact THEN 'label' ELSE 'head' END) AS "kind!"
           FROM termbase_data.candidate,
               unnest(match_thesauri, match_concepts, match_labels, match_exact, match_kinds)
                   AS m (thesaurus, concept, label, exact, kind)
           WHERE version_id = $1 AND term_id = $2"#,
        version.id.get(),
        id.get()
    );
    Ok(Some(TermEvidence {
        thesaurus_matches: thesaurus_matches.fetch_all(&mut *connection).await?,
        frequency: candidate.frequency,
        length: candidate.length,
        c_value: candidate.c_value,
        scores: scores.fetch_optional(&mut *connection).await?,
        context_words: context_words.fetch_all(&mut *connection).await?,
        context_terms: context_terms.fetch_all(&mut *connection).await?,
        containers: containers(db, version, id).await?,
    }))
}

/// Returns the longer candidates that a term is nested in, the greatest contribution first.
pub(crate) async fn containers(
    db: &mut Database,
    version: &Version,
    id: TermId,
) -> DbResult<Vec<Container>> {
    let containers = sqlx::query_as!(
        Container,
        r#"SELECT item AS "container!", count AS "contribution!"
           FROM termbase_data.candidate, termbase_data.items(containers)
           WHERE version_id = $1 AND term_id = $2
           ORDER BY count DESC, item COLLATE "C""#,
        version.id.get(),
        id.get()
    );
    Ok(containers.fetch_all(&mut db.connection).await?)
}

/// Returns the score's parts, greatest contribution first. There are none if it is the NC-value.
pub(crate) async fn score_parts(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
    id: TermId,
) -> DbResult<Vec<ScorePart>> {
    let parts = sqlx::query_as!(
        ScorePart,
        r#"SELECT evidence AS "evidence!", value, average, contribution AS "contribution!"
           FROM termbase.score_parts WHERE corpus = $1 AND version = $2 AND term_id = $3
           ORDER BY contribution DESC, evidence"#,
        corpus.name,
        version.number,
        id.get()
    );
    Ok(parts.fetch_all(&mut db.connection).await?)
}

#[derive(Serialize)]
pub(crate) struct VariantRow {
    pub variant: String,
    pub kind: String,
    pub frequency: i32,
    pub merged: bool,
}

/// Returns a term's variants: merged before linked ones, then the commonest first.
pub(crate) async fn variants(
    db: &mut Database,
    version: &Version,
    id: TermId,
) -> DbResult<Vec<VariantRow>> {
    let all = sqlx::query_as!(
        VariantRow,
        r#"SELECT variant AS "variant!", kind AS "kind!", frequency AS "frequency!", merged AS "merged!"
           FROM (
               SELECT variant, kind, frequency, merged FROM termbase_data.spelling
               WHERE version_id = $1 AND term_id = $2
               UNION ALL
               SELECT term, 'label', label_frequency, true FROM termbase_data.candidate
               WHERE version_id = $1 AND term_id = $2 AND label_frequency IS NOT NULL
           ) v
           ORDER BY merged DESC, frequency DESC, variant COLLATE "C""#,
        version.id.get(),
        id.get()
    );
    Ok(all.fetch_all(&mut db.connection).await?)
}
