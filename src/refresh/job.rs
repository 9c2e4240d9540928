//! A refresh: read the sources again, publish a version if any input of the ranking has changed,
//! expire old versions, and log the run.

use super::cache::TextInputs;
use super::finish::finish;
use super::options::RefreshOptions;
use super::ranking::{self, PublishSummary};
use super::reindex::reindex_if_outdated;
use super::store::{self, RunCounts, RunOutcome};
use super::{freshness, regrouping};
use crate::corpus::{self, Corpus};
use crate::db::{Database, RunId};
use crate::entries;
use crate::error::{Result, bail};
use crate::ingest::{self, IngestReport};
use crate::message::pluralise;
use crate::progress::Progress;
use crate::{alignment, harvest, placement, review, thesauri, versions};

pub(crate) enum RefreshOutcome {
    Published(PublishSummary),
    Unchanged(i32),
    /// Nothing is known to have changed, but a source could not be read.
    Unreachable(i32),
    /// Nothing is known to have changed, but a harvest did not finish.
    HarvestFailed(i32),
    /// Another refresh of this corpus is running.
    Busy,
}

/// Refreshes a corpus under its refresh lock, and logs the run.
pub(crate) async fn refresh(
    db: &mut Database,
    corpus: &Corpus,
    options: &RefreshOptions,
    progress: &dyn Progress,
) -> Result<(IngestReport, RefreshOutcome)> {
    // Validate the settings first, so that a mistyped flag is not logged as a failed run.
    corpus::settings_with(db, corpus, &options.overrides).await?;
    let logged = async |db: &mut Database| {
        let run_id = store::begin_run(db, corpus, &ingest::machine_name()).await?;
        let mut report = IngestReport::default();
        let outcome = attempt(db, corpus, options, run_id, &mut report, progress).await;
        // If the connection is gone, the run shows as interrupted, or as published if it got so far.
        let _ = log(db, run_id, [&options.just_read, &report], &outcome).await;
        Ok((report, outcome?))
    };
    if let Some(done) = corpus::try_with_refresh_lock(db, corpus, logged).await? {
        return Ok(done);
    }
    store::log_busy(db, corpus, &ingest::machine_name()).await?;
    if !options.overrides.is_empty() {
        bail!(
            Busy,
            "{}, so the settings were not applied; try again later",
            corpus::busy_message(corpus)
        );
    }
    Ok((IngestReport::default(), RefreshOutcome::Busy))
}

async fn attempt(
    db: &mut Database,
    corpus: &Corpus,
    options: &RefreshOptions,
    run_id: RunId,
    report: &mut IngestReport,
    progress: &dyn Progress,
) -> Result<RefreshOutcome> {
    store::discard_unpublished(db, corpus).await?;
    let regrouped = review::regroup_verdicts(db, corpus).await?;
    regrouping::warn_of_changes(db, corpus, &regrouped, progress).await?;
    entries::sync_corpus(db, corpus).await?;
    *report = ingest::reread_sources(db, corpus, &options.just_read.walked, progress).await?;
    harvest::harvest_sources(db, corpus, &options.just_read.walked, report, progress).await?;
    // After the harvest, whose first records may have decided the corpus's language.
    let settings = corpus::settings_with(db, corpus, &options.overrides).await?;
    if options.retag {
        ingest::retag(db, corpus, progress).await?;
    }
    thesauri::update(db, corpus, progress).await?;
    let documents = ingest::counted_documents(db, corpus).await?;
    let settings = settings.for_tokens(documents.tokens);
    let inputs = TextInputs {
        corpus,
        documents: &documents,
        settings: &settings,
        budget: &ranking::apply_budget(options.memory),
        saves: true,
    };
    let outcome = match versions::get(db, corpus, None).await? {
        Some(latest)
            if !options.force
                && freshness::is_current(db, corpus, &latest, &documents, &settings).await? =>
        {
            reindex_if_outdated(db, inputs, progress).await?;
            if report.failed_harvests > 0 {
                return Ok(RefreshOutcome::HarvestFailed(latest.number));
            }
            if !report.unreachable.is_empty() {
                return Ok(RefreshOutcome::Unreachable(latest.number));
            }
            corpus::change_overrides(db, corpus, &options.overrides, &[]).await?;
            RefreshOutcome::Unchanged(latest.number)
        }
        _ => {
            if let mistagged @ 1.. = ingest::count_mistagged(db, corpus).await? {
                progress.warn(&format!(
                    "{}: another tagger tagged {}; `termbase refresh --retag` makes them alike",
                    corpus.name,
                    pluralise(mistagged, "document")
                ));
            }
            let published = ranking::publish(db, inputs, options, run_id, progress);
            RefreshOutcome::Published(published.await?)
        }
    };
    alignment::align_in_refresh(db, corpus, progress).await;
    placement::suggest_for_gaps(db, corpus, progress).await;
    finish(db, corpus, &documents, progress).await;
    Ok(outcome)
}

async fn log(
    db: &mut Database,
    run_id: RunId,
    reports: [&IngestReport; 2],
    outcome: &Result<RefreshOutcome>,
) -> Result<()> {
    let sum = |get: fn(&IngestReport) -> usize| reports.into_iter().map(get).sum();
    let counts = RunCounts {
        files_read: sum(|report| report.files),
        documents_loaded: sum(|report| report.documents),
        files_dropped: sum(|report| report.pruned),
        files_skipped: sum(|report| report.skipped),
    };
    let mut problems = reports.map(|report| report.unreachable.as_slice()).concat();
    let (result, version) = match outcome {
        Ok(RefreshOutcome::Published(summary)) => (RunOutcome::Published, Some(summary.version)),
        Ok(RefreshOutcome::Unchanged(version)) => (RunOutcome::Unchanged, Some(*version)),
        Ok(
            RefreshOutcome::Unreachable(_)
            | RefreshOutcome::HarvestFailed(_)
            | RefreshOutcome::Busy,
        ) => (RunOutcome::Failed, None),
        Err(error) => {
            problems.push(format!("{error:#}"));
            (RunOutcome::Failed, None)
        }
    };
    let problem = Some(problems.join("; ")).filter(|problem| !problem.is_empty());
    Ok((store::finish_run(db, run_id, result, version, &counts, problem.as_deref())).await?)
}
