//! A worker that dies, and work that could deadlock.

use std::time::Instant;

use crate::CLUSTER;
use crate::support::citus::Citus;
use crate::support::{Sandbox, Session, TORN, finish, sentences, with_eyes};

const TERMS: &str =
    "SELECT term, frequency, c_value, snc_value, rank FROM termbase.terms ORDER BY rank";

#[test]
fn a_worker_killed_in_mid_refresh_loses_nothing() {
    let cluster = Citus::start();
    let sandbox = with_eyes(Sandbox::distributed(&cluster));
    let before = sandbox.sql(TERMS);
    sandbox.write("eyes/c.pos", sentences(&[(3, "lid/NN margin/NN")]));

    // The refresh is held when its scores are on the workers, and not yet its context words.
    let mut obstacle = sandbox.session();
    obstacle.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
    let refresh = sandbox.spawn("refresh");
    sandbox.wait_for_blocked();
    sandbox.ok("verdict accept 'optic nerve'");
    cluster.kill(2);
    drop(obstacle);
    finish(refresh).says(1, &cluster.address(2));
    for line in [
        "verdict reject 'basal cell'",
        "terms",
        "refresh",
        "db backup b.backup",
    ] {
        sandbox.run(line).says(1, &cluster.address(2));
    }

    cluster.restart(2);
    assert_eq!(sandbox.sql(TERMS), before);
    assert_eq!(sandbox.sql(TORN), [""; 0]);
    assert_eq!(sandbox.list("verdict history", "term"), ["optic nerve"]);
    sandbox.run("refresh").says(0, "published version 2");
    assert_as_fresh(&sandbox);
}

#[test]
fn workers_killed_at_any_moment_lose_nothing() {
    let cluster = Citus::start();
    let sandbox = with_eyes(Sandbox::distributed(&cluster));
    let mut random = fastrand::Rng::with_seed(1);
    let (mut acknowledged, mut cut_short) = (Vec::new(), 0);
    for round in 0..12 {
        let started = Instant::now();
        sandbox.run("refresh --force").says(0, "published");
        let (usual, worker) = (started.elapsed(), 1 + round % 2);
        sandbox.write("eyes/c.pos", sentences(&[(3 + round, "lid/NN margin/NN")]));
        let refresh = sandbox.spawn("refresh");
        let judge = sandbox.spawn(&format!("verdict accept 'optic nerve' --note {round}"));
        std::thread::sleep(usual.mul_f64(1.5 * random.f64()));
        cluster.kill(worker);
        cut_short += usize::from(finish(refresh).status != Some(0));
        acknowledged.extend((finish(judge).status == Some(0)).then(|| round.to_string()));

        cluster.restart(worker);
        for url in &sandbox.on_citus.as_ref().unwrap().urls {
            while Session::open(url).sql("SELECT count(*) FROM pg_prepared_xacts") != ["0"] {
                sandbox.sql("SELECT recover_prepared_transactions()");
            }
        }
        assert_eq!(sandbox.sql(TORN), [""; 0], "round {round}");
    }
    let notes = sandbox.list("verdict history", "note");
    assert!(!acknowledged.is_empty() && acknowledged.iter().all(|note| notes.contains(note)));
    assert!(cut_short > 0);
    sandbox.ok("refresh");
    assert_as_fresh(&sandbox);
}

fn assert_as_fresh(sandbox: &Sandbox) {
    let fresh = Sandbox::plain();
    fresh.ok(&format!(
        "run '{}' --preset paper",
        sandbox.path("eyes").display()
    ));
    fresh.ok("verdict accept 'optic nerve'");
    fresh.ok("refresh --force");
    assert_eq!(sandbox.sql(TERMS), fresh.sql(TERMS));
    let unpublished = "SELECT FROM termbase_data.score
        WHERE version_id NOT IN (SELECT version_id FROM termbase_data.version WHERE number IS NOT NULL)";
    assert_eq!(sandbox.sql(unpublished), [""; 0]);
}

/// All corpora share the locks that Citus takes on reference tables.
#[test]
fn work_on_several_corpora_at_once_does_not_deadlock() {
    let sandbox = &Sandbox::distributed(&CLUSTER);
    std::thread::scope(|scope| {
        for corpus in ["a", "b", "c"] {
            let ok = move |line: &str| sandbox.ok(&format!("{line} --corpus {corpus}"));
            scope.spawn(move || {
                for round in 0..6 {
                    for name in ["kept", &format!("gone{round}")] {
                        let phrase = format!("lid/NN margin/NN ,/, {name}/NN x{round}/NN");
                        // Each refresh both adds and ends rows of the variants' table.
                        let text = sentences(&[(3, &phrase), (round + 1, "lid/NN margins/NNS")]);
                        sandbox.write(&format!("{corpus}/{name}.pos"), text);
                    }
                    ok(&format!("run {corpus} --prune"));
                    ok("settings set --keep-versions 1 --keep-detail 1");
                    ok("verdict accept 'lid margin'");
                    ok(&format!("entries add 'new term {round}' --definition d"));
                    ok(&format!("documents remove {corpus}/gone{round}.pos"));
                }
            });
        }
    });
    assert_eq!(sandbox.sql("SELECT count(*) FROM termbase.entries"), ["21"]);
}
