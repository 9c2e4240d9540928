//! Raw text to C-values, beside `jate` from PyPI.

use std::process::Command;

use anyhow::Result;

use super::{Bench, Cost, ROUNDS, summary};

/// `python` has `jate` and spaCy's `en_core_web_sm`.
pub(super) fn jate(bench: &Bench, raw: &str, python: &str) -> Result<()> {
    let run = |_| {
        bench.reset()?;
        bench.termbase(&["run", raw])
    };
    let ours = summary((0..ROUNDS).map(run).collect::<Result<_>>()?);
    println!("termbase, to a published version: {ours}");
    ours.print_stages();
    let script =
        "import sys, jate; assert len(jate.extract_corpus(sys.argv[1], algorithm='cvalue'))";
    let theirs = Cost::of(Command::new(python).args(["-c", script, raw]))?;
    println!("jate, once: {theirs}");
    println!("ratio: {:.1} (target: 100)", theirs.seconds / ours.seconds);
    Ok(())
}
