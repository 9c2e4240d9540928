//! All that a version holds about one term.

use serde::Serialize;

use super::{Corpus, Result, Store, Version};

pub(crate) struct Evidence {
    pub frequency: i32,
    pub length: i32,
    pub c_value: f64,
    /// `None` for a candidate that was not kept.
    pub scores: Option<Scores>,
    /// These three come with the most telling first.
    pub containers: Vec<Container>,
    pub context_words: Vec<ContextWord>,
    pub context_terms: Vec<ContextTerm>,
    pub thesaurus_matches: Vec<ThesaurusMatch>,
}

#[derive(Serialize)]
pub(crate) struct Scores {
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
}

#[derive(Serialize)]
pub(crate) struct Example {
    pub document: String,
    pub title: Option<String>,
    pub left_context: String,
    pub occurrence: String,
    pub right_context: String,
}

#[derive(Serialize)]
pub(crate) struct ReviewerVerdict {
    pub reviewer: String,
    pub verdict: String,
    pub r#final: bool,
    pub note: Option<String>,
    pub imported: bool,
}

impl Store {
    /// `None` when the term is not a candidate in this version.
    pub(crate) async fn evidence(
        &mut self,
        version: &Version,
        id: i64,
    ) -> Result<Option<Evidence>> {
        let connection = &mut self.connection;
        let candidate = sqlx::query!(
            "SELECT frequency, length, c_value FROM termbase_data.candidate
             WHERE version_id = $1 AND term_id = $2",
            version.id,
            id
        );
        let Some(candidate) = candidate.fetch_optional(&mut *connection).await? else {
            return Ok(None);
        };
        let scores = sqlx::query_as!(
            Scores,
            "SELECT rank, score, document_frequency, context_factor, nc_value, syntactic,
                 terminological, semantic, snc_value
             FROM termbase_data.score WHERE version_id = $1 AND term_id = $2",
            version.id,
            id
        );
        let containers = sqlx::query_as!(
            Container,
            r#"SELECT item AS "container!", count AS "contribution!"
               FROM termbase_data.candidate, termbase_data.items(containers)
               WHERE version_id = $1 AND term_id = $2
               ORDER BY count DESC, item COLLATE "C""#,
            version.id,
            id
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
            version.id,
            id
        );
        let context_terms = sqlx::query_as!(
            ContextTerm,
            r#"SELECT item AS "context_term!", count AS "frequency!", similarity AS "similarity!"
               FROM termbase_data.candidate, termbase_data.items(context_terms)
               WHERE version_id = $1 AND term_id = $2
               ORDER BY similarity DESC, count DESC, item COLLATE "C""#,
            version.id,
            id
        );
        let thesaurus_matches = sqlx::query_as!(
            ThesaurusMatch,
            r#"SELECT thesaurus AS "thesaurus!", concept AS "concept!", label AS "label!",
                   exact AS "exact!"
               FROM termbase_data.candidate,
                   unnest(match_thesauri, match_concepts, match_labels, match_exact)
                       AS m (thesaurus, concept, label, exact)
               WHERE version_id = $1 AND term_id = $2"#,
            version.id,
            id
        );
        Ok(Some(Evidence {
            thesaurus_matches: thesaurus_matches.fetch_all(&mut *connection).await?,
            frequency: candidate.frequency,
            length: candidate.length,
            c_value: candidate.c_value,
            scores: scores.fetch_optional(&mut *connection).await?,
            containers: containers.fetch_all(&mut *connection).await?,
            context_words: context_words.fetch_all(&mut *connection).await?,
            context_terms: context_terms.fetch_all(&mut *connection).await?,
        }))
    }

    /// From what raised it most to what lowered it most. None where the score is the NC-value.
    pub(crate) async fn score_parts(
        &mut self,
        corpus: &Corpus,
        version: &Version,
        id: i64,
    ) -> Result<Vec<ScorePart>> {
        let parts = sqlx::query_as!(
            ScorePart,
            r#"SELECT evidence AS "evidence!", value, average, contribution AS "contribution!"
               FROM termbase.score_parts WHERE corpus = $1 AND version = $2 AND term_id = $3
               ORDER BY contribution DESC, evidence"#,
            corpus.name,
            version.number,
            id
        );
        Ok(parts.fetch_all(&mut self.connection).await?)
    }

    /// Up to `limit` occurrences in the latest version.
    pub(crate) async fn examples(
        &mut self,
        corpus: &Corpus,
        term: &str,
        limit: i32,
    ) -> Result<Vec<Example>> {
        let examples = sqlx::query_as!(
            Example,
            r#"SELECT document AS "document!", title, left_context AS "left_context!",
                   occurrence AS "occurrence!", right_context AS "right_context!"
               FROM termbase.concordance($1, $2, $3)"#,
            corpus.name,
            term,
            limit
        );
        Ok(examples.fetch_all(&mut self.connection).await?)
    }

    /// A term's combined verdict, and the standing verdicts behind it.
    pub(crate) async fn verdicts_on(
        &mut self,
        corpus: &Corpus,
        id: i64,
    ) -> Result<(Option<String>, Vec<ReviewerVerdict>)> {
        let combined = sqlx::query_scalar!(
            r#"SELECT verdict AS "verdict!" FROM termbase_data.combined_verdict
               WHERE corpus_id = $1 AND term_id = $2"#,
            corpus.id,
            id
        );
        let standing = sqlx::query_as!(
            ReviewerVerdict,
            r#"SELECT reviewer AS "reviewer!", verdict AS "verdict!", final AS "final!", note,
                   imported AS "imported!"
               FROM termbase_data.standing_verdict WHERE corpus_id = $1 AND term_id = $2
               ORDER BY verdict_id"#,
            corpus.id,
            id
        );
        Ok((
            combined.fetch_optional(&mut self.connection).await?,
            standing.fetch_all(&mut self.connection).await?,
        ))
    }
}
