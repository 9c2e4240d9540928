//! The command and the SQL views, from the outside.

mod catalogue;
mod cluster;
mod ingest;
mod queries;
mod refresh;
mod server;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;
