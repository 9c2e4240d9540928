//! Files that a flag names: small lists to read, and results to write.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use crate::read;

/// A UTF-8 file, parsed.
pub(super) fn read_list<T, E: Into<anyhow::Error>>(
    path: &Path,
    what: &str,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T> {
    let parsed = || {
        let bytes = read::load(path)?;
        let text = read::decode(&bytes, None).ok();
        parse(&text.context("it is not UTF-8 text; save it as that")?).map_err(Into::into)
    };
    parsed().with_context(|| format!("cannot read the {what} {}", path.display()))
}

/// A file that is written beside its place and then renamed, so that a failure leaves the earlier
/// one as it was.
pub(super) struct Draft {
    pub file: File,
    /// `None` for a device such as /dev/stdout, which is written to and not replaced.
    aside: Option<(TempPath, PathBuf)>,
}

impl Draft {
    /// The file gets `mode`, less the umask and whatever the earlier one did not allow.
    pub(super) fn new(path: &Path, mode: u32) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return File::create(path).map(|file| Self { file, aside: None });
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let permissions =
            Permissions::from_mode(earlier.map_or(mode, |file| file.permissions().mode() & mode));
        let folder = target.parent().unwrap_or(Path::new("."));
        let (file, aside) = tempfile::Builder::new()
            .permissions(permissions)
            .tempfile_in(folder)?
            .into_parts();
        Ok(Self {
            file,
            aside: Some((aside, target)),
        })
    }

    pub(super) fn finish(self) -> io::Result<()> {
        if let Some((aside, target)) = self.aside {
            self.file.sync_all()?;
            aside.persist(target)?;
        }
        Ok(())
    }
}

pub(super) fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let written = Draft::new(path, 0o666).and_then(|mut draft| {
        draft.file.write_all(contents)?;
        draft.finish()
    });
    written.with_context(|| format!("cannot write {}", path.display()))
}
