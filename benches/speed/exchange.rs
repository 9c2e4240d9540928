//! 100,000 entries out and in, beside 10,000.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::Result;

use super::{Bench, ROUNDS, summary};

/// Entries that each have a definition, a synonym, an equivalent and a broader term.
fn write_glossary(path: &str, entries: usize) -> Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    writeln!(
        out,
        "term,status,definition,source,subject,synonyms,fr,broader"
    )?;
    for n in 1..=entries {
        let broader = n / 10;
        writeln!(
            out,
            "made-up finding {n},preferred,A finding that is told from others by its number {n},\
             Handbook,medicine,sign {n} (admitted),constat {n},made-up finding {broader}"
        )?;
    }
    Ok(out.flush()?)
}

pub(super) fn exchange(bench: &Bench) -> Result<()> {
    const FORMATS: [&str; 6] = ["tbx", "tbx2008", "skos", "csv", "xlsx", "json"];
    let path = |name: &str| bench.0.path().join(name).display().to_string();
    let measure = |entries: usize| {
        write_glossary(&path("glossary"), entries)?;
        bench.termbase(&["import", &path("glossary")])?;
        let mut costs = Vec::new();
        for format in FORMATS {
            let file = path(format);
            let (mut exports, mut imports) = (Vec::new(), Vec::new());
            for _ in 0..ROUNDS {
                exports.push(bench.termbase(&["export", "--to", format, &file])?);
                bench.reset()?;
                imports.push(bench.termbase(&["import", &file])?);
            }
            bench.sql(&format!(
                "DO $$ BEGIN ASSERT (SELECT count(broader) FROM termbase.entries) = {entries}; END $$"
            ))?;
            costs.push([summary(exports), summary(imports)]);
        }
        bench.reset().map(|()| costs)
    };
    let (small, large) = (measure(10_000)?, measure(100_000)?);
    for (format, (small, large)) in FORMATS.iter().zip(small.iter().zip(large)) {
        for (job, (small, large)) in ["export", "import"].iter().zip(small.iter().zip(large)) {
            let ratio = large.seconds / small.seconds;
            println!("{job} {format}: 100,000 in {large}; {ratio:.1} times 10,000 (target: 10)");
        }
    }
    Ok(())
}
