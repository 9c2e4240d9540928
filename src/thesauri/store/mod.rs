//! Thesauri: a row with the hierarchy, the labels and their keys, and an index for placing terms.

mod keys;
mod labels;
mod list;
mod read;
mod terminology;
mod write;

pub(super) use self::list::delete;
pub(crate) use self::list::{
    StoredThesaurus, ThesaurusUse, all, all_in, are_same, delete_in, list,
};
pub(super) use self::read::fetch_thesauri;
pub(crate) use self::read::{for_each_block, index_summary};
pub(super) use self::terminology::{concepts_of, set_stamp, stamp_of};
pub(super) use self::write::{BATCH_LABELS, NewThesaurus, begin_thesaurus, store_again};
