//! The terms that a review queue learns from and chooses among.

use super::{Corpus, Result, Store, Version};

pub(crate) struct Queued {
    pub term: String,
    pub term_id: i64,
    pub rank: i32,
    pub score: f64,
    pub frequency: i32,
    pub c_value: f64,
    pub nc_value: f64,
    /// These two are `None` where the score is the NC-value.
    pub prior: Option<f64>,
    evidence: Option<Vec<u8>>,
    pub verdict: Option<String>,
    /// Whether people have accepted it, if they have accepted or rejected it.
    pub accepted: Option<bool>,
    /// Whether it still awaits the reviewer.
    pub is_open: bool,
}

impl Queued {
    pub(crate) fn evidence(&self) -> Vec<i16> {
        let (pairs, _) = self.evidence.as_deref().unwrap_or_default().as_chunks();
        pairs.iter().copied().map(i16::from_be_bytes).collect()
    }
}

impl Store {
    /// The best `open` terms that await a verdict, and every term that people have decided, by rank.
    ///
    /// A term awaits a named reviewer until that reviewer has judged it or someone's verdict is
    /// final. It awaits anyone while it has no verdict at all.
    pub(crate) async fn queue_pool(
        &mut self,
        corpus: &Corpus,
        version: &Version,
        reviewer: Option<&str>,
        open: i64,
    ) -> Result<Vec<Queued>> {
        let pool = sqlx::query_file_as!(
            Queued,
            "src/store/queue.sql",
            corpus.id,
            version.id,
            reviewer,
            open
        );
        Ok(pool.fetch_all(&mut self.connection).await?)
    }
}
