//! Tagging on one core, beside spaCy's small model. `docs/performance.md` has the current figures.
//!
//! ```sh
//! cargo bench --bench tagger -- FILE PYTHON
//! ```
//!
//! `FILE` is a few megabytes of plain text, and `PYTHON` has spaCy and `en_core_web_sm`. Our time
//! is that of the whole command; spaCy's leaves out its start-up and prints no tags.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

const ROUNDS: usize = 3;

/// Prints tokens per second for the tokeniser and tagger alone, on the start of the file.
const SPACY: &str = r#"
import sys, time, spacy
nlp = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
lines = open(sys.argv[1], encoding="utf-8").read(900_000).splitlines()
started = time.perf_counter()
tokens = sum(len(document) for document in nlp.pipe(lines))
print(tokens / (time.perf_counter() - started))
"#;

fn termbase(file: &str) -> Result<f64> {
    let tags = NamedTempFile::new()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_termbase"));
    command.env("RAYON_NUM_THREADS", "1").args(["tag", file]);
    let started = Instant::now();
    let status = command.stdout(File::create(&tags)?).status()?;
    let seconds = started.elapsed().as_secs_f64();
    ensure!(status.success(), "termbase tag: {status}");
    Ok(fs::read_to_string(&tags)?.split_whitespace().count() as f64 / seconds)
}

fn spacy(file: &str, python: &str) -> Result<f64> {
    let threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];
    let output = Command::new(python)
        .envs(threads.map(|name| (name, "1")))
        .args(["-c", SPACY, file])
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {python}"))?;
    ensure!(output.status.success(), "spaCy: {}", output.status);
    Ok(str::from_utf8(&output.stdout)?.trim().parse()?)
}

fn main() -> Result<()> {
    let arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let [file, python] = &Vec::from_iter(arguments)[..] else {
        bail!("give a text file, and a Python that has spaCy and en_core_web_sm");
    };
    let (mut ours, mut theirs) = (0.0_f64, 0.0_f64);
    for _ in 0..ROUNDS {
        ours = ours.max(termbase(file)?);
        theirs = theirs.max(spacy(file, python)?);
    }
    println!("termbase: {ours:.0} tokens/s");
    println!("spaCy: {theirs:.0} tokens/s");
    println!("ratio: {:.0} (target: 50)", ours / theirs);
    Ok(())
}
