//! Files that a flag names: small lists to read, and results to write.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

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

/// Writes beside `path` and then renames, so that a failure leaves the earlier file as it was.
pub(super) fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        // A link is followed, and a device such as /dev/stdout is not replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let earlier = fs::metadata(&target).ok();
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return fs::write(path, contents);
        }
        let permissions = earlier.map_or(Permissions::from_mode(0o666), |file| file.permissions());
        let folder = target.parent().unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new()
            .permissions(permissions)
            .tempfile_in(folder)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        Ok(file.persist(&target).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
