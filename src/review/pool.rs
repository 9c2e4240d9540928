//! Gathers the pool of a queue: the judged terms to learn from, and the open ones to choose among.
//!
//! Finding a version's best terms and their evidence reads most of the version. A version never
//! changes, so the server keeps what it has read, and a refill asks only for the verdicts.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use foldhash::{HashMap, HashSet};
use termbase_text::TermId;
use tokio::sync::Mutex;

use super::store::{self, QueueScope, QueuedTerm};
use crate::corpus::Corpus;
use crate::db::{Database, VersionId};
use crate::error::Result;
use crate::recent::Recent;
use crate::versions::{self, Version};

/// Each verdict lets one more term into the pool, so this many more are read than it needs.
const READ_AHEAD: usize = 1_000;

pub(super) struct PoolTerm {
    pub term: Arc<QueuedTerm>,
    pub verdict: Option<String>,
    /// The training label, if the term has one.
    pub accepted: Option<bool>,
    /// Whether the queue may offer it.
    pub is_open: bool,
}

/// Which terms a queue offers.
#[derive(Clone, Copy)]
pub(crate) struct QueueFilter<'a> {
    pub scope: QueueScope<'a>,
    /// The only terms to offer, such as those of a subject area. The others are still learned from.
    pub among: Option<&'a [TermId]>,
}

/// A restore can give another version the same id, but not the same time.
type CacheKey = (VersionId, Option<DateTime<Utc>>);

/// What the queues have read of the versions that were used last. A command starts with an empty one.
#[derive(Default)]
pub(crate) struct QueueCache(Recent<CacheKey, Mutex<ReadTerms>>);

impl QueueCache {
    /// Returns the pool by rank. Of the terms that nobody has judged, it has the best `most_unjudged`.
    pub(super) async fn pool(
        &self,
        db: &mut Database,
        corpus: &Corpus,
        version: &Version,
        filter: QueueFilter<'_>,
        most_unjudged: usize,
    ) -> Result<Vec<PoolTerm>> {
        let summaries = versions::summaries(db, corpus).await?;
        let published = summaries.iter().find(|it| it.number == version.number);
        let read = self.0.get((version.id, published.map(|it| it.created_at)));
        let mut judged = store::judged_terms(db, corpus, filter.scope).await?;
        let mut read = read.lock().await;

        let judged_ids = HashSet::from_iter(judged.iter().map(|it| it.term_id));
        let mut unjudged = match (filter.scope, filter.among) {
            (QueueScope::JudgedByOthers(_), _) => Vec::new(),
            (_, Some(among)) => among.to_vec(),
            (_, None) => {
                let count = most_unjudged.saturating_add(judged.len());
                read.best(db, version, count).await?.to_vec()
            }
        };
        unjudged.retain(|id| !judged_ids.contains(id));
        if let Some(among) = filter.among.map(HashSet::from_iter) {
            for term in &mut judged {
                term.is_open &= among.contains(&term.term_id);
            }
        }
        judged.retain(|it| it.is_open || it.accepted.is_some());
        let ids = (judged.iter().map(|it| it.term_id)).chain(unjudged.iter().copied());
        read.fetch(db, version, ids).await?;

        let unjudged = unjudged.into_iter().filter_map(|id| read.get(id));
        let mut pool = Vec::from_iter(unjudged.map(|term| PoolTerm {
            term,
            verdict: None,
            accepted: None,
            is_open: true,
        }));
        pool.sort_by_key(|it| it.term.rank);
        pool.truncate(most_unjudged);
        pool.extend(judged.into_iter().filter_map(|it| {
            Some(PoolTerm {
                term: read.get(it.term_id)?,
                verdict: it.verdict,
                accepted: it.accepted,
                is_open: it.is_open,
            })
        }));
        pool.sort_by_cached_key(|it| it.term.rank);
        Ok(pool)
    }
}

/// The part of a version that has been read.
#[derive(Default)]
struct ReadTerms {
    /// The ids of the best terms, by rank.
    best: Vec<TermId>,
    /// `None` if the version has no such term.
    by_id: HashMap<TermId, Option<Arc<QueuedTerm>>>,
}

impl ReadTerms {
    /// Returns the ids of the best `count` terms, or of all if there are fewer.
    async fn best(
        &mut self,
        db: &mut Database,
        version: &Version,
        count: usize,
    ) -> Result<&[TermId]> {
        if self.best.len() < count.min(version.terms as usize) {
            let last = count.saturating_add(READ_AHEAD);
            let mut found = store::terms_by_rank(db, version, self.best.len(), last).await?;
            found.sort_by_cached_key(|it| it.rank);
            self.best.extend(found.iter().map(|it| it.term_id));
            self.keep(found);
        }
        Ok(&self.best[..count.min(self.best.len())])
    }

    /// Reads those of some terms that have not been read yet.
    async fn fetch(
        &mut self,
        db: &mut Database,
        version: &Version,
        ids: impl Iterator<Item = TermId>,
    ) -> Result<()> {
        let missing = Vec::from_iter(ids.filter(|id| !self.by_id.contains_key(id)));
        if !missing.is_empty() {
            let found = store::terms_by_id(db, version, &missing).await?;
            self.by_id.extend(missing.into_iter().map(|id| (id, None)));
            self.keep(found);
        }
        Ok(())
    }

    fn keep(&mut self, terms: Vec<QueuedTerm>) {
        (self.by_id).extend(terms.into_iter().map(|it| (it.term_id, Some(Arc::new(it)))));
    }

    fn get(&self, id: TermId) -> Option<Arc<QueuedTerm>> {
        self.by_id.get(&id)?.clone()
    }
}
