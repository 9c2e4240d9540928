//! The ranked list for a server, which is asked for it many times a second.
//!
//! A version never changes, so it is read once and then searched, sorted and counted in memory. To
//! do that as fast in SQL would take an index for each measure and one for search, and every refresh
//! would have to write them.

mod ranked;
mod verdicts;
mod view;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use chrono::{DateTime, Utc};
use tokio::sync::OnceCell;

pub(crate) use self::ranked::Filter;
use self::ranked::Ranked;
pub(crate) use self::view::{Page, Progress, View};
use super::lookup;
use crate::store::{Corpus, OwnTally, Store, Version};

const KEPT_VERSIONS: usize = 4;
/// The verdicts that the recent rate of acceptance rests on.
const RECENT: i64 = 50;

/// The ids of a version and of the latest, and when the latest was published: after a restore, ids
/// can stand for other versions.
type Key = (i64, i64, Option<DateTime<Utc>>);

type Place = Arc<OnceCell<Arc<Loaded>>>;

/// The versions that were last asked for.
#[derive(Default)]
pub(crate) struct Shelf(Mutex<VecDeque<(Key, Place)>>);

struct Loaded {
    ranked: Ranked,
    verdicts: verdicts::Follower,
}

impl Shelf {
    pub(crate) async fn view(
        &self,
        store: &mut Store,
        corpus: &Corpus,
        version: &Version,
    ) -> Result<View> {
        let latest = lookup::version(store, corpus, None).await?;
        let names = store.version_names(corpus).await?;
        let published = names.iter().find(|name| name.number == latest.number);
        let place = self.place((version.id, latest.id, published.map(|it| it.created_at)));
        let load = async || {
            let terms = store.ranked_terms(corpus, version, &latest).await?;
            anyhow::Ok(Arc::new(Loaded {
                ranked: Ranked::new(terms),
                verdicts: Default::default(),
            }))
        };
        let loaded = place.get_or_try_init(load).await?.clone();
        Ok(View {
            verdicts: loaded.verdicts.catch_up(store, corpus).await?,
            loaded,
        })
    }

    fn place(&self, key: Key) -> Place {
        let mut places = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let at = places.iter().position(|place| place.0 == key);
        let (_, place) = at.and_then(|at| places.remove(at)).unwrap_or_default();
        places.push_front((key, place.clone()));
        places.truncate(KEPT_VERSIONS);
        place
    }
}

/// How far the review of the latest version has come, and one reviewer's part in it.
pub(crate) async fn progress(
    store: &mut Store,
    shelf: &Shelf,
    corpus: &Corpus,
    reviewer: &str,
) -> Result<(Progress, OwnTally)> {
    let latest = lookup::version(store, corpus, None).await?;
    let all = shelf.view(store, corpus, &latest).await?.progress(&latest);
    Ok((all, store.own_tally(corpus, reviewer, RECENT).await?))
}
