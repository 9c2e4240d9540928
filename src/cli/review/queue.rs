//! The `queue` command.

use anyhow::Result;
use clap::Args;
use serde_json::json;

use crate::cli::app::{App, ExitStatus};
use crate::cli::areas::AreaArg;
use crate::cli::args::LimitArgs;
use crate::db::{Database, Listing};
use crate::names::check_name;
use crate::progress::Progress;
use crate::review::{self, NextTerm, QueueFilter, QueueScope};
use crate::versions::{self, Version};

#[derive(Args)]
pub(crate) struct QueueArgs {
    /// List what this reviewer has not judged, though others may have [default: what nobody has]
    #[arg(long, value_name = "NAME", value_parser = check_name)]
    reviewer: Option<String>,
    /// Only what others have judged, as a fair sample, and without their verdicts
    #[arg(long, requires = "reviewer")]
    judged_by_others: bool,
    #[command(flatten)]
    area: AreaArg,
    #[command(flatten)]
    limit: LimitArgs,
}

impl QueueArgs {
    pub(crate) async fn run(self, app: &App) -> Result<ExitStatus> {
        let (mut db, corpus) = app.corpus().await?;
        let limit = self.limit.rows().unwrap_or(usize::MAX);
        let scope = match self.reviewer.as_deref() {
            Some(reviewer) if self.judged_by_others => QueueScope::JudgedByOthers(reviewer),
            reviewer => reviewer.into(),
        };
        let choose = async |db: &mut Database, latest: &Version| {
            let among = self.area.terms(db, &corpus).await?;
            let filter = QueueFilter {
                scope,
                among: among.as_deref(),
            };
            review::next_terms(db, &corpus, latest, &Default::default(), filter, limit).await
        };
        let (latest, next) = versions::with_latest_version(&mut db, &corpus, choose).await?;
        if next.is_empty() && limit > 0 {
            app.terminal.note("No term is left to review.");
        }
        // Hide the score and rank from a blind review, since others' verdicts influence them.
        let shows_all = !self.judged_by_others;
        let rows = next.into_iter().map(
            |NextTerm {
                 term,
                 verdict,
                 chance,
             }| {
                vec![
                    json!(term.term),
                    json!(corpus.name),
                    json!(latest.number),
                    json!(term.term_id.to_string()),
                    json!(chance),
                    json!(shows_all.then_some(term.score)),
                    json!(shows_all.then_some(term.rank)),
                    json!(term.frequency),
                    json!(term.c_value),
                    json!(verdict.filter(|_| shows_all)),
                ]
            },
        );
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
        let table_columns = [
            "term",
            "chance",
            if shows_all { "rank" } else { "c_value" },
            "frequency",
        ];
        app.print(&Listing::new(&columns, rows), &table_columns)
    }
}
