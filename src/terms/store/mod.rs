//! The SQL of the feature `terms`.

mod concordance;
mod evidence;
mod find;
mod list;
mod nesting;
mod ranked;
mod verdicts;

pub(crate) use self::concordance::{
    DocumentUse, Occurrence, concordance, main_documents, sentences,
};
pub(crate) use self::evidence::{
    Container, ContextTerm, ContextWord, ScorePart, TermScores, ThesaurusMatch, VariantRow,
    containers, evidence, score_parts, variants,
};
pub(crate) use self::find::{TermRef, find_exact, known_labels, known_terms, spellings};
pub(crate) use self::list::{INDEXED_RANKS, TermQuery, list_ranks, list_term, list_terms};
pub use self::list::{Measure, VerdictFilter};
pub(crate) use self::nesting::{LongerTerm, longer_terms};
pub(crate) use self::ranked::{RankedTerm, ranked_terms};
pub use self::verdicts::Verdict;
pub(crate) use self::verdicts::{
    CombinedVerdict, ReviewerVerdict, combined_verdicts, current_verdicts, current_verdicts_in,
    history_tail, verdicts_on,
};
