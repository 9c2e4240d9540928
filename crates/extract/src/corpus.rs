//! A corpus as the method sees it: interned words, their tags, and the filter's matches.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use rayon::prelude::*;

use super::interner::PackedList;
use crate::error::Result;
use crate::settings::Settings;
use crate::spill::{SpillBlock, SpillStore};
use termbase_text::{Language, Tag};

/// Identifies a passage by its document's id and its position in that document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PassageKey {
    pub document: i64,
    pub number: i32,
}

pub struct IndexedCorpus {
    pub(super) vocabulary: Arc<Vocabulary>,
    /// Sorted by key.
    pub(super) passages: Vec<PassageHandle>,
    pub(super) store: SpillStore,
}

/// Takes the place of a word that the text has lost. No text has this character.
pub(super) const LOST_WORD: &str = "\0";

pub struct Vocabulary {
    /// The normalised words, and the spellings that [`CapitalisedWord`]s refer to. A word's id is
    /// its index here.
    pub(super) words: PackedList<String>,
    /// The ids below this one are the listed prepositions.
    first_after_prepositions: u32,
    pub(super) language: Language,
}

impl Vocabulary {
    /// `words` begin with the prepositions that the settings list.
    pub(super) fn new(words: PackedList<String>, settings: &Settings) -> Arc<Self> {
        Arc::new(Self {
            words,
            first_after_prepositions: settings.prepositions.len() as u32,
            language: settings.language,
        })
    }

    /// Whether most ids belong to words that the text no longer has.
    pub fn is_sparse(&self) -> bool {
        2 * self.words.iter().filter(|&word| word == LOST_WORD).count() > self.len()
    }

    pub(super) fn word(&self, id: u32) -> &str {
        self.words.get(id as usize)
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// Applies `each` to every normalised word and its id. Spellings with an ASCII capital get the
    /// default value instead.
    pub(super) fn map<T: Default + Send>(&self, each: impl Fn(usize, &str) -> T + Sync) -> Vec<T> {
        let of = |id| match self.words.get(id) {
            word if word.contains(|c: char| c.is_ascii_uppercase()) => T::default(),
            word => each(id, word),
        };
        (0..self.len()).into_par_iter().map(of).collect()
    }

    pub(super) fn join(&self, words: &[u32]) -> String {
        let mut text = String::with_capacity(16 * words.len());
        let mut gap = "";
        for word in words.iter().map(|&id| self.word(id)) {
            text.extend([gap, word]);
            gap = self.language.gap_after(word);
        }
        text
    }

    pub(super) fn is_listed_preposition(&self, id: u32) -> bool {
        id < self.first_after_prepositions
    }
}

/// A word's id and its tag.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct TaggedWord(u32);

impl TaggedWord {
    const TAG_BITS: u32 = 4;

    pub(super) fn new(word: u32, tag: Tag) -> Self {
        Self(word << Self::TAG_BITS | tag as u32)
    }

    pub(super) fn word(self) -> u32 {
        self.0 >> Self::TAG_BITS
    }

    pub(super) fn tag(self) -> Tag {
        Tag::from_code(self.0 as usize % (1 << Self::TAG_BITS)).unwrap_or(Tag::Other)
    }
}

/// A word that is written with a capital letter.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CapitalisedWord {
    pub at: u32,
    spelling: u32,
}

impl CapitalisedWord {
    pub(super) fn new(at: usize, written: u32, is_deliberate: bool) -> Self {
        let (at, spelling) = (at as u32, written << 1 | u32::from(is_deliberate));
        Self { at, spelling }
    }

    /// Makes its position relative to the word at `start`.
    pub(super) fn counted_from(self, start: u32) -> Self {
        let at = self.at - start;
        Self { at, ..self }
    }

    pub(super) fn written(self) -> u32 {
        self.spelling >> 1
    }

    /// False if any word would have a capital here, as at the start of a sentence or in a heading.
    pub(super) fn is_deliberate(self) -> bool {
        self.spelling & 1 == 1
    }
}

/// A run of words that passes the filter and the stop-list.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FilterMatch {
    pub start: u32,
    /// The offset in the passage's text. It is in characters, since SQL counts those.
    pub first_char: u32,
    pub chars: u16,
    pub length: u16,
}

impl FilterMatch {
    pub(super) fn range(&self) -> Range<usize> {
        let start = self.start as usize;
        start..start + usize::from(self.length)
    }
}

pub(super) struct IndexedPassage<'a> {
    pub tokens: &'a [TaggedWord],
    /// The position after each sentence's last word.
    pub sentence_ends: &'a [u32],
    /// In reading order.
    pub capitals: &'a [CapitalisedWord],
    /// Sorted by start, then by length.
    pub matches: &'a [FilterMatch],
}

impl IndexedPassage<'_> {
    pub(super) fn capitals_in(&self, words: Range<usize>) -> &[CapitalisedWord] {
        let first = (self.capitals).partition_point(|capital| (capital.at as usize) < words.start);
        let rest = &self.capitals[first..];
        let within = |capital: &&CapitalisedWord| (capital.at as usize) < words.end;
        &rest[..rest.iter().take_while(within).count()]
    }

    /// Returns each sentence's range of tokens.
    pub(super) fn sentence_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let mut start = 0;
        let ends = self.sentence_ends.iter().map(|&end| end as usize);
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    }

    /// Returns each sentence's range of tokens, with its matches.
    pub(super) fn sentences(&self) -> impl Iterator<Item = (Range<usize>, &[FilterMatch])> {
        let (mut start, mut rest) = (0, self.matches);
        self.sentence_ends.iter().map(move |&end| {
            let (own, later) = rest.split_at(rest.iter().take_while(|it| it.start < end).count());
            let words = start..end as usize;
            (start, rest) = (words.end, later);
            (words, own)
        })
    }

    /// Fills the buffer `words` with the word ids of a match, and returns it.
    pub(super) fn words<'w>(&self, found: &FilterMatch, words: &'w mut Vec<u32>) -> &'w [u32] {
        words.clear();
        words.extend(self.tokens[found.range()].iter().map(|token| token.word()));
        words
    }

    pub(super) fn spill(&self, key: PassageKey, store: &SpillStore) -> Result<PassageHandle> {
        let parts: [&[u32]; 4] = [
            cast_slice(self.tokens),
            self.sentence_ends,
            cast_slice(self.capitals),
            cast_slice(self.matches),
        ];
        Ok(PassageHandle {
            key,
            sizes: parts.map(|part| part.len() as u32),
            block: store.put(parts.concat())?,
        })
    }
}

/// An [`IndexedPassage`] that has been put into a [`SpillStore`].
pub(super) struct PassageHandle {
    pub key: PassageKey,
    /// How many of the numbers in `block` each of the passage's four lists takes.
    sizes: [u32; 4],
    pub block: SpillBlock<u32>,
}

/// The start of a packed passage.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct PackedHeader {
    document: i64,
    number: i32,
    sizes: [u32; 4],
}

impl PassageHandle {
    /// Reverses [`IndexedCorpus::pack_passage`].
    pub(super) fn unpack(bytes: &[u8], store: &SpillStore) -> Result<Self> {
        let (header, numbers) = bytes.split_at(size_of::<PackedHeader>());
        let PackedHeader {
            document,
            number,
            sizes,
        } = pod_read_unaligned(header);
        Ok(Self {
            key: PassageKey { document, number },
            sizes,
            block: store.put(pod_collect_to_vec(numbers))?,
        })
    }
}

impl IndexedCorpus {
    /// Returns the passages' keys, in order.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = PassageKey> {
        self.passages.iter().map(|passage| passage.key)
    }

    /// Returns the passage at index `at` as bytes, for [`Indexer::add_packed`](crate::Indexer::add_packed).
    pub fn pack_passage(&self, at: usize) -> Result<Vec<u8>> {
        let PassageHandle { key, sizes, block } = &self.passages[at];
        let header = PackedHeader {
            document: key.document,
            number: key.number,
            sizes: *sizes,
        };
        let numbers = self.store.get(block)?;
        Ok([bytemuck::bytes_of(&header), cast_slice(&numbers)].concat())
    }

    /// Returns the index of every passage.
    pub(super) fn indexes(&self) -> Vec<usize> {
        (0..self.passages.len()).collect()
    }

    /// Removes the passages of all other documents. The ids are sorted.
    pub(super) fn retain_documents(&mut self, ids: &[i64]) -> Result<()> {
        let is_other = |it: &mut PassageHandle| ids.binary_search(&it.key.document).is_err();
        let mut others = self.passages.extract_if(.., is_other);
        others.try_for_each(|it| self.store.take(it.block).map(drop))
    }

    pub(super) fn tokens(&self) -> usize {
        self.passages.iter().map(|it| it.sizes[0] as usize).sum()
    }

    pub(super) fn matches(&self) -> usize {
        self.matches_in(&self.indexes())
    }

    pub(super) fn matches_in(&self, passages: &[usize]) -> usize {
        let size = |&at: &usize| self.passages[at].sizes[3] as usize;
        let numbers: usize = passages.iter().map(size).sum();
        numbers / (size_of::<FilterMatch>() / size_of::<u32>())
    }

    /// Loads the passage at index `at`, and calls `look` with it.
    pub(super) fn read<T>(&self, at: usize, look: impl FnOnce(&IndexedPassage) -> T) -> Result<T> {
        let passage = &self.passages[at];
        let block = self.store.get(&passage.block)?;
        let (tokens, rest) = block.split_at(passage.sizes[0] as usize);
        let (sentence_ends, rest) = rest.split_at(passage.sizes[1] as usize);
        let (capitals, matches) = rest.split_at(passage.sizes[2] as usize);
        Ok(look(&IndexedPassage {
            tokens: cast_slice(tokens),
            sentence_ends,
            capitals: cast_slice(capitals),
            matches: cast_slice(matches),
        }))
    }

    /// Calls `look` with each passage in order, on one thread.
    pub(super) fn for_each(&self, mut look: impl FnMut(&IndexedPassage)) -> Result<()> {
        (0..self.passages.len()).try_for_each(|at| self.read(at, &mut look))
    }

    /// Maps the passages in parallel.
    pub(super) fn map<T: Send>(
        &self,
        look: impl Fn(&IndexedPassage) -> T + Sync,
    ) -> Result<Vec<T>> {
        let all = (0..self.passages.len()).into_par_iter();
        all.map(|at| self.read(at, &look)).collect()
    }
}
