//! Brings a database to this release's schema, or says why it may not.

use sqlx::migrate::{Migrate, MigrateError, Migrator};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::distribution::{grant_again, lay_out, prepare_to_alter};
use super::locks::Lock;
use super::script::statements;
use super::{Error, INSUFFICIENT_PRIVILEGE, Result, Store, code, describe};

const SCHEMA: &str = "termbase_data";
const TABLE: &str = "termbase_data.migrations";

/// What to do with a database that an older release set up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Upgrade {
    Apply,
    /// Others may still be using it with that release.
    Refuse,
    /// Open it as it is, to back it up. Other queries may not fit its tables.
    Leave,
}

#[derive(PartialEq)]
enum State {
    Empty,
    Older,
    Current,
}

impl Store {
    pub(super) async fn migrate(&mut self, upgrade: Upgrade) -> Result<()> {
        let migrator = migrator();
        match state(&mut self.connection, &migrator).await? {
            State::Current => return Ok(()),
            State::Older if upgrade == Upgrade::Leave => return Ok(()),
            _ => {}
        }
        check_server(&mut self.connection).await?;
        // One transaction for all of them: a process that dies half-way, or that looks while
        // another is at work, must not find what seems to be an older release's database.
        let mut transaction = self.connection.begin().await?;
        Lock::Migrate.until_commit(&mut transaction).await?;
        match state(&mut transaction, &migrator).await? {
            State::Current => {}
            State::Older if upgrade == Upgrade::Leave => {}
            State::Older if upgrade == Upgrade::Refuse => return Err(Error::NeedsMigration),
            _ => {
                let is_distributed = prepare_to_alter(&mut transaction).await?;
                apply(&mut transaction, None).await?;
                if is_distributed {
                    lay_out(&mut transaction).await?;
                    grant_again(&mut transaction).await?;
                }
            }
        }
        Ok(transaction.commit().await?)
    }

    /// The number of the database's last migration, if this release has later ones.
    pub(crate) async fn older_migration(&mut self) -> Result<Option<i64>> {
        let last = last_applied(&mut self.connection).await?;
        Ok((last < last_known()).then_some(last))
    }
}

/// The number of the database's last migration.
pub(super) async fn last_applied(connection: &mut PgConnection) -> Result<i64> {
    let applied = (connection.list_applied_migrations(TABLE).await).map_err(failed)?;
    Ok(applied.last().map_or(0, |done| done.version))
}

/// The number of this release's last migration.
pub(super) fn last_known() -> i64 {
    migrator().iter().last().map_or(0, |known| known.version)
}

/// Applies the migrations that are due, up to `last` if it is given.
pub(super) async fn apply(transaction: &mut PgConnection, last: Option<i64>) -> Result<()> {
    let migrator = migrator();
    // Here sqlx only keeps the list of migrations. Before the first there is nothing to put on it.
    let record = async |transaction: &mut PgConnection, last| {
        (migrator.run_direct(last, transaction, true).await).map_err(failed)
    };
    record(transaction, Some(0)).await?;
    let applied = (transaction.list_applied_migrations(TABLE).await).map_err(failed)?;
    let due = migrator.iter().skip(applied.len());
    for migration in due.filter(|it| last.is_none_or(|last| it.version <= last)) {
        // Citus would send the whole file to each shard of a table that one statement alters.
        for statement in statements(migration.sql.as_str()) {
            let done = sqlx::raw_sql(AssertSqlSafe(statement)).execute(&mut *transaction);
            (done.await).map_err(|cause| failed(MigrateError::Execute(cause)))?;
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

async fn state(connection: &mut PgConnection, migrator: &Migrator) -> Result<State> {
    let exists = sqlx::query_scalar!(
        r#"SELECT EXISTS (
               SELECT FROM pg_tables WHERE schemaname || '.' || tablename = $1
           ) AS "exists!""#,
        TABLE
    );
    if !exists.fetch_one(&mut *connection).await? {
        return Ok(State::Empty);
    }
    let applied = connection.list_applied_migrations(TABLE).await;
    let applied = applied.map_err(failed)?;
    for done in applied.iter().rev() {
        match migrator.iter().find(|known| known.version == done.version) {
            None => return Err(Error::NewerRelease(done.version)),
            Some(known) if known.checksum != done.checksum => {
                return Err(failed(MigrateError::VersionMismatch(done.version)));
            }
            Some(_) => {}
        }
    }
    Ok(if applied.len() == migrator.iter().count() {
        State::Current
    } else {
        State::Older
    })
}

async fn check_server(connection: &mut PgConnection) -> Result<()> {
    let major = connection
        .server_version_num()
        .map(|number| number / 10_000);
    if let Some(major @ ..15) = major {
        return Err(Error::OldServer(major));
    }
    let encoding = sqlx::query_scalar!(r#"SELECT current_setting('server_encoding') AS "name!""#);
    match encoding.fetch_one(connection).await? {
        encoding if encoding == "UTF8" => Ok(()),
        encoding => Err(Error::Encoding(encoding)),
    }
}

fn failed(error: MigrateError) -> Error {
    Error::Migration(match &error {
        MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => {
            if code(cause).as_deref() == Some(INSUFFICIENT_PRIVILEGE) {
                return Error::NotOwner(describe(cause));
            }
            describe(cause)
        }
        MigrateError::VersionMismatch(version) => format!(
            "its migration {version} differs from this release's; open it with the build of \
             termbase that made it"
        ),
        _ => error.to_string(),
    })
}
