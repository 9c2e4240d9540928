//! Speed and memory, as ratios within one run. `docs/performance.md` has the current figures.
//!
//! ```sh
//! cargo bench --bench speed -- targets TAGGED RAW PRESET  # runs, refreshes and queries
//! cargo bench --bench speed -- scale TAGGED PRESET        # ten times the text
//! cargo bench --bench speed -- billion TAGGED             # a billion tokens in 4 GB, with 40 GB of disk
//! cargo bench --bench speed -- budget TAGGED              # more candidates than the budget holds
//! cargo bench --bench speed -- upgrade TAGGED OLD         # upgrading the database of an old build
//! cargo bench --bench speed -- jate RAW PYTHON            # beside another extractor
//! cargo bench --bench speed -- languages RAW...           # one text in several languages
//! cargo bench --bench speed -- review TAGGED              # the review page, with ten reviewers
//! cargo bench --bench speed -- explore TAGGED MTREES      # the pages under "Explore"
//! cargo bench --bench speed -- alignment TMX PYTHON       # beside another aligner, and at a million units
//! cargo bench --bench speed -- snc TAGGED MTREES          # with and without the SNC stage
//! cargo bench --bench speed -- umls OLD                   # loading ten million generated rows, beside an old build
//! cargo bench --bench speed -- concepts RAW [CONCEPTS]    # using 100,000 concepts in five languages
//! cargo bench --bench speed -- pages RAW                  # their pages, and reviewing beside a task
//! cargo bench --bench speed -- verdicts                   # queries and listings on 100,000 verdicts
//! cargo bench --bench speed -- year TAGGED                # 365 nightly changes
//! ```

mod alignment;
mod concepts;
mod explore;
mod files;
mod jate;
mod languages;
mod pages;
mod review;
mod scale;
mod server;
mod targets;
mod thesauri;
mod upgrade;
mod verdicts;
mod year;

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use serde_json::Value;
use tempfile::TempDir;
use wait4::Wait4;

const ROUNDS: usize = 3;

/// A private cluster that lasts as long as the benchmark.
struct Bench {
    home: TempDir,
    binary: String,
}

struct Cost {
    seconds: f64,
    megabytes: f64,
    /// As `--timings` tells them.
    stages: Vec<String>,
}

impl Cost {
    fn of(command: &mut Command) -> Result<Self> {
        Self::exiting_with(command, 0)
    }

    fn exiting_with(command: &mut Command, status: i32) -> Result<Self> {
        let mut log = tempfile::tempfile()?;
        command.stdout(Stdio::null()).stderr(log.try_clone()?);
        let started = Instant::now();
        let used = command.spawn()?.wait4()?;
        let (seconds, mut said) = (started.elapsed().as_secs_f64(), String::new());
        log.rewind().and_then(|()| log.read_to_string(&mut said))?;
        ensure!(
            used.status.code() == Some(status),
            "{command:?}: {}\n{said}",
            used.status
        );
        let (stages, others): (Vec<_>, _) = said.lines().partition(|it| it.starts_with("time: "));
        others.iter().for_each(|line| eprintln!("{line}"));
        Ok(Self {
            seconds,
            megabytes: used.rusage.maxrss as f64 / 1e6,
            stages: stages
                .iter()
                .map(|it| it.replacen("time: ", "", 1))
                .collect(),
        })
    }

    fn print_stages(&self) {
        self.stages.iter().for_each(|stage| println!("    {stage}"));
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:.2} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

impl Bench {
    fn new(binary: &str) -> Result<Self> {
        Ok(Self {
            home: TempDir::new()?,
            binary: binary.into(),
        })
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command
            .env("TERMBASE_HOME", self.home.path())
            .env_remove("DATABASE_URL");
        command.arg("--quiet").args(arguments);
        command
    }

    fn termbase(&self, arguments: &[&str]) -> Result<Cost> {
        Cost::of(&mut self.command(&[&["--timings"], arguments].concat()))
    }

    fn output(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).stderr(Stdio::inherit()).output()?;
        ensure!(
            output.status.success(),
            "termbase {arguments:?}: {}",
            output.status
        );
        Ok(String::from_utf8(output.stdout)?)
    }

    fn listing(&self, arguments: &[&str]) -> Result<Vec<Value>> {
        let output = self.output(&[arguments, &["--output=json"]].concat())?;
        Ok(serde_json::from_str(&output)?)
    }

    /// The size of the whole database.
    fn megabytes(&self) -> Result<f64> {
        let query = "SELECT pg_database_size(current_database()) / 1e6";
        Ok(self
            .output(&["db", "psql", "-XAtc", query])?
            .trim()
            .parse()?)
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
        megabytes: costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max),
        ..costs.swap_remove(costs.len() / 2)
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().filter(|word| word != "--bench").collect();
    let bench = Bench::new(env!("CARGO_BIN_EXE_termbase"))?;
    match Vec::from_iter(arguments.iter().skip(1).map(String::as_str))[..] {
        ["targets", tagged, raw, preset] => targets::targets(&bench, tagged, raw, preset),
        ["scale", tagged, preset] => scale::scale(&bench, tagged, preset),
        ["billion", tagged] => scale::billion(&bench, tagged),
        ["budget", tagged] => scale::budget(&bench, tagged),
        ["upgrade", tagged, earlier] => upgrade::upgrade(bench, tagged, earlier),
        ["jate", raw, python] => jate::jate(&bench, raw, python),
        ["languages", ref folders @ ..] => languages::languages(&bench, folders),
        ["review", tagged] => review::review(&bench, tagged),
        ["explore", tagged, thesaurus] => explore::explore(&bench, tagged, thesaurus),
        ["alignment", memory, python] => alignment::alignment(&bench, memory, python),
        ["snc", tagged, thesaurus] => thesauri::snc(&bench, tagged, thesaurus),
        ["umls", earlier] => thesauri::umls(&bench, earlier),
        ["concepts", raw] => concepts::concepts(&bench, raw, 100_000),
        ["concepts", raw, size] => concepts::concepts(&bench, raw, size.parse()?),
        ["pages", raw] => pages::pages(&bench, raw, 100_000),
        ["verdicts"] => verdicts::verdicts(&bench),
        ["year", tagged] => year::year(&bench, tagged),
        _ => bail!("give one of the commands at the top of {}", file!()),
    }
}
