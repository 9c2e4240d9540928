//! Kills, overlaps and random histories: whatever happens, the result is that of a fresh load.
//!
//! `scripts/soak` runs the tests that kill for much longer, with `TERMBASE_TEST_KILLS` for each.

use std::fs;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Sandbox, Session, TORN, finish};

const SCORES: &str =
    "SELECT term, frequency, document_frequency, c_value, nc_value, snc_value, score, rank, verdict
    FROM termbase.terms ORDER BY rank";

/// The preset `tuned` makes one term of the last two.
const JUDGED: [&str; 4] = ["cell wall", "nerve head", "lid margin", "lid margins"];

/// Makes each function a test under each preset.
macro_rules! under_both_presets {
    ($($test:ident),*) => {
        mod paper {
            $(#[test] fn $test() { super::$test("paper") })*
        }
        mod tuned {
            $(#[test] fn $test() { super::$test("tuned") })*
        }
    };
}

under_both_presets!(
    killing_the_client_loses_nothing,
    killing_the_server_loses_nothing,
    overlapping_work_neither_deadlocks_nor_blocks_a_reader,
    any_history_ends_as_a_fresh_load_of_its_final_files
);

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
    let mut text = "cell/NN wall/NN ,/, lid/NN margin/NN has/VBZ nerve/NN head/NN\n".repeat(4);
    text.push_str(&"lid/NN margins/NNS ./.\n".repeat(3));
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

fn start(sandbox: Sandbox, preset: &str, random: &mut Rng) -> Sandbox {
    sandbox.write("in/base.pos", document(random, 60));
    sandbox.ok(&format!("run in --preset {preset} --prune"));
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

fn assert_as_fresh(sandbox: &Sandbox, preset: &str) {
    sandbox.ok("refresh");
    let fresh = Sandbox::new();
    fresh.ok(&format!(
        "run '{}' --preset {preset}",
        sandbox.path("in").display()
    ));
    for given in sandbox.list("verdict history", "verdict term reviewer") {
        let [kind, term, reviewer] = Vec::from_iter(given.split('|'))[..] else {
            panic!("{given}")
        };
        if !JUDGED.contains(&term) {
            continue;
        }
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

/// A command that people rely on, and a query that finds all that it should have written.
struct Change {
    line: String,
    proof: String,
}

/// A verdict and an edit of an entry, each marked with the round.
fn changes(round: usize, random: &mut Rng) -> [Change; 2] {
    let judge = Change {
        line: format!("{} --note {round}", verdict(random)),
        proof: format!("SELECT FROM termbase.verdict_history WHERE note = '{round}'"),
    };
    let edit = match random.bool() {
        true => Change {
            line: format!("entries add 'remedy {round}' --definition {round}"),
            proof: format!("SELECT FROM termbase.entries WHERE definition = '{round}'"),
        },
        false => Change {
            line: format!("entries set 'eye drop' --note {round}"),
            proof: format!(
                "SELECT FROM termbase.entry_history WHERE fields ->> 'note' = '{round}'"
            ),
        },
    };
    [judge, edit]
}

/// Kills at seeded moments during a load or a refresh, a verdict and an edit. Only a kill that
/// cuts one of them short counts.
fn survives_kills(
    sandbox: Sandbox,
    preset: &str,
    seed: u64,
    kill: impl Fn(&Sandbox, &mut [Child]),
) {
    let wanted = std::env::var("TERMBASE_TEST_KILLS").map_or(20, |it| it.parse().unwrap());
    let random = &mut Rng::with_seed(seed);
    let sandbox = start(sandbox, preset, random);
    sandbox.ok("entries add 'eye drop'");
    let (mut acknowledged, mut kills) = (Vec::new(), 0);
    let mut usual = Duration::from_millis(100);
    for round in 0.. {
        assert!(round < 200 + 10 * wanted, "too few kills hit, or all did");
        change_a_file(&sandbox, random);
        let work = if round % 4 == 0 {
            "ingest in"
        } else {
            "refresh"
        };
        let [judge, edit] = changes(round, random);
        let mut clients = [work, &judge.line, &edit.line].map(|line| sandbox.spawn(line));
        std::thread::sleep(usual.mul_f64(1.5 * random.f64()));
        kill(&sandbox, &mut clients);
        let outcomes = clients.map(finish);
        kills += usize::from(outcomes.iter().any(|it| it.status != Some(0)));
        for (change, outcome) in [judge, edit].into_iter().zip(&outcomes[1..]) {
            if outcome.status == Some(0) && !outcome.stderr.contains("to withdraw") {
                acknowledged.push(change);
            }
        }

        sandbox.ok("corpora");
        assert_eq!(sandbox.sql(TORN), [""; 0], "round {round}");
        if round % 3 == 0 {
            let started = Instant::now();
            sandbox.run("refresh --force").says(0, "published");
            usual = started.elapsed();
        }
        let has = |command| acknowledged.iter().any(|it| it.line.starts_with(command));
        if kills >= wanted && has("verdict") && has("entries") {
            break;
        }
    }
    let mut session = sandbox.session();
    for Change { line, proof } in &acknowledged {
        assert!(!session.sql(proof).is_empty(), "this was lost: {line}");
    }
    let half_added = "SELECT term FROM termbase.entries WHERE term LIKE 'remedy %' AND definition IS NULL
        UNION ALL
        SELECT term FROM termbase.entry_history WHERE term_id NOT IN (SELECT term_id FROM termbase.entries)";
    assert_eq!(session.sql(half_added), [""; 0]);
    assert_as_fresh(&sandbox, preset);
    println!(
        "{preset}: {kills} kills, and all {} acknowledged changes are there",
        acknowledged.len()
    );
}

fn killing_the_client_loses_nothing(preset: &str) {
    survives_kills(Sandbox::new(), preset, 1, |_, clients| {
        clients.iter_mut().for_each(|client| client.kill().unwrap());
    });
}

fn killing_the_server_loses_nothing(preset: &str) {
    survives_kills(Sandbox::with_own_cluster(), preset, 2, |sandbox, _| {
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

fn overlapping_work_neither_deadlocks_nor_blocks_a_reader(preset: &str) {
    let sandbox = &start(Sandbox::new(), preset, &mut Rng::with_seed(3));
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
                let mut torn = session.sql(TORN);
                if sandbox.on_citus.is_some() && !torn.is_empty() {
                    // There a query that a new version overtakes may miss replaced documents.
                    let latest = session.sql("SELECT max(version) FROM termbase.versions");
                    torn.retain(|version| latest.contains(version));
                }
                assert_eq!(torn, [""; 0]);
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
    assert_as_fresh(sandbox, preset);
}

fn any_history_ends_as_a_fresh_load_of_its_final_files(preset: &str) {
    for seed in 0..3 {
        let random = &mut Rng::with_seed(seed);
        let sandbox = start(Sandbox::new(), preset, random);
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
        assert_as_fresh(&sandbox, preset);
    }
}
