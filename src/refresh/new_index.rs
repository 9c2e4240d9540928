//! The subject index, between its making and its saving.
//!
//! A version needs no subjects, so they are found in the background, while the server is busy with
//! writing the version or with tidying up.

use std::sync::Arc;

use termbase_extract::subjects::DocumentSubjects;
use termbase_extract::{CandidateSet, ExtractError, IndexedCorpus, Settings};
use tokio::task::JoinHandle;

use super::cache::TextCache;
use crate::background;
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::{Error, Result};
use crate::ingest::CountedDocuments;
use crate::progress::Progress;
use crate::subjects::{self, IndexInputs};

type Search = JoinHandle<Result<Vec<DocumentSubjects>, ExtractError>>;

pub(super) struct NewIndex<'a> {
    state: State<'a>,
    digest: i64,
}

enum State<'a> {
    Started(Result<Search>),
    /// The ranking did not need the text, so it is read only once the version is published.
    WithoutText(Box<(TextCache<'a>, SearchInputs)>),
}

struct SearchInputs {
    candidates: CandidateSet,
    index: IndexInputs,
    settings: Settings,
}

impl SearchInputs {
    fn start(self, text: Arc<IndexedCorpus>) -> Result<Search> {
        let terminology = self.index.terminology;
        let find = move || (self.candidates).subjects(&text, &self.settings, &terminology);
        Ok(background::spawn_on_own_threads(find)?)
    }
}

impl<'a> NewIndex<'a> {
    /// Starts to find the subjects if the cache has read its text.
    pub(super) fn new(
        cache: TextCache<'a>,
        candidates: CandidateSet,
        index: IndexInputs,
        settings: &Settings,
    ) -> Self {
        let digest = index.digest;
        let inputs = SearchInputs {
            candidates,
            index,
            settings: settings.clone(),
        };
        let state = match cache.text_at_hand() {
            Some(text) => State::Started(inputs.start(text)),
            None => State::WithoutText(Box::new((cache, inputs))),
        };
        Self { state, digest }
    }

    /// Does the work of `meanwhile` before it waits for the subjects. A failure is only a warning: the
    /// version stays, and the next refresh makes the index again.
    pub(super) async fn save(
        self,
        db: &mut Database,
        corpus: &Corpus,
        documents: &CountedDocuments,
        meanwhile: impl AsyncFnOnce(&mut Database),
        progress: &dyn Progress,
    ) {
        let search = match self.state {
            State::Started(search) => search,
            State::WithoutText(waiting) => {
                let (mut cache, inputs) = *waiting;
                (cache.text(db, progress).await).and_then(|text| inputs.start(text))
            }
        };
        meanwhile(db).await;
        let save = async {
            progress.stage("Finding the documents' subjects", None);
            let found = search?.await??;
            progress.stage("Writing the documents' subjects", None);
            subjects::replace_index(db, corpus, documents, &found, self.digest).await?;
            Ok::<_, Error>(())
        };
        if let Err(error) = save.await {
            progress.warn(&format!(
                "{}: the documents' subjects were not saved: {error}",
                corpus.name
            ));
        }
    }
}
