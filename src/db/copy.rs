//! Bulk loading by binary COPY.

use bytes::{BufMut, BytesMut};
use futures_util::{Stream, StreamExt, stream};
use postgres_types::{IsNull, ToSql, Type};
use sqlx::PgConnection;

use super::error::{DbError, DbResult};

const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const FLUSH_BYTES: usize = 128 * 1024;

/// The server does not check a binary COPY's types, so they are declared with the columns.
pub(crate) struct CopyTable<const N: usize> {
    pub name: &'static str,
    pub columns: [(&'static str, Type); N],
}

/// Encodes one row into the COPY buffer.
pub(crate) struct CopyRow<'a, const N: usize> {
    table: &'a CopyTable<N>,
    buffer: &'a mut BytesMut,
}

impl<const N: usize> CopyRow<'_, N> {
    pub(crate) fn write(self, values: [&dyn ToSql; N]) -> DbResult<()> {
        let buffer = self.buffer;
        buffer.put_i16(N as i16);
        for (value, (name, kind)) in values.into_iter().zip(&self.table.columns) {
            let failed =
                |cause: &dyn std::fmt::Display| DbError::Encode(format!("{name}: {cause}"));
            let at = buffer.len();
            buffer.put_i32(-1);
            if let IsNull::No = value.to_sql_checked(kind, buffer).map_err(|e| failed(&e))? {
                let length = i32::try_from(buffer.len() - at - 4).map_err(|e| failed(&e))?;
                buffer[at..at + 4].copy_from_slice(&length.to_be_bytes());
            }
        }
        Ok(())
    }
}

impl<const N: usize> CopyTable<N> {
    /// Starts a row at the end of `buffer`.
    pub(crate) fn row<'a>(&'a self, buffer: &'a mut BytesMut) -> CopyRow<'a, N> {
        let table = self;
        CopyRow { table, buffer }
    }

    /// Loads a row for each item.
    pub(crate) async fn copy<T>(
        &self,
        connection: &mut PgConnection,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, CopyRow<N>) -> DbResult<()>,
    ) -> DbResult<()> {
        let mut items = items.into_iter().peekable();
        let chunks = std::iter::from_fn(|| {
            items.peek()?;
            let mut buffer = BytesMut::with_capacity(2 * FLUSH_BYTES);
            while buffer.len() < FLUSH_BYTES
                && let Some(item) = items.next()
            {
                if let Err(error) = write(item, self.row(&mut buffer)) {
                    return Some(Err(error));
                }
            }
            Some(Ok(buffer))
        });
        self.copy_encoded(connection, stream::iter(chunks)).await
    }

    /// Loads rows that are encoded already.
    pub(crate) async fn copy_encoded(
        &self,
        connection: &mut PgConnection,
        chunks: impl Stream<Item = DbResult<BytesMut>>,
    ) -> DbResult<()> {
        let names = self.columns.each_ref().map(|(name, _)| *name).join(", ");
        let statement = format!(
            "COPY termbase_data.{} ({names}) FROM STDIN (FORMAT binary)",
            self.name
        );
        let mut copy = connection.copy_in_raw(&statement).await?;
        copy.send(HEADER).await?;
        let mut chunks = std::pin::pin!(chunks);
        while let Some(chunk) = chunks.next().await {
            match chunk {
                Ok(rows) => {
                    for part in rows.chunks(2 * FLUSH_BYTES) {
                        copy.send(part).await?;
                    }
                }
                Err(error) => {
                    copy.abort(error.to_string()).await?;
                    return Err(error);
                }
            }
        }
        copy.send(&(-1i16).to_be_bytes()[..]).await?;
        copy.finish().await?;
        Ok(())
    }
}

/// Collects an array column's value, with NULL for an empty array, which would take 16 bytes.
pub(crate) fn array_or_null<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

/// Encodes a value for a `jsonb` column, which is declared as `BYTEA`: the byte 1, and then the text.
pub(crate) fn jsonb(value: &impl serde::Serialize) -> DbResult<Vec<u8>> {
    let mut bytes = vec![1];
    serde_json::to_writer(&mut bytes, value).map_err(|error| DbError::Encode(error.to_string()))?;
    Ok(bytes)
}
