//! The `corpora` commands.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail, ensure};
use clap::Subcommand;

use super::commands::name;
use super::{App, Status};
use crate::jobs::{count, lookup, removal};

#[derive(Subcommand)]
pub(super) enum Change {
    /// Give a corpus another name
    Rename {
        old: String,
        #[arg(value_parser = name)]
        new: String,
    },
    /// Delete a corpus, with its documents, versions and verdicts
    Drop {
        name: String,
        /// Delete its verdicts without asking
        #[arg(long, short)]
        yes: bool,
    },
}

pub(super) async fn run(app: &App, change: Option<Change>) -> Result<Status> {
    let mut store = app.store().await?;
    match change {
        None => {
            let brief = [
                "corpus",
                "documents",
                "tokens",
                "latest_version",
                "terms",
                "refreshed_at",
            ];
            return app.print(&store.list_corpora().await?, &brief);
        }
        Some(Change::Rename { old, new }) => {
            let corpus = lookup::corpus(&mut store, Some(&old)).await?;
            ensure!(
                store.rename_corpus(&corpus, &new).await?,
                "there is a corpus \"{new}\" already"
            );
            app.terminal.note(&format!("\"{old}\" is now \"{new}\"."));
        }
        Some(Change::Drop { name, yes }) => {
            let corpus = lookup::corpus(&mut store, Some(&name)).await?;
            let verdicts = store.count_verdicts(&corpus).await?;
            if verdicts > 0 && !yes {
                confirm(&name, verdicts)?;
            }
            removal::drop_corpus(&mut store, &corpus, verdicts).await?;
            app.terminal.note(&format!("Dropped \"{name}\"."));
        }
    }
    Ok(Status::Done)
}

fn confirm(corpus: &str, verdicts: i64) -> Result<()> {
    let loss = format!(
        "\"{corpus}\" has {}, which would be lost for good",
        count(verdicts, "verdict")
    );
    if !io::stdin().is_terminal() {
        bail!("{loss}; give --yes to drop it anyway");
    }
    write!(io::stderr(), "{loss}. Type its name to drop it: ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    ensure!(answer.trim() == corpus, "nothing was dropped");
    Ok(())
}
