//! Lays the tables out on a Citus cluster, as their comments say.
//!
//! Queries that name Citus's own objects cannot be checked at compile time.

use sqlx::{Connection, PgConnection};

use super::locks::{Lock, exclude_refreshes, in_use};
use super::nodes::{Node, register};
use super::users::{set_access, users};
use super::{Error, Result, Store, execute};

pub(crate) struct Layout {
    /// Of each distributed table.
    pub shards: i32,
    /// Each with whether it holds any.
    pub workers: Vec<(Node, bool)>,
}

impl Store {
    /// Adds `workers` to the cluster, then distributes every table or none. Returns whether there
    /// was any to distribute.
    pub(crate) async fn distribute(
        &mut self,
        workers: &[Node],
        coordinator: Option<&Node>,
        shards: Option<i32>,
    ) -> Result<(bool, Layout)> {
        // Citus cannot use a worker in the transaction that adds it.
        let mut transaction = self.connection.begin().await?;
        Lock::Migrate.until_commit(&mut transaction).await?;
        match (shard_count(&mut transaction).await?, shards) {
            (Some(present), Some(asked)) if present != asked => {
                return Err(Error::Refused(format!(
                    "it is distributed already, with a shard count of {present}; to change that, \
                     restore a backup into a new database"
                )));
            }
            (Some(_), _) => {}
            // This is only to fail before any server has been changed.
            (None, _) => _ = exclude_refreshes(&mut transaction).await.map_err(in_use)?,
        }
        transaction.commit().await?;
        register(&mut self.connection, workers, coordinator).await?;

        let mut transaction = self.connection.begin().await?;
        Lock::Migrate.until_commit(&mut transaction).await?;
        let is_new = shard_count(&mut transaction).await?.is_none();
        if is_new {
            let work = async {
                configure(&mut transaction, shards).await?;
                exclude_refreshes(&mut transaction).await?;
                lay_out(&mut transaction).await?;
                grant_again(&mut transaction).await
            };
            work.await.map_err(in_use)?;
        }
        let layout = layout(&mut transaction).await?;
        transaction.commit().await?;
        if is_new {
            self.analyze_all().await;
        }
        Ok((is_new, layout))
    }
}

/// Comes first in a transaction that may make or change tables. If it returns `true`, the database
/// is distributed, and new tables need [`lay_out`].
pub(super) async fn prepare_to_alter(transaction: &mut PgConnection) -> Result<bool> {
    if !has_citus(transaction).await? {
        return Ok(false);
    }
    let is_worker = sqlx::query_scalar("SELECT groupid <> 0 FROM pg_dist_local_group");
    if is_worker.fetch_one(&mut *transaction).await? {
        let message = "this is a worker of a Citus cluster; give the URL of its coordinator";
        return Err(Error::Refused(message.into()));
    }
    let shards = shard_count(transaction).await?;
    match shards {
        Some(_) => configure(transaction, shards).await?,
        // Workers that are there already get nothing of ours until `db distribute`.
        None => execute(transaction, "SET LOCAL citus.enable_ddl_propagation = off").await?,
    }
    Ok(shards.is_some())
}

pub(super) async fn lay_out(transaction: &mut PgConnection) -> Result<()> {
    execute(transaction, include_str!("distribute.sql")).await
}

/// Librarians need more rights where tables are distributed; see the procedure `set_access`.
pub(super) async fn grant_again(transaction: &mut PgConnection) -> Result<()> {
    for user in users(transaction).await? {
        set_access(transaction, &user.name, Some(user.role)).await?;
    }
    Ok(())
}

/// The full names of the tables that are cut into shards, of which one server has none.
pub(super) async fn sharded_tables(connection: &mut PgConnection) -> Result<Vec<String>> {
    if !has_citus(connection).await? {
        return Ok(Vec::new());
    }
    let tables = sqlx::query_scalar(
        "SELECT format('termbase_data.%I', relname)
         FROM pg_dist_partition JOIN pg_class ON oid = logicalrelid
         WHERE relnamespace = to_regnamespace('termbase_data') AND partmethod = 'h'
         ORDER BY relname",
    );
    Ok(tables.fetch_all(connection).await?)
}

pub(super) async fn has_citus(connection: &mut PgConnection) -> Result<bool> {
    let exists = sqlx::query_scalar!(
        r#"SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AS "exists!""#
    );
    Ok(exists.fetch_one(connection).await?)
}

/// `None` unless the database is distributed.
async fn shard_count(connection: &mut PgConnection) -> Result<Option<i32>> {
    let Some(table) = sharded_tables(connection).await?.pop() else {
        return Ok(None);
    };
    let count = "SELECT count(*)::int4 FROM pg_dist_shard WHERE logicalrelid = $1::regclass";
    Ok((sqlx::query_scalar(count).bind(table).fetch_one(connection)).await?)
}

async fn configure(transaction: &mut PgConnection, shards: Option<i32>) -> Result<()> {
    // What one connection to a worker has made, no other can see before the commit.
    let mut settings = "SET LOCAL citus.multi_shard_modify_mode = sequential;".to_owned();
    settings.extend(shards.map(|shards| format!("SET LOCAL citus.shard_count = {shards}")));
    execute(transaction, &settings).await
}

async fn layout(connection: &mut PgConnection) -> Result<Layout> {
    let workers = sqlx::query_as(
        "SELECT nodename, nodeport, groupid IN (
             SELECT groupid FROM pg_dist_placement JOIN pg_dist_shard USING (shardid)
             WHERE logicalrelid = ANY($1::regclass[]))
         FROM pg_dist_node
         WHERE isactive AND noderole = 'primary' AND shouldhaveshards
         ORDER BY nodeid",
    );
    let workers = workers.bind(sharded_tables(connection).await?);
    let workers: Vec<(String, i32, bool)> = workers.fetch_all(&mut *connection).await?;
    Ok(Layout {
        shards: shard_count(connection).await?.unwrap_or_default(),
        workers: (workers.into_iter())
            .map(|(host, port, is_used)| (Node { host, port }, is_used))
            .collect(),
    })
}
