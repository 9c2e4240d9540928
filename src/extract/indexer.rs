//! Turns stored passages into a [`Corpus`].

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;

use super::casing::for_each_capital;
use super::corpus::{Capital, Corpus, Indexed, Match, PassageKey};
use super::{Settings, Symbol};
use crate::text::{Corrupt, Passage, parts};

type Ids = HashMap<Box<str>, u32>;

/// Builds a [`Corpus`] from batches of passages, in any order, on all cores.
pub(crate) struct Indexer {
    settings: Settings,
    ids: Mutex<Ids>,
    /// One copy of the ids seen so far for each thread, so that only a new word takes a shared lock.
    caches: Vec<Mutex<Ids>>,
    /// The listed prepositions are interned first and the stop words next.
    stop_words: Range<u32>,
    passages: Vec<Indexed>,
}

impl Indexer {
    pub(crate) fn new(settings: Settings) -> Self {
        let stop_words = settings.stop_list.difference(&settings.prepositions);
        let listed = settings.prepositions.iter().chain(stop_words);
        let ids: Ids = listed.map(|word| word.as_str().into()).zip(0..).collect();
        let threads = 0..rayon::current_num_threads();
        Self {
            stop_words: settings.prepositions.len() as u32..ids.len() as u32,
            settings,
            ids: Mutex::new(ids),
            caches: threads.map(|_| Mutex::default()).collect(),
            passages: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, batch: &[(PassageKey, Passage)]) -> Result<(), Corrupt> {
        let indexed: Result<Vec<_>, _> = (batch.par_iter())
            .map(|(key, passage)| self.index(*key, passage))
            .collect();
        self.passages.extend(indexed?);
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Corpus {
        let ids = std::mem::take(&mut *lock(&self.ids));
        let mut vocabulary = vec![Box::default(); ids.len()];
        for (word, id) in ids {
            vocabulary[id as usize] = word;
        }
        self.passages.sort_unstable_by_key(|passage| passage.key);
        Corpus {
            vocabulary,
            first_after_prepositions: self.stop_words.start,
            passages: self.passages,
        }
    }

    fn index(&self, key: PassageKey, passage: &Passage) -> Result<Indexed, Corrupt> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        let mut cache = lock(&self.caches[thread % self.caches.len()]);
        let mut chars = CharCounter::new(&passage.text);
        let mut indexed = Indexed {
            key,
            words: Vec::new(),
            tags: Vec::new(),
            sentence_ends: Vec::new(),
            capitals: Vec::new(),
            matches: Vec::new(),
        };
        let merges = self.settings.merges();
        let (mut symbols, mut spans, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
        passage.for_each_sentence_of_words(|sentence| {
            let first = indexed.words.len();
            symbols.clear();
            spans.clear();
            sizes.clear();
            for (at, word) in sentence.words().iter().enumerate() {
                let (form, tag) = (sentence.form(word), self.settings.tag(sentence, at));
                let id = self.intern(&mut cache, form);
                indexed.words.push(id);
                indexed.tags.push(tag);
                symbols.push(Symbol::of(tag, id < self.stop_words.start));
                spans.push((chars.before(word.span.start), chars.before(word.span.end)));
                // *T-cell* counts towards *T cell*, though a term may need two words.
                let is_joined = merges && form.contains(|c: char| c == '-' || !c.is_ascii());
                sizes.push(if is_joined { parts(form) } else { 1 });
            }
            indexed.sentence_ends.push(indexed.words.len() as u32);
            if merges {
                for_each_capital(sentence, &passage.text, |at, written, is_chosen| {
                    indexed.capitals.push(Capital {
                        at: (first + at) as u32,
                        written: self.intern(&mut cache, written),
                        is_chosen,
                    });
                });
            }
            let clamp = |count: usize| u8::try_from(count).unwrap_or(u8::MAX);
            self.for_each_match(&indexed.words[first..], &symbols, |run| {
                if sizes[run.clone()].iter().sum::<usize>() >= self.settings.min_words {
                    indexed.matches.push(Match {
                        start: (first + run.start) as u32,
                        length: clamp(run.len()),
                        before: clamp(run.start),
                        after: clamp(spans.len() - run.end),
                        first_char: spans[run.start].0,
                        end_char: spans[run.end - 1].1,
                        candidate: 0,
                    });
                }
            });
        })?;
        indexed.words.shrink_to_fit();
        indexed.tags.shrink_to_fit();
        indexed.capitals.shrink_to_fit();
        indexed.matches.shrink_to_fit();
        Ok(indexed)
    }

    fn for_each_match(
        &self,
        words: &[u32],
        symbols: &[Symbol],
        mut each: impl FnMut(Range<usize>),
    ) {
        let settings = &self.settings;
        for start in 0..words.len() {
            let end = words.len().min(start + settings.max_words);
            for length in settings.filter.matches(&symbols[start..end]) {
                let run = start..start + length;
                if !words[run.clone()]
                    .iter()
                    .any(|id| self.stop_words.contains(id))
                {
                    each(run);
                }
            }
        }
    }

    fn intern(&self, cache: &mut Ids, form: &str) -> u32 {
        if let Some(&id) = cache.get(form) {
            return id;
        }
        let mut ids = lock(&self.ids);
        let next = ids.len() as u32;
        let id = *ids.entry(form.into()).or_insert(next);
        cache.insert(form.into(), id);
        id
    }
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
        // The words of a contraction share one span, so an offset can go back.
        if offset < self.bytes {
            self.chars -= text[offset..self.bytes].chars().count();
        } else {
            self.chars += text[self.bytes..offset].chars().count();
        }
        self.bytes = offset;
        self.chars as u32
    }
}
