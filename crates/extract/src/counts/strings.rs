//! Counts the filter's matches by their string, in shards that are small enough to be sorted in
//! the processor's cache.

use foldhash::HashSet;
use rayon::prelude::*;

use super::change::TextChange;
use super::shard::{CountedForm, Occurrence, Shard};
use super::signatures::{Signature, SignatureHasher, WantedSignatures};
use crate::corpus::{CapitalisedWord, IndexedCorpus, IndexedPassage, TaggedWord, Vocabulary};
use crate::error::Result;
use crate::external_sort::{self, Partitioner, Partitions, SortedPartition};
use crate::settings::Settings;
use crate::spill::{MemoryBudget, SpillBlock, SpillStore};

/// The unit tests' small texts need several shards too.
const MATCHES_PER_SHARD: usize = if cfg!(test) { 16 } else { 1 << 15 };
/// A text that has grown to this many times what its shards were made for is counted again.
const MAX_GROWTH: usize = 4;

/// A string, and the ways in which the text writes it. They are in no particular order.
pub(crate) struct CountedString<'a> {
    pub words: &'a [u32],
    forms: &'a [CountedForm<'a>],
}

impl CountedString<'_> {
    pub(crate) fn frequency(&self) -> u32 {
        self.forms.iter().map(|it| it.times).sum()
    }

    /// Returns the capitalised words of each way of writing it, with the number of times. Their
    /// positions are relative to the string.
    pub(crate) fn capitals_of_each(&self) -> impl Iterator<Item = (&[CapitalisedWord], u32)> {
        self.forms.iter().map(|it| (it.form.capitals(), it.times))
    }

    /// Returns each capitalised word of each way of writing it, with its token and the number of times.
    pub(crate) fn capitals(&self) -> impl Iterator<Item = (CapitalisedWord, TaggedWord, u32)> {
        self.forms.iter().flat_map(|it| {
            let capitals = it.form.capitals().iter();
            capitals.map(|&capital| (capital, it.form.tokens()[capital.at as usize], it.times))
        })
    }
}

pub(super) struct StringCounts {
    /// They divide the signatures evenly.
    shards: Vec<SpillBlock<u32>>,
    store: SpillStore,
}

impl StringCounts {
    pub(super) fn new(shards: usize, budget: &MemoryBudget) -> Self {
        let empty = |_| SpillBlock::InMemory(Box::default());
        Self {
            shards: (0..shards).map(empty).collect(),
            store: budget.new_store(),
        }
    }

    pub(super) fn with_room_for(text: &IndexedCorpus) -> Self {
        Self::new(1 + text.matches() / MATCHES_PER_SHARD, text.store.budget())
    }

    pub(super) fn has_room_for(&self, text: &IndexedCorpus) -> bool {
        text.matches() <= MAX_GROWTH * MATCHES_PER_SHARD * self.shards()
    }

    pub(super) fn shards(&self) -> usize {
        self.shards.len()
    }

    pub(super) fn budget(&self) -> &MemoryBudget {
        self.store.budget()
    }

    fn shard_of(&self, signature: Signature) -> usize {
        ((u64::from(signature) * self.shards() as u64) >> Signature::BITS) as usize
    }

    /// Whether none of the named signatures is among the rare ones.
    pub(super) fn has_counted(&self, wanted: &WantedSignatures) -> Result<bool> {
        let mut named = Vec::from_iter(wanted.named.iter().copied());
        named.sort_unstable();
        for some in named.chunk_by(|&a, &b| self.shard_of(a) == self.shard_of(b)) {
            let numbers = self.store.get(&self.shards[self.shard_of(some[0])])?;
            let rare = Shard::read(&numbers).rare;
            let is_rare = |named| rare.binary_search_by_key(named, |it| it.signature).is_ok();
            if some.iter().any(is_rare) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn update(
        &mut self,
        text: &IndexedCorpus,
        change: &TextChange,
        wanted: &WantedSignatures,
        settings: &Settings,
    ) -> Result<()> {
        let hasher = SignatureHasher::new(&text.vocabulary, settings);
        let changes = self.partition(text, &change.changed, change, &hasher, |_| true)?;
        let missing = self.merge(changes, |old| change.renumbered[old as usize], wanted)?;
        if missing.is_empty() {
            return Ok(());
        }
        let signatures = HashSet::from_iter(missing.iter().map(|it| it.signature));
        let positions = HashSet::from_iter(missing.iter().map(|it| it.passage));
        let mut passages = text.indexes();
        passages.retain(|&index| positions.contains(&change.positions[index]));
        let is_missing = |signature| signatures.contains(&signature);
        let earlier = self.partition(text, &passages, change, &hasher, is_missing)?;
        self.merge(earlier, |same| same, wanted).map(drop)
    }

    /// Sorts the matches of some passages by shard. `takes` says which signatures to include.
    fn partition(
        &self,
        text: &IndexedCorpus,
        passages: &[usize],
        change: &TextChange,
        hasher: &SignatureHasher,
        takes: impl Fn(Signature) -> bool + Sync,
    ) -> Result<Partitions> {
        let emit = |index: usize, passage: &IndexedPassage, out: &mut Partitioner| {
            let mut later = passage.capitals;
            for found in passage.matches {
                let (tokens, end) = (&passage.tokens[found.range()], found.range().end as u32);
                let occurrence = Occurrence {
                    signature: hasher.of(tokens),
                    passage: change.positions[index],
                };
                if !takes(occurrence.signature) {
                    continue;
                }
                later = &later[later.iter().take_while(|it| it.at < found.start).count()..];
                let capitals = later.iter().take_while(|it| it.at < end);
                let capitals = capitals.map(|it| it.counted_from(found.start));
                out.add(self.shard_of(occurrence.signature), |record| {
                    occurrence.write_with(tokens, capitals, record);
                });
            }
        };
        let records = text.matches_in(passages);
        external_sort::partition(text, passages, self.shards(), records, emit)
    }

    /// Replaces each shard by its [merge](Shard::merge), and returns the occurrences that are missing.
    fn merge(
        &mut self,
        changes: Partitions,
        renumber: impl Fn(u32) -> u32 + Sync,
        wanted: &WantedSignatures,
    ) -> Result<Vec<Occurrence>> {
        let store = self.budget().new_store();
        let merge_some = |part: SortedPartition<Vec<u32>>| {
            let merge = |number: usize| {
                let numbers = self.store.get(&self.shards[number])?;
                let merged = Shard::read(&numbers).merge(part.of(number), &renumber, wanted);
                Ok((store.put(merged.numbers)?, merged.missing))
            };
            let numbers = part.keys.clone().into_par_iter();
            numbers.map(merge).collect::<Result<Vec<_>>>()
        };
        let (mut shards, mut missing) = (Vec::new(), Vec::new());
        changes.sort(merge_some, |some| {
            for (shard, occurrences) in some {
                shards.push(shard);
                missing.extend(occurrences);
            }
        })?;
        *self = Self { shards, store };
        Ok(missing)
    }

    /// A signature stays counted when it becomes rare again, so not all counted ones are wanted.
    pub(super) fn for_each<T: Send>(
        &self,
        vocabulary: &Vocabulary,
        wanted: &WantedSignatures,
        describe: impl Fn(&CountedString) -> T + Sync,
        mut consume: impl FnMut(T) + Send,
    ) -> Result<()> {
        let describe_shard = |block: &SpillBlock<u32>| {
            let (numbers, mut described) = (self.store.get(block)?, Vec::new());
            let mut forms = Vec::from_iter(Shard::read(&numbers).forms());
            for group in forms.chunk_by_mut(|a, b| a.signature == b.signature) {
                if wanted.include(group[0].signature, group.iter().map(|it| it.times).sum()) {
                    described.extend(strings(group, vocabulary, &describe));
                }
            }
            Ok(described)
        };
        // `consume` takes only one thread, so the others describe the next shards meanwhile.
        let mut described = Vec::<Vec<T>>::new();
        for round in (self.shards.chunks(4 * rayon::current_num_threads())).chain([&[][..]]) {
            let ((), next) = rayon::join(
                || described.into_iter().flatten().for_each(&mut consume),
                || round.par_iter().map(describe_shard).collect::<Result<_>>(),
            );
            described = next?;
        }
        Ok(())
    }

    pub(super) fn pack(&self, number: usize) -> Result<Vec<u8>> {
        let numbers = self.store.get(&self.shards[number])?;
        Ok(bytemuck::cast_slice(&[&[number as u32], &*numbers].concat()).into())
    }

    pub(super) fn add_packed(&mut self, bytes: &[u8]) -> Result<()> {
        let numbers: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        self.shards[numbers[0] as usize] = self.store.put(&numbers[1..])?;
        Ok(())
    }
}

/// Describes the strings of one signature, in the order of their text.
fn strings<'a, T>(
    group: &'a mut [CountedForm],
    vocabulary: &Vocabulary,
    describe: impl Fn(&CountedString) -> T,
) -> impl Iterator<Item = T> {
    let text = |it: &CountedForm<'a>| it.form.words().map(|id| vocabulary.word(id));
    group.sort_by(|a, b| text(a).cmp(text(b)));
    let strings = group.chunk_by(|a, b| a.form.words().eq(b.form.words()));
    strings.map(move |forms| {
        let words = &Vec::from_iter(forms[0].form.words());
        describe(&CountedString { words, forms })
    })
}
