//! Reads new and changed files on all cores, while the batch before is being stored.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use futures_util::{StreamExt, stream};
use rayon::prelude::*;

use super::Progress;
use super::ingest::Report;
use crate::read::{self, Document};
use crate::store::{Corpus, FileState, NewDocument, Store, id_from};

/// A batch is one transaction, and up to three are in memory.
const BATCH_BYTES: u64 = 8 << 20;
const BATCH_FILES: usize = 2000;

/// A file this new could change again within the same tick of its file system's clock.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// A source's reading options, with a hash of them.
pub(super) struct Reader {
    options: read::Options,
    digest: blake3::Hash,
}

/// A file that has to be opened.
pub(super) struct Task {
    pub path: PathBuf,
    pub size: u64,
    pub reader: Arc<Reader>,
    /// Its present name and stamp, with the digest and problem that it had last time.
    pub state: FileState,
    /// Whether a problem is reported even if it is the same as last time.
    pub asked_for: bool,
}

struct Reading {
    state: FileState,
    /// `None` when the file is unchanged or unreadable.
    documents: Option<Vec<NewDocument>>,
    untagged: u64,
    is_news: bool,
}

impl Reader {
    pub(super) fn new(options: &read::Options) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            options: options.clone(),
            digest: blake3::hash(&serde_json::to_vec(options)?),
        }))
    }

    /// See `file.stamp`. The release is part of it, since a new one may read what the last could not.
    pub(super) fn stamp(&self, file: &Metadata) -> Option<i64> {
        let age = file.modified().ok()?.elapsed();
        if age.is_ok_and(|age| age < SETTLING_TIME) {
            return None;
        }
        let mut hasher = blake3::Hasher::new_keyed(self.digest.as_bytes());
        hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
        hasher.update(&file.size().to_le_bytes());
        hasher.update(&file.ino().to_le_bytes());
        for time in [
            file.mtime(),
            file.mtime_nsec(),
            file.ctime(),
            file.ctime_nsec(),
        ] {
            hasher.update(&time.to_le_bytes());
        }
        Some(id_from(hasher.finalize().as_bytes()))
    }
}

pub(super) async fn load(
    store: &mut Store,
    corpus: &Corpus,
    tasks: Vec<Task>,
    report: &mut Report,
    progress: &dyn Progress,
) -> Result<()> {
    let bytes = |tasks: &[Task]| tasks.iter().map(|task| task.size).sum::<u64>();
    progress.stage("Loading", Some(bytes(&tasks)));
    let mut batches = stream::iter(batches(tasks))
        .map(|batch| {
            tokio::task::spawn_blocking(move || {
                let size = bytes(&batch);
                (
                    batch.into_par_iter().map(read_file).collect::<Vec<_>>(),
                    size,
                )
            })
        })
        .buffered(2);
    while let Some(batch) = batches.next().await {
        let (readings, size) = batch?;
        let files: Vec<_> = (readings.iter())
            .map(|reading| (&reading.state, reading.documents.as_deref()))
            .collect();
        store.save_readings(corpus, &files).await?;
        for reading in &readings {
            match (&reading.state.problem, &reading.documents) {
                (Some(problem), _) if reading.is_news => {
                    report.skip(&reading.state.path, problem, progress);
                }
                (_, Some(documents)) => {
                    report.files += 1;
                    report.documents += documents.len();
                    report.tokens += documents.iter().map(|new| new.document.tokens).sum::<u64>();
                    report.untagged += reading.untagged;
                }
                (Some(_), None) => {}
                (None, None) => report.unchanged += 1,
            }
        }
        progress.advance(size);
    }
    Ok(())
}

fn batches(tasks: Vec<Task>) -> Vec<Vec<Task>> {
    let mut batches: Vec<Vec<Task>> = Vec::new();
    let mut bytes = 0;
    for task in tasks {
        let size = task.size;
        match batches.last_mut() {
            Some(batch) if bytes < BATCH_BYTES && batch.len() < BATCH_FILES => batch.push(task),
            _ => {
                batches.push(vec![task]);
                bytes = 0;
            }
        }
        bytes += size;
    }
    batches
}

fn read_file(task: Task) -> Reading {
    let mut state = task.state;
    let before = (state.digest.take(), state.problem.take());
    let contents = read::load(&task.path).and_then(|bytes| {
        let digest = blake3::keyed_hash(task.reader.digest.as_bytes(), &bytes);
        state.digest = Some(digest.as_bytes().into());
        let unchanged = before.0 == state.digest && before.1.is_none();
        (!unchanged)
            .then(|| read::read(&bytes, &task.reader.options))
            .transpose()
    });
    let contents = contents.unwrap_or_else(|error| {
        state.problem = Some(error.to_string().replace('\0', ""));
        None
    });
    if state.digest.is_none() {
        // What kept it from being opened may pass without its changing.
        state.stamp = None;
    }
    Reading {
        is_news: task.asked_for || (&before.0, &before.1) != (&state.digest, &state.problem),
        untagged: contents.as_ref().map_or(0, |contents| contents.untagged),
        documents: contents.map(|contents| identify(contents.documents, &state.name)),
        state,
    }
}

/// Gives a file's documents their keys and digests.
fn identify(documents: Vec<Document>, file_name: &str) -> Vec<NewDocument> {
    let several = documents.len() > 1;
    let mut keys = HashSet::default();
    let mut repeats: HashMap<blake3::Hash, u64> = HashMap::default();
    let identified = documents.into_iter().zip(1..).map(|(document, number)| {
        let mut key = match &document.local_name {
            Some(name) => format!("{file_name}#{name}"),
            None if several => format!("{file_name}#{number}"),
            None => file_name.to_owned(),
        };
        while !keys.insert(key.clone()) {
            key = format!("{key}~{number}");
        }
        // Copies in different files are one document. Equal documents within a file are several,
        // as two reports with the same wording are.
        let content = content_digest(&document);
        let repeat = repeats.entry(content).or_default();
        *repeat += 1;
        let digest = blake3::keyed_hash(content.as_bytes(), &repeat.to_le_bytes());
        NewDocument {
            digest: digest.into(),
            key,
            document,
        }
    });
    identified.collect()
}

fn content_digest(document: &Document) -> blake3::Hash {
    let title = document.title.as_deref().unwrap_or_default().as_bytes();
    let passages = (document.passages.iter()).flat_map(|p| [p.text.as_bytes(), &p.tokens]);
    let mut hasher = blake3::Hasher::new();
    for part in [title].into_iter().chain(passages) {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()
}
