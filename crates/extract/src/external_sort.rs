//! An external sort, which regroups records from passage order into the order of an integer key,
//! such as a candidate's index or a string's shard.
//!
//! [`partition`] splits the keys into ranges, each with few enough records to be sorted in the
//! processor's cache. The partitions wait in a [`SpillStore`] until [`Partitions::sort`] takes
//! them. The sort is stable, so no result depends on the size of the partitions.
//!
//! A few keys can have most of the records, as in a text that repeats one word. Such a large
//! partition is split further, down to one key each, and no other is processed at the same time.

use std::ops::Range;

use rayon::prelude::*;

use super::corpus::{IndexedCorpus, IndexedPassage};
use crate::error::Result;
use crate::spill::{MemoryBudget, SpillBlock, SpillStore};

/// A task partitions at most this many passages, and each needs this many bytes of budget.
const MAX_PASSAGES_PER_TASK: usize = 128;
const BUDGET_PER_PASSAGE: usize = 8 << 20;
/// A partition should have at most this many records, and each needs this many bytes of budget.
const MAX_RECORDS_PER_PARTITION: usize = 1 << 16;
const BUDGET_PER_RECORD: usize = 4 << 10;
/// Beyond this number the partitions grow instead, since their chunks would become too small.
const MAX_PARTITIONS: usize = 1024;
/// A [`Partitioner`] flushes when it holds the budget divided by this, or `MIN_BUFFER_BYTES` if
/// that is more.
const BUFFER_DIVISOR: usize = 32;
const MIN_BUFFER_BYTES: usize = 1 << 20;
/// A partition is large if it exceeds the budget divided by this.
const LARGE_PARTITION_DIVISOR: usize = 16;

/// Buffers one thread's records by partition, and flushes them to the store.
pub(super) struct Partitioner<'a> {
    /// A partition has `1 << bits` keys.
    bits: u32,
    /// One buffer for each partition. A record in it is a key, a length, and that many numbers.
    buffers: Vec<Vec<u32>>,
    /// How many numbers the buffers hold. They are flushed when this exceeds `limit`.
    buffered: usize,
    limit: usize,
    store: &'a SpillStore,
    flushed: Result<Vec<PartitionChunk>>,
}

/// One flushed buffer.
struct PartitionChunk {
    part: usize,
    block: SpillBlock<u32>,
}

impl Partitioner<'_> {
    /// Adds a record under `key`. `write` appends the record's numbers.
    #[inline]
    pub(super) fn add(&mut self, key: usize, write: impl FnOnce(&mut Vec<u32>)) {
        let buffer = &mut self.buffers[key >> self.bits];
        buffer.extend([(key & ((1 << self.bits) - 1)) as u32, 0]);
        let start = buffer.len();
        write(buffer);
        buffer[start - 1] = (buffer.len() - start) as u32;
        self.buffered += 2 + buffer.len() - start;
        if self.buffered > self.limit {
            self.flush();
        }
    }

    #[cold]
    fn flush(&mut self) {
        for (part, buffer) in self.buffers.iter_mut().enumerate() {
            if let Ok(chunks) = &mut self.flushed
                && !buffer.is_empty()
            {
                match self.store.put(&buffer[..]) {
                    Ok(block) => chunks.push(PartitionChunk { part, block }),
                    Err(error) => self.flushed = Err(error),
                }
            }
            buffer.clear();
        }
        self.buffered = 0;
    }
}

/// All the records, partitioned but not yet sorted.
pub(super) struct Partitions {
    unsorted: Vec<UnsortedPartition>,
    store: SpillStore,
}

/// The records of one partition, in reading order.
struct UnsortedPartition {
    keys: Range<usize>,
    blocks: Vec<SpillBlock<u32>>,
}

fn length(block: &SpillBlock<u32>) -> usize {
    match block {
        SpillBlock::InMemory(numbers) => numbers.len(),
        SpillBlock::OnDisk { length, .. } => *length,
    }
}

/// Returns how many numbers a partition can hold before it counts as large.
fn small_partition_limit(budget: &MemoryBudget) -> usize {
    budget.bytes() / LARGE_PARTITION_DIVISOR / size_of::<u32>()
}

/// Partitions the records that `emit` adds for each of the `passages` and its index. Their keys must
/// be below `keys`, and `records` estimates their total number.
pub(super) fn partition(
    corpus: &IndexedCorpus,
    passages: &[usize],
    keys: usize,
    records: usize,
    emit: impl Fn(usize, &IndexedPassage, &mut Partitioner) + Sync,
) -> Result<Partitions> {
    let budget = corpus.store.budget();
    let per_part = (budget.bytes() / BUDGET_PER_RECORD).clamp(1, MAX_RECORDS_PER_PARTITION);
    let wanted = records.div_ceil(per_part).clamp(1, MAX_PARTITIONS);
    let width = keys.div_ceil(wanted).next_power_of_two();
    let empty = |first: usize| UnsortedPartition {
        keys: first..keys.min(first + width),
        blocks: Vec::new(),
    };
    let mut unsorted = Vec::from_iter((0..keys).step_by(width).map(empty));

    let store = budget.new_store();
    let partitioner = || Partitioner {
        bits: width.ilog2(),
        buffers: vec![Vec::new(); unsorted.len()],
        buffered: 0,
        limit: (budget.bytes() / BUFFER_DIVISOR).max(MIN_BUFFER_BYTES) / size_of::<u32>(),
        store: &store,
        flushed: Ok(Vec::new()),
    };
    let partition_passages = |partitioner: &mut Partitioner, passages: &[usize]| {
        for &at in passages {
            corpus.read(at, |passage| emit(at, passage, partitioner))?;
        }
        partitioner.flush();
        std::mem::replace(&mut partitioner.flushed, Ok(Vec::new()))
    };
    let at_once = (budget.bytes() / BUDGET_PER_PASSAGE).clamp(1, MAX_PASSAGES_PER_TASK);
    let all = passages.par_chunks(at_once);
    let chunks: Result<Vec<_>> = all.map_init(partitioner, partition_passages).collect();
    for PartitionChunk { part, block } in chunks?.into_iter().flatten() {
        unsorted[part].blocks.push(block);
    }
    Ok(Partitions { unsorted, store })
}

/// Groups partitions, given as their blocks, into ranges that may be in memory together.
fn rounds<'a>(
    parts: impl Iterator<Item = &'a [SpillBlock<u32>]>,
    budget: &MemoryBudget,
) -> Vec<Range<usize>> {
    let is_small =
        |blocks: &[_]| blocks.iter().map(length).sum::<usize>() <= small_partition_limit(budget);
    let parts = Vec::from_iter(parts.map(is_small).enumerate());
    let runs = parts.chunk_by(|a, b| a.1 && b.1);
    let rounds = runs.flat_map(|run| run.chunks(16 * rayon::current_num_threads()));
    rounds
        .map(|round| round[0].0..round[0].0 + round.len())
        .collect()
}

impl Partitions {
    /// Sorts the partitions and applies `map` to each in parallel. `consume` gets the results in
    /// the order of the keys.
    pub(super) fn sort<T: Send>(
        self,
        map: impl Fn(SortedPartition<Vec<u32>>) -> Result<T> + Sync,
        mut consume: impl FnMut(T),
    ) -> Result<()> {
        let rounds = rounds(
            self.unsorted.iter().map(|input| &input.blocks[..]),
            self.store.budget(),
        );
        let mut unsorted = self.unsorted.into_iter();
        for round in rounds {
            let some = Vec::from_iter(unsorted.by_ref().take(round.len())).into_par_iter();
            let results: Result<Vec<_>> = some.map(|input| input.sort(&self.store, &map)).collect();
            results?.into_iter().flatten().for_each(&mut consume);
        }
        Ok(())
    }
}

impl UnsortedPartition {
    /// Sorts this partition into one [`SortedPartition`], or into several if it is large, and
    /// applies `map` to each.
    fn sort<T>(
        self,
        store: &SpillStore,
        map: impl Fn(SortedPartition<Vec<u32>>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut sizes = vec![0; self.keys.len()];
        self.for_each_record(store, |key, record| sizes[key] += record.len())?;
        // Each split takes another pass over the records, so their number is limited.
        let limit = small_partition_limit(store.budget()).max(sizes.iter().sum::<usize>() / 16);
        let (mut results, mut first) = (Vec::new(), 0);
        while first < sizes.len() {
            let (mut end, mut size) = (first + 1, sizes[first]);
            while end < sizes.len() && size + sizes[end] <= limit.max(size) {
                (end, size) = (end + 1, size + sizes[end]);
            }
            results.push(map(self.sort_range(store, first, &sizes[first..end])?)?);
            first = end;
        }
        for block in self
            .blocks
            .into_iter()
            .filter(|block| matches!(block, SpillBlock::InMemory(_)))
        {
            store.take(block)?;
        }
        Ok(results)
    }

    /// Does a counting sort of the keys from offset `first` on. `sizes` gives the total length of
    /// each key's records.
    fn sort_range(
        &self,
        store: &SpillStore,
        first: usize,
        sizes: &[usize],
    ) -> Result<SortedPartition<Vec<u32>>> {
        let mut next = 1 + sizes.len();
        let mut numbers = vec![0; next + sizes.iter().sum::<usize>()];
        numbers[0] = next as u32;
        // Slot `1 + k` begins as the start of key `k` and serves as its write cursor, so it
        // finishes as that key's end.
        for (start, size) in numbers[1..].iter_mut().zip(sizes) {
            (*start, next) = (next as u32, next + size);
        }
        self.for_each_record(store, |key, record| {
            if (first..first + sizes.len()).contains(&key) {
                let at = numbers[1 + key - first] as usize;
                numbers[at..at + record.len()].copy_from_slice(record);
                numbers[1 + key - first] += record.len() as u32;
            }
        })?;
        let start = self.keys.start + first;
        let keys = start..start + sizes.len();
        Ok(SortedPartition { keys, numbers })
    }

    /// Calls `each` with every record's key, relative to this partition, and the record with its
    /// length prefix.
    fn for_each_record(
        &self,
        store: &SpillStore,
        mut each: impl FnMut(usize, &[u32]),
    ) -> Result<()> {
        for block in &self.blocks {
            let mut rest = &*store.get(block)?;
            while let [key, length, ..] = *rest {
                each(key as usize, &rest[1..2 + length as usize]);
                rest = &rest[2 + length as usize..];
            }
        }
        Ok(())
    }
}

/// The records of a range of keys, sorted by key.
pub(super) struct SortedPartition<N> {
    pub keys: Range<usize>,
    /// The offset of each key's records and the end offset, followed by the records, each with a
    /// length prefix.
    pub numbers: N,
}

impl<N: AsRef<[u32]>> SortedPartition<N> {
    pub(super) fn of(&self, key: usize) -> Records<'_> {
        let (numbers, at) = (self.numbers.as_ref(), key - self.keys.start);
        Records(&numbers[numbers[at] as usize..numbers[at + 1] as usize])
    }
}

/// An iterator over records that each have a length prefix.
#[derive(Clone, Copy)]
pub(super) struct Records<'a>(pub &'a [u32]);

impl<'a> Iterator for Records<'a> {
    type Item = &'a [u32];

    fn next(&mut self) -> Option<&'a [u32]> {
        let (&length, rest) = self.0.split_first()?;
        let (record, rest) = rest.split_at(length as usize);
        self.0 = rest;
        Some(record)
    }
}
