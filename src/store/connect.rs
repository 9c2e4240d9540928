//! Reaches a server as `psql` would, and never shows its password.

use std::env;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use sqlx::{ConnectOptions, Connection, PgConnection};
use url::Url;

use super::{Error, Result, Store, Upgrade, describe};

const DEFAULT_TIMEOUT_SECONDS: u64 = 5;
const OLD_CERTIFICATE: &str = "its certificate is of X.509 version 1, like the one that Citus makes \
    for itself; give the server one of version 3";

/// A database's address. What the URL leaves out comes from `PG*` variables and `.pgpass`.
#[derive(Clone)]
pub(crate) struct Server {
    url: Url,
    options: PgConnectOptions,
    timeout: Duration,
}

impl Server {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let url = parse_url(text)?;
        let setting = |key: &str, variable: &str| {
            let in_url = url.query_pairs().filter(|(name, _)| name == key).last();
            let value = in_url.map(|(_, value)| value.into_owned());
            value.or_else(|| env::var(variable).ok().filter(|value| !value.is_empty()))
        };
        let read = |url: &Url| {
            PgConnectOptions::from_url(url).map_err(|error| bad_url(&error.to_string()))
        };
        let mut options = read(&url)?;
        if options.get_database().is_none() {
            // The database is then named after the user, and `.pgpass` must be matched against it.
            let mut named = url.clone();
            (named.query_pairs_mut()).append_pair("dbname", options.get_username());
            options = read(&named)?;
        }
        // sqlx would fall back to an unverified connection in both these cases, and libpq does not.
        if let Some(mode) = setting("sslmode", "PGSSLMODE") {
            let mode = mode.parse().map_err(|_| {
                Error::BadAddress(format!(
                    "PGSSLMODE is \"{mode}\"; give disable, prefer, require, verify-ca or verify-full"
                ))
            })?;
            let usual = env::home_dir().map(|home| home.join(".postgresql/root.crt"));
            let authority = match setting("sslrootcert", "PGSSLROOTCERT") {
                Some(file) => Some(file.into()),
                None => usual.filter(|file| file.exists()),
            };
            if let Some(file) = authority {
                options = options.ssl_root_cert(file);
                if let PgSslMode::Require = mode {
                    options = options.ssl_mode(PgSslMode::VerifyCa);
                }
            }
        }
        let seconds = setting("connect_timeout", "PGCONNECT_TIMEOUT")
            .and_then(|seconds| seconds.parse().ok())
            .filter(|&seconds| seconds > 0);
        Ok(Self {
            timeout: Duration::from_secs(seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS)),
            options: options.disable_statement_logging(),
            url,
        })
    }

    /// The URL without its password, which other users could read in a command line, and the
    /// password.
    pub(crate) fn url_and_password(&self) -> (String, Option<String>) {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut url = self.url.clone();
        let mut password = self.url.password().map(decode);
        let _ = url.set_password(None);
        let mut kept = Vec::new();
        for pair in self.url.query().unwrap_or_default().split('&') {
            match pair.strip_prefix("password=") {
                Some(value) => password = Some(decode(value)),
                None => kept.push(pair),
            }
        }
        url.set_query(Some(kept.join("&").as_str()).filter(|query| !query.is_empty()));
        (url.into(), password)
    }

    /// The host, port and database, for someone else to connect to.
    pub(crate) fn place(&self) -> (String, u16, &str) {
        let options = &self.options;
        let by_socket = options.get_socket().is_some() || options.get_host().starts_with('/');
        let host = if by_socket {
            "localhost"
        } else {
            options.get_host()
        };
        (
            host.into(),
            options.get_port(),
            options.get_database().unwrap_or_default(),
        )
    }

    fn name(&self) -> String {
        let options = &self.options;
        let host = match options.get_socket() {
            Some(folder) => folder.to_string_lossy(),
            None => options.get_host().into(),
        };
        format!(
            "database \"{}\" at {host}:{} as \"{}\"",
            options.get_database().unwrap_or_default(),
            options.get_port(),
            options.get_username()
        )
    }

    pub(super) async fn connect(&self) -> Result<PgConnection> {
        let unreachable = |cause| Error::Unreachable {
            server: self.name(),
            cause,
        };
        let mut connection = tokio::time::timeout(self.timeout, self.negotiate())
            .await
            .map_err(|_| unreachable(format!("no answer in {} s", self.timeout.as_secs())))?
            .map_err(|error| match has_old_certificate(&error) {
                true => unreachable(OLD_CERTIFICATE.into()),
                false => unreachable(describe(&error)),
            })?;
        sqlx::raw_sql(include_str!("session.sql"))
            .execute(&mut connection)
            .await?;
        Ok(connection)
    }

    /// Creating the extension `citus` turns TLS on, with a certificate that rustls cannot read.
    /// Where TLS is only preferred, this goes on without, as libpq does after a failed handshake.
    async fn negotiate(&self) -> sqlx::Result<PgConnection> {
        let is_optional = matches!(self.options.get_ssl_mode(), PgSslMode::Prefer);
        match self.options.connect().await {
            Err(error) if is_optional && has_old_certificate(&error) => {
                let plain = self.options.clone().ssl_mode(PgSslMode::Disable);
                plain.connect().await
            }
            connected => connected,
        }
    }
}

/// sqlx passes the cause on only as text.
fn has_old_certificate(error: &sqlx::Error) -> bool {
    matches!(error, sqlx::Error::Io(cause) if cause.to_string().contains("UnsupportedCertVersion"))
}

/// The message never quotes the URL, since a malformed one may have its password anywhere.
fn bad_url(cause: &str) -> Error {
    Error::BadAddress(format!(
        "the database URL is not valid ({cause}); it should look like \
         postgres://user:password@host:5432/database, with any of @ / ? # in the password \
         percent-encoded"
    ))
}

fn parse_url(text: &str) -> Result<Url> {
    let url = match Url::parse(text) {
        // libpq takes a user with no host, as in postgres://me@/db?host=/run/postgresql.
        Err(url::ParseError::EmptyHost) => {
            let defaults = PgConnectOptions::new_without_pgpass();
            let host = utf8_percent_encode(defaults.get_host(), NON_ALPHANUMERIC);
            Url::parse(&text.replacen("@/", &format!("@{host}/"), 1))
        }
        parsed => parsed,
    };
    let url = url.map_err(|error| bad_url(&error.to_string()))?;
    if !matches!(url.scheme(), "postgres" | "postgresql") || url.cannot_be_a_base() {
        return Err(bad_url("it does not begin with postgres://"));
    }
    // In postgres://me:12/34@host the password would pass for a port and a database.
    let mut keys = url.query_pairs().map(|(key, _)| key);
    if url.path().contains('@') || url.fragment().is_some() || keys.any(|key| key.contains('@')) {
        return Err(bad_url("it has a stray @ or #"));
    }
    Ok(url)
}

impl Store {
    /// Connects, and makes sure that the database has this release's tables.
    pub(crate) async fn open(server: Server, upgrade: Upgrade) -> Result<Self> {
        let connection = server.connect().await?;
        let mut store = Self { connection, server };
        store.migrate(upgrade).await?;
        Ok(store)
    }

    pub(crate) async fn ping(&mut self) -> Result<()> {
        Ok(self.connection.ping().await?)
    }

    /// For small queries that come again and again, planning and starting parallel workers take
    /// longer than the work. But a plan that suits any parameters may go through a whole table.
    pub(crate) async fn reuse_plans(&mut self, always: bool) -> Result<()> {
        let settings = sqlx::raw_sql(match always {
            true => {
                // Citus needs the parameters, to choose the shards.
                "SELECT set_config('plan_cache_mode',
                     CASE WHEN termbase_data.is_distributed() THEN 'auto' ELSE 'force_generic_plan' END, false);
                 SET max_parallel_workers_per_gather = 0"
            }
            false => "RESET plan_cache_mode; RESET max_parallel_workers_per_gather",
        });
        settings.execute(&mut self.connection).await?;
        Ok(())
    }

    pub(crate) fn server(&self) -> &Server {
        &self.server
    }

    pub(crate) fn name(&self) -> String {
        self.server.name()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_message_shows_the_password() {
        for url in [
            "postgres://me:s3cret@host:port/db",
            "postgres://me:12/s3cret@host/db",
            "postgres://me:12#s3cret@host/db",
            "postgres://me:12?s3cret@host/db",
            "mysql://me:s3cret@host/db",
            "host=h password=s3cret",
        ] {
            let error = Server::parse(url).err().expect(url).to_string();
            assert!(!error.contains("s3cret"), "{error}");
        }
    }

    #[test]
    fn the_password_is_taken_out_of_the_url_for_psql() {
        for url in [
            "postgres://me:a%2Fb@host/db?sslmode=disable",
            "postgres://me@host/db?password=a%2Fb&sslmode=disable",
        ] {
            let (url, password) = Server::parse(url).unwrap().url_and_password();
            assert_eq!(url, "postgres://me@host/db?sslmode=disable");
            assert_eq!(password.as_deref(), Some("a/b"));
        }
    }

    #[test]
    fn a_user_needs_no_host() {
        let server = Server::parse("postgresql://me@/db?host=/run/pg&port=7").unwrap();
        assert_eq!(server.name(), "database \"db\" at /run/pg:7 as \"me\"");
    }
}
