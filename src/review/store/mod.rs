//! The SQL of the feature `review`.

mod current;
mod queue;
mod reviewers;
mod submissions;
mod verdicts;

pub(crate) use self::current::{
    Regrouping, combine_verdicts, regroup_verdicts, regroup_verdicts_in,
};
pub(crate) use self::queue::{
    EvidenceWeights, QueueScope, QueuedTerm, evidence_weights, judged_terms, terms_by_id,
    terms_by_rank,
};
pub(crate) use self::reviewers::{
    LatestVerdict, latest_verdicts, list_agreement, list_disputes, now, page_of_disputes,
};
pub(crate) use self::submissions::{
    OwnVerdict, RestoredVerdict, ReviewerCounts, is_empty_submission, own_histories,
    restore_verdicts, reviewer_counts, string_of, submitted_terms,
};
pub(crate) use self::verdicts::{
    NewTermVerdict, NewVerdict, add_term_verdicts, add_verdicts, analyze_after_review,
    list_verdict_history, list_verdicts, list_verdicts_on,
};
