//! Collects a document's text as its markup is walked.

use crate::read::record::Piece;
use crate::read::xml::one_line;

const REFERENCE_HEADINGS: [&str; 7] = [
    "references",
    "reference list",
    "references and notes",
    "references cited",
    "bibliography",
    "literature cited",
    "works cited",
];

#[derive(Default)]
pub(super) struct Prose {
    pieces: Vec<Piece>,
    unit: String,
    /// The next text continues the last word, whatever white space it starts with.
    glued: bool,
    /// The level of the heading that began a list of references.
    references: Option<u8>,
}

impl Prose {
    pub(super) fn push(&mut self, text: &str) {
        let text = if self.glued { text.trim_start() } else { text };
        self.glued &= text.is_empty();
        self.unit.push_str(text);
    }

    /// Keeps what follows, such as a footnote's number, out of the last word.
    pub(super) fn end_word(&mut self) {
        if !self.unit.ends_with(['(', '[']) {
            self.unit.push(' ');
        }
    }

    /// Continues a word that the page has broken.
    pub(super) fn glue(&mut self) {
        self.unit.truncate(self.unit.trim_end().len());
        self.glued = true;
    }

    /// Stands for a formula, so that the words around it do not make a term.
    pub(super) fn gap(&mut self) {
        self.unit.push_str(" … ");
    }

    pub(super) fn end_unit(&mut self) {
        let unit = self.take_unit();
        self.add(Piece::Unit(unit));
    }

    /// Ends a unit that is a heading, and returns it. Level 1 is the highest.
    pub(super) fn end_heading(&mut self, level: u8) -> String {
        let heading = self.take_unit();
        self.references = self.references.filter(|&began| began < level);
        if is_reference_heading(&heading) {
            self.references.get_or_insert(level);
        } else {
            self.add(Piece::Unit(heading.clone()));
        }
        heading
    }

    pub(super) fn add(&mut self, piece: Piece) {
        let (Piece::Unit(text) | Piece::Plain(text)) = &piece;
        // A heading alone is no proof: a book on programming has a chapter "References".
        let is_reference = self.references.is_some() && cites(text);
        if !is_reference && text.contains(char::is_alphanumeric) {
            self.pieces.push(piece);
        }
    }

    pub(super) fn finish(mut self) -> Vec<Piece> {
        self.end_unit();
        self.pieces
    }

    fn take_unit(&mut self) -> String {
        let unit = one_line(&self.unit);
        self.unit.clear();
        unit
    }
}

pub(super) fn is_reference_heading(text: &str) -> bool {
    let words = text.trim_matches(|c: char| !c.is_alphabetic());
    (REFERENCE_HEADINGS.iter()).any(|heading| heading.eq_ignore_ascii_case(words))
}

/// Whether the text holds a year or an address, as a reference does.
fn cites(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.any(|number| number.len() == 4 && ("1500".."2100").contains(&number))
        || text.contains("://")
}
