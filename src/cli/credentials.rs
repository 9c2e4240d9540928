//! The `credentials` commands.

use anyhow::Result;
use clap::Subcommand;

use super::commands::name;
use super::{App, Status};
use crate::jobs::credentials;
use crate::store::Listing;

#[derive(Subcommand)]
pub(super) enum Change {
    /// Give a reviewer a credential, and print its secret this once
    Add {
        /// The name that their verdicts will carry
        #[arg(value_parser = name)]
        reviewer: String,
    },
    /// List the credentials, with the number of browsers that each has signed in
    List,
    /// Revoke a reviewer's credential and sign them out everywhere; their verdicts stay
    Revoke {
        #[arg(value_parser = name)]
        reviewer: String,
    },
}

pub(super) async fn run(app: &App, change: Option<Change>) -> Result<Status> {
    let mut store = app.store().await?;
    match change {
        None | Some(Change::List) => {
            let columns = ["reviewer", "created_at", "sign_ins"];
            app.print(&store.list_credentials().await?, &columns)
        }
        Some(Change::Add { reviewer }) => {
            let secret = credentials::add(&mut store, &reviewer).await?;
            let columns = ["reviewer", "secret"];
            let row = vec![reviewer.into(), secret.into()];
            app.print(&Listing::new(&columns, [row]), &columns)?;
            (app.terminal).note("Pass the secret on now: it cannot be shown again.");
            Ok(Status::Done)
        }
        Some(Change::Revoke { reviewer }) => {
            credentials::revoke(&mut store, &reviewer).await?;
            (app.terminal).note(&format!(
                "\"{reviewer}\" is signed out, and cannot sign in."
            ));
            Ok(Status::Done)
        }
    }
}
