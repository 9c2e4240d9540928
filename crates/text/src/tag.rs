//! Parts of speech: the [`Tag`] that is stored, and the five [`Class`]es of the method.

/// The word classes that the method distinguishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Class {
    Noun,
    Adjective,
    Verb,
    Preposition,
    Other,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Noun => "Noun",
            Self::Adjective => "Adj",
            Self::Verb => "Verb",
            Self::Preposition => "Prep",
            Self::Other => "Other",
        }
    }
}

/// A part of speech, whatever tag set it came from.
///
/// The numbers are stored in passages: add to the end, and never renumber.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Tag {
    Other = 0,
    Noun = 1,
    PluralNoun = 2,
    ProperNoun = 3,
    Adjective = 4,
    Verb = 5,
    PastParticiple = 6,
    PresentParticiple = 7,
    Preposition = 8,
    /// `'s` or `'`, which joins the word before it.
    Possessive = 9,
    /// A `-` that joins its neighbours.
    Hyphen = 10,
    Number = 11,
    Determiner = 12,
    Conjunction = 13,
}

impl Tag {
    pub const BY_CODE: [Self; 14] = [
        Self::Other,
        Self::Noun,
        Self::PluralNoun,
        Self::ProperNoun,
        Self::Adjective,
        Self::Verb,
        Self::PastParticiple,
        Self::PresentParticiple,
        Self::Preposition,
        Self::Possessive,
        Self::Hyphen,
        Self::Number,
        Self::Determiner,
        Self::Conjunction,
    ];

    #[inline]
    pub fn from_code(code: usize) -> Option<Self> {
        Self::BY_CODE.get(code).copied()
    }

    #[inline]
    pub fn class(self) -> Class {
        match self {
            Self::Noun | Self::PluralNoun | Self::ProperNoun => Class::Noun,
            Self::Adjective => Class::Adjective,
            Self::Verb | Self::PastParticiple | Self::PresentParticiple => Class::Verb,
            Self::Preposition => Class::Preposition,
            Self::Other
            | Self::Possessive
            | Self::Hyphen
            | Self::Number
            | Self::Determiner
            | Self::Conjunction => Class::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tag;

    #[test]
    fn every_tag_is_found_by_its_stored_code() {
        for tag in Tag::BY_CODE {
            assert_eq!(Tag::from_code(tag as usize), Some(tag));
        }
    }
}
