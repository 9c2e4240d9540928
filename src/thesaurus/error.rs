//! Why a thesaurus is refused. The caller adds its path.

use super::hierarchy::{MAX_ANCESTORS, MAX_DEPTH, MAX_NODES};
use crate::formats;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Format(#[from] formats::Error),

    /// A fault in one file of a folder.
    #[error("{name}: {cause}")]
    InFile {
        name: &'static str,
        cause: formats::Error,
    },

    #[error(
        "this is not a thesaurus in a known format; save it as `label TAB dotted.path` lines, \
         MeSH mtrees, OBO, or SKOS in Turtle or RDF/XML, or name its format with `--format`"
    )]
    UnknownFormat,

    #[error(
        "there is no {0} here; a UMLS thesaurus is a folder with MRCONSO.RRF and MRSTY.RRF, \
         and any other thesaurus is a single file"
    )]
    NotUmls(&'static str),

    #[error("is a workbook or a zip archive; save the sheet as CSV, or unpack the archive")]
    Packed,

    #[error("no label was found{skipped}; {expected}")]
    NoLabels {
        skipped: String,
        expected: &'static str,
    },

    #[error(
        "no label is in the language `{wanted}`; the labels are in {found}: \
         choose one with `--language`"
    )]
    OtherLanguages { wanted: String, found: String },

    #[error("the hierarchy has more than {MAX_NODES} nodes; load a part of it")]
    TooManyNodes,

    #[error("{concept} lies more than {MAX_DEPTH} levels deep; check its broader concepts")]
    TooDeep { concept: String },

    #[error(
        "{concept} has more than {MAX_ANCESTORS} concepts above it; check its broader concepts"
    )]
    TooManyAncestors { concept: String },

    #[error("the stored hierarchy is damaged; load the thesaurus again")]
    Damaged,

    #[error("the load was stopped")]
    Stopped,
}
