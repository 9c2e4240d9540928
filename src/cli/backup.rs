//! The `db backup` and `db restore` commands. A backup is gzipped, which also gives it a checksum.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::database::{self, Missing};
use super::files::Draft;
use super::{App, Status};
use crate::jobs::{Progress, lookup};
use crate::store::{Store, Upgrade, is_backup};

pub(super) const EXAMPLES: &str = "\
Examples:
  termbase db backup terms.backup
  termbase db restore terms.backup --database-url postgres://library@db.example.org/terms";

#[derive(Args)]
pub(super) struct BackupArgs {
    /// The file to write; an earlier one stays until the new one is complete
    file: PathBuf,
}

#[derive(Args)]
pub(super) struct RestoreArgs {
    /// A file that `db backup` wrote
    file: PathBuf,
    /// Overwrite all that the database holds, verdicts included
    #[arg(long, visible_alias = "force")]
    replace: bool,
}

impl BackupArgs {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        super::overwrite::check(&self.file, super::overwrite::Product::Backup)?;
        // A job that has lost its environment must not replace a good backup with an empty one.
        let mut store = Store::open(database::server(app, Missing::Fail)?, Upgrade::Leave).await?;
        let corpora = lookup::corpora(&mut store).await?;
        write(app, &mut store, &self.file).await?;
        let names = Vec::from_iter(corpora.into_iter().map(|corpus| corpus.name)).join(", ");
        app.terminal
            .note(&format!("Wrote {}, with {names}.", self.file.display()));
        Ok(Status::Done)
    }
}

/// Backs the database up to `path`, which may hold an earlier backup but no other file.
pub(super) async fn write(app: &App, store: &mut Store, path: &Path) -> Result<()> {
    app.terminal.stage("Backing up", None);
    let written = async {
        if (path.metadata()).is_ok_and(|file| file.is_file() && file.len() > 0) {
            let earlier = &mut BufReader::new(GzDecoder::new(File::open(path)?));
            ensure!(
                is_backup(earlier),
                "it is some other file; delete it or give another name"
            );
        }
        // It holds the documents' text, so others may not read it.
        let draft = Draft::new(path, 0o600)?;
        let mut out = BufWriter::new(GzEncoder::new(&draft.file, Compression::fast()));
        store.backup(&mut out).await?;
        out.into_inner()
            .map_err(|error| error.into_error())?
            .finish()?;
        anyhow::Ok(draft.finish()?)
    };
    (written.await).with_context(|| format!("cannot back up to {}", path.display()))
}

impl RestoreArgs {
    pub(super) async fn run(self, app: &App) -> Result<Status> {
        let failed = || format!("cannot restore {}", self.file.display());
        let mut input =
            BufReader::new(GzDecoder::new(File::open(&self.file).with_context(failed)?));
        let mut store = database::open(app, Missing::Create).await?;
        app.terminal.stage("Restoring", None);
        store
            .restore(&mut input, self.replace)
            .await
            .with_context(failed)?;
        app.terminal
            .note(&format!("Restored into {}.", store.name()));
        Ok(Status::Done)
    }
}
