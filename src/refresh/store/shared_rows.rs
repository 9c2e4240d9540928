//! Writes the tables in which a row belongs to a range of versions.
//!
//! A version adds only the rows that the one before it lacked, and ends those that it lacks itself.
//! Neither changes what an earlier version has.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytes::BytesMut;
use futures_util::TryStreamExt;
use postgres_types::{ToSql, Type};
use sqlx::{AssertSqlSafe, PgConnection};
use termbase_text::id_from_hash;

use crate::background;
use crate::corpus::Corpus;
use crate::db::{CopyTable, CorpusId, DbResult, VersionId};
use crate::versions::SHARED_TABLES;

/// Every such table's [`CopyTable`] begins with these.
pub(super) const CORPUS_ID: (&str, Type) = ("corpus_id", Type::INT8);
pub(super) const FROM_VERSION_ID: (&str, Type) = ("from_version_id", Type::INT8);
pub(super) const DIGEST: (&str, Type) = ("digest", Type::INT8);
pub(super) const TERM_ID: (&str, Type) = ("term_id", Type::INT8);
const LEADING_COLUMNS: usize = 4;
/// Where the digest ends in an encoded row: after the number of columns, and three lengths and values.
const DIGEST_END: usize = 2 + 3 * (4 + 8);

/// The rows of the version before.
struct EarlierRows {
    /// The term id and the digest of each, sorted.
    keys: Vec<(i64, i64)>,
    /// Whether the new version has it too.
    stays: Vec<AtomicBool>,
}

/// Takes a part of a version's rows, and encodes those that are new.
pub(super) struct SharedRows<'a, const N: usize> {
    table: &'a CopyTable<N>,
    ids: (CorpusId, VersionId),
    earlier: &'a EarlierRows,
    buffer: BytesMut,
    failure: DbResult<()>,
}

impl<const N: usize> SharedRows<'_, N> {
    /// `values` are those of the columns after `term_id`.
    pub(super) fn add<const M: usize>(&mut self, term_id: i64, values: [&dyn ToSql; M]) {
        const { assert!(LEADING_COLUMNS + M == N) };
        let leading = [self.ids.0.get(), self.ids.1.get(), 0, term_id];
        let all = std::array::from_fn(|at| match at.checked_sub(LEADING_COLUMNS) {
            Some(at) => values[at],
            None => &leading[at],
        });
        let start = self.buffer.len();
        if let Err(error) = self.table.row(&mut self.buffer).write(all) {
            self.failure = Err(error);
            return;
        }
        let (front, content) = self.buffer[start..].split_at_mut(DIGEST_END);
        let digest = id_from_hash(blake3::hash(content).as_bytes());
        front[DIGEST_END - 8..].copy_from_slice(&digest.to_be_bytes());
        if let Ok(at) = self.earlier.keys.binary_search(&(term_id, digest)) {
            self.earlier.stays[at].store(true, Relaxed);
            self.buffer.truncate(start);
        }
    }
}

/// Gives a version the rows that `add` makes for each of so many parts, and no others.
///
/// Call it outside a transaction. On Citus, two transactions that have both copied rows into a
/// reference table deadlock when they go on to update it.
pub(super) async fn write<const N: usize>(
    connection: &mut PgConnection,
    table: &'static CopyTable<N>,
    ids: (CorpusId, VersionId),
    parts: usize,
    add: impl Fn(usize, &mut SharedRows<N>) -> DbResult<()> + Send + Sync + 'static,
) -> DbResult<()> {
    let earlier = Arc::new(earlier_rows(connection, table.name, ids.0).await?);
    let shared = earlier.clone();
    let encode = move |part| {
        let mut rows = SharedRows {
            table,
            ids,
            earlier: &shared,
            buffer: BytesMut::new(),
            failure: Ok(()),
        };
        add(part, &mut rows)?;
        rows.failure.map(|()| rows.buffer)
    };
    let chunks = background::produce(parts, rayon::current_num_threads(), encode);
    table.copy_encoded(connection, chunks).await?;

    let all = earlier.keys.iter().zip(&earlier.stays);
    let gone = all.filter_map(|(&key, stays)| (!stays.load(Relaxed)).then_some(key));
    let (term_ids, digests): (Vec<i64>, Vec<i64>) = gone.unzip();
    if !term_ids.is_empty() {
        let end = format!(
            "UPDATE termbase_data.{} SET until_version_id = $2
             WHERE corpus_id = $1 AND until_version_id IS NULL AND from_version_id < $2
                 AND term_id = ANY($3) AND digest = ANY($4)",
            table.name
        );
        // Only a plan that is made for these very arrays looks their items up by hash.
        let end = sqlx::query(AssertSqlSafe(end)).persistent(false);
        let end = end.bind(ids.0.get()).bind(ids.1.get());
        end.bind(term_ids).bind(digests).execute(connection).await?;
    }
    Ok(())
}

async fn earlier_rows(
    connection: &mut PgConnection,
    table: &str,
    corpus: CorpusId,
) -> DbResult<EarlierRows> {
    let select = format!(
        "SELECT term_id, digest FROM termbase_data.{table} WHERE corpus_id = $1 AND until_version_id IS NULL"
    );
    let keys = sqlx::query_as::<_, (i64, i64)>(AssertSqlSafe(select)).bind(corpus.get());
    let mut keys: Vec<(i64, i64)> = keys.fetch(connection).try_collect().await?;
    keys.sort_unstable();
    let stays = keys.iter().map(|_| AtomicBool::new(false)).collect();
    Ok(EarlierRows { keys, stays })
}

/// Undoes what unpublished versions have done. No published version is newer than they are.
pub(super) async fn undo(
    connection: &mut PgConnection,
    corpus: &Corpus,
    versions: &[i64],
) -> DbResult<()> {
    for table in SHARED_TABLES {
        for undo in [
            format!(
                "DELETE FROM termbase_data.{table} WHERE corpus_id = $1 AND from_version_id = ANY($2)"
            ),
            // A row without a digest is a spelling that an entry added. Its range ends at its
            // version's id plus one, which may be the id of one of these versions.
            format!(
                "UPDATE termbase_data.{table} SET until_version_id = NULL
                 WHERE corpus_id = $1 AND until_version_id = ANY($2) AND digest IS NOT NULL"
            ),
        ] {
            let undo = sqlx::query(AssertSqlSafe(undo)).bind(corpus.id.get());
            undo.bind(versions).execute(&mut *connection).await?;
        }
    }
    Ok(())
}
