//! Reaches a server as `psql` would, or says what is not supported. No message shows the password.

mod host;
mod parameters;
mod password_file;
#[cfg(test)]
mod tests;
mod tls;
mod url;

use std::env;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use sqlx::{Connection, PgConnection, Row};

use self::host::{Failure, Host};
use self::parameters::{Parameters, Variables};
use self::url::Url;
use super::{Error, Result, Store, Upgrade};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(5);

static READS_VARIABLES: AtomicBool = AtomicBool::new(true);

/// A database's address, which may name several hosts.
#[derive(Clone)]
pub(crate) struct Server {
    url: Url,
    hosts: Vec<Host>,
    /// The host that answered. A store's further connections must reach the same one.
    chosen: usize,
    /// The kinds of server that will do, best first.
    targets: &'static [Target],
    /// For each host.
    timeout: Duration,
}

/// What `target_session_attrs` can ask for.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
}

impl Server {
    /// What the URL leaves out comes from a service file, `PG*` variables and `.pgpass`.
    pub(crate) fn parse(url: &str) -> Result<Self> {
        Self::with_variables(url, &|name| match name {
            _ if !READS_VARIABLES.load(Relaxed) => None,
            "HOME" => env::home_dir()?.into_os_string().into_string().ok(),
            name => env::var(name).ok(),
        })
    }

    /// For a process that uses the private cluster: its `PG*` variables are meant for another server.
    pub(crate) fn ignore_variables() {
        READS_VARIABLES.store(false, Relaxed);
    }

    fn with_variables(url: &str, variables: Variables) -> Result<Self> {
        let url = Url::parse(url)?;
        let given = Parameters::gather(&url.parameters, variables)?;
        let targets: &[Target] = match given.get("target_session_attrs") {
            None | Some("any") => &[Target::Any],
            Some("read-write") => &[Target::ReadWrite],
            Some("read-only") => &[Target::ReadOnly],
            Some("primary") => &[Target::Primary],
            Some("standby") => &[Target::Standby],
            Some("prefer-standby") => &[Target::Standby, Target::Any],
            Some(_) => {
                let all = "give any, read-write, read-only, primary, standby or prefer-standby";
                return Err(given.wrong("target_session_attrs", all));
            }
        };
        let timeout = match given
            .get("connect_timeout")
            .map(|it| it.trim().parse::<i64>())
        {
            None => DEFAULT_TIMEOUT,
            Some(Ok(..=0)) => Duration::MAX,
            Some(Ok(seconds)) => Duration::from_secs(seconds.unsigned_abs()),
            Some(Err(_)) => return Err(given.wrong("connect_timeout", "give whole seconds")),
        };
        Ok(Self {
            hosts: Host::all(&given)?,
            chosen: 0,
            targets,
            timeout,
            url,
        })
    }

    /// The URL without its password, which other users could read in a command line, and the
    /// password.
    pub(crate) fn url_and_password(&self) -> (String, Option<String>) {
        let password = self.url.password().map(String::from);
        (self.url.without_password.clone(), password)
    }

    /// The host, port and database, for someone else to connect to.
    pub(crate) fn place(&self) -> (String, u16, &str) {
        self.hosts[self.chosen].place()
    }

    fn name(&self) -> String {
        self.hosts[self.chosen].name()
    }

    /// Connects to the first host that answers and is of the wanted kind.
    pub(super) async fn choose_host(&mut self) -> Result<PgConnection> {
        let mut failures = Vec::new();
        for &target in self.targets {
            failures.clear();
            for (at, host) in self.hosts.iter().enumerate() {
                let failure = match self.reach(host, target).await {
                    Ok(connection) => {
                        self.chosen = at;
                        return set_up(connection).await;
                    }
                    Err(failure) => failure,
                };
                failures.push((host.name(), failure.cause));
                if failure.is_final {
                    return Err(Error::Unreachable(failures));
                }
            }
        }
        Err(Error::Unreachable(failures))
    }

    /// Opens a further connection to the chosen host.
    pub(super) async fn connect(&self) -> Result<PgConnection> {
        match self.reach(&self.hosts[self.chosen], Target::Any).await {
            Ok(connection) => set_up(connection).await,
            Err(failure) => Err(Error::Unreachable(vec![(self.name(), failure.cause)])),
        }
    }

    async fn reach(&self, host: &Host, target: Target) -> Result<PgConnection, Failure> {
        let passed_over = |cause| Failure {
            cause,
            is_final: false,
        };
        let attempt = async {
            let mut connection = host.connect().await?;
            let cause = match target.mismatch(&mut connection).await {
                Ok(None) => return Ok(connection),
                Ok(Some(kind)) => format!("it is {kind}, which target_session_attrs rules out"),
                Err(error) => super::describe(&error),
            };
            let _ = connection.close().await;
            Err(passed_over(cause))
        };
        let silence = |_| passed_over(format!("no answer in {} s", self.timeout.as_secs()));
        tokio::time::timeout(self.timeout, attempt)
            .await
            .map_err(silence)?
    }
}

impl Target {
    /// What the server is, if it is not of this kind.
    async fn mismatch(self, connection: &mut PgConnection) -> sqlx::Result<Option<&'static str>> {
        if self == Self::Any {
            return Ok(None);
        }
        let state = "SELECT current_setting('transaction_read_only')::bool, pg_is_in_recovery()";
        let state = sqlx::raw_sql(state).fetch_one(connection).await?;
        Ok(match (self, state.try_get(0)?, state.try_get(1)?) {
            (Self::ReadWrite, true, _) => Some("read-only"),
            (Self::ReadOnly, false, _) => Some("writable"),
            (Self::Primary, _, true) => Some("a standby"),
            (Self::Standby, _, false) => Some("a primary"),
            _ => None,
        })
    }
}

async fn set_up(mut connection: PgConnection) -> Result<PgConnection> {
    super::execute(&mut connection, include_str!("session.sql")).await?;
    Ok(connection)
}

impl Store {
    /// Connects, and makes sure that the database has this release's tables.
    pub(crate) async fn open(mut server: Server, upgrade: Upgrade) -> Result<Self> {
        let connection = server.choose_host().await?;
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
