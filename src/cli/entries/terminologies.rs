//! The `terminologies` commands.

use anyhow::Result;
use clap::{Args, Subcommand};
use termbase_formats::exchange;

use crate::cli::app::{App, ExitStatus};
use crate::cli::args::{TerminologyArg, language, login_name};
use crate::cli::corpus::confirm;
use crate::db::Database;
use crate::error::{bail, error};
use crate::message::pluralise;
use crate::names::check_name;
use crate::progress::Progress;
use crate::terminologies::{self, Terminology};
use crate::{corpus, entries};

pub(crate) const EXAMPLES: &str = "\
Examples:
  termbase terminologies create house --language de --base https://example.org/terms/
  termbase terminologies attach house reports-2025 reports-2026
  termbase terminologies rename reports ophthalmology";

#[derive(Args)]
pub(crate) struct TerminologiesArgs {
    #[command(subcommand)]
    command: Option<TerminologiesCommand>,

    #[command(flatten)]
    named: TerminologyArg,
}

#[derive(Subcommand)]
enum TerminologiesCommand {
    /// List them; the same as `terminologies` alone
    List,
    /// Make a terminology that no corpus feeds yet
    Create(PropertyArgs),
    /// Give a terminology another base or main language
    Set(PropertyArgs),
    /// Let corpora feed a terminology, which is made if need be; their concepts come along
    #[command(after_help = EXAMPLES)]
    Attach {
        /// The terminology, unless --terminology names it, and then the corpora, unless --corpus does
        #[arg(value_name = "NAME", value_parser = check_name)]
        names: Vec<String>,
    },
    /// Give a terminology another name; its URIs stay
    Rename {
        /// Its name now
        old: String,
        /// Its new name
        #[arg(value_parser = check_name)]
        new: String,
    },
    /// Delete a terminology that no corpus feeds, with its concepts and their history
    Drop {
        /// The terminology
        name: String,
        /// Delete its concepts without asking
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
struct PropertyArgs {
    /// The terminology
    #[arg(value_parser = check_name)]
    name: String,
    /// Its main language, at first en
    #[arg(long, value_name = "TAG", value_parser = language)]
    language: Option<String>,
    /// What its concepts' URIs start with, at first urn:termbase:NAME:
    #[arg(long, value_name = "URI", value_parser = exchange::base)]
    base: Option<String>,
}

impl PropertyArgs {
    async fn apply(self, app: &App, db: &mut Database, mut terminology: Terminology) -> Result<()> {
        let name = self.name;
        if let Some(new) = self.language
            && !terminologies::try_set_language(db, &mut terminology, &new, None).await?
        {
            let old = &terminology.language;
            bail!(
                Conflict,
                "\"{name}\" has terms that are stated to be in {old} or {new}, so its main language stays; export it, and import that into a new one with --language {new}"
            );
        }
        if let Some(base) = self.base {
            terminologies::set_base(db, &terminology, &base).await?;
            terminology.base = base;
        }
        let Terminology { language, base, .. } = terminology;
        app.terminal.note(&format!(
            "\"{name}\" is in {language}, and its URIs start with {base}"
        ));
        Ok(())
    }
}

impl TerminologiesArgs {
    pub(crate) async fn run(self, app: &App) -> Result<ExitStatus> {
        let command = self.command.unwrap_or(TerminologiesCommand::List);
        let db = &mut match command {
            TerminologiesCommand::Create(_) => app.db_or_create().await?,
            _ => app.db().await?,
        };
        match command {
            TerminologiesCommand::List => {
                let columns = ["terminology", "concepts", "languages", "corpora"];
                return app.print(&terminologies::list(db).await?, &columns);
            }
            TerminologiesCommand::Create(properties) => {
                let terminology = terminologies::create(db, &properties.name).await?;
                properties.apply(app, db, terminology).await?;
            }
            TerminologiesCommand::Set(properties) => {
                let terminology = terminologies::find(db, Some(&properties.name), None).await?;
                properties.apply(app, db, terminology).await?;
            }
            TerminologiesCommand::Attach { names } => {
                let mut names = names.into_iter();
                let name = self.named.terminology.or_else(|| names.next());
                let name = name.ok_or_else(|| {
                    error!(
                        Usage,
                        "name the terminology, and then the corpora that are to feed it"
                    )
                })?;
                let mut corpora = Vec::new();
                for corpus in names.chain(app.global.corpus.clone()) {
                    corpora.push(corpus::find(db, Some(&corpus)).await?);
                }
                if corpora.is_empty() {
                    corpora.push(corpus::find(db, None).await?);
                }
                for corpus in &corpora {
                    entries::attach(db, corpus, &name, &login_name()).await?;
                    app.terminal
                        .note(&format!("\"{}\" feeds \"{name}\".", corpus.name));
                }
            }
            TerminologiesCommand::Rename { old, new } => {
                let terminology = terminologies::find(db, Some(&old), None).await?;
                terminologies::rename(db, &terminology, &new).await?;
                app.terminal.note(&format!("\"{old}\" is now \"{new}\"."));
            }
            TerminologiesCommand::Drop { name, yes } => {
                let terminology = terminologies::find(db, Some(&name), None).await?;
                let concepts = terminologies::count_concepts(db, &terminology).await?;
                if concepts > 0 && !yes && terminology.corpora.is_empty() {
                    confirm(&name, &pluralise(concepts, "concept"))?;
                }
                terminologies::drop_terminology(db, &terminology, concepts).await?;
                app.terminal.note(&format!("Dropped \"{name}\"."));
            }
        }
        Ok(ExitStatus::Done)
    }
}
