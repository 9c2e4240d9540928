//! The indexed text: the words, and each passage as word ids and matches of the filter. A refresh
//! reads only the documents that it lacks.

use std::sync::Arc;

use foldhash::HashSet;
use termbase_extract::{IndexedCorpus, Indexer, MemoryBudget, Settings};

use super::pieces::{Entry, Pieces};
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::ingest;
use crate::progress::Progress;

/// The owner of the words' piece. That of a passage is its document, whose id is never negative.
const WORDS: i64 = -1;

/// A corpus's indexed text, and how it differs from the cache.
pub(crate) struct CachedText<'a> {
    pub text: Arc<IndexedCorpus>,
    pieces: Pieces<'a>,
    /// The passages that came from the cache.
    kept: Vec<Entry>,
    is_unchanged: bool,
}

/// Indexes the `documents`, whose ids are sorted.
pub(crate) async fn indexed_text<'a>(
    db: &mut Database,
    corpus: &'a Corpus,
    documents: &[i64],
    (settings, budget): (&Settings, &MemoryBudget),
    progress: &dyn Progress,
) -> Result<CachedText<'a>> {
    progress.stage("Reading the cache", None);
    let memories = ingest::sharing_documents(db, corpus, documents).await?;
    let pieces = Pieces::new(corpus, "text", &(settings, &memories))?;
    let listed = pieces.list(db).await?;
    let is_wanted = |it: &&Entry| documents.binary_search(&it.owner).is_ok();
    let mut kept = Vec::from_iter(listed.iter().filter(is_wanted).copied());
    let empty = || Indexer::new(settings.clone(), budget);
    let indexer = match listed.iter().find(|it| it.owner == WORDS) {
        Some(&words) if !kept.is_empty() => load(db, &pieces, words, &kept, empty()).await?,
        _ => None,
    };
    let indexer = indexer.unwrap_or_else(|| {
        kept.clear();
        empty()
    });

    let cached = HashSet::from_iter(kept.iter().map(|it| it.owner));
    let missing = Vec::from_iter(documents.iter().copied().filter(|id| !cached.contains(id)));
    let needs_memories = missing.iter().any(|id| memories.binary_search(id).is_ok());
    let memories = if needs_memories { &memories[..] } else { &[] };
    let shared = ingest::shared_sentences(db, corpus, memories, progress).await?;
    let indexer = ingest::fold_passages(
        db,
        corpus,
        &missing,
        progress,
        indexer.counting_once(shared),
        |indexer, batch| Ok(indexer.add(batch)?),
    );
    let text = Arc::new(indexer.await?.finish()?);
    Ok(CachedText {
        is_unchanged: kept.len() == text.keys().len() && kept.len() + 1 == listed.len(),
        text,
        pieces,
        kept,
    })
}

async fn load(
    db: &mut Database,
    pieces: &Pieces<'_>,
    words: Entry,
    passages: &[Entry],
    indexer: Indexer,
) -> Result<Option<Indexer>> {
    let add_words = |indexer: &mut Indexer, all: &[Vec<u8>]| {
        all.iter()
            .for_each(|it| indexer.add_packed_words(&String::from_utf8_lossy(it)));
        Ok(())
    };
    let Some(indexer) = pieces.load(db, &[words], indexer, add_words).await? else {
        return Ok(None);
    };
    let add = |indexer: &mut Indexer, batch: &[Vec<u8>]| Ok(indexer.add_packed(batch)?);
    pieces.load(db, passages, indexer, add).await
}

impl CachedText<'_> {
    /// Makes the cache hold this text and no other.
    pub(crate) async fn save(self, db: &mut Database, progress: &dyn Progress) {
        let Self {
            text,
            pieces,
            kept,
            is_unchanged,
        } = self;
        if is_unchanged {
            return;
        }
        if text.is_sparse() {
            // The next refresh starts anew, and gives the words dense ids.
            return (pieces.save(db, Vec::new(), Vec::new(), |_| Ok(Vec::new()), progress)).await;
        }
        let cached = HashSet::from_iter(kept.iter().map(|it| it.owner));
        let all = text.keys().map(|key| key.document).enumerate();
        let (new, mut owners): (Vec<usize>, Vec<i64>) =
            all.filter(|it| !cached.contains(&it.1)).unzip();
        owners.push(WORDS);
        let pack = move |at: usize| match new.get(at) {
            Some(&passage) => Ok(text.pack_passage(passage)?),
            None => Ok(text.pack_words().into_bytes()),
        };
        pieces.save(db, kept, owners, pack, progress).await;
    }
}
