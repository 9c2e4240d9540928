//! A corpus as the method sees it: interned words, their tags, and the filter's matches.

use std::ops::Range;

use crate::text::Tag;

/// Names a stored passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PassageKey {
    pub document: i64,
    pub number: i32,
}

pub(crate) struct Corpus {
    /// The normalised words, and the spellings that [`Capital`]s name.
    pub(super) vocabulary: Vec<Box<str>>,
    /// The ids below this one are the listed prepositions.
    pub(super) first_after_prepositions: u32,
    /// In the order of their keys.
    pub(super) passages: Vec<Indexed>,
}

pub(super) struct Indexed {
    pub key: PassageKey,
    pub words: Vec<u32>,
    pub tags: Vec<Tag>,
    /// The position after each sentence's last word.
    pub sentence_ends: Vec<u32>,
    /// In reading order. Only a preset that merges variants looks for them.
    pub capitals: Vec<Capital>,
    /// By start, then by length.
    pub matches: Vec<Match>,
}

/// A word that is written with a capital letter.
#[derive(Clone, Copy)]
pub(super) struct Capital {
    pub at: u32,
    pub written: u32,
    /// False where the start of a sentence, or a heading, would have given it to any word.
    pub is_chosen: bool,
}

impl Indexed {
    pub(super) fn capitals_in(&self, words: Range<usize>) -> &[Capital] {
        let first = (self.capitals).partition_point(|capital| (capital.at as usize) < words.start);
        let rest = &self.capitals[first..];
        let within = |capital: &&Capital| (capital.at as usize) < words.end;
        &rest[..rest.iter().take_while(within).count()]
    }
}

/// A run of words that passes the filter and the stop-list.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub start: u32,
    pub length: u8,
    /// How many words of its sentence lie before it and after it, up to 255: more than any window.
    pub before: u8,
    pub after: u8,
    /// Where it is written in the passage's text, in characters, as SQL counts.
    pub first_char: u32,
    pub end_char: u32,
    /// Which candidate it is an occurrence of, once they are counted.
    pub candidate: u32,
}

impl Match {
    pub(super) fn range(&self) -> Range<usize> {
        let start = self.start as usize;
        start..start + usize::from(self.length)
    }

    /// The positions of up to `width` words on each side, within the sentence.
    pub(super) fn window(&self, width: usize) -> impl Iterator<Item = usize> + use<> {
        let Range { start, end } = self.range();
        let before = start - width.min(self.before.into())..start;
        before.chain(end..end + width.min(self.after.into()))
    }
}

impl Corpus {
    pub(super) fn word(&self, id: u32) -> &str {
        &self.vocabulary[id as usize]
    }

    pub(super) fn vocabulary_size(&self) -> usize {
        self.vocabulary.len()
    }

    pub(super) fn is_listed_preposition(&self, id: u32) -> bool {
        id < self.first_after_prepositions
    }
}
