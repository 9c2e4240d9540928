//! A memory budget, and storage that spills to a temporary file when the budget is used up.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use bytesize::ByteSize;

use crate::error::ExtractError::{self, InvalidSettings, TemporaryFile};
use crate::error::Result;

/// Blocks may use the budget divided by this. The rest is for the tables of words and candidates.
const BLOCKS_DIVISOR: usize = 8;

/// A number of bytes, which is parsed and printed with a unit, such as `500MB`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct MemorySize(pub usize);

impl Default for MemorySize {
    fn default() -> Self {
        Self(2_000_000_000)
    }
}

impl fmt::Display for MemorySize {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        ByteSize(self.0 as u64).display().si().fmt(out)
    }
}

impl FromStr for MemorySize {
    type Err = ExtractError;

    fn from_str(typed: &str) -> Result<Self> {
        let has_unit = typed.ends_with(char::is_alphabetic);
        match typed.parse::<ByteSize>() {
            Ok(size) if has_unit => Ok(Self(size.0.try_into().unwrap_or(usize::MAX))),
            _ => Err(InvalidSettings(
                "give a number and a unit, such as 500MB or 1.5GB".into(),
            )),
        }
    }
}

/// The memory that one extraction may use. Clones share the same allowance.
#[derive(Clone)]
pub struct MemoryBudget {
    bytes: usize,
    /// The bytes that blocks may still use.
    available: Arc<AtomicUsize>,
    /// Once this is set, all new blocks go to disk.
    is_withdrawn: Arc<AtomicBool>,
}

impl MemoryBudget {
    pub fn new(MemorySize(bytes): MemorySize) -> Self {
        let available = Arc::new((bytes / BLOCKS_DIVISOR).into());
        Self {
            bytes,
            available,
            is_withdrawn: Arc::default(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn new_store(&self) -> SpillStore {
        SpillStore {
            budget: self.clone(),
            bytes_in_memory: 0.into(),
            file: OnceLock::new(),
            end: 0.into(),
        }
    }
}

/// Stores blocks that have the same lifetime, in memory or in a temporary file. The file has no
/// name, so not even a crash leaves it behind.
pub(crate) struct SpillStore {
    budget: MemoryBudget,
    /// Returned to the budget when the store is dropped.
    bytes_in_memory: AtomicUsize,
    file: OnceLock<File>,
    end: AtomicU64,
}

pub(crate) enum SpillBlock<T> {
    InMemory(Box<[T]>),
    OnDisk { offset: u64, length: usize },
}

impl SpillStore {
    pub(crate) fn budget(&self) -> &MemoryBudget {
        &self.budget
    }

    pub(crate) fn put<T: Pod>(
        &self,
        items: impl AsRef<[T]> + Into<Box<[T]>>,
    ) -> Result<SpillBlock<T>> {
        let bytes: &[u8] = bytemuck::cast_slice(items.as_ref());
        let reserve = |available: usize| available.checked_sub(bytes.len());
        if !self.budget.is_withdrawn.load(Relaxed)
            && self
                .budget
                .available
                .fetch_update(Relaxed, Relaxed, reserve)
                .is_ok()
        {
            self.bytes_in_memory.fetch_add(bytes.len(), Relaxed);
            return Ok(SpillBlock::InMemory(items.into()));
        }
        self.write(items.as_ref())
    }

    fn write<T: Pod>(&self, items: &[T]) -> Result<SpillBlock<T>> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let offset = self.end.fetch_add(bytes.len() as u64, Relaxed);
        self.file()?
            .write_all_at(bytes, offset)
            .map_err(TemporaryFile)?;
        let length = items.len();
        Ok(SpillBlock::OnDisk { offset, length })
    }

    pub(crate) fn get<'a, T: Pod>(&self, block: &'a SpillBlock<T>) -> Result<Cow<'a, [T]>> {
        match *block {
            SpillBlock::InMemory(ref items) => Ok(Cow::Borrowed(items)),
            SpillBlock::OnDisk { offset, length } => {
                let mut items = bytemuck::zeroed_vec(length);
                let bytes = bytemuck::cast_slice_mut(&mut items);
                self.file()?
                    .read_exact_at(bytes, offset)
                    .map_err(TemporaryFile)?;
                Ok(items.into())
            }
        }
    }

    /// Changes a block's items in place.
    pub(crate) fn change<T: Pod>(
        &self,
        block: &mut SpillBlock<T>,
        change: impl FnOnce(&mut [T]),
    ) -> Result<()> {
        match *block {
            SpillBlock::InMemory(ref mut items) => change(items),
            SpillBlock::OnDisk { offset, .. } => {
                let mut items = self.get(block)?.into_owned();
                change(&mut items);
                let bytes = bytemuck::cast_slice(&items);
                (self.file()?.write_all_at(bytes, offset)).map_err(TemporaryFile)?;
            }
        }
        Ok(())
    }

    /// If some of `blocks`, which are all that this store has, are on disk, moves the others there
    /// too. Then the later blocks of every store go to disk as well.
    ///
    /// A text that large has tables that need the memory more, and a part of it in memory saves little.
    pub(crate) fn spill_all_if_any<'a, T: Pod>(
        &mut self,
        blocks: impl Iterator<Item = &'a mut SpillBlock<T>>,
    ) -> Result<()> {
        if self.file.get().is_some() {
            for block in blocks {
                if let SpillBlock::InMemory(items) = block {
                    *block = self.write(items)?;
                }
            }
            self.budget.is_withdrawn.store(true, Relaxed);
        }
        Ok(())
    }

    /// Consumes a block, and returns its memory to the budget.
    pub(crate) fn take<T: Pod>(&self, block: SpillBlock<T>) -> Result<Vec<T>> {
        let SpillBlock::InMemory(items) = block else {
            return self.get(&block).map(Cow::into_owned);
        };
        self.bytes_in_memory
            .fetch_sub(size_of_val(&*items), Relaxed);
        self.budget
            .available
            .fetch_add(size_of_val(&*items), Relaxed);
        Ok(items.into())
    }

    fn file(&self) -> Result<&File> {
        if let Some(file) = self.file.get() {
            return Ok(file);
        }
        let file = tempfile::tempfile().map_err(TemporaryFile)?;
        Ok(self.file.get_or_init(|| file))
    }
}

impl Drop for SpillStore {
    fn drop(&mut self) {
        self.budget
            .available
            .fetch_add(*self.bytes_in_memory.get_mut(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_past_the_budget_are_written_and_come_back_the_same() {
        let budget = MemoryBudget::new(MemorySize(BLOCKS_DIVISOR * 16));
        let is_in_memory = |block: &SpillBlock<u32>| matches!(block, SpillBlock::InMemory(_));
        let store = budget.new_store();
        let items = [vec![1, 2, 3], vec![4, 5], vec![6], vec![7, 8, 9]];
        let blocks = items.clone().map(|items| store.put(items).unwrap());
        assert_eq!(
            blocks.each_ref().map(is_in_memory),
            [true, false, true, false]
        );
        assert_eq!(blocks.each_ref().map(|it| store.get(it).unwrap()), items);

        let [first, second, ..] = blocks;
        assert_eq!(
            [first, second].map(|it| store.take(it).unwrap()),
            items[..2]
        );
        assert!(is_in_memory(&store.put(vec![0; 3]).unwrap()));
        drop(store);
        assert!(is_in_memory(&budget.new_store().put(vec![0; 4]).unwrap()));
    }

    #[test]
    fn a_text_that_does_not_fit_leaves_all_the_memory_to_the_tables() {
        for (last, fits) in [(vec![4], true), (vec![4, 5], false)] {
            let budget = MemoryBudget::new(MemorySize(BLOCKS_DIVISOR * 16));
            let (mut store, items) = (budget.new_store(), [vec![1, 2, 3], last]);
            let mut blocks = items.clone().map(|items| store.put::<u32>(items).unwrap());
            store.spill_all_if_any(blocks.iter_mut()).unwrap();
            assert_eq!(blocks.each_ref().map(|it| store.get(it).unwrap()), items);
            drop(store);
            let later = budget.new_store().put(vec![0; 2]).unwrap();
            for block in [&blocks[0], &later] {
                assert_eq!(matches!(block, SpillBlock::InMemory(_)), fits);
            }
        }
    }
}
