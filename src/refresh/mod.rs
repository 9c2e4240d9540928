//! Ranks a corpus's documents, and publishes the ranking as a version.

mod announce;
mod cache;
mod dry_run;
mod finish;
mod freshness;
mod job;
mod new_index;
mod options;
mod ranking;
mod regrouping;
mod reindex;
mod run;
mod store;

pub(crate) use self::announce::announce;
pub(crate) use self::dry_run::dry_run;
pub(crate) use self::job::{RefreshOutcome, refresh};
pub(crate) use self::options::RefreshOptions;
pub(crate) use self::reindex::update_index;
pub(crate) use self::run::{add_sources, run};
pub(crate) use self::store::discard_unpublished;
