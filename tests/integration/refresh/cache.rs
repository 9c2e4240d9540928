//! What a refresh takes from the cache and from the version before, and what it does without them.

use crate::support::{Sandbox, eyes, sentences};

const SCORES: &str =
    "SELECT term, frequency, nc_value, snc_value, score, rank FROM termbase.terms ORDER BY rank";
const PIECES: &str =
    "SELECT piece_id FROM termbase_data.cache WHERE kind = 'measures' AND piece_id <> 0";

/// The stored rows of the candidates, each with the numbers of the versions that it begins and ends at.
fn rows(sandbox: &Sandbox) -> Vec<String> {
    sandbox.sql(
        "SELECT term, first.number, last.number FROM termbase_data.stored_candidate
         JOIN termbase_data.version first ON first.version_id = from_version_id
         LEFT JOIN termbase_data.version last ON last.version_id = until_version_id
         WHERE term IN ('optic nerve', 'plane of section', 'lid margin') ORDER BY 1, 2",
    )
}

/// Makes the stored text unreadable, so that a refresh can succeed only without it.
fn damage_the_text(sandbox: &Sandbox) {
    sandbox.sql("UPDATE termbase_data.passage SET tokens = 'damaged'");
}

/// Deletes the cached text, and leaves its counts.
fn delete_the_cached_passages(sandbox: &Sandbox) {
    let list = sandbox.sql(
        "SELECT encode(data, 'escape') FROM termbase_data.cache WHERE kind = 'text' AND piece_id = 0",
    );
    let list: serde_json::Value = serde_json::from_str(&list[0]).unwrap();
    let entries = list["entries"].as_array().unwrap().iter();
    let passages = entries.filter(|it| it["owner"].as_i64().unwrap() >= 0);
    let ids = Vec::from_iter(passages.map(|it| it["id"].to_string())).join(",");
    sandbox.sql(&format!(
        "DELETE FROM termbase_data.cache WHERE piece_id IN ({ids})"
    ));
}

#[test]
fn after_verdicts_a_version_needs_no_text_and_only_its_scores_are_written() {
    for preset in ["paper", "tuned"] {
        let sandbox = eyes();
        sandbox.ok(&format!("refresh --force --preset {preset}"));
        score_without_text(&sandbox);
    }
}

fn score_without_text(sandbox: &Sandbox) {
    let before = (sandbox.sql(SCORES), rows(sandbox));
    damage_the_text(sandbox);
    delete_the_cached_passages(sandbox);
    // Only a refresh that compared the candidates' rows would find these outdated.
    sandbox.sql("UPDATE termbase_data.stored_candidate SET digest = 0");
    for (verdict, version) in [
        ("accept 'optic nerve'", 3),
        ("reject 'basal cell carcinoma'", 4),
    ] {
        sandbox.ok(&format!("verdict {verdict}"));
        sandbox
            .run("refresh")
            .says(0, &format!("published version {version}"))
            .says(0, "the documents' subjects were not saved");
        assert_eq!(rows(sandbox), before.1);
    }
    assert_ne!(sandbox.sql(SCORES), before.0);
}

#[test]
fn a_rare_string_is_counted_once_a_document_or_a_glossary_makes_it_a_candidate() {
    let sandbox = Sandbox::new();
    let (margin, duct) = ("The/DT lid/NN margin/NN", "A/DT tear/NN duct/NN");
    sandbox.write("in/a.pos", sentences(&[(2, margin), (1, duct)]));
    sandbox.write("in/b.pos", sentences(&[(3, "The/DT optic/JJ nerve/NN")]));
    sandbox.ok("run in --prune --min-frequency 3");
    let frequencies = || sandbox.sql("SELECT term, frequency FROM termbase.terms ORDER BY 1");
    assert_eq!(frequencies(), ["optic nerve|3"]);

    sandbox.write("in/c.pos", sentences(&[(1, margin), (1, duct)]));
    sandbox.ok("refresh");
    assert_eq!(frequencies(), ["lid margin|3", "optic nerve|3"]);

    sandbox.write("glossary.csv", "term\ntear ducts\n");
    sandbox.ok("import glossary.csv");
    sandbox.ok("refresh");
    assert_eq!(
        frequencies(),
        ["lid margin|3", "optic nerve|3", "tear duct|2"]
    );

    std::fs::remove_file(sandbox.path("in/a.pos")).unwrap();
    sandbox.ok("refresh");
    assert_eq!(frequencies(), ["optic nerve|3", "tear duct|1"]);
}

#[test]
fn counts_whose_text_is_lost_still_follow_a_removal() {
    let sandbox = eyes();
    delete_the_cached_passages(&sandbox);
    std::fs::remove_file(sandbox.path("eyes/a.pos")).unwrap();
    sandbox.ok("run eyes --prune");
    assert_eq!(
        sandbox.sql("SELECT frequency FROM termbase.terms WHERE term = 'optic nerve'"),
        ["3"]
    );
}

#[test]
fn only_a_new_document_is_read_and_only_its_terms_are_written() {
    let sandbox = eyes();
    damage_the_text(&sandbox);
    let added = sentences(&[
        (3, "The/DT lid/NN margin/NN"),
        (1, "The/DT optic/JJ nerve/NN"),
    ]);
    sandbox.write("eyes/c.pos", added);
    sandbox
        .run("refresh --keep-detail 2")
        .says(0, "published version 2");
    assert_eq!(
        rows(&sandbox),
        [
            "lid margin|2|",
            "optic nerve|1|2",
            "optic nerve|2|",
            "plane of section|1|"
        ]
    );
    let frequencies =
        "SELECT version, frequency FROM termbase.candidates WHERE term = 'optic nerve' ORDER BY 1";
    assert_eq!(sandbox.sql(frequencies), ["1|7", "2|8"]);

    sandbox.ok("refresh --force");
    assert_eq!(
        rows(&sandbox),
        ["lid margin|2|", "optic nerve|2|", "plane of section|1|"]
    );
    assert_eq!(sandbox.sql(frequencies), ["2|8", "3|8"]);
}

#[test]
fn a_cache_that_is_damaged_in_any_way_is_made_again() {
    let sandbox = eyes();
    let (scores, pieces) = (
        sandbox.sql(SCORES),
        sandbox.sql("SELECT FROM termbase_data.cache").len(),
    );
    let each = "SELECT max(piece_id) FROM termbase_data.cache GROUP BY kind";
    for damage in [
        "DELETE FROM termbase_data.cache",
        "DELETE FROM termbase_data.cache WHERE piece_id = 0",
        "DELETE FROM termbase_data.cache WHERE piece_id IN (SOME)",
        "UPDATE termbase_data.cache SET data = overlay(data PLACING 'x' FROM 20) WHERE piece_id IN (SOME)",
        "UPDATE termbase_data.cache SET data = 'x'",
        "UPDATE termbase_data.cache SET data = regexp_replace(encode(data, 'escape'), 'owner\":[0-9]+', 'owner\":-1')::bytea
         WHERE piece_id = 0",
    ] {
        sandbox.sql(&damage.replace("SOME", &sandbox.sql(each).join(",")));
        let refreshed = sandbox.run("refresh --force").says(0, "published");
        assert!(!refreshed.stderr.contains("cache was"), "{refreshed:?}");
        assert_eq!(sandbox.sql(SCORES), scores, "{damage}");
        assert_eq!(
            sandbox.sql("SELECT FROM termbase_data.cache").len(),
            pieces,
            "{damage}"
        );
    }
    delete_the_cached_passages(&sandbox);
    sandbox.ok("refresh --force");
    damage_the_text(&sandbox);
    let refreshed = sandbox.run("refresh --force").says(0, "published");
    assert!(!refreshed.stderr.contains("not saved"), "{refreshed:?}");
}

#[test]
fn a_cache_that_cannot_be_written_stops_no_version() {
    let sandbox = eyes();
    sandbox.sql("ALTER TABLE termbase_data.cache ADD CONSTRAINT no_room CHECK (false) NOT VALID");
    sandbox.write("eyes/c.pos", sentences(&[(9, "The/DT lid/NN margin/NN")]));
    let refreshed = sandbox.run("refresh").says(0, "published version 2");
    refreshed.says(0, "the cache was not saved");
    assert_eq!(sandbox.list("terms --limit 1", "term"), ["lid margin"]);
}

#[test]
fn a_dry_run_leaves_the_cache_alone_and_a_backup_or_a_removal_keeps_none_of_it() {
    let sandbox = eyes();
    let pieces = sandbox.sql(PIECES);
    assert!(!pieces.is_empty());
    sandbox.ok("refresh --dry-run --window 3");
    assert_eq!(sandbox.sql(PIECES), pieces);

    let is_empty = || sandbox.sql("SELECT FROM termbase_data.cache").is_empty();
    sandbox.ok("db backup all.backup");
    sandbox.ok("db restore all.backup --replace");
    assert!(is_empty());
    sandbox.ok("refresh --force");
    assert!(!is_empty());
    sandbox.ok("documents remove eyes/b.pos");
    assert!(is_empty());
}
