//! The `verdict` commands.

use anyhow::Result;
use clap::{Args, Subcommand};

use super::commands::ReviewerArg;
use super::{App, Status};
use crate::jobs::{Usage, review};
use crate::store::{NewVerdict, Verdict};

pub(super) const EXAMPLES: &str = "\
Examples:
  termbase verdict accept 'optic nerve' 'basal cell carcinoma'
  termbase verdict reject 'left eye' --reviewer pathology --note 'too general'
  termbase verdict accept 'left eye' --final     settle a dispute
  termbase verdict history 'left eye'";

#[derive(Subcommand)]
pub(super) enum VerdictCommand {
    /// These are terms of the domain
    #[command(after_help = EXAMPLES)]
    Accept(Giving),
    /// These are not; listings will hide them
    #[command(after_help = EXAMPLES)]
    Reject(Giving),
    /// The reviewer cannot tell
    #[command(after_help = EXAMPLES)]
    Unsure(Giving),
    /// Withdraw one's own verdicts; the history keeps them
    #[command(after_help = EXAMPLES)]
    Clear(Giving),
    /// List each judged term with its combined verdict
    List,
    /// List every verdict ever given, oldest first
    History {
        /// Only on these terms
        #[arg(value_name = "TERM")]
        terms: Vec<String>,
    },
}

#[derive(Args)]
pub(super) struct Giving {
    /// The terms, each in quotes
    #[arg(required = true, value_name = "TERM")]
    terms: Vec<String>,
    #[command(flatten)]
    reviewer: ReviewerArg,
    /// The reason, or anything else worth keeping
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Decide the term, whatever other reviewers say
    #[arg(long = "final")]
    is_final: bool,
}

const COMBINED: [&str; 4] = ["term", "verdict", "disputed", "decided_at"];

impl VerdictCommand {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        match self {
            Self::Accept(giving) => giving.run(app, Some(Verdict::Accepted)).await,
            Self::Reject(giving) => giving.run(app, Some(Verdict::Rejected)).await,
            Self::Unsure(giving) => giving.run(app, Some(Verdict::Unsure)).await,
            Self::Clear(giving) => giving.run(app, None).await,
            Self::List => {
                let (mut store, corpus) = app.corpus().await?;
                app.print(&store.list_verdicts(&corpus).await?, &COMBINED)
            }
            Self::History { terms } => {
                let (mut store, corpus) = app.corpus().await?;
                let brief = ["decided_at", "term", "verdict", "final", "reviewer", "note"];
                app.print(&review::history(&mut store, &corpus, &terms).await?, &brief)
            }
        }
    }
}

impl Giving {
    async fn run(self, app: &App, verdict: Option<Verdict>) -> Result<Status> {
        if self.is_final && verdict.is_none() {
            let message = "`clear` withdraws only one's own verdict, so it takes no --final";
            return Err(Usage(message.into()).into());
        }
        let verdict = NewVerdict {
            verdict,
            reviewer: self.reviewer.name()?,
            note: self.note,
            is_final: self.is_final,
        };
        let (mut store, corpus) = app.corpus().await?;
        let standing = review::judge(&mut store, &corpus, &self.terms, &verdict).await?;
        app.print(&standing, &COMBINED)
    }
}
