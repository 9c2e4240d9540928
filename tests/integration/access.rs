//! Librarians at other desks: `db listen`, `db user`, and what each role can do.

use std::net::TcpListener;

use sqlx::{Connection, PgConnection};

use crate::support::{Sandbox, Session, with_eyes};

fn refusal(url: &str) -> String {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    runtime
        .block_on(PgConnection::connect(url))
        .expect_err(url)
        .to_string()
}

#[test]
fn over_tcp_each_role_can_do_what_is_stated_and_no_more() {
    let mut sandbox = with_eyes(Sandbox::with_own_cluster());
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    sandbox
        .run(&format!("db listen {port}"))
        .says(1, "cannot listen on");
    drop(taken);
    sandbox.write("junk.pem", "no certificate");
    sandbox
        .run(&format!("db listen {port} --cert junk.pem --key junk.pem"))
        .says(1, "certificate");
    sandbox.ok("terms");
    sandbox.ok(&format!("db listen 127.0.0.1:{port}"));
    sandbox.url = sandbox.ok("db url").trim().into();

    let add = |line: &str| sandbox.json(&format!("db user add {line}"))[0].clone();
    let (reader, reviewer) = (
        add("desk --role reader"),
        add("'Zoë \"x\"; --' --role reviewer"),
    );
    let url = |settings: &serde_json::Value| settings["url"].as_str().unwrap().to_owned();
    let verify = format!(
        "verify-full&sslrootcert={}",
        sandbox.path("home/cluster/data/server.crt").display()
    );
    let mut reading = Session::open(&url(&reader).replace("prefer", &verify));
    let mut reviewing = Session::open(&url(&reviewer));
    for session in [&mut reading, &mut reviewing] {
        for view in session.sql("SELECT viewname FROM pg_views WHERE schemaname = 'termbase'") {
            session.sql(&format!("SELECT * FROM termbase.{view}"));
        }
        assert_eq!(
            session
                .sql("SELECT FROM termbase.concordance('eyes', 'optic nerve')")
                .len(),
            7
        );
        for forbidden in [
            "SELECT * FROM termbase_data.passage",
            "DELETE FROM termbase_data.verdict",
            "UPDATE termbase.verdict_history SET reviewer = 'x'",
            "CREATE TABLE termbase.t ()",
            "CREATE TABLE public.t ()",
            "DROP VIEW termbase.terms",
            "CALL termbase_data.set_access('desk', 'reviewer')",
            "SET SESSION AUTHORIZATION termbase",
            "CREATE ROLE x",
            "CREATE TEMPORARY TABLE t ()",
            "SELECT lo_from_bytea(0, 'x')",
            "SELECT pg_advisory_lock(1)",
        ] {
            assert!(session.try_sql(forbidden).is_err(), "{forbidden}");
        }
    }
    let judge = "SELECT termbase.set_verdict('eyes', 'Optic  Nerve', 'Accept', 'clear case')";
    assert!(
        reading
            .try_sql(judge)
            .unwrap_err()
            .to_string()
            .contains("permission denied")
    );
    assert_eq!(reviewing.sql(judge), ["accepted"]);
    for (arguments, message) in [
        ("'optik nerve', 'rejected'", "did you mean \"optic nerve\"?"),
        (
            "'optic nerve', 'maybe'",
            "give accepted, rejected, unsure or clear",
        ),
        ("'optic nerve', NULL", "the verdict is NULL"),
    ] {
        let error = reviewing
            .try_sql(&format!("SELECT termbase.set_verdict('eyes', {arguments})"))
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    assert_eq!(
        reviewing.sql("SELECT termbase.set_verdict('eyes', 'optic nerve', 'clear')"),
        [""]
    );
    let history =
        "SELECT reviewer, verdict, note FROM termbase.verdict_history ORDER BY verdict_id";
    assert_eq!(
        reading.sql(history),
        ["Zoë \"x\"; --|accepted|clear case", "Zoë \"x\"; --||"]
    );

    let at = |login: &str| format!("postgres://{login}@127.0.0.1:{port}/termbase");
    assert!(refusal(&at("desk:wrong")).contains("password authentication failed"));
    assert!(refusal(&at("termbase")).contains("rejects connection"));
    let rules = "SELECT DISTINCT type FROM pg_hba_file_rules WHERE address = 'all' AND auth_method <> 'reject'";
    assert_eq!(
        sandbox.sql(rules),
        ["hostssl"],
        "beyond loopback there is only TLS"
    );
    sandbox
        .run("db user add termbase --role reader")
        .says(1, "the database's owner");

    let renewed = sandbox.json("db user password desk")[0].clone();
    assert!(refusal(&url(&reader)).contains("password authentication failed"));
    sandbox.ok("db user add 'Zoë \"x\"; --' --role reader");
    assert!(reviewing.try_sql(judge).is_err());
    sandbox.ok("db user remove 'Zoë \"x\"; --'");
    assert!(reviewing.try_sql("SELECT * FROM termbase.terms").is_err());
    assert_eq!(sandbox.list("db user list", "user role"), ["desk|reader"]);

    sandbox.ok("db stop");
    sandbox.ok("refresh");
    Session::open(&url(&renewed));
    sandbox.ok("db listen --off");
    assert!(refusal(&url(&renewed)).contains("refused"));
}
