//! The command and the SQL views, from the outside.

mod catalogue;
mod cluster;
mod evaluation;
mod ingest;
mod queries;
mod refresh;
mod server;
#[path = "../support/mod.rs"]
mod support;
mod thesauri;
mod verdicts;
