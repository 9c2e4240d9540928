//! The review page: requests in, pages and JSON out. No SQL and no arithmetic.
//!
//! Pages are templates, which escape all that they are given. Scripts add the review itself and
//! everything that writes. Every link is relative and every page lies at the top level, so a reverse
//! proxy can put them under any path.

mod api;
mod assets;
mod cookies;
mod database;
mod failure;
mod guard;
mod pages;
mod sign_in;
mod turns;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use self::database::Database;
use self::failure::Failure;
pub(crate) use self::guard::Hosts;
use crate::jobs::browse::Shelf;
use crate::jobs::cards::Holds;
use crate::store::Server;

const BODY_BYTES: usize = 256 * 1024;

#[derive(PartialEq)]
pub(crate) enum Access {
    /// Whoever is on this machine may review, under this name unless they give another.
    Local {
        name: String,
        /// False if the name is only the login name, so that a page must ask for one.
        is_named: bool,
    },
    SignIn,
}

pub(crate) struct Options {
    pub server: Server,
    pub access: Access,
    pub hosts: Hosts,
    /// The corpus of a request that names none.
    pub corpus: Option<String>,
    /// For whoever runs the server: the failures that are not the request's fault.
    pub warnings: mpsc::Sender<String>,
}

/// What all requests share.
struct Site {
    options: Options,
    database: Database,
    shelf: Shelf,
    holds: Holds,
    turns: turns::Turns,
    attempts: sign_in::Attempts,
}

type State = axum::extract::State<Arc<Site>>;

/// Answers requests until `stop` comes.
pub(crate) fn serve(
    listener: TcpListener,
    options: Options,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<impl Future<Output = std::io::Result<()>>> {
    let site = Arc::new(Site {
        database: Database::new(options.server.clone())?,
        shelf: Shelf::default(),
        holds: Holds::default(),
        turns: turns::Turns::default(),
        attempts: sign_in::Attempts::default(),
        options,
    });
    let routes = Router::new()
        .route("/", get(pages::review::show))
        .route("/terms", get(pages::list::show))
        .route("/term", get(pages::term::show))
        .route("/corpus", get(pages::corpus::show))
        .route("/export", get(pages::export::entries))
        .route("/api/queue", post(api::queue::next))
        .route("/api/holds", post(api::queue::hold))
        .route("/api/export-warnings", get(pages::export::warnings))
        .route("/api/progress", get(api::queue::progress))
        .route("/api/verdicts", post(api::verdicts::submit))
        .route("/api/entry", post(api::entry::save))
        // This covers the routes above it.
        .route_layer(middleware::from_fn_with_state(site.clone(), sign_in::admit))
        .route("/api/session", post(sign_in::begin).delete(sign_in::end))
        .route("/assets/{name}", get(assets::send))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is no such page"))
        .method_not_allowed_fallback(async || {
            Failure::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "this route takes another method",
            )
        })
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn_with_state(site.clone(), guard::around))
        .with_state(site);
    let service = routes.into_make_service_with_connect_info::<SocketAddr>();
    let serving = axum::serve(listener, service).with_graceful_shutdown(stop);
    Ok(serving.into_future())
}
