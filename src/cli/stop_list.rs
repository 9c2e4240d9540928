//! The `stop-list` commands.

use anyhow::Result;
use clap::Subcommand;
use serde_json::json;

use super::terms::Limit;
use super::{App, Status};
use crate::jobs::{count, stop_list};
use crate::store::Listing;

pub(super) const EXAMPLES: &str = "\
Examples:
  termbase stop-list
  termbase stop-list suggest
  termbase stop-list add recent important
  termbase stop-list remove year";

#[derive(Subcommand)]
pub(super) enum Change {
    /// Keep the terms that hold these words out of later versions
    Add {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// Let such terms in again
    Remove {
        #[arg(required = true, value_name = "WORD")]
        words: Vec<String>,
    },
    /// List words of rejected terms, and frequent everyday words, that no accepted term holds
    Suggest(Limit),
}

pub(super) async fn run(app: &App, change: Option<Change>) -> Result<Status> {
    let (mut store, corpus) = app.corpus().await?;
    match change {
        Some(Change::Add { words }) => {
            stop_list::add(&mut store, &corpus, &words, &app.terminal).await?
        }
        Some(Change::Remove { words }) => stop_list::remove(&mut store, &corpus, &words).await?,
        Some(Change::Suggest(limit)) => {
            let suggestions = stop_list::suggest(&mut store, &corpus).await?.into_iter();
            let rows = (suggestions.take(limit.rows().unwrap_or(usize::MAX))).map(|it| {
                vec![
                    json!(it.word),
                    json!(it.reason),
                    json!(it.rejected),
                    json!(it.terms),
                    json!(it.example),
                ]
            });
            let columns = ["word", "reason", "rejected", "terms", "example"];
            return app.print(&Listing::new(&columns, rows), &columns);
        }
        None => {
            let words = stop_list::words(&mut store, &corpus).await?.into_iter();
            return app.print(
                &Listing::new(&["word"], words.map(|word| vec![word.into()])),
                &["word"],
            );
        }
    }
    let words = count(stop_list::words(&mut store, &corpus).await?.len(), "word");
    app.terminal.note(&format!(
        "{}: the stop-list has {words}; the next refresh uses it.",
        corpus.name
    ));
    Ok(Status::Done)
}
