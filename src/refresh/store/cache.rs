//! The table `cache`. It holds pieces under ids, and knows nothing of what is in them.

use bytes::BytesMut;
use futures_util::{Stream, TryStreamExt};
use postgres_types::Type;

use crate::corpus::Corpus;
use crate::db::{CopyTable, CorpusId, Database, DbResult};

const CACHE: CopyTable<4> = CopyTable {
    name: "cache",
    columns: [
        ("corpus_id", Type::INT8),
        ("kind", Type::TEXT),
        ("piece_id", Type::INT8),
        ("data", Type::BYTEA),
    ],
};

pub(crate) struct Piece {
    pub id: i64,
    pub data: Vec<u8>,
}

/// Yields those of the pieces that are there, in any order.
pub(crate) fn pieces<'a>(
    db: &'a mut Database,
    corpus: CorpusId,
    kind: &'a str,
    ids: &'a [i64],
) -> impl Stream<Item = DbResult<Piece>> + use<'a> {
    let pieces = sqlx::query_as!(
        Piece,
        "SELECT piece_id AS id, data FROM termbase_data.cache
         WHERE corpus_id = $1 AND kind = $2 AND piece_id = ANY($3)",
        corpus.get(),
        kind,
        ids
    );
    pieces.fetch(&mut db.connection).err_into()
}

pub(crate) async fn add(
    db: &mut Database,
    corpus: &Corpus,
    kind: &str,
    pieces: impl Stream<Item = DbResult<Piece>>,
) -> DbResult<()> {
    let encode = async |piece: Piece| {
        let mut row = BytesMut::new();
        (CACHE.row(&mut row)).write([&corpus.id.get(), &kind, &piece.id, &piece.data])?;
        Ok(row)
    };
    (CACHE.copy_encoded(&mut db.connection, pieces.and_then(encode))).await
}

pub(crate) async fn delete_except(
    db: &mut Database,
    corpus: &Corpus,
    kind: &str,
    kept: &[i64],
) -> DbResult<()> {
    let delete = sqlx::query!(
        "DELETE FROM termbase_data.cache WHERE corpus_id = $1 AND kind = $2 AND piece_id <> ALL($3)",
        corpus.id.get(),
        kind,
        kept
    );
    // Only a plan that is made for this very array looks its items up by hash.
    delete.persistent(false).execute(&mut db.connection).await?;
    Ok(())
}
