//! The queue, verdicts and entries, through the JSON routes.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{EYES, eighty, history, queue, standing, undo, verdict};
use crate::support::site::Site;
use crate::support::{Sandbox, eyes, sentences, with_eyes};

/// One term, labelled "optic nerves" but known by its singular, beside another.
fn spellings() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("eyes/a.pos", sentences(&[(4, "A/DT optic/JJ nerve/NN")]));
    sandbox.write("eyes/c.pos", sentences(&[(4, "A/DT basal/JJ cell/NN")]));
    sandbox.ok("run eyes --prune");
    sandbox.write(
        "eyes/b.pos",
        sentences(&[(40, "Both/DT optic/JJ nerves/NNS")]),
    );
    sandbox.ok("refresh");
    sandbox
}

#[test]
fn a_card_has_what_the_views_have() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "");
    assert_eq!(queue(&site, json!({})), EYES);
    let answer = site.post("queue", &json!({"corpus": "eyes"})).json();
    let card = &answer["terms"][0];
    assert_eq!(
        (&card["frequency"], &card["document_frequency"]),
        (&json!(8), &json!(2))
    );
    assert_eq!(card["c_value"], 3_f64.log2() * 5.0);
    assert_eq!(
        card["nesting"],
        json!([{"container": EYES[3], "contribution": 3}])
    );
    assert_eq!(card["examples"][0]["occurrence"], "Basal cell carcinoma");

    sandbox.ok("verdict accept 'optic nerve' --reviewer cornea");
    let request = json!({"without": [card["term_id"]], "limit": 1});
    assert_eq!(queue(&site, request.clone()), [EYES[2]]);
    let mut second = request;
    second["second_opinion"] = true.into();
    assert_eq!(queue(&site, second), [EYES[1]]);
}

#[test]
fn a_running_servers_queue_follows_verdicts_and_versions_as_the_command_does() {
    let sandbox = eighty();
    let site = Site::start(&sandbox, "");
    let compare = || {
        let listed = sandbox.list("queue --limit 100", "term");
        assert_eq!(queue(&site, json!({"limit": 100})), listed);
        listed
    };
    let first = compare();
    // Enough verdicts for a model.
    for (verdict, terms) in [("reject", &first[..12]), ("accept", &first[68..])] {
        sandbox.ok(&format!("verdict {verdict} '{}'", terms.join("' '")));
    }
    assert_eq!(compare().len(), first.len() - 24);
    sandbox.ok(&format!("verdict clear '{}'", first[0]));
    assert!(compare().contains(&first[0]));
    sandbox.write("more.pos", sentences(&[(9, "macular/JJ hole/NN")]));
    sandbox.ok("run more.pos --corpus eyes");
    assert!(compare().contains(&"macular hole".to_owned()));
}

#[test]
fn two_reviewers_are_dealt_different_terms_while_there_are_enough() {
    let sandbox = eighty();
    let site = Site::start(&sandbox, "");
    let deal =
        |name, limit| BTreeSet::from_iter(queue(&site, json!({"reviewer": name, "limit": limit})));
    let (first, second) = (deal("retina", 30), deal("cornea", 30));
    assert_eq!(first.union(&second).count(), 60);
    assert_eq!(deal("retina", 30), first);
    assert_eq!(deal("lens", 30).len(), 30);
}

#[test]
fn a_submission_that_is_sent_again_does_nothing() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let accept = verdict("1", "accepted", "optic nerve");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| site.post("verdicts", &accept).says(200, "accepted"));
        }
    });
    sandbox.ok("verdict reject 'optic nerve' --reviewer retina");
    assert_eq!(
        site.post("verdicts", &accept).json()["terms"][0]["verdict"],
        "rejected"
    );
    // The later word stays. Once that is the same again, the first can be undone, and only once.
    site.post("verdicts", &undo("2", "1")).says(200, "rejected");
    sandbox.ok("verdict accept 'optic nerve' --reviewer retina");
    for _ in 0..2 {
        site.post("verdicts", &undo("3", "1")).json();
    }
    let expected =
        ["accepted", "rejected", "accepted", ""].map(|it| format!("optic nerve|{it}|retina"));
    assert_eq!(history(&sandbox), expected);
}

#[test]
fn undo_restores_the_reviewers_own_earlier_word_under_any_spelling() {
    let sandbox = spellings();
    let site = Site::start(&sandbox, "--reviewer retina");
    sandbox.ok("verdict accept 'optic nerves' --reviewer retina");
    sandbox.ok("verdict reject 'optic nerve' --reviewer retina --note broad --final");
    sandbox.ok("verdict accept 'optic nerve' --reviewer cornea");
    let said = || {
        sandbox
            .sql("SELECT reviewer, verdict, note, final FROM termbase.reviewer_verdicts ORDER BY 1")
    };
    let before = said();
    assert_eq!(before, ["cornea|accepted||f", "retina|rejected|broad|t"]);
    for word in ["unsure", "clear"] {
        site.post("verdicts", &verdict(word, word, "optic nerves"))
            .json();
        assert_ne!(said(), before);
        let answer = site.post("verdicts", &undo(&format!("not {word}"), word));
        assert_eq!(answer.json()["terms"][0]["verdict"], "rejected");
        assert_eq!(said(), before);
    }
    let mut foreign = undo("3", "unsure");
    foreign["reviewer"] = "cornea".into();
    site.post("verdicts", &foreign).says(422, "is not one that");
    assert_eq!(said(), before);
}

#[test]
fn a_verdict_is_stored_though_its_term_has_been_dropped_or_forgotten() {
    let sandbox = spellings();
    let site = Site::start(&sandbox, "");
    let id = &sandbox.sql("SELECT term_id FROM termbase.terms WHERE term LIKE 'optic%'")[0];
    let judge = |name: &str, word: &str| {
        let mut body = verdict(name, word, "optic nerves");
        body["terms"][0]["term_id"] = id.as_str().into();
        site.post("verdicts", &body).json();
    };
    sandbox.ok("documents remove eyes/a.pos eyes/b.pos");
    sandbox.ok("refresh");
    assert_eq!(
        sandbox.sql("SELECT term FROM termbase.terms"),
        ["basal cell"]
    );
    let page = site.get(&format!("term?term=optic+nerves&term_id={id}"));
    page.says(200, "Not a term in version 3");
    judge("1", "accepted");
    let earlier =
        "SELECT verdict FROM termbase.term_history WHERE version = 2 AND term LIKE 'optic%'";
    assert_eq!(sandbox.sql(earlier), ["accepted"]);

    site.post("verdicts", &undo("2", "1")).json();
    sandbox.ok("versions remove 1");
    sandbox.ok("versions remove 2");
    judge("3", "rejected");
    let mut endless = verdict("4", "accepted", &"nerve ".repeat(200));
    endless["terms"][0]["term_id"] = id.as_str().into();
    site.post("verdicts", &endless)
        .says(400, "characters in a term");
    assert_eq!(standing(&sandbox), ["optic nerves|rejected"]);
}

#[test]
fn the_server_outlives_a_restart_of_the_database() {
    let sandbox = with_eyes(Sandbox::with_own_cluster());
    let site = Site::start(&sandbox, "--reviewer retina");
    site.get("terms").says(200, "optic nerve");
    sandbox.ok("db stop");
    let accept = verdict("1", "accepted", "optic nerve");
    site.post("verdicts", &accept).says(503, "does not answer");
    sandbox.ok("db url");
    site.post("verdicts", &accept).says(200, "accepted");
    // This time it first hears of it from a connection that has died in the pool.
    sandbox.ok("db stop");
    sandbox.ok("db url");
    site.post("verdicts", &accept).says(200, "accepted");
    assert_eq!(history(&sandbox), ["optic nerve|accepted|retina"]);
}

#[test]
fn an_edit_leaves_other_peoples_fields_and_is_refused_if_overtaken() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "");
    let edit = |fields: Value| {
        let was = json!({"definition": "", "note": ""});
        let body = json!({"corpus": "eyes", "term": "optic nerve", "fields": fields, "was": was});
        site.post("entry", &body)
    };
    edit(json!({"note": "x"})).says(422, "has no entry");
    sandbox.ok("verdict accept 'optic nerve'");
    for _ in 0..2 {
        edit(json!({"definition": " The second nerve. "})).json();
    }
    edit(json!({"note": "Paired.", "broader": "cranial nerve\n\nnerve"})).says(200, "cranial");
    edit(json!({"definition": "Another."})).says(409, "The second nerve.");
    edit(json!({"equivalents": "Sehnerv"})).says(422, "fr: courriel");
    assert_eq!(
        sandbox.sql("SELECT definition, note, broader FROM termbase.entries"),
        ["The second nerve.|Paired.|cranial nerve; nerve"]
    );
    assert_eq!(
        sandbox.sql("SELECT count(*) FROM termbase.entry_history"),
        ["2"]
    );
}
