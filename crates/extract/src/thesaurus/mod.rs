//! Finding terms in thesauri, the similarity of two terms that were found, and where a term that was
//! not found might go.

mod aliases;
mod finder;
mod lookup;
mod matches;
pub mod placement;
mod similarity;

pub use self::aliases::{Aliases, inverted_key, is_acronym};
pub use self::lookup::LabelLookup;
pub use self::matches::{Thesaurus, ThesaurusMatches};
