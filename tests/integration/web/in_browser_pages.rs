//! The other pages, in a real browser.

use super::{EYES, history, standing};
use crate::support::browser::{Browser, ENTER, TAB};
use crate::support::site::Site;
use crate::support::{Sandbox, eyes};

#[test]
#[ignore = "needs Chromium"]
fn a_search_can_be_bookmarked_and_its_results_judged_together() {
    let sandbox = eyes();
    sandbox.ok("verdict accept 'cell carcinoma' --reviewer retina");
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url("terms"));
    browser.sees("tbody th", &EYES);
    browser.press(&format!("/carcinoma{ENTER}"));
    let found = [EYES[0], EYES[3], EYES[4]];
    browser.sees("tbody th", &found);
    let bookmark = browser.url();

    browser.click("#all");
    browser.press("r");
    browser.sees("#selected", &["Saved: 3 terms rejected."]);
    browser.sees(".verdict", &["rejected"; 3]);
    let rejected = [EYES[0], EYES[4], EYES[3]].map(|term| format!("{term}|rejected"));
    assert_eq!(standing(&sandbox), rejected);
    browser.click("#undo");
    browser.sees(".verdict", &["", "", "accepted"]);
    assert_eq!(standing(&sandbox), ["cell carcinoma|accepted"]);

    browser.click("tbody input");
    browser.click(".selection .rejected");
    browser.sees("#selected", &["Saved: 1 term rejected."]);
    browser.go(&site.url("corpus"));
    browser.go(&bookmark);
    browser.sees("tbody th", &found[1..]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_term_is_accepted_on_its_page_and_its_entry_edited() {
    let sandbox = eyes();
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::open(&site.url("terms?q=optic"));
    browser.click("tbody a");
    browser.sees("#term", &["optic nerve"]);
    browser.click("#judge .accepted");
    browser.sees("#standing", &["accepted"]);
    assert_eq!(history(&sandbox), ["optic nerve|accepted|retina"]);

    sandbox.ok("entries set 'optic nerve' --note 'From another desk.'");
    browser.fill("[name=definition]", &format!("The second nerve.{TAB}Atlas"));
    browser.choose("[name=status]", "preferred");
    browser.fill("[name=equivalents]", "Sehnerv");
    browser.click("#entry button");
    browser.sees_part(
        "#entry-state",
        "Not saved. `Sehnerv` is not a language and a term",
    );
    browser.fill("[name=equivalents]", "de: Sehnerv\nfr: nerf optique");
    browser.click("#entry button");
    browser.sees("#entry-state", &["Saved."]);
    assert_eq!(
        sandbox.sql(
            "SELECT definition, definition_source, status, equivalents, note FROM termbase.entries"
        ),
        ["The second nerve.|Atlas|preferred|de: Sehnerv; fr: nerf optique|From another desk."]
    );
    let author = "SELECT author FROM termbase.entry_history ORDER BY change DESC LIMIT 1";
    assert_eq!(sandbox.sql(author), ["retina"]);
    browser.reload();
    browser.sees("[name=definition]", &["The second nerve."]);
}

#[test]
#[ignore = "needs Chromium"]
fn markup_in_documents_notes_and_names_stays_text() {
    const SCRIPT: &str = "<script>document.title=1</script>";
    const MARKUP: &str = "\"></textarea><blink>x</blink>";
    let sandbox = Sandbox::new();
    let sentence = format!("{SCRIPT}/SYM <blink>optic/JJ nerve/NN </blink>/SYM ./.\n");
    sandbox.write("eyes/<blink>.pos", sentence.repeat(3));
    sandbox.ok(&format!("run eyes --preset paper --corpus '{MARKUP}'"));
    let site = Site::start(&sandbox, &format!("--reviewer '{MARKUP}'"));
    let browser = Browser::open(&site.url(""));
    let is_text = || {
        browser.sees(".bar .name, #reviewer", &[MARKUP; 2]);
        let made = "return document.querySelectorAll('blink, script:not([src])').length";
        assert_eq!(browser.script(made), 0);
        let foreign = "return performance.getEntriesByType('resource')
            .filter((it) => !it.name.startsWith(location.origin)).length";
        assert_eq!(browser.script(foreign), 0);
    };
    browser.sees("#term", &["<blink>optic nerve"]);
    browser.sees("#examples .left", &[SCRIPT; 3]);
    is_text();
    browser.press(&format!("n{SCRIPT}{ENTER}a"));
    browser.sees("#last li", &["<blink>optic nerveaccepted"]);
    is_text();
    assert_eq!(
        sandbox.sql("SELECT corpus, term, reviewer, note FROM termbase.verdict_history"),
        [format!("{MARKUP}|<blink>optic nerve|{MARKUP}|{SCRIPT}")]
    );

    sandbox.ok(&format!(
        "entries set '<blink>optic nerve' --definition '{MARKUP}'"
    ));
    browser.click("nav a[href^=terms]");
    browser.sees("tbody th", &["<blink>optic nerve"]);
    is_text();
    browser.click("tbody a");
    browser.sees(".concordance .left", &[SCRIPT; 3]);
    browser.sees_part("cite", "<blink>.pos");
    browser.sees("[name=definition], #history p", &[MARKUP, SCRIPT]);
    is_text();
    browser.go(&site.url(&format!("terms?q={MARKUP}")));
    is_text();
    browser.go(&site.url("corpus"));
    is_text();
    browser.go(&site.url(&format!("term?term={MARKUP}")));
    browser.sees_part("main p", MARKUP);
}
