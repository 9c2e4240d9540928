//! Ranks a corpus's stored documents, and publishes the result.

use std::sync::Arc;

use termbase_extract::{
    CandidateSet, CorpusHistory, Extraction, MemoryBudget, MemorySize, Settings,
};

use super::cache::{MeasuresCache, TextCache, TextInputs};
use super::freshness::{documents_digest, input_verdicts_digest};
use super::new_index::{self, NewIndex};
use super::options::RefreshOptions;
use super::regrouping;
use super::store::{self, NewVersion};
use crate::corpus::Corpus;
use crate::db::{Database, RunId};
use crate::error::{Error, Result};
use crate::ingest::CountedDocuments;
use crate::progress::{NoProgress, Progress};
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

/// Returns the budget for a ranking's text. For its tables, it sets the whole process's limit to half
/// of `memory`. The other half is for small allocations, and for the page cache of temporary files.
pub(super) fn apply_budget(memory: MemorySize) -> MemoryBudget {
    allocator::set_limit(memory.0 / 2);
    MemoryBudget::new(memory)
}

/// The candidates, with what they were made from.
pub(super) struct Counted<'a> {
    pub candidates: CandidateSet,
    pub history: CorpusHistory,
    pub cache: TextCache<'a>,
}

/// Makes the candidates from the stored counts, after updating those if need be.
pub(super) async fn count<'a>(
    db: &mut Database,
    inputs: TextInputs<'a>,
    progress: &dyn Progress,
) -> Result<Counted<'a>> {
    progress.stage("Reading the counts, verdicts and earlier terms", None);
    let (mut cache, mut counts) = TextCache::open(db, inputs).await?;
    let history = CorpusHistory {
        verdicts: terms::current_verdicts(db, inputs.corpus).await?,
        rules: variants::rules(db, inputs.corpus).await?,
        earlier_terms: terms::known_terms(db, inputs.corpus, inputs.budget).await?,
    };
    let is_outdated = !counts.is_current(inputs.documents, inputs.settings, &history)?;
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
    Ok(Counted {
        candidates,
        history,
        cache,
    })
}

/// Scores the candidates. With the result comes the cache that can keep its measures.
pub(super) async fn rank<'a>(
    db: &mut Database,
    inputs: TextInputs<'a>,
    counted: &mut Counted<'_>,
    progress: &dyn Progress,
) -> Result<(Arc<Extraction>, Vec<ThesaurusUse>, MeasuresCache<'a>)> {
    let (corpus, settings, budget) = (inputs.corpus, inputs.settings, inputs.budget);
    let candidates = &counted.candidates;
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
    progress.stage("Scoring", None);
    let (mut used, thesauri) = thesauri::fetch_for_terms(db, corpus, candidates, settings).await?;
    let mut cache = MeasuresCache::new(corpus, candidates, settings, &used)?;
    let stored = match versions::get(db, corpus, None).await? {
        Some(latest) => cache.load(db, latest.id, budget).await?,
        None => None,
    };
    let measures = match stored {
        Some(measures) => measures,
        None => candidates.measure(&*counted.cache.text(db, &NoProgress).await?, settings)?,
    };
    let ranking = Arc::new(candidates.rank(settings, thesauri, measures)?);
    thesauri::count_coverage(&mut used, &ranking);
    Ok((ranking, used, cache))
}

/// Ranks the documents and publishes the ranking as a version.
pub(super) async fn publish(
    db: &mut Database,
    corpus: &Corpus,
    documents: &CountedDocuments,
    settings: &Settings,
    options: &RefreshOptions,
    run_id: RunId,
    progress: &dyn Progress,
) -> Result<PublishSummary> {
    let inputs = TextInputs {
        corpus,
        documents: &documents.ids,
        settings,
        budget: &apply_budget(options.memory),
        saves: true,
    };
    loop {
        let index_inputs = IndexInputs::read(db, corpus, documents, settings).await?;
        let mut counted = count(db, inputs, progress).await?;
        let (ranking, thesauri, measures) = rank(db, inputs, &mut counted, progress).await?;
        let history = counted.history;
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
        // The version needs no subjects, and its writing often waits for the server.
        let text = (counted.cache, db.config.clone());
        let index = NewIndex::find(text, counted.candidates, index_inputs, settings);
        let write = async {
            let published = store::publish(db, corpus, &new).await?;
            if let Some(published) = &published {
                regrouping::warn_of_changes(db, corpus, &published.regrouped, progress).await?;
                progress.stage("Writing the cache", None);
                (measures.save(db, published.id, ranking.clone(), progress)).await?;
            }
            progress.stage("Finding the documents' subjects", None);
            Ok::<_, Error>(published)
        };
        let (index, published) = tokio::join!(index, write);
        // Optimistic concurrency: rank again if a verdict given meanwhile causes a conflict.
        if let Some(published) = published? {
            new_index::save(db, corpus, documents, index, progress).await;
            return Ok(PublishSummary {
                version: published.number,
                documents: documents.ids.len(),
                candidates: ranking.candidates.len(),
                terms: ranking.terms.len(),
                min_frequency: settings.effective_min_frequency(),
                learned_from: ranking
                    .score_model
                    .as_ref()
                    .map_or(0, |model| model.learned_from),
                thesauri,
            });
        }
    }
}
