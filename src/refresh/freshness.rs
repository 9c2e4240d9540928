//! Tells whether a new ranking would differ from the latest version, by digests of its inputs.

use foldhash::HashMap;
use termbase_extract::{
    CorpusHistory, CurrentVerdict, Extraction, Settings, VariantRule, combine_verdicts,
    verdicts_that_affect_scores,
};
use termbase_text::{StringId, TermId};

use super::store;
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::ingest::CountedDocuments;
use crate::versions::Version;
use crate::{terms, thesauri, variants};

/// Whether `latest` was ranked from the current documents, settings, thesauri and verdicts.
pub(super) async fn is_current(
    db: &mut Database,
    corpus: &Corpus,
    latest: &Version,
    documents: &CountedDocuments,
    settings: &Settings,
) -> Result<bool> {
    if latest.settings.0 != *settings || latest.documents_digest != documents_digest(documents) {
        return Ok(false);
    }
    let used = latest
        .thesauri
        .iter()
        .map(|used| (&used.name, &used.digest));
    let attached = thesauri::all(db, corpus).await?;
    if used.ne(attached.iter().map(|now| (&now.name, &now.digest))) {
        return Ok(false);
    }
    if settings.merges_variants() {
        let verdicts = terms::current_verdicts(db, corpus).await?;
        let rules = variants::rules(db, corpus).await?;
        return Ok(latest.verdicts_digest == curation_digest(&verdicts, |it| it.term_id, &rules));
    }
    let judged = store::judged_terms(db, corpus, latest).await?;
    let judged = (judged.iter()).map(|j| {
        (
            j.term.as_str(),
            j.accepted,
            j.c_rank as u32,
            j.nc_rank as u32,
        )
    });
    let influential = verdicts_that_affect_scores(judged, latest.terms as usize, settings);
    Ok(latest.verdicts_digest == verdicts_digest(&influential))
}

pub(super) fn documents_digest(documents: &CountedDocuments) -> [u8; 32] {
    let bytes: Vec<u8> = documents
        .ids
        .iter()
        .flat_map(|id| id.to_le_bytes())
        .collect();
    blake3::hash(&bytes).into()
}

pub(super) fn verdicts_digest(influential: &[(&str, bool)]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for &(term, accepted) in influential {
        hasher.update(term.as_bytes()).update(&[0, accepted.into()]);
    }
    hasher.finalize().into()
}

/// Returns the digest that [`is_current`] will compute for this ranking, unless verdicts change.
pub(super) fn input_verdicts_digest(
    ranking: &Extraction,
    history: &CorpusHistory,
    settings: &Settings,
) -> [u8; 32] {
    if settings.merges_variants() {
        let mut merged_into = HashMap::default();
        for term in ranking.candidates.iter().filter(|a| a.verdict.is_some()) {
            let merged = term.variants().filter(|variant| variant.kind.is_merged());
            merged_into.extend(merged.map(|variant| (variant.id, term.id)));
        }
        let term_of = |current: &CurrentVerdict| {
            let id = StringId::of(&current.string);
            merged_into.get(&id).copied().unwrap_or(TermId::after(id))
        };
        return curation_digest(&history.verdicts, term_of, &history.rules);
    }
    let judged = ranking.terms.iter().filter_map(|term| {
        let candidate = &ranking.candidates[term.candidate];
        let accepted = candidate.verdict?.accepted?;
        Some((candidate.string(), accepted, term.ranks.c, term.ranks.nc))
    });
    verdicts_digest(&verdicts_that_affect_scores(
        judged,
        ranking.terms.len(),
        settings,
    ))
}

/// Hashes the rules and every term's verdict, since all affect a preset that learns from verdicts.
fn curation_digest(
    verdicts: &[CurrentVerdict],
    term_of: impl Fn(&CurrentVerdict) -> TermId,
    rules: &[VariantRule],
) -> [u8; 32] {
    let mut decisions = Vec::from_iter(combine_verdicts(verdicts, term_of));
    decisions.sort_unstable_by_key(|&(id, _)| id);
    let mut hasher = blake3::Hasher::new();
    // Rules are append-only, so their number identifies them.
    hasher.update(&(rules.len() as u64).to_le_bytes());
    for (id, decision) in decisions {
        let verdict = decision.accepted.map_or(2, u8::from);
        hasher
            .update(&id.get().to_le_bytes())
            .update(&[verdict, decision.is_personal.into()]);
    }
    hasher.finalize().into()
}
