//! The measures of the latest version's terms. While the candidates stay the same, as they do after
//! most verdicts, a refresh scores the terms again from these. It reads no text, and writes only scores.

use std::sync::Arc;

use termbase_extract::{CandidateSet, Extraction, Measures, MemoryBudget, Settings};

use super::pieces::{Entry, Pieces};
use crate::corpus::Corpus;
use crate::db::{Database, VersionId};
use crate::error::Result;
use crate::progress::Progress;
use crate::thesauri::ThesaurusUse;

pub(crate) struct MeasuresCache<'a> {
    corpus: &'a Corpus,
    /// All that the measures and the candidates' rows depend on.
    inputs: serde_json::Value,
    loaded: Vec<Entry>,
}

impl<'a> MeasuresCache<'a> {
    pub(crate) fn new(
        corpus: &'a Corpus,
        candidates: &CandidateSet,
        settings: &Settings,
        thesauri: &[ThesaurusUse],
    ) -> Result<Self> {
        Ok(Self {
            corpus,
            inputs: serde_json::to_value((candidates.fingerprint(), settings, thesauri))?,
            loaded: Vec::new(),
        })
    }

    fn pieces(&self, version: VersionId) -> Result<Pieces<'a>> {
        Pieces::new(self.corpus, "measures", &(version.get(), &self.inputs))
    }

    /// Returns the measures of `latest`, if it had the same inputs.
    pub(crate) async fn load(
        &mut self,
        db: &mut Database,
        latest: VersionId,
        budget: &MemoryBudget,
    ) -> Result<Option<Measures>> {
        let pieces = self.pieces(latest)?;
        let listed = pieces.list(db).await?;
        if listed.is_empty() {
            return Ok(None);
        }
        let add = |measures: &mut Measures, batch: &[Vec<u8>]| {
            Ok(batch.iter().try_for_each(|it| measures.add_packed(it))?)
        };
        let empty = Measures::to_unpack(listed.len(), budget);
        let measures = pieces.load(db, &listed, empty, add).await?;
        if measures.is_some() {
            self.loaded = listed;
        }
        Ok(measures)
    }

    /// Keeps the measures of a ranking that has been published as `version`.
    pub(crate) async fn save(
        self,
        db: &mut Database,
        version: VersionId,
        ranking: Arc<Extraction>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let owners = (self.loaded.len() as i64..ranking.measures.batches() as i64).collect();
        let pack = move |batch| Ok(ranking.measures.pack(batch)?);
        (self.pieces(version)?)
            .save(db, self.loaded, owners, pack, progress)
            .await;
        Ok(())
    }
}
