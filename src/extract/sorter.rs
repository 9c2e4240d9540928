//! Turns what a corpus says passage by passage into what it says of each string, word or term.
//!
//! Each record has an owner. Ranges of owners are the parts, which are small enough to be sorted in
//! the processor's cache, one at a time. The rest wait on a shelf. An owner's records stay in reading
//! order, so no result depends on the parts' size.

use std::ops::Range;

use rayon::prelude::*;

use super::corpus::{Corpus, Indexed};
use crate::spill::{Block, Result, Shelf};

/// The most passages that a thread deals out at once, and the budget that each needs.
const PASSAGES_AT_ONCE: usize = 128;
const BUDGET_PER_PASSAGE: usize = 8 << 20;
/// The same for the records of a part.
const RECORDS_AT_ONCE: usize = 1 << 16;
const BUDGET_PER_RECORD: usize = 4 << 10;
/// Past this many, parts grow instead, or the pieces dealt to them would be too small.
const MOST_PARTS: usize = 1024;

/// Takes the records of some passages.
pub(super) struct Dealer {
    /// A part has 2 to the power of this many owners.
    bits: u32,
    /// For each part: an owner, a length and that many numbers, again and again.
    parts: Vec<Vec<u32>>,
}

impl Dealer {
    #[inline]
    pub(super) fn add(&mut self, owner: usize, write: impl FnOnce(&mut Vec<u32>)) {
        let part = &mut self.parts[owner >> self.bits];
        part.extend([(owner & ((1 << self.bits) - 1)) as u32, 0]);
        let start = part.len();
        write(part);
        part[start - 1] = (part.len() - start) as u32;
    }
}

/// Records that have been dealt to their parts.
pub(super) struct Dealt {
    parts: Vec<(Range<usize>, Vec<Block<u32>>)>,
    shelf: Shelf,
}

/// `deal` gets each passage with its position, and adds about `records` records in all.
pub(super) fn deal(
    corpus: &Corpus,
    owners: usize,
    records: usize,
    deal: impl Fn(usize, &Indexed, &mut Dealer) + Sync,
) -> Result<Dealt> {
    let budget = corpus.shelf.budget();
    let per_part = (budget.bytes() / BUDGET_PER_RECORD).clamp(1, RECORDS_AT_ONCE);
    let wanted = records.div_ceil(per_part).clamp(1, MOST_PARTS);
    let width = owners.div_ceil(wanted).next_power_of_two();
    let empty = |first: usize| (first..owners.min(first + width), Vec::new());
    let mut parts = Vec::from_iter((0..owners).step_by(width).map(empty));

    let shelf = budget.shelf();
    let dealer = || Dealer {
        bits: width.ilog2(),
        parts: vec![Vec::new(); parts.len()],
    };
    let deal_some = |dealer: &mut Dealer, passages: Vec<usize>| -> Result<Vec<Block<u32>>> {
        dealer.parts.iter_mut().for_each(Vec::clear);
        for at in passages {
            corpus.read(at, |passage| deal(at, passage, dealer))?;
        }
        dealer.parts.iter().map(|it| shelf.put(&it[..])).collect()
    };
    let at_once = (budget.bytes() / BUDGET_PER_PASSAGE).clamp(1, PASSAGES_AT_ONCE);
    let all = (0..corpus.passages.len()).into_par_iter().chunks(at_once);
    for blocks in all
        .map_init(dealer, deal_some)
        .collect::<Result<Vec<_>>>()?
    {
        for (part, block) in parts.iter_mut().zip(blocks) {
            part.1.push(block);
        }
    }
    Ok(Dealt { parts, shelf })
}

impl Dealt {
    /// Sorts the parts on all cores, and passes what `digest` makes of each to `absorb`, in order.
    pub(super) fn sort<T: Send>(
        self,
        digest: impl Fn(Part<Vec<u32>>) -> Result<T> + Sync,
        mut absorb: impl FnMut(T),
    ) -> Result<()> {
        let sort = |(owners, blocks): (_, Vec<_>)| {
            let pieces = blocks.into_iter().map(|block| self.shelf.take(block));
            digest(Part::sort(owners, &pieces.collect::<Result<Vec<_>>>()?))
        };
        let mut parts = self.parts.into_iter();
        while parts.len() > 0 {
            let some = Vec::from_iter(parts.by_ref().take(16 * rayon::current_num_threads()));
            let digests: Result<Vec<T>> = some.into_par_iter().map(sort).collect();
            digests?.into_iter().for_each(&mut absorb);
        }
        Ok(())
    }
}

/// The records of a range of owners.
pub(super) struct Part<N> {
    pub owners: Range<usize>,
    /// Where each owner's records begin and the last one's end, and then the records, each after
    /// its length.
    pub numbers: N,
}

impl Part<Vec<u32>> {
    fn sort(owners: Range<usize>, pieces: &[Vec<u32>]) -> Self {
        let for_each_record = |each: &mut dyn FnMut(usize, &[u32])| {
            for mut rest in pieces.iter().map(Vec::as_slice) {
                while let [owner, length, ..] = *rest {
                    each(owner as usize, &rest[1..2 + length as usize]);
                    rest = &rest[2 + length as usize..];
                }
            }
        };
        // The start of each owner stands one place late, where its end will be.
        let mut numbers = vec![0; 1 + owners.len()];
        for_each_record(&mut |owner, record| numbers[1 + owner] += record.len() as u32);
        let mut next = numbers.len() as u32;
        for size in &mut numbers {
            next += std::mem::replace(size, next);
        }
        numbers.resize(next as usize, 0);
        for_each_record(&mut |owner, record| {
            let at = numbers[1 + owner] as usize;
            numbers[at..at + record.len()].copy_from_slice(record);
            numbers[1 + owner] += record.len() as u32;
        });
        Self { owners, numbers }
    }
}

impl<N: AsRef<[u32]>> Part<N> {
    pub(super) fn of(&self, owner: usize) -> Records<'_> {
        let (numbers, at) = (self.numbers.as_ref(), owner - self.owners.start);
        Records(&numbers[numbers[at] as usize..numbers[at + 1] as usize])
    }
}

/// One owner's records.
#[derive(Clone, Copy)]
pub(super) struct Records<'a>(&'a [u32]);

impl<'a> Iterator for Records<'a> {
    type Item = &'a [u32];

    fn next(&mut self) -> Option<&'a [u32]> {
        let (&length, rest) = self.0.split_first()?;
        let (record, rest) = rest.split_at(length as usize);
        self.0 = rest;
        Some(record)
    }
}
