//! A stored hash table, which leads from a key's id to the positions of the labels with that key.
//!
//! Ids come in no order, so an index with an entry for each would touch a random page for each.
//! Here a row holds over a hundred entries of one bucket. An entry keeps only a part of the id, so a
//! look-up can also find a label that nobody asked for: one in two million does, among ten million
//! labels. Whoever uses the labels compares their text.

use foldhash::HashSet;
use futures_util::TryStreamExt;
use postgres_types::Type;
use sqlx::PgConnection;

use super::labels::Position;
use crate::db::{CopyTable, DbResult};

/// Stored thesauri depend on this number.
const BUCKET_BITS: u32 = 14;
const ENTRY_BYTES: usize = 8;
/// Eight such rows fill a page, and the server does not try to compress them.
const ROW_BYTES: usize = 120 * ENTRY_BYTES;

const TABLE: CopyTable<3> = CopyTable {
    name: "label_key",
    columns: [
        ("thesaurus_id", Type::INT8),
        ("bucket", Type::INT4),
        ("entries", Type::BYTEA),
    ],
};

/// Returns an id's bucket, and the further bits of it that an entry holds.
fn split(id: i64) -> (i32, u32) {
    (
        (id & ((1 << BUCKET_BITS) - 1)) as i32,
        (id >> BUCKET_BITS) as u32,
    )
}

/// Collects entries, and holds less than a row for each bucket between two writes.
pub(super) struct KeyWriter {
    thesaurus_id: i64,
    buckets: Vec<Vec<u8>>,
    /// The rows that wait to be written, each with its bucket.
    rows: Vec<(i32, Vec<u8>)>,
}

impl KeyWriter {
    pub(super) fn new(thesaurus_id: i64) -> Self {
        Self {
            thesaurus_id,
            buckets: vec![Vec::new(); 1 << BUCKET_BITS],
            rows: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, id: i64, position: Position) {
        let (bucket, bits) = split(id);
        let entries = &mut self.buckets[bucket as usize];
        entries.reserve_exact(ROW_BYTES - entries.len());
        entries.extend((u64::from(bits) << 32 | u64::from(position.0)).to_be_bytes());
        if entries.len() == ROW_BYTES {
            self.rows.push((bucket, std::mem::take(entries)));
        }
    }

    pub(super) async fn write_full_rows(&mut self, connection: &mut PgConnection) -> DbResult<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let copy = TABLE.copy(connection, self.rows.drain(..), |(bucket, entries), row| {
            row.write([&self.thesaurus_id, &bucket, &entries])
        });
        copy.await
    }

    /// Writes all that is left.
    pub(super) async fn finish(mut self, connection: &mut PgConnection) -> DbResult<()> {
        let rest = (0..).zip(self.buckets.drain(..));
        self.rows.extend(rest.filter(|it| !it.1.is_empty()));
        self.write_full_rows(connection).await
    }
}

/// Returns the positions that were stored with any of `ids`, sorted and each once.
pub(super) async fn look_up(
    connection: &mut PgConnection,
    thesaurus_id: i64,
    ids: impl Iterator<Item = i64>,
) -> DbResult<Vec<Position>> {
    let mut wanted = vec![HashSet::default(); 1 << BUCKET_BITS];
    for (bucket, bits) in ids.map(split) {
        wanted[bucket as usize].insert(bits);
    }
    let buckets = (0..).zip(&wanted).filter(|it| !it.1.is_empty());
    let rows = sqlx::query!(
        "SELECT bucket, entries FROM termbase_data.label_key
         WHERE thesaurus_id = $1 AND bucket = ANY($2)",
        thesaurus_id,
        &Vec::from_iter(buckets.map(|it| it.0))
    );
    let (mut rows, mut positions) = (rows.fetch(connection), Vec::new());
    while let Some(row) = rows.try_next().await? {
        let wanted = &wanted[row.bucket as usize];
        let (entries, _) = row.entries.as_chunks::<ENTRY_BYTES>();
        let entries = entries.iter().map(|&it| u64::from_be_bytes(it));
        let found = entries.filter(|entry| wanted.contains(&((entry >> 32) as u32)));
        positions.extend(found.map(|entry| Position(entry as u32)));
    }
    positions.sort_unstable();
    positions.dedup();
    Ok(positions)
}
