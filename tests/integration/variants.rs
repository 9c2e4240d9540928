//! One row for the spellings of a term, under the preset `tuned`.

use crate::support::{Sandbox, sentences};

/// Each phrase in the middle of a sentence, where its capitals are its own.
pub fn write(sandbox: &Sandbox, file: &str, phrases: &[(usize, &str)]) {
    let framed = Vec::from_iter(
        phrases
            .iter()
            .map(|(n, phrase)| (*n, format!("We/PRP saw/VBD {phrase}"))),
    );
    let framed = Vec::from_iter(framed.iter().map(|(n, phrase)| (*n, phrase.as_str())));
    sandbox.write(file, sentences(&framed));
}

pub fn corpus(phrases: &[(usize, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    write(&sandbox, "in/a.pos", phrases);
    sandbox.ok("run in");
    sandbox
}

pub fn cells() -> Sandbox {
    corpus(&[
        (4, "T/NN cell/NN"),
        (3, "T/NN cells/NNS"),
        (1, "T-cell/NN"),
        (2, "B/NN cell/NN"),
        (2, "T/NN lymphocytes/NNS"),
        (1, "T/NN lymphocyte/NN"),
    ])
}

pub fn terms(sandbox: &Sandbox, columns: &str) -> Vec<String> {
    let mut rows = sandbox.list("terms --all --verdict any", columns);
    rows.sort();
    rows
}

#[test]
fn spellings_are_one_row_under_the_commonest_and_keep_their_counts() {
    let sandbox = corpus(&[
        (3, "NF-kappa/NN B/NN"),
        (1, "NF-KAPPA/NN B/NN"),
        (2, "NF/NN kappa/NN B/NN"),
        (2, "vitreo-retinal/JJ surgery/NN"),
        (3, "vitreoretinal/JJ surgeries/NNS"),
        (2, "Hodgkin/NNP 's/POS disease/NN"),
        (1, "Hodgkin/NNP disease/NN"),
        (1, "tumour/NN cell/NN"),
        (2, "tumor/NN cell/NN"),
        (1, "pediatric/JJ AIDS/NN"),
        (1, "pediatric/JJ aid/NN"),
    ]);
    let headings = [
        (9, "Tumor/NN cell/NN grows/VBZ"),
        (9, "TUMOR/NN CELL/NN"),
        (9, "Tumor/NN Cell/NN"),
    ];
    sandbox.write("in/b.pos", sentences(&headings));
    sandbox.ok("refresh --threshold 0");
    let expected = [
        "Hodgkin's disease|Hodgkin's disease|label|2",
        "Hodgkin's disease|Hodgkin disease|possessive|1",
        "NF-kappa B|NF-kappa B|label|4",
        "NF-kappa B|NF kappa B|hyphenation|2",
        "tumor cell|tumor cell|label|29",
        "tumor cell|tumour cell|spelling|1",
        "vitreoretinal surgeries|vitreoretinal surgeries|label|3",
        "vitreoretinal surgeries|vitreo-retinal surgery|singular|2",
    ];
    assert_eq!(
        sandbox.list("variants", "term variant kind frequency"),
        expected
    );
    let rows = [
        "Hodgkin's disease|3",
        "NF-kappa B|6",
        "pediatric AIDS|1",
        "pediatric aid|1",
        "tumor cell|30",
        "vitreoretinal surgeries|5",
    ];
    assert_eq!(terms(&sandbox, "term frequency"), rows);
    let explained = sandbox.ok("explain 'nf kappa b'");
    assert!(explained.starts_with("NF-kappa B: rank"), "{explained}");
    assert!(
        explained.contains("2  NF kappa B (hyphenation)"),
        "{explained}"
    );
}

#[test]
fn participles_designators_gerunds_and_single_words_are_candidates() {
    let sandbox = corpus(&[
        (1, "the/DT rotating/VBG shaft/NN"),
        (1, "activated/VBN T/NN cell/NN"),
        (1, "type/NN 2/CD diabetes/NN"),
        (1, "leg/NN yielding/VBG"),
        (1, "12/CD patients/NNS"),
        (6, "keratinocytes/NNS"),
    ]);
    let expected = [
        "T cell",
        "activated T",
        "activated T cell",
        "leg yielding",
        "rotating shaft",
        "type 2",
        "type 2 diabetes",
    ];
    assert_eq!(terms(&sandbox, "term"), expected);
    sandbox.ok("refresh --min-words 1 --threshold 0");
    let words =
        sandbox.sql("SELECT term, c_value FROM termbase.terms WHERE words = 1 ORDER BY rank");
    assert_eq!(words, ["keratinocytes|0", "patients|0"]);
}

#[test]
fn any_variant_finds_the_term_in_the_commands_and_in_sql() {
    let sandbox = cells();
    let id = &sandbox.list("terms --match t-cell", "term_id")[0];
    // The text does not have the last of these.
    for typed in ["t cell", "T CELLS", "t-cell", "T-cells"] {
        let explained = &sandbox.json(&format!("explain '{typed}'"))[0];
        assert_eq!([&explained["term"], &explained["term_id"]], ["T cell", id]);
        assert_eq!(
            sandbox.list(&format!("history '{typed}'"), "term frequency"),
            ["T cell|8"]
        );
    }
    for (query, expected) in [
        ("count(*) FROM termbase.concordance('in', 'T Cells')", "8"),
        ("term FROM termbase.search('in', 't-cell', 1)", "T cell"),
        (
            "termbase.set_verdict('in', 't cells', 'accepted')",
            "accepted",
        ),
        (
            "term, verdict FROM termbase.terms WHERE verdict IS NOT NULL",
            "T cell|accepted",
        ),
        (
            "term FROM termbase.variants WHERE variant_id = termbase.term_id('t cells')",
            "T cell",
        ),
    ] {
        assert_eq!(sandbox.sql(&format!("SELECT {query}")), [expected]);
    }
}

#[test]
fn acronyms_and_inversions_are_linked_and_stay_apart() {
    let sandbox = corpus(&[
        (1, "long/JJ terminal/JJ repeat/NN (/-LRB- LTR/NN )/-RRB-"),
        (2, "LTR/NN"),
        (1, "PKC/NN (/-LRB- protein/NN kinase/NN C/NN )/-RRB-"),
        (1, "lid/NN margin/NN (/-LRB- UK/NNP )/-RRB-"),
        (
            1,
            "class/NN II/CD antigen/NN (/-LRB- class/NN II/CD )/-RRB-",
        ),
        (2, "carcinoma/NN of/IN lids/NNS"),
        (1, "lid/NN carcinoma/NN"),
    ]);
    let links = "SELECT term, variant, kind, frequency FROM termbase.variants WHERE NOT merged
                 ORDER BY term COLLATE \"C\"";
    let expected = [
        "carcinoma of lids|lid carcinoma|inversion|1",
        "lid carcinoma|carcinoma of lids|inversion|2",
        "long terminal repeat|LTR|acronym|3",
        "protein kinase C|PKC|acronym|1",
    ];
    assert_eq!(sandbox.sql(links), expected);
    sandbox.ok("verdict accept ltr 'lid carcinoma'");
    let accepted = ["lid carcinoma", "long terminal repeat"];
    assert_eq!(sandbox.list("verdict list", "term"), accepted);

    sandbox.ok("variants split 'lid carcinoma' 'carcinoma of lids'");
    sandbox.ok("variants split 'protein kinase c' pkc");
    sandbox.ok("variants link 'lid margin' 'lid carcinoma'");
    sandbox.ok("refresh --min-words 1");
    let expected = [
        "LTR|long terminal repeat|full form|1",
        "lid carcinoma|lid margin|linked|1",
        "lid margin|lid carcinoma|linked|1",
        "long terminal repeat|LTR|acronym|3",
    ];
    assert_eq!(sandbox.sql(links), expected);
    assert_eq!(sandbox.list("verdict list", "term"), accepted);
}

#[test]
fn a_term_keeps_its_id_and_once_accepted_its_label() {
    let sandbox = cells();
    let ids = |sandbox: &Sandbox| sandbox.sql("SELECT term_id FROM termbase.terms ORDER BY 1");
    let before = ids(&sandbox);
    sandbox.ok("verdict accept 't cells'");
    write(
        &sandbox,
        "in/b.pos",
        &[(9, "T/NN cells/NNS"), (9, "B/NN cells/NNS")],
    );
    sandbox.ok("refresh");
    assert_eq!(
        terms(&sandbox, "term frequency"),
        ["B cells|11", "T cell|17", "T lymphocytes|3"]
    );
    assert_eq!(ids(&sandbox), before);
    let first = "SELECT term FROM termbase.term_history WHERE version = 1 AND frequency = 2";
    assert_eq!(sandbox.sql(first), ["B cell"]);

    write(&sandbox, "in/a.pos", &[(1, "T/NN lymphocyte/NN")]);
    sandbox.ok("refresh");
    assert_eq!(
        terms(&sandbox, "term verdict"),
        ["B cells|", "T cell|accepted", "T lymphocyte|"]
    );
    assert_eq!(ids(&sandbox), before);
    sandbox.run("refresh").says(0, "nothing changed");
}

#[test]
fn nesting_and_context_terms_name_other_terms_by_their_ids() {
    let sandbox = corpus(&[
        (2, "T/NN cell/NN lines/NNS and/CC B/NN cells/NNS"),
        (1, "T-cell/NN line/NN"),
        (1, "T/NN cells/NNS"),
    ]);
    // "T-cell" is nested in "T-cell line" too.
    let nested =
        "SELECT frequency, nested_frequency, containers FROM termbase.terms WHERE term = 'T cell'";
    assert_eq!(sandbox.sql(nested), ["4|3|1"]);
    for (view, other) in [("nesting", "container"), ("context_terms", "context_term")] {
        let joined = format!(
            "SELECT bool_and(t.term IS NOT DISTINCT FROM v.{other})
             FROM termbase.{view} v LEFT JOIN termbase.terms t ON t.term_id = v.{other}_id"
        );
        assert_eq!(sandbox.sql(&joined), ["t"]);
    }
}

#[test]
fn verdicts_follow_a_term_through_changes_of_preset() {
    let sandbox = cells();
    let judged = || sandbox.list("verdict list", "term verdict disputed");
    sandbox.ok("refresh --preset paper --min-frequency 1");
    sandbox.ok("verdict unsure 't cells' 't lymphocyte' --reviewer one");
    sandbox.ok("verdict accept 't cell' --reviewer one");
    sandbox.ok("verdict reject 't lymphocytes' 'b cell' --reviewer two");
    let apart = judged();

    sandbox.ok("refresh --preset tuned");
    let merged = [
        "B cell|rejected|false",
        "T cell|accepted|false",
        "T lymphocytes|rejected|false",
    ];
    assert_eq!(judged(), merged);
    sandbox.run("refresh").says(0, "nothing changed");
    assert_eq!(
        sandbox.list("terms --version 2 --match 't cells'", "term verdict"),
        ["t cells|accepted"]
    );
    assert_eq!(
        sandbox.list("verdict history t-cell", "term verdict"),
        ["t cells|unsure", "t cell|accepted"]
    );

    sandbox.ok("refresh --preset paper");
    assert_eq!(judged(), apart);
    sandbox.ok("refresh --preset tuned");
    sandbox.ok("verdict clear t-cell --reviewer one");
    assert_eq!(judged(), [merged[0], merged[2]]);
}

#[test]
fn a_persons_merge_or_split_lasts() {
    let sandbox = cells();
    let original = terms(&sandbox, "term frequency term_id");
    sandbox.ok("verdict accept 't cell'");
    sandbox.ok("variants merge 'T lymphocyte' 'T cells'");
    sandbox.run("refresh").says(0, "published version 2");
    let merged = ["B cell|2|", "T lymphocytes|11|accepted"];
    assert_eq!(terms(&sandbox, "term frequency verdict"), merged);
    sandbox.ok("refresh --preset paper");
    sandbox
        .run("variants merge 't cell' 'b cell'")
        .says(1, "--preset tuned");
    sandbox.ok("refresh --preset tuned");
    assert_eq!(terms(&sandbox, "term frequency verdict"), merged);

    sandbox.ok("variants split 'T lymphocytes' 'T cell'");
    sandbox.ok("refresh");
    assert_eq!(terms(&sandbox, "term frequency term_id"), original);
    sandbox.ok("variants split 'T cell' 't cells'");
    write(&sandbox, "in/b.pos", &[(1, "T/NN cells/NNS")]);
    sandbox.ok("refresh");
    let split = [
        "B cell|2|",
        "T cells|4|",
        "T cell|5|accepted",
        "T lymphocytes|3|",
    ];
    assert_eq!(terms(&sandbox, "term frequency verdict"), split);

    sandbox
        .run("variants split 'T cell' 'B cell'")
        .says(1, "is no variant of \"T cell\"");
    sandbox
        .run("variants merge 'T cell' 't cell'")
        .says(1, "is the term itself");
    sandbox
        .run("variants merge 'T cel' 'B cell'")
        .says(1, "did you mean \"T cell\"");
    assert_eq!(
        sandbox.list("variants rules", "action"),
        ["merge", "split", "split"]
    );
}

#[test]
fn a_judged_term_stays_findable_below_a_threshold() {
    let sandbox = cells();
    sandbox.ok("verdict accept 'B cell'");
    sandbox.ok("refresh --min-frequency 4 --threshold 5");
    assert_eq!(
        terms(&sandbox, "term verdict"),
        ["B cell|accepted", "T cell|"]
    );
    sandbox.ok("refresh --preset paper");
    let found = "SELECT term, rank, verdict FROM termbase.search('in', 'b cell', 1)";
    assert_eq!(sandbox.sql(found), ["B cell||accepted"]);
    let explained = sandbox.ok("explain 'b cell'");
    assert!(
        explained.contains("the minimum is 4") && explained.contains("Verdict: accepted"),
        "{explained}"
    );
}

#[test]
fn an_acronym_stays_apart_from_a_commoner_or_judged_plural() {
    let sandbox = corpus(&[
        (1, "pediatric/JJ AIDS/NN"),
        (3, "pediatric/JJ aids/NNS"),
        (1, "pediatric/JJ aid/NN"),
    ]);
    assert_eq!(terms(&sandbox, "frequency"), ["1", "4"]);

    let sandbox = corpus(&[(1, "pediatric/JJ AIDS/NN")]);
    sandbox.ok("verdict accept 'pediatric AIDS'");
    write(&sandbox, "in/a.pos", &[(2, "pediatric/JJ aid/NN")]);
    sandbox.ok("refresh");
    assert_eq!(terms(&sandbox, "term verdict"), ["pediatric aid|"]);
}

#[test]
fn a_spelling_that_the_text_has_lost_finds_the_present_term() {
    let sandbox = corpus(&[(2, "tumour/NN cell/NN")]);
    write(&sandbox, "in/a.pos", &[(2, "tumor/NN cell/NN")]);
    sandbox.ok("refresh");
    sandbox.ok("verdict accept 'tumour cell'");
    assert_eq!(terms(&sandbox, "term verdict"), ["tumor cell|accepted"]);
}

#[test]
fn an_accepted_and_a_rejected_term_are_not_merged() {
    let sandbox = cells();
    sandbox.ok("verdict accept 'T cell'");
    sandbox.ok("verdict reject 'T lymphocyte'");
    sandbox
        .run("variants merge 'T cell' 'T lymphocyte'")
        .says(1, "one term has one verdict");
    assert_eq!(sandbox.list("variants rules", "action"), [""; 0]);
}
