//! The subject index, between its making and its saving.

use termbase_extract::CandidateSet;
use termbase_extract::subjects::DocumentSubjects;

use super::cache::{TextCache, TextInputs};
use crate::db::Database;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::subjects::{self, IndexInputs};

/// The subjects of all documents. An error in finding them is kept here, so that it stops no version.
pub(super) struct NewIndex {
    documents: Result<Vec<DocumentSubjects>>,
    digest: i64,
}

impl NewIndex {
    pub(super) async fn find(
        db: &mut Database,
        candidates: &CandidateSet,
        cache: &mut TextCache<'_>,
        inputs: &IndexInputs,
        progress: &dyn Progress,
    ) -> Self {
        let documents = cache.text(db, progress).await.and_then(|text| {
            progress.stage("Finding the documents' subjects", None);
            Ok(candidates.subjects(&text, cache.inputs.settings, &inputs.terminology)?)
        });
        Self {
            documents,
            digest: inputs.digest,
        }
    }

    /// A failure is only a warning: the version stays, and the next refresh makes the index again.
    pub(super) async fn save(self, db: &mut Database, of: TextInputs<'_>, progress: &dyn Progress) {
        progress.stage("Writing the documents' subjects", None);
        let save = async {
            let found = self.documents?;
            subjects::replace_index(db, of.corpus, of.documents, &found, self.digest).await?;
            Ok::<_, Error>(())
        };
        if let Err(error) = save.await {
            progress.warn(&format!(
                "{}: the documents' subjects were not saved: {error}",
                of.corpus.name
            ));
        }
    }
}
