//! Loads and removes thesauri.

use std::ops::ControlFlow;
use std::path::PathBuf;

use termbase_formats::thesaurus::{self, LoadedThesaurus, OwnConcept, ThesaurusOptions};
use termbase_text::thesaurus::Label;

use super::store::{self, BATCH_LABELS, NewThesaurus, StoredThesaurus};
use crate::corpus::{self, Corpus};
use crate::db::Database;
use crate::error::{Context, Error, Result, error};
use crate::message::did_you_mean;
use crate::progress::Progress;
use crate::terminologies::Terminology;

const SAMPLE_LABELS: usize = 10;

pub(crate) enum ThesaurusInput {
    /// A file, a folder, or several files of MeSH.
    Paths(Vec<PathBuf>),
    Terminology(TerminologyCopy),
    Upload {
        name: String,
        bytes: Vec<u8>,
    },
}

/// The concepts that one of our terminologies has now.
pub(crate) struct TerminologyCopy {
    pub(super) terminology: Terminology,
    pub(super) stamp: String,
    pub(super) concepts: Vec<OwnConcept>,
    /// The id of the thesaurus that holds an earlier copy.
    pub(super) replaces: Option<i64>,
}

impl TerminologyCopy {
    pub(crate) async fn of(db: &mut Database, terminology: &Terminology) -> Result<Self> {
        Ok(Self {
            terminology: terminology.clone(),
            // The stamp is read first, so a change that commits meanwhile is copied next time.
            stamp: store::stamp_of(db, terminology).await?,
            concepts: store::concepts_of(db, terminology).await?,
            replaces: None,
        })
    }
}

fn join(paths: &[PathBuf]) -> String {
    Vec::from_iter(paths.iter().map(|path| path.to_string_lossy())).join(", ")
}

impl ThesaurusInput {
    /// Returns its name for messages.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Paths(paths) => join(paths),
            Self::Terminology(copy) => copy.terminology.name.clone(),
            Self::Upload { name, .. } => name.clone(),
        }
    }

    fn unreadable(&self) -> String {
        format!("cannot load the thesaurus {}", self.name())
    }

    fn read(
        &self,
        options: &ThesaurusOptions,
        each: &mut dyn FnMut(Label) -> ControlFlow<()>,
    ) -> Result<LoadedThesaurus> {
        let loaded = match self {
            Self::Paths(paths) => thesaurus::load(paths, options, each),
            Self::Terminology(copy) => thesaurus::read_concepts(&copy.concepts, options, each),
            Self::Upload { bytes, .. } => thesaurus::read(bytes, options, each),
        };
        loaded.with_context(|| self.unreadable())
    }
}

/// Reads a thesaurus and stores nothing. Returns its first few labels too.
pub(crate) async fn preview(
    db: &mut Database,
    corpus: &Corpus,
    input: &ThesaurusInput,
    mut options: ThesaurusOptions,
) -> Result<(LoadedThesaurus, Vec<Label>)> {
    let language = corpus::language(db, corpus).await?.language;
    options.language.get_or_insert(language.tag().into());
    let mut sample = Vec::new();
    let loaded = input.read(&options, &mut |label| {
        sample.extend((sample.len() < SAMPLE_LABELS).then_some(label));
        ControlFlow::Continue(())
    })?;
    Ok((loaded, sample))
}

/// Stores a thesaurus while it is being read. Returns what was read, and whether that differs
/// from what the corpus had under this name.
pub(crate) async fn load(
    db: &mut Database,
    corpus: &Corpus,
    name: &str,
    input: ThesaurusInput,
    mut options: ThesaurusOptions,
    base: Option<&str>,
    progress: &dyn Progress,
) -> Result<(LoadedThesaurus, bool)> {
    let (mut source, mut is_umls) = (input.name(), false);
    if let ThesaurusInput::Paths(paths) = &input {
        let real: Result<Vec<_>, _> = paths.iter().map(|path| path.canonicalize()).collect();
        source = join(&real.with_context(|| input.unreadable())?);
        is_umls = thesaurus::is_umls(paths, &options);
    }
    let language = corpus::language(db, corpus).await?.language;
    options.language.get_or_insert(language.tag().into());
    let earlier = store::all(db, corpus).await?;
    progress.stage("Loading the thesaurus", None);
    let (sender, mut receiver) = tokio::sync::mpsc::channel(1);
    let reader = tokio::task::spawn_blocking(move || {
        let mut batch = Vec::<Label>::new();
        let loaded = input.read(&options, &mut |label| {
            // The index needs a concept's labels in one batch.
            let is_full =
                batch.len() >= BATCH_LABELS && batch[batch.len() - 1].concept != label.concept;
            if is_full && sender.blocking_send(std::mem::take(&mut batch)).is_err() {
                return ControlFlow::Break(());
            }
            batch.push(label);
            ControlFlow::Continue(())
        });
        loaded.map(|loaded| (loaded, batch, input))
    });
    let mut writer = store::begin_thesaurus(db, language, is_umls).await?;
    let mut digest = blake3::Hasher::new();
    while let Some(batch) = receiver.recv().await {
        hash_labels(&mut digest, &batch);
        writer.add(&batch).await?;
    }
    let (loaded, last, input) = reader.await??;
    hash_labels(&mut digest, &last);
    writer.add(&last).await?;
    for (child, parent) in loaded.hierarchy.links() {
        digest
            .update(&child.to_le_bytes())
            .update(&parent.to_le_bytes());
    }
    let copy = match &input {
        ThesaurusInput::Terminology(copy) => Some(copy),
        _ => None,
    };
    let new = NewThesaurus {
        name,
        source: &source,
        base,
        terminology: copy.map(|it| (it.terminology.id.get(), &*it.stamp)),
        replaces: copy.and_then(|it| it.replaces),
        digest: &digest.finalize().to_hex()[..32],
        loaded: &loaded,
    };
    let changed = writer.finish(corpus, &new).await?;
    let replaced = earlier
        .iter()
        .find(|it| it.name == name && it.source != source);
    if let Some(old) = replaced.filter(|_| changed && new.replaces.is_none()) {
        progress.warn(&format!(
            "{}: this replaces the thesaurus \"{name}\" that came from {}; to have both, load that one again under another name",
            corpus.name, old.source
        ));
    }
    Ok((loaded, changed))
}

fn hash_labels(digest: &mut blake3::Hasher, labels: &[Label]) {
    let mut bytes = Vec::new();
    for label in labels {
        for text in [&label.key, &label.written, &label.concept] {
            bytes.extend(text.as_bytes());
            bytes.push(0);
        }
        let nodes = label.nodes.iter().chain(&[u32::MAX]);
        bytes.extend(nodes.flat_map(|node| node.to_le_bytes()));
    }
    digest.update(&bytes);
}

pub(crate) async fn remove(db: &mut Database, corpus: &Corpus, name: &str) -> Result<()> {
    match store::delete(db, corpus, name).await? {
        true => Ok(()),
        false => Err(no_such_thesaurus(
            corpus,
            name,
            &store::all(db, corpus).await?,
        )),
    }
}

pub(crate) fn no_such_thesaurus(corpus: &Corpus, name: &str, all: &[StoredThesaurus]) -> Error {
    let names = Vec::from_iter(all.iter().map(|other| other.name.clone()));
    let suggestion = did_you_mean(name, &names);
    error!(
        NotFound,
        "\"{}\" has no thesaurus \"{name}\"{suggestion}", corpus.name
    )
}
