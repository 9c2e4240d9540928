//! The `queue` command.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::commands::name;
use super::terms::Limit;
use super::{App, Status};
use crate::jobs::{lookup, queue};
use crate::store::Listing;

#[derive(Args)]
pub(super) struct QueueArgs {
    /// List what this reviewer has not judged, though others may have [default: what nobody has]
    #[arg(long, value_name = "NAME", value_parser = name)]
    reviewer: Option<String>,
    #[command(flatten)]
    limit: Limit,
}

impl QueueArgs {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        let (mut store, corpus) = app.corpus().await?;
        let latest = lookup::version(&mut store, &corpus, None).await?;
        let limit = self.limit.rows().unwrap_or(usize::MAX);
        let next = queue::next(
            &mut store,
            &corpus,
            &latest,
            self.reviewer.as_deref(),
            limit,
        )
        .await?;
        if next.is_empty() && limit > 0 {
            app.terminal.note("No term is left to review.");
        }
        let rows = next.into_iter().map(|(term, chance)| {
            vec![
                json!(term.term),
                json!(corpus.name),
                json!(latest.number),
                json!(term.term_id.to_string()),
                json!(chance),
                json!(term.score),
                json!(term.rank),
                json!(term.frequency),
                json!(term.c_value),
                json!(term.verdict),
            ]
        });
        let columns = [
            "term",
            "corpus",
            "version",
            "term_id",
            "chance",
            "score",
            "rank",
            "frequency",
            "c_value",
            "verdict",
        ];
        app.print(
            &Listing::new(&columns, rows),
            &["term", "chance", "rank", "frequency"],
        )
    }
}
