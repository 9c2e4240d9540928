//! The verdict history, which only grows. The view `combined_verdict` has the rule that combines it.

use super::{Corpus, Listing, Result, Store, Version, term_id};
use crate::extract::Judgements;

#[derive(Clone, Copy, Debug, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum Verdict {
    Accepted,
    Rejected,
    Unsure,
}

pub(crate) struct NewVerdict {
    /// `None` withdraws the reviewer's earlier verdict.
    pub verdict: Option<Verdict>,
    pub reviewer: String,
    pub note: Option<String>,
    pub is_final: bool,
}

/// An accepted or rejected term, with its places in a version.
pub(crate) struct JudgedTerm {
    pub term: String,
    pub accepted: bool,
    pub c_rank: i32,
    pub nc_rank: i32,
}

impl Store {
    /// Records one verdict on each of `terms`, all or none.
    pub(crate) async fn add_verdicts(
        &mut self,
        corpus: &Corpus,
        terms: &[String],
        new: &NewVerdict,
    ) -> Result<()> {
        let ids: Vec<i64> = terms.iter().map(|term| term_id(term)).collect();
        sqlx::query!(
            "INSERT INTO termbase_data.verdict
                 (corpus_id, term_id, term, verdict, final, reviewer, note)
             SELECT $1, term_id, term, $4, $5, $6, $7
             FROM unnest($2::int8[], $3::text[]) AS judged (term_id, term)",
            corpus.id,
            &ids,
            terms,
            new.verdict as _,
            new.is_final,
            new.reviewer,
            new.note
        )
        .execute(&mut self.connection)
        .await?;
        Ok(())
    }

    pub(crate) async fn judgements(&mut self, corpus: &Corpus) -> Result<Judgements> {
        let rows = sqlx::query!(
            r#"SELECT term AS "term!", verdict = 'accepted' AS "accepted!"
               FROM termbase_data.combined_verdict WHERE corpus_id = $1 AND verdict <> 'unsure'"#,
            corpus.id
        );
        let rows = rows.fetch_all(&mut self.connection).await?;
        Ok(Judgements(
            rows.into_iter()
                .map(|row| (row.term, row.accepted))
                .collect(),
        ))
    }

    pub(crate) async fn judged_terms(
        &mut self,
        corpus: &Corpus,
        version: &Version,
    ) -> Result<Vec<JudgedTerm>> {
        let judged = sqlx::query_as!(
            JudgedTerm,
            r#"SELECT term AS "term!", verdict = 'accepted' AS "accepted!", c_rank, nc_rank
               FROM termbase_data.combined_verdict JOIN termbase_data.score USING (term_id)
               WHERE corpus_id = $1 AND version_id = $2 AND verdict <> 'unsure'"#,
            corpus.id,
            version.id
        );
        Ok(judged.fetch_all(&mut self.connection).await?)
    }

    /// The combined verdict on each of `terms`, judged or not, in their order.
    pub(crate) async fn list_verdicts_on(
        &mut self,
        corpus: &Corpus,
        terms: &[String],
    ) -> Result<Listing> {
        let sql = "
            SELECT $1 AS corpus, term, termbase.term_id(term), verdict,
                coalesce(disputed, false) AS disputed, decided_at
            FROM unnest($2) WITH ORDINALITY AS asked (term, position)
            LEFT JOIN (SELECT * FROM termbase.verdicts WHERE corpus = $1) judged USING (term)
            ORDER BY position";
        self.list(sql, |query| query.bind(&corpus.name).bind(terms))
            .await
    }

    pub(crate) async fn list_verdicts(&mut self, corpus: &Corpus) -> Result<Listing> {
        let sql = r#"SELECT * FROM termbase.verdicts WHERE corpus = $1 ORDER BY term COLLATE "C""#;
        self.list(sql, |query| query.bind(&corpus.name)).await
    }

    /// The history of `terms`, or of every term when there are none, oldest first.
    pub(crate) async fn list_verdict_history(
        &mut self,
        corpus: &Corpus,
        terms: &[String],
    ) -> Result<Listing> {
        let sql = "
            SELECT * FROM termbase.verdict_history
            WHERE corpus = $1 AND (cardinality($2) = 0 OR term = ANY($2))
            ORDER BY verdict_id";
        self.list(sql, |query| query.bind(&corpus.name).bind(terms))
            .await
    }
}
