//! Thesauri, and the SNC-value that they complete.

use crate::support::{Sandbox, sentences};

/// "green plant" and "black mould" stand two words apart three times, and the second is the one
/// context term.
fn garden() -> Sandbox {
    let sandbox = Sandbox::new();
    let phrases = [
        (3, "green/JJ plant/NN feeds/VBZ the/DT black/JJ mould/NN"),
        (2, "in/IN black/JJ mould/NN"),
        (3, "leaf/NN of/IN plant/NN"),
    ];
    sandbox.write("garden.pos", sentences(&phrases));
    sandbox.ok("run garden.pos --preset paper");
    sandbox.write(
        "net.tsv",
        "Green Plant\tT.A.1.1.1\nmould\tT.A.1.1.2\nplant\tT.B\n",
    );
    sandbox
}

const PARTS: &str = "nc_value syntactic terminological semantic snc_value";

#[test]
fn a_thesaurus_adds_the_papers_similarity_to_the_snc_value() {
    let sandbox = garden();
    let green = "terms --match green";
    assert_eq!(
        sandbox.list(green, PARTS),
        ["2.400000|3.600000|3|0.000000|6.000000"]
    );
    assert!(
        sandbox
            .ok("explain green plant")
            .contains("semantic weight is zero: this version has no thesaurus")
    );

    sandbox
        .run("thesaurus load net.tsv")
        .says(0, "read 3 labels of 3 concepts as \"net\"");
    assert_eq!(
        sandbox.list("thesaurus list", "thesaurus exact_share"),
        ["net|"]
    );
    std::fs::remove_file(sandbox.path("net.tsv")).unwrap();
    sandbox
        .run("refresh")
        .says(0, "has 33.3% of the terms, and covers 66.7%");
    assert_eq!(
        sandbox.list(green, PARTS),
        ["2.400000|3.600000|3|2.400000|8.400000"]
    );
    assert_eq!(
        sandbox.list("terms --by snc", "term"),
        ["green plant", "black mould", "leaf of plant"]
    );
    assert_eq!(
        sandbox.list("thesaurus list", "exact_share matched_share"),
        ["0.333333|0.666667"]
    );
    let near = "SELECT term, context_term, frequency, similarity FROM termbase.context_terms WHERE version = 2";
    assert_eq!(sandbox.sql(near), ["green plant|black mould|3|0.8"]);
    let page = sandbox.ok("explain green plant");
    for line in [
        "SNC-value = 2.4000 + 3.6000 + 2.4000 = 8.4000",
        "3 × 0.8000  black mould",
        "net: \"Green Plant\" (T.A.1.1.1) matches the whole term",
    ] {
        assert!(page.contains(line), "{line} is not in {page}");
    }
}

#[test]
fn the_terms_that_a_thesaurus_lacks_are_those_without_an_exact_match() {
    let sandbox = garden();
    sandbox
        .run("terms --not-in-thesaurus")
        .says(0, "version 1 used no thesaurus");
    sandbox.ok("thesaurus load net.tsv");
    sandbox
        .run("terms --not-in-thesaurus")
        .says(0, "; `termbase refresh` makes one");
    sandbox.ok("refresh");
    let matches =
        "SELECT term, thesaurus, concept, label, exact FROM termbase.thesaurus_matches ORDER BY 1";
    assert_eq!(
        sandbox.sql(matches),
        [
            "black mould|net|T.A.1.1.2|mould|f",
            "green plant|net|T.A.1.1.1|Green Plant|t"
        ]
    );
    assert_eq!(
        sandbox.list("terms --not-in-thesaurus", "term"),
        ["black mould", "leaf of plant"]
    );
    sandbox.write("net.txt", "leaf\nroot\n");
    let load = sandbox.run("thesaurus load net.txt");
    load.says(0, "replaces the thesaurus \"net\" that came from")
        .says(0, "net.tsv");
    sandbox
        .run("terms --not-in-thesaurus")
        .says(0, "thesauri that have changed since");
}

#[test]
fn a_large_thesaurus_is_looked_up_with_the_same_result() {
    let sandbox = garden();
    let filler: String = (0..500).map(|n| format!("label {n}\tT.C.{n}\n")).collect();
    sandbox.write(
        "big.tsv",
        filler + "green plant\tT.A.1.1.1\nmould\tT.A.1.1.2\n",
    );
    sandbox.ok("thesaurus load big.tsv");
    sandbox.ok("refresh");
    assert_eq!(
        sandbox.list("terms --match green", "semantic"),
        ["2.400000"]
    );
}

#[test]
fn every_concept_of_a_label_is_found_after_loading_and_after_indexing_again() {
    let sandbox = garden();
    // These are more labels than one batch has, and more with one key than one row has.
    let line = |n| match n % 100 {
        99 => format!("Black Moulds\tT.{n}\n"),
        _ => format!("label {n}\tT.{n}\n"),
    };
    sandbox.write("big.tsv", String::from_iter((0..60_000).map(line)));
    sandbox.ok("thesaurus load big.tsv");
    let expected = Vec::from_iter((99..60_000).step_by(100).map(|n| format!("T.{n}")));
    for _ in 0..2 {
        sandbox.ok("refresh --force");
        let concepts = "SELECT concept FROM termbase.thesaurus_matches
            WHERE term = 'black mould' ORDER BY substr(concept, 3)::integer";
        assert_eq!(sandbox.sql(concepts), expected);
        sandbox.sql("UPDATE termbase_data.thesaurus SET folded_by = 'another language'");
    }
}

#[test]
fn each_version_records_its_thesauri_and_the_best_one_counts() {
    let sandbox = garden();
    sandbox.write("other.tsv", "plant\tX.1\nblack mould\tX.1\n");
    let semantic = || {
        sandbox.ok("refresh");
        sandbox
            .list("terms --match green", "version semantic")
            .remove(0)
    };
    sandbox.ok("thesaurus load net.tsv");
    assert_eq!(semantic(), "2|2.400000");
    sandbox
        .run("thesaurus load net.tsv")
        .says(0, "nothing changed");
    assert_eq!(semantic(), "2|2.400000");
    sandbox.ok("thesaurus load other.tsv");
    assert_eq!(semantic(), "3|3.000000");
    sandbox.ok("thesaurus remove other");
    assert_eq!(semantic(), "4|2.400000");
    sandbox.ok("thesaurus load other.tsv --name net");
    assert_eq!(semantic(), "5|3.000000");
    let used = "SELECT jsonb_path_query_array(thesauri, '$[*].name') FROM termbase.versions ORDER BY version";
    assert_eq!(
        sandbox.sql(used),
        [
            "[]",
            r#"["net"]"#,
            r#"["net", "other"]"#,
            r#"["net"]"#,
            r#"["net"]"#
        ]
    );
    assert_eq!(
        sandbox.sql(
            "SELECT thesaurus_id FROM termbase_data.label_block
             UNION SELECT thesaurus_id FROM termbase_data.label_key"
        ),
        sandbox.sql("SELECT thesaurus_id FROM termbase_data.thesaurus")
    );
    sandbox
        .run("thesaurus remove nett")
        .says(1, "did you mean \"net\"?");
}

#[test]
fn a_file_without_labels_leaves_the_earlier_thesaurus_in_place() {
    let sandbox = garden();
    sandbox.ok("thesaurus load net.tsv");
    let before = sandbox.ok("thesaurus list --output json");
    for contents in [
        "",
        "Just some prose.\n",
        "format-version: 1.2\n",
        "<html></html>",
    ] {
        sandbox.write("net.tsv", contents);
        sandbox
            .run("thesaurus load net.tsv")
            .says(1, "cannot load the thesaurus net.tsv");
    }
    assert_eq!(sandbox.ok("thesaurus list --output json"), before);
}

#[test]
fn a_cycle_and_skipped_labels_are_named_and_the_rest_loads() {
    let sandbox = garden();
    sandbox.write(
        "loop.obo",
        "format-version: 1.2\n\n[Term]\nid: X:1\nname: plant\nis_a: X:2\n\n\
         [Term]\nid: X:2\nname: mould\nis_a: X:1\n\n[Term]\nid: X:3\nname: leaf\nis_obsolete: true\n",
    );
    let outcome = sandbox
        .run("thesaurus load loop.obo")
        .says(3, "cycle")
        .says(3, "obsolete");
    outcome.says(3, "X:1").says(3, "X:2");
    assert_eq!(sandbox.list("thesaurus list", "labels"), ["2"]);
    sandbox.ok("refresh");
}
