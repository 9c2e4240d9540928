//! Brings a corpus's documents up to date with its files.
//!
//! A file belongs to the innermost source that holds it, and is read with that source's options.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};

use super::load::{Reader, Task, load};
use super::walk::{Scope, globs};
use super::{Progress, Usage, name_after};
use crate::store::{Corpus, FileState, Record, Source, SourceOptions, Store, id_from};

/// Files and folders that someone named, by their canonical paths.
pub(crate) struct Request {
    paths: Vec<String>,
    /// The paths that lead nowhere, with the reason.
    missing: Vec<(PathBuf, String)>,
    options: SourceOptions,
    /// Whether `options` replace those that a path has, rather than add to them.
    reset_options: bool,
    remember: bool,
}

#[derive(Default)]
pub(crate) struct Report {
    /// The files that were read, and what they held.
    pub files: usize,
    pub documents: usize,
    pub tokens: u64,
    pub untagged: u64,
    pub unchanged: usize,
    pub passed_over: usize,
    pub pruned: usize,
    /// Files, folders and sources that could not be read. Each has been named in a warning.
    pub skipped: usize,
    /// Records in the whole corpus that do not count, because another file has the same document.
    pub copies: usize,
    /// The sources that were walked from their root.
    pub(super) walked: HashSet<i64>,
}

impl Report {
    pub(super) fn skip(&mut self, path: impl AsRef<Path>, reason: &str, progress: &dyn Progress) {
        self.skipped += 1;
        progress.warn(&format!("skipped {}: {reason}", path.as_ref().display()));
    }
}

impl Request {
    /// Fails when none of the paths exists, so that a slip of the hand creates nothing.
    pub(crate) fn new(
        typed: &[PathBuf],
        options: SourceOptions,
        reset_options: bool,
        remember: bool,
    ) -> Result<Self> {
        globs(&options.exclude)?;
        let (mut paths, mut missing) = (Vec::new(), Vec::new());
        for path in typed {
            match canonical(path) {
                Ok(path) => paths.push(path),
                Err(reason) => missing.push((path.clone(), reason)),
            }
        }
        if let (true, Some((path, reason))) = (paths.is_empty(), missing.first()) {
            bail!("cannot read {}: {reason}", path.display());
        }
        Ok(Self {
            paths,
            missing,
            options,
            reset_options,
            remember,
        })
    }

    /// The options of a path that had `earlier` ones. Adding a flag must not lift an exclusion.
    fn options(&self, earlier: Option<&Source>) -> SourceOptions {
        let given = self.options.clone();
        let Some(earlier) = earlier.filter(|_| !self.reset_options) else {
            return given;
        };
        let mut earlier = earlier.options.0.clone();
        earlier.exclude.retain(|glob| !given.exclude.contains(glob));
        SourceOptions {
            reading: given.reading.or(earlier.reading),
            exclude: [earlier.exclude, given.exclude].concat(),
            prune: given.prune || earlier.prune,
        }
    }

    pub(crate) fn corpus_name(&self) -> Result<String, Usage> {
        let name = self
            .paths
            .first()
            .and_then(|path| name_after(Path::new(path)));
        name.ok_or_else(|| Usage("name the corpus with --corpus".into()))
    }
}

fn canonical(path: &Path) -> Result<String, String> {
    let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err("it is neither a plain file nor a folder".into());
    }
    let path = fs::canonicalize(path).map_err(|error| error.to_string())?;
    (path.into_os_string().into_string()).map_err(|_| "its path is not UTF-8; rename it".into())
}

/// The name under which this machine's sources are remembered.
fn machine() -> String {
    let chosen = std::env::var("TERMBASE_MACHINE")
        .ok()
        .filter(|name| !name.is_empty());
    chosen.unwrap_or_else(|| whoami::hostname().unwrap_or_else(|_| "localhost".into()))
}

/// This machine's sources, by their paths.
struct Sources<'a>(HashMap<&'a Path, &'a Source>);

impl<'a> Sources<'a> {
    fn new(all: &'a [Source]) -> Self {
        let machine = machine();
        let here = all.iter().filter(|source| source.machine == machine);
        Self(
            here.map(|source| (Path::new(&source.path), source))
                .collect(),
        )
    }

    fn remembered(&self, path: &Path) -> Option<&'a Source> {
        self.0.get(path).copied().filter(|source| source.remembered)
    }

    /// The remembered source that reads `path`, if any does.
    fn covering(&self, path: &Path) -> Option<&'a Source> {
        let source = path.ancestors().find_map(|step| self.remembered(step))?;
        let scope = Scope::new(source, &source.options).ok()?;
        scope.covers(path).then_some(source)
    }
}

/// A source, or a part of one, to bring up to date.
struct Scan<'a> {
    start: &'a Path,
    source: &'a Source,
    options: &'a SourceOptions,
}

impl<'a> Scan<'a> {
    fn whole(source: &'a Source) -> Self {
        Self {
            start: Path::new(&source.path),
            source,
            options: &source.options,
        }
    }
}

/// Loads the requested paths, and remembers them as sources unless asked not to.
pub(crate) async fn ingest(
    store: &mut Store,
    corpus: &Corpus,
    request: &Request,
    progress: &dyn Progress,
) -> Result<Report> {
    let mut report = Report::default();
    for (path, reason) in &request.missing {
        report.skip(path, reason, progress);
    }
    let before = store.sources(corpus).await?;
    let before = Sources::new(&before);
    let mut asked: HashMap<&Path, (&str, SourceOptions)> = HashMap::default();
    let mut new = Vec::new();
    for text in &request.paths {
        let path = Path::new(text);
        let covering = before.covering(path);
        let options = request.options(covering.or(before.0.get(path).copied()));
        // A path within a source needs to be no source of its own, unless its options differ.
        let root = match covering {
            Some(source) if source.options.0 == options || !request.remember => &source.path,
            _ => {
                new.push((text.as_str(), options.clone()));
                text
            }
        };
        asked.insert(path, (root, options));
    }
    (store.save_sources(corpus, &machine(), &new, request.remember)).await?;

    let all = store.sources(corpus).await?;
    let sources = Sources::new(&all);
    let mut scans: Vec<Scan> = (asked.iter())
        .filter_map(|(start, (root, options))| {
            let source = sources.0.get(Path::new(root))?;
            Some(Scan {
                start,
                source,
                options,
            })
        })
        .collect();
    let inner = sources.0.iter().filter(|(path, source)| {
        let is_asked = |path: &Path| asked.contains_key(path);
        source.remembered && !is_asked(path) && path.ancestors().any(is_asked)
    });
    scans.extend(inner.map(|(_, source)| Scan::whole(source)));
    update(store, corpus, &sources, scans, true, &mut report, progress).await?;
    Ok(report)
}

/// Reads this machine's remembered sources again, except those that have just been `walked`.
pub(super) async fn reread(
    store: &mut Store,
    corpus: &Corpus,
    walked: &HashSet<i64>,
    progress: &dyn Progress,
) -> Result<Report> {
    let all = store.sources(corpus).await?;
    let sources = Sources::new(&all);
    let due = (sources.0.values()).filter(|s| s.remembered && !walked.contains(&s.id));
    let scans = due.map(|source| Scan::whole(source)).collect();
    let mut report = Report::default();
    update(store, corpus, &sources, scans, false, &mut report, progress).await?;
    Ok(report)
}

async fn update(
    store: &mut Store,
    corpus: &Corpus,
    sources: &Sources<'_>,
    mut scans: Vec<Scan<'_>>,
    asked_for: bool,
    report: &mut Report,
    progress: &dyn Progress,
) -> Result<()> {
    progress.stage("Looking for files", None);
    // Inner paths sort after outer ones, and must claim their files first.
    scans.sort_by(|a, b| b.start.cmp(a.start));
    let known = store.files(corpus).await?;
    let sources_with_files: HashSet<i64> = known.values().map(|file| file.source_id).collect();
    let machine = blake3::hash(machine().as_bytes());
    let (mut seen, mut pruning) = (HashSet::default(), HashSet::default());
    let mut tasks = Vec::new();
    for Scan {
        start,
        source,
        options,
    } in scans
    {
        let scope = Scope::new(source, options)?;
        let walk = scope.walk(start, |path| sources.remembered(path).is_some());
        report.passed_over += walk.passed_over;
        for (path, error) in &walk.unlisted {
            report.skip(path, &format!("{error}; its documents stay"), progress);
        }
        if start == Path::new(&source.path) {
            report.walked.insert(source.id);
            let emptied = walk.files.is_empty() && sources_with_files.contains(&source.id);
            match (walk.unlisted.is_empty(), emptied) {
                (true, true) if !walk.has_inner_sources => {
                    let reason =
                        "it has no files any more, as if it were not mounted; its documents stay";
                    report.skip(start, reason, progress);
                }
                (true, _) if options.prune => _ = pruning.insert(source.id),
                _ => {}
            }
        }
        let reader = Reader::new(&options.reading)?;
        for found in walk.files {
            let path_bytes = found.path.as_os_str().as_bytes();
            let id = id_from(blake3::keyed_hash(machine.as_bytes(), path_bytes).as_bytes());
            if !seen.insert(id) {
                continue;
            }
            let metadata = found.metadata.ok();
            let before = known.get(&id);
            let state = FileState {
                id,
                source_id: source.id,
                path: found.path.to_string_lossy().into(),
                name: before.map_or(found.name, |before| before.name.clone()),
                stamp: metadata.as_ref().and_then(|file| reader.stamp(file)),
                digest: before.and_then(|before| before.digest.clone()),
                problem: before.and_then(|before| before.problem.clone()),
            };
            match (
                state.stamp.is_some() && before == Some(&state),
                &state.problem,
            ) {
                (true, Some(problem)) if asked_for => report.skip(&state.path, problem, progress),
                (true, Some(_)) => {}
                (true, None) => report.unchanged += 1,
                (false, _) => tasks.push(Task {
                    path: found.path,
                    size: metadata.map_or(0, |file| file.len()),
                    reader: reader.clone(),
                    state,
                    asked_for,
                }),
            }
        }
    }
    load(store, corpus, tasks, report, progress).await?;

    let vanished = (known.values())
        .filter(|file| pruning.contains(&file.source_id) && !seen.contains(&file.id));
    let vanished: Vec<i64> = vanished.map(|file| file.id).collect();
    if !vanished.is_empty() {
        store.forget_files(corpus, &vanished).await?;
        report.pruned = vanished.len();
    }
    let settled = store.settle_documents(corpus, |records| {
        let all = records.len();
        let chosen = first_copies(records);
        report.copies = all - chosen.len();
        chosen
    });
    Ok(settled.await?)
}

/// One record of each document, chosen by its path and never by when it was loaded.
fn first_copies(mut records: Vec<Record>) -> Vec<Record> {
    records.sort_unstable_by(|a, b| {
        (a.document_id, &a.path, a.position).cmp(&(b.document_id, &b.path, b.position))
    });
    records.dedup_by_key(|record| record.document_id);
    records
}
