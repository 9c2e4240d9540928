//! Compact lists of strings or of runs of word ids, and a string interner built on them.
//!
//! The items lie end to end in a few buffers. A large corpus has millions, and an allocation for each
//! would take several times their size.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

/// Small enough that 32 bits hold an offset in a buffer, and that a growing list copies little. Large
/// enough that a buffer takes about a megabyte, which the command's allocator can map from a file.
const ITEMS_PER_BUFFER: usize = 1 << 16;

pub(super) trait PackedBuffer: Default + Index<Range<usize>> {
    /// Returns the new length.
    fn append(&mut self, item: &Self::Output) -> usize;
    fn shrink(&mut self);
}

impl PackedBuffer for String {
    fn append(&mut self, item: &str) -> usize {
        self.push_str(item);
        self.len()
    }

    fn shrink(&mut self) {
        *self = self.as_str().into();
    }
}

impl PackedBuffer for Vec<u32> {
    fn append(&mut self, item: &[u32]) -> usize {
        self.extend_from_slice(item);
        self.len()
    }

    fn shrink(&mut self) {
        *self = self.as_slice().into();
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct PackedList<B> {
    buffers: Vec<B>,
    /// Where each item ends in its buffer.
    ends: Vec<u32>,
}

impl<B: PackedBuffer> PackedList<B> {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn get(&self, number: usize) -> &B::Output {
        let start = match number % ITEMS_PER_BUFFER {
            0 => 0,
            _ => self.ends[number - 1],
        };
        &self.buffers[number / ITEMS_PER_BUFFER][start as usize..self.ends[number] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &B::Output> {
        (0..self.len()).map(|number| self.get(number))
    }

    pub(super) fn push(&mut self, item: &B::Output) {
        let at = self.len() / ITEMS_PER_BUFFER;
        if at == self.buffers.len() {
            self.buffers.last_mut().map(B::shrink);
            self.buffers.push(B::default());
        }
        self.ends.push(self.buffers[at].append(item) as u32);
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

    /// Gives the next number to a placeholder, which is never found.
    pub(super) fn skip(&mut self, placeholder: &str) {
        self.list.push(placeholder);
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

#[test]
fn items_come_back_from_every_buffer() {
    let items = Vec::from_iter((0..3 * ITEMS_PER_BUFFER).map(|n| n.to_string().repeat(n % 3)));
    let mut list = PackedList::<String>::default();
    items.iter().for_each(|item| list.push(item));
    assert_eq!(Vec::from_iter(list.iter()), items);
}
