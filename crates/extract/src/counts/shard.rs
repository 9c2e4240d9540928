//! The counts of the strings in one range of signatures.
//!
//! A signature is either counted or rare. If it is counted, the shard has each way in which the text
//! writes its strings, with the number of times. If it is rare, the shard has only the passage of
//! each occurrence. That is the index by which it is counted once it has become frequent enough.

use bytemuck::{Pod, Zeroable, cast_slice};

use super::change::{REMOVED, delta};
use super::signatures::{Signature, WantedSignatures};
use crate::corpus::{CapitalisedWord, TaggedWord};
use crate::external_sort::Records;

/// How an occurrence is tagged and written: the number of its tokens, then the tokens, then its capitals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form<'a>(&'a [u32]);

impl<'a> Form<'a> {
    pub(super) fn tokens(self) -> &'a [TaggedWord] {
        cast_slice(&self.0[1..][..self.0[0] as usize])
    }

    pub(super) fn words(self) -> impl Iterator<Item = u32> {
        self.tokens().iter().map(|token| token.word())
    }

    /// Their positions are relative to the string.
    pub(super) fn capitals(self) -> &'a [CapitalisedWord] {
        cast_slice(&self.0[1 + self.0[0] as usize..])
    }
}

#[derive(Clone, Copy)]
pub(super) struct CountedForm<'a> {
    pub signature: Signature,
    pub times: u32,
    pub form: Form<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Occurrence {
    pub signature: Signature,
    /// The position of its passage.
    pub passage: u32,
}

impl Occurrence {
    /// Writes it as a change for [`Shard::merge`].
    pub(super) fn write_with(
        self,
        tokens: &[TaggedWord],
        capitals: impl Iterator<Item = CapitalisedWord>,
        record: &mut Vec<u32>,
    ) {
        record.extend([self.signature, self.passage, tokens.len() as u32]);
        record.extend(cast_slice::<_, u32>(tokens));
        record.extend(capitals.flat_map(bytemuck::cast::<_, [u32; 2]>));
    }
}

/// Both lists are sorted by signature.
pub(super) struct Shard<'a> {
    pub rare: &'a [Occurrence],
    forms: Records<'a>,
}

/// One of a signature's stored entries, or a change to them.
#[derive(Clone, Copy)]
enum Item<'a> {
    /// How many times the text had a form.
    Counted(u32, Form<'a>),
    /// An occurrence in a passage that has come or gone, with that passage's position.
    Changed(u32, Form<'a>),
    /// The position of a passage that has the signature.
    Rare(u32),
}

pub(super) struct MergedShard {
    pub numbers: Vec<u32>,
    /// The rare occurrences of the signatures that are counted from now on. They have yet to be added.
    pub missing: Vec<Occurrence>,
}

impl<'a> Shard<'a> {
    /// `numbers` is empty, or has the length of the list of rare occurrences, then that list, then the forms.
    pub(super) fn read(numbers: &'a [u32]) -> Self {
        let (&length, rest) = numbers.split_first().unwrap_or((&0, &[]));
        let (rare, forms) = rest.split_at(length as usize);
        Self {
            rare: cast_slice(rare),
            forms: Records(forms),
        }
    }

    pub(super) fn forms(&self) -> impl Iterator<Item = CountedForm<'a>> {
        self.forms.map(|record| CountedForm {
            signature: record[0],
            times: record[1],
            form: Form(&record[2..]),
        })
    }

    /// Returns this shard with the `changes`. `renumber` gives a passage's new position.
    pub(super) fn merge(
        &self,
        changes: Records<'a>,
        renumber: impl Fn(u32) -> u32,
        wanted: &WantedSignatures,
    ) -> MergedShard {
        let counted = (self.forms()).map(|it| (it.signature, Item::Counted(it.times, it.form)));
        let rare = (self.rare.iter()).map(|it| (it.signature, Item::Rare(renumber(it.passage))));
        let changes = changes.map(|it| (it[0], Item::Changed(it[1], Form(&it[2..]))));
        let mut items = Vec::from_iter(counted.chain(rare).chain(changes));
        // The sort is stable, so the counted forms stay ahead of their changes.
        items.sort_by_key(|it| it.0);

        let (mut rare, mut forms, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        let mut deltas = Vec::new();
        for group in items.chunk_by(|a, b| a.0 == b.0) {
            let (signature, was_counted) = (group[0].0, matches!(group[0].1, Item::Counted(..)));
            let occurrence = |passage| Occurrence { signature, passage };
            let passages = group.iter().filter_map(|it| match it.1 {
                Item::Changed(passage, _) | Item::Rare(passage) if passage != REMOVED => {
                    Some(passage)
                }
                _ => None,
            });
            if !was_counted && !wanted.include(signature, passages.clone().count() as u32) {
                rare.extend(passages.map(occurrence));
                continue;
            }
            deltas.clear();
            for &(_, item) in group {
                match item {
                    Item::Counted(times, form) => deltas.push((form, times as i32)),
                    // What was never counted is not taken away.
                    Item::Changed(REMOVED, _) | Item::Rare(REMOVED) if !was_counted => {}
                    Item::Changed(passage, form) => deltas.push((form, delta(passage))),
                    Item::Rare(passage) => missing.push(occurrence(passage)),
                }
            }
            write_forms(signature, &mut deltas, &mut forms);
        }
        let rare: &[u32] = cast_slice(&rare);
        let numbers = [&[rare.len() as u32], rare, &forms].concat();
        MergedShard { numbers, missing }
    }
}

/// Adds up the deltas of each form, and appends the records of those that still occur.
fn write_forms(signature: Signature, deltas: &mut [(Form, i32)], out: &mut Vec<u32>) {
    deltas.sort_unstable_by_key(|it| it.0);
    for same in deltas.chunk_by(|a, b| a.0 == b.0) {
        let (Form(form), times) = (same[0].0, same.iter().map(|it| it.1).sum::<i32>());
        if times > 0 {
            out.extend([2 + form.len() as u32, signature, times as u32]);
            out.extend(form);
        }
    }
}
