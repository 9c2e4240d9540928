//! What the merges and splits of a refresh do to verdicts and entries.

use crate::support::{Sandbox, finish};
use crate::variants::{cells, corpus, terms, write};

fn judged(sandbox: &Sandbox) -> Vec<String> {
    sandbox.list("verdict list", "term verdict disputed")
}

fn under_paper() -> Sandbox {
    let sandbox = cells();
    sandbox.ok("refresh --preset paper --min-frequency 1");
    sandbox
}

#[test]
fn a_merge_waits_while_it_would_take_an_entry_away() {
    let sandbox = corpus(&[
        (3, "optic/JJ nerve/NN"),
        (2, "stem/NN cell/NN"),
        (1, "stem/NN cells/NNS"),
    ]);
    sandbox.ok("verdict accept 'optic nerve'");
    sandbox.ok("entries set 'optic nerve' --definition sight");
    sandbox.ok("variants merge 'optic nerve' 'stem cell'");
    sandbox.ok("verdict reject 'stem cell'");
    let warning = "\"optic nerve\" (accepted) and \"stem cell\" (rejected) are kept apart";
    sandbox.run("refresh").says(0, warning);
    let entries = || sandbox.list("entries", "term definition");
    assert_eq!(entries(), ["optic nerve|sight"]);
    let rows = || terms(&sandbox, "term frequency verdict");
    assert_eq!(rows(), ["optic nerve|3|accepted", "stem cell|3|rejected"]);
    sandbox.run("refresh").says(0, "nothing changed");

    sandbox.ok("verdict clear 'stem cell'");
    assert!(!sandbox.run("refresh").stderr.contains("kept apart"));
    assert_eq!(rows(), ["optic nerve|6|accepted"]);
    assert_eq!(entries(), ["optic nerve|sight"]);
}

#[test]
fn no_change_of_preset_merges_spellings_whose_verdicts_conflict() {
    for steps in [
        "verdict accept 't cell'; verdict reject 't cells'",
        "verdict reject 't cells'; verdict accept 't cell'",
        "verdict accept 't cell'; verdict unsure 't cells'",
        "verdict accept 't cell'; verdict reject 't cells' --reviewer other",
        "verdict accept 't cell'; verdict reject 't cells' --reviewer other --final",
        "import glossary.csv; verdict reject 't cells'",
        "verdict accept 't cell'; verdict reject 't cell' --reviewer other; verdict reject 't cells'",
    ] {
        let sandbox = under_paper();
        sandbox.write("glossary.csv", "term\nt cell\n");
        for step in steps.split("; ") {
            sandbox.ok(step);
        }
        let state = || {
            let judged = judged(&sandbox).join("\n").to_lowercase();
            (judged, sandbox.list("entries", "term"))
        };
        let before = state();
        sandbox.run("refresh --preset tuned").says(0, "kept apart");
        assert_eq!(state(), before, "{steps}");
        // The spelling that nobody judged goes with the singular.
        let rows = terms(&sandbox, "term frequency");
        assert_eq!(rows[1..3], ["T cells|3", "T cell|5"], "{steps}");
    }
}

#[test]
fn a_split_settles_that_two_spellings_stay_apart() {
    let sandbox = under_paper();
    sandbox.ok("verdict accept 't cell'");
    sandbox.ok("verdict reject 't cells'");
    sandbox.run("refresh --preset tuned").says(0, "kept apart");
    sandbox.ok("variants split 'T cell' 'T cells'");
    let refreshed = sandbox.run("refresh").says(0, "published");
    assert!(!refreshed.stderr.contains("kept apart"), "{refreshed:?}");
    let apart = ["T cell|accepted|false", "T cells|rejected|false"];
    assert_eq!(judged(&sandbox), apart);
}

#[test]
fn a_split_that_brings_an_overruled_verdict_back_says_so() {
    let sandbox = cells();
    sandbox.ok("verdict reject 'T cells'");
    sandbox.ok("verdict accept 'T cell'");
    let refreshed = sandbox.run("refresh --preset paper");
    refreshed.says(0, "\"T cells\" was accepted and is now rejected");
    assert_eq!(sandbox.list("entries", "term"), ["T cell"]);
}

#[test]
fn a_verdict_given_during_a_refresh_is_not_overturned_by_it() {
    let sandbox = under_paper();
    sandbox.ok("verdict accept 't cell'");
    let mut obstacle = sandbox.session();
    obstacle.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
    let refresh = sandbox.spawn("refresh --preset tuned");
    sandbox.wait_for_blocked();
    sandbox.ok("verdict reject 't cells'");
    obstacle.sql("COMMIT");
    finish(refresh).says(0, "kept apart").says(0, "version 3");
    let apart = ["T cell|accepted|false", "T cells|rejected|false"];
    assert_eq!(judged(&sandbox), apart);
}

/// On Citus, an open transaction that has written a verdict holds up every other writer.
#[test]
fn a_forgotten_transaction_stops_no_refresh_and_its_verdict_finds_its_term() {
    let sandbox = Sandbox::plain();
    write(
        &sandbox,
        "in/a.pos",
        &[(4, "T/NN cell/NN"), (3, "T/NN cells/NNS")],
    );
    sandbox.ok("run in --preset paper");
    let mut forgotten = sandbox.session();
    forgotten.sql("BEGIN; SELECT termbase.set_verdict('in', 't cells', 'accepted')");
    sandbox.run("refresh --preset tuned").says(0, "version 2");
    forgotten.sql("COMMIT");
    assert_eq!(sandbox.list("entries", "term"), ["t cells"]);
    sandbox.ok("refresh");
    assert_eq!(terms(&sandbox, "term verdict"), ["T cell|accepted"]);
}

#[test]
fn reviewers_who_judge_one_term_at_once_are_all_counted() {
    let sandbox = Sandbox::plain();
    write(
        &sandbox,
        "in/a.pos",
        &[(4, "T/NN cell/NN"), (3, "T/NN cells/NNS")],
    );
    sandbox.ok("run in");
    let mut first = sandbox.session();
    first.sql("BEGIN; SELECT termbase.set_verdict('in', 't cells', 'accepted')");
    let second = sandbox.spawn("verdict reject 't cell' --reviewer other");
    sandbox.wait_for(
        "SELECT FROM pg_stat_activity
         WHERE datname = current_database() AND wait_event = 'transactionid'",
    );
    first.sql("COMMIT");
    finish(second).ok();
    assert_eq!(judged(&sandbox), ["T cell|unsure|true"]);
}

#[test]
fn an_added_spelling_leaves_the_version_alone_and_goes_with_its_undo() {
    let sandbox = cells();
    let stored =
        || sandbox.sql("SELECT * FROM termbase_data.stored_variant ORDER BY variant_id, term_id");
    let shown = || sandbox.list("variants 'T cell'", "variant");
    let before = (stored(), shown());
    sandbox.write("glossary.csv", "term\nT-cells\n");
    for add in ["entries add T-cells", "import glossary.csv"] {
        sandbox.ok(add);
        assert_eq!(judged(&sandbox), ["T cell|accepted|false"]);
        assert_eq!(shown(), ["T cell", "T cells", "T-cell", "T-cells"]);
        assert!(before.0.iter().all(|row| stored().contains(row)));
        sandbox.ok("entries undo T-cells");
        assert_eq!((stored(), shown()), before);
        assert_eq!(judged(&sandbox), [""; 0]);
    }
    let history = sandbox.list("entries history T-cells", "action");
    assert_eq!(history, ["add", "undo", "import", "undo"]);
}

#[test]
fn an_added_spelling_is_listed_once_after_a_killed_refresh_has_been_undone() {
    let sandbox = cells();
    sandbox.ok("entries add T-cells");
    // The killed refresh's version has the id at which the range of the added spelling ends.
    sandbox.sql(
        "INSERT INTO termbase_data.version
         SELECT killed.* FROM termbase_data.version v, jsonb_populate_record(v, jsonb_build_object(
             'version_id', nextval(pg_get_serial_sequence('termbase_data.version', 'version_id')),
             'number', NULL)) killed",
    );
    sandbox.run("refresh").says(0, "version 2");
    let shown = sandbox.list("variants 'T cell'", "variant");
    assert_eq!(shown, ["T cell", "T cells", "T-cell", "T-cells"]);
}

#[test]
fn a_refresh_does_not_wait_for_ever_on_a_term_that_it_must_merge() {
    let sandbox = Sandbox::plain();
    let phrases = [(4, "T/NN cell/NN"), (3, "T/NN cells/NNS")];
    write(&sandbox, "in/a.pos", &phrases);
    sandbox.ok("run in --preset paper");
    sandbox.ok("verdict accept 't cells'");
    let mut forgotten = sandbox.session();
    forgotten.sql("BEGIN; SELECT termbase.set_verdict('in', 't cells', 'accepted')");
    (sandbox.run("refresh --preset tuned")).says(1, "an open transaction has given a verdict");
    forgotten.sql("COMMIT");
    sandbox.run("refresh --preset tuned").says(0, "version 2");
}

#[test]
fn a_merge_takes_no_final_away_and_keeps_both_entries() {
    let sandbox = Sandbox::new();
    let phrases = [(4, "stem/NN cell/NN"), (3, "stem/NN cells/NNS")];
    write(&sandbox, "in/a.pos", &phrases);
    sandbox.ok("run in --preset paper");
    sandbox.ok("verdict accept 'stem cell' --final");
    sandbox.ok("verdict accept 'stem cells'");
    sandbox.ok("entries set 'stem cell' --definition one --subject biology");
    sandbox.ok("entries set 'stem cells' --definition two --subject biology");
    let apart = "\"stem cell\" (accepted as final) and \"stem cells\" (accepted) are kept apart";
    sandbox.run("refresh --preset tuned").says(0, apart);

    sandbox.ok("verdict accept 'stem cells' --final");
    let merged = "\"stem cells\" are now spellings of one term, and each keeps its entry";
    sandbox.run("refresh --force").says(0, merged);
    let finals = sandbox.sql("SELECT term, final FROM termbase.reviewer_verdicts");
    assert_eq!(finals, ["stem cell|t"]);
    let entries = sandbox.sql("SELECT term, definition FROM termbase.entries ORDER BY 1");
    assert_eq!(entries, ["stem cell|one", "stem cells|two"]);
}
