//! A copy of a corpus's combined verdicts, which follows the history as it grows.

use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use tokio::sync::Mutex;

use crate::store::{Combined, Corpus, Store};

/// Verdicts are not committed in the order of their ids, so this many ids are looked at again.
const OVERLAP: i64 = 64;

#[derive(Clone, Default)]
pub(super) struct Verdicts {
    pub combined: HashMap<i64, Combined>,
    /// The last row of each term's history.
    pub last_ids: HashMap<i64, i64>,
}

#[derive(Default)]
pub(super) struct Follower(Mutex<State>);

#[derive(Default)]
struct State {
    verdicts: Arc<Verdicts>,
    /// The ids of the history's rows that `verdicts` reflects, and the greatest of them.
    seen: HashSet<i64>,
    newest: i64,
}

impl Follower {
    /// The verdicts, with at least all that were committed before this call.
    pub(super) async fn catch_up(
        &self,
        store: &mut Store,
        corpus: &Corpus,
    ) -> Result<Arc<Verdicts>> {
        let mut state = self.0.lock().await;
        if !state.advance(store, corpus).await? {
            *state = State::default();
            state.advance(store, corpus).await?;
        }
        Ok(state.verdicts.clone())
    }
}

impl State {
    /// `false` when the history's length shows that its end is not all that has changed.
    async fn advance(&mut self, store: &mut Store, corpus: &Corpus) -> Result<bool> {
        let end = store.history_end(corpus, self.newest - OVERLAP).await?;
        let rows = end.verdict_ids.into_iter().zip(end.term_ids);
        let (ids, terms): (Vec<_>, Vec<_>) = rows.filter(|row| !self.seen.contains(&row.0)).unzip();
        if (self.seen.len() + ids.len()) as i64 != end.length {
            return Ok(false);
        }
        if !terms.is_empty() {
            let now = store.combined_verdicts(corpus, &terms).await?;
            let verdicts = Arc::make_mut(&mut self.verdicts);
            for (term, &id) in terms.iter().zip(&ids) {
                verdicts.combined.remove(term);
                let last = verdicts.last_ids.entry(*term).or_default();
                *last = id.max(*last);
            }
            verdicts
                .combined
                .extend(now.into_iter().map(|now| (now.term_id, now)));
        }
        self.newest = ids.iter().copied().fold(self.newest, i64::max);
        self.seen.extend(ids);
        Ok(true)
    }
}
