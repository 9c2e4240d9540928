//! `evaluate`, against a gold list and against verdicts.

use crate::support::{Sandbox, eyes};

/// The value and the number of judged terms behind one figure of the C-value ranking.
fn figure(sandbox: &Sandbox, options: &str, measure: &str) -> String {
    let all = sandbox.list(
        &format!("evaluate {options}"),
        "ranking measure value judged",
    );
    let prefix = format!("c|{measure}|");
    let found = all.iter().find_map(|row| row.strip_prefix(&prefix));
    found
        .unwrap_or_else(|| panic!("no {prefix} in {all:?}"))
        .into()
}

#[test]
fn a_gold_list_counts_what_it_lacks_as_wrong() {
    let sandbox = eyes();
    sandbox.write(
        "gold.txt",
        "Basal-cell carcinomas\r\nplane of section\r\nlid margin\r\neye\r\n",
    );
    // Hits at ranks 1 and 6, of three multi-word terms: (1/1 + 2/6) / 3.
    assert_eq!(
        figure(&sandbox, "--gold gold.txt", "average_precision"),
        "0.444444|6"
    );
    assert_eq!(
        figure(
            &sandbox,
            "--gold gold.txt --all-lengths",
            "average_precision"
        ),
        "0.333333|6"
    );
    sandbox.write("empty.txt", "\n");
    sandbox
        .run("evaluate --gold empty.txt")
        .says(1, "cannot read the gold list empty.txt");
}

#[test]
fn against_verdicts_an_unjudged_term_is_unknown() {
    let sandbox = eyes();
    sandbox.run("evaluate").says(1, "--gold");
    sandbox.ok("verdict accept 'plane of section'");
    sandbox.ok("verdict reject 'basal cell'");
    sandbox.ok("verdict unsure 'optic nerve'");
    assert_eq!(figure(&sandbox, "", "average_precision"), "0.500000|2");
}

#[test]
fn the_report_is_one_page_in_which_names_stay_text() {
    let sandbox = eyes();
    let corpus = "--corpus '<script>&x'";
    sandbox.ok(&format!("run eyes {corpus}"));
    sandbox.write("gold.txt", "optic nerve\n");
    sandbox.ok(&format!(
        "evaluate {corpus} --gold gold.txt --report page.html"
    ));
    let page = std::fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("<table") && page.contains("script"));
    for outside in ["<script", "src=", "href=\"http", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
    let unwritable = format!("evaluate {corpus} --gold gold.txt --report nowhere/page.html");
    sandbox
        .run(&unwritable)
        .says(1, "cannot write nowhere/page.html");
}
