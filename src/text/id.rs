//! The ids that strings have in every corpus and on every machine.

use sha2::{Digest, Sha256};

/// The same as `termbase.term_id` in SQL.
pub(crate) fn term_id(term: &str) -> i64 {
    id_from(&Sha256::digest(term))
}

/// A positive id from the first bytes of a hash.
pub(crate) fn id_from(hash: &[u8]) -> i64 {
    let first = hash.iter().take(8);
    first.fold(0, |id: i64, &byte| id << 8 | i64::from(byte)) & i64::MAX
}
