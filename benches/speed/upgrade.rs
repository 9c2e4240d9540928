//! The time and the space that upgrading an earlier release's database takes.

use anyhow::{Result, ensure};

use super::Bench;

/// The default settings keep the detail of three.
const VERSIONS: usize = 4;

/// A checksum of each view that has a row for each term of a version, or more.
const CHECKSUMS: &str = "
    SELECT sum(hashtext(v::text)) FROM termbase.term_history v
    UNION ALL SELECT sum(hashtext(v::text)) FROM termbase.candidates v
    UNION ALL SELECT sum(hashtext(v::text)) FROM termbase.nesting v
    UNION ALL SELECT sum(hashtext(v::text)) FROM termbase.variants v
    UNION ALL SELECT sum(hashtext(v::text)) FROM termbase.context_terms v WHERE term_id % 50 = 0
    UNION ALL SELECT sum(hashtext(v::text)) FROM termbase.score_parts v WHERE term_id % 50 = 0";

pub(super) fn upgrade(mut bench: Bench, tagged: &str, earlier: &str) -> Result<()> {
    let today = std::mem::replace(&mut bench.binary, earlier.into());
    bench.termbase(&["run", tagged, "--min-frequency", "3"])?;
    for _ in 1..VERSIONS {
        bench.termbase(&["refresh", "--force"])?;
    }
    let checksums = |bench: &Bench| bench.output(&["db", "psql", "-XAtc", CHECKSUMS]);
    let (before, size) = (checksums(&bench)?, bench.megabytes()?);
    // With a URL, the command makes no backup first.
    let url = bench.output(&["db", "url"])?;
    bench.binary = today;
    let migration = bench.termbase(&["db", "migrate", "--database-url", url.trim()])?;
    println!(
        "{VERSIONS} versions in {size:.0} MB: {migration}, and then {:.0} MB",
        bench.megabytes()?
    );
    ensure!(checksums(&bench)? == before, "the views have changed");
    for _ in 0..VERSIONS {
        let refresh = bench.termbase(&["refresh", "--force"])?;
        println!(
            "a refresh: {refresh}, and then {:.0} MB",
            bench.megabytes()?
        );
    }
    Ok(())
}
