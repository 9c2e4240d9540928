//! The `run` and `refresh` commands.

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;
use termbase_extract::MemorySize;

use super::app::{App, ExitStatus};
use super::args::LimitArgs;
use super::ingest::load::{IngestArgs, corpus_name, print_report};
use super::ingest::reading::{LanguageArg, TaggerArg};
use super::settings::flags::SettingsArgs;
use super::terms::list;
use crate::corpus::{self, Corpus};
use crate::db::{Database, Listing};
use crate::ingest::{self, IngestReport};
use crate::message::pluralise;
use crate::progress::Progress;
use crate::refresh::{self, RefreshOptions, RefreshOutcome};
use crate::terms::TermQuery;
use crate::versions;

#[derive(Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    ingest: IngestArgs,
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    memory: MemoryArg,
}

#[derive(Args)]
pub(crate) struct MemoryArg {
    /// The memory that ranking may use; the rest goes to temporary files
    #[arg(long, value_name = "SIZE", env = "TERMBASE_MEMORY", default_value_t)]
    pub memory: MemorySize,
}

#[derive(Args)]
pub(crate) struct RefreshArgs {
    /// Publish a version even if nothing changed
    #[arg(long)]
    force: bool,
    /// Rank the documents already loaded and print the best terms, but keep nothing
    #[arg(long, conflicts_with_all = ["force", "tagger", "language"])]
    dry_run: bool,
    /// Tag again, from the stored text, the documents that another tagger tagged
    #[arg(long, conflicts_with = "dry_run")]
    retag: bool,
    #[command(flatten)]
    language: LanguageArg,
    #[command(flatten)]
    tagger: TaggerArg,
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    memory: MemoryArg,
}

impl RunArgs {
    pub(super) async fn run(self, app: &App) -> Result<ExitStatus> {
        let (request, overrides) = (self.ingest.request(app)?, self.settings.overrides()?);
        let service = self.ingest.service.service()?;
        let name = app
            .global
            .corpus
            .clone()
            .map_or_else(|| corpus_name(&request, service.as_ref()), Ok)?;
        let options = RefreshOptions {
            overrides,
            memory: self.memory.memory,
            ..RefreshOptions::default()
        };
        let mut db = app.db_or_create().await?;
        let mut loaded = ExitStatus::Done;
        let on_loaded = |report: &_| loaded = print_report(app, &name, report);
        let (corpus, report, outcome) = refresh::run(
            &mut db,
            &name,
            &request,
            service.as_ref(),
            options,
            &app.terminal,
            on_loaded,
        )
        .await?;
        let refreshed = print_outcome(app, &corpus, &report, outcome);
        if let Some(version) = versions::get(&mut db, &corpus, None).await? {
            let query = TermQuery::default();
            list::print(app, &mut db, &corpus, &version, query, &self.limit).await?;
        }
        Ok(loaded.max(refreshed))
    }
}

impl RefreshArgs {
    pub(super) async fn run(self, app: &App) -> Result<ExitStatus> {
        let options = RefreshOptions {
            overrides: self.settings.overrides()?,
            force: self.force,
            retag: self.retag,
            memory: self.memory.memory,
            ..RefreshOptions::default()
        };
        if self.dry_run {
            return self.try_settings(app, &options).await;
        }
        let (tagger, language) = (self.tagger.choice()?, self.language.choice()?);
        if app.global.corpus.is_some()
            || !options.overrides.is_empty()
            || tagger.is_some()
            || language.is_some()
        {
            let (mut db, corpus) = app.corpus().await?;
            if let Some(choice) = &language {
                ingest::select_language(&mut db, &corpus, choice).await?;
            }
            ingest::select_tagger(&mut db, &corpus, tagger.as_ref()).await?;
            return refresh_one(app, &mut db, &corpus, &options).await;
        }
        let mut worst = ExitStatus::Done;
        for corpus in corpus::all_or_fail(&mut app.db().await?).await? {
            // Each corpus gets a new connection, since a failure may have broken the last one.
            let done = async {
                let mut db = app.db().await?;
                refresh_one(app, &mut db, &corpus, &options).await
            };
            let done = done.await.with_context(|| corpus.name.clone());
            worst = worst.max(done.unwrap_or_else(|error| app.fail(&error)));
        }
        Ok(worst)
    }

    async fn try_settings(&self, app: &App, options: &RefreshOptions) -> Result<ExitStatus> {
        let (mut db, corpus) = app.corpus().await?;
        let ranking = refresh::dry_run(&mut db, &corpus, options, &app.terminal).await?;
        app.terminal.note(&format!(
            "{}: a refresh would find {} among {}. Nothing was kept.",
            corpus.name,
            pluralise(ranking.terms.len(), "term"),
            pluralise(ranking.candidates.len(), "candidate")
        ));
        let mut terms: Vec<_> = (ranking.terms.iter())
            .map(|term| (term, &ranking.candidates[term.candidate]))
            .filter(|(_, candidate)| candidate.verdict.and_then(|d| d.accepted) != Some(false))
            .collect();
        terms.sort_unstable_by_key(|(term, _)| term.ranks.score);
        terms.truncate(self.limit.rows().unwrap_or(usize::MAX));
        let rows = terms.into_iter().map(|(term, candidate)| {
            vec![
                json!(*candidate.text),
                json!(candidate.frequency),
                json!(candidate.c_value()),
                json!(term.nc_value),
                json!(term.snc_value()),
                json!(term.score()),
                json!(term.ranks.score),
            ]
        });
        let columns = [
            "term",
            "frequency",
            "c_value",
            "nc_value",
            "snc_value",
            "score",
            "rank",
        ];
        let listing = Listing::new(&columns, rows);
        app.print(&listing, &["rank", "term", "score", "frequency", "c_value"])
    }
}

async fn refresh_one(
    app: &App,
    db: &mut Database,
    corpus: &Corpus,
    options: &RefreshOptions,
) -> Result<ExitStatus> {
    let (report, outcome) = refresh::refresh(db, corpus, options, &app.terminal).await?;
    Ok(print_outcome(app, corpus, &report, outcome))
}

fn print_outcome(
    app: &App,
    corpus: &Corpus,
    report: &IngestReport,
    outcome: RefreshOutcome,
) -> ExitStatus {
    let status = print_report(app, &corpus.name, report);
    match refresh::announce(corpus, &outcome, &app.terminal) {
        Ok(()) => status,
        Err(error) => app.fail(&error.into()),
    }
}
