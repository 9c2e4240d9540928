//! Advisory locks. Readers take none.
//!
//! Whoever holds several takes them in the order in which [`Lock`] lists them, so none can deadlock.

use std::time::{Duration, Instant};

use sqlx::{Connection, PgConnection, PgTransaction};

use super::{Corpus, Result, Store};

/// Long enough for the server to notice that the last holder was killed.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(super) enum Lock {
    Migrate,
    /// Held for a whole refresh of this corpus, on the connection that publishes.
    Refresh(i64),
    /// Held by a refresh's second connection, whose last COPY may outlive a killed client.
    Detail(i64),
    /// Held by each transaction that changes this corpus's sources, files or documents.
    Documents(i64),
    /// Held to replace one of this corpus's thesauri, and by a refresh while it reads them.
    Thesauri(i64),
    /// Held by each transaction that changes this corpus's entries.
    Entries(i64),
}

impl Lock {
    fn key(self) -> i64 {
        let (kind, corpus) = match self {
            Self::Migrate => (0, 0),
            Self::Refresh(corpus) => (1, corpus),
            Self::Detail(corpus) => (2, corpus),
            Self::Documents(corpus) => (3, corpus),
            Self::Thesauri(corpus) => (4, corpus),
            Self::Entries(corpus) => (5, corpus),
        };
        // "tb" keeps them apart from the locks of other programs in the same database. The view `runs`
        // knows the key of the refresh lock.
        i64::from_be_bytes([b't', b'b', kind, 0, 0, 0, 0, 0]) | corpus
    }

    /// `false` when someone else has it. Since it never waits, it may be taken out of order.
    pub(super) async fn try_until_commit(self, transaction: &mut PgConnection) -> Result<bool> {
        let lock = sqlx::query_scalar!(
            r#"SELECT pg_try_advisory_xact_lock($1) AS "ok!""#,
            self.key()
        );
        Ok(lock.fetch_one(transaction).await?)
    }

    pub(super) async fn until_commit(self, transaction: &mut PgConnection) -> Result<()> {
        let lock = sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", self.key());
        lock.execute(transaction).await?;
        Ok(())
    }
}

impl Store {
    /// Begins a transaction that may change the corpus's sources, files or documents.
    pub(super) async fn change_documents(&mut self, corpus: &Corpus) -> Result<PgTransaction<'_>> {
        let mut transaction = self.connection.begin().await?;
        (Lock::Documents(corpus.id).until_commit(&mut transaction)).await?;
        Ok(transaction)
    }

    /// Takes a corpus's refresh lock. `false` means that another refresh has it.
    pub(crate) async fn lock_for_refresh(&mut self, corpus_id: i64) -> Result<bool> {
        let started = Instant::now();
        loop {
            let key = Lock::Refresh(corpus_id).key();
            let attempt = sqlx::query_scalar!(r#"SELECT pg_try_advisory_lock($1) AS "ok!""#, key);
            let locked = attempt.fetch_one(&mut self.connection).await?;
            if locked || started.elapsed() >= PATIENCE {
                return Ok(locked);
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    pub(crate) async fn unlock_after_refresh(&mut self, corpus_id: i64) -> Result<()> {
        let key = Lock::Refresh(corpus_id).key();
        let unlock = sqlx::query!("SELECT FROM pg_advisory_unlock($1)", key);
        unlock.execute(&mut self.connection).await?;
        Ok(())
    }
}
