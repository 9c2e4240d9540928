//! The tables' growth over 365 nightly changes.

use anyhow::Result;

use super::Bench;
use super::files::{copy_of, edit};

pub(super) fn year(bench: &Bench, folder: &str) -> Result<()> {
    const SIZE: &str = "(SELECT sum(pg_total_relation_size(oid)) FROM pg_class
        WHERE relnamespace = 'termbase_data'::regnamespace AND relkind = 'r')";
    let (copy, files) = copy_of(folder)?;
    bench.termbase(&["run", &copy.path().to_string_lossy(), "--preset", "paper"])?;
    bench.sql(&format!(
        "CREATE TABLE public.first AS SELECT {SIZE} AS bytes"
    ))?;
    for (night, file) in (0..365).zip(files.iter().cycle()) {
        // The last version is dated to its night, and one document gains a copy of a sentence.
        bench.sql(&format!(
            "UPDATE termbase_data.version SET created_at = now() - (365 - {night}) * interval '1 day'
             WHERE number = {night} + 1"
        ))?;
        edit(file)?;
        bench.termbase(&["refresh"])?;
    }
    let report = format!(
        "DO $$ BEGIN RAISE INFO '% versions published, % kept; the tables grew from % to %, % times (target: 10)',
             (SELECT max(version) FROM termbase.versions), (SELECT count(*) FROM termbase.versions),
             (SELECT pg_size_pretty(bytes) FROM public.first), pg_size_pretty({SIZE}),
             (SELECT round({SIZE} / bytes, 1) FROM public.first); END $$"
    );
    bench.sql(&report).map(drop)
}
