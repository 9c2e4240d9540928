//! The commands, with their help.

use anyhow::Result;
use clap::{Args, CommandFactory, Parser, Subcommand};

use super::output::Output;
use super::{
    App, Status, database, evaluate, explain, ingest, refresh, settings, terms, thesaurus, verdict,
};

/// Finds the multi-word terms of a corpus, keeps each ranking in PostgreSQL, and stores experts'
/// verdicts
#[derive(Parser)]
#[command(
    name = "termbase",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  termbase run papers/                      load a folder, rank its terms, print the best
  termbase explain 'basal cell carcinoma'   the arithmetic behind a term's scores
  termbase verdict accept 'basal cell carcinoma'
  termbase db psql                          query it all in SQL

Exit status: 0 done, 1 failed, 2 wrong usage, 3 done in part (what was skipped is named)"
)]
pub(super) struct Cli {
    #[command(flatten)]
    pub global: Global,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "General options", next_display_order = 100)]
pub(super) struct Global {
    /// The corpus; needed only when there are several
    #[arg(long, global = true, value_name = "NAME", value_parser = name)]
    pub corpus: Option<String>,
    /// How to print listings
    #[arg(
        long,
        global = true,
        value_name = "FORMAT",
        ignore_case = true,
        default_value = "table"
    )]
    pub output: Output,
    /// A PostgreSQL server to use in place of the private one under TERMBASE_HOME
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "DATABASE_URL",
        hide_env_values = true
    )]
    pub database_url: Option<String>,
    /// Report nothing but warnings and errors
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// A name of a corpus or a person.
pub(super) fn name(typed: &str) -> Result<String, &'static str> {
    match typed.trim() {
        "" => Err("a name cannot be empty"),
        name if name.chars().count() > 255 => Err("a name has at most 255 characters"),
        name if name.contains(char::is_control) => Err("a name cannot hold control characters"),
        name => Ok(name.into()),
    }
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Load documents, rank their terms and print the best
    #[command(after_help = "\
Examples:
  termbase run papers/
  termbase run 2024/ 2025/ --corpus reports --min-frequency 2
  termbase run fr.conllu --filter 'Noun Adj | Noun Prep Noun' --prepositions de")]
    Run(refresh::RunArgs),
    /// Load files and folders, and remember them for every refresh
    #[command(after_help = "\
Examples:
  termbase ingest papers/ --corpus eyes --exclude 'drafts'
  termbase ingest old.pos --encoding windows-1252 --once")]
    Ingest(ingest::IngestArgs),
    /// Read the sources again, and publish a new version if anything changed
    #[command(after_help = "\
Examples:
  termbase refresh --quiet                       every corpus, as cron would
  termbase refresh --corpus eyes --window 2      the setting stays with the corpus
  termbase refresh --filter adj-noun --dry-run   try a setting")]
    Refresh(refresh::RefreshArgs),
    /// List the ranked terms
    #[command(after_help = "\
Examples:
  termbase terms --by c --min-score 10
  termbase terms --verdict accepted --all --output csv
  termbase terms --version 2 --match carcinoma")]
    Terms(terms::TermsArgs),
    /// Show the arithmetic behind a term's scores, or why a string is not a term
    #[command(after_help = "\
Examples:
  termbase explain 'basal cell carcinoma'
  termbase explain optic nerve --examples 20 --output json")]
    Explain(explain::ExplainArgs),
    /// Record and list experts' verdicts
    #[command(subcommand, after_help = verdict::EXAMPLES)]
    Verdict(verdict::VerdictCommand),
    /// Load and list the thesauri that give the SNC-value its semantic part
    #[command(subcommand, after_help = thesaurus::EXAMPLES)]
    Thesaurus(thesaurus::ThesaurusCommand),
    /// Compare the rankings' precision, against the verdicts or a gold list
    #[command(after_help = "\
Examples:
  termbase evaluate
  termbase evaluate --gold terms.txt --report evaluation.html")]
    Evaluate(evaluate::EvaluateArgs),
    /// List the corpora
    #[command(after_help = "Example:\n  termbase corpora --output json")]
    Corpora,
    /// List a corpus's documents
    #[command(after_help = "Example:\n  termbase documents --corpus eyes --output tsv")]
    Documents,
    /// List the files and folders that a refresh reads
    #[command(after_help = "Example:\n  termbase sources --corpus eyes")]
    Sources,
    /// List a corpus's versions
    #[command(
        after_help = "Example:\n  termbase versions --output json   with each one's settings"
    )]
    Versions,
    /// Show or change the settings of a corpus's next refresh
    #[command(after_help = "\
Examples:
  termbase settings
  termbase settings set --min-frequency 2 --stop-list words.txt
  termbase settings reset min-frequency")]
    Settings(settings::SettingsCommandArgs),
    /// Reach, upgrade or stop the database
    #[command(
        subcommand,
        after_help = "\
Examples:
  psql \"$(termbase db url)\"
  termbase db psql -c 'SELECT term, score FROM termbase.terms ORDER BY rank LIMIT 5'"
    )]
    Db(database::DbCommand),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  termbase completions bash >> ~/.bash_completion")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        match self {
            Self::Run(args) => args.run(app).await,
            Self::Ingest(args) => args.run(app).await,
            Self::Refresh(args) => args.run(app).await,
            Self::Terms(args) => args.run(app).await,
            Self::Explain(args) => args.run(app).await,
            Self::Verdict(command) => command.run(app).await,
            Self::Thesaurus(command) => command.run(app).await,
            Self::Evaluate(args) => args.run(app).await,
            Self::Settings(args) => args.run(app).await,
            Self::Db(command) => command.run(app).await,
            Self::Corpora => {
                let brief = [
                    "corpus",
                    "documents",
                    "tokens",
                    "latest_version",
                    "terms",
                    "refreshed_at",
                ];
                app.print(&app.store().await?.list_corpora().await?, &brief)
            }
            Self::Documents => {
                let (mut store, corpus) = app.corpus().await?;
                let brief = ["document", "title", "tokens", "ingested_at"];
                app.print(&store.list_documents(&corpus).await?, &brief)
            }
            Self::Sources => {
                let (mut store, corpus) = app.corpus().await?;
                let brief = ["source", "machine", "files", "skipped"];
                app.print(&store.list_sources(&corpus).await?, &brief)
            }
            Self::Versions => {
                let (mut store, corpus) = app.corpus().await?;
                let brief = [
                    "version",
                    "label",
                    "created_at",
                    "documents",
                    "tokens",
                    "terms",
                ];
                app.print(&store.list_versions(&corpus).await?, &brief)
            }
            Self::Completions { shell } => {
                // The generator panics when a write fails, so it gets one that cannot.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "termbase", &mut script);
                app.write(|out| out.write_all(&script))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let examples = command.get_after_help().map(ToString::to_string);
            let shown = format!("termbase {}", command.get_name());
            assert!(
                examples.is_some_and(|text| text.contains(&shown)),
                "{shown}"
            );
        }
    }
}
