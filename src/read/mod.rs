//! A file's bytes become documents.
//!
//! ```text
//! bytes ─► unpack ─► decode ─► a reader for the format ─► Documents
//! ```
//!
//! A file is read whole or not at all. Whatever could be misread is refused, with the line, the
//! cause and the remedy.

mod documents;
mod error;
mod tagged;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use self::error::Error;
pub(crate) use self::tagged::{TagMap, TagSet};
use crate::formats::{self, holds_byte, numbered_lines};
pub(crate) use crate::formats::{Encoding, decode};
use crate::text::Passage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// word/TAG, a sentence a line
    Slash,
    /// word_TAG, a sentence a line
    Underscore,
    /// CoNLL-U
    Conllu,
    /// A token a line; the column of tags is recognised
    Vertical,
    /// A token a line: word, tag, and any other columns
    VerticalWordTag,
    /// A token a line: word, lemma, tag, and any other columns
    VerticalWordLemmaTag,
}

/// How to read a source's files. It is stored with the source as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Options {
    /// `None` recognises each file's format.
    pub format: Option<Format>,
    /// `None` recognises each file's tag set.
    pub tag_set: Option<TagSet>,
    /// The user's own tags, which go before the tag set's.
    pub tag_map: Option<TagMap>,
    /// `None` is UTF-8.
    pub encoding: Option<Encoding>,
}

impl Options {
    /// These options, with `earlier` ones where none is given.
    pub(crate) fn or(self, earlier: Self) -> Self {
        Self {
            format: self.format.or(earlier.format),
            tag_set: self.tag_set.or(earlier.tag_set),
            tag_map: self.tag_map.or(earlier.tag_map),
            encoding: self.encoding.or(earlier.encoding),
        }
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Document {
    /// What the file calls it (`# newdoc id`, `<doc id>`), if anything.
    pub local_name: Option<String>,
    pub title: Option<String>,
    pub tokens: u64,
    pub passages: Vec<Passage>,
}

/// All that one file holds.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Contents {
    pub documents: Vec<Document>,
    /// Tokens that had no tag.
    pub untagged: u64,
}

/// The bytes of a file as they are stored.
pub(crate) fn load(path: &Path) -> Result<Vec<u8>, Error> {
    Ok(formats::load(path)?)
}

/// The documents in a file's bytes, each with at least one token.
pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Contents, Error> {
    let bytes = formats::unpack(bytes)?;
    let text = decode(&bytes, options.encoding)?;
    if text.trim_start().is_empty() {
        return Ok(Contents::default());
    }
    tagged::read(&text, options)
}
