//! Finds the multi-word terms of English texts and ranks them, by the C-value, the NC-value and
//! the SNC-value. It needs no database.
//!
//! ```
//! use termbase_extract::Extractor;
//!
//! let mut extractor = Extractor::new();
//! extractor.add_text("The optic nerve leaves the eye. Both optic nerves were swollen.");
//! extractor.add_text("A tumour had compressed the optic nerve.");
//!
//! let ranking = extractor.rank()?;
//! let best = &ranking.terms()[0];
//! assert_eq!((best.term.as_str(), best.frequency), ("optic nerve", 3));
//! assert_eq!(best.variants, ["optic nerves"]);
//! # Ok::<(), termbase_extract::ExtractError>(())
//! ```
//!
//! # Stability
//!
//! Only the items in this documentation are stable. The crate's other exports are hidden from it:
//! they serve the `termbase` package, and may change in any release.

// To read the implementation, start at `pipeline.rs`.

#![warn(unreachable_pub)]

mod acronyms;
#[doc(hidden)]
pub mod areas;
mod c_value;
mod candidates;
mod casing;
mod corpus;
mod counts;
#[doc(hidden)]
pub mod document_hash;
mod error;
#[doc(hidden)]
pub mod evaluate;
mod external_sort;
mod extraction;
mod extractor;
mod filter;
mod history;
mod indexer;
mod interner;
mod measures;
mod measuring;
mod nc_value;
mod order;
mod pipeline;
mod score;
mod settings;
mod snc_value;
mod spill;
mod steering;
mod stop_words;
mod string_search;
#[doc(hidden)]
pub mod subjects;
#[cfg(test)]
mod tests;
#[doc(hidden)]
pub mod thesaurus;
mod trend;
mod variants;

pub use error::ExtractError;
pub use extractor::{ExtractedTerm, Extractor, Ranking};
pub use settings::Preset;

#[doc(hidden)]
pub use self::{
    c_value::Nesting,
    candidates::{Candidate, Variant, VariantKind},
    corpus::{IndexedCorpus, PassageKey, Vocabulary},
    counts::Counts,
    extraction::{CandidateDetail, Extraction, ScoredTerm},
    filter::{Filter, FilterSymbol},
    history::{
        CorpusHistory, CurrentVerdict, EarlierTerm, EarlierTerms, RuleAction, VariantRule,
        VerdictOutcome, combine_verdicts, overturned_verdicts,
    },
    indexer::Indexer,
    measures::{Measures, OccurrenceSpan},
    order::Ranks,
    pipeline::CandidateSet,
    score::{
        ScoreModel, TermFeatures, VerdictModel, describe_evidence, evidence_as_reason,
        log_odds_to_percent,
    },
    settings::{MinFrequency, SettingOverrides, Settings, Threshold, Weights, parse_stop_list},
    spill::{MemoryBudget, MemorySize},
    steering::verdicts_that_affect_scores,
    stop_words::{StopWordSuggestion, TermSpelling, suggest_stop_words},
    string_search::{StringOccurrence, find_occurrences},
    trend::{DocumentYears, MIN_TREND_DOCUMENTS, Trend},
    variants::VerdictConflict,
};
