//! Publishes a new version when the documents, the settings, the thesauri or the steering
//! verdicts have changed.

use anyhow::{Result, bail};

use super::ingest::{self, Report};
use super::{Progress, Usage, passages, thesauri};
use crate::extract::{
    self, Candidates, Choices, Indexer, Judgements, Ranking, Settings, steering_verdicts,
};
use crate::store::{Corpus, Counted, NewVersion, Store, ThesaurusUse, Version};

pub(crate) enum Outcome {
    Published(Summary),
    Unchanged(i32),
    /// Another refresh of this corpus is running.
    Busy,
}

pub(crate) struct Summary {
    pub version: i32,
    pub documents: usize,
    pub candidates: usize,
    pub terms: usize,
    pub min_frequency: u32,
    pub thesauri: Vec<ThesaurusUse>,
}

/// A ranking, with what it took from the database besides the documents.
pub(crate) struct Ranked {
    pub ranking: Ranking,
    pub judgements: Judgements,
    pub thesauri: Vec<ThesaurusUse>,
}

/// The corpus's settings, were it to adopt `choices`.
pub(crate) async fn settings(
    store: &mut Store,
    corpus: &Corpus,
    choices: &Choices,
) -> Result<Settings> {
    let mut all = store.choices(corpus).await?;
    all.extend(choices.clone());
    Ok(Settings::resolve(&all).map_err(|error| Usage(error.to_string()))?)
}

/// Reads the sources again, except those that an ingest has `just_read`, and ranks if need be.
pub(crate) async fn refresh(
    store: &mut Store,
    corpus: &Corpus,
    choices: &Choices,
    force: bool,
    just_read: &Report,
    progress: &dyn Progress,
) -> Result<(Report, Outcome)> {
    let work = async |store: &mut Store| {
        let settings = settings(store, corpus, choices).await?;
        store.discard_unpublished(corpus).await?;
        let report = ingest::reread(store, corpus, &just_read.walked, progress).await?;
        let documents = store.counted_documents(corpus).await?;
        let outcome = match store.version(corpus, None).await? {
            Some(latest)
                if !force && is_current(store, corpus, &latest, &documents, &settings).await? =>
            {
                if !choices.is_empty() {
                    store.change_choices(corpus, choices, &[]).await?;
                }
                Outcome::Unchanged(latest.number)
            }
            _ => Outcome::Published(
                publish(store, corpus, &documents, &settings, choices, progress).await?,
            ),
        };
        // The version stands whatever happens now, and the next refresh sweeps again.
        if let Err(error) = store.sweep_documents(corpus, &documents.ids).await {
            progress.warn(&format!("replaced documents were not deleted: {error}"));
        }
        Ok((report, outcome))
    };
    match exclusively(store, corpus, work).await? {
        Some(done) => Ok(done),
        None if choices.is_empty() => Ok((Report::default(), Outcome::Busy)),
        None => bail!(
            "{}, so the settings were not applied; try again later",
            busy(corpus)
        ),
    }
}

/// Ranks the stored documents with `choices`, and keeps nothing.
pub(crate) async fn dry_run(
    store: &mut Store,
    corpus: &Corpus,
    choices: &Choices,
    progress: &dyn Progress,
) -> Result<Ranked> {
    let work = async |store: &mut Store| {
        let settings = settings(store, corpus, choices).await?;
        let documents = store.counted_documents(corpus).await?;
        rank(store, corpus, &documents, &settings, progress).await
    };
    match exclusively(store, corpus, work).await? {
        Some(ranking) => Ok(ranking),
        None => bail!("{}; try again later", busy(corpus)),
    }
}

pub(crate) fn busy(corpus: &Corpus) -> String {
    format!("\"{}\" is already being refreshed", corpus.name)
}

/// Does `work` under the corpus's refresh lock; `None` when another refresh has it.
async fn exclusively<T>(
    store: &mut Store,
    corpus: &Corpus,
    work: impl AsyncFnOnce(&mut Store) -> Result<T>,
) -> Result<Option<T>> {
    if !store.lock_for_refresh(corpus.id).await? {
        return Ok(None);
    }
    let done = work(store).await;
    // If this fails, the connection is gone and has taken the lock with it.
    let _ = store.unlock_after_refresh(corpus.id).await;
    done.map(Some)
}

async fn is_current(
    store: &mut Store,
    corpus: &Corpus,
    latest: &Version,
    documents: &Counted,
    settings: &Settings,
) -> Result<bool> {
    if latest.settings.0 != *settings || latest.documents_digest != documents_digest(documents) {
        return Ok(false);
    }
    let used = latest
        .thesauri
        .iter()
        .map(|used| (&used.name, &used.digest));
    let attached = store.thesauri(corpus).await?;
    if used.ne(attached.iter().map(|now| (&now.name, &now.digest))) {
        return Ok(false);
    }
    let judged = store.judged_terms(corpus, latest).await?;
    let judged = (judged.iter()).map(|j| {
        (
            j.term.as_str(),
            j.accepted,
            j.c_rank as u32,
            j.nc_rank as u32,
        )
    });
    let steering = steering_verdicts(judged, latest.terms as usize, settings);
    Ok(latest.verdicts_digest == verdicts_digest(&steering))
}

async fn rank(
    store: &mut Store,
    corpus: &Corpus,
    documents: &Counted,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Ranked> {
    let judgements = store.judgements(corpus).await?;
    let indexer = Indexer::new(settings.clone());
    let indexer = passages::fold(
        store,
        corpus,
        &documents.ids,
        progress,
        indexer,
        Indexer::add,
    );
    let indexed = indexer.await?.finish();
    progress.stage("Ranking", None);
    let candidates = Candidates::count(indexed, settings);
    let (mut used, thesauri) =
        thesauri::fetch(store, corpus, &candidates.texts(), settings).await?;
    let ranking = extract::rank(candidates, settings, &judgements, thesauri);
    thesauri::count_coverage(&mut used, &ranking);
    Ok(Ranked {
        ranking,
        judgements,
        thesauri: used,
    })
}

async fn publish(
    store: &mut Store,
    corpus: &Corpus,
    documents: &Counted,
    settings: &Settings,
    choices: &Choices,
    progress: &dyn Progress,
) -> Result<Summary> {
    let Ranked {
        ranking,
        judgements,
        thesauri,
    } = rank(store, corpus, documents, settings, progress).await?;
    let judged = ranking.terms.iter().filter_map(|term| {
        let text = ranking.candidates[term.candidate].text.as_str();
        Some((text, *judgements.0.get(text)?, term.ranks.c, term.ranks.nc))
    });
    let steering = steering_verdicts(judged, ranking.terms.len(), settings);
    progress.stage("Writing the version", None);
    let new = NewVersion {
        ranking: &ranking,
        settings,
        choices,
        thesauri: &thesauri,
        documents,
        documents_digest: &documents_digest(documents),
        verdicts_digest: &verdicts_digest(&steering),
    };
    Ok(Summary {
        version: store.publish(corpus, &new).await?,
        documents: documents.ids.len(),
        candidates: ranking.candidates.len(),
        terms: ranking.terms.len(),
        min_frequency: settings.min_frequency,
        thesauri,
    })
}

fn documents_digest(documents: &Counted) -> [u8; 32] {
    let bytes: Vec<u8> = documents
        .ids
        .iter()
        .flat_map(|id| id.to_le_bytes())
        .collect();
    blake3::hash(&bytes).into()
}

fn verdicts_digest(steering: &[(&str, bool)]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for &(term, accepted) in steering {
        hasher.update(term.as_bytes()).update(&[0, accepted.into()]);
    }
    hasher.finalize().into()
}
