//! Corpora to measure on.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// In the order of their names.
pub(super) fn files(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| folder.to_owned())?;
    let mut files: Vec<PathBuf> = entries.map(|it| Ok(it?.path())).collect::<Result<_>>()?;
    files.sort();
    Ok(files)
}

pub(super) fn copy_of(folder: &str) -> Result<(TempDir, Vec<PathBuf>)> {
    let copy = TempDir::new()?;
    let mut copies = Vec::new();
    for file in files(folder)? {
        copies.push(copy.path().join(file.file_name().unwrap_or_default()));
        fs::write(&copies[copies.len() - 1], fs::read(file)?)?;
    }
    Ok((copy, copies))
}

/// Gives a file another copy of its first line.
pub(super) fn edit(file: &Path) -> Result<()> {
    let text = fs::read_to_string(file)?;
    let first = text.lines().next().unwrap_or_default();
    Ok(fs::write(file, format!("{first}\n{text}"))?)
}
