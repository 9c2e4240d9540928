//! What a second reviewer is shown does not depend on what the first has said.

use serde_json::json;

use super::{cards, eighty, queue};
use crate::support::Sandbox;
use crate::support::site::Site;

/// Has a colleague judge the best forty terms by their heads, one way or the opposite way.
fn judge(sandbox: &Sandbox, terms: &[String], [these, those]: [&str; 2]) {
    let is_of_these = |term: &&String| {
        ["ulcer", "vessel", "tumour"]
            .iter()
            .any(|it| term.ends_with(it))
    };
    let (some, others): (Vec<_>, Vec<_>) = terms.iter().partition(is_of_these);
    for (verdict, terms) in [(these, some), (those, others)] {
        let quoted = String::from_iter(terms.iter().map(|term| format!("'{term}' ")));
        sandbox.ok(&format!("verdict {verdict} {quoted} --reviewer cornea"));
    }
    sandbox.ok("refresh");
}

#[test]
fn turning_a_colleagues_verdicts_over_changes_neither_the_order_nor_the_figures() {
    let sandbox = eighty();
    // These terms stand among other words, so that the seed terms matter to the weight of a word.
    let other_context =
        "Surgeons/NNS treat/VBP foveal/JJ ulcer/NN ./.\nThey/PRP treat/VBP optic/JJ graft/NN ./.\n";
    sandbox.write("eyes/b.pos", other_context.repeat(9));
    let site = Site::start(&sandbox, "--reviewer retina");
    for preset in ["tuned", "paper"] {
        sandbox.ok(&format!("refresh --preset {preset}"));
        let mut judged = sandbox.list("terms --verdict any --by frequency --limit 40", "term");
        let shown = |verdicts| {
            judge(&sandbox, &judged, verdicts);
            let mixed = cards(&site, json!({"second_opinion": true, "limit": 100}));
            let blind = (
                cards(&site, json!({"judged_by_others": true, "limit": 100})),
                Vec::from_iter(
                    mixed
                        .iter()
                        .map(|it| [it["term"].clone(), it["chance"].clone()]),
                ),
                sandbox.list("queue --all --reviewer retina", "term chance"),
                sandbox.list(
                    "queue --all --reviewer retina --judged-by-others",
                    "term chance score rank verdict",
                ),
            );
            (blind, sandbox.list("queue --all", "term chance"))
        };
        let (blind, learned) = shown(["accept", "reject"]);
        let (turned, learned_otherwise) = shown(["reject", "accept"]);
        assert_eq!(blind, turned, "{preset}");
        assert_ne!(learned, learned_otherwise, "{preset}");

        let mut offered = queue(&site, json!({"judged_by_others": true, "limit": 100}));
        assert!((offered.iter().zip(&blind.3)).all(|(term, row)| row.starts_with(term)));
        offered.sort();
        judged.sort();
        assert_eq!(offered, judged);
    }
}

#[test]
fn only_terms_that_people_have_judged_and_left_open_await_a_second_opinion() {
    let sandbox = eighty();
    sandbox.ok("verdict reject 'optic graft' 'optic ulcer' --reviewer cornea");
    sandbox.ok("verdict unsure 'optic ulcer' 'optic vessel' --reviewer retina");
    sandbox.ok("verdict accept 'optic lesion' --reviewer cornea --final");
    sandbox.write("old.csv", "term\noptic artery\n");
    sandbox.ok("import old.csv");
    let offered = sandbox.list("queue --reviewer retina --judged-by-others", "term");
    assert_eq!(offered, ["optic graft"]);
    assert_eq!(
        sandbox.list("queue --all --reviewer retina", "term").len(),
        77
    );
    sandbox
        .run("queue --judged-by-others")
        .says(2, "--reviewer");
}
