//! Someone else's server: migrations, TLS, passwords, and one that does not answer.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::support::{Sandbox, eyes, finish, project, run, termbase, with_eyes};

const NOBODY: u32 = 65534;

#[test]
fn several_processes_can_set_up_an_empty_database_at_once() {
    let sandbox = Sandbox::plain();
    let starters: Vec<_> = (0..6).map(|_| sandbox.spawn("corpora")).collect();
    for starter in starters {
        finish(starter).ok();
    }
    let applied = sandbox.sql("SELECT version FROM termbase_data.migrations");
    assert_eq!(
        applied.len(),
        project("migrations").read_dir().unwrap().count()
    );
}

#[test]
fn a_newer_database_is_refused() {
    let sandbox = eyes();
    sandbox.sql("INSERT INTO termbase_data.migrations VALUES (9999, '', now(), true, '', 0)");
    for line in ["terms", "refresh", "db migrate"] {
        sandbox.run(line).says(1, "a newer release");
    }
}

#[test]
fn only_a_server_with_citus_can_be_distributed() {
    let sandbox = with_eyes(Sandbox::plain());
    let before = sandbox.everything();
    sandbox
        .run("db distribute --worker 127.0.0.1:1")
        .says(1, "Citus; install Citus there");
    for mistake in ["--worker db1:port", "--shards 0"] {
        (sandbox.run(&format!("db distribute {mistake}"))).says(2, "invalid value");
    }
    assert_eq!(sandbox.everything(), before);
    run(termbase().args(["db", "distribute"])).says(2, "the private cluster cannot be");
}

#[test]
fn the_encoding_must_be_utf8_and_the_locale_does_not_matter() {
    let latin = Sandbox::with_options("TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'");
    latin.run("corpora").says(1, "termbase needs UTF8");
    let plain = Sandbox::with_options("TEMPLATE template0 ENCODING 'UTF8' LOCALE 'C'");
    plain.write("a.pos", "ŒIL/NN ÉTROIT/NN\n".repeat(3));
    plain.ok("run a.pos");
    assert_eq!(plain.list("terms --match Étroit", "term"), ["œil étroit"]);
    assert!(plain.ok("explain Œil Étroit").contains("«ŒIL ÉTROIT»"));
}

#[test]
fn a_server_that_does_not_answer_is_named_without_its_password() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap();
    let attempt = |cause: &str| {
        let url = format!("postgres://me:s3cret@{address}/terms");
        let mut command = termbase();
        command
            .env("DATABASE_URL", url)
            .env("PGCONNECT_TIMEOUT", "1");
        let outcome = run(command.arg("terms"))
            .says(1, &address.to_string())
            .says(1, cause);
        assert!(!outcome.stderr.contains("s3cret"), "{outcome:?}");
        assert!(!run(command.arg("--help")).ok().contains("s3cret"));
    };
    attempt("no answer in 1 s");
    drop(silent);
    attempt("refused");
}

#[test]
fn timeouts_of_the_database_do_not_end_a_run_but_those_of_pgoptions_do() {
    let sandbox = with_eyes(Sandbox::plain());
    let mut holder = sandbox.session();
    let database = holder.sql("SELECT current_database()").remove(0);
    let mut watcher = sandbox.session();
    for limit in [
        "idle_session",
        "idle_in_transaction_session",
        "statement",
        "lock",
    ] {
        holder.sql(&format!(
            "ALTER DATABASE {database} SET {limit}_timeout = '1s'"
        ));
    }
    // Only the refresh's second connection writes this table, so its first one is idle meanwhile.
    holder.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
    let mut refresh = sandbox.spawn("refresh --force");
    let outlasted = "SELECT FROM pg_stat_activity WHERE datname = current_database()
        AND wait_event = 'relation' AND query_start < now() - interval '2 s'";
    while watcher.sql(outlasted).is_empty() && refresh.try_wait().unwrap().is_none() {
        watcher.sql("SELECT pg_sleep(0.1)");
    }
    holder.sql("COMMIT");
    finish(refresh).ok();

    holder.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
    let mut limited = sandbox.command("refresh --force");
    run(limited.env("PGOPTIONS", "-c lock_timeout=100")).says(1, "lock timeout");
}

/// A port on loopback that nothing listens on.
fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

/// The folder of the sandbox's socket, its port and its database.
fn place(sandbox: &Sandbox) -> [String; 3] {
    let url = url::Url::parse(&sandbox.url).unwrap();
    let folder = percent_encoding::percent_decode_str(url.host_str().unwrap());
    [
        folder.decode_utf8().unwrap().into(),
        url.port().unwrap().to_string(),
        url.path()[1..].into(),
    ]
}

#[test]
fn the_first_host_that_answers_and_is_of_the_wanted_kind_is_used() {
    let sandbox = with_eyes(Sandbox::plain());
    let ([folder, port, database], closed) = (place(&sandbox), free_port());
    let folder = folder.replace('/', "%2F");
    let attempt = |line: &str, wanted: &str| {
        // On a socket, sslmode counts for nothing.
        let url = format!(
            "postgres://termbase@127.0.0.1:{closed},{folder}:{port}/{database}\
             ?sslmode=require&target_session_attrs={wanted}"
        );
        run(sandbox.command(line).env("DATABASE_URL", url))
    };
    for wanted in ["any", "read-write", "primary", "prefer-standby"] {
        attempt("refresh --force", wanted).ok();
    }
    assert_eq!(attempt("db psql -XAtc 'SELECT 1'", "any").ok(), "1\n");
    attempt("terms", "standby")
        .says(1, &format!("127.0.0.1:{closed}"))
        .says(1, "it is a primary");
    sandbox.sql(&format!(
        "ALTER DATABASE {database} SET default_transaction_read_only = on"
    ));
    attempt("terms", "read-write").says(1, "it is read-only");
    attempt("terms", "read-only").ok();
}

#[test]
fn the_private_cluster_ignores_variables_that_a_url_would_have_to_honour() {
    let sandbox = Sandbox::with_own_cluster();
    for (variable, value) in [("PGSERVICE", "elsewhere"), ("PGREQUIREAUTH", "password")] {
        run(sandbox.command("db migrate").env(variable, value)).ok();
        let mut by_url = sandbox.command("db migrate");
        run(by_url
            .env(variable, value)
            .env("DATABASE_URL", &sandbox.url))
        .says(1, "PG");
    }
}

/// PgBouncer on loopback, which offers a server's database `library` as `session` and `transaction`.
struct Pooler(Child);

impl Pooler {
    fn start(server: &TlsServer, port: u16) -> Self {
        let target = format!("host=127.0.0.1 port={} dbname=library", server.port);
        server.write("users.txt", "\"admin\" \"\"\n");
        let settings = format!(
            "[databases]\nsession = {target} pool_mode=session\n\
             transaction = {target} pool_mode=transaction\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = trust\nauth_file = users.txt\nserver_tls_sslmode = require\n"
        );
        server.write("pgbouncer.ini", &settings);
        let mut command = server.program("/usr/sbin/pgbouncer");
        let mut pooler = Self(command.args(["--quiet", "pgbouncer.ini"]).spawn().unwrap());
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert_eq!(pooler.0.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        pooler
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs pgbouncer"]
fn pgbouncer_works_in_session_mode_and_is_named_in_transaction_mode() {
    let sandbox = eyes();
    let (server, port) = (TlsServer::start(&sandbox), free_port());
    let _pooler = Pooler::start(&server, port);
    let attempt = |line: &str, mode: &str| {
        let url = format!("postgres://admin@127.0.0.1:{port}/{mode}");
        run(sandbox.command(line).env("DATABASE_URL", url))
    };
    assert_eq!(
        attempt("run eyes --preset paper", "session").ok(),
        sandbox.ok("terms")
    );
    for line in [
        "verdict accept 'optic nerve'",
        "refresh --force",
        "db backup b.backup",
        "db restore b.backup --replace",
    ] {
        attempt(line, "session").ok();
    }
    // The first finds its session shared, and the second finds the first one's statements there.
    for _ in 0..2 {
        attempt("refresh --force", "transaction").says(1, "pooler in transaction mode");
    }
}

#[test]
#[ignore = "needs openssl"]
fn a_self_signed_certificate_is_its_own_root_or_the_message_says_how_to_make_one_that_is() {
    let sandbox = Sandbox::plain();
    let server = TlsServer::start(&sandbox);
    let attempt = |extensions: &str| {
        // This is the command in PostgreSQL's manual.
        let line = format!(
            "req -new -x509 -days 365 -nodes -text -out own.crt -keyout own.key -subj /CN=localhost {extensions}"
        );
        let mut openssl = Command::new("openssl");
        run(openssl
            .args(line.split_whitespace())
            .current_dir(sandbox.path("")))
        .ok();
        for kind in ["crt", "key"] {
            let text = fs::read_to_string(sandbox.path(&format!("own.{kind}"))).unwrap();
            server.write(&format!("data/server.{kind}"), &text);
        }
        run(server
            .program("pg_ctl")
            .args(["-D", "data", "-l", "log", "-w", "restart"]))
        .ok();
        let url = format!(
            "postgres://admin@localhost:{}/library?sslmode=verify-full&sslrootcert=own.crt",
            server.port
        );
        run(sandbox.command("db migrate").env("DATABASE_URL", url))
    };
    let no_authority = "-addext basicConstraints=CA:FALSE";
    attempt("").says(1, no_authority);
    attempt(no_authority).says(1, "subjectAltName");
    attempt(&format!(
        "{no_authority} -addext subjectAltName=DNS:localhost"
    ))
    .ok();
}

/// A server on loopback that insists on TLS and passwords.
struct TlsServer {
    folder: TempDir,
    programs: PathBuf,
    port: u16,
}

impl TlsServer {
    fn start(sandbox: &Sandbox) -> Self {
        let programs = sandbox.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'");
        let server = Self {
            folder: TempDir::new().unwrap(),
            programs: programs[0].clone().into(),
            port: free_port(),
        };
        server.hand_over("");
        run(server.program("initdb").args([
            "-D",
            "data",
            "-U",
            "admin",
            "-E",
            "UTF8",
            "--locale=C",
            "-N",
        ]))
        .ok();
        for name in ["server", "stranger"] {
            let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
            sandbox.write(&format!("{name}.crt"), made.cert.pem());
            server.write(&format!("data/{name}.crt"), &made.cert.pem());
            server.write(
                &format!("data/{name}.key"),
                &made.signing_key.serialize_pem(),
            );
        }
        server.write(
            "data/pg_hba.conf",
            "hostssl all admin all trust\nhostssl all all all scram-sha-256\n",
        );
        let settings = format!(
            "ssl = on\nlisten_addresses = '127.0.0.1'\nport = {}\nunix_socket_directories = ''\n",
            server.port
        );
        server.write("data/postgresql.auto.conf", &settings);
        run(server
            .program("pg_ctl")
            .args(["-D", "data", "-l", "log", "-w", "start"]))
        .ok();
        let admin = format!(
            "postgres://admin@127.0.0.1:{}/postgres?sslmode=require",
            server.port
        );
        let mut admin = crate::support::Session::open(&admin);
        admin.sql(
            "CREATE ROLE library LOGIN PASSWORD 'p@ss:word'; CREATE ROLE guest LOGIN PASSWORD 'g'",
        );
        admin.sql("CREATE DATABASE library OWNER library");
        server
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o600)).unwrap();
        self.hand_over(name);
    }

    /// PostgreSQL does not run as root.
    fn hand_over(&self, name: &str) {
        if rustix::process::geteuid().is_root() {
            chown(self.folder.path().join(name), Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.env_clear().current_dir(self.folder.path());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for TlsServer {
    fn drop(&mut self) {
        let _ = self
            .program("pg_ctl")
            .args(["-D", "data", "-m", "immediate", "stop"])
            .output();
    }
}

#[test]
fn an_owner_who_is_no_superuser_works_over_tls_with_pg_variables_and_pgpass() {
    let sandbox = eyes();
    let server = TlsServer::start(&sandbox);
    let port = server.port.to_string();
    sandbox.write(
        ".pgpass",
        format!("localhost:{port}:library:library:p@ss\\:word\n"),
    );
    fs::set_permissions(sandbox.path(".pgpass"), fs::Permissions::from_mode(0o600)).unwrap();
    let attempt = |line: &str, changes: &[(&str, &str)]| {
        let mut command = sandbox.command(line);
        command
            .env("HOME", sandbox.path(""))
            .env("DATABASE_URL", "postgres://");
        command.envs([
            ("PGHOST", "localhost"),
            ("PGPORT", &port),
            ("PGUSER", "library"),
        ]);
        command.envs([
            ("PGSSLMODE", "verify-full"),
            ("PGSSLROOTCERT", "server.crt"),
        ]);
        run(command.envs(changes.iter().copied()))
    };
    let guest = [
        ("PGUSER", "guest"),
        ("PGPASSWORD", "g"),
        ("PGDATABASE", "library"),
    ];
    attempt("corpora", &guest).says(1, "connect as the database's owner");
    assert_eq!(
        attempt("run eyes --preset paper", &[]).ok(),
        sandbox.ok("terms")
    );
    attempt("verdict accept 'optic nerve'", &[]).ok();

    attempt("db backup b.backup", &[]).ok();
    attempt("db restore b.backup --replace", &[]).ok();
    attempt("db user add desk --role reader", &[]).says(1, "createuser");
    attempt("db user add guest --role reader", &[]).says(0, "keeps its password");
    let search = "db psql -XAtc 'SELECT term FROM termbase.search($$eyes$$, $$optik nerve$$)'";
    assert_eq!(attempt(search, &guest).ok(), "optic nerve\n");

    let url = format!("postgresql://library:p%40ss%3Aword@localhost:{port}/library");
    let in_url = [("DATABASE_URL", url.as_str()), ("HOME", "/nonexistent")];
    assert_eq!(
        attempt(
            "db psql -XAtc 'SELECT count(*) FROM termbase.terms'",
            &in_url
        )
        .ok(),
        "6\n"
    );

    attempt("terms", &[("PGPASSWORD", "wrong")]).says(1, "password authentication failed");
    attempt("terms", &[("PGSSLMODE", "verify_full")]).says(1, "PGSSLMODE");
    // The server insists on TLS, so `allow` gets in at its second try.
    attempt("terms", &[("PGSSLMODE", "allow")]).ok();
    attempt("terms", &[("PGCHANNELBINDING", "require")]).says(1, "does not support");
    let system = |authorities| {
        let variables = [
            ("PGSSLROOTCERT", "system"),
            ("PGSSLMODE", ""),
            ("SSL_CERT_FILE", authorities),
        ];
        attempt("terms", &variables)
    };
    system("server.crt").ok();
    system("stranger.crt").says(1, "certificate");
    for mode in ["verify-full", "require"] {
        attempt(
            "terms",
            &[("PGSSLROOTCERT", "stranger.crt"), ("PGSSLMODE", mode)],
        )
        .says(1, "certificate");
    }
}
