//! What a refresh keeps of its work for the next one: the indexed text with its counts, and the
//! terms' measures.
//!
//! Each of the two is a list of pieces. A piece is named by its hash, and the list says what all
//! were made from. The list is deleted first and written last, and pieces that are loaded together are
//! used only if all are whole. So whatever happens to the cache, it costs only time.

mod measures;
mod pieces;
mod text;

pub(super) use self::measures::MeasuresCache;
pub(super) use self::text::{TextCache, TextInputs};
