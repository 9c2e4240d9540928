//! Times a first run, from tagged files to a published version, beside `psql` copying the same
//! lines into a one-column table on the same server.
//!
//! ```sh
//! cargo bench --bench speed -- FOLDER
//! ```

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::Wait4;

const ROUNDS: usize = 3;

/// A private cluster that lasts as long as the benchmark.
struct Bench(TempDir);

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl Bench {
    fn termbase(&self, arguments: &[&str]) -> Result<Cost> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_termbase"));
        command
            .env("TERMBASE_HOME", self.0.path())
            .env_remove("DATABASE_URL");
        let started = Instant::now();
        let used = command
            .arg("--quiet")
            .args(arguments)
            .stdout(Stdio::null())
            .spawn()?
            .wait4()?;
        ensure!(
            used.status.success(),
            "termbase {arguments:?}: {}",
            used.status
        );
        Ok(Cost {
            seconds: started.elapsed().as_secs_f64(),
            megabytes: used.rusage.maxrss as f64 / 1e6,
        })
    }

    fn sql(&self, sql: &str) -> Result<Cost> {
        self.termbase(&["db", "psql", "-X", "-v", "ON_ERROR_STOP=1", "-c", sql])
    }

    /// Empties the database, and writes out whatever the last measurement left in memory.
    fn reset(&self) -> Result<()> {
        self.sql(
            "SET client_min_messages = warning; DROP SCHEMA termbase, termbase_data CASCADE;
             DROP TABLE IF EXISTS public.lines; CREATE TABLE public.lines (line text)",
        )?;
        self.sql("CHECKPOINT").map(drop)
    }

    fn baseline(&self, lines: &Path) -> Result<Cost> {
        // With these two control characters as delimiter and quote, every line is one value.
        let path = lines.display();
        self.sql(&format!(
            r"\copy public.lines FROM '{path}' (FORMAT csv, DELIMITER E'\x01', QUOTE E'\x02')"
        ))
    }
}

impl Drop for Bench {
    fn drop(&mut self) {
        let _ = self.termbase(&["db", "stop"]);
    }
}

/// The median time and the highest memory.
fn summary(mut costs: Vec<Cost>) -> Cost {
    costs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Cost {
        seconds: costs[costs.len() / 2].seconds,
        megabytes: costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max),
    }
}

fn concatenate(folder: &str, into: PathBuf) -> Result<PathBuf> {
    let mut all = File::create(&into)?;
    for entry in fs::read_dir(folder).with_context(|| folder.to_owned())? {
        io::copy(&mut File::open(entry?.path())?, &mut all)?;
    }
    all.sync_all()?;
    Ok(into)
}

fn main() -> Result<()> {
    let mut arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let folder = arguments
        .next()
        .context("usage: cargo bench --bench speed -- FOLDER")?;
    let bench = Bench(TempDir::new()?);
    let lines = concatenate(&folder, bench.0.path().join("lines"))?;
    let (mut baselines, mut runs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        bench.reset()?;
        baselines.push(bench.baseline(&lines)?);
        bench.reset()?;
        runs.push(bench.termbase(&["run", &folder, "--preset", "paper"])?);
    }
    let (baseline, run) = (summary(baselines), summary(runs));
    let megabytes = fs::metadata(lines)?.len() as f64 / 1e6;
    println!(
        "psql copies {megabytes:.0} MB of lines: {:.2} s",
        baseline.seconds
    );
    println!(
        "files to a published version: {:.2} s, {:.2} times that (target: 8), in {:.0} MB (target: 1,500)",
        run.seconds,
        run.seconds / baseline.seconds,
        run.megabytes
    );
    Ok(())
}
