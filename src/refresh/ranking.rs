//! Ranks a corpus's stored documents, and publishes the result.

use std::sync::Arc;

use termbase_extract::{
    CandidateSet, CorpusHistory, Extraction, MemoryBudget, MemorySize, Settings,
};

use super::cache::{self, MeasuresCache};
use super::freshness::{documents_digest, input_verdicts_digest};
use super::new_index::NewIndex;
use super::options::RefreshOptions;
use super::regrouping;
use super::store::{self, NewVersion};
use crate::corpus::Corpus;
use crate::db::{Database, RunId};
use crate::error::Result;
use crate::ingest::CountedDocuments;
use crate::progress::Progress;
use crate::subjects::IndexInputs;
use crate::thesauri::{self, ThesaurusUse};
use crate::{allocator, terms, variants, versions};

/// A ranking, with what it took from the database besides the documents.
pub(crate) struct RankingResult {
    pub ranking: Arc<Extraction>,
    pub history: CorpusHistory,
    pub thesauri: Vec<ThesaurusUse>,
}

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

/// Reads the documents and counts their candidates. If `saves`, it brings the cache up to date.
pub(super) async fn count(
    db: &mut Database,
    corpus: &Corpus,
    documents: &CountedDocuments,
    (settings, budget): (&Settings, &MemoryBudget),
    saves: bool,
    progress: &dyn Progress,
) -> Result<(CandidateSet, CorpusHistory)> {
    let cached = cache::indexed_text(db, corpus, &documents.ids, (settings, budget), progress);
    let cached = cached.await?;
    progress.stage("Reading the verdicts and earlier terms", None);
    let history = CorpusHistory {
        verdicts: terms::current_verdicts(db, corpus).await?,
        rules: variants::rules(db, corpus).await?,
        earlier_terms: terms::known_terms(db, corpus, budget).await?,
    };
    progress.stage("Counting", None);
    let (text, settings) = (cached.text.clone(), settings.clone());
    let counted = tokio::task::spawn_blocking(move || {
        Ok((CandidateSet::count(text, &settings, &history)?, history))
    });
    if saves {
        cached.save(db, progress).await;
    }
    counted.await?
}

/// Scores the candidates. With the result comes the cache that can keep its measures.
pub(super) async fn rank<'a>(
    db: &mut Database,
    corpus: &'a Corpus,
    (candidates, history): (CandidateSet, CorpusHistory),
    (settings, budget): (&Settings, &MemoryBudget),
    progress: &dyn Progress,
) -> Result<(RankingResult, MeasuresCache<'a>)> {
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
    let (mut used, thesauri) = thesauri::fetch_for_terms(db, corpus, &candidates, settings).await?;
    let mut cache = MeasuresCache::new(corpus, &candidates, settings, &used)?;
    let measures = match versions::get(db, corpus, None).await? {
        Some(latest) => cache.load(db, latest.id, budget).await?,
        None => None,
    };
    let ranking = Arc::new(candidates.rank(settings, thesauri, measures)?);
    thesauri::count_coverage(&mut used, &ranking);
    let result = RankingResult {
        ranking,
        history,
        thesauri: used,
    };
    Ok((result, cache))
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
    let budget = &apply_budget(options.memory);
    loop {
        let inputs = IndexInputs::read(db, corpus, documents, settings).await?;
        let counted = count(db, corpus, documents, (settings, budget), true, progress).await?;
        let index = NewIndex::find(&counted.0, inputs, settings, progress)?;
        let (ranked, cache) = rank(db, corpus, counted, (settings, budget), progress).await?;
        let RankingResult {
            ranking,
            history,
            thesauri,
        } = ranked;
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
            index.save(db, corpus, documents, progress).await;
            progress.stage("Writing the cache", None);
            (cache.save(db, published.id, ranking.clone(), progress)).await?;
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
