//! A living terminology database. It finds the multi-word terms in documents, keeps each ranking
//! as a version in PostgreSQL, and stores experts' verdicts.
//!
//! # Without a database
//!
//! An [`Extractor`] ranks the terms of texts in memory. If that is all you need, depend on the
//! smaller crate `termbase-extract`, which exports the same items.
//!
//! ```
//! let mut extractor = termbase::Extractor::new();
//! extractor.add_text("The optic nerve leaves the eye. Both optic nerves were swollen.");
//! assert_eq!(extractor.rank()?.terms()[0].term, "optic nerve");
//! # Ok::<(), termbase::Error>(())
//! ```
//!
//! # With a database
//!
//! A [`Client`] works on the same database as the `termbase` command. A [`CorpusHandle`] loads
//! documents, publishes versions, and lists, looks up and judges terms.
//!
//! ```no_run
//! use termbase::{Client, TermFilter, Verdict};
//!
//! let mut client = Client::connect("postgres://library@db.example.org/terms")?;
//! let mut corpus = client.create_corpus("reports")?;
//! corpus.ingest(&["examples/reports"])?;
//! corpus.refresh()?;
//! corpus.judge(&["optic nerve"], Verdict::Accepted, "pathology")?;
//! for term in corpus.terms(&TermFilter::new().limit(10))? {
//!     println!("{} {} {:?}", term.rank, term.term, term.verdict);
//! }
//! # Ok::<(), termbase::Error>(())
//! ```
//!
//! An [`Error`] has an [`ErrorKind`], which says whether something is missing, busy, in conflict
//! or invalid.

#![warn(missing_docs)]

// What the features share.
mod allocator;
mod atomic_file;
mod background;
mod choice;
mod dates;
mod db;
mod error;
mod message;
mod names;
mod progress;
mod recent;

// The features. `docs/architecture.md` says which may use which.
mod access;
mod admin;
mod alignment;
mod areas;
mod corpus;
mod entries;
mod equivalents;
mod evaluation;
mod harvest;
mod ingest;
mod lookup;
mod news;
mod placement;
mod refresh;
mod review;
mod settings;
mod subjects;
mod tasks;
mod terminologies;
mod terms;
mod thesauri;
mod trends;
mod upkeep;
mod variants;
mod versions;

// The interfaces: the command line, the Rust API and the web server.
mod cli;
mod client;
mod web;

// Public only so that `main.rs` can install it.
#[doc(hidden)]
pub use allocator::Allocator;
pub use cli::main;
pub use client::{Client, CorpusHandle, IngestSummary, RefreshSummary, Term, TermFilter};
pub use error::{Error, ErrorKind, Result};
pub use termbase_extract::{ExtractError, ExtractedTerm, Extractor, Preset, Ranking};
pub use terms::{Measure, Verdict, VerdictFilter};

/// Makes the examples in the manual into tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
