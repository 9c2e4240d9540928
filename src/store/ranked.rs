//! A whole version at once, and what has been judged since a moment, for a list kept in memory.

use super::{Corpus, Result, Store, Verdict, Version};

pub(crate) struct RankedTerm {
    pub term_id: i64,
    /// The term whose verdict it has: itself, unless the latest version has merged it into another.
    pub judged_as: i64,
    pub term: String,
    /// Its other spellings and its acronyms, one a line.
    pub other_names: String,
    /// The terms that it is only linked to, one a line.
    pub links: String,
    /// Whether no earlier version had it.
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

/// The end of a corpus's verdict history.
pub(crate) struct HistoryEnd {
    /// The rows of the whole history.
    pub length: i64,
    /// These two are parallel. The terms are those of the latest version.
    pub verdict_ids: Vec<i64>,
    pub term_ids: Vec<i64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Combined {
    pub term_id: i64,
    pub verdict: Verdict,
    pub disputed: bool,
}

impl Store {
    pub(crate) async fn ranked_terms(
        &mut self,
        corpus: &Corpus,
        version: &Version,
        latest: &Version,
    ) -> Result<Vec<RankedTerm>> {
        let terms = sqlx::query_as!(
            RankedTerm,
            r#"SELECT s.term_id, coalesce(a.term_id, s.term_id) AS "judged_as!",
                   s.term, concat_ws(E'\n', nullif(t.term, s.term), v.names) AS "other_names!",
                   coalesce(v.links, '') AS "links!",
                   s.first_version_id = $2 AS "is_new!", score, c_value, nc_value, snc_value,
                   s.frequency, document_frequency, rank, c_rank, nc_rank, snc_rank, frequency_rank
               FROM termbase_data.score s
               JOIN termbase_data.term t ON (t.corpus_id, t.term_id) = ($3, s.term_id)
               LEFT JOIN termbase_data.alias a ON (a.version_id, a.variant_id) = ($1, s.term_id)
               LEFT JOIN (
                   SELECT term_id, string_agg(variant, E'\n') FILTER (WHERE merged OR kind = 'acronym') AS names,
                       string_agg(variant, E'\n') FILTER (WHERE NOT merged) AS links
                   FROM termbase_data.spelling WHERE version_id = $2
                   GROUP BY term_id
               ) v ON v.term_id = s.term_id
               WHERE s.version_id = $2"#,
            latest.id,
            version.id,
            corpus.id
        );
        Ok(terms.fetch_all(&mut self.connection).await?)
    }

    /// The verdicts with ids above `after`.
    pub(crate) async fn history_end(&mut self, corpus: &Corpus, after: i64) -> Result<HistoryEnd> {
        let end = sqlx::query_as!(
            HistoryEnd,
            r#"SELECT count(*) AS "length!",
                   coalesce(array_agg(verdict_id) FILTER (WHERE verdict_id > $2), '{}') AS "verdict_ids!",
                   coalesce(array_agg(coalesce((
                       SELECT a.term_id FROM termbase_data.alias a
                       WHERE (a.version_id, a.variant_id) = (c.latest_version_id, v.term_id) LIMIT 1
                   ), v.term_id)) FILTER (WHERE verdict_id > $2), '{}') AS "term_ids!"
               FROM termbase_data.verdict v JOIN termbase_data.corpus c USING (corpus_id)
               WHERE corpus_id = $1"#,
            corpus.id,
            after
        );
        Ok(end.fetch_one(&mut self.connection).await?)
    }

    /// Of those of `terms` that have a verdict.
    pub(crate) async fn combined_verdicts(
        &mut self,
        corpus: &Corpus,
        terms: &[i64],
    ) -> Result<Vec<Combined>> {
        let verdicts = sqlx::query_as!(
            Combined,
            r#"SELECT term_id AS "term_id!", verdict AS "verdict!: _", disputed AS "disputed!"
               FROM termbase_data.combined_verdict WHERE corpus_id = $1 AND term_id = ANY($2)"#,
            corpus.id,
            terms
        );
        Ok(verdicts.fetch_all(&mut self.connection).await?)
    }
}
