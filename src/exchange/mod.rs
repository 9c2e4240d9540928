//! Entries, and the files in which they travel. No database is involved.

pub(crate) mod sheet;
