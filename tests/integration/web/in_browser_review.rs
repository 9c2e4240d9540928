//! The review, by keyboard in a real browser.

use std::collections::BTreeSet;

use super::{EYES, eighty, history, judge_next, secret_for, standing, stop};
use crate::support::browser::{Browser, ENTER, TAB};
use crate::support::eyes;
use crate::support::site::Site;

#[test]
#[ignore = "needs Chromium"]
fn keys_judge_skip_and_undo_and_a_reload_goes_on_from_there() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url(""));
    browser.sees("#term", &[EYES[0]]);
    browser.sees_part("#examples mark", "Basal cell carcinoma");
    browser.sees("#containers li", &["cystic basal cell carcinoma ×3"]);
    let edges =
        "return new Set([...document.querySelectorAll('mark')].map((it) => it.offsetLeft)).size";
    assert_eq!(browser.script(edges), 1);

    browser.press(&format!("arsnrare{ENTER}u"));
    browser.sees("#term", &[EYES[4]]);
    browser.sees(
        "#last .badge",
        &["unsure", "skipped", "rejected", "accepted"],
    );
    browser.sees("#saving", &["All saved"]);
    browser.sees("#rate", &["50%"]);
    browser.sees(
        "#judged, #own",
        &["3 of 6 terms judged.", "You have judged 3."],
    );
    let notes = "SELECT term, note FROM termbase.reviewer_verdicts WHERE note IS NOT NULL";
    assert_eq!(sandbox.sql(notes), ["cystic basal cell carcinoma|rare"]);

    browser.reload();
    browser.sees("#term", &[EYES[4]]);
    browser.press("zzz");
    browser.sees("#term", &[EYES[1]]);
    browser.press("asaaa");
    browser.sees("#idle-title", &["No term is left to review"]);
    browser.click("#unskip");
    browser.sees("#term", &[EYES[2]]);
    browser.press("r");
    browser.sees(
        "#judged, #own",
        &["6 of 6 terms judged.", "You have judged 6."],
    );
    let steps = [
        (0, "accepted"),
        (1, "rejected"),
        (3, "unsure"),
        (3, ""),
        (1, ""),
        (1, "accepted"),
        (3, "accepted"),
        (4, "accepted"),
        (5, "accepted"),
        (2, "rejected"),
    ];
    let expected = steps.map(|(term, verdict)| format!("{}|{verdict}|retina", EYES[term]));
    assert_eq!(history(&sandbox), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn nothing_shows_as_saved_or_is_lost_while_the_database_or_the_server_is_away() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url(""));
    browser.sees("#term", &[EYES[0]]);

    let mut session = sandbox.session();
    session.sql("BEGIN; LOCK termbase_data.verdict IN EXCLUSIVE MODE");
    browser.press("a");
    sandbox.wait_for_blocked();
    browser.sees("#term", &[EYES[1]]);
    browser.sees("#saving, #last .badge", &["Saving…", "saving…"]);

    // The first request outlives its page, so its answer is lost and the verdict is sent again.
    browser.press("r");
    browser.reload();
    browser.sees("#term", &[EYES[2]]);
    browser.sees("#saving", &["Saving…"]);
    session.sql("COMMIT");
    browser.sees("#saving", &["All saved"]);

    let address = stop(site);
    browser.press("uaz");
    browser.sees("#saving", &["3 not saved"]);
    browser.sees_part("#trouble p", "The server does not answer");
    browser.sees("#last .badge", &["not saved", "rejected", "accepted"]);
    browser.go("about:blank");
    let site = Site::listening(&sandbox, &address, "--reviewer retina");
    assert_eq!(history(&sandbox).len(), 2);
    browser.go(&site.url("terms"));
    browser.sees("#saving", &["All saved"]);
    let steps = [
        (0, "accepted"),
        (1, "rejected"),
        (2, "unsure"),
        (3, "accepted"),
        (3, ""),
    ];
    let expected = steps.map(|(term, verdict)| format!("{}|{verdict}|retina", EYES[term]));
    assert_eq!(history(&sandbox), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn two_reviewers_sign_in_and_share_the_work() {
    let sandbox = eighty();
    let site = Site::start(&sandbox, "--sign-in");
    let sign_in = |name: &str| {
        let (secret, browser) = (secret_for(&sandbox, name), Browser::open(&site.url("")));
        browser.fill("[name=reviewer]", &format!("{name}{TAB}wrong{ENTER}"));
        browser.sees("#problem", &["The name or the secret is wrong."]);
        browser.fill("[name=secret]", &format!("{secret}{ENTER}"));
        browser.sees("#reviewer", &[name]);
        browser
    };
    let (first, second) = (sign_in("retina"), sign_in("cornea"));
    let mut expected = BTreeSet::new();
    for _ in 0..12 {
        expected.insert(format!("{}|accepted|retina", judge_next(&first, "a")));
        expected.insert(format!("{}|rejected|cornea", judge_next(&second, "r")));
    }
    first.sees("#saving", &["All saved"]);
    second.sees("#saving", &["All saved"]);
    assert_eq!(BTreeSet::from_iter(history(&sandbox)), expected);
    assert_eq!(standing(&sandbox).len(), 24);

    // A verdict given after a revocation waits for the reviewer to sign in again.
    sandbox.ok("credentials revoke cornea");
    let waiting = judge_next(&second, "u");
    second.sees_part("#trouble p", "You are not signed in");
    assert_eq!(history(&sandbox).len(), 24);
    let secret = secret_for(&sandbox, "cornea");
    second.settle("Sign in");
    second.fill("[name=reviewer]", &format!("cornea{TAB}{secret}{ENTER}"));
    second.sees("#saving", &["All saved"]);
    assert_eq!(
        history(&sandbox)[24..],
        [format!("{waiting}|unsure|cornea")]
    );

    first.click("#who summary");
    first.click("#sign-out");
    first.sees("h1", &["Sign in"]);
    let signed_in = sandbox.list("credentials", "reviewer sign_ins");
    assert_eq!(signed_in, ["cornea|1", "retina|0"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_second_opinion_under_another_name_can_dispute_a_verdict() {
    let sandbox = eyes();
    sandbox.ok("verdict accept 'basal cell carcinoma' --reviewer retina");
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url(""));
    browser.sees("#term", &[EYES[1]]);
    browser.click("#who summary");
    browser.fill("#rename input", &format!("cornea{ENTER}"));
    browser.sees("#reviewer", &["cornea"]);
    browser.choose("#scope", "I have not judged");
    browser.sees("#term", &[EYES[0]]);
    browser.press("r");
    browser.sees("#saving", &["All saved"]);
    assert_eq!(history(&sandbox)[1], "basal cell carcinoma|rejected|cornea");
    assert_eq!(sandbox.sql("SELECT disputed FROM termbase.verdicts"), ["t"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_refresh_that_merges_and_drops_the_terms_in_hand_loses_no_verdict() {
    let sandbox = eighty();
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url(""));
    let on_screen = browser.wait("#term", |shown| !shown.is_empty()).remove(0);
    sandbox.write(
        "eyes/b.pos",
        "A/DT new/JJ lens/NN ./.\nA/DT glass/NN lens/NN ./.\n".repeat(60),
    );
    sandbox.ok("refresh");
    sandbox.ok(&format!("variants merge 'glass lens' '{on_screen}'"));
    sandbox.ok("refresh --min-frequency 50");
    let remaining = "SELECT count(*) FROM termbase.terms WHERE term NOT LIKE '% lens'";
    assert_eq!(sandbox.sql(remaining), ["0"]);

    let judged = Vec::from_iter((0..10).map(|_| judge_next(&browser, "a")));
    browser.sees_part("#news", "Version 3 has been published");
    browser.sees("#saving", &["All saved"]);
    let expected = judged.iter().map(|term| format!("{term}|accepted|retina"));
    assert_eq!(history(&sandbox), Vec::from_iter(expected));
    let merged = "SELECT verdict FROM termbase.terms WHERE term = 'glass lens'";
    assert_eq!(sandbox.sql(merged), ["accepted"]);
}

#[test]
#[ignore = "needs Chromium"]
fn the_buttons_fit_a_narrow_window() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url(""));
    browser.resize(420, 800);
    browser.sees("#term", &[EYES[0]]);
    let overflowing = "return [...document.querySelectorAll('html, .desk, .keys, .keys button')]
        .filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.id || it.className)";
    assert_eq!(browser.script("return innerWidth"), 420);
    assert_eq!(browser.script(overflowing), serde_json::json!([]));
}
