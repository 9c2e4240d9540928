//! One reviewer's work on the review page: taking it back, and counting it.

use serde::Serialize;
use sqlx::Connection;

use super::current_verdicts::{combine, hold_latest_version};
use super::{Corpus, Found, Result, Store};

#[derive(Serialize)]
pub(crate) struct OwnTally {
    /// The terms on which the reviewer has a standing verdict.
    pub judged: i64,
    /// Whether they accepted each of the last that they accepted or rejected, oldest first.
    pub recent: Vec<bool>,
}

impl Store {
    /// Gives again, as `submission`, what the reviewer had said on the terms of `undone` before it.
    /// Returns those terms.
    pub(crate) async fn undo_submission(
        &mut self,
        corpus: &Corpus,
        reviewer: &str,
        undone: &str,
        submission: &str,
    ) -> Result<Vec<Found>> {
        let mut transaction = self.connection.begin().await?;
        hold_latest_version(&mut transaction, corpus).await?;
        let terms = sqlx::query_file_as!(
            Found,
            "src/store/undo.sql",
            corpus.id,
            reviewer,
            undone,
            submission
        );
        let terms = terms.fetch_all(&mut *transaction).await?;
        let ids = Vec::from_iter(terms.iter().map(|term| term.id));
        combine(&mut transaction, corpus, &ids).await?;
        transaction.commit().await?;
        Ok(terms)
    }

    /// The string that gave a term of any version its id.
    pub(crate) async fn string_of(&mut self, corpus: &Corpus, id: i64) -> Result<Option<String>> {
        let string = sqlx::query_scalar!(
            "SELECT term FROM termbase_data.term WHERE corpus_id = $1 AND term_id = $2",
            corpus.id,
            id
        );
        Ok(string.fetch_optional(&mut self.connection).await?)
    }

    pub(crate) async fn own_tally(
        &mut self,
        corpus: &Corpus,
        reviewer: &str,
        recent: i64,
    ) -> Result<OwnTally> {
        let tally = sqlx::query_as!(
            OwnTally,
            r#"WITH own AS (
                   SELECT verdict, verdict_id FROM termbase_data.standing_verdict
                   WHERE corpus_id = $1 AND reviewer = $2 AND NOT imported
               ), recent AS (
                   SELECT * FROM own WHERE verdict <> 'unsure' ORDER BY verdict_id DESC LIMIT $3
               )
               SELECT (SELECT count(*) FROM own) AS "judged!",
                   ARRAY(SELECT verdict = 'accepted' FROM recent ORDER BY verdict_id) AS "recent!""#,
            corpus.id,
            reviewer,
            recent
        );
        Ok(tally.fetch_one(&mut self.connection).await?)
    }
}
