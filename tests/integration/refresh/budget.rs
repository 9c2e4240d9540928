//! The memory budget of a refresh.

use crate::support::{Sandbox, project, run};

#[test]
fn any_budget_gives_the_same_version() {
    for preset in ["tuned", "paper"] {
        let sandbox = Sandbox::new();
        let sample = project("tests/data/reports");
        let settings = format!("--preset {preset} --min-frequency 1");
        sandbox.ok(&format!("run '{}' {settings}", sample.display()));
        sandbox.sql("DELETE FROM termbase_data.cache");
        sandbox
            .run("refresh --force --memory 1kB")
            .says(0, "raise --memory or --min-frequency");
        for view in
            "term_history candidates nesting contexts context_words context_terms score_parts"
                .split(' ')
        {
            let [held, spilled] = [1, 2].map(|version| {
                let mut rows = sandbox.sql(&format!(
                    "SELECT to_jsonb(v) - 'version' FROM termbase.{view} v WHERE version = {version}"
                ));
                rows.sort();
                rows
            });
            assert_eq!(held.is_empty(), (preset, view) == ("paper", "score_parts"));
            assert_eq!(held, spilled, "{preset} {view}");
        }
    }
}

#[test]
fn a_temporary_folder_that_cannot_be_used_is_named_and_nothing_is_published() {
    let sandbox = crate::support::eyes();
    let refresh = |memory: &str| {
        let mut command = sandbox.command("refresh --force --timings");
        run(command
            .env("TMPDIR", sandbox.path("gone"))
            .env("TERMBASE_MEMORY", memory))
    };
    refresh("500").says(2, "a number and a unit");
    refresh("1kB").says(1, "set TMPDIR to another folder");
    assert_eq!(sandbox.list("versions", "version"), ["1"]);
    refresh("1.5 gb").says(0, "time: Writing the version: ");
}

#[test]
fn one_repeated_noun_is_counted_exactly_when_its_parts_are_cut_up() {
    let (words, window) = (300, 40);
    let sandbox = Sandbox::new();
    sandbox.write("a.pos", "cell/NN ".repeat(words));
    sandbox.ok(&format!(
        "run a.pos --preset paper --max-words 3 --threshold none --term-window {window} \
         --context-term-share 1 --memory 1kB"
    ));
    // The pairs of a run of two words and a run of three that lie apart, but within the window.
    let starts = (0..=words - 2).flat_map(|two| (0..=words - 3).map(move |three| (two, three)));
    let gap =
        |(two, three): (usize, usize)| three.checked_sub(two + 2).or(two.checked_sub(three + 3));
    let pairs = starts.filter_map(gap).filter(|&gap| gap < window).count();
    assert_eq!(
        sandbox.sql("SELECT term, frequency, terminological FROM termbase.terms ORDER BY term"),
        [
            format!("cell cell|299|{pairs}"),
            format!("cell cell cell|298|{pairs}")
        ]
    );
    assert_eq!(
        sandbox.sql("SELECT DISTINCT frequency FROM termbase.context_terms"),
        [pairs.to_string()]
    );
}
