//! The `tagger` and `languages` commands.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Subcommand;
use serde_json::json;
use termbase_formats as formats;
use termbase_text::{self as text, Description, LANGUAGE_FILES, Language, TrainError};

use crate::cli::app::{App, ExitStatus};
use crate::cli::files::{load_input, write_atomically};
use crate::cli::overwrite::{self, OutputKind};
use crate::db::Listing;
use crate::progress::Progress;

pub(crate) const EXAMPLES: &str = "\
Examples:
  termbase tagger train medical.conllu --to medical.model
  termbase run articles/ --tagger medical.model";

pub(crate) const LANGUAGE_EXAMPLES: &str = "\
Examples:
  termbase languages show es > catalan/language.toml     # and then edit it
  termbase languages train catalan/ ca-train.conllu --words ca-frequencies.txt
  termbase run articles/ --language catalan/";

#[derive(Subcommand)]
pub(crate) enum TaggerCommand {
    /// Train a model on treebanks; the same input gives the same file
    #[command(after_help = EXAMPLES)]
    Train {
        /// CoNLL-U files
        #[arg(required = true, value_name = "FILE")]
        treebanks: Vec<PathBuf>,
        /// The file to write
        #[arg(long, value_name = "MODEL")]
        to: PathBuf,
        /// For English: WordNet's folder, for its word classes and noun lemmas
        #[arg(long, value_name = "FOLDER")]
        wordnet: Option<PathBuf>,
    },
}

impl TaggerCommand {
    pub(crate) fn run(self, app: &App) -> Result<ExitStatus> {
        let Self::Train {
            treebanks,
            to,
            wordnet,
        } = self;
        overwrite::check(&to, OutputKind::Model)?;
        let wordnet =
            wordnet.map(|folder| texts(&text::WORDNET_FILES.map(|name| folder.join(name))));
        let (contents, wordnet) = (texts(&treebanks)?, wordnet.transpose()?);
        app.terminal.stage("Training", None);
        let contents: Vec<&str> = contents.iter().map(String::as_str).collect();
        let model = text::train(&contents, wordnet.as_deref())
            .map_err(|error| naming_treebank(error, &treebanks))?;
        write_atomically(&to, &model)?;
        app.terminal.note(&format!("Wrote {}.", to.display()));
        Ok(ExitStatus::Done)
    }
}

#[derive(Subcommand)]
pub(crate) enum LanguagesCommand {
    /// List the built-in languages; the same as `languages` alone
    List,
    /// Print a built-in language's description, as a start for your own
    Show {
        /// Its tag
        #[arg(value_parser = built_in)]
        language: Language,
    },
    /// Train a language of your own; the same input gives the same files
    #[command(after_help = LANGUAGE_EXAMPLES)]
    Train {
        /// A folder with the description, language.toml; the tagger and the word list are written there
        folder: PathBuf,
        /// CoNLL-U files
        #[arg(required = true, value_name = "FILE")]
        treebanks: Vec<PathBuf>,
        /// A word and its frequency in general text on each line [default: those of the treebanks]
        #[arg(long, value_name = "FILE")]
        words: Option<PathBuf>,
    },
}

fn built_in(typed: &str) -> Result<Language, String> {
    let tag = formats::language::tag(typed).unwrap_or_default();
    Language::built_in(&tag)
        .ok_or_else(|| format!("give one of {}", crate::ingest::built_in_languages()))
}

impl LanguagesCommand {
    pub(crate) fn run(self, app: &App) -> Result<ExitStatus> {
        match self {
            Self::List => {
                let rows = Language::all_built_in().map(|it| {
                    let rules = it.rules();
                    vec![
                        json!(it.tag()),
                        json!(it.name()),
                        json!(rules.terms.min_words),
                        json!(rules.weights),
                    ]
                });
                let columns = ["language", "name", "min_words", "weights"];
                app.print(&Listing::new(&columns, rows), &columns)
            }
            Self::Show { language } => {
                app.write(|out| out.write_all(language.description_file().as_bytes()))?;
                Ok(ExitStatus::Done)
            }
            Self::Train {
                folder,
                treebanks,
                words,
            } => train_language(app, &folder, &treebanks, words.as_slice()),
        }
    }
}

fn train_language(
    app: &App,
    folder: &Path,
    treebanks: &[PathBuf],
    words: &[PathBuf],
) -> Result<ExitStatus> {
    let [description, model, list] = LANGUAGE_FILES.map(|name| folder.join(name));
    let description = Description::parse(&texts(&[description])?[0])?;
    let (contents, words) = (texts(treebanks)?, texts(words)?);
    app.terminal.stage("Training", None);
    let contents = Vec::from_iter(contents.iter().map(String::as_str));
    let files = text::train_language(&description, &contents, words.first().map(String::as_str));
    for (path, bytes) in [model, list]
        .iter()
        .zip(files.map_err(|error| naming_treebank(error, treebanks))?)
    {
        write_atomically(path, &bytes)?;
    }
    app.terminal.note(&format!(
        "Trained {}; give --language {} to use it.",
        description.name,
        folder.display()
    ));
    Ok(ExitStatus::Done)
}

fn texts(paths: &[PathBuf]) -> Result<Vec<String>> {
    let text = |path| {
        anyhow::Ok(formats::decode(&formats::unpack(&load_input(path)?)?, None)?.into_owned())
    };
    paths
        .iter()
        .map(|path| text(path).with_context(|| format!("cannot read {}", path.display())))
        .collect()
}

fn naming_treebank(error: TrainError, treebanks: &[PathBuf]) -> anyhow::Error {
    match error.treebank() {
        Some(index) => anyhow!("cannot train on {}: {error}", treebanks[index].display()),
        None => error.into(),
    }
}
