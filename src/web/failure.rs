//! Why a request was not done.

use std::fmt::Display;

use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::BODY_BYTES;
use crate::jobs::entry_form::Overtaken;
use crate::jobs::submission::Stale;
use crate::store;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Failure {
    pub status: StatusCode,
    pub message: String,
    /// For the server's log. It may name the database, so the browser is not told.
    pub cause: Option<String>,
    /// Further fields of a JSON answer.
    details: Option<Box<Value>>,
}

impl Failure {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            cause: None,
            details: None,
        }
    }

    fn conflict(message: String, details: Value) -> Self {
        Self {
            details: Some(details.into()),
            ..Self::new(StatusCode::CONFLICT, message)
        }
    }

    pub(super) fn to_json(&self) -> Value {
        let mut answer = self.details.as_deref().cloned().unwrap_or_default();
        answer["error"] = self.message.as_str().into();
        answer
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub(super) fn unavailable(cause: impl Display) -> Self {
        let message = "the database does not answer; try again in a moment";
        Self {
            cause: Some(cause.to_string()),
            ..Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
        }
    }

    pub(super) fn broken(cause: impl Display) -> Self {
        let message = "termbase failed; the output of `termbase serve` says why";
        Self {
            cause: Some(cause.to_string()),
            ..Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
        }
    }
}

/// A job fails because the database does, or else because of what it was asked.
impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        let message = format!("{error:#}");
        if let Some(failure) = error.downcast_ref::<Self>() {
            return failure.clone();
        }
        if let Some(Overtaken(fields)) = error.downcast_ref() {
            return Self::conflict(message, json!({"fields": fields}));
        }
        if let Some(Stale { terms, seen, .. }) = error.downcast_ref() {
            let terms = Vec::from_iter(terms.iter().map(i64::to_string));
            return Self::conflict(message, json!({"terms": terms, "seen": seen.to_string()}));
        }
        match error.downcast_ref::<store::Error>() {
            Some(error) if error.is_bad_value() => {
                Self::invalid("the request holds a character that the database cannot store")
            }
            Some(_) => Self::unavailable(message),
            None if error.is::<tokio::task::JoinError>() => Self::broken(message),
            None => Self::new(StatusCode::UNPROCESSABLE_ENTITY, message),
        }
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Self::new(
                status,
                format!("a request has at most {} kB", BODY_BYTES / 1024),
            ),
            status @ StatusCode::UNSUPPORTED_MEDIA_TYPE => Self::new(status, rejection.body_text()),
            _ => Self::invalid(rejection.body_text()),
        }
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::invalid(rejection.body_text())
    }
}

/// The guard writes the body, since it knows whether a page or JSON was asked for.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}
