//! A file's bytes become documents.
//!
//! ```text
//! bytes ─► unpack ─► decode ─► a reader for the format ─► Documents
//! ```
//!
//! A file is read whole or not at all. Whatever could be misread is refused, with the line, the
//! cause and the remedy.

mod documents;
mod entities;
mod error;
mod record;
mod tagged;
#[cfg(test)]
mod tests;
mod xml;
mod zip;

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
    /// Plain text
    Text,
    /// Markdown
    Markdown,
    /// A web page
    Html,
    /// PDF with a text layer
    Pdf,
    /// A Word document
    Docx,
    /// JATS or NLM articles, as from PubMed Central
    Jats,
    /// TEI, as from GROBID
    Tei,
    /// PubMed's XML export
    PubmedXml,
    /// PubMed's own format (MEDLINE)
    Nbib,
    /// RIS, as from Scopus, Web of Science, EndNote or Zotero
    Ris,
    /// BibTeX
    Bibtex,
    /// MARC 21 records in XML
    Marcxml,
    /// Dublin Core records from OAI-PMH
    OaiDc,
    /// JSON Lines: an object a line
    Jsonl,
    /// A table with commas or semicolons
    Csv,
    /// A table with tabs
    Tsv,
    /// An Excel workbook
    Xlsx,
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
    /// The columns or fields of a table that hold its text. None recognises them.
    pub text_columns: Vec<String>,
    /// The column or field of a table that identifies a row. `None` recognises it.
    pub id_column: Option<String>,
}

impl Options {
    /// These options, with `earlier` ones where none is given.
    pub(crate) fn or(self, earlier: Self) -> Self {
        Self {
            format: self.format.or(earlier.format),
            tag_set: self.tag_set.or(earlier.tag_set),
            tag_map: self.tag_map.or(earlier.tag_map),
            encoding: self.encoding.or(earlier.encoding),
            text_columns: if self.text_columns.is_empty() {
                earlier.text_columns
            } else {
                self.text_columns
            },
            id_column: self.id_column.or(earlier.id_column),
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
