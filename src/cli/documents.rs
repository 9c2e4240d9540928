//! The `documents` commands.

use anyhow::Result;
use clap::Subcommand;

use super::{App, Status};
use crate::jobs::{count, removal};

#[derive(Subcommand)]
pub(super) enum Change {
    /// Delete documents, with their copies and every quotation; no refresh loads them again
    Remove {
        /// Their keys, as `termbase documents` shows them
        #[arg(required = true, value_name = "DOCUMENT")]
        keys: Vec<String>,
    },
    /// Let the next refresh load removed documents again
    Restore {
        #[arg(required = true, value_name = "DOCUMENT")]
        keys: Vec<String>,
    },
}

pub(super) async fn run(app: &App, change: Option<Change>) -> Result<Status> {
    let (mut store, corpus) = app.corpus().await?;
    match change {
        None => {
            let brief = ["document", "published", "tokens", "title"];
            return app.print(&store.list_documents(&corpus).await?, &brief);
        }
        Some(Change::Remove { keys }) => {
            removal::remove_documents(&mut store, &corpus, &keys).await?;
            tell_removed(app, keys.len());
        }
        Some(Change::Restore { keys }) => {
            removal::restore_documents(&mut store, &corpus, &keys).await?;
            app.terminal
                .note("The next refresh loads them, if a source still has them.");
        }
    }
    Ok(Status::Done)
}

pub(super) fn tell_removed(app: &App, documents: usize) {
    app.terminal.note(&format!(
        "Removed {}, text and all. `termbase refresh` ranks the rest; earlier versions keep their \
         terms and context words until they expire or `termbase versions remove` deletes them.",
        count(documents, "document")
    ));
}
