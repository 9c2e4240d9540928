//! The command and the SQL views, from the outside.

mod access;
mod backup;
mod catalogue;
mod cluster;
mod crashes;
mod cron;
mod entries;
mod evaluation;
mod exchange;
mod ingest;
mod queries;
mod raw_text;
mod refresh;
mod removal;
mod server;
#[path = "../support/mod.rs"]
mod support;
mod thesauri;
mod verdicts;
mod versions;
