//! Readers that several folders share: a file's bytes, their text, tables, XML and SKOS.
//!
//! ```text
//! load ─► unpack ─► decode ─► table, xml, skos, or a caller's own reader
//! ```

mod contain;
mod encoding;
mod entities;
mod error;
mod file;
pub(crate) mod language;
mod rdf;
pub(crate) mod skos;
mod stream;
pub(crate) mod table;
pub(crate) mod xml;
pub(crate) mod zip;

pub(crate) use self::contain::contain;
pub(crate) use self::encoding::{Encoding, decode};
pub(crate) use self::error::{Error, brief, excerpt, printable};
pub(crate) use self::file::{load, load_standard_input, unpack};
pub(crate) use self::stream::Lines;

/// The lines of decoded text, with the numbers that an editor shows.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.split_terminator('\n'))
}

/// Unlike `any`, this does not stop early, so the compiler can test many bytes at once.
/// For that, `test` must not branch either: `|`, not `||` or `matches!`.
pub(crate) fn holds_byte(text: &str, test: impl Fn(u8) -> bool) -> bool {
    text.bytes()
        .fold(0, |found, byte| found | u8::from(test(byte)))
        != 0
}
