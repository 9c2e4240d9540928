//! The SQL of the feature `refresh`.

pub(super) mod cache;
mod candidates;
mod identities;
mod publish;
mod runs;
mod score_blocks;
mod scores;
mod search_words;
mod shared_rows;

pub(crate) use self::identities::judged_terms;
pub(crate) use self::publish::{NewVersion, discard_unpublished, publish};
pub(crate) use self::runs::{RunCounts, RunOutcome, begin_run, finish_run, log_busy};
