//! Who is asking: signing in and out, and the check on every other route.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU32;

use axum::Json;
use axum::extract::{ConnectInfo, Request};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use axum_extra::extract::cookie::CookieJar;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Body;
use super::cookies::{self, Place};
use super::pages::Asked;
use super::{Access, Failure, State};
use crate::jobs::{self, credentials};
use crate::store::Store;

/// Attempts a minute from one address. Behind a proxy everyone has the same one.
const ATTEMPTS_PER_NAME: NonZeroU32 = NonZeroU32::new(10).unwrap();
const ATTEMPTS_IN_ALL: NonZeroU32 = NonZeroU32::new(60).unwrap();

#[derive(Clone)]
pub(super) struct Visitor {
    pub name: String,
    /// False if nobody chose the name.
    pub is_named: bool,
    pub is_signed_in: bool,
}

impl Visitor {
    /// The name under which a request acts, given the one that it asks for.
    pub(super) fn reviewer(&self, asked: Option<&str>) -> Result<String, Failure> {
        match asked
            .map(jobs::name)
            .transpose()
            .map_err(Failure::invalid)?
        {
            Some(name) if self.is_signed_in && name != self.name => Err(Failure::new(
                StatusCode::FORBIDDEN,
                format!("you are signed in as \"{}\", not \"{name}\"", self.name),
            )),
            name => Ok(name.unwrap_or_else(|| self.name.clone())),
        }
    }
}

pub(super) async fn admit(
    site: State,
    mut request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let cookies = cookies::values(request.headers());
    let (name, is_named) = match &site.options.access {
        Access::Local { name, is_named } => (Some(name.clone()), *is_named),
        Access::SignIn if cookies.is_empty() => (None, true),
        Access::SignIn => {
            let find = async move |store: &mut Store| credentials::reviewer(store, &cookies).await;
            (site.database.run(find).await?, true)
        }
    };
    request.extensions_mut().insert(Visitor {
        name: name.ok_or(Failure::new(
            StatusCode::UNAUTHORIZED,
            "you are not signed in",
        ))?,
        is_named,
        is_signed_in: site.options.access == Access::SignIn,
    });
    Ok(next.run(request).await)
}

pub(super) struct Attempts {
    in_all: DefaultKeyedRateLimiter<IpAddr>,
    per_name: DefaultKeyedRateLimiter<(IpAddr, String)>,
}

impl Default for Attempts {
    fn default() -> Self {
        Self {
            in_all: RateLimiter::keyed(Quota::per_minute(ATTEMPTS_IN_ALL)),
            per_name: RateLimiter::keyed(Quota::per_minute(ATTEMPTS_PER_NAME)),
        }
    }
}

impl Attempts {
    fn allow(&self, from: IpAddr, name: &str) -> bool {
        self.in_all.retain_recent();
        self.per_name.retain_recent();
        self.in_all.check_key(&from).is_ok()
            && self.per_name.check_key(&(from, name.into())).is_ok()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Credential {
    reviewer: String,
    secret: String,
}

pub(super) async fn begin(
    site: State,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    place: Asked<Place>,
    headers: HeaderMap,
    body: Body<Credential>,
) -> Result<(CookieJar, Json<Value>), Failure> {
    let Json(Credential { reviewer, secret }) = body?;
    let reviewer = jobs::name(&reviewer).map_err(Failure::invalid)?;
    let mut cookie = place?.cookie(&headers, String::new())?;
    if !site.attempts.allow(from.ip(), &reviewer) {
        let message = "there have been too many attempts to sign in; wait a minute";
        return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    let answer = json!({"reviewer": reviewer});
    let check =
        async move |store: &mut Store| credentials::sign_in(store, &reviewer, &secret).await;
    let wrong = Failure::new(StatusCode::UNAUTHORIZED, "the name or the secret is wrong");
    cookie.set_value(site.database.run(check).await?.ok_or(wrong)?);
    Ok((CookieJar::new().add(cookie), Json(answer)))
}

pub(super) async fn end(
    site: State,
    place: Asked<Place>,
    headers: HeaderMap,
) -> Result<(CookieJar, Json<Value>), Failure> {
    let cookie = place?.cookie(&headers, String::new())?;
    let cookies = cookies::values(&headers);
    let end = async move |store: &mut Store| credentials::sign_out(store, &cookies).await;
    site.database.run(end).await?;
    Ok((
        CookieJar::from_headers(&headers).remove(cookie),
        Json(json!({})),
    ))
}
