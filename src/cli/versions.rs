//! The `versions`, `diff` and `history` commands.

use anyhow::Result;
use clap::{Args, Subcommand};

use super::commands::name;
use super::terms::Limit;
use super::{App, Status};
use crate::jobs::{lookup, versions};

#[derive(Subcommand)]
pub(super) enum Change {
    /// Name a version, which keeps it from expiring
    Label {
        /// Its number, label or date
        version: String,
        #[arg(value_parser = name)]
        label: String,
    },
    /// Take a version's label away, so that it can expire
    Unlabel { version: String },
    /// Delete a version now
    Remove { version: String },
}

pub(super) async fn run(app: &App, change: Option<Change>) -> Result<Status> {
    let (mut store, corpus) = app.corpus().await?;
    if let Some(change) = &change {
        let (Change::Label { version, .. }
        | Change::Unlabel { version }
        | Change::Remove { version }) = change;
        let version = lookup::version(&mut store, &corpus, Some(version)).await?;
        match change {
            Change::Label { label, .. } => {
                versions::label(&mut store, &corpus, &version, Some(label)).await?
            }
            Change::Unlabel { .. } => versions::label(&mut store, &corpus, &version, None).await?,
            Change::Remove { .. } => versions::remove(&mut store, &corpus, version.number).await?,
        }
    }
    let brief = [
        "version",
        "label",
        "created_at",
        "documents",
        "tokens",
        "terms",
        "has_detail",
    ];
    app.print(&store.list_versions(&corpus).await?, &brief)
}

#[derive(Args)]
pub(super) struct DiffArgs {
    /// The earlier version: a number, label or date [default: the one before --to]
    #[arg(long, value_name = "V")]
    from: Option<String>,
    /// The later version [default: latest]
    #[arg(long, value_name = "V")]
    to: Option<String>,
    #[command(flatten)]
    limit: Limit,
}

impl DiffArgs {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        let (mut store, corpus) = app.corpus().await?;
        let (from, to) = versions::pair(
            &mut store,
            &corpus,
            self.from.as_deref(),
            self.to.as_deref(),
        )
        .await?;
        let mut listing = store
            .list_changes(&corpus, from, to, self.limit.for_sql())
            .await?;
        // The last column is the size of the row's kind of change.
        listing.columns.pop();
        let mut totals: Vec<String> = (listing.rows.iter_mut())
            .filter_map(|row| Some(format!("{} {}", row.pop()?, row[2].as_str()?)))
            .collect();
        totals.dedup();
        app.print(
            &listing,
            &[
                "change",
                "term",
                "old_rank",
                "new_rank",
                "old_score",
                "new_score",
            ],
        )?;
        let totals = if totals.is_empty() {
            "no term moved".into()
        } else {
            totals.join(", ")
        };
        let shown = self
            .limit
            .rows()
            .map(|rows| format!(" Up to {rows} of each kind are listed; --all gives all."));
        (app.terminal).note(&format!(
            "From version {from} to {to}: {totals}.{}",
            shown.unwrap_or_default()
        ));
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub(super) struct HistoryArgs {
    /// The term, in any spelling
    #[arg(required = true, value_name = "TERM")]
    words: Vec<String>,
}

impl HistoryArgs {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        let (mut store, corpus) = app.corpus().await?;
        let ranks = versions::ranks(&mut store, &corpus, self.words.join(" ")).await?;
        app.print(
            &ranks,
            &[
                "version",
                "label",
                "created_at",
                "rank",
                "score",
                "frequency",
            ],
        )
    }
}
