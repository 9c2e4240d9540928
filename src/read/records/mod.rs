//! Bibliographic records and the rows of tables, each of which is one document.

mod boilerplate;
mod draft;
mod fields;
mod identifiers;
mod markup;
mod nbib;
mod ris;

use super::record::Record;
use super::{Error, Format, Options};

/// How many lines at the start of a file may decide its format or hold a table's header.
const HEAD_LINES: usize = 50;

const EXPORT_AGAIN: &str = "the file is damaged or cut short, so export it again";

/// The format of a file of records, by its content first: exports often end in `.txt`.
pub(super) fn recognise(text: &str, _extension: &str) -> Option<Format> {
    if nbib::recognise(text) {
        return Some(Format::Nbib);
    }
    ris::recognise(text).then_some(Format::Ris)
}

/// Every record of the file, also those without text.
pub(super) fn read(text: &str, format: Format, _options: &Options) -> Result<Vec<Record>, Error> {
    let drafts = match format {
        Format::Nbib => nbib::read(text)?,
        _ => ris::read(text)?,
    };
    Ok(draft::finish(drafts, |name| name.starts_with("doi:")))
}

/// The rows of every sheet of an XLSX workbook.
pub(super) fn read_workbook(_bytes: &[u8], _options: &Options) -> Result<Vec<Record>, Error> {
    Err(Error::syntax(
        1,
        "workbooks cannot be read",
        "save it as CSV",
    ))
}
