//! The `sources` commands.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Subcommand};

use super::{App, Status, documents};
use crate::jobs::{count, relocation, removal};

#[derive(Subcommand)]
pub(super) enum Change {
    /// Follow a source that has moved, also from another machine to this one
    Move {
        #[command(flatten)]
        old: Place,
        /// Where it is now
        new: PathBuf,
    },
    /// Forget a source, and delete the documents that only it holds
    Remove(Place),
}

#[derive(Args)]
pub(super) struct Place {
    /// A source, or a folder that holds several
    path: PathBuf,
    /// The machine that it belongs to; needed only when several have that path
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
}

pub(super) async fn run(app: &App, change: Option<Change>) -> Result<Status> {
    let (mut store, corpus) = app.corpus().await?;
    match change {
        None => {
            let brief = ["source", "machine", "files", "skipped", "read_at"];
            return app.print(&store.list_sources(&corpus).await?, &brief);
        }
        Some(Change::Move { old, new }) => {
            let files = relocation::move_source(
                &mut store,
                &corpus,
                &old.path,
                old.machine.as_deref(),
                &new,
            )
            .await?;
            app.terminal.note(&format!(
                "Followed {} to {}.",
                count(files, "file"),
                new.display()
            ));
        }
        Some(Change::Remove(place)) => {
            let gone = removal::remove_source(
                &mut store,
                &corpus,
                &place.path,
                place.machine.as_deref(),
                &app.terminal,
            )
            .await?;
            documents::tell_removed(app, gone);
        }
    }
    Ok(Status::Done)
}
