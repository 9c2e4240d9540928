//! Compact lists of strings or of runs of word ids, and a string interner built on them.
//!
//! The items lie end to end in one buffer. A large corpus has millions, and an allocation for each
//! would take several times their size.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

pub(super) trait PackedBuffer: Default + Index<Range<usize>> {
    /// Returns the new length.
    fn append(&mut self, item: &Self::Output) -> usize;
}

impl PackedBuffer for String {
    fn append(&mut self, item: &str) -> usize {
        self.push_str(item);
        self.len()
    }
}

impl PackedBuffer for Vec<u32> {
    fn append(&mut self, item: &[u32]) -> usize {
        self.extend_from_slice(item);
        self.len()
    }
}

#[derive(Default)]
pub(super) struct PackedList<B> {
    buffer: B,
    ends: Vec<usize>,
}

impl<B: PackedBuffer> PackedList<B> {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, number: usize) -> &B::Output {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.buffer[start..self.ends[number]]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &B::Output> {
        (0..self.len()).map(|number| self.get(number))
    }

    pub(super) fn push(&mut self, item: &B::Output) {
        self.ends.push(self.buffer.append(item));
    }
}

#[derive(Default)]
pub(super) struct Interner {
    pub list: PackedList<String>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Interner {
    pub(super) fn find(&self, item: &str) -> Option<usize> {
        let is_it = |&number: &u32| self.list.get(number as usize) == item;
        let found = self.numbers.find(self.hasher.hash_one(item), is_it);
        found.map(|&number| number as usize)
    }

    /// Gives the next number to no item.
    pub(super) fn skip(&mut self) {
        self.list.push("");
    }

    pub(super) fn intern(&mut self, item: &str) -> usize {
        let (list, hasher) = (&self.list, &self.hasher);
        let entry = self.numbers.entry(
            hasher.hash_one(item),
            |&number| list.get(number as usize) == item,
            |&number| hasher.hash_one(list.get(number as usize)),
        );
        let number = *entry.or_insert(list.len() as u32).get() as usize;
        if number == list.len() {
            self.list.push(item);
        }
        number
    }
}
