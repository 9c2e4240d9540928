//! Each candidate's occurrences, with as much of their sentences as the scores need. Once these
//! excerpts are cut, the corpus is not read again.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};

use crate::candidates::RunIndex;
use crate::corpus::{FilterMatch, IndexedCorpus, IndexedPassage, TaggedWord};
use crate::error::Result;
use crate::external_sort::{self, Partitioner, Partitions, Records};
use crate::{Candidate, Settings};

/// An occurrence is quoted up to this many characters.
const MAX_CHARS: u16 = 0xfff;
/// The bit that an excerpt's sizes leave free.
const IN_COMPOUND: u32 = 1 << 31;

/// A candidate's index and how often it occurs near an occurrence, packed into one number. In a
/// repetitive text, an entry for each of those times would take most of the memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct NeighbourCount(u32);

impl NeighbourCount {
    const MAX_TIMES: u32 = 16;

    /// Appends the candidates to a record.
    fn pack(candidates: &mut [u32], record: &mut Vec<u32>) {
        candidates.sort_unstable();
        let runs = candidates.chunk_by(|a, b| a == b);
        let runs = runs.flat_map(|run| run.chunks(Self::MAX_TIMES as usize));
        record.extend(runs.map(|run| run[0] * Self::MAX_TIMES + (run.len() as u32 - 1)));
    }

    pub(crate) fn candidate(self) -> u32 {
        self.0 / Self::MAX_TIMES
    }

    pub(crate) fn times(self) -> u32 {
        self.0 % Self::MAX_TIMES + 1
    }
}

/// The record of one occurrence. Four numbers give its passage, its first character, its sentence's
/// topicality and its [`sizes`](Self::sizes). Its words and its neighbours follow.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'a>(&'a [u32]);

impl<'a> Excerpt<'a> {
    /// Returns the words before the occurrence, its own, and those after it. Even with a window of
    /// 0 there is one word on each side, unless the sentence ends there.
    pub(crate) fn words(self) -> [&'a [TaggedWord]; 3] {
        let [before, own, after] = self.sizes();
        let words: &[TaggedWord] = cast_slice(&self.0[4..]);
        let end = before + own;
        [
            &words[..before],
            &words[before..end],
            &words[end..end + after],
        ]
    }

    /// Returns up to `width` words from each side.
    pub(crate) fn window(self, width: usize) -> impl Iterator<Item = TaggedWord> + use<'a> {
        let [before, _, after] = self.words();
        let before = before.iter().rev().take(width);
        before.chain(after.iter().take(width)).copied()
    }

    /// Returns the other terms within the term window. A term may be listed more than once.
    pub(crate) fn neighbours(self) -> &'a [NeighbourCount] {
        cast_slice(&self.0[4 + self.sizes().iter().sum::<usize>()..])
    }

    /// Whether the candidate is only a part of the word that it has here.
    pub(crate) fn is_in_compound(self) -> bool {
        self.0[3] & IN_COMPOUND != 0
    }

    pub(crate) fn sentence_topicality(self) -> f32 {
        f32::from_bits(self.0[2])
    }

    /// Returns the index of its passage, its first character there, and its length in characters.
    pub(crate) fn place(self) -> [u32; 3] {
        [self.0[0], self.0[1], self.0[3] & u32::from(MAX_CHARS)]
    }

    /// Unpacks the numbers of words before, in and after the occurrence. Each side has seven bits,
    /// since a window has at most 100 words, and the term has five for its at most 20. The low
    /// twelve bits hold its length in characters.
    fn sizes(self) -> [usize; 3] {
        let sizes = self.0[3] as usize;
        [sizes >> 12 & 0x7f, sizes >> 19 & 0x1f, sizes >> 24 & 0x7f]
    }
}

/// The excerpts of one candidate, by document and then in reading order.
#[derive(Clone, Copy)]
pub(crate) struct Occurrences<'a>(pub(crate) Records<'a>);

impl<'a> Occurrences<'a> {
    pub(crate) fn iter(self) -> impl Iterator<Item = Excerpt<'a>> + Clone {
        self.0.map(Excerpt)
    }
}

/// Cuts out every excerpt, under the key `keys[candidate]`. `topicality` rates a sentence, and each
/// excerpt stores the rating of its own.
pub(crate) fn cut(
    corpus: &IndexedCorpus,
    (candidates, runs): (&[Candidate], &RunIndex),
    keys: &[u32],
    topicality: impl Fn(&[TaggedWord]) -> f32 + Sync,
    settings: &Settings,
) -> Result<Partitions> {
    let is_kept = Vec::from_iter(candidates.iter().map(|a| a.kept));
    let emit = |at: usize, passage: &IndexedPassage, out: &mut Partitioner| {
        let (mut words, mut all, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        // In a loop of their own, the processor waits for several look-ups at once.
        let look_up = |it: &FilterMatch| {
            let candidate = runs.candidate(passage.words(it, &mut words))?;
            Some((*it, candidate as u32, keys[candidate]))
        };
        all.extend(passage.matches.iter().filter_map(look_up));
        let mut rest = &all[..];
        for sentence in passage.sentence_ranges() {
            let is_inside = |it: &&Found| (it.0.start as usize) < sentence.end;
            let found;
            (found, rest) = rest.split_at(rest.iter().take_while(is_inside).count());
            if found.is_empty() {
                continue;
            }
            let topicality = topicality(&passage.tokens[sentence.clone()]).to_bits();
            for (index, &(a, candidate, key)) in found.iter().enumerate() {
                let (own, width) = (a.range(), settings.window.max(1));
                let before = width.min(own.start - sentence.start);
                let after = width.min(sentence.end - own.end);
                let sizes = (after << 24 | own.len() << 19 | before << 12) as u32;
                let parts = runs.inside(candidate).iter();
                let parts = parts.map(|&part| (part, keys[part as usize], sizes | IN_COMPOUND));
                for (candidate, key, sizes) in parts.chain([(candidate, key, sizes)]) {
                    out.add(key as usize, |record| {
                        let chars = u32::from(a.chars.min(MAX_CHARS));
                        record.extend([at as u32, a.first_char, topicality, sizes | chars]);
                        let words = &passage.tokens[own.start - before..own.end + after];
                        record.extend(cast_slice::<_, u32>(words));
                        let near = neighbours(found, index, settings);
                        terms.clear();
                        terms.extend(near.filter(|&d| d != candidate && is_kept[d as usize]));
                        NeighbourCount::pack(&mut terms, record);
                    });
                }
            }
        }
    };
    let records = candidates.iter().map(|a| a.frequency as usize).sum();
    external_sort::partition(corpus, &corpus.indexes(), candidates.len(), records, emit)
}

/// A match, with its candidate's index and key.
type Found = (FilterMatch, u32, u32);

/// Returns the candidates that occur within the term window of `found[index]` without overlapping
/// it. `found` holds the occurrences of one sentence.
fn neighbours(found: &[Found], index: usize, settings: &Settings) -> impl Iterator<Item = u32> {
    let (Range { start, end }, window) = (found[index].0.range(), settings.term_window);
    let earliest = start.saturating_sub(window + settings.max_words);
    let before = (found[..index].iter().rev())
        .take_while(move |(d, ..)| d.range().start >= earliest)
        .filter(move |(d, ..)| d.range().end <= start && start - d.range().end < window);
    let after = (found[index..].iter())
        .take_while(move |(d, ..)| d.range().start < end + window)
        .filter(move |(d, ..)| d.range().start >= end);
    before.chain(after).map(|&(_, candidate, _)| candidate)
}
