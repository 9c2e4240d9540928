//! Versions: when one is published, what it holds, and that it is whole or absent.

use crate::support::{Sandbox, eyes, finish, sentences};

const SCORES: &str = "SELECT term, frequency, c_value, nc_value, rank FROM termbase.term_history
    WHERE version = 1 ORDER BY rank";

#[test]
fn the_scores_and_their_evidence_are_stored() {
    let sandbox = eyes();
    assert_eq!(
        sandbox.list(
            "terms --by c",
            "term frequency document_frequency nested_frequency containers c_value"
        ),
        [
            "basal cell carcinoma|8|2|3|1|7.924813",
            "optic nerve|7|2|0|0|7.000000",
            "cystic basal cell carcinoma|3|1|0|0|6.000000",
            "basal cell|8|2|8|2|4.000000",
            "cell carcinoma|8|2|8|2|4.000000",
            "plane of section|3|1|0|0|3.000000",
        ]
    );
    let dropped = "SELECT term, frequency, c_value FROM termbase.candidates WHERE NOT kept";
    assert_eq!(sandbox.sql(dropped), ["cystic basal cell|3|0"]);
    let nesting =
        "SELECT container, contribution FROM termbase.nesting WHERE term = 'basal cell' ORDER BY 1";
    assert_eq!(
        sandbox.sql(nesting),
        ["basal cell carcinoma|5", "cystic basal cell carcinoma|3"]
    );
    // The one seed term is "basal cell carcinoma".
    let weights = "SELECT word, terms, weight FROM termbase.context_words ORDER BY 1";
    assert_eq!(sandbox.sql(weights), ["cystic|1|1", "shows|1|1"]);
    let contexts =
        "SELECT word, frequency FROM termbase.contexts WHERE term = 'optic nerve' ORDER BY 1";
    assert_eq!(sandbox.sql(contexts), ["remains|4", "shows|3"]);
    assert_eq!(
        sandbox.list("terms --match optic", "nc_value score"),
        ["6.200000|6.200000"]
    );
    let spread = "SELECT document, frequency FROM termbase.term_documents WHERE term = 'optic nerve' ORDER BY 1";
    assert_eq!(sandbox.sql(spread), ["eyes/a.pos|4", "eyes/b.pos|3"]);
    let ids = "SELECT bool_and(term_id = termbase.term_id(term)) FROM termbase.candidates";
    assert_eq!(sandbox.sql(ids), ["t"]);
}

#[test]
fn a_version_is_published_only_for_a_change_and_never_alters_an_older_one() {
    let sandbox = eyes();
    let first = sandbox.sql(SCORES);
    sandbox
        .run("refresh --min-frequency 3")
        .says(0, "nothing changed");
    sandbox.write("eyes/c.pos", sentences(&[(9, "The/DT lid/NN margin/NN")]));
    sandbox.run("refresh").says(0, "published version 2");
    sandbox
        .run("refresh --force")
        .says(0, "published version 3");
    assert_eq!(sandbox.sql(SCORES), first);
    assert_eq!(
        sandbox.list("terms --limit 1", "term version"),
        ["lid margin|3"]
    );
    let first_seen = "SELECT t.term, v.version FROM termbase.terms t
        JOIN termbase.versions v ON v.created_at = first_seen_at WHERE rank < 3 ORDER BY rank";
    assert_eq!(
        sandbox.sql(first_seen),
        ["lid margin|2", "basal cell carcinoma|1"]
    );
}

#[test]
fn settings_stay_with_the_corpus_and_each_version_records_its_own() {
    let sandbox = eyes();
    sandbox.write("stop.txt", "\u{feff}OPTIC\r\n");
    sandbox.ok("refresh --filter adj-noun --stop-list stop.txt");
    std::fs::remove_file(sandbox.path("stop.txt")).unwrap();
    sandbox.ok("settings set --max-words 2");
    sandbox.ok("refresh");
    assert_eq!(
        sandbox.list("terms", "term"),
        ["basal cell", "cell carcinoma"]
    );
    let recorded = "SELECT settings ->> 'filter', settings -> 'max_words',
        jsonb_array_length(settings -> 'stop_list') FROM termbase.versions ORDER BY version";
    assert_eq!(
        sandbox.sql(recorded),
        ["open|5|29", "adj-noun|5|1", "adj-noun|2|1"]
    );
    sandbox
        .run("settings reset max-wrods")
        .says(2, "did you mean \"max_words\"");
    let settings = sandbox.list("settings reset max-words", "setting value from");
    assert!(
        settings.contains(&"max_words|5|preset".into()),
        "{settings:?}"
    );
    assert!(
        settings.contains(&"filter|adj-noun|corpus".into()),
        "{settings:?}"
    );
}

#[test]
fn a_dry_run_and_wrong_settings_keep_nothing() {
    let sandbox = eyes();
    let settings = sandbox.ok("settings");
    assert_eq!(
        sandbox.list("refresh --dry-run --filter noun", "term c_value"),
        ["cell carcinoma|8.000000"]
    );
    sandbox
        .run("refresh --max-words 1")
        .says(2, "--min-words (2) is more than --max-words (1)");
    sandbox
        .run("refresh --threshold NaN")
        .says(2, "give a number");
    sandbox
        .run("refresh --filter 'Noun Ajd'")
        .says(2, "\"Ajd\" is not a word class");
    sandbox
        .run("refresh --stop-list nope.txt")
        .says(1, "cannot read the stop-list nope.txt");
    sandbox
        .run("run eyes --corpus other --window 999")
        .says(2, "--window");
    assert_eq!(sandbox.ok("settings"), settings);
    assert_eq!(sandbox.list("corpora", "corpus latest_version"), ["eyes|1"]);
}

#[test]
fn a_pattern_of_ones_own_finds_french_terms() {
    let sandbox = Sandbox::new();
    let line = "La/DET pomme/NOUN de/ADP terre/NOUN et/CCONJ le/DET nerf/NOUN optique/ADJ en/ADP France/PROPN\n";
    sandbox.write("fr.pos", line.repeat(3));
    let run = "run fr.pos --filter 'Noun Adj | Noun Prep Noun' --prepositions de,à";
    assert_eq!(
        sandbox.list(run, "term c_value"),
        ["nerf optique|3.000000", "pomme de terre|3.000000"]
    );
}

#[test]
fn tiny_corpora_give_a_sensible_answer() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    assert_eq!(
        sandbox
            .run("run empty --output json")
            .says(0, "has no documents")
            .stdout,
        "[]\n"
    );
    sandbox
        .run("explain 'cell wall'")
        .says(1, "has no term \"cell wall\"");

    sandbox.write("one.pos", "The/DT cell/NN wall/NN ./.");
    assert_eq!(sandbox.list("run one.pos", "term"), ["cell wall"]);
    sandbox
        .run("run one.pos --preset paper")
        .says(0, "try --min-frequency 1");
    assert_eq!(
        sandbox.list("run one.pos --min-frequency 1", "term score"),
        ["cell wall|0.800000"]
    );

    let equal = ["é/NN b/NN", "z/NN b/NN", "a-b/NN b/NN", "a/NN c/NN"].map(|phrase| (3, phrase));
    sandbox.write("equal.pos", sentences(&equal));
    assert_eq!(
        sandbox.list("run equal.pos --preset paper", "rank term"),
        ["1|a c", "2|a-b b", "3|z b", "4|é b"]
    );
}

#[test]
fn the_planner_knows_the_size_of_the_version_that_has_just_been_published() {
    let sandbox = Sandbox::plain();
    sandbox.write(
        "a.pos",
        String::from_iter((0..500).map(|n| format!("a{n}x/JJ wall/NN ./.\n"))),
    );
    sandbox.ok("run a.pos");
    let plan = sandbox.sql(
        "EXPLAIN SELECT FROM termbase_data.corpus JOIN termbase_data.score ON version_id = latest_version_id",
    );
    assert!(plan[0].contains("rows=500 "), "{plan:?}");
}

#[test]
fn a_word_too_long_for_an_index_is_stored() {
    let sandbox = Sandbox::new();
    let mut random = fastrand::Rng::with_seed(1);
    let word: String = (0..20_000).map(|_| random.lowercase()).collect();
    let phrase = format!("{word}/VBZ {word}/JJ wall/NN");
    sandbox.write("long.pos", sentences(&[(3, &phrase)]));
    assert_eq!(
        sandbox.list("run long.pos --preset paper", "term"),
        [format!("{word} wall")]
    );
    sandbox.ok(&format!("verdict accept '{word} wall'"));
}

#[test]
fn a_refresh_in_progress_is_invisible_blocks_no_reader_and_turns_a_second_away() {
    let sandbox = eyes();
    let mut obstacle = sandbox.session();
    obstacle.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
    let first = sandbox.spawn("refresh --filter noun");
    sandbox.wait_for_blocked();

    assert_eq!(
        sandbox.sql("SELECT DISTINCT version FROM termbase.term_history"),
        ["1"]
    );
    sandbox.ok("verdict accept 'optic nerve'");
    let (plain, with_settings) = (
        sandbox.spawn("refresh"),
        sandbox.spawn("refresh --window 2"),
    );
    finish(plain).says(0, "already being refreshed");
    finish(with_settings).says(1, "the settings were not applied");
    obstacle.sql("COMMIT");
    finish(first).says(0, "published version 2");
}

#[test]
fn a_killed_or_failed_refresh_leaves_nothing_behind() {
    let sandbox = eyes();
    let rows = "SELECT (SELECT count(*) FROM termbase_data.version), (SELECT count(*) FROM termbase_data.term),
        (SELECT count(*) FROM termbase_data.score), (SELECT count(*) FROM termbase_data.score_block),
        (SELECT ARRAY[count(*), count(until_version_id)] FROM termbase_data.stored_candidate)::text";
    let before = (sandbox.sql(rows), sandbox.ok("settings"));
    let mut obstacle = sandbox.session();
    obstacle.sql("BEGIN; LOCK termbase_data.context_word IN SHARE MODE");
    let mut killed = sandbox.spawn("refresh --threshold -1");
    sandbox.wait_for_blocked();
    killed.kill().unwrap();
    killed.wait().unwrap();
    obstacle.sql("COMMIT");
    assert_ne!(sandbox.sql(rows), before.0);
    sandbox.run("refresh").says(0, "nothing changed");
    assert_eq!((sandbox.sql(rows), sandbox.ok("settings")), before);

    sandbox.sql(
        "ALTER TABLE termbase_data.stored_candidate ADD CONSTRAINT no_room CHECK (false) NOT VALID",
    );
    sandbox.run("refresh --threshold -1").says(1, "no_room");
    assert_eq!((sandbox.sql(rows), sandbox.ok("settings")), before);
}
