//! Published versions: finding, labelling, comparing and expiring them.

mod find;
mod manage;
mod retention;
mod store;

pub(crate) use self::find::{find, require_detail, with_latest_version};
pub(crate) use self::manage::{label, pair, remove};
pub(crate) use self::retention::{Retention, expire_old};
pub(crate) use self::store::{
    SHARED_TABLES, Version, VersionSummary, delete_rows_in, get, list, list_changes, reclaim_space,
    summaries,
};
