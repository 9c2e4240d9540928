//! Submissions that come late, undos that come after a change, and what the answers say of both.

use serde_json::{Value, json};

use super::{EYES, cards, eighty, history, queue, said, standing, undo, verdict};
use crate::support::site::Site;
use crate::support::{Sandbox, eyes, sentences, with_eyes};

/// A submission on a card, as the page makes it.
fn on(card: &Value, id: &str, word: &str) -> Value {
    let term = json!({"term": card["term"], "term_id": card["term_id"], "seen": card["seen"]});
    json!({"id": id, "corpus": "eyes", "verdict": word, "terms": [term]})
}

fn recorded(site: &Site, submission: &Value) -> bool {
    site.post("verdicts", submission).json()["terms"][0]["recorded"]
        .as_bool()
        .unwrap()
}

#[test]
fn a_stale_card_replaces_no_verdict_note_or_final_unless_asked_to() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let card = &cards(&site, json!({}))[1];
    sandbox.ok("verdict accept 'optic nerve' --reviewer retina --note paired --final");
    let before = said(&sandbox);

    let (mut other_note, mut not_final) = (on(card, "1", "accepted"), on(card, "1", "accepted"));
    (other_note["note"], not_final["final"]) = ("single".into(), false.into());
    for stale in [
        on(card, "1", "rejected"),
        on(card, "1", "clear"),
        other_note,
        not_final,
    ] {
        (site.post("verdicts", &stale)).says(409, "accepted, final, with the note \\\"paired\\\"");
    }
    // Saying the same takes nothing away, but neither does it show the page what it has kept.
    assert!(recorded(&site, &on(card, "2", "accepted")));
    let mut stale = on(card, "3", "rejected");
    stale["after"] = json!(["2"]);
    let refusal = site.post("verdicts", &stale).says(409, "");
    assert_eq!(said(&sandbox), before);

    let refusal: Value = serde_json::from_str(&refusal.body).unwrap();
    assert_eq!(refusal["terms"], json!([card["term_id"]]));
    stale["terms"][0]["seen"] = refusal["seen"].clone();
    for _ in 0..2 {
        assert!(recorded(&site, &stale));
    }
    assert_eq!(said(&sandbox), ["optic nerve|retina|rejected||f"]);
    assert_eq!(history(&sandbox).len(), 3);
}

#[test]
fn a_card_is_stale_after_a_withdrawal_but_not_after_its_own_or_a_colleagues_verdict() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let old = &cards(&site, json!({}))[1];
    sandbox.ok("verdict accept 'optic nerve' --reviewer retina");
    sandbox.ok("verdict clear 'optic nerve' --reviewer retina");
    site.post("verdicts", &on(old, "1", "rejected"))
        .says(409, "withdrawn");

    let fresh = &cards(&site, json!({}))[1];
    sandbox.ok("verdict accept 'optic nerve' --reviewer cornea");
    assert!(recorded(&site, &on(fresh, "2", "rejected")));
    let mut next = on(fresh, "3", "accepted");
    site.post("verdicts", &next).says(409, "rejected");
    next["after"] = json!(["2"]);
    assert!(recorded(&site, &next));
}

#[test]
fn of_several_browsers_that_come_back_together_one_is_recorded() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let card = &cards(&site, json!({}))[0];
    let mut session = sandbox.session();
    session.sql("BEGIN; LOCK termbase_data.verdict IN EXCLUSIVE MODE");
    let mut statuses = std::thread::scope(|scope| {
        let site = &site;
        let send = |word| scope.spawn(move || site.post("verdicts", &on(card, word, word)).status);
        let sent = ["accepted", "rejected", "unsure"].map(send);
        sandbox.wait_for_blocked();
        session.sql("COMMIT");
        sent.map(|it| it.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409]);
}

#[test]
fn two_verdicts_on_terms_that_were_merged_in_between_are_undone_one_by_one() {
    let sandbox = eighty();
    let site = Site::start(&sandbox, "--reviewer retina");
    let dealt = cards(&site, json!({}));
    let [first, second] = [0, 1].map(|at| dealt[at]["term"].as_str().unwrap());
    assert!(recorded(&site, &on(&dealt[0], "1", "accepted")));
    sandbox.ok(&format!("variants merge '{first}' '{second}'"));
    sandbox.ok("refresh");
    site.post("verdicts", &on(&dealt[1], "2", "rejected"))
        .says(409, "accepted");
    assert!(recorded(&site, &on(&dealt[1], "2", "accepted")));

    assert!(!recorded(&site, &undo("too early", "1")));
    assert!(recorded(&site, &undo("3", "2")));
    assert_eq!(standing(&sandbox), [format!("{first}|accepted")]);
    assert!(recorded(&site, &undo("4", "1")));
    assert_eq!(standing(&sandbox), [""; 0]);
}

#[test]
fn undoing_a_note_does_not_put_a_final_verdict_ahead_of_a_later_one() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    sandbox.ok("verdict accept 'optic nerve' --reviewer retina --final");
    sandbox.ok("verdict reject 'optic nerve' --reviewer cornea --final");
    let mut noted = verdict("1", "accepted", "optic nerve");
    noted["note"] = "paired".into();
    assert!(recorded(&site, &noted) && recorded(&site, &undo("2", "1")));
    assert_eq!(standing(&sandbox), ["optic nerve|rejected"]);
    assert_eq!(said(&sandbox)[1], "optic nerve|retina|accepted||t");
}

#[test]
fn withdrawing_nothing_records_nothing() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    assert!(!recorded(&site, &verdict("1", "clear", "optic nerve")));
    assert_eq!(history(&sandbox), [""; 0]);
}

#[test]
fn the_notes_of_verdicts_and_of_entries_have_the_commands_limits() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "");
    for (length, status, why) in [(10_000, 200, ""), (10_001, 400, "at most 10,000")] {
        let mut judged = verdict(&length.to_string(), "accepted", "optic nerve");
        judged["note"] = "é".repeat(length).into();
        site.post("verdicts", &judged).says(status, why);
    }
    for (length, status, why) in [(32_000, 200, ""), (32_001, 422, "longer than 32000")] {
        let note = "é".repeat(length);
        let edit = json!({"corpus": "eyes", "term": "optic nerve", "fields": {"note": note}});
        site.post("entry", &edit).says(status, why);
    }
}

#[test]
fn a_queue_that_a_refresh_overtakes_is_dealt_from_the_new_version() {
    let sandbox = with_eyes(Sandbox::plain());
    sandbox.write("eyes/c.pos", sentences(&[(30, "A/DT corneal/JJ graft/NN")]));
    sandbox.ok("refresh");
    // The test takes version 2 back, so that it can publish it at the worst moment.
    let mut refresh = sandbox.session();
    refresh.sql(
        "UPDATE termbase_data.version SET number = NULL WHERE number = 2;
         UPDATE termbase_data.corpus SET latest_version_id = (SELECT min(version_id) FROM termbase_data.version)",
    );
    let site = Site::start(&sandbox, "");
    refresh.sql("BEGIN; LOCK termbase_data.score");
    let dealt = std::thread::scope(|scope| {
        let dealt = scope.spawn(|| queue(&site, json!({})));
        sandbox.wait_for_blocked();
        refresh.sql(
            "DELETE FROM termbase_data.score WHERE version_id = (SELECT latest_version_id FROM termbase_data.corpus);
             UPDATE termbase_data.version SET number = 2 WHERE number IS NULL;
             UPDATE termbase_data.corpus SET latest_version_id = (SELECT max(version_id) FROM termbase_data.version);
             COMMIT",
        );
        dealt.join().unwrap()
    });
    assert_eq!(
        (dealt[0].as_str(), dealt.len()),
        ("corneal graft", EYES.len() + 1)
    );
}

#[test]
fn a_withdrawal_of_nothing_withdraws_no_later_verdict_when_it_is_sent_again() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let terms = json!([{"term": "optic nerve"}]);
    let clear = json!({"id": "1", "corpus": "eyes", "verdict": "clear", "terms": terms});
    assert!(!recorded(&site, &clear));
    let undo = json!({"id": "2", "corpus": "eyes", "undo": "1"});
    site.post("verdicts", &undo).says(200, "");
    sandbox.ok("verdict accept 'optic nerve' --reviewer retina");
    assert!(!recorded(&site, &clear));
    assert_eq!(sandbox.list("verdict history", "verdict"), ["accepted"]);
}
