//! Speed and memory, as ratios within one run. `docs/performance.md` has the current figures.
//!
//! ```sh
//! cargo bench --bench speed -- first-run FOLDER   # beside psql copying the same lines
//! cargo bench --bench speed -- snc FOLDER MTREES  # a refresh with and without the SNC stage
//! cargo bench --bench speed -- year FOLDER        # the tables' growth over 365 nightly changes
//! cargo bench --bench speed -- review FOLDER      # the review page, with ten reviewers at once
//! cargo bench --bench speed -- umls               # loading ten million generated rows
//! cargo bench --bench speed -- exchange           # 100,000 entries out and in, beside 10,000
//! ```

#[path = "speed/review.rs"]
mod review;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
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

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:.2} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

impl Bench {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_termbase"));
        command
            .env("TERMBASE_HOME", self.0.path())
            .env_remove("DATABASE_URL");
        command.arg("--quiet").args(arguments);
        command
    }

    fn termbase(&self, arguments: &[&str]) -> Result<Cost> {
        let mut command = self.command(arguments);
        let started = Instant::now();
        let used = command.stdout(Stdio::null()).spawn()?.wait4()?;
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

fn first_run(bench: &Bench, folder: &str) -> Result<()> {
    let lines = concatenate(folder, bench.0.path().join("lines"))?;
    let (mut baselines, mut runs) = (Vec::new(), Vec::new());
    let mut idles = Vec::new();
    for _ in 0..ROUNDS {
        bench.reset()?;
        baselines.push(bench.baseline(&lines)?);
        bench.reset()?;
        runs.push(bench.termbase(&["run", folder, "--preset", "paper"])?);
        idles.push(bench.termbase(&["refresh"])?);
    }
    let (baseline, run) = (summary(baselines), summary(runs));
    let megabytes = fs::metadata(lines)?.len() as f64 / 1e6;
    println!("psql copies {megabytes:.0} MB of lines: {baseline}");
    println!("files to a published version: {run}");
    println!(
        "ratio: {:.2} (target: 8, in 1,500 MB)",
        run.seconds / baseline.seconds
    );
    let idle = summary(idles);
    println!("a refresh with nothing changed: {idle}");
    println!(
        "share of the first run: {:.2}% (target: 2%)",
        100.0 * idle.seconds / run.seconds
    );
    Ok(())
}

/// With no term window there are no context terms to find, compare or store.
fn snc(bench: &Bench, folder: &str, thesaurus: &str) -> Result<()> {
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

fn year(bench: &Bench, folder: &str) -> Result<()> {
    const SIZE: &str = "(SELECT sum(pg_total_relation_size(oid)) FROM pg_class
        WHERE relnamespace = 'termbase_data'::regnamespace AND relkind = 'r')";
    let copy = TempDir::new()?;
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.to_owned())? {
        let entry = entry?;
        files.push(copy.path().join(entry.file_name()));
        fs::write(&files[files.len() - 1], fs::read(entry.path())?)?;
    }
    files.sort();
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
        let text = fs::read_to_string(file)?;
        fs::write(
            file,
            format!("{}\n{text}", text.lines().next().unwrap_or_default()),
        )?;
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

fn umls(bench: &Bench) -> Result<()> {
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
    bench.termbase(&[
        "run",
        concat!(env!("CARGO_MANIFEST_DIR"), "/examples/reports"),
    ])?;
    let load = bench.termbase(&["thesaurus", "load", &folder.path().to_string_lossy()])?;
    bench.sql(&format!(
        "DO $$ BEGIN ASSERT (SELECT labels FROM termbase.thesauri) = {ROWS}; END $$"
    ))?;
    println!("loading {ROWS} labels: {load} (target: 1,000 MB)");
    println!(
        "refreshing a small corpus with them: {}",
        bench.termbase(&["refresh"])?
    );
    Ok(())
}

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

fn exchange(bench: &Bench) -> Result<()> {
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

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().filter(|word| word != "--bench").collect();
    let bench = Bench(TempDir::new()?);
    match Vec::from_iter(arguments.iter().skip(1).map(String::as_str))[..] {
        ["first-run", folder] => first_run(&bench, folder),
        ["snc", folder, thesaurus] => snc(&bench, folder, thesaurus),
        ["year", folder] => year(&bench, folder),
        ["review", folder] => review::review(&bench, folder),
        ["umls"] => umls(&bench),
        ["exchange"] => exchange(&bench),
        _ => bail!(
            "give one of: first-run FOLDER, snc FOLDER MTREES, year FOLDER, review FOLDER, umls, exchange"
        ),
    }
}
