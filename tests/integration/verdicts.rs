//! Verdicts: how they combine, that they last, and what they steer.

use crate::support::{eyes, sentences};

#[test]
fn reviewers_verdicts_combine_by_the_rule() {
    let sandbox = eyes();
    let steps = [
        ("unsure --reviewer a", "unsure|false"),
        ("accept --reviewer b", "accepted|false"),
        ("reject --reviewer a", "unsure|true"),
        ("clear --reviewer c", "unsure|true"),
        ("reject --reviewer b", "rejected|false"),
        ("accept --reviewer c --final", "accepted|false"),
        ("reject --reviewer d", "accepted|false"),
        ("reject --reviewer e --final", "rejected|false"),
        ("clear --reviewer e", "accepted|false"),
        ("accept --reviewer c", "unsure|true"),
        ("clear --reviewer c", "rejected|false"),
        ("clear --reviewer a", "rejected|false"),
        ("clear --reviewer b", "rejected|false"),
        ("clear --reviewer d", "|false"),
    ];
    for (step, expected) in steps {
        let standing = sandbox.list(&format!("verdict {step} 'Optic Nerve'"), "verdict disputed");
        assert_eq!(standing, [expected], "{step}");
        let shown = sandbox.sql("SELECT verdict FROM termbase.terms WHERE term = 'optic nerve'");
        assert_eq!(shown, [expected.split('|').next().unwrap()], "{step}");
    }
    assert_eq!(sandbox.list("verdict history", "term").len(), steps.len());
    assert_eq!(
        sandbox.sql("SELECT * FROM termbase.reviewer_verdicts"),
        [""; 0]
    );
}

#[test]
fn a_verdict_keeps_its_reviewer_and_note_as_text() {
    let sandbox = eyes();
    let note = "x'); DROP TABLE termbase_data.verdict; --\n\"second\" line";
    let mut command = sandbox.command("verdict accept 'optic nerve' --note");
    crate::support::run(command.arg(note)).ok();
    let login = whoami::username().unwrap();
    let stored = "SELECT reviewer, note, decided_at > now() - interval '1 hour' FROM termbase.verdict_history";
    assert_eq!(sandbox.sql(stored), [format!("{login}|{note}|t")]);
    assert_eq!(sandbox.json("verdict history")[0]["note"], note);
}

#[test]
fn rejected_terms_are_hidden_unless_asked_for() {
    let sandbox = eyes();
    sandbox.ok("verdict reject 'basal cell' 'cell carcinoma'");
    sandbox.ok("verdict accept 'optic nerve'");
    let terms = |options: &str| sandbox.list(&format!("terms {options}"), "term");
    assert_eq!(
        terms("--verdict rejected"),
        ["basal cell", "cell carcinoma"]
    );
    assert_eq!(terms("--verdict accepted,unsure"), ["optic nerve"]);
    assert_eq!(
        [
            terms("").len(),
            terms("--verdict none").len(),
            terms("--verdict any").len()
        ],
        [4, 3, 6]
    );
}

#[test]
fn one_unknown_term_stops_them_all() {
    let sandbox = eyes();
    let outcome = sandbox.run("verdict accept 'optic nerve' 'basel cell'");
    outcome
        .says(1, "did you mean \"basal cell\"?")
        .says(1, "no verdict was recorded");
    sandbox
        .run("verdict clear 'optic nerve' --final")
        .says(2, "--final");
    assert_eq!(
        sandbox.sql("SELECT * FROM termbase.verdict_history"),
        [""; 0]
    );
}

#[test]
fn a_verdict_outlives_its_term() {
    let sandbox = eyes();
    sandbox.ok("verdict accept 'plane of section'");
    let original = std::fs::read(sandbox.path("eyes/b.pos")).unwrap();
    sandbox.write("eyes/b.pos", sentences(&[(3, "lid/NN margin/NN")]));
    sandbox.ok("refresh");
    assert_eq!(sandbox.list("terms --verdict accepted", "term"), [""; 0]);
    assert_eq!(
        sandbox.list("verdict list", "term verdict"),
        ["plane of section|accepted"]
    );
    assert!(
        sandbox
            .ok("explain plane of section")
            .contains("no document of the corpus has it")
    );
    sandbox.write("eyes/b.pos", original);
    sandbox.ok("refresh");
    assert_eq!(
        sandbox.list("terms --verdict accepted", "term version"),
        ["plane of section|3"]
    );
}

#[test]
fn verdicts_steer_the_seed_terms_and_only_then_cause_a_version() {
    let sandbox = eyes();
    let weights = |version: u8| {
        sandbox.sql(&format!(
            "SELECT word, weight FROM termbase.context_words WHERE version = {version} ORDER BY 1"
        ))
    };
    sandbox.ok("verdict accept 'basal cell carcinoma'");
    sandbox.ok("verdict reject 'plane of section'");
    sandbox.run("refresh").says(0, "nothing changed");

    sandbox.ok("verdict accept 'optic nerve'");
    sandbox.run("refresh").says(0, "published version 2");
    assert_eq!(weights(2), ["cystic|0.5", "remains|0.5", "shows|1"]);
    sandbox.run("refresh").says(0, "nothing changed");

    sandbox.ok("verdict reject 'basal cell carcinoma' 'optic nerve'");
    sandbox.ok("refresh");
    assert_eq!(weights(3), [""; 0], "rejected seeds are not replaced");
    let rejected = sandbox.list(
        "terms --verdict rejected --limit 1",
        "term c_value nc_value",
    );
    assert_eq!(rejected, ["basal cell carcinoma|7.924813|6.339850"]);
    assert_eq!(
        sandbox.list(
            "terms --match 'basal cell' --by frequency --limit 1",
            "containers"
        ),
        ["2"]
    );
}
