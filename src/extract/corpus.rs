//! A corpus as the method sees it: interned words, their classes, and the filter's matches.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use rayon::prelude::*;

use super::Settings;
use crate::text::{Class, Corrupt, Passage};

/// Names a stored passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PassageKey {
    pub document: i64,
    pub number: i32,
}

pub(crate) struct Corpus {
    vocabulary: Vec<Box<str>>,
    /// The ids below this one are the listed prepositions.
    first_after_prepositions: u32,
    /// In the order of their keys.
    pub(super) passages: Vec<Indexed>,
}

pub(super) struct Indexed {
    pub key: PassageKey,
    pub words: Vec<u32>,
    pub classes: Vec<Class>,
    /// By start, then by length.
    pub matches: Vec<Match>,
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
        let (mut words, mut classes, mut matches) = (Vec::new(), Vec::new(), Vec::new());
        let (mut filter_classes, mut spans) = (Vec::new(), Vec::new());
        passage.for_each_sentence_of_words(|sentence| {
            let first = words.len();
            filter_classes.clear();
            spans.clear();
            for word in sentence.words() {
                let id = self.intern(&mut cache, sentence.form(word));
                words.push(id);
                classes.push(word.class);
                filter_classes.push(filter_class(word.class, id < self.stop_words.start));
                spans.push((chars.before(word.span.start), chars.before(word.span.end)));
            }
            let clamp = |count: usize| u8::try_from(count).unwrap_or(u8::MAX);
            self.for_each_match(&words[first..], &filter_classes, |run| {
                matches.push(Match {
                    start: (first + run.start) as u32,
                    length: clamp(run.len()),
                    before: clamp(run.start),
                    after: clamp(spans.len() - run.end),
                    first_char: spans[run.start].0,
                    end_char: spans[run.end - 1].1,
                    candidate: 0,
                });
            });
        })?;
        words.shrink_to_fit();
        classes.shrink_to_fit();
        matches.shrink_to_fit();
        Ok(Indexed {
            key,
            words,
            classes,
            matches,
        })
    }

    fn for_each_match(&self, words: &[u32], classes: &[Class], mut each: impl FnMut(Range<usize>)) {
        let settings = &self.settings;
        for start in 0..words.len() {
            let end = words.len().min(start + settings.max_words);
            for length in settings.filter.matches(&classes[start..end]) {
                let run = start..start + length;
                let stopped = |id| self.stop_words.contains(id);
                if length >= settings.min_words && !words[run.clone()].iter().any(stopped) {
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

/// To the filter, only a listed preposition is a `Prep`.
pub(super) fn filter_class(class: Class, listed: bool) -> Class {
    match class {
        Class::Preposition if !listed => Class::Other,
        class => class,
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
