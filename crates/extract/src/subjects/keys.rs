//! A number that all the spellings of a phrase share: a polynomial hash of its variant key.
//!
//! Such a hash can be put together from those of the words, so each word is folded only once.

use foldhash::HashSet;
use termbase_text::{Language, normalise_word};

use crate::acronyms;

const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
/// An acronym of up to this many letters differs from the same letters in lower case (*WHO*).
const SHORT_ACRONYM: usize = 4;
/// A word below this Zipf value may be an acronym that was typed in lower case (*dna*).
const COMMON_WORD: f64 = 4.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

/// The hash of a folded word, and the power of [`BASE`] that makes room for it.
#[derive(Clone, Copy)]
struct Piece(u64, u64);

impl Piece {
    fn of(folded: &str) -> Self {
        folded.bytes().fold(Self(0, 1), |Self(hash, power), byte| {
            let hash = hash.wrapping_mul(BASE).wrapping_add(byte.into());
            Self(hash, power.wrapping_mul(BASE))
        })
    }
}

impl Key {
    fn then(self, Piece(hash, power): Piece) -> Self {
        Self(self.0.wrapping_mul(power).wrapping_add(hash))
    }

    pub(super) fn of_words<'a>(mut words: impl Iterator<Item = &'a FoldedWord>) -> Self {
        let Some(first) = words.next() else {
            return Self::default();
        };
        match words.next() {
            None => first.key(),
            Some(second) => {
                let (front, last) = Self::of_front(first, [second].into_iter().chain(words));
                front.then(last.head)
            }
        }
    }

    /// Returns the key of all words but the last, and that word.
    fn of_front<'a>(
        first: &'a FoldedWord,
        rest: impl Iterator<Item = &'a FoldedWord>,
    ) -> (Self, &'a FoldedWord) {
        rest.fold((Self::default(), first), |(key, word), next| {
            (key.then(word.before(next)), next)
        })
    }

    pub(super) fn of_text(text: &str, language: Language) -> Self {
        Self::of_words(fold_words(text, language).iter())
    }

    /// Returns the keys under which a text may have a term that someone typed.
    pub(super) fn of_typed(term: &str, language: Language) -> impl Iterator<Item = Self> {
        let may_be_acronym = term.len() <= SHORT_ACRONYM
            && term.chars().all(char::is_lowercase)
            && language.statistics(term).zipf < COMMON_WORD;
        let in_capitals = may_be_acronym.then(|| Self::of_text(&term.to_uppercase(), language));
        [Self::of_text(term, language)]
            .into_iter()
            .chain(in_capitals)
    }
}

pub(super) struct FoldedWord {
    head: Piece,
    modifier: Piece,
    is_short_acronym: bool,
    pub is_acronym: bool,
    pub is_preposition: bool,
}

impl FoldedWord {
    pub(super) fn new(written: &str, language: Language) -> Self {
        let letters = (written.contains(char::is_uppercase))
            .then(|| acronyms::letters(written))
            .flatten();
        let is_short = |it: &Vec<char>| it.len() <= SHORT_ACRONYM;
        Self {
            head: Piece::of(&language.fold_word(written, true)),
            modifier: Piece::of(&language.fold_word(written, false)),
            is_short_acronym: letters.as_ref().is_some_and(is_short)
                && written.chars().all(char::is_alphabetic),
            is_acronym: letters.is_some(),
            is_preposition: language.ends_phrase(Some(written)),
        }
    }

    /// Returns the key of the word by itself.
    pub(super) fn key(&self) -> Key {
        match self.is_short_acronym {
            true => Key(!self.head.0),
            false => Key(self.head.0),
        }
    }

    fn before(&self, next: &Self) -> Piece {
        if next.is_preposition {
            self.head
        } else {
            self.modifier
        }
    }
}

fn fold_words(text: &str, language: Language) -> Vec<FoldedWord> {
    Vec::from_iter(
        language
            .words_of(text)
            .map(|word| FoldedWord::new(word, language)),
    )
}

/// Whether two phrases differ only in their words' endings: *forced swim test* and *forced swimming
/// test*.
pub(super) fn differ_in_endings(one: &str, other: &str) -> bool {
    const STEM: usize = 4;
    const ENDING: usize = 4;
    let [one, other] = [one, other].map(normalise_word);
    let [one, other] = [&one, &other].map(|it| Vec::from_iter(it.split([' ', '-'])));
    let is_alike = |(a, b): (&&str, &&str)| {
        let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
        let is_ending = |word: &str| {
            let mut rest = word.chars().skip(shared);
            rest.clone().count() <= ENDING && rest.all(char::is_alphabetic)
        };
        a == b || shared >= STEM && is_ending(a) && is_ending(b)
    };
    one.len() == other.len() && one.iter().zip(&other).all(is_alike)
}

/// Finds given phrases in a sentence, whatever their tags.
#[derive(Default)]
pub(super) struct PhraseFinder {
    phrases: HashSet<Key>,
    /// The phrases' beginnings, wherever a tokeniser might cut.
    beginnings: HashSet<Key>,
    /// Each phrase with each of its own beginnings. Without these, *in formation* would pass for
    /// *information*.
    cuts: HashSet<(Key, Key)>,
}

impl PhraseFinder {
    /// Adds a phrase, and returns its keys.
    pub(super) fn add(&mut self, phrase: &str, language: Language) -> Vec<Key> {
        let keys = Vec::from_iter(Key::of_typed(phrase, language));
        for ((at, next), last) in phrase.char_indices().skip(1).zip(phrase.chars()) {
            let is_within_word = last.is_alphanumeric() && next.is_alphanumeric();
            if !last.is_whitespace() && !is_within_word {
                let words = fold_words(&phrase[..at], language);
                let Some((first, rest)) = words.split_first() else {
                    continue;
                };
                let (start, last) = Key::of_front(first, rest.iter());
                for beginning in [start.then(last.head), start.then(last.modifier)] {
                    self.beginnings.insert(beginning);
                    self.cuts.extend(keys.iter().map(|&key| (key, beginning)));
                }
            }
        }
        self.phrases.extend(&keys);
        keys
    }

    pub(super) fn may_start_with(&self, word: &FoldedWord) -> bool {
        let begins = |piece: Piece| self.beginnings.contains(&Key(piece.0));
        self.phrases.contains(&word.key()) || begins(word.head) || begins(word.modifier)
    }

    /// Calls `each` with the length and key of every phrase at the start of `words`, shortest first.
    pub(super) fn find<'a>(
        &self,
        words: impl Iterator<Item = &'a FoldedWord>,
        mut each: impl FnMut(usize, Key),
    ) {
        let (mut words, mut beginning) = (words.enumerate().peekable(), Key::default());
        let mut passed = Vec::new();
        while let Some((at, word)) = words.next() {
            let key = if at == 0 {
                word.key()
            } else {
                beginning.then(word.head)
            };
            let is_own = |&beginning: &Key| self.cuts.contains(&(key, beginning));
            if self.phrases.contains(&key) && passed.iter().all(is_own) {
                each(at + 1, key);
            }
            let Some((_, next)) = words.peek() else { break };
            beginning = beginning.then(word.before(next));
            if !self.beginnings.contains(&beginning) {
                break;
            }
            passed.push(beginning);
        }
    }
}
