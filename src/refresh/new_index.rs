//! The subject index, between its making and its saving.

use termbase_extract::subjects::DocumentSubjects;
use termbase_extract::{CandidateSet, Settings};

use super::cache::TextCache;
use crate::background;
use crate::corpus::Corpus;
use crate::db::{ConnectConfig, Database};
use crate::error::{Error, Result};
use crate::ingest::CountedDocuments;
use crate::progress::{NoProgress, Progress};
use crate::subjects::{self, IndexInputs};

pub(super) struct NewIndex {
    documents: Vec<DocumentSubjects>,
    digest: i64,
}

impl NewIndex {
    /// It can run beside other work, since it has its own threads, and its own connection if the
    /// text has yet to be read.
    pub(super) async fn find(
        (mut cache, config): (TextCache<'_>, ConnectConfig),
        candidates: CandidateSet,
        inputs: IndexInputs,
        settings: &Settings,
    ) -> Result<Self> {
        let text = match cache.text_at_hand() {
            Some(text) => text,
            None => (cache.text(&mut Database::connect(config).await?, &NoProgress)).await?,
        };
        drop(cache);
        let (settings, digest) = (settings.clone(), inputs.digest);
        let find = move || candidates.subjects(&text, &settings, &inputs.terminology);
        let documents = background::on_own_threads(find).await??;
        Ok(Self { documents, digest })
    }
}

/// A failure, here or in finding the index, is only a warning: the version stays, and the next refresh
/// makes the index again.
pub(super) async fn save(
    db: &mut Database,
    corpus: &Corpus,
    documents: &CountedDocuments,
    index: Result<NewIndex>,
    progress: &dyn Progress,
) {
    progress.stage("Writing the documents' subjects", None);
    let save = async {
        let index = index?;
        subjects::replace_index(db, corpus, documents, &index.documents, index.digest).await?;
        Ok::<_, Error>(())
    };
    if let Err(error) = save.await {
        progress.warn(&format!(
            "{}: the documents' subjects were not saved: {error}",
            corpus.name
        ));
    }
}
