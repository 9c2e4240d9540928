//! Advisory locks. Readers take none.
//!
//! Whoever holds several takes them in the order in which [`Lock`] lists them, so none can deadlock.

use std::time::{Duration, Instant};

use sqlx::{Connection, PgConnection, PgTransaction, Row};

use super::corpora::check_exists;
use super::{Corpus, Error, LOCK_NOT_AVAILABLE, Result, Store, code, execute};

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
    /// Shared by the transactions that write this corpus's verdicts, and held to publish a version.
    /// The SQL function `hold_latest_version` knows its key.
    Verdicts(i64),
}

impl Lock {
    fn kind_and_corpus(self) -> (u8, Option<i64>) {
        match self {
            Self::Migrate => (0, None),
            Self::Refresh(corpus) => (1, Some(corpus)),
            Self::Detail(corpus) => (2, Some(corpus)),
            Self::Documents(corpus) => (3, Some(corpus)),
            Self::Thesauri(corpus) => (4, Some(corpus)),
            Self::Entries(corpus) => (5, Some(corpus)),
            Self::Verdicts(corpus) => (6, Some(corpus)),
        }
    }

    fn key(self) -> i64 {
        let (kind, corpus) = self.kind_and_corpus();
        // "tb" keeps them apart from the locks of other programs in the same database. The view `runs`
        // knows the key of the refresh lock.
        i64::from_be_bytes([b't', b'b', kind, 0, 0, 0, 0, 0]) | corpus.unwrap_or(0)
    }

    /// `false` when someone else has it. Since it never waits, it may be taken out of order.
    pub(super) async fn try_until_commit(self, transaction: &mut PgConnection) -> Result<bool> {
        let lock = sqlx::query_scalar!(
            r#"SELECT pg_try_advisory_xact_lock($1) AS "ok!""#,
            self.key()
        );
        Ok(lock.fetch_one(transaction).await?)
    }

    /// Tries for a few seconds, without making others queue behind it. `false` if that was in vain.
    pub(super) async fn patiently_until_commit(
        self,
        transaction: &mut PgConnection,
    ) -> Result<bool> {
        patiently(async || self.try_until_commit(transaction).await).await
    }

    /// Fails if its corpus has been dropped meanwhile.
    pub(super) async fn until_commit(self, transaction: &mut PgConnection) -> Result<()> {
        let lock = sqlx::query!("SELECT FROM pg_advisory_xact_lock($1)", self.key());
        lock.execute(&mut *transaction).await?;
        match self.kind_and_corpus() {
            (_, Some(corpus)) => check_exists(transaction, corpus).await,
            (_, None) => Ok(()),
        }
    }
}

async fn patiently(mut try_lock: impl AsyncFnMut() -> Result<bool>) -> Result<bool> {
    let started = Instant::now();
    loop {
        let locked = try_lock().await?;
        if locked || started.elapsed() >= PATIENCE {
            return Ok(locked);
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// For a transaction that will change several reference tables, after its advisory locks.
///
/// To change one, Citus locks it and then the table `corpus` that it refers to, until the commit.
/// A transaction that went on to a second would deadlock with a statement that has the second and
/// waits for `corpus`. An INSERT shares the lock on `corpus`, so two transactions that went on to an
/// UPDATE would deadlock too; an UPDATE of no row takes it whole from the start. Nor could it change
/// `corpus` after using several connections to one worker. On one server this does nothing.
pub(super) async fn lock_reference_tables(
    transaction: &mut PgConnection,
    tables: &[&'static str],
) -> Result<()> {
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

/// Keeps every refresh and load out until the commit, or fails if one is under way. From here on
/// the transaction does not wait long for a table, since readers would queue behind it.
pub(super) async fn exclude_refreshes(transaction: &mut PgConnection) -> Result<Vec<Corpus>> {
    let lock = "SET LOCAL lock_timeout = '5s'; LOCK termbase_data.corpus IN EXCLUSIVE MODE";
    execute(transaction, lock).await?;
    let corpora = sqlx::query_as!(
        Corpus,
        "SELECT corpus_id AS id, name FROM termbase_data.corpus ORDER BY name"
    );
    let corpora = corpora.fetch_all(&mut *transaction).await?;
    for Corpus { id, name } in &corpora {
        for lock in [Lock::Refresh(*id), Lock::Documents(*id)] {
            if !lock.try_until_commit(transaction).await? {
                let message = format!("\"{name}\" is being refreshed; try again later");
                return Err(Error::Refused(message));
            }
        }
    }
    Ok(corpora)
}

/// Says what to do when a table could not be locked in time.
pub(super) fn in_use(error: Error) -> Error {
    match error {
        Error::Database(cause) if code(&cause).as_deref() == Some(LOCK_NOT_AVAILABLE) => {
            Error::Refused(
                "another session is using the database, perhaps in an open transaction; end it \
             (pg_stat_activity lists them) and try again"
                    .into(),
            )
        }
        error => error,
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
        self.check_own_session().await?;
        let key = Lock::Refresh(corpus_id).key();
        patiently(async || {
            let attempt = sqlx::query_scalar!(r#"SELECT pg_try_advisory_lock($1) AS "ok!""#, key);
            Ok(attempt.fetch_one(&mut self.connection).await?)
        })
        .await
    }

    /// A pooler in transaction mode would pass a session's lock on to other clients. It shows itself
    /// by giving a second connection the session that it has just taken back from this one.
    async fn check_own_session(&mut self) -> Result<()> {
        let session = async |connection: &mut PgConnection| {
            let row = sqlx::raw_sql("SELECT pg_backend_pid()").fetch_one(connection);
            row.await?.try_get::<i32, _>(0)
        };
        let mut second = self.server.connect().await?;
        let is_shared = session(&mut self.connection).await? == session(&mut second).await?;
        second.close().await?;
        match is_shared {
            true => Err(Error::SharedSession),
            false => Ok(()),
        }
    }

    pub(crate) async fn unlock_after_refresh(&mut self, corpus_id: i64) -> Result<()> {
        let key = Lock::Refresh(corpus_id).key();
        let unlock = sqlx::query!("SELECT FROM pg_advisory_unlock($1)", key);
        unlock.execute(&mut self.connection).await?;
        Ok(())
    }
}
