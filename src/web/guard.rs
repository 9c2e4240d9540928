//! What every request must pass, and what every answer carries.

use std::net::IpAddr;

use axum::Json;
use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::Host;

use super::{Access, Failure, Options, State, pages};

const URL_BYTES: usize = 8 * 1024;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The names under which the server answers. Any other may be a stranger's, pointed at this machine
/// so that a browser takes the stranger's page for ours.
pub(crate) struct Hosts {
    listening: IpAddr,
    names: Vec<Host>,
}

impl Hosts {
    pub(crate) fn new(listening: IpAddr, mut names: Vec<Host>) -> Self {
        names.push(Host::Domain("localhost".into()));
        if !listening.is_loopback() {
            names.extend(whoami::hostname().ok().and_then(|it| Host::parse(&it).ok()));
        }
        Self { listening, names }
    }

    fn allow(&self, header: &str) -> bool {
        let authority = header.parse::<Authority>().ok();
        let Some(host) = authority.and_then(|it| Host::parse(it.host()).ok()) else {
            return false;
        };
        // Behind a container's or a router's translation, it cannot know its own addresses.
        let is_own = |address: IpAddr| {
            address.is_loopback() || address == self.listening || self.listening.is_unspecified()
        };
        match host {
            _ if self.names.contains(&host) => true,
            Host::Ipv4(address) => is_own(address.into()),
            Host::Ipv6(address) => is_own(address.into()),
            Host::Domain(_) => false,
        }
    }
}

pub(super) async fn around(site: State, request: Request, next: Next) -> Response {
    let wants_json = request.uri().path().starts_with("/api/");
    let mut response = match check(&site.options, &request) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    if let Some(failure) = response.extensions_mut().remove::<Failure>() {
        if let Some(cause) = &failure.cause {
            _ = site.options.warnings.try_send(cause.clone());
        }
        response = match wants_json {
            true => (failure.status, Json(failure.to_json())).into_response(),
            false => pages::of_failure(&failure),
        };
    }
    for (name, value) in HEADERS {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(options: &Options, request: &Request) -> Result<(), Failure> {
    let refuse = |message: &str| Err(Failure::new(StatusCode::FORBIDDEN, message));
    let header = |name: &str| {
        let value = request.headers().get(name);
        value.map(|value| value.to_str().unwrap_or_default())
    };
    let host = header(header::HOST.as_str()).unwrap_or_default();
    if !options.hosts.allow(host) {
        return refuse(
            "this server does not answer under that name; if the name is its own, give it to \
             `termbase serve --allow-host`",
        );
    }
    let is_proxied = ["forwarded", "x-forwarded-for", "x-real-ip"].map(header);
    if options.access != Access::SignIn && is_proxied.iter().any(Option::is_some) {
        return refuse("behind a proxy, reviewers must sign in; use `termbase serve --allow-host`");
    }
    // Browsers send the first only to loopback and over TLS, and the second with every write.
    let is_foreign = match (header("sec-fetch-site"), header("origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin
            .split_once("://")
            .is_none_or(|(_, from)| from != host),
        (None, None) => false,
    };
    let follows_link = request.method().is_safe() && header("sec-fetch-mode") == Some("navigate");
    if is_foreign && !follows_link {
        return refuse("requests from other sites are refused");
    }
    if request.uri().query().is_some_and(|it| it.len() > URL_BYTES) {
        let message = format!("an address has at most {} kB", URL_BYTES / 1024);
        return Err(Failure::new(StatusCode::URI_TOO_LONG, message));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_answers_under_its_own_names_and_addresses() {
        let allowed = |listening: &str| {
            let names = vec![Host::parse("Terms.example").unwrap()];
            let hosts = Hosts::new(listening.parse().unwrap(), names);
            let asked = "localhost:1 127.0.0.1 [::1]:1 TERMS.example:443 192.0.2.1:1 192.0.2.2 \
                 localhost.example terms.example.example localhost@other.example [";
            Vec::from_iter(asked.split_whitespace().filter(|it| hosts.allow(it))).join(" ")
        };
        let always = "localhost:1 127.0.0.1 [::1]:1 TERMS.example:443";
        assert_eq!(allowed("127.0.0.1"), always);
        assert_eq!(allowed("192.0.2.1"), format!("{always} 192.0.2.1:1"));
        assert_eq!(
            allowed("0.0.0.0"),
            format!("{always} 192.0.2.1:1 192.0.2.2")
        );
    }
}
