//! Finds a table's header and delimiter by the column names that the caller knows.
//!
//! People put titles and notes above a header, so the header is the row with the most known names.
//! The delimiter is the one under which the most names are found.

use std::cmp::Reverse;

use super::row::TableRow;
use super::split::{DELIMITERS, rows, sniff};

/// How many rows are searched for the header, not counting blank ones.
pub(crate) const HEAD_ROWS: usize = 30;

/// Counts the cells of a row that the caller knows as column names.
pub(super) type CountNames<'a> = &'a dyn Fn(&[&str]) -> usize;

pub(crate) struct TableLayout {
    pub delimiter: u8,
    /// How many of the header's cells are known column names.
    pub known_names: usize,
    /// Whether rows follow the header, and the first three are as wide as it is.
    pub is_regular: bool,
    /// The header's index among the rows that are not blank.
    pub header: usize,
    /// How many of the header's cells are not blank.
    filled_cells: usize,
}

impl TableLayout {
    pub(crate) fn detect(text: &str, count_names: CountNames) -> Self {
        // Excel lets the first line name the delimiter, as in `sep=;`.
        let first = text.lines().next().unwrap_or_default();
        let named = first.trim_start_matches('"').strip_prefix("sep=");
        if let Some(&[delimiter @ 0..0x80, ..]) = named.map(str::as_bytes) {
            return Self::with_delimiter(text, delimiter, 1, count_names);
        }
        let split = |delimiter| Self::with_delimiter(text, delimiter, 0, count_names);
        // All that the text lacks give one column. Every plain document is tested, and a split is slow.
        let is_used = |delimiter: &u8| text.as_bytes().contains(delimiter);
        let unused = DELIMITERS.into_iter().find(|it| !is_used(it));
        let tried = DELIMITERS
            .into_iter()
            .filter(|it| is_used(it) || Some(*it) == unused);
        sniff(&Vec::from_iter(tried), split, |layout| {
            let has_columns = layout.is_regular && layout.filled_cells > 1;
            (layout.known_names, has_columns, layout.filled_cells)
        })
    }

    fn with_delimiter(text: &str, delimiter: u8, skipped: usize, count_names: CountNames) -> Self {
        let head = Vec::from_iter(rows(text, delimiter).skip(skipped).take(HEAD_ROWS));
        let (at, known_names) = find_header(&head, count_names);
        // Web of Science ends each row but the header with a tab.
        let fits = |row: &TableRow| {
            row.width == head[at].width || delimiter == b'\t' && row.width == head[at].width + 1
        };
        Self {
            delimiter,
            known_names,
            is_regular: head.len() > at + 1 && head[at + 1..].iter().take(3).all(fits),
            header: skipped + at,
            filled_cells: head.get(at).map_or(0, |header| header.cells.len()),
        }
    }
}

/// The header's index and its number of known names. If no row has any, the header is the first
/// of the rows with the most cells.
pub(crate) fn find_header(rows: &[TableRow], count_names: CountNames) -> (usize, usize) {
    let head = &rows[..rows.len().min(HEAD_ROWS)];
    let score = |at: usize| match count_names(&Vec::from_iter(head[at].texts())) {
        1 if !may_be_header(head, at) => 0,
        count => count,
    };
    let scores = (0..head.len()).map(|at| (at, score(at)));
    let best = scores.max_by_key(|&(at, score)| (score, head[at].cells.len(), Reverse(at)));
    best.unwrap_or_default()
}

/// Whether a row with only one known name is shaped like a header. That name could also be a
/// value, or a title such as `Summary`.
fn may_be_header(rows: &[TableRow], at: usize) -> bool {
    let width = rows[at].cells.len();
    let mut above = rows[..at].iter();
    if width > 1 {
        return above.all(|row| row.cells.len() < width);
    }
    // Under the wrong delimiter every row is one cell.
    let has_delimiter = |cell: &str| cell.bytes().any(|byte| DELIMITERS.contains(&byte));
    above.all(|row| row.cells.len() == 1 && !row.texts().any(has_delimiter))
        && rows.get(at + 1).is_none_or(|next| next.cells.len() == 1)
}
