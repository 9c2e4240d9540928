//! What the text shows of each term: its contexts, and the evidence for its score.
//!
//! Given the candidates, no verdict changes any of it. So [`Measures`] can be kept, and the terms
//! scored again from them.

pub(crate) mod excerpts;
mod places;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, pod_collect_to_vec, pod_read_unaligned};
use rayon::prelude::*;

pub(crate) use self::excerpts::Occurrences;
pub use self::places::OccurrenceSpan;
pub(crate) use self::places::Places;
use crate::error::Result;
use crate::spill::{MemoryBudget, SpillBlock, SpillStore};

/// The measures of a ranking's terms, in batches. The terms are in the order of their ids.
pub struct Measures {
    /// Each holds its terms' records, one after the other.
    pub(crate) batches: Vec<SpillBlock<u32>>,
    pub(crate) store: SpillStore,
    /// The share of the corpus's words that are nouns and adjectives of its subject.
    pub(crate) density: f64,
    /// `None` if the measures were unpacked, since this is not packed with them.
    pub(crate) places: Option<Places>,
}

/// The start of a packed batch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct BatchHeader {
    number: u32,
    density: f64,
}

/// The start of a term's record. Its three lists follow, in this order.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed(4))]
struct RecordHeader {
    term: u32,
    documents: u32,
    syntactic: f64,
    evidence: u32,
    context_words: u32,
    neighbours: u32,
}

const RECORD_HEADER: usize = size_of::<RecordHeader>() / size_of::<u32>();

/// An id, and how often it occurs.
pub(crate) type Count = [u32; 2];

#[derive(Clone, Copy)]
pub(crate) struct TermMeasures<'a> {
    /// Its index among the candidates that were kept.
    pub term: usize,
    pub documents: u32,
    /// The syntactic part of the SNC-value.
    pub syntactic: f64,
    /// In thousandths. It is empty where the score is the NC-value.
    pub evidence: &'a [i16],
    /// Each context word w with f_a(w), sorted by word id.
    pub context_words: &'a [Count],
    /// Each term d within the term window with f_a(d), sorted by candidate index.
    pub neighbours: &'a [Count],
}

impl<'a> TermMeasures<'a> {
    pub(crate) fn write(&self, out: &mut Vec<u32>) {
        let header = RecordHeader {
            term: self.term as u32,
            documents: self.documents,
            syntactic: self.syntactic,
            evidence: self.evidence.len() as u32,
            context_words: self.context_words.len() as u32,
            neighbours: self.neighbours.len() as u32,
        };
        out.extend(cast_slice::<_, u32>(&[header]));
        let start = out.len();
        out.resize(start + self.evidence.len().div_ceil(2), 0);
        cast_slice_mut(&mut out[start..])[..self.evidence.len()].copy_from_slice(self.evidence);
        out.extend(self.context_words.as_flattened());
        out.extend(self.neighbours.as_flattened());
    }

    /// Reads the first record of `rest`, and moves past it.
    fn read(rest: &mut &'a [u32]) -> Option<Self> {
        let header: RecordHeader = cast_slice(rest.split_off(..RECORD_HEADER)?)[0];
        let evidence = rest.split_off(..header.evidence.div_ceil(2) as usize)?;
        let mut counts = |length: u32| Some(rest.split_off(..2 * length as usize)?.as_chunks().0);
        Some(Self {
            term: header.term as usize,
            documents: header.documents,
            syntactic: header.syntactic,
            evidence: &cast_slice(evidence)[..header.evidence as usize],
            context_words: counts(header.context_words)?,
            neighbours: counts(header.neighbours)?,
        })
    }
}

/// The terms of one batch.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a>(&'a [u32]);

impl<'a> Iterator for Batch<'a> {
    type Item = TermMeasures<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        TermMeasures::read(&mut self.0)
    }
}

impl Measures {
    /// Makes room for so many batches, which [`Self::add_packed`] fills in any order.
    pub fn to_unpack(batches: usize, budget: &MemoryBudget) -> Self {
        let empty = |_| SpillBlock::InMemory(Box::default());
        Self {
            batches: (0..batches).map(empty).collect(),
            store: budget.new_store(),
            density: 0.0,
            places: None,
        }
    }

    /// Adds what [`Self::pack`] has returned, in this build of the program.
    pub fn add_packed(&mut self, bytes: &[u8]) -> Result<()> {
        let (header, bytes) = bytes.split_at(size_of::<BatchHeader>());
        let header: BatchHeader = pod_read_unaligned(header);
        self.density = header.density;
        self.batches[header.number as usize] = self.store.put(pod_collect_to_vec(bytes))?;
        Ok(())
    }

    pub fn batches(&self) -> usize {
        self.batches.len()
    }

    pub fn pack(&self, batch: usize) -> Result<Vec<u8>> {
        let header = BatchHeader {
            number: batch as u32,
            density: self.density,
        };
        let numbers = self.store.get(&self.batches[batch])?;
        Ok([bytemuck::bytes_of(&header), cast_slice(&numbers)].concat())
    }

    pub(crate) fn read<T>(&self, batch: usize, look: impl FnOnce(Batch) -> T) -> Result<T> {
        let numbers = self.store.get(&self.batches[batch])?;
        Ok(look(Batch(&numbers)))
    }

    /// Maps the batches in parallel.
    pub(crate) fn map_batches<T: Send>(&self, each: impl Fn(Batch) -> T + Sync) -> Result<Vec<T>> {
        let all = (0..self.batches()).into_par_iter();
        all.map(|batch| self.read(batch, &each)).collect()
    }

    /// Maps all the terms in parallel, and returns the results in the order of their indexes.
    pub(crate) fn map<T: Send + Clone + Default>(
        &self,
        terms: usize,
        each: impl Fn(TermMeasures) -> T + Sync,
    ) -> Result<Vec<T>> {
        let mut all = vec![T::default(); terms];
        self.for_each(
            |it| Some((it.term, each(it))),
            |(term, value)| all[term] = value,
        )?;
        Ok(all)
    }

    /// Applies `each` to the terms in parallel, and passes on its results a few batches at a time.
    pub(crate) fn for_each<T: Send>(
        &self,
        each: impl Fn(TermMeasures) -> Option<T> + Sync,
        mut consume: impl FnMut(T),
    ) -> Result<()> {
        let numbers = Vec::from_iter(0..self.batches());
        for round in numbers.chunks(16 * rayon::current_num_threads()) {
            let of_batch = |&at: &usize| self.read(at, |it| Vec::from_iter(it.filter_map(&each)));
            let results: Vec<Vec<T>> = round.par_iter().map(of_batch).collect::<Result<_>>()?;
            results.into_iter().flatten().for_each(&mut consume);
        }
        Ok(())
    }

    /// Replaces one piece of every term's evidence.
    pub(crate) fn set_evidence(
        &mut self,
        index: usize,
        value: impl Fn(TermMeasures) -> i16 + Sync,
    ) -> Result<()> {
        let store = &self.store;
        self.batches.par_iter_mut().try_for_each(|block| {
            store.change(block, |numbers| {
                let mut start = 0;
                while let mut rest = &numbers[start..]
                    && let Some(term) = TermMeasures::read(&mut rest)
                {
                    let (value, next) = (value(term), numbers.len() - rest.len());
                    cast_slice_mut(&mut numbers[start + RECORD_HEADER..])[index] = value;
                    start = next;
                }
            })
        })
    }
}
