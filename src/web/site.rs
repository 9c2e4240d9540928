//! The server's options and its shared state.

use std::sync::Arc;

use tokio::sync::{Notify, Semaphore, mpsc};

use super::hosts::AllowedHosts;
use super::pool::DatabasePool;
use super::rate_limit::SignInLimiter;
use super::reviewer_locks::ReviewerLocks;
use crate::db::ConnectConfig;
use crate::lookup::ConceptCache;
use crate::review::{Leases, QueueCache};
use crate::terms::VersionCache;
use crate::trends::TrendCache;

#[derive(PartialEq)]
pub(crate) enum Access {
    /// Whoever is on this machine may do everything, under this name unless they give another.
    Local {
        name: String,
        /// False if the name is only the login name, so that a page must ask for one.
        is_named: bool,
    },
    SignIn,
}

pub(crate) struct ServeOptions {
    pub server: ConnectConfig,
    pub access: Access,
    /// Whether those who have not signed in may read the terminologies.
    pub is_public: bool,
    pub hosts: AllowedHosts,
    /// The corpus of a request that names none.
    pub corpus: Option<String>,
    /// Receives the failures that are not the request's fault, for the server's log.
    pub warnings: mpsc::Sender<String>,
    /// Makes the command that runs the pending tasks.
    pub task_command: Box<dyn Fn() -> tokio::process::Command + Send + Sync>,
}

impl ServeOptions {
    /// Whether the reconciliation service answers only those who give a credential's secret.
    pub(super) fn needs_key(&self) -> bool {
        self.access == Access::SignIn && !self.is_public
    }
}

/// What all requests share.
pub(crate) struct Site {
    pub options: ServeOptions,
    pub pool: DatabasePool,
    pub version_cache: VersionCache,
    pub concept_cache: ConceptCache,
    pub trend_cache: TrendCache,
    pub queue_cache: QueueCache,
    /// Told when a task may be pending.
    pub task_alarm: Notify,
    /// A permit for each megabyte of uploads that may be in memory.
    pub upload_memory: Semaphore,
    pub leases: Leases,
    pub reviewer_locks: ReviewerLocks,
    pub sign_in_limiter: SignInLimiter,
}

pub(crate) type SiteState = axum::extract::State<Arc<Site>>;
