//! Ranks a corpus's stored documents, and publishes the result.

use std::sync::Arc;

use termbase_extract::{CandidateSet, CorpusHistory, Extraction, MemoryBudget, MemorySize};

use super::cache::{MeasuresCache, TextCache, TextInputs};
use super::freshness::{documents_digest, input_verdicts_digest};
use super::new_index::NewIndex;
use super::options::RefreshOptions;
use super::regrouping;
use super::store::{self, NewVersion};
use crate::db::{Database, RunId};
use crate::error::Result;
use crate::progress::Progress;
use crate::subjects::IndexInputs;
use crate::thesauri::{self, ThesaurusUse};
use crate::{allocator, terms, variants, versions};

pub(crate) struct PublishSummary {
    pub version: i32,
    pub documents: usize,
    pub candidates: usize,
    pub terms: usize,
    pub min_frequency: u32,
    pub learned_from: usize,
    pub thesauri: Vec<ThesaurusUse>,
}

impl PublishSummary {
    fn of(new: &NewVersion, version: i32) -> Self {
        let model = new.ranking.score_model.as_ref();
        Self {
            version,
            documents: new.documents.ids.len(),
            candidates: new.ranking.candidates.len(),
            terms: new.ranking.terms.len(),
            min_frequency: new.settings.effective_min_frequency(),
            learned_from: model.map_or(0, |model| model.learned_from),
            thesauri: new.thesauri.into(),
        }
    }
}

/// Returns the budget for a ranking's text. For its tables, it sets the whole process's limit to half
/// of `memory`. The other half is for small allocations, and for the page cache of temporary files.
pub(super) fn apply_budget(memory: MemorySize) -> MemoryBudget {
    allocator::set_limit(memory.0 / 2);
    MemoryBudget::new(memory)
}

/// Makes the candidates from the stored counts, after updating those if need be.
pub(super) async fn make_candidates<'a>(
    db: &mut Database,
    inputs: TextInputs<'a>,
    progress: &dyn Progress,
) -> Result<(CandidateSet, CorpusHistory, TextCache<'a>)> {
    progress.stage("Reading the counts, verdicts and earlier terms", None);
    let (mut cache, mut counts) = TextCache::open(db, inputs).await?;
    let history = CorpusHistory {
        verdicts: terms::current_verdicts(db, inputs.corpus).await?,
        rules: variants::rules(db, inputs.corpus).await?,
        earlier_terms: terms::known_terms(db, inputs.corpus, inputs.budget).await?,
    };
    let is_outdated = !counts.is_current(&inputs.documents.ids, inputs.settings, &history)?;
    if is_outdated {
        counts = cache.update(db, counts, &history, progress).await?;
    }
    progress.stage("Making the candidates", None);
    let (counts, settings) = (Arc::new(counts), inputs.settings.clone());
    let updated = is_outdated.then(|| counts.clone());
    let made = tokio::task::spawn_blocking(move || {
        CandidateSet::new(&counts, &settings, &history).map(|made| (made, history))
    });
    if updated.is_some() {
        cache.save(db, updated, progress).await;
    }
    let (candidates, history) = made.await??;
    Ok((candidates, history, cache))
}

/// Scores the candidates. With the result comes the cache that can keep its measures.
pub(super) async fn rank<'a>(
    db: &mut Database,
    candidates: &CandidateSet,
    text_cache: &mut TextCache<'a>,
    progress: &dyn Progress,
) -> Result<(Arc<Extraction>, Vec<ThesaurusUse>, MeasuresCache<'a>)> {
    let TextInputs {
        corpus,
        settings,
        budget,
        ..
    } = text_cache.inputs;
    let memory = MemorySize(budget.bytes());
    regrouping::warn_of_conflicts(corpus, &candidates.conflicts, progress);
    if let needed = candidates.required_memory()
        && needed > memory
    {
        progress.warn(&format!(
            "{}: its words and candidates need about {needed}, which is more than {memory}; \
             raise --memory or --min-frequency",
            corpus.name
        ));
    }
    progress.stage("Reading the thesauri and the measures", None);
    let (mut used, thesauri) = thesauri::fetch_for_terms(db, corpus, candidates, settings).await?;
    let mut cache = MeasuresCache::new(corpus, candidates, settings, &used)?;
    let stored = match versions::get(db, corpus, None).await? {
        Some(latest) => cache.load(db, latest.id, budget).await?,
        None => None,
    };
    let measures = match stored {
        Some(measures) => measures,
        None => {
            let text = text_cache.text(db, progress).await?;
            text_cache.release_text();
            progress.stage("Measuring the terms", None);
            candidates.measure(text, settings)?
        }
    };
    progress.stage("Scoring", None);
    let ranking = Arc::new(candidates.rank(settings, thesauri, measures)?);
    thesauri::count_coverage(&mut used, &ranking);
    Ok((ranking, used, cache))
}

/// Ranks the documents and publishes the ranking as a version.
pub(super) async fn publish(
    db: &mut Database,
    inputs: TextInputs<'_>,
    options: &RefreshOptions,
    run_id: RunId,
    progress: &dyn Progress,
) -> Result<PublishSummary> {
    let (corpus, documents, settings) = (inputs.corpus, inputs.documents, inputs.settings);
    loop {
        let index_inputs = IndexInputs::read(db, corpus, documents, settings).await?;
        let (candidates, history, mut cache) = make_candidates(db, inputs, progress).await?;
        // The subjects need the text. Unless it has been read already, they wait until the version
        // is published.
        let mut index = None;
        if cache.has_text() {
            index =
                Some(NewIndex::find(db, &candidates, &mut cache, &index_inputs, progress).await);
        }
        let (ranking, thesauri, measures) = rank(db, &candidates, &mut cache, progress).await?;
        // Keep the candidates and the cache only if the subjects have yet to be found.
        let index_or_sources = index.ok_or((candidates, cache));
        progress.stage("Writing the version", None);
        let new = NewVersion {
            run_id,
            ranking: &ranking,
            settings,
            history: &history,
            overrides: &options.overrides,
            thesauri: &thesauri,
            documents,
            documents_digest: &documents_digest(documents),
            verdicts_digest: &input_verdicts_digest(&ranking, &history, settings),
        };
        // Optimistic concurrency: rank again if a verdict given meanwhile causes a conflict.
        if let Some(published) = store::publish(db, corpus, &new).await? {
            regrouping::warn_of_changes(db, corpus, &published.regrouped, progress).await?;
            progress.stage("Writing the cache", None);
            (measures.save(db, published.id, ranking.clone(), progress)).await?;
            let summary = PublishSummary::of(&new, published.number);
            drop((ranking, history));
            let index = match index_or_sources {
                Ok(index) => index,
                Err((candidates, mut cache)) => {
                    NewIndex::find(db, &candidates, &mut cache, &index_inputs, progress).await
                }
            };
            index.save(db, inputs, progress).await;
            return Ok(summary);
        }
    }
}
