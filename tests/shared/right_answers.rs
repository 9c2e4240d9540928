//! The values printed in the paper, and those on which two other implementations agree.

use std::process::Command;

use crate::shared;
use crate::support::{Sandbox, run, tsv};

const PAPER: &str = "--preset paper --stop-list none";

/// Checks rows of `columns`, joined by `|`, against a fixture, in order.
fn compare(found: &[String], fixture: &str, columns: &str, tolerance: fn(f64) -> f64) {
    let expected = tsv(&std::fs::read_to_string(shared(fixture)).unwrap());
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(&expected) {
        // A term may hold a bar; the numbers after it do not.
        let fields = found.rsplitn(columns.split(' ').count(), '|');
        for (value, column) in fields.zip(columns.rsplit(' ')) {
            let wanted = &expected[column];
            let agrees = match (value.parse::<f64>(), wanted.parse::<f64>()) {
                (Ok(value), Ok(wanted)) => (value - wanted).abs() <= tolerance(wanted),
                _ => value == wanted,
            };
            assert!(agrees, "{column}: found {found}, expected {expected:?}");
        }
    }
}

#[test]
fn the_papers_eleven_c_values() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "run '{}' {PAPER}",
        shared("fixtures/paper-tables.pos")
    ));
    let fixture = "fixtures/paper-tables.expected.tsv";
    let printed = tsv(&std::fs::read_to_string(shared(fixture)).unwrap());
    assert_eq!(printed.len(), 11);
    let columns = "term frequency c_value";
    for all in [
        sandbox.list("terms --all", columns),
        sandbox.sql("SELECT term, frequency, c_value FROM termbase.terms"),
    ] {
        let row = |term: &String| {
            all.iter()
                .find(|row| row.starts_with(&format!("{term}|")))
                .cloned()
        };
        let found: Vec<String> = printed
            .iter()
            .filter_map(|printed| row(&printed["term"]))
            .collect();
        // The paper prints six significant digits.
        compare(&found, fixture, columns, |value| value * 5e-6);
    }
}

#[test]
fn all_of_genia_through_the_command_line_and_sql() {
    let sandbox = Sandbox::new();
    let load = format!(
        "run '{}' --corpus genia {PAPER}",
        shared("data/gold/genia/tagged")
    );
    sandbox
        .run(&load)
        .says(0, "107 tokens had no tag")
        .says(0, "7,372 terms");
    sandbox.ok(&format!(
        "thesaurus load '{}'",
        shared("fixtures/genia-thesaurus.tsv")
    ));
    sandbox.ok("refresh");
    let columns = "term frequency nested_frequency containers c_value nc_value snc_value";
    let query = format!(
        "SELECT {} FROM termbase.terms ORDER BY rank",
        columns.replace(' ', ", ")
    );
    for found in [sandbox.list("terms --all", columns), sandbox.sql(&query)] {
        compare(&found, "fixtures/genia.expected.tsv", columns, |_| {
            0.000_051
        });
    }

    // The stored evidence adds up to the scores.
    let wrong = sandbox.sql(
        "SELECT term FROM termbase.terms t
         LEFT JOIN (SELECT term_id, sum(contribution) AS t, count(*) AS c FROM termbase.nesting WHERE version = 2 GROUP BY 1) n USING (term_id)
         LEFT JOIN (SELECT term_id, sum(frequency * weight) AS factor
             FROM termbase.contexts JOIN termbase.context_words USING (version, word) WHERE version = 2 GROUP BY 1) w USING (term_id)
         LEFT JOIN (SELECT term_id, sum(frequency) AS near, sum(frequency * similarity) AS similar
             FROM termbase.context_terms WHERE version = 2 GROUP BY 1) s USING (term_id)
         LEFT JOIN (SELECT term_id, sum(frequency) AS f, count(*) AS df FROM termbase.term_documents GROUP BY 1) d USING (term_id)
         WHERE (nested_frequency, containers, frequency, document_frequency)
                 IS DISTINCT FROM (coalesce(n.t, 0), coalesce(n.c, 0), d.f, d.df)
             OR abs(nc_value - 0.8 * c_value - 0.2 * coalesce(factor, 0)) > 1e-9
             OR terminological <> coalesce(near, 0)
             OR abs(snc_value - nc_value - syntactic - coalesce(s.similar, 0)) > 1e-9",
    );
    assert_eq!(wrong, [""; 0]);
    let quoted = "SELECT lower(occurrence), count(*) FROM termbase.concordance('genia', 'T cells') GROUP BY 1";
    assert_eq!(sandbox.sql(quoted), ["t cells|1309"]);

    evaluation_agrees_with_the_scoring_script(&sandbox);

    sandbox.run("refresh --filter noun").says(0, "3,755 terms");
    sandbox
        .run("refresh --filter adj-noun")
        .says(0, "6,705 terms");
}

fn evaluation_agrees_with_the_scoring_script(sandbox: &Sandbox) {
    let gold = shared("data/gold/genia/terms.txt");
    let figures = sandbox.list(
        &format!("evaluate --gold '{gold}'"),
        "ranking measure value",
    );
    for ranking in ["frequency", "c", "nc", "snc", "score"] {
        sandbox.write(
            "ranked.tsv",
            sandbox.ok(&format!("terms --by {ranking} --all --output tsv")),
        );
        let mut script = Command::new("python3");
        script
            .args([&shared("tools/score.py"), &gold])
            .arg(sandbox.path("ranked.tsv"));
        let theirs = run(&mut script).ok();
        for (ours, name) in [
            ("average_precision", "AP"),
            ("precision_at_100", "P@100"),
            ("precision_at_500", "P@500"),
            ("f1", "F1"),
        ] {
            let prefix = format!("{ranking}|{ours}|");
            let value = figures.iter().find_map(|row| row.strip_prefix(&prefix));
            let value: f64 = value.expect(&prefix).parse().unwrap();
            assert!(
                theirs.contains(&format!("{name}={value:.3}")),
                "{prefix}{value}: {theirs}"
            );
        }
    }
}
