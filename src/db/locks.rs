//! PostgreSQL advisory locks. Only writers take them.
//!
//! To avoid deadlocks, a session takes locks in the order in which [`Lock`] lists them.

use std::time::{Duration, Instant};

use sqlx::PgConnection;

use super::error::{DbError, DbResult, LOCK_NOT_AVAILABLE};
use super::id::{CorpusId, TerminologyId};
use super::script::execute;
use crate::error::ErrorKind;

/// How long to retry a lock: long enough for the server to notice that its holder was killed.
const RETRY_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub(crate) enum Lock {
    Migrate,
    /// Held for a whole refresh of this corpus, on the connection that publishes.
    Refresh(CorpusId),
    /// Held by a refresh's second connection, whose last COPY may outlive a killed client.
    Detail(CorpusId),
    /// Held by each transaction that changes this corpus's sources, files or documents.
    Documents(CorpusId),
    /// Held to replace one of this corpus's thesauri, and by a refresh while it reads them.
    Thesauri(CorpusId),
    /// Held by each transaction in which a person changes this terminology's concepts.
    Concepts(TerminologyId),
    /// Shared by transactions that write this corpus's verdicts, and exclusive to publish a
    /// version. The SQL function `hold_latest_version` hard-codes its key.
    Verdicts(CorpusId),
}

impl Lock {
    fn kind_and_corpus(self) -> (u8, Option<CorpusId>) {
        match self {
            Self::Migrate => (0, None),
            Self::Refresh(corpus) => (1, Some(corpus)),
            Self::Detail(corpus) => (2, Some(corpus)),
            Self::Documents(corpus) => (3, Some(corpus)),
            Self::Thesauri(corpus) => (4, Some(corpus)),
            Self::Concepts(_) => (5, None),
            Self::Verdicts(corpus) => (6, Some(corpus)),
        }
    }

    pub(crate) fn key(self) -> i64 {
        let (kind, corpus) = self.kind_and_corpus();
        let id = match self {
            Self::Concepts(terminology) => terminology.get(),
            _ => corpus.map_or(0, CorpusId::get),
        };
        // The prefix "tb" avoids the keys of other programs in the same database. The view `runs`
        // hard-codes the key of the refresh lock.
        i64::from_be_bytes([b't', b'b', kind, 0, 0, 0, 0, 0]) | id
    }

    /// Takes the lock if it is free. This never waits, so it may ignore the lock order.
    pub(super) async fn try_acquire(self, transaction: &mut PgConnection) -> DbResult<bool> {
        let lock = sqlx::query_scalar!(
            r#"SELECT pg_try_advisory_xact_lock($1) AS "ok!""#,
            self.key()
        );
        Ok(lock.fetch_one(transaction).await?)
    }

    /// Polls for the lock briefly, so that nobody queues behind it. Returns `false` on timeout.
    pub(crate) async fn acquire_with_timeout(
        self,
        transaction: &mut PgConnection,
    ) -> DbResult<bool> {
        retry_briefly(async || self.try_acquire(transaction).await).await
    }

    /// Waits for the lock, which lasts until the transaction ends. Fails if the corpus was dropped.
    pub(crate) async fn acquire(self, transaction: &mut PgConnection) -> DbResult<()> {
        let lock = sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", self.key());
        lock.execute(&mut *transaction).await?;
        match self.kind_and_corpus() {
            (_, Some(corpus)) => require_corpus(transaction, corpus).await,
            (_, None) => Ok(()),
        }
    }

    /// Waits for the lock, which lasts until the connection ends.
    pub(crate) async fn acquire_for_session(self, connection: &mut PgConnection) -> DbResult<()> {
        let lock = sqlx::query!("SELECT FROM pg_advisory_lock($1)", self.key());
        lock.execute(&mut *connection).await?;
        // The session has the lock now, so this only checks that the corpus still exists.
        self.acquire(connection).await
    }
}

/// Calls `try_lock` until it returns `true` or `RETRY_TIMEOUT` has passed.
pub(crate) async fn retry_briefly(
    mut try_lock: impl AsyncFnMut() -> DbResult<bool>,
) -> DbResult<bool> {
    let started = Instant::now();
    loop {
        let locked = try_lock().await?;
        if locked || started.elapsed() >= RETRY_TIMEOUT {
            return Ok(locked);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Locks the Citus reference tables that a transaction will change, after its advisory locks.
///
/// To change one, Citus locks it and then the table `corpus` that it refers to, until the commit.
/// A transaction that went on to a second would deadlock with a statement that has the second and
/// waits for `corpus`. An INSERT shares the lock on `corpus`, so two transactions that went on to an
/// UPDATE would deadlock too; an UPDATE of no row takes it whole from the start. Nor could it change
/// `corpus` after using several connections to one worker. On one server this does nothing.
pub(crate) async fn lock_reference_tables(
    transaction: &mut PgConnection,
    tables: &[&'static str],
) -> DbResult<()> {
    let mut names = Vec::from_iter(tables.iter().map(|name| format!("termbase_data.{name}")));
    names.sort();
    let lock = format!(
        "DO $$ BEGIN
             IF termbase_data.is_distributed() THEN
                 SET LOCAL citus.multi_shard_modify_mode = sequential;
                 LOCK {} IN SHARE ROW EXCLUSIVE MODE;
                 UPDATE termbase_data.corpus SET name = name WHERE corpus_id = 0;
             END IF;
         END $$",
        names.join(", ")
    );
    execute(transaction, &lock).await
}

/// Blocks refreshes and ingests until the commit, or fails if one is running. Returns the names of
/// the corpora. It also sets a short `lock_timeout`, since readers queue behind a waiting lock.
pub(super) async fn exclude_refreshes(transaction: &mut PgConnection) -> DbResult<Vec<String>> {
    let lock = "SET LOCAL lock_timeout = '5s'; LOCK termbase_data.corpus IN EXCLUSIVE MODE";
    execute(transaction, lock).await?;
    let corpora =
        sqlx::query!("SELECT corpus_id AS id, name FROM termbase_data.corpus ORDER BY name");
    let corpora = corpora.fetch_all(&mut *transaction).await?;
    for corpus in &corpora {
        for lock in [Lock::Refresh, Lock::Documents] {
            if !lock(corpus.id.into()).try_acquire(transaction).await? {
                let message = format!("\"{}\" is being refreshed; try again later", corpus.name);
                return Err(DbError::Refused(ErrorKind::Busy, message));
            }
        }
    }
    Ok(corpora.into_iter().map(|corpus| corpus.name).collect())
}

/// Replaces a lock timeout with an error that tells the user what to do.
pub(super) fn explain_lock_timeout(error: DbError) -> DbError {
    if !error.has_sqlstate(LOCK_NOT_AVAILABLE) {
        return error;
    }
    let message = "another session is using the database, perhaps in an open transaction; end it \
                   (pg_stat_activity lists them) and try again";
    DbError::Refused(ErrorKind::Busy, message.into())
}

/// Fails if the corpus no longer exists. Call it after taking one of its locks, which a drop may
/// have held until now: most tables have no foreign key to `corpus` that would stop orphan rows.
pub(crate) async fn require_corpus(
    connection: &mut PgConnection,
    corpus_id: CorpusId,
) -> DbResult<()> {
    let row = sqlx::query!(
        "SELECT FROM termbase_data.corpus WHERE corpus_id = $1",
        corpus_id.get()
    );
    let row = row.fetch_optional(connection).await?;
    row.map(drop).ok_or(DbError::CorpusDropped)
}
