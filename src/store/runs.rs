//! The log of refreshes, and what it says about a corpus's health.

use chrono::{DateTime, Utc};

use super::{Corpus, Result, Store};

#[derive(Clone, Copy, Debug, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum RunOutcome {
    Published,
    Unchanged,
    Failed,
}

#[derive(Default)]
pub(crate) struct RunCounts {
    pub files_read: usize,
    pub documents_loaded: usize,
    pub files_dropped: usize,
    pub files_skipped: usize,
}

pub(crate) struct Health {
    pub documents: i64,
    pub latest_version: Option<i32>,
    pub running: bool,
    /// These three describe the last run that has ended and was not turned away.
    pub last_run_at: Option<DateTime<Utc>>,
    pub last_outcome: Option<String>,
    pub last_problem: Option<String>,
    pub last_success_at: Option<DateTime<Utc>>,
    /// The source that has gone unread the longest, and since when.
    pub oldest_source: Option<String>,
    pub oldest_source_at: Option<DateTime<Utc>>,
    pub skipped_files: Vec<String>,
    /// The server's clock, which the other times come from.
    pub now: DateTime<Utc>,
}

impl Store {
    /// The caller holds the refresh lock, so any run that has not ended never will.
    pub(crate) async fn begin_run(&mut self, corpus: &Corpus, machine: &str) -> Result<i64> {
        let id = sqlx::query_scalar!(
            "WITH dead AS (
                 UPDATE termbase_data.run SET outcome = 'interrupted'
                 WHERE corpus_id = $1 AND outcome IS NULL
             )
             INSERT INTO termbase_data.run (corpus_id, machine) VALUES ($1, $2) RETURNING run_id",
            corpus.id,
            machine
        );
        Ok(id.fetch_one(&mut self.connection).await?)
    }

    pub(crate) async fn log_busy(&mut self, corpus: &Corpus, machine: &str) -> Result<()> {
        sqlx::query!(
            "INSERT INTO termbase_data.run (corpus_id, machine, outcome, started_at, finished_at)
             VALUES ($1, $2, 'busy', now(), now())",
            corpus.id,
            machine
        )
        .execute(&mut self.connection)
        .await?;
        Ok(())
    }

    pub(crate) async fn finish_run(
        &mut self,
        run_id: i64,
        outcome: RunOutcome,
        version: Option<i32>,
        counts: &RunCounts,
        problem: Option<&str>,
    ) -> Result<()> {
        // A commit whose answer was lost has published, whatever the client believes.
        sqlx::query!(
            "UPDATE termbase_data.run
             SET outcome = coalesce(outcome, $2), version = coalesce(version, $3),
                 finished_at = now(), files_read = $4, documents_loaded = $5,
                 files_dropped = $6, files_skipped = $7, problem = $8
             WHERE run_id = $1",
            run_id,
            outcome as _,
            version,
            counts.files_read as i32,
            counts.documents_loaded as i32,
            counts.files_dropped as i32,
            counts.files_skipped as i32,
            problem
        )
        .execute(&mut self.connection)
        .await?;
        Ok(())
    }

    pub(crate) async fn health(&mut self, corpus: &Corpus) -> Result<Health> {
        let health = sqlx::query_file_as!(Health, "src/store/health.sql", corpus.name);
        Ok(health.fetch_one(&mut self.connection).await?)
    }
}
