//! What thesauri cost.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::Result;
use tempfile::TempDir;

use super::{Bench, ROUNDS, summary};

/// With no term window there are no context terms to find, compare or store.
pub(super) fn snc(bench: &Bench, folder: &str, thesaurus: &str) -> Result<()> {
    bench.termbase(&["run", folder, "--preset", "paper"])?;
    let refresh = |term_window| {
        bench.sql("CHECKPOINT")?;
        bench.termbase(&["refresh", "--force", "--term-window", term_window])
    };
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        without.push(refresh("0")?);
        bench.termbase(&["thesaurus", "load", thesaurus, "--name", "mesh"])?;
        with.push(refresh("5")?);
        bench.termbase(&["thesaurus", "remove", "mesh"])?;
    }
    let (without, with) = (summary(without), summary(with));
    println!("refresh with no context terms and no thesaurus: {without}");
    println!("refresh with both: {with}");
    println!("ratio: {:.2} (target: 1.5)", with.seconds / without.seconds);
    Ok(())
}

/// `earlier` is a build of release 4fed127.
pub(super) fn umls(bench: &Bench, earlier: &str) -> Result<()> {
    const ROWS: u32 = 10_000_000;
    const ROWS_PER_CONCEPT: u32 = 3;
    let folder = TempDir::new()?;
    let create = |name| File::create(folder.path().join(name)).map(BufWriter::new);
    let (mut labels, mut types) = (create("MRCONSO.RRF")?, create("MRSTY.RRF")?);
    let mut random = fastrand::Rng::with_seed(1);
    for row in 0..ROWS {
        let concept = row / ROWS_PER_CONCEPT;
        if row % ROWS_PER_CONCEPT == 0 {
            let (branch, leaf) = (random.u8(1..10), random.u8(1..15));
            writeln!(
                types,
                "C{concept:07}|T{branch}{leaf:02}|A1.{branch}.{leaf}|Type|AT{concept}|256|"
            )?;
        }
        let label = format!(
            "Made-up finding {:x} of part {:x}",
            random.u32(..),
            random.u16(..)
        );
        writeln!(
            labels,
            "C{concept:07}|ENG|P|L{row}|PF|S{row}|Y|A{row}||||MSH|MH|D{concept}|{label}|0|N|256|"
        )?;
    }
    labels.flush().and(types.flush())?;
    let load = |build: &Bench, name: &str| {
        build.termbase(&[
            "run",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/reports"),
        ])?;
        let load = build.termbase(&["thesaurus", "load", &folder.path().to_string_lossy()])?;
        build.sql(&format!(
            "DO $$ BEGIN ASSERT (SELECT labels FROM termbase.thesauri) = {ROWS}; END $$"
        ))?;
        let (size, refresh) = (build.megabytes()?, build.termbase(&["refresh"])?);
        println!("{name}: loading {ROWS} labels: {load}, and a database of {size:.0} MB");
        println!("{name}: refreshing a small corpus with them: {refresh}");
        anyhow::Ok(load.seconds)
    };
    // Its server stops before the next load starts.
    let before = load(&Bench::new(earlier)?, "the earlier build")?;
    let ratio = load(bench, "this build")? / before;
    println!("loading takes {ratio:.2} times as long (target: 0.5, in 1,000 MB)");
    let place = bench.termbase(&["thesaurus", "place", "made-up finding"])?;
    println!("placing a term among them: {place}");
    Ok(())
}
