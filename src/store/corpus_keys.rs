//! Keys that name a corpus for as long as it exists.
//!
//! A name can pass to another corpus, and another database has the same ids. An id together with
//! the time of creation outlives a rename and a restore, and stands for no other corpus.

use super::{Corpus, Result, Store};

impl Store {
    pub(crate) async fn corpora_with_keys(&mut self) -> Result<Vec<(Corpus, String)>> {
        let rows = sqlx::query!(
            "SELECT corpus_id AS id, name, created_at FROM termbase_data.corpus ORDER BY name"
        );
        let rows = rows.fetch_all(&mut self.connection).await?;
        let with_keys = rows.into_iter().map(|row| {
            let key = format!("{}-{}", row.id, row.created_at.timestamp_micros());
            let (id, name) = (row.id, row.name);
            (Corpus { id, name }, key)
        });
        Ok(with_keys.collect())
    }
}
