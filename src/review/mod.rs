//! Experts' verdicts: the queue, the review sheets, and recording, copying and undoing verdicts.

mod cards;
mod copy;
mod counts;
mod history;
mod judge;
mod leases;
mod pool;
mod queue;
mod sheets;
mod store;
mod submission;

pub(crate) use self::cards::{CardRequest, next_cards, renew_leases};
pub(crate) use self::copy::copy_verdicts;
pub(crate) use self::counts::verdict_counts;
pub(crate) use self::judge::{history, judge};
pub(crate) use self::leases::Leases;
pub(crate) use self::pool::{QueueCache, QueueFilter};
pub(crate) use self::queue::{NextTerm, next_terms};
pub(crate) use self::sheets::{SheetImportRequest, import_sheet, sheet_questions};
pub(crate) use self::store::{
    NewTermVerdict, NewVerdict, QueueScope, Regrouping, add_term_verdicts, analyze_after_review,
    combine_verdicts, list_agreement, list_disputes, list_verdict_history, list_verdicts,
    list_verdicts_on, page_of_disputes, regroup_verdicts, regroup_verdicts_in,
};
pub(crate) use self::submission::{
    ShownTerm, StaleSubmission, Submission, resolve_shown, submit, undo_submission,
};
