//! A Citus cluster: one that is running already, or one started from the system's PostgreSQL.

use std::net::TcpListener;
use std::os::unix::fs::chown;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;
use url::Url;

use super::{Sandbox, Session, run};

const NOBODY: u32 = 65534;

pub static CHOSEN: LazyLock<Option<Citus>> = LazyLock::new(Citus::chosen);

pub struct Citus {
    /// The coordinator comes first.
    pub servers: Vec<Url>,
    own: Option<OwnServers>,
}

struct OwnServers {
    folder: PathBuf,
    programs: PathBuf,
    /// Stops and removes them when its input ends, as it does even if the tests are killed.
    janitor: Child,
}

/// A database of one name on each server.
pub struct Databases {
    pub name: String,
    pub urls: Vec<String>,
    servers: Vec<Url>,
}

impl Citus {
    /// The cluster in `TERMBASE_TEST_CITUS`: a superuser's URL for the coordinator and for each
    /// worker, with spaces between them, or the word `start`.
    pub fn chosen() -> Option<Self> {
        match env::var("TERMBASE_TEST_CITUS").ok()?.as_str() {
            "" => None,
            "start" => Some(Self::start()),
            urls => Some(Self {
                servers: Vec::from_iter(urls.split_whitespace().map(|url| url.parse().unwrap())),
                own: None,
            }),
        }
    }

    /// A coordinator and two workers on loopback.
    pub fn start() -> Self {
        Self::start_with("citus.node_conninfo = 'sslmode=disable'")
    }

    pub fn start_with(setting: &str) -> Self {
        let own = OwnServers::new();
        let initdb = "-D 0 -U termbase -E UTF8 --locale=C.UTF-8 -A trust -N".split(' ');
        run(own.program("initdb").args(initdb)).ok();
        for worker in ["1", "2"] {
            run(Command::new("cp")
                .args(["-a", "0", worker])
                .current_dir(&own.folder))
            .ok();
        }
        let mut servers = Vec::new();
        for number in 0..3 {
            let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
            let port = free.unwrap().port();
            let settings = format!(
                "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n\
                 shared_preload_libraries = 'citus'\nmax_worker_processes = 40\nfsync = off\n\
                 jit = off\ncitus.recover_2pc_interval = '1s'\n{setting}"
            );
            fs::write(
                own.folder.join(format!("{number}/postgresql.auto.conf")),
                settings,
            )
            .unwrap();
            own.start(number);
            servers.push(
                format!("postgres://termbase@127.0.0.1:{port}/postgres?sslmode=disable")
                    .parse()
                    .unwrap(),
            );
        }
        Self {
            servers,
            own: Some(own),
        }
    }

    pub fn address(&self, server: usize) -> String {
        let url = &self.servers[server];
        format!("{}:{}", url.host().unwrap(), url.port().unwrap_or(5432))
    }

    /// The command that distributes a database over all the workers.
    pub fn distribute(&self) -> String {
        let workers = (1..self.servers.len()).map(|n| format!(" --worker {}", self.address(n)));
        format!("db distribute --shards 4{}", String::from_iter(workers))
    }

    /// Each is a copy of its server's database `template`.
    pub fn create_databases(&self, template: &str) -> Databases {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let name = format!(
            "test_{}_{}",
            std::process::id(),
            NEXT.fetch_add(1, Ordering::Relaxed)
        );
        let create = |server: &Url| {
            let mut session = Session::open(server.as_str());
            // An earlier process with this id may have left one.
            session.sql(&format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)"));
            session.sql(&format!("CREATE DATABASE {name} TEMPLATE {template}"));
            let mut url = server.clone();
            url.set_path(&name);
            url.into()
        };
        Databases {
            urls: self.servers.iter().map(create).collect(),
            servers: self.servers.clone(),
            name,
        }
    }

    /// As a power cut would.
    pub fn kill(&self, server: usize) {
        let folder = &self.own.as_ref().unwrap().folder;
        let pid_file = folder.join(format!("{server}/postmaster.pid"));
        let contents = fs::read_to_string(&pid_file).unwrap();
        let parent = contents.lines().next().unwrap();
        let signal =
            |pid: &str, signal| kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), signal);
        // Stopped, it starts no process that would be missed.
        signal(parent, Signal::STOP).unwrap();
        let children =
            fs::read_to_string(format!("/proc/{parent}/task/{parent}/children")).unwrap();
        for pid in children.split_whitespace().chain([parent]) {
            let _ = signal(pid, Signal::KILL);
        }
        // Until someone has reaped it, it would seem to be running.
        fs::remove_file(pid_file).unwrap();
    }

    pub fn restart(&self, server: usize) {
        self.own.as_ref().unwrap().start(server);
    }
}

impl OwnServers {
    fn new() -> Self {
        let named = env::var("TERMBASE_PG_BIN")
            .ok()
            .filter(|it| it.contains('/'));
        let programs = named.unwrap_or_else(|| run(Command::new("pg_config").arg("--bindir")).ok());
        let (programs, folder) = (
            PathBuf::from(programs.trim()),
            TempDir::new().unwrap().keep(),
        );
        if geteuid().is_root() {
            chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let script = r#"trap '' INT; cat; for n in 0 1 2; do "$0" -D $n -m immediate stop; done; rm -rf "$1""#;
        let mut janitor = unprivileged(Command::new("sh"));
        janitor
            .args(["-c", script])
            .arg(programs.join("pg_ctl"))
            .arg(&folder);
        janitor.current_dir(&folder).stdin(Stdio::piped());
        let janitor = janitor
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        Self {
            folder,
            programs,
            janitor,
        }
    }

    fn program(&self, name: &str) -> Command {
        let mut command = unprivileged(Command::new(self.programs.join(name)));
        command.env_clear().current_dir(&self.folder);
        command
    }

    fn start(&self, server: usize) {
        let (data, log) = (server.to_string(), format!("{server}.log"));
        let started = run(self
            .program("pg_ctl")
            .args(["-D", &data, "-l", &log, "-w", "start"]));
        let log = fs::read_to_string(self.folder.join(log)).unwrap_or_default();
        assert_eq!(
            started.status,
            Some(0),
            "is Citus installed? {started:?}\n{log}"
        );
    }
}

/// PostgreSQL does not run as root.
fn unprivileged(mut command: Command) -> Command {
    if geteuid().is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

impl Drop for OwnServers {
    fn drop(&mut self) {
        // This closes its input first.
        let _ = self.janitor.wait();
    }
}

impl Databases {
    /// Keeps everyone out, Citus's own process too, so that the databases can be copied.
    pub fn close(&self) {
        for server in &self.servers {
            let mut session = Session::open(server.as_str());
            session.sql(&format!(
                "ALTER DATABASE {} ALLOW_CONNECTIONS false",
                self.name
            ));
            session.sql(&format!(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{}'",
                self.name
            ));
        }
    }

    /// The reference tables whose copies are not all the same, as after a statement that left it
    /// to each server to read its clock or a sequence.
    fn diverged(&self) -> Vec<String> {
        let mut session = Session::open(&self.urls[0]);
        if session
            .sql("SELECT FROM pg_extension WHERE extname = 'citus'")
            .is_empty()
        {
            return Vec::new();
        }
        session.sql(
            "SELECT logicalrelid FROM pg_dist_partition, run_command_on_placements(logicalrelid,
                 'SELECT sum(hashtext(t::text)) FROM %s t')
             WHERE repmodel = 't' GROUP BY 1 HAVING count(DISTINCT result) > 1",
        )
    }
}

impl Drop for Databases {
    /// Citus runs a process for each database, and a server has room for only so many.
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        let diverged = self.diverged();
        for server in &self.servers {
            let drop = format!("DROP DATABASE IF EXISTS {} WITH (FORCE)", self.name);
            // The server waits only five seconds for a process to end, and a busy one can take longer.
            let mut session = Session::open(server.as_str());
            if !(0..5).any(|_| session.try_sql(&drop).is_ok()) {
                session.sql(&drop);
            }
        }
        assert_eq!(diverged, [""; 0], "the servers' copies differ");
    }
}

/// Each table is as its comment says, with four shards and with no rows left behind in the original.
#[track_caller]
pub fn assert_laid_out(sandbox: &Sandbox) {
    let wrong = sandbox.sql(
        "SELECT relname FROM pg_class LEFT JOIN pg_dist_partition p ON logicalrelid = oid
         WHERE relnamespace = 'termbase_data'::regnamespace AND relkind = 'r' AND relname <> 'migrations'
             AND (obj_description(oid) LIKE CASE
                 WHEN repmodel = 't' THEN '% Reference table.'
                 WHEN (SELECT count(*) FROM pg_dist_shard s WHERE s.logicalrelid = p.logicalrelid) = 4
                 THEN '% Distributed by ' || column_to_column_name(logicalrelid, partkey) || '.'
             END AND pg_relation_size(oid) = 0) IS NOT TRUE",
    );
    assert_eq!(wrong, [""; 0]);
    let groups = sandbox.sql(
        "SELECT string_agg(DISTINCT column_to_column_name(logicalrelid, partkey), ' ')
         FROM pg_dist_partition WHERE partmethod = 'h' GROUP BY colocationid ORDER BY 1",
    );
    // Tables lie together exactly if they have the same key.
    let keys = "bucket corpus_id document_id file_id number piece_id term_id unit word_id";
    assert_eq!(groups, Vec::from_iter(keys.split(' ')));
}
