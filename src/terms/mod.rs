//! Reads a version's terms: listing, finding and explaining them.

mod browse;
mod explain;
mod find;
mod nesting;
mod store;

pub(crate) use self::browse::cache::VersionCache;
pub(crate) use self::browse::ranked::ListFilter;
pub(crate) use self::browse::view::{ListPage, ListView, VerdictCounts};
pub(crate) use self::explain::{Explanation, explain};
pub(crate) use self::find::{
    by_folded_key, find, find_all, find_each, find_each_as_written, find_spelled,
};
pub(crate) use self::nesting::{Branch, MAX_BRANCHES, nested_terms, nesting_tree};
pub(crate) use self::store::{
    Container, DocumentUse, INDEXED_RANKS, Occurrence, RankedTerm, ScorePart, TermQuery, TermRef,
    TermScores, VariantRow, combined_verdicts, concordance, containers, current_verdicts,
    current_verdicts_in, known_terms, list_ranks, list_term, list_terms, main_documents, sentences,
    variants, verdicts_on,
};
pub use self::store::{Measure, Verdict, VerdictFilter};
