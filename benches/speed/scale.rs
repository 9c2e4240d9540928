//! A corpus beside many times as much text, in which distinct candidates grow too.

use std::fs;
use std::hash::{BuildHasher, Hash};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use foldhash::quality::FixedState;
use rayon::prelude::*;
use tempfile::TempDir;

use super::files::files;
use super::{Bench, Cost, ROUNDS, summary};

const COPIES: u8 = 10;
/// So many copies of the large corpus have a billion tokens.
const COPIES_IN_A_BILLION: u8 = 48;
const NEW_DOCUMENTS: usize = 200;

pub(super) fn scale(bench: &Bench, tagged: &str, preset: &str) -> Result<()> {
    let large = copies(tagged, COPIES)?;
    // Every hundredth file waits, under a name that a folder's walk leaves out.
    let all = files(&large.path().to_string_lossy())?;
    let held_back = Vec::from_iter(all.iter().step_by(100).take(NEW_DOCUMENTS));
    let hidden = |file: &Path| {
        file.with_file_name(format!(
            ".{}",
            file.file_name().unwrap_or_default().display()
        ))
    };
    held_back
        .iter()
        .try_for_each(|file| fs::rename(file, hidden(file)))?;
    rustix::fs::sync();
    let run = |folder: &str| {
        bench.reset()?;
        bench.termbase(&["run", folder, "--min-frequency", "3", "--preset", preset])
    };
    let small = summary((0..ROUNDS).map(|_| run(tagged)).collect::<Result<_>>()?);
    report(bench, &small)?;
    let first = run(&large.path().to_string_lossy())?;
    report(bench, &first)?;
    println!(
        "ratio: {:.1} (target: 12, in 2,000 MB)",
        first.seconds / small.seconds
    );
    held_back
        .iter()
        .try_for_each(|file| fs::rename(hidden(file), file))?;
    let again = bench.termbase(&["refresh"])?;
    println!("with {} new documents:", held_back.len());
    report(bench, &again)?;
    println!("ratio: {:.2} (target: 0.2)", again.seconds / first.seconds);
    Ok(())
}

pub(super) fn billion(bench: &Bench, tagged: &str) -> Result<()> {
    let large = copies(tagged, COPIES_IN_A_BILLION)?;
    let folder = large.path().to_string_lossy();
    let cost = bench.termbase(&["run", &folder, "--min-frequency", "3", "--memory", "4GB"])?;
    report(bench, &cost)
}

/// Ranks every string, however rare, with plenty of memory and then with too little.
pub(super) fn budget(bench: &Bench, tagged: &str) -> Result<()> {
    for memory in ["8GB", "400MB"] {
        bench.termbase(&["ingest", tagged])?;
        let mut refresh = bench.command(&["refresh", "--min-frequency", "1", "--memory", memory]);
        let (started, mut refresh, mut peak) = (Instant::now(), refresh.spawn()?, 0.0_f64);
        while refresh.try_wait()?.is_none() {
            peak = peak.max(megabytes_outside_files(refresh.id()).unwrap_or_default());
            std::thread::sleep(Duration::from_millis(10));
        }
        ensure!(refresh.wait()?.success(), "the refresh failed");
        let cost = Cost {
            seconds: started.elapsed().as_secs_f64(),
            megabytes: peak,
            stages: Vec::new(),
        };
        println!("with --memory {memory}:");
        report(bench, &cost)?;
        bench.reset()?;
    }
    Ok(())
}

/// The peak that the system reports would include the pages of mapped files, which it can drop.
fn megabytes_outside_files(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.split_once("RssAnon:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn report(bench: &Bench, cost: &Cost) -> Result<()> {
    let (versions, size) = (bench.listing(&["versions"])?, bench.megabytes()?);
    let version = versions.last().context("there is no version")?;
    let [tokens, candidates] = [&version["tokens"], &version["candidates"]];
    println!("{tokens} tokens, {candidates} candidates: {cost}; the database has {size:.0} MB");
    cost.print_stages();
    Ok(())
}

fn copies(tagged: &str, count: u8) -> Result<TempDir> {
    let (folder, files) = (TempDir::new()?, files(tagged)?);
    (files.par_iter()).try_for_each(|file| replicate(file, count, folder.path()))?;
    Ok(folder)
}

/// Each copy but the first puts two letters of its own before half of the nouns and adjectives.
/// Words that begin alike share that fate, so that a plural follows its singular.
fn replicate(file: &Path, count: u8, folder: &Path) -> Result<()> {
    let text = fs::read_to_string(file)?;
    for copy in 0..count {
        let mut changed = String::with_capacity(text.len());
        for token in text.split_inclusive([' ', '\n']) {
            let (form, tag) = token.rsplit_once('/').unwrap_or_default();
            let start = form
                .as_bytes()
                .first_chunk::<4>()
                .map(|it| it.map(|b| b.to_ascii_lowercase()));
            if copy > 0
                && (tag.starts_with("NN") || tag.starts_with("JJ"))
                && start.is_some_and(|it| is_changed(copy, it))
            {
                changed.extend([b'z' - copy / 26, b'a' + copy % 26].map(char::from));
            }
            changed.push_str(token);
        }
        let name = file.file_name().unwrap_or_default().display();
        fs::write(folder.join(format!("{copy}-{name}")), changed)?;
    }
    Ok(())
}

fn is_changed(copy: u8, start: impl Hash) -> bool {
    FixedState::with_seed(1)
        .hash_one((copy, start))
        .is_multiple_of(2)
}
