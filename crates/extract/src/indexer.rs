//! Turns stored passages into an [`IndexedCorpus`].

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use super::casing::for_each_capital;
use super::corpus::{
    CapitalisedWord, FilterMatch, IndexedCorpus, IndexedPassage, LOST_WORD, PassageHandle,
    PassageKey, TaggedWord, Vocabulary,
};
use super::interner::Interner;
use super::{FilterSymbol, Settings};
use crate::error::{ExtractError, Result};
use crate::spill::{MemoryBudget, SpillStore};
use termbase_text::{Passage, Sentence, SharedSentences, hyphenated_parts};

/// A thread clears its cache at this size. The common words soon come back.
const MAX_CACHED_WORDS: usize = 50_000;

/// Builds an [`IndexedCorpus`] in parallel from batches of passages, which may come in any order.
///
/// It can [go on](Self::going_on_from) from an earlier corpus with the same settings, and take that
/// one's packed passages.
pub struct Indexer {
    settings: Settings,
    ids: Mutex<Interner>,
    /// One for each thread.
    scratches: Vec<Mutex<ThreadScratch>>,
    /// The ids of the stop words. The listed prepositions are interned first and the stop words
    /// next.
    stop_words: Range<u32>,
    passages: Vec<PassageHandle>,
    store: SpillStore,
    shared: SharedSentences,
}

/// The caches and buffers that a thread reuses from one passage to the next.
#[derive(Default)]
struct ThreadScratch {
    /// Keyed by [`Sentence::short_form`]. With this cache, only a rare or long word takes the
    /// interner's lock.
    word_cache: HashMap<u128, InternedWord>,
    /// The ids of spellings with capitals.
    spelling_cache: HashMap<CompactString, u32>,
    tokens: Vec<TaggedWord>,
    sentence_ends: Vec<u32>,
    capitals: Vec<CapitalisedWord>,
    matches: Vec<FilterMatch>,
    /// `symbols` and `entries` cover only the current sentence.
    symbols: Vec<FilterSymbol>,
    entries: Vec<InternedWord>,
}

#[derive(Clone, Copy)]
struct InternedWord {
    id: u32,
    /// How many words it counts as for `min_words`. *T-cell* counts as two, so that it can be
    /// merged with *T cell*.
    size: u32,
    /// Whether it can be a term by itself. Under `tuned`, *W*, *50s* and *pre-* cannot.
    stands_alone: bool,
}

impl Indexer {
    pub fn new(settings: Settings, budget: &MemoryBudget) -> Self {
        let mut ids = Interner::default();
        for word in settings.prepositions.iter().chain(&settings.stop_list) {
            ids.intern(word);
        }
        let threads = 0..rayon::current_num_threads();
        Self {
            stop_words: settings.prepositions.len() as u32..ids.list.len() as u32,
            settings,
            ids: Mutex::new(ids),
            scratches: threads.map(|_| Mutex::default()).collect(),
            passages: Vec::new(),
            store: budget.new_store(),
            shared: SharedSentences::default(),
        }
    }

    /// Gives the words of an earlier corpus the ids that they had there.
    pub fn going_on_from(self, earlier: &Vocabulary) -> Self {
        let mut ids = lock(&self.ids);
        for word in earlier.words.iter().skip(ids.list.len()) {
            match word {
                LOST_WORD => ids.skip(word),
                word => _ = ids.intern(word),
            }
        }
        drop(ids);
        self
    }

    /// Leaves each of the `shared` sentences out of all its documents but one.
    pub fn counting_once(self, shared: SharedSentences) -> Self {
        Self { shared, ..self }
    }

    pub fn add(&mut self, batch: &[(PassageKey, Passage)]) -> Result<()> {
        let indexed: Result<Vec<_>> = (batch.par_iter())
            .map(|(key, passage)| self.index(*key, passage))
            .collect();
        self.passages.extend(indexed?);
        Ok(())
    }

    pub fn add_packed(&mut self, batch: &[Vec<u8>]) -> Result<()> {
        let unpacked: Result<Vec<_>> = (batch.par_iter())
            .map(|bytes| PassageHandle::unpack(bytes, &self.store))
            .collect();
        self.passages.extend(unpacked?);
        Ok(())
    }

    pub fn finish(mut self) -> Result<IndexedCorpus> {
        self.passages.sort_unstable_by_key(|passage| passage.key);
        let blocks = self.passages.iter_mut().map(|passage| &mut passage.block);
        self.store.spill_all_if_any(blocks)?;
        let words = std::mem::take(&mut lock(&self.ids).list);
        Ok(IndexedCorpus {
            vocabulary: Vocabulary::new(words, &self.settings),
            passages: self.passages,
            store: self.store,
        })
    }

    fn index(&self, key: PassageKey, passage: &Passage) -> Result<PassageHandle> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let scratch = &mut *lock(&self.scratches[thread % self.scratches.len()]);
        scratch.tokens.clear();
        scratch.sentence_ends.clear();
        scratch.capitals.clear();
        scratch.matches.clear();
        let mut chars = CharCounter::new(&passage.text);
        passage
            .for_each_sentence_of_words(self.settings.language, |sentence| {
                if let Some((first, last)) = sentence.words().first().zip(sentence.words().last())
                    && (self.shared).counts_elsewhere(
                        key.document,
                        &passage.text[first.span.start..last.span.end],
                    )
                {
                    return;
                }
                let first = scratch.tokens.len();
                self.add_words(scratch, sentence);
                self.add_matches(scratch, sentence, first, &mut chars);
                for_each_capital(sentence, &passage.text, |at, written, is_deliberate| {
                    let written = match scratch.spelling_cache.get(written) {
                        Some(&id) => id,
                        None => insert_cached(
                            &mut scratch.spelling_cache,
                            written.into(),
                            self.intern(written).id,
                        ),
                    };
                    (scratch.capitals).push(CapitalisedWord::new(
                        first + at,
                        written,
                        is_deliberate,
                    ));
                });
            })
            .map_err(|_| ExtractError::CorruptPassage)?;
        let indexed = IndexedPassage {
            tokens: &scratch.tokens,
            sentence_ends: &scratch.sentence_ends,
            capitals: &scratch.capitals,
            matches: &scratch.matches,
        };
        indexed.spill(key, &self.store)
    }

    fn add_words(&self, scratch: &mut ThreadScratch, sentence: &Sentence) {
        scratch.symbols.clear();
        scratch.entries.clear();
        for (at, word) in sentence.words().iter().enumerate() {
            let (short, intern) = (sentence.short_form(word), || {
                self.intern(sentence.form(word))
            });
            let entry = match (
                short,
                short.and_then(|short| scratch.word_cache.get(&short)),
            ) {
                (_, Some(&entry)) => entry,
                (Some(short), None) => insert_cached(&mut scratch.word_cache, short, intern()),
                (None, None) => intern(),
            };
            let tag = self.settings.tag(sentence, at);
            scratch.tokens.push(TaggedWord::new(entry.id, tag));
            (scratch.symbols).push(FilterSymbol::of(tag, entry.id < self.stop_words.start));
            scratch.entries.push(entry);
        }
        scratch.sentence_ends.push(scratch.tokens.len() as u32);
    }

    fn add_matches(
        &self,
        scratch: &mut ThreadScratch,
        sentence: &Sentence,
        first: usize,
        chars: &mut CharCounter,
    ) {
        let (settings, words) = (&self.settings, sentence.words());
        for start in 0..words.len() {
            let end = words.len().min(start + settings.max_words);
            for length in settings.filter.matches(&scratch.symbols[start..end]) {
                let run = &scratch.entries[start..start + length];
                if run.iter().map(|word| word.size as usize).sum::<usize>() < settings.min_words
                    || length == 1 && !run[0].stands_alone
                    || run.iter().any(|word| self.stop_words.contains(&word.id))
                {
                    continue;
                }
                let first_char = chars.before(words[start].span.start);
                let written = chars.before(words[start + length - 1].span.end) - first_char;
                scratch.matches.push(FilterMatch {
                    start: (first + start) as u32,
                    first_char,
                    chars: written.try_into().unwrap_or(u16::MAX),
                    length: length as u16,
                });
            }
        }
    }

    fn intern(&self, form: &str) -> InternedWord {
        let is_joined =
            self.settings.merges_variants() && form.contains(|c: char| c == '-' || !c.is_ascii());
        InternedWord {
            size: if is_joined {
                hyphenated_parts(form) as u32
            } else {
                1
            },
            stands_alone: !self.settings.merges_variants()
                || form.matches(char::is_alphabetic).nth(1).is_some() && !form.ends_with('-'),
            id: lock(&self.ids).intern(form) as u32,
        }
    }
}

fn insert_cached<K: Hash + Eq, V: Copy>(cache: &mut HashMap<K, V>, key: K, value: V) -> V {
    if cache.len() == MAX_CACHED_WORDS {
        cache.clear();
    }
    cache.insert(key, value);
    value
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns byte offsets into character offsets, in time proportional to the distance between calls.
struct CharCounter<'a> {
    /// `None` for ASCII, where the two are the same.
    text: Option<&'a str>,
    bytes: usize,
    chars: usize,
}

impl<'a> CharCounter<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text: (!text.is_ascii()).then_some(text),
            bytes: 0,
            chars: 0,
        }
    }

    fn before(&mut self, offset: usize) -> u32 {
        let Some(text) = self.text else {
            return offset as u32;
        };
        // Matches overlap, so an offset can go back.
        if offset < self.bytes {
            self.chars -= text[offset..self.bytes].chars().count();
        } else {
            self.chars += text[self.bytes..offset].chars().count();
        }
        self.bytes = offset;
        self.chars as u32
    }
}
