//! The routes, and the server that answers them.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::api::placement;
use super::api::{concepts, corpora, entry, lookup, queue, tasks, verdicts};
use super::failure::{HttpError, MAX_BODY_BYTES};
use super::pages::placement::{gaps, place};
use super::pages::{
    compare, corpus, disputes, export, list, news, review, subjects, term, terminology, trends,
};
use super::pool::DatabasePool;
use super::reconcile::routes as reconcile;
use super::site::{ServeOptions, Site};
use super::{api, pages};
use super::{assets, guard, sign_in, task_runner};
use crate::access::CredentialRole;

/// Serves requests until `stop` completes.
pub(crate) fn serve(
    listener: TcpListener,
    options: ServeOptions,
    stop: impl Future<Output = ()> + Send + 'static,
) -> anyhow::Result<impl Future<Output = std::io::Result<()>>> {
    let site = Arc::new(Site {
        pool: DatabasePool::new(options.server.clone())?,
        version_cache: Default::default(),
        concept_cache: Default::default(),
        trend_cache: Default::default(),
        queue_cache: Default::default(),
        task_alarm: Default::default(),
        upload_memory: Semaphore::new(tasks::MEGABYTES_IN_MEMORY),
        leases: Default::default(),
        reviewer_locks: Default::default(),
        sign_in_limiter: Default::default(),
        options,
    });
    let for_role = |role, routes: Routes| {
        routes.route_layer(middleware::from_fn_with_state(
            (site.clone(), role),
            sign_in::authorise,
        ))
    };
    let routes = Router::new()
        .merge(for_role(None, public_routes()))
        .merge(for_role(Some(CredentialRole::Reader), reader_routes()))
        .merge(for_role(Some(CredentialRole::Reviewer), reviewer_routes()))
        .merge(for_role(Some(CredentialRole::Manager), manager_routes()))
        .route("/api/session", post(sign_in::begin).delete(sign_in::end))
        .route("/news.atom", get(news::feed::show))
        .route("/reconcile", get(reconcile::get).post(reconcile::post))
        .route(
            "/reconcile/{segment}/suggest/{class}",
            get(reconcile::suggest),
        )
        .route(
            "/reconcile/{segment}/properties",
            get(reconcile::propose_properties),
        )
        .route("/assets/{name}", get(assets::send))
        .fallback(terminology::uri::redirect)
        .method_not_allowed_fallback(async || {
            HttpError::new(
                StatusCode::METHOD_NOT_ALLOWED,
                "this route takes another method",
            )
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state(site.clone(), guard::around))
        .with_state(site.clone());
    let service = routes.into_make_service_with_connect_info::<SocketAddr>();
    let serving = axum::serve(listener, service).with_graceful_shutdown(stop);
    Ok(async move {
        tokio::select! {
            served = serving.into_future() => served,
            () = task_runner::supervise(site) => Ok(()),
        }
    })
}

type Routes = Router<Arc<Site>>;

/// These show nothing of a corpus, its verdicts or its reviewers to someone who has not signed in.
fn public_routes() -> Routes {
    Router::new()
        .route("/", get(review::show))
        .route("/entries", get(terminology::entries::show))
        .route("/tree", get(terminology::tree::show))
        .route("/concept", get(terminology::concept::show))
        .route("/api/concepts", get(concepts::search))
        .route("/api/lookup", get(lookup::lookup))
}

fn reader_routes() -> Routes {
    Router::new()
        .route("/terms", get(list::show))
        .route("/term", get(term::show))
        .route("/disputes", get(disputes::show))
        .route("/areas", get(pages::areas::all::show))
        .route("/area", get(pages::areas::area::show))
        .route("/neighbours", get(pages::areas::neighbours::show))
        .route("/translations", get(pages::equivalents::usage::show))
        .route("/api/equivalents", get(api::equivalents::list))
        .route("/compare", get(compare::show))
        .route("/news", get(news::page::show))
        .route("/trends", get(trends::page::show))
        .route("/gaps", get(gaps::show))
        .route("/place", get(place::show))
        .route("/check", get(terminology::check::show))
        .route("/history", get(terminology::history::show))
        .route("/corpora", get(corpus::all::show))
        .route("/corpus", get(corpus::overview::show))
        .route("/documents", get(corpus::documents::show))
        .route("/document", get(subjects::document::show))
        .route("/subjects", get(subjects::list::show))
        .route("/export-subjects", get(subjects::download::send))
        .route("/task", get(corpus::task::show))
        .route("/export", get(export::entries))
        .route("/api/export-warnings", get(export::warnings))
        .route("/api/progress", get(queue::progress))
        .route(
            "/api/check",
            post(lookup::check).layer(DefaultBodyLimit::max(lookup::MAX_DOCUMENT_BYTES)),
        )
}

fn reviewer_routes() -> Routes {
    Router::new()
        .route("/edit", get(terminology::editor::show))
        .route("/suggestions", get(terminology::suggestions::show))
        .route("/equivalents", get(pages::equivalents::review::show))
        .route("/api/equivalent-cards", post(api::equivalents::cards))
        .route("/api/add-equivalent", post(api::equivalents::add))
        .route("/api/reject-equivalent", post(api::equivalents::reject))
        .route("/api/restore-equivalent", post(api::equivalents::restore))
        .route("/api/queue", post(queue::next))
        .route("/api/holds", post(queue::renew_leases))
        .route("/api/verdicts", post(verdicts::submit))
        .route("/api/entry", post(entry::save))
        .route(
            "/api/concept",
            post(concepts::save).layer(DefaultBodyLimit::max(concepts::MAX_CONCEPT_BYTES)),
        )
        .route("/api/subject", post(api::areas::add_subject))
        .route("/api/neighbours", post(api::areas::take_neighbour))
        .route("/api/merge", post(concepts::merge))
        .route("/api/split", post(concepts::split))
        .route("/api/move", post(concepts::move_term))
        .route("/api/remove", post(concepts::remove))
        .route("/api/undo", post(concepts::undo))
        .route("/api/suggestions", post(concepts::take_suggestions))
        .route("/api/place", post(placement::link))
        .route("/api/variants", post(corpora::correct_variants))
}

fn manager_routes() -> Routes {
    Router::new()
        .route("/settings", get(corpus::settings::show))
        .route("/import", get(corpus::import::show))
        .route("/api/corpora", post(corpora::create))
        .route("/api/settings", post(corpora::change_settings))
        .route("/api/stop-list", post(corpora::edit_stop_list))
        .route("/api/base", post(corpora::set_base))
        .route("/api/remove-thesaurus", post(corpora::remove_thesaurus))
        .route("/api/allow-documents", post(corpora::allow_documents))
        .route("/api/undo-import", post(concepts::undo_import))
        .route("/api/tasks", post(tasks::create))
        .route("/api/task", post(tasks::advance))
        .route("/api/uploads", post(tasks::upload))
}
