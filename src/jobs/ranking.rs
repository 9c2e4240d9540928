//! Ranks a corpus's stored documents, and tells whether a version is still what that would give.

use anyhow::Result;

use super::{Progress, passages, thesauri};
use crate::extract::{
    self, Candidates, Choices, Indexer, Judgements, Ranking, Settings, steering_verdicts,
};
use crate::store::{Corpus, Counted, NewVersion, Store, ThesaurusUse, Version};

/// A ranking, with what it took from the database besides the documents.
pub(crate) struct Ranked {
    pub ranking: Ranking,
    pub judgements: Judgements,
    pub thesauri: Vec<ThesaurusUse>,
}

pub(crate) struct Summary {
    pub version: i32,
    pub documents: usize,
    pub candidates: usize,
    pub terms: usize,
    pub min_frequency: u32,
    pub thesauri: Vec<ThesaurusUse>,
}

pub(super) async fn is_current(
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

pub(super) async fn rank(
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

pub(super) async fn publish(
    store: &mut Store,
    corpus: &Corpus,
    documents: &Counted,
    settings: &Settings,
    choices: &Choices,
    run_id: i64,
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
        run_id,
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
