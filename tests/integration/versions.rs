//! Comparing, labelling and expiring versions.

use crate::support::{Sandbox, eyes, run, sentences};

/// In version 2 "lid margin" arrives, "plane of section" leaves and "optic nerve" takes the lead.
fn changed() -> Sandbox {
    let sandbox = eyes();
    let phrases = [
        (3, "A/DT cystic/JJ basal/JJ cell/NN carcinoma/NN"),
        (20, "optic/JJ nerve/NN"),
        (3, "lid/NN margin/NN"),
    ];
    sandbox.write("eyes/b.pos", sentences(&phrases));
    sandbox.ok("refresh");
    sandbox
}

#[test]
fn diff_and_history_show_what_moved() {
    let sandbox = changed();
    let changes = sandbox.list("diff", "change term old_rank new_rank");
    let expected = [
        "arrived|lid margin||6",
        "left|plane of section|6|",
        "rose|optic nerve|2|1",
    ];
    assert_eq!(changes[..3], expected);
    assert!(
        changes.contains(&"fell|basal cell carcinoma|1|2".into()),
        "{changes:?}"
    );
    let mut in_sql =
        sandbox.sql("SELECT change, term, old_rank, new_rank FROM termbase.diff('eyes', 1, 2)");
    in_sql.sort_by_key(|row| changes.iter().position(|other| other == row));
    assert_eq!(in_sql, changes);
    assert_eq!(
        sandbox.list("diff --from 2 --to 1 --limit 1", "change term")[0],
        "arrived|plane of section"
    );
    sandbox
        .run("diff --to 1")
        .says(1, "no version before version 1");
    assert_eq!(
        sandbox.list("history Plane of section", "version rank"),
        ["1|6", "2|"]
    );
}

#[test]
fn dates_mean_local_days() {
    let sandbox = changed();
    sandbox.sql(
        "UPDATE termbase_data.version SET created_at = CASE number
             WHEN 1 THEN '2025-03-01 12:00Z'::timestamptz ELSE '2025-03-02 23:30Z' END",
    );
    let in_zone = |zone, line: &str| {
        let listed = run(sandbox
            .command(&format!("{line} --output csv"))
            .env("TZ", zone))
        .ok();
        listed
            .lines()
            .skip(1)
            .map(|row| row.split(',').take(3).collect())
            .collect::<Vec<String>>()
    };
    assert_eq!(
        in_zone("UTC0", "terms --version 2025-03-02 --limit 1"),
        ["optic nerveeyes2"]
    );
    assert_eq!(
        in_zone("CET-1", "terms --version 2025-03-02 --limit 1"),
        ["basal cell carcinomaeyes1"]
    );
    assert_eq!(
        in_zone("CET-1", "terms --new-since 2025-03-03"),
        ["lid margineyes2"]
    );
    assert_eq!(in_zone("UTC0", "terms --new-since 2025-03-03"), [""; 0]);
    let as_of = "SELECT termbase.version_as_of('eyes', day::date) FROM unnest('{2025-02-28,2025-03-01,2025-03-02}'::text[]) day";
    assert_eq!(sandbox.sql(as_of), ["", "1", "2"]);
    sandbox
        .run("terms --new-since 03/02/2025")
        .says(2, "YYYY-MM-DD");
}

#[test]
fn old_versions_expire_but_not_pinned_ones_nor_verdicts() {
    let sandbox = changed();
    sandbox.ok("verdict accept 'plane of section'");
    sandbox.ok("versions label 2 approved");
    sandbox
        .run("versions label 1 approved")
        .says(1, "version 2 has the label");
    sandbox
        .run("versions label 1 2026")
        .says(2, "a number or a date");
    sandbox
        .run("refresh --keep-versions 2 --keep-detail 1 --keep-monthly no")
        .says(0, "nothing changed");
    let first_seen = sandbox.list("terms", "term first_seen_at");
    for _ in 3..=6 {
        sandbox.ok("refresh --force");
    }
    assert_eq!(
        sandbox.list("versions", "version label has_detail"),
        ["2|approved|true", "5||false", "6||true"]
    );
    let stored = "SELECT (SELECT count(DISTINCT version_id) FROM termbase_data.score),
        (SELECT count(DISTINCT version_id) FROM termbase_data.loose_score),
        (SELECT count(DISTINCT version_id) FROM termbase_data.candidate)";
    assert_eq!(sandbox.sql(stored), ["2|1|2"]);
    assert_eq!(sandbox.list("terms", "term first_seen_at"), first_seen);
    assert_eq!(
        sandbox.list("verdict list", "term verdict"),
        ["plane of section|accepted"]
    );

    sandbox
        .run("terms --version 4")
        .says(1, "version 4 has expired; the nearest are versions 2 and 5");
    let gone = sandbox
        .session()
        .try_sql("SELECT termbase.diff('eyes', 4, 6)")
        .unwrap_err();
    assert!(gone.to_string().contains("nearest: 2 and 5"), "{gone}");
    assert_eq!(sandbox.list("terms --version 5", "term").len(), 6);
    sandbox
        .run("explain optic nerve --version 5")
        .says(1, "has kept only its scores");
    sandbox.ok("explain optic nerve --version approved");
    sandbox
        .run("terms --version aproved")
        .says(1, "did you mean \"approved\"?");

    sandbox.run("versions remove approved").says(1, "pinned");
    sandbox.ok("versions unlabel approved");
    sandbox.ok("refresh");
    assert_eq!(sandbox.list("versions", "version"), ["5", "6"]);
}
