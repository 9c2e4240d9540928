//! What the index is made from besides the text, and whether any of it has changed.

use foldhash::HashSet;
use termbase_extract::Settings;
use termbase_extract::subjects::Terminology;
use termbase_text::{id_from_hash, normalise_term};

use super::store;
use crate::corpus::{self, Corpus};
use crate::db::Database;
use crate::error::Result;
use crate::ingest::{self, CountedDocuments};

/// Raise it with any change to the method, so that the next refresh indexes again.
const METHOD: u8 = 2;

pub(crate) struct IndexInputs {
    pub terminology: Terminology,
    pub digest: i64,
}

impl IndexInputs {
    pub(crate) async fn read(
        db: &mut Database,
        corpus: &Corpus,
        documents: &CountedDocuments,
        settings: &Settings,
    ) -> Result<Self> {
        // The digest comes first, so that a change made meanwhile leaves the index out of date.
        let digest = inputs_digest(db, corpus, documents, settings).await?;
        let rejected = store::rejected_spellings(db, corpus).await?;
        let strings = HashSet::from_iter(rejected.iter().map(|it| normalise_term(it)));
        let mut concepts = store::concepts(db, corpus, settings.language).await?;
        concepts.retain_mut(|concept| {
            (concept.designations).retain(|it| !strings.contains(&normalise_term(it)));
            !concept.designations.is_empty()
        });
        Ok(Self {
            terminology: Terminology { concepts, rejected },
            digest,
        })
    }
}

pub(crate) async fn inputs_digest(
    db: &mut Database,
    corpus: &Corpus,
    documents: &CountedDocuments,
    settings: &Settings,
) -> Result<i64> {
    let mut hasher = blake3::Hasher::new();
    hasher
        .update(&[METHOD])
        .update(&serde_json::to_vec(settings)?);
    hasher.update(store::curation_state(db, corpus).await?.as_bytes());
    for id in &documents.ids {
        hasher.update(&id.to_le_bytes());
    }
    Ok(id_from_hash(hasher.finalize().as_bytes()))
}

/// Whether the index reflects today's documents, settings, verdicts and concepts.
pub(crate) async fn is_current(db: &mut Database, corpus: &Corpus) -> Result<bool> {
    let documents = ingest::counted_documents(db, corpus).await?;
    let settings = corpus::settings_with(db, corpus, &Default::default()).await?;
    let settings = settings.for_tokens(documents.tokens);
    let digest = inputs_digest(db, corpus, &documents, &settings).await?;
    Ok(store::is_made_from(db, corpus, &documents, digest).await?)
}
