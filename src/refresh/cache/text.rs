//! The indexed text and its counts, which share their word ids. A refresh indexes only the documents
//! that the cache lacks, and loads the others only once it needs the text.

use std::sync::Arc;

use foldhash::HashSet;
use termbase_extract::{
    CorpusHistory, Counts, IndexedCorpus, Indexer, MemoryBudget, Settings, Vocabulary,
};

use super::pieces::{Entry, Pieces};
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::ingest::{self, CountedDocuments};
use crate::progress::Progress;

/// The owners of the counts' pieces. A passage's piece is owned by its document, whose id is never negative.
const COUNTS: i64 = -1;
const SHARD: i64 = -2;

/// The documents that a refresh ranks, and how.
#[derive(Clone, Copy)]
pub(crate) struct TextInputs<'a> {
    pub corpus: &'a Corpus,
    pub documents: &'a CountedDocuments,
    pub settings: &'a Settings,
    pub budget: &'a MemoryBudget,
    /// False in a dry run, which leaves the cache as it is.
    pub saves: bool,
}

pub(crate) struct TextCache<'a> {
    pub inputs: TextInputs<'a>,
    /// The documents that may share sentences.
    memories: Vec<i64>,
    pieces: Pieces<'a>,
    /// The stored pieces, less those that have turned out to be outdated or damaged.
    entries: Vec<Entry>,
    /// The words of the counts, whose ids the text must keep.
    vocabulary: Arc<Vocabulary>,
    text: Option<Arc<IndexedCorpus>>,
}

impl<'a> TextCache<'a> {
    /// Also returns the stored counts, or empty ones if none can be used.
    pub(crate) async fn open(db: &mut Database, inputs: TextInputs<'a>) -> Result<(Self, Counts)> {
        let memories = ingest::sharing_documents(db, inputs.corpus, &inputs.documents.ids).await?;
        let pieces = Pieces::new(inputs.corpus, "text", &(inputs.settings, &memories))?;
        let listed = pieces.list(db).await?;
        let stored = match listed.iter().any(|it| inputs.has(it.owner)) {
            true => load_counts(db, &pieces, &listed, inputs).await?,
            false => None,
        };
        let (entries, counts) = match stored {
            Some(counts) => (listed, counts),
            None => (Vec::new(), Counts::new(inputs.settings, inputs.budget)),
        };
        let cache = Self {
            inputs,
            memories,
            pieces,
            entries,
            vocabulary: counts.vocabulary.clone(),
            text: None,
        };
        Ok((cache, counts))
    }

    /// Brings the counts up to date, and reads the text to do so. [`Self::save`] should follow.
    pub(crate) async fn update(
        &mut self,
        db: &mut Database,
        counts: Counts,
        history: &CorpusHistory,
        progress: &dyn Progress,
    ) -> Result<Counts> {
        let mut text = self.read(db, progress).await?;
        progress.stage("Counting", None);
        let inputs = self.inputs;
        let counts = counts.update(&mut text, &inputs.documents.ids, inputs.settings, history)?;
        self.entries.retain(|it| inputs.has(it.owner));
        self.vocabulary = counts.vocabulary.clone();
        self.text = Some(Arc::new(text));
        Ok(counts)
    }

    pub(crate) fn has_text(&self) -> bool {
        self.text.is_some()
    }

    /// Lets the text's memory go once its last user is done.
    pub(crate) fn release_text(&mut self) {
        self.text = None;
    }

    /// Returns the text of the counts, which must be up to date.
    pub(crate) async fn text(
        &mut self,
        db: &mut Database,
        progress: &dyn Progress,
    ) -> Result<Arc<IndexedCorpus>> {
        if let Some(text) = self.text.clone() {
            return Ok(text);
        }
        let before = self.entries.len();
        let text = Arc::new(self.read(db, progress).await?);
        self.text = Some(text.clone());
        if self.entries.len() < before {
            self.save(db, None, progress).await;
        }
        Ok(text)
    }

    /// Loads all the stored passages, even of documents that have gone, and indexes the other documents.
    async fn read(&mut self, db: &mut Database, progress: &dyn Progress) -> Result<IndexedCorpus> {
        progress.stage("Reading the cached text", None);
        let corpus = self.inputs.corpus;
        let empty = || {
            Indexer::new(self.inputs.settings.clone(), self.inputs.budget)
                .going_on_from(&self.vocabulary)
        };
        let passages = Vec::from_iter(self.entries.iter().filter(|it| it.owner >= 0).copied());
        let add = |indexer: &mut Indexer, batch: &[Vec<u8>]| Ok(indexer.add_packed(batch)?);
        let indexer = self.pieces.load(db, &passages, empty(), add).await?;
        let indexer = indexer.unwrap_or_else(|| {
            self.entries.retain(|it| it.owner < 0);
            empty()
        });

        let cached = self.owners();
        let documents = self.inputs.documents.ids.iter().copied();
        let missing = Vec::from_iter(documents.filter(|id| !cached.contains(id)));
        let is_memory = |id| self.memories.binary_search(id).is_ok();
        let needs_memories = missing.iter().any(is_memory);
        let memories = if needs_memories {
            &self.memories[..]
        } else {
            &[]
        };
        let shared = ingest::shared_sentences(db, corpus, memories, progress).await?;
        let indexer = ingest::fold_passages(
            db,
            corpus,
            &missing,
            progress,
            indexer.counting_once(shared),
            |indexer, batch| Ok(indexer.add(batch)?),
        );
        Ok(indexer.await?.finish()?)
    }

    fn owners(&self) -> HashSet<i64> {
        self.entries.iter().map(|it| it.owner).collect()
    }

    /// Stores the passages that the cache lacks, and the counts if they have been updated.
    pub(crate) async fn save(
        &self,
        db: &mut Database,
        updated: Option<Arc<Counts>>,
        progress: &dyn Progress,
    ) {
        let Some(text) = self.text.clone().filter(|_| self.inputs.saves) else {
            return;
        };
        if updated.as_ref().is_some_and(|it| it.vocabulary.is_sparse()) {
            // The next refresh starts anew, and gives the words dense ids.
            let nothing = |_| Ok(Vec::new());
            return (self
                .pieces
                .save(db, Vec::new(), Vec::new(), nothing, progress))
            .await;
        }
        let cached = self.owners();
        let all = text.keys().map(|key| key.document).enumerate();
        let (new, mut owners): (Vec<usize>, Vec<i64>) =
            all.filter(|it| !cached.contains(&it.1)).unzip();
        if let Some(counts) = &updated {
            owners.push(COUNTS);
            owners.extend(vec![SHARD; counts.shards()]);
        }
        let pack = move |at: usize| match (at.checked_sub(new.len()), &updated) {
            (Some(0), Some(counts)) => Ok(counts.pack()?),
            (Some(after), Some(counts)) => Ok(counts.pack_shard(after - 1)?),
            _ => Ok(text.pack_passage(new[at])?),
        };
        (self
            .pieces
            .save(db, self.entries.clone(), owners, pack, progress))
        .await;
    }
}

impl TextInputs<'_> {
    fn has(&self, document: i64) -> bool {
        self.documents.ids.binary_search(&document).is_ok()
    }
}

async fn load_counts(
    db: &mut Database,
    pieces: &Pieces<'_>,
    listed: &[Entry],
    inputs: TextInputs<'_>,
) -> Result<Option<Counts>> {
    let of = |owner| Vec::from_iter(listed.iter().filter(|it| it.owner == owner).copied());
    let unpack = |(counts, settings): &mut (Counts, Settings), batch: &[Vec<u8>]| {
        Ok(batch
            .iter()
            .try_for_each(|it| counts.unpack(it, settings))?)
    };
    let empty = Counts::new(inputs.settings, inputs.budget);
    let empty = (empty, inputs.settings.clone());
    let Some((counts, _)) = pieces.load(db, &of(COUNTS), empty, unpack).await? else {
        return Ok(None);
    };
    let add = |counts: &mut Counts, batch: &[Vec<u8>]| {
        Ok(batch
            .iter()
            .try_for_each(|it| counts.add_packed_shard(it))?)
    };
    pieces.load(db, &of(SHARD), counts, add).await
}
