//! The error type of this crate.

use std::io;

use termbase_text::CorruptPassage;

/// Why terms could not be extracted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExtractError {
    /// A setting is out of range or contradicts another. The message names the setting.
    #[error("{0}")]
    InvalidSettings(String),

    /// The working data of a large corpus could not be written to a temporary file, or read back.
    #[error(
        "cannot use a temporary file in {folder}: {0}; make room there, or set TMPDIR to another folder",
        folder = std::env::temp_dir().display()
    )]
    TemporaryFile(io::Error),

    /// Only a passage from a database can be damaged, so an `Extractor` never returns this.
    #[doc(hidden)]
    #[error("{}", CorruptPassage)]
    CorruptPassage,

    /// An `Extractor` packs nothing, so it never returns this either.
    #[doc(hidden)]
    #[error("the counts cannot be packed or unpacked: {0}")]
    Packing(#[from] postcard::Error),
}

pub(crate) type Result<T, E = ExtractError> = std::result::Result<T, E>;
