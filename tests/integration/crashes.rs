//! Kills, overlaps and random histories: whatever happens, the result is that of a fresh load.

use std::fs;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Sandbox, Session, TORN, finish};

const SCORES: &str =
    "SELECT term, frequency, document_frequency, c_value, nc_value, snc_value, rank, verdict
    FROM termbase.terms ORDER BY rank";

const JUDGED: [&str; 3] = ["cell wall", "lid margin", "nerve head"];

/// A document that has each of the judged terms.
fn document(random: &mut Rng, sentences: usize) -> String {
    let words = [
        "cell/NN",
        "wall/NN",
        "lid/NN",
        "nerve/NN",
        "basal/JJ",
        "of/IN",
        "shows/VBZ",
        "the/DT",
    ];
    let mut text = "cell/NN wall/NN ,/, lid/NN margin/NN has/VBZ nerve/NN head/NN\n".repeat(3);
    for _ in 0..sentences {
        text.extend((0..8).map(|_| format!("{} ", random.choice(words).unwrap())));
        text.push_str("./.\n");
    }
    text
}

fn change_a_file(sandbox: &Sandbox, random: &mut Rng) {
    // Renamed into place, since a file that is read while it is written is the user's own mistake.
    sandbox.write(".draft", document(random, 30));
    fs::rename(
        sandbox.path(".draft"),
        sandbox.path(&format!("in/{}.pos", random.u8(..6))),
    )
    .unwrap();
}

fn start(sandbox: Sandbox, random: &mut Rng) -> Sandbox {
    sandbox.write("in/base.pos", document(random, 60));
    sandbox.ok("run in --preset paper --prune");
    sandbox
}

fn verdict(random: &mut Rng) -> String {
    let kind = random
        .choice(["accept", "reject", "unsure", "clear"])
        .unwrap();
    format!(
        "verdict {kind} '{}' --reviewer r{}",
        random.choice(JUDGED).unwrap(),
        random.u8(..2)
    )
}

fn assert_as_fresh(sandbox: &Sandbox) {
    sandbox.ok("refresh");
    let fresh = Sandbox::new();
    fresh.ok(&format!(
        "run '{}' --preset paper",
        sandbox.path("in").display()
    ));
    for given in sandbox.list("verdict history", "verdict term reviewer") {
        let [kind, term, reviewer] = Vec::from_iter(given.split('|'))[..] else {
            panic!("{given}")
        };
        let kind = if kind.is_empty() {
            "clear"
        } else {
            kind.trim_end_matches("ed")
        };
        fresh.ok(&format!("verdict {kind} '{term}' --reviewer {reviewer}"));
    }
    fresh.ok("refresh --force");
    assert_eq!(sandbox.sql(SCORES), fresh.sql(SCORES));
    assert_eq!(
        sandbox.list("documents", "document tokens"),
        fresh.list("documents", "document tokens")
    );
    let leftovers = "SELECT (SELECT count(*) FROM termbase_data.version WHERE number IS NULL),
        (SELECT count(*) FROM termbase_data.document WHERE NOT counted)";
    assert_eq!(sandbox.sql(leftovers), ["0|0"]);
}

/// Kills something at 50 seeded moments within the time that an ingest or refresh takes.
fn survives_kills(sandbox: Sandbox, seed: u64, kill: impl Fn(&Sandbox, &mut Child)) {
    let random = &mut Rng::with_seed(seed);
    let sandbox = start(sandbox, random);
    let (mut acknowledged, mut cut_short) = (Vec::new(), 0);
    let mut usual = Duration::from_millis(100);
    for round in 0..50 {
        change_a_file(&sandbox, random);
        let (line, span) = if round % 4 == 0 {
            ("ingest in", usual / 3)
        } else {
            ("refresh", usual)
        };
        let mut victim = sandbox.spawn(line);
        let judge = sandbox.spawn(&format!("{} --note {round}", verdict(random)));
        std::thread::sleep(span.mul_f64(random.f64()));
        kill(&sandbox, &mut victim);
        cut_short += usize::from(finish(victim).status != Some(0));
        acknowledged.extend((finish(judge).status == Some(0)).then(|| round.to_string()));

        sandbox.ok("corpora");
        assert_eq!(sandbox.sql(TORN), [""; 0], "round {round}");
        if round % 3 == 0 {
            let started = Instant::now();
            sandbox.run("refresh --force").says(0, "published");
            usual = started.elapsed();
        }
    }
    let notes = sandbox.list("verdict history", "note");
    assert!(!acknowledged.is_empty() && acknowledged.iter().all(|note| notes.contains(note)));
    assert!(cut_short > 0);
    assert_as_fresh(&sandbox);
}

#[test]
fn killing_the_client_loses_nothing() {
    survives_kills(Sandbox::new(), 1, |_, client| client.kill().unwrap());
}

#[test]
fn killing_the_server_loses_nothing() {
    survives_kills(Sandbox::with_own_cluster(), 2, |sandbox, _| {
        let pid_file =
            fs::read_to_string(sandbox.path("home/cluster/data/postmaster.pid")).unwrap();
        let server = pid_file.lines().next().unwrap();
        let children =
            fs::read_to_string(format!("/proc/{server}/task/{server}/children")).unwrap();
        for pid in [server].into_iter().chain(children.split_whitespace()) {
            let _ = kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), Signal::KILL);
        }
    });
}

#[test]
fn overlapping_work_neither_deadlocks_nor_blocks_a_reader() {
    let sandbox = &start(Sandbox::new(), &mut Rng::with_seed(3));
    // On Citus a query that runs while a version is being deleted may get a part of that version.
    sandbox.ok(match sandbox.on_citus {
        None => "settings set --keep-versions 2 --keep-detail 1",
        Some(_) => "settings set --keep-versions 50 --keep-detail 50",
    });
    let done = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| {
            let mut session = Session::open(&sandbox.url);
            // Only autovacuum of the system's own catalogue may hold a reader up, for a moment.
            session.sql("SET lock_timeout = '1s'");
            while !done.load(Ordering::Relaxed) {
                assert_eq!(session.sql(TORN), [""; 0]);
            }
        });
        let workers = [0, 1, 2, 3, 4].map(|worker| {
            scope.spawn(move || {
                let random = &mut Rng::with_seed(worker);
                for _ in 0..8 {
                    match worker {
                        0 => change_a_file(sandbox, random),
                        1 => drop(sandbox.ok(&verdict(random))),
                        _ => {}
                    }
                    sandbox.ok(if worker < 2 {
                        "ingest in"
                    } else {
                        "refresh --force"
                    });
                }
            })
        });
        let results = workers.map(|worker| worker.join());
        done.store(true, Ordering::Relaxed);
        assert!(reader.join().is_ok() && results.iter().all(Result::is_ok));
    });
    let published = "SELECT count(*) = max(version) AND count(DISTINCT version) = max(version)
        FROM termbase.runs WHERE outcome = 'published'";
    assert_eq!(sandbox.sql(published), ["t"]);
    assert_as_fresh(sandbox);
}

#[test]
fn any_history_ends_as_a_fresh_load_of_its_final_files() {
    for seed in 0..3 {
        let random = &mut Rng::with_seed(seed);
        let sandbox = start(Sandbox::new(), random);
        for _ in 0..30 {
            let mut file = || sandbox.path(&format!("in/{}.pos", random.u8(..6)));
            let (one, other) = (file(), file());
            match random.u8(..8) {
                0 | 1 => change_a_file(&sandbox, random),
                2 => drop(fs::remove_file(one)),
                3 => drop(fs::rename(one, other)),
                4 => drop(sandbox.ok(&verdict(random))),
                5 => drop(sandbox.ok("ingest in")),
                _ => drop(sandbox.ok("refresh")),
            }
        }
        assert_as_fresh(&sandbox);
    }
}
