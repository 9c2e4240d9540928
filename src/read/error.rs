//! Why a file is refused. The caller adds the file's name.

use std::io;

use super::documents::MAX_SENTENCE_BYTES;
use super::file::MAX_FILE_BYTES;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot be read: {0}")]
    Io(io::Error),

    #[error("holds more than {} GiB; split it into smaller files", MAX_FILE_BYTES >> 30)]
    TooLarge,

    #[error("the gzip data is damaged or cut short ({0}); copy or pack the file again")]
    Gzip(io::Error),

    #[error("is a tar archive; unpack it and give the folder")]
    Archive,

    #[error(
        "line {line}: not valid {encoding} text; if this is a text file, name its encoding, \
         as in `--encoding windows-1252`"
    )]
    Malformed { line: usize, encoding: &'static str },

    #[error(
        "line 1: the text is full of NUL bytes; if this is a text file, name its encoding, \
         as in `--encoding utf-16le`"
    )]
    Binary,

    #[error(
        "line {line}: a sentence is longer than {} MiB; end each sentence with a line end, \
         or with a blank line where tokens stand one a line",
        MAX_SENTENCE_BYTES >> 20
    )]
    LongSentence { line: usize },

    #[error(
        "line {line}: this is not tagged text; tag it as word/TAG, word_TAG, CoNLL-U or a \
         vertical file, or give `--tag-map` if the tags are your own"
    )]
    NotTagged { line: usize },

    #[error("line {line}: the tags stop at `{word}`; tag this text or remove it")]
    TagsStop { line: usize, word: String },

    #[error(
        "line {line}: tags such as {examples} are not {expected} tags; \
         give their classes with `--tag-map FILE`"
    )]
    UnknownTags {
        line: usize,
        examples: String,
        expected: &'static str,
    },

    /// A line breaks the rules of its format.
    #[error("line {line}: {cause}; {remedy}")]
    Syntax {
        line: usize,
        cause: String,
        remedy: &'static str,
    },
}

impl Error {
    pub(super) fn syntax(line: usize, cause: impl Into<String>, remedy: &'static str) -> Self {
        Self::Syntax {
            line,
            cause: cause.into(),
            remedy,
        }
    }
}

/// The start of `text`, short and harmless enough to print on a terminal.
pub(super) fn excerpt(text: &str) -> String {
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    text.chars().take(40).map(printable).collect()
}
