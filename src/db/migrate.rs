//! Migrates a database to this release's schema, or reports why it cannot.

use sqlx::migrate::{Migrate, MigrateError, Migrator};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::citus::layout::{distribute_tables, prepare_to_alter, regrant_roles};
use super::database::Database;
use super::error::{DbError, DbResult, INSUFFICIENT_PRIVILEGE, server_message, sqlstate};
use super::locks::Lock;
use super::script::statements;
use super::statistics::analyze_all;

const SCHEMA: &str = "termbase_data";
const TABLE: &str = "termbase_data.migrations";

/// What to do with a database that an older release set up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Upgrade {
    Apply,
    /// Fail, since other users may still run the older release.
    Refuse,
    /// Open it unchanged, to back it up. Other queries may not fit its schema.
    Leave,
}

#[derive(PartialEq)]
enum SchemaState {
    Empty,
    Older,
    Current,
}

pub(super) async fn migrate(db: &mut Database, upgrade: Upgrade) -> DbResult<()> {
    let migrator = migrator();
    match state(&mut db.connection, &migrator).await? {
        SchemaState::Current => return Ok(()),
        SchemaState::Older if upgrade == Upgrade::Leave => return Ok(()),
        _ => {}
    }
    check_server(&mut db.connection).await?;
    // All migrations run in one transaction. Otherwise a crash, or a concurrent process, could find
    // a partly migrated schema and take it for an older release's.
    let mut transaction = db.connection.begin().await?;
    Lock::Migrate.acquire(&mut transaction).await?;
    let before = state(&mut transaction, &migrator).await?;
    match before {
        SchemaState::Current => {}
        SchemaState::Older if upgrade == Upgrade::Leave => {}
        SchemaState::Older if upgrade == Upgrade::Refuse => return Err(DbError::NeedsMigration),
        _ => {
            let is_distributed = prepare_to_alter(&mut transaction).await?;
            apply_migrations(&mut transaction, None).await?;
            if is_distributed {
                distribute_tables(&mut transaction).await?;
                regrant_roles(&mut transaction).await?;
            }
        }
    }
    transaction.commit().await?;
    if before == SchemaState::Older && upgrade == Upgrade::Apply {
        // A migration may have moved rows to new tables.
        analyze_all(db).await;
    }
    Ok(())
}

/// Returns the number of the database's last migration, if this release has later ones.
pub(crate) async fn outdated_migration(db: &mut Database) -> DbResult<Option<i64>> {
    let last = last_applied_migration(&mut db.connection).await?;
    Ok((last < last_known_migration()).then_some(last))
}

pub(super) async fn last_applied_migration(connection: &mut PgConnection) -> DbResult<i64> {
    let applied = (connection.list_applied_migrations(TABLE).await).map_err(migration_error)?;
    Ok(applied.last().map_or(0, |done| done.version))
}

pub(super) fn last_known_migration() -> i64 {
    migrator().iter().last().map_or(0, |known| known.version)
}

/// Applies the pending migrations, up to `last` if it is given.
pub(super) async fn apply_migrations(
    transaction: &mut PgConnection,
    last: Option<i64>,
) -> DbResult<()> {
    let migrator = migrator();
    // sqlx only records migrations here. Recording up to 0 just creates its table.
    let record = async |transaction: &mut PgConnection, last| {
        (migrator.run_direct(last, transaction, true).await).map_err(migration_error)
    };
    record(transaction, Some(0)).await?;
    let applied = (transaction.list_applied_migrations(TABLE).await).map_err(migration_error)?;
    let pending = migrator.iter().skip(applied.len());
    for migration in pending.filter(|it| last.is_none_or(|last| it.version <= last)) {
        // Citus would send the whole file to each shard of a table that one statement alters.
        for statement in statements(migration.sql.as_str()) {
            let done = sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut *transaction);
            (done.await).map_err(|cause| migration_error(MigrateError::Execute(cause)))?;
        }
    }
    record(transaction, last).await
}

fn migrator() -> Migrator {
    let mut migrator = sqlx::migrate!();
    migrator.dangerous_set_table_name(TABLE);
    migrator.create_schema(SCHEMA);
    migrator.set_locking(false);
    migrator
}

async fn state(connection: &mut PgConnection, migrator: &Migrator) -> DbResult<SchemaState> {
    let exists = sqlx::query_scalar!(
        r#"SELECT EXISTS (
               SELECT FROM pg_tables WHERE schemaname || '.' || tablename = $1
           ) AS "exists!""#,
        TABLE
    );
    if !exists.fetch_one(&mut *connection).await? {
        return Ok(SchemaState::Empty);
    }
    let applied = connection.list_applied_migrations(TABLE).await;
    let applied = applied.map_err(migration_error)?;
    for done in applied.iter().rev() {
        match migrator.iter().find(|known| known.version == done.version) {
            None => return Err(DbError::NewerRelease(done.version)),
            Some(known) if known.checksum != done.checksum => {
                return Err(migration_error(MigrateError::VersionMismatch(done.version)));
            }
            Some(_) => {}
        }
    }
    Ok(if applied.len() == migrator.iter().count() {
        SchemaState::Current
    } else {
        SchemaState::Older
    })
}

async fn check_server(connection: &mut PgConnection) -> DbResult<()> {
    let major = connection
        .server_version_num()
        .map(|number| number / 10_000);
    if let Some(major @ ..15) = major {
        return Err(DbError::OldServer(major));
    }
    let encoding = sqlx::query_scalar!(r#"SELECT current_setting('server_encoding') AS "name!""#);
    match encoding.fetch_one(connection).await? {
        encoding if encoding == "UTF8" => Ok(()),
        encoding => Err(DbError::Encoding(encoding)),
    }
}

fn migration_error(error: MigrateError) -> DbError {
    DbError::Migration(match &error {
        MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => {
            if sqlstate(cause).as_deref() == Some(INSUFFICIENT_PRIVILEGE) {
                return DbError::NotOwner(server_message(cause));
            }
            server_message(cause)
        }
        MigrateError::VersionMismatch(version) => format!(
            "its migration {version} differs from this release's; open it with the build of \
             termbase that made it"
        ),
        _ => error.to_string(),
    })
}
