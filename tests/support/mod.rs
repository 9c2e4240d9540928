//! Drives the real binary against real PostgreSQL.
//!
//! The tests of one process share a private cluster, and each has a database of its own in it. With
//! `TERMBASE_TEST_CITUS` that is a distributed database instead; see [`citus`].

// Each test binary uses its own part of this module.
#![allow(dead_code)]

pub mod browser;
pub mod citus;
pub mod many_verdicts;
pub mod records;
pub mod release;
pub mod site;
pub mod terminology;
pub mod translated;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock};

use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use tempfile::TempDir;
use tokio::runtime::Runtime;

pub const BINARY: &str = env!("CARGO_BIN_EXE_termbase");

/// The versions that lack a row, and the corpus if its latest version is not whole in every view.
pub const TORN: &str = "
    WITH versions AS MATERIALIZED (SELECT version, terms, candidates, has_detail FROM termbase.versions),
        latest AS MATERIALIZED (SELECT max(version) AS version FROM versions)
    SELECT version FROM versions
    LEFT JOIN (SELECT version, count(*) AS n FROM termbase.term_history GROUP BY 1) h USING (version)
    LEFT JOIN (SELECT version, count(*) AS n FROM termbase.candidates GROUP BY 1) c USING (version)
    WHERE terms <> coalesce(h.n, 0) OR has_detail AND candidates <> coalesce(c.n, 0)
    UNION ALL
    SELECT version FROM versions JOIN latest USING (version)
    WHERE terms <> (SELECT count(*) FROM termbase.terms)
        OR (SELECT sum(frequency) FROM termbase.terms) IS DISTINCT FROM (SELECT sum(frequency) FROM termbase.term_documents)";

/// Citus alters a role as it adds a worker, which two databases cannot do at once.
pub static ADDING_WORKERS: Mutex<()> = Mutex::new(());

/// The shared cluster's URL, and a process that removes the cluster when this one has ended.
static CLUSTER: LazyLock<(String, Child)> = LazyLock::new(|| {
    let home = TempDir::new().unwrap().keep();
    let mut janitor = Command::new("sh");
    janitor.args([
        "-c",
        r#"trap '' INT; cat; "$0" db stop; rm -rf "$TERMBASE_HOME""#,
        BINARY,
    ]);
    janitor
        .env("TERMBASE_HOME", &home)
        .env_remove("DATABASE_URL");
    let janitor = janitor
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let janitor = janitor.spawn().unwrap();
    let url = run(termbase().env("TERMBASE_HOME", &home).args(["db", "url"])).ok();
    (url.trim().into(), janitor)
});

/// The binary, with none of the variables that could lead it to the developer's own database.
pub fn termbase() -> Command {
    let mut command = Command::new(BINARY);
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"PG") {
            command.env_remove(name);
        }
    }
    command
        .env_remove("DATABASE_URL")
        .env("TERMBASE_HOME", "/nonexistent");
    // Nor may a test reach the real PubMed, or use the developer's key.
    command
        .env("TERMBASE_PUBMED_URL", "none")
        .env_remove("NCBI_API_KEY");
    command.stdin(Stdio::null());
    command
}

pub fn run(command: &mut Command) -> Outcome {
    command.output().unwrap().into()
}

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Outcome {
    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        self.says(0, "").stdout
    }

    #[track_caller]
    pub fn says(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "expected exit status {status} and {message:?}, but got {self:#?}"
        );
        self
    }
}

/// One connection, for SQL as a librarian would type it.
pub struct Session {
    connection: PgConnection,
    runtime: Runtime,
}

impl Session {
    pub fn open(url: &str) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let connection = runtime.block_on(PgConnection::connect(url)).unwrap();
        Self {
            connection,
            runtime,
        }
    }

    /// Each row as its values joined by `|`, with NULL as nothing.
    pub fn try_sql(&mut self, sql: &str) -> Result<Vec<String>, sqlx::Error> {
        let query = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut self.connection);
        let text = |row: sqlx::postgres::PgRow| {
            let value = |at| {
                row.get_unchecked::<Option<String>, _>(at)
                    .unwrap_or_default()
            };
            Vec::from_iter((0..row.len()).map(value)).join("|")
        };
        Ok(self
            .runtime
            .block_on(query)?
            .into_iter()
            .map(text)
            .collect())
    }

    #[track_caller]
    pub fn sql(&mut self, sql: &str) -> Vec<String> {
        self.try_sql(sql)
            .unwrap_or_else(|error| panic!("{sql}: {error}"))
    }
}

/// An empty database, and an empty folder in which commands run.
pub struct Sandbox {
    pub url: String,
    folder: TempDir,
    /// Whether it has a private cluster of its own, in the folder `home`.
    is_private: bool,
    /// Its database on each server of a Citus cluster, if it is on one.
    pub on_citus: Option<citus::Databases>,
}

impl Sandbox {
    pub fn new() -> Self {
        match citus::CHOSEN.as_ref() {
            Some(cluster) => {
                // Copying a distributed database is ten times as quick as distributing one.
                static TEMPLATE: OnceLock<citus::Databases> = OnceLock::new();
                let template = TEMPLATE.get_or_init(|| {
                    let databases = Self::distributed(cluster).on_citus.take().unwrap();
                    databases.close();
                    databases
                });
                Self::on(cluster.create_databases(&template.name))
            }
            None => Self::plain(),
        }
    }

    /// Never on Citus, and without termbase's tables.
    pub fn plain() -> Self {
        Self::with_options("")
    }

    pub fn distributed(cluster: &citus::Citus) -> Self {
        let sandbox = Self::undistributed(cluster);
        sandbox.ok(&cluster.distribute());
        sandbox
    }

    pub fn undistributed(cluster: &citus::Citus) -> Self {
        Self::on(cluster.create_databases("template1"))
    }

    fn on(databases: citus::Databases) -> Self {
        Self {
            url: databases.urls[0].clone(),
            folder: TempDir::new().unwrap(),
            is_private: false,
            on_citus: Some(databases),
        }
    }

    /// `options` go to `CREATE DATABASE`.
    pub fn with_options(options: &str) -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("test{}", NEXT.fetch_add(1, Ordering::Relaxed));
        Session::open(&CLUSTER.0).sql(&format!("CREATE DATABASE {name} {options}"));
        Self {
            url: CLUSTER.0.replace("/termbase?", &format!("/{name}?")),
            folder: TempDir::new().unwrap(),
            is_private: false,
            on_citus: None,
        }
    }

    /// For tests that stop, kill or reconfigure the server.
    pub fn with_own_cluster() -> Self {
        Self::with_cluster_from(&std::env::var("TERMBASE_PG_BIN").unwrap_or_default())
    }

    /// `programs` is a value of `TERMBASE_PG_BIN`.
    pub fn with_cluster_from(programs: &str) -> Self {
        let mut sandbox = Self {
            url: String::new(),
            folder: TempDir::new().unwrap(),
            is_private: true,
            on_citus: None,
        };
        sandbox.url = run(sandbox.command("db url").env("TERMBASE_PG_BIN", programs))
            .ok()
            .trim()
            .into();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// `line` is split at spaces, except within single quotes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = termbase();
        for (index, piece) in line.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(piece.split_whitespace()),
                _ => command.arg(piece),
            };
        }
        match self.is_private {
            true => command.env("TERMBASE_HOME", self.path("home")),
            false => command.env("DATABASE_URL", &self.url),
        };
        command.current_dir(self.folder.path());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        let _turn = line
            .starts_with("db distribute")
            .then(|| ADDING_WORKERS.lock());
        run(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).ok()
    }

    pub fn spawn(&self, line: &str) -> Child {
        let mut command = self.command(line);
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Some columns of a listing, joined by `|` like the rows of [`Session::sql`].
    #[track_caller]
    pub fn list(&self, line: &str, columns: &str) -> Vec<String> {
        let pick = |row: BTreeMap<String, String>| {
            Vec::from_iter(columns.split(' ').map(|name| row[name].as_str())).join("|")
        };
        let rows = tsv(&self.ok(&format!("{line} --output tsv")));
        rows.into_iter().map(pick).collect()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{line} --output json"))).unwrap()
    }

    pub fn session(&self) -> Session {
        Session::open(&self.url)
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) -> Vec<String> {
        self.session().sql(sql)
    }

    /// Every row of every public view.
    pub fn everything(&self) -> Vec<String> {
        let mut session = self.session();
        let views =
            session.sql("SELECT viewname FROM pg_views WHERE schemaname = 'termbase' ORDER BY 1");
        let rows = |view: &String| {
            session.sql(&format!(
                "SELECT '{view}' || v::text FROM termbase.{view} v"
            ))
        };
        let mut all: Vec<String> = views.iter().flat_map(rows).collect();
        all.sort();
        all
    }

    /// Waits until a query returns a row.
    #[track_caller]
    pub fn wait_for(&self, sql: &str) {
        let mut session = self.session();
        for _ in 0..6000 {
            if !session.sql(sql).is_empty() {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        panic!("still no row from {sql}");
    }

    /// Waits until a command is stuck behind a lock that the test holds on a table.
    pub fn wait_for_blocked(&self) {
        self.wait_for(
            "SELECT FROM pg_stat_activity
             WHERE datname = current_database() AND wait_event = 'relation'",
        );
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if self.is_private {
            let _ = self.command("db stop").output();
        }
    }
}

pub fn finish(child: Child) -> Outcome {
    child.wait_with_output().unwrap().into()
}

pub fn tsv(text: &str) -> Vec<BTreeMap<String, String>> {
    assert!(!text.is_empty(), "there is no header");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .from_reader(text.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// A path within the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Tagged text in which each phrase stands in the given number of sentences.
pub fn sentences(phrases: &[(usize, &str)]) -> String {
    let lines = |&(times, phrase): &(usize, &str)| format!("{phrase} ./.\n").repeat(times);
    phrases.iter().map(lines).collect()
}

/// The corpus `eyes`, ranked. Its C-values can be worked out by hand:
///
/// | Candidate | f | t | c | C |
/// |---|---|---|---|---|
/// | basal cell carcinoma | 8 | 3 | 1 | log2 3 × 5 |
/// | optic nerve | 7 | | | 7 |
/// | cystic basal cell carcinoma | 3 | | | 6 |
/// | cell carcinoma, basal cell | 8 | 8 | 2 | 4 |
/// | plane of section | 3 | | | 3 |
/// | cystic basal cell | 3 | 3 | 1 | 0, so no term |
pub fn eyes() -> Sandbox {
    with_eyes(Sandbox::new())
}

pub fn with_eyes(sandbox: Sandbox) -> Sandbox {
    let first = [
        (5, "It/PRP shows/VBZ Basal/JJ cell/NN carcinoma/NN"),
        (4, "A/DT thin/RB optic/JJ nerve/NN remains/VBZ"),
    ];
    let second = [
        (3, "A/DT cystic/JJ basal/JJ cell/NN carcinoma/NN"),
        (
            3,
            "Café/FW shows/VBZ optic/JJ nerve/NN in/IN the/DT plane/NN of/IN section/NN",
        ),
    ];
    sandbox.write("eyes/a.pos", sentences(&first));
    sandbox.write("eyes/b.pos", sentences(&second));
    sandbox.ok("run eyes --preset paper");
    sandbox
}
