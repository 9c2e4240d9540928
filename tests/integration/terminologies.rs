//! Several corpora that feed one terminology, and a terminology that none feeds.

use crate::support::{Sandbox, eyes, sentences};

/// The corpora `eyes` and `brain`, which both have *optic nerve*.
fn two_corpora() -> Sandbox {
    let sandbox = eyes();
    let text = [
        (4, "A/DT optic/JJ nerve/NN grows/VBZ"),
        (3, "A/DT frontal/JJ lobe/NN grows/VBZ"),
        (3, "A/DT basal/JJ cell/NN grows/VBZ"),
    ];
    sandbox.write("brain/a.pos", sentences(&text));
    sandbox.ok("run brain --preset paper");
    sandbox
}

#[test]
fn attached_corpora_bring_their_concepts_with_their_uris_and_history() {
    let sandbox = two_corpora();
    sandbox.ok("verdict accept 'optic nerve' 'basal cell' --corpus eyes");
    sandbox.ok("verdict accept 'optic nerve' 'frontal lobe' --corpus brain");
    sandbox.ok("entries set 'optic nerve' --definition 'of sight' --corpus eyes");
    sandbox.ok("entries set 'optic nerve' --synonym 'CN II' --corpus brain");
    let uris = sandbox.sql("SELECT uri, term FROM termbase.entries");

    sandbox.ok("terminologies attach head eyes brain");
    assert_eq!(
        sandbox.list("terminologies", "terminology concepts corpora"),
        ["head|3|brain, eyes"]
    );
    assert_eq!(sandbox.list("corpora", "terminology"), ["head", "head"]);
    assert_eq!(
        sandbox.list(
            "entries --corpus brain",
            "term definition synonyms in_corpus"
        ),
        [
            "basal cell|||true",
            "frontal lobe|||true",
            "optic nerve|of sight|CN II|true"
        ]
    );
    assert_eq!(
        sandbox.list("entries --corpus eyes --not-in-corpus", "term"),
        ["frontal lobe"]
    );
    assert_eq!(
        sandbox.list("terms --corpus brain --verdict none", "term"),
        [""; 0]
    );
    for line in uris {
        let (uri, term) = line.split_once('|').unwrap();
        assert_eq!(sandbox.list(&format!("entries show {uri}"), "term"), [term]);
    }
    assert_eq!(
        sandbox.list("entries history", "action"),
        ["set", "set", "merge", "merge"]
    );
}

#[test]
fn what_is_accepted_in_one_corpus_is_known_in_the_other() {
    let sandbox = two_corpora();
    sandbox.ok("terminologies attach --terminology eyes --corpus brain");
    let accepted = || {
        sandbox.ok("refresh --corpus brain");
        sandbox.list("terms --corpus brain --verdict accepted", "term")
    };
    sandbox.ok("verdict accept 'optic nerve' --corpus eyes");
    assert_eq!(
        sandbox.list("entries --corpus brain", "term"),
        ["optic nerve"]
    );
    assert_eq!(accepted(), ["optic nerve"]);
    sandbox.ok("verdict reject 'optic nerve' --corpus eyes");
    assert_eq!(
        (accepted(), sandbox.list("entries", "term")),
        (vec![], vec![])
    );

    // One corpus's rejection does not take away what another has accepted.
    sandbox.ok("verdict accept 'basal cell' --corpus eyes");
    sandbox.ok("verdict reject 'basal cell' --corpus brain");
    assert_eq!(
        (accepted(), sandbox.list("entries", "term")),
        (vec![], vec!["basal cell".into()])
    );
}

#[test]
fn a_shared_terminology_outlives_its_corpora() {
    let sandbox = two_corpora();
    sandbox.ok("terminologies attach head eyes brain");
    sandbox.ok("verdict accept 'optic nerve' --corpus eyes");
    sandbox.ok("verdict accept 'frontal lobe' --corpus brain");
    sandbox
        .run("terminologies drop head --yes")
        .says(1, "is fed by");
    sandbox.ok("terminologies attach own brain");
    assert_eq!(
        sandbox.list("entries --corpus brain", "term"),
        ["frontal lobe"]
    );
    assert_eq!(
        sandbox.list("verdict list --corpus brain", "term"),
        ["frontal lobe"]
    );
    sandbox.ok("corpora drop eyes --yes");
    sandbox.ok("entries set 'optic nerve' --note kept --terminology head");
    assert_eq!(
        sandbox.list("entries --terminology head", "corpus term"),
        ["|frontal lobe", "|optic nerve"]
    );

    sandbox
        .run("terminologies drop head")
        .says(1, "2 concepts, which would be lost");
    sandbox.ok("terminologies drop head --yes");
    assert_eq!(
        sandbox.sql("SELECT term FROM termbase_data.designation"),
        ["frontal lobe"]
    );
}

#[test]
fn a_corpus_joins_the_terminology_that_has_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write("terms.csv", "term\noptic nerve\n");
    sandbox.ok("import terms.csv --terminology eyes");
    assert_eq!(sandbox.list("corpora", "corpus"), [""; 0]);
    let sandbox = crate::support::with_eyes(sandbox);
    assert_eq!(
        sandbox.sql("SELECT corpus, term, in_corpus FROM termbase.entries"),
        ["eyes|optic nerve|t"]
    );
    assert_eq!(
        sandbox.list("terms --verdict accepted", "term"),
        ["optic nerve"]
    );
}

#[test]
fn a_choice_that_is_unclear_or_impossible_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.ok("terminologies create haus --language German");
    sandbox.ok("terminologies create office --base https://example.org/office");
    sandbox
        .run("entries")
        .says(2, "--terminology: haus, office");
    sandbox
        .run("entries --terminology ofice")
        .says(1, "did you mean \"office\"");
    sandbox
        .run("terminologies set hous --language fr")
        .says(1, "did you mean \"haus\"");
    sandbox
        .run("terminologies rename haus office")
        .says(1, "already");
    sandbox.ok("entries add Schrank --language de --terminology haus");
    sandbox
        .run("terminologies set haus --language fr")
        .says(1, "its main language stays");
    let sandbox = crate::support::with_eyes(sandbox);
    sandbox.run("terminologies attach haus").says(1, "is de");
    sandbox
        .run("entries --terminology haus --corpus eyes")
        .says(2, "feeds \"eyes\"");
}
