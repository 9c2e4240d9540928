//! A living terminology database: it finds multi-word terms in documents, keeps each ranking as a
//! version in PostgreSQL, and stores experts' verdicts.
//!
//! Programs use it through the `termbase` command and the SQL schema `termbase`; the README
//! introduces both. This library exports only the command's entry point.

mod cli;
mod cluster;
mod evaluate;
mod exchange;
mod extract;
mod formats;
mod jobs;
mod read;
mod spill;
mod store;
mod text;
mod thesaurus;
mod web;

pub use cli::main;
