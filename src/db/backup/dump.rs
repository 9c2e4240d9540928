//! The dump format: all tables except credentials and the cache, in COPY's portable text format.
//!
//! ```text
//! termbase backup, migration 5
//! table corpus corpus_id,name,…
//! rows…
//! \.
//! end
//! ```
//!
//! `pg_dump` would not do: it must be as new as the server that it reads, and what it writes may
//! not load into an older one. Here the migrations make the schema, and the file holds only data.

use std::io::{BufRead, BufReader, Read, Write};

use flate2::read::GzDecoder;
use futures_util::TryStreamExt;
use sqlx::{Connection, PgConnection};

use super::credentials;
use super::snapshot::begin_snapshot;
use crate::db::citus::layout::{distribute_tables, prepare_to_alter};
use crate::db::database::Database;
use crate::db::error::{DbError, DbResult};
use crate::db::grants::{grantees, set_access};
use crate::db::locks::{Lock, exclude_refreshes, explain_lock_timeout};
use crate::db::migrate::{apply_migrations, last_applied_migration, last_known_migration};
use crate::db::script::execute;
use crate::db::statistics::analyze_all;
use crate::error::ErrorKind;

const FIRST_LINE: &str = "termbase backup, migration ";
const FLUSH_BYTES: usize = 128 * 1024;
const MAX_HEADER_BYTES: u64 = 4096;

struct DumpedTable {
    name: String,
    columns: String,
    /// The other tables that its foreign keys name.
    refers_to: Vec<String>,
}

/// Writes a consistent snapshot without blocking other work. The tables come from the catalogue,
/// since the database may have an older release's schema.
pub(crate) async fn write_dump(db: &mut Database, out: &mut dyn Write) -> DbResult<()> {
    // A table that a migration or a restore rewrites looks empty to an earlier snapshot. The
    // lock must come before the snapshot, so another connection holds it.
    let mut lock_connection = db.config.connect().await?;
    let mut lock_transaction = lock_connection.begin().await?;
    execute(
        &mut lock_transaction,
        "SET LOCAL idle_in_transaction_session_timeout = 0",
    )
    .await?;
    Lock::Migrate.acquire(&mut lock_transaction).await?;

    let (mut transaction, sharded) = begin_snapshot(db).await?;
    writeln!(
        out,
        "{FIRST_LINE}{}",
        last_applied_migration(&mut transaction).await?
    )?;
    for DumpedTable { name, columns, .. } in tables(&mut transaction).await? {
        writeln!(out, "table {name} {columns}")?;
        let table = format!("termbase_data.{name}");
        // On Citus, only a query reads a reference table in the snapshot, and only a plain COPY
        // passes shards on without first collecting them.
        let copy = match sharded.contains(&table) {
            true => format!("COPY {table} ({columns}) TO STDOUT"),
            false => format!("COPY (SELECT {columns} FROM {table}) TO STDOUT"),
        };
        let mut rows = transaction.copy_out_raw(&copy).await?;
        while let Some(row) = rows.try_next().await? {
            out.write_all(&row)?;
        }
        writeln!(out, "\\.")?;
    }
    writeln!(out, "end")?;
    transaction.commit().await?;
    // This fails if the lock was lost meanwhile.
    lock_transaction.commit().await?;
    Ok(lock_connection.close().await?)
}

/// Replaces all data with a dump, in one transaction. Fails if there is data, unless `replace`.
pub(crate) async fn restore_dump(
    db: &mut Database,
    input: &mut dyn BufRead,
    replace: bool,
) -> DbResult<()> {
    let migration = (read_line(input)?.strip_prefix(FIRST_LINE))
        .and_then(|number| number.parse::<i64>().ok())
        .ok_or_else(|| DbError::BadBackup("it does not begin as one".into()))?;
    if migration > last_known_migration() {
        let message =
            "this backup was made by a newer release of termbase; restore it with that one";
        return Err(DbError::Refused(ErrorKind::Invalid, message.into()));
    }
    let mut transaction = db.connection.begin().await?;
    Lock::Migrate.acquire(&mut transaction).await?;
    let is_distributed = prepare_to_alter(&mut transaction).await?;
    clear(&mut transaction, replace)
        .await
        .map_err(explain_lock_timeout)?;
    let saved_grantees = grantees(&mut transaction).await?;
    let credentials = credentials::save_credentials(&mut transaction).await?;
    // An older backup is loaded into the schema that it was made with, and then migrated.
    let is_older = migration < last_known_migration();
    if is_older {
        execute(&mut transaction, include_str!("drop_schemas.sql")).await?;
        apply_migrations(&mut transaction, Some(migration)).await?;
        // Distribute before loading, since the rows may not fit on the coordinator.
        if is_distributed {
            distribute_tables(&mut transaction).await?;
        }
    }
    load_tables(&mut transaction, input).await?;
    execute(&mut transaction, include_str!("after_restore.sql")).await?;
    if is_older {
        apply_migrations(&mut transaction, None).await?;
        if is_distributed {
            distribute_tables(&mut transaction).await?;
        }
        for user in saved_grantees {
            set_access(&mut transaction, &user.name, Some(user.role)).await?;
        }
        credentials::restore_credentials(&mut transaction, &credentials).await?;
    }
    transaction.commit().await?;
    analyze_all(db).await;
    Ok(())
}

/// Whether a file begins as a gzipped dump does.
pub(crate) fn is_backup(file: impl Read) -> bool {
    read_line(&mut BufReader::new(GzDecoder::new(file)))
        .is_ok_and(|line| line.starts_with(FIRST_LINE))
}

/// Returns the tables to dump, sorted topologically by their foreign keys.
async fn tables(connection: &mut PgConnection) -> DbResult<Vec<DumpedTable>> {
    let all = sqlx::query_as!(
        DumpedTable,
        r#"SELECT relname::text AS "name!", (
               SELECT string_agg(quote_ident(attname), ',' ORDER BY attnum) FROM pg_attribute
               WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
           ) AS "columns!", ARRAY(
               SELECT parent.relname::text FROM pg_constraint JOIN pg_class parent ON parent.oid = confrelid
               WHERE conrelid = c.oid AND confrelid <> c.oid
           ) AS "refers_to!"
           FROM pg_class c
           WHERE relnamespace = 'termbase_data'::regnamespace AND relkind = 'r'
               AND relname NOT IN ('migrations', 'credential', 'sign_in', 'cache')
           ORDER BY relname"#
    );
    let (mut waiting, mut sorted) = (all.fetch_all(connection).await?, Vec::new());
    while !waiting.is_empty() {
        let is_waiting = |name: &String| waiting.iter().any(|table| table.name == *name);
        let is_ready = |table: &DumpedTable| !table.refers_to.iter().any(is_waiting);
        let next = waiting.iter().position(is_ready).ok_or_else(|| {
            let message = "the foreign keys in termbase_data form a cycle, which no restore could \
                load; drop any that you have added";
            DbError::Refused(ErrorKind::Database, message.into())
        })?;
        sorted.push(waiting.remove(next));
    }
    Ok(sorted)
}

/// Truncates the tables, which keeps users' grants and their own views.
async fn clear(connection: &mut PgConnection, replace: bool) -> DbResult<()> {
    let all = tables(connection).await?;
    let names = Vec::from_iter(
        all.iter()
            .map(|table| format!("termbase_data.{}", table.name)),
    )
    .join(", ");
    // A refresh or load that went on afterwards would write its rows into the restored data.
    let corpora = exclude_refreshes(connection).await?;
    if !corpora.is_empty() && !replace {
        return Err(DbError::Refused(
            ErrorKind::Conflict,
            format!(
                "this database is not empty: it has \"{}\"; give --replace to overwrite all of it, \
             verdicts included",
                corpora.join("\", \"")
            ),
        ));
    }
    execute(
        connection,
        &format!("TRUNCATE {names}, termbase_data.cache"),
    )
    .await
}

async fn load_tables(connection: &mut PgConnection, input: &mut dyn BufRead) -> DbResult<()> {
    let damaged = |cause: &str| DbError::BadBackup(cause.into());
    let mut remaining = tables(connection).await?;
    loop {
        let line = read_line(input)?;
        if line == "end" && remaining.is_empty() {
            // Reading on to the end makes a decompressor check its checksum.
            return match read_line(input)?.as_str() {
                "" => Ok(()),
                _ => Err(damaged("it goes on after its end")),
            };
        }
        // The statement is made from the catalogue's names, never from the file's.
        let is_next =
            |table: &DumpedTable| line == format!("table {} {}", table.name, table.columns);
        let at = remaining
            .iter()
            .position(is_next)
            .ok_or_else(|| damaged("a table is missing or unknown"))?;
        let DumpedTable { name, columns, .. } = remaining.swap_remove(at);
        let statement = format!("COPY termbase_data.{name} ({columns}) FROM STDIN");
        let mut copy = connection.copy_in_raw(&statement).await?;
        let mut rows = Vec::new();
        loop {
            let start = rows.len();
            match input.read_until(b'\n', &mut rows) {
                Ok(1..) if rows[start..] == *b"\\.\n" => break rows.truncate(start),
                Ok(1..) if rows.len() < FLUSH_BYTES => {}
                Ok(1..) => _ = copy.send(std::mem::take(&mut rows)).await?,
                failed => {
                    copy.abort("the backup is damaged").await?;
                    return Err(damaged(
                        &failed
                            .err()
                            .map_or("it is cut short".into(), |e| e.to_string()),
                    ));
                }
            }
        }
        copy.send(rows).await?;
        copy.finish().await?;
    }
}

/// Reads a line. Returns an empty string at the end of the file.
fn read_line(input: &mut dyn BufRead) -> DbResult<String> {
    let mut line = String::new();
    let read = input.take(MAX_HEADER_BYTES).read_line(&mut line);
    read.map_err(|error| DbError::BadBackup(error.to_string()))?;
    Ok(line.trim_end().into())
}
