//! `refresh` with nobody watching, its log, `status` and `schedule`.

use std::fs;
use std::io::{BufRead, BufReader};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{BINARY, Sandbox, eyes, finish, run, sentences, with_eyes};

#[test]
fn a_bare_cron_job_restarts_the_cluster_and_says_nothing() {
    let sandbox = with_eyes(Sandbox::with_own_cluster());
    sandbox.ok("db stop");
    sandbox.write("eyes/c.pos", sentences(&[(3, "lid/NN margin/NN")]));
    let mut cron = std::process::Command::new(BINARY);
    cron.env_clear()
        .env("PATH", "/usr/bin:/bin")
        .env("TERMBASE_HOME", sandbox.path("home"));
    // Meant for some other server.
    cron.env("PGOPTIONS", "-c default_transaction_read_only=on")
        .env("PGPORT", "1");
    cron.current_dir("/").args(["refresh", "--quiet"]);
    for _ in 0..2 {
        let outcome = run(&mut cron).says(0, "");
        assert_eq!(outcome.stdout + &outcome.stderr, "");
    }
    assert_eq!(
        sandbox.list("runs", "outcome version files_read documents"),
        ["unchanged|2|0|3", "published|2|1|3", "published|1|2|2"]
    );
    assert_eq!(
        sandbox.sql("SELECT bool_and(duration > '0') FROM termbase.runs"),
        ["t"]
    );
}

#[test]
fn one_failing_corpus_stops_no_other_and_shows_in_status() {
    let sandbox = eyes();
    sandbox.write("share/a.pos", sentences(&[(3, "lid/NN margin/NN")]));
    sandbox.ok("run share --corpus a-share --prune");
    sandbox.ok("status --check");
    fs::rename(sandbox.path("share"), sandbox.path("unmounted")).unwrap();
    sandbox.write("eyes/c.pos", sentences(&[(3, "lid/NN margin/NN")]));
    for _ in 0..2 {
        sandbox
            .run("refresh --quiet")
            .says(1, "a-share: a source cannot be read");
    }
    assert_eq!(
        sandbox.list("status", "corpus state documents latest_version"),
        ["a-share|failing|1|1", "eyes|ok|3|2"]
    );
    assert!(
        sandbox
            .run("status --check")
            .says(1, "")
            .stdout
            .contains("share: No such file")
    );
    sandbox.ok("status --check --corpus eyes");
    fs::rename(sandbox.path("unmounted"), sandbox.path("share")).unwrap();
    sandbox.ok("refresh");
    sandbox.ok("status --check");

    sandbox.sql("ALTER TABLE termbase_data.score ADD CONSTRAINT no_room CHECK (term <> 'lid margin') NOT VALID");
    fs::remove_file(sandbox.path("eyes/c.pos")).unwrap();
    sandbox.ok("ingest eyes --corpus eyes --prune");
    sandbox
        .run("refresh --force")
        .says(1, "error: a-share: ")
        .says(1, "eyes: published version 3");
    let last = sandbox
        .list("runs --corpus a-share --limit 1", "outcome problem")
        .remove(0);
    assert!(
        last.starts_with("failed|") && last.contains("no_room"),
        "{last}"
    );
}

#[test]
fn a_corpus_is_stale_when_it_or_another_machines_source_goes_unread() {
    let sandbox = eyes();
    sandbox.sql("UPDATE termbase_data.run SET finished_at = now() - interval '3 days'");
    assert_eq!(sandbox.list("status", "state"), ["stale"]);
    sandbox.run("status --check").says(1, "");
    sandbox.ok("status --max-age 4d");

    sandbox.sql("UPDATE termbase_data.source SET read_at = now() - interval '3 days'");
    sandbox.write("eyes/c.pos", sentences(&[(3, "lid/NN margin/NN")]));
    let elsewhere = run(sandbox
        .command("refresh")
        .env("TERMBASE_MACHINE", "another"));
    elsewhere
        .says(0, "1 source left to other machines")
        .says(0, "nothing changed");
    assert!(
        sandbox
            .run("status --check")
            .says(1, "")
            .stdout
            .contains("was last read 3days")
    );
}

#[test]
fn a_run_shows_as_running_then_as_interrupted_and_late_arrivals_wait_for_the_next() {
    let sandbox = eyes();
    let mut obstacle = sandbox.session();
    for is_killed in [false, true] {
        obstacle.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
        let mut refresh = sandbox.spawn("refresh --force");
        sandbox.wait_for_blocked();
        assert_eq!(sandbox.list("runs --limit 1", "outcome"), ["running"]);
        if is_killed {
            refresh.kill().unwrap();
            sandbox.wait_for("SELECT FROM termbase.runs WHERE outcome = 'interrupted'");
            assert_eq!(sandbox.list("status", "state"), ["failing"]);
        } else {
            sandbox.write("late.pos", sentences(&[(3, "lid/NN margin/NN")]));
            sandbox.ok("ingest late.pos");
            sandbox.ok("verdict accept 'optic nerve'");
        }
        obstacle.sql("COMMIT");
        assert_eq!(finish(refresh).status, (!is_killed).then_some(0));
    }
    sandbox.ok("refresh");
    assert_eq!(
        sandbox.list("versions", "documents seed_terms"),
        ["2|1", "2|1", "3|2"]
    );
    assert_eq!(
        sandbox.list("runs", "outcome"),
        ["published", "interrupted", "published", "published"]
    );
}

#[test]
fn schedule_outlives_an_outage_and_stops_on_sigterm() {
    let sandbox = eyes();
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    for (url, first) in [
        (format!("postgres://me@{closed}/x"), "cannot connect"),
        (sandbox.url.clone(), "unchanged"),
    ] {
        let mut command = sandbox.command("schedule '0 0 1 1 *' --now");
        let mut child = command
            .env("DATABASE_URL", url)
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        assert!(lines.next().unwrap().contains(first));
        assert!(lines.any(|line| line.contains("The next refresh is at")));
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
    assert_eq!(sandbox.list("runs --limit 1", "outcome"), ["unchanged"]);

    let next = sandbox.ok("schedule '30 2 1 7 *' --timezone Asia/Kolkata --next 2");
    assert_eq!(next.matches("-07-01T02:30:00+05:30\n").count(), 2, "{next}");
    sandbox
        .run("schedule '30 2 * * *' --timezone Europe/Berln")
        .says(2, "Europe/Berlin");
    sandbox.run("schedule '30 2 * *'").says(2, "five fields");
}

#[test]
fn a_corpus_with_sources_but_no_documents_is_failing() {
    let sandbox = eyes();
    sandbox.ok("documents remove eyes/a.pos eyes/b.pos");
    sandbox.ok("refresh");
    assert_eq!(sandbox.list("status", "state"), ["failing"]);
    let checked = sandbox.run("status --check").says(1, "");
    assert!(
        checked.stdout.contains("sources but no documents"),
        "{checked:?}"
    );
    // A terminology that was only imported has neither.
    sandbox.ok("sources remove eyes");
    sandbox.ok("status --check");
}
