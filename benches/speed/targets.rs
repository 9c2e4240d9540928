//! A large corpus's first run, refreshes and queries, beside `psql` copying the same lines.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::files::{copy_of, edit, files};
use super::{Bench, Cost, ROUNDS, summary};

const VERSIONS: usize = 30;
const VERDICTS_PER_ROUND: usize = 100;

pub(super) fn targets(bench: &Bench, tagged: &str, raw: &str, preset: &str) -> Result<()> {
    let lines = bench.home.path().join("lines");
    let mut all = File::create(&lines)?;
    let (copy, copies) = copy_of(tagged)?;
    for file in &copies {
        io::copy(&mut File::open(file)?, &mut all)?;
    }
    rustix::fs::sync();
    let run = |folder: &str| {
        bench.reset()?;
        let settings = [
            "--corpus",
            "speed",
            "--min-frequency",
            "3",
            "--preset",
            preset,
        ];
        bench.termbase(&[&["run", folder], &settings[..]].concat())
    };
    let raw_files = files(raw)?;
    let names = raw_files.iter().filter_map(|file| file.to_str());
    let tagging = bench.termbase(&Vec::from_iter(["tag"].into_iter().chain(names)))?;
    let from_raw = run(raw)?;
    let (mut baselines, mut runs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        baselines.push(baseline(bench, &lines)?);
        runs.push(run(&copy.path().to_string_lossy())?);
    }

    let baseline = summary(baselines).seconds;
    let report = |job: &str, cost: Cost, target: f64| {
        let ratio = cost.seconds / baseline;
        println!("{job}: {cost}; {ratio:.2} × the baseline (target: {target:.2}, in 600 MB)");
        cost.print_stages();
    };
    println!("baseline, psql copying the lines: {baseline:.2} s");
    report("tagged files to a version", summary(runs), 3.0);
    println!("`termbase tag` alone, once: {tagging}");
    report(
        "raw text to a version, once",
        from_raw,
        3.0 + tagging.seconds / baseline,
    );
    let text: u64 =
        (raw_files.iter().map(|file| Ok(fs::metadata(file)?.len()))).sum::<Result<_>>()?;
    let (size, text) = (bench.megabytes()?, text as f64 / 1e6);
    println!(
        "the database: {size:.0} MB; {:.2} × the raw text",
        size / text
    );

    let without_cache = || {
        let cache = "SELECT pg_total_relation_size('termbase_data.cache') / 1e6";
        let cache: f64 = bench
            .output(&["db", "psql", "-XAtc", cache])?
            .trim()
            .parse()?;
        anyhow::Ok(bench.megabytes()? - cache)
    };
    let first_without_cache = without_cache()?;

    let unchanged = (0..ROUNDS).map(|_| bench.termbase(&["refresh"]));
    report(
        "a refresh with no change",
        summary(unchanged.collect::<Result<_>>()?),
        0.06,
    );
    // The two kinds of change take turns.
    let (mut edited, mut judged) = (Vec::new(), Vec::new());
    for version in 2..=VERSIONS {
        if version % 2 == 0 {
            copies
                .iter()
                .skip(version)
                .step_by(100)
                .try_for_each(|it| edit(it))?;
            edited.push(bench.termbase(&["refresh"])?);
        } else {
            judge(bench)?;
            judged.push(bench.termbase(&["refresh"])?);
        }
    }
    report(
        "a refresh with 1% of the files changed",
        summary(edited),
        1.5,
    );
    report("a refresh after verdicts", summary(judged), 1.2);
    let (all, all_without_cache) = (bench.megabytes()?, without_cache()?);
    println!(
        "{} versions: {all:.0} MB; {:.2} × the size with one (target: 3), or {:.2} × without the cache",
        bench.listing(&["versions"])?.len(),
        all / size,
        all_without_cache / first_without_cache,
    );
    let tables = "SELECT format('    %s: %s MB', relname, pg_total_relation_size(oid) / 1000000) FROM pg_class
        WHERE relnamespace = 'termbase_data'::regnamespace AND relkind = 'r'
        ORDER BY pg_total_relation_size(oid) DESC LIMIT 9";
    print!("{}", bench.output(&["db", "psql", "-XAtc", tables])?);
    queries(bench)
}

fn baseline(bench: &Bench, lines: &Path) -> Result<Cost> {
    bench.reset()?;
    // With these two control characters as delimiter and quote, every line is one value.
    let path = lines.display();
    bench.sql(&format!(
        r"\copy public.lines FROM '{path}' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')"
    ))
}

fn terms(listing: &[Value]) -> impl Iterator<Item = &str> {
    listing.iter().filter_map(|row| row["term"].as_str())
}

/// Accepts the commonest terms that have no verdict, except the longer ones. That can be learned.
fn judge(bench: &Bench) -> Result<()> {
    let limit = &VERDICTS_PER_ROUND.to_string();
    let open = bench.listing(&["terms", "--verdict", "none", "--by", "c", "--limit", limit])?;
    let (good, bad): (Vec<_>, Vec<_>) = terms(&open).partition(|term| term.len() < 16);
    for (verdict, terms) in [("accept", good), ("reject", bad)] {
        if !terms.is_empty() {
            bench.termbase(&[&["verdict", verdict, "--"], &terms[..]].concat())?;
        }
    }
    Ok(())
}

fn queries(bench: &Bench) -> Result<()> {
    const TIMES: usize = 5;
    bench.sql("CHECKPOINT")?;
    println!("queries, each the median of {TIMES} (target: 50 ms)");
    let command = |arguments: &[&str]| {
        let costs = (0..TIMES).map(|_| bench.termbase(arguments));
        let taken = 1000.0 * summary(costs.collect::<Result<_>>()?).seconds;
        println!("  {taken:>5.0} ms  termbase {}", arguments.join(" "));
        anyhow::Ok(())
    };
    let sql = |query: &str| {
        let arguments = [
            &["db", "psql", "-XAtc", r"\timing"][..],
            &["-c", query].repeat(TIMES),
        ];
        let output = bench.output(&arguments.concat())?;
        let times = output
            .lines()
            .filter_map(|line| line.strip_prefix("Time: ")?.split(' ').next());
        let mut times: Vec<f64> = times.map(str::parse).collect::<Result<_, _>>()?;
        let first = *times.first().context("psql printed no time")?;
        times.sort_by(f64::total_cmp);
        println!(
            "  {:>5.0} ms  {query} (a session's first: {first:.0} ms)",
            times[TIMES / 2]
        );
        anyhow::Ok(())
    };
    command(&["versions"])?;
    command(&["terms", "--limit", "100"])?;
    for by in ["score", "c", "nc", "snc", "frequency"] {
        command(&["terms", "--limit", "100", "--version", "12", "--by", by])?;
    }
    let commonest = bench.listing(&["terms", "--by", "frequency", "--limit", "1000"])?;
    for term in terms(&commonest).step_by(999) {
        command(&["explain", "--", term])?;
        let (corpus, term) = ("'speed'", term.replace('\'', "''"));
        sql(&format!(
            "SELECT * FROM termbase.concordance({corpus}, '{term}', 5)"
        ))?;
        sql(&format!(
            "SELECT * FROM termbase.search({corpus}, '{term}')"
        ))?;
        sql(&format!(
            "SELECT * FROM termbase.nesting WHERE version = {VERSIONS} AND term_id = termbase.term_id('{term}')"
        ))?;
    }
    for typed in ["system", "paralel algoritm", "finite elem"] {
        sql(&format!(
            "SELECT * FROM termbase.search('speed', '{typed}')"
        ))?;
    }
    sql("SELECT * FROM termbase.term_history WHERE term_id = termbase.term_id('binary tree')")?;
    sql("SELECT * FROM termbase.term_history WHERE term = 'binary tree'")?;
    let old = "term_history WHERE corpus = 'speed' AND version = 12";
    for view in ["terms WHERE corpus = 'speed'", old] {
        for order in [
            "AND rank <= 100 ORDER BY rank",
            "AND snc_rank <= 100 ORDER BY snc_rank",
            "ORDER BY c_value DESC LIMIT 100",
        ] {
            sql(&format!("SELECT * FROM termbase.{view} {order}"))?;
        }
    }
    Ok(())
}
