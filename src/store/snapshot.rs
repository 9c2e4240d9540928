//! A transaction that sees the whole database as of one moment.
//!
//! Citus has no snapshot across servers: each takes its own when the transaction first reaches it.
//! So writes to the shards are held up until all have been reached. Reference tables are read on
//! the coordinator alone, and verdicts never wait.

use sqlx::{Connection, PgConnection, PgTransaction};

use super::distribution::sharded_tables;
use super::{Error, LOCK_NOT_AVAILABLE, Result, Store, code, execute};

const BEGIN: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY";

impl Store {
    /// Also returns the [tables that are sharded](sharded_tables).
    pub(super) async fn begin_snapshot(&mut self) -> Result<(PgTransaction<'_>, Vec<String>)> {
        let sharded = sharded_tables(&mut self.connection).await?;
        if sharded.is_empty() {
            return Ok((self.connection.begin_with(BEGIN).await?, sharded));
        }
        let mut holder = self.server.connect().await?;
        hold_writes(&mut holder, &sharded).await?;
        check_recovered(&mut holder).await?;
        let mut transaction = self.connection.begin_with(BEGIN).await?;
        // A second connection to a worker would have a later snapshot.
        let one_each = "SET LOCAL citus.multi_shard_modify_mode = sequential;
            SET LOCAL citus.select_opens_transaction_block = on";
        execute(&mut transaction, one_each).await?;
        for table in &sharded {
            execute(&mut transaction, &format!("SELECT FROM {table} LIMIT 1")).await?;
        }
        // This fails if the locks were lost meanwhile.
        execute(&mut holder, "COMMIT").await?;
        holder.close().await?;
        Ok((transaction, sharded))
    }
}

/// Begins a transaction that no write to `tables` overlaps. It waits for a table only while it
/// holds no other, so that it cannot deadlock with a writer.
async fn hold_writes(connection: &mut PgConnection, tables: &[String]) -> Result<()> {
    let mut awaited = &tables[0];
    'again: loop {
        execute(connection, &format!("BEGIN; LOCK {awaited} IN SHARE MODE")).await?;
        for table in tables {
            match execute(connection, &format!("LOCK {table} IN SHARE MODE NOWAIT")).await {
                Err(Error::Database(cause))
                    if code(&cause).as_deref() == Some(LOCK_NOT_AVAILABLE) =>
                {
                    execute(connection, "ROLLBACK").await?;
                    awaited = table;
                    continue 'again;
                }
                locked => locked?,
            }
        }
        return Ok(());
    }
}

/// A worker that was cut off during a commit lacks its part until Citus has caught up with it.
async fn check_recovered(connection: &mut PgConnection) -> Result<()> {
    let behind = sqlx::query_scalar::<_, String>(
        "SELECT nodename || ':' || nodeport FROM run_command_on_workers($$
             SELECT count(*) FROM pg_prepared_xacts
             WHERE database = current_database()
                 AND prepared < greatest(pg_postmaster_start_time(), now() - interval '5 seconds')
         $$) WHERE NOT success OR result <> '0'",
    );
    match behind.fetch_optional(connection).await? {
        Some(worker) => Err(Error::Refused(format!(
            "the worker {worker} is down or has yet to finish an interrupted commit; try again a \
             minute after it is back"
        ))),
        None => Ok(()),
    }
}
