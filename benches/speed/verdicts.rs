//! Every query of the cookbook and every listing, with 100,000 verdicts beside 10,000.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Bench, ROUNDS, summary};

const LISTINGS: [&str; 24] = [
    "terms",
    "terms --limit 0 --verdict accepted",
    "queue",
    "queue --reviewer b",
    "queue --reviewer b --judged-by-others",
    "variants",
    "variants rules",
    "verdict list",
    "verdict history",
    "verdict disputed",
    "verdict agreement",
    "entries",
    "entries history",
    "entries suggest",
    "stop-list suggest",
    "evaluate",
    "diff",
    "corpora",
    "documents",
    "sources",
    "versions",
    "runs",
    "status",
    "thesaurus list",
];

/// Joins that librarians write, besides the cookbook's.
const JOINS: [&str; 3] = [
    "SELECT e.term, r.reviewer FROM termbase.entries e JOIN termbase.reviewer_verdicts r USING (corpus, term_id) WHERE corpus = 'sample'",
    "SELECT v.term, r.reviewer FROM termbase.verdicts v JOIN termbase.reviewer_verdicts r USING (corpus, term) WHERE corpus = 'sample'",
    "SELECT r.term, t.rank FROM termbase.reviewer_verdicts r LEFT JOIN termbase.terms t USING (corpus, term_id) WHERE corpus = 'sample'",
];

/// Of `:terms` made-up terms, `a` judges four in five, and `b` a quarter of those. Half of these are
/// disputed. Unlike the commands, this tells the planner nothing.
const JUDGE: &str = "
    WITH term AS (
        SELECT term, row_number() OVER (ORDER BY term_id) AS n FROM termbase.terms
        WHERE corpus = :corpus AND term LIKE 'x%'
    ), given AS (
        SELECT term, CASE n % 2 WHEN 0 THEN 'accepted' ELSE 'rejected' END AS verdict, 'a' AS reviewer
        FROM term WHERE n <= :terms * 4 / 5
        UNION ALL
        SELECT term, 'accepted', 'b' FROM term WHERE n <= :terms / 5
    ), lists AS MATERIALIZED (
        SELECT array_agg(term) AS terms, array_agg(verdict) AS verdicts, array_agg(reviewer) AS reviewers FROM given
    )
    SELECT termbase_data.add_verdicts(termbase_data.corpus_id(:corpus), terms, terms, verdicts, reviewers, NULL)
    FROM lists";

/// Ten files, each with a tenth of the terms.
fn write_corpus(folder: &Path, terms: usize) -> Result<()> {
    let word = |n: usize| {
        let letters = n.to_string().into_bytes();
        String::from_iter(
            letters
                .into_iter()
                .map(|digit| char::from(digit - b'0' + b'a')),
        )
    };
    fs::create_dir_all(folder)?;
    for file in 0..10 {
        let sentence = |n| format!("x{}/NN y{}/NN ./.\n", word(n / 100), word(n % 100)).repeat(2);
        let text = String::from_iter((file..terms).step_by(10).map(sentence));
        fs::write(folder.join(format!("{file}.pos")), text)?;
    }
    Ok(())
}

/// A corpus with as many verdicts as terms, and a second version that has lost a tenth of them.
fn fill(bench: &Bench, corpus: &str, terms: usize) -> Result<()> {
    let folder = bench.0.path().join(format!("{corpus}-{terms}"));
    write_corpus(&folder, terms)?;
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reports");
    let path = folder.to_string_lossy();
    bench.termbase(&["run", "--corpus", corpus, "--prune", sample, &path])?;
    let judge = JUDGE.replace(":corpus", &format!("'{corpus}'"));
    bench.sql(&judge.replace(":terms", &terms.to_string()))?;
    fs::remove_file(folder.join("0.pos"))?;
    bench.termbase(&["refresh", "--corpus", corpus])?;
    let count =
        format!("SELECT count(*) FROM termbase.reviewer_verdicts WHERE corpus = '{corpus}'");
    bench.sql(&format!("DO $$ BEGIN ASSERT ({count}) = {terms}; END $$"))?;
    Ok(())
}

fn cookbook() -> impl Iterator<Item = &'static str> {
    let blocks = include_str!("../../docs/cookbook.md").split("```sql\n");
    blocks.skip(1).filter_map(|block| block.split("```").next())
}

/// Each job's name and seconds. Like the queries, the commands include a new connection.
fn measure(bench: &Bench) -> Result<Vec<(String, f64)>> {
    let queries = cookbook().chain(JOINS).map(|query| {
        let name = Vec::from_iter(query.split_whitespace()).join(" ");
        (
            name,
            vec!["db", "psql", "-XAt", "-v", "ON_ERROR_STOP=1", "-c", query],
        )
    });
    let listings = LISTINGS.iter().map(|listing| {
        let flags = ["--corpus", "sample", "--output", "csv"];
        let arguments = Vec::from_iter(listing.split(' ').chain(flags));
        (format!("termbase {listing}"), arguments)
    });
    let time = |(name, arguments): (String, Vec<&str>)| {
        let costs = (0..ROUNDS).map(|_| bench.termbase(&arguments));
        Ok((name, summary(costs.collect::<Result<_>>()?).seconds))
    };
    queries.chain(listings).map(time).collect()
}

pub(super) fn verdicts(bench: &Bench) -> Result<()> {
    bench.sql("ALTER SYSTEM SET autovacuum = off")?;
    bench.sql("SELECT pg_reload_conf()")?;
    let stale_and_fresh = |verdicts: usize| {
        bench.reset()?;
        // What the planner knows of verdicts, it knows from this corpus.
        fill(bench, "other", 500)?;
        bench.sql("ANALYZE")?;
        fill(bench, "sample", verdicts)?;
        let stale = measure(bench)?;
        bench.sql("ANALYZE")?;
        anyhow::Ok([stale, measure(bench)?])
    };
    let (small, large) = (stale_and_fresh(10_000)?, stale_and_fresh(100_000)?);
    for (state, (small, large)) in ["stale", "fresh"].iter().zip(small.iter().zip(large)) {
        println!("{state} statistics: 100,000 verdicts, and times 10,000 (targets: 2 s, 12)");
        for ((_, small), (name, large)) in small.iter().zip(large) {
            println!("  {large:>6.2} s  {:>5.1}  {name}", large / small);
        }
    }
    Ok(())
}
