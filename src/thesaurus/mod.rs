//! Thesauri: reading them, finding terms in them, and the similarity of two terms.
//!
//! ```text
//! file ─► load ─► Labels and a Hierarchy ─► (stored) ─► Matches ─► similarity
//! ```
//!
//! Every format is reduced to labels that point at nodes of one acyclic [`Hierarchy`]. The
//! method's "paths" are the ways from a root down to a node; they are never listed, since a few
//! dozen concepts with two parents each can have more paths than fit in any memory.

mod error;
mod hierarchy;
mod load;
mod matches;
mod similarity;

pub(crate) use self::error::Error;
pub(crate) use self::hierarchy::Hierarchy;
pub(crate) use self::load::{Format, Loaded, Options, Skipped, load};
pub(crate) use self::matches::{LookUp, Matches, Thesaurus};

/// One name of one concept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    /// The spelling that a term must have to match.
    pub key: String,
    /// As the thesaurus spells it.
    pub written: String,
    /// A CUI, OBO id, IRI, MeSH tree number or dotted path.
    pub concept: String,
    /// The concept's places in the hierarchy.
    pub nodes: Vec<u32>,
}

impl Label {
    /// The key that it shares with its variants.
    pub(crate) fn folded(&self) -> String {
        // Capitals tell an acronym from a plural, but the key may be the label turned round.
        match self.written.eq_ignore_ascii_case(&self.key) {
            true => crate::text::fold_term(&self.written),
            false => crate::text::fold_term(&self.key),
        }
    }
}
