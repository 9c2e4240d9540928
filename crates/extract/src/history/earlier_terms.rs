//! The terms of a corpus's earlier versions. A new version reuses their ids and their labels.

use bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use termbase_text::TermId;

use crate::candidates::{pack_text, unpack_text};
use crate::error::{ExtractError, Result};
use crate::spill::{MemoryBudget, MemorySize, SpillBlock, SpillStore};

const BLOCK_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EarlierTerm<'a> {
    pub id: TermId,
    pub string: &'a str,
    /// The term's last label under a preset that merges variants. `None` if it was merged into
    /// another term.
    pub label: Option<&'a str>,
    /// The id of the first version that had it.
    pub first_version: i64,
    /// Its label then.
    pub first_label: &'a str,
    /// Its place among the corpus's terms, in the order in which they came.
    pub number: u32,
}

/// The start of a packed term. Its three texts follow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct PackedHeader {
    id: i64,
    first_version: i64,
    number: u32,
    has_label: u8,
}

/// Every string from which a term has taken its id, in no particular order. They count towards the
/// memory budget.
pub struct EarlierTerms {
    blocks: Vec<SpillBlock<u8>>,
    unfinished: Vec<u8>,
    store: SpillStore,
}

impl Default for EarlierTerms {
    fn default() -> Self {
        Self::new(&MemoryBudget::new(MemorySize::default()))
    }
}

impl EarlierTerms {
    pub fn new(budget: &MemoryBudget) -> Self {
        Self {
            blocks: Vec::new(),
            unfinished: Vec::new(),
            store: budget.new_store(),
        }
    }

    pub fn add(&mut self, term: EarlierTerm) -> Result<()> {
        let out = &mut self.unfinished;
        out.extend(bytes_of(&PackedHeader {
            id: term.id.get(),
            first_version: term.first_version,
            number: term.number,
            has_label: term.label.is_some().into(),
        }));
        pack_text(term.string, "", out);
        pack_text(term.label.unwrap_or(term.string), term.string, out);
        pack_text(term.first_label, term.string, out);
        if out.len() >= BLOCK_BYTES {
            self.blocks.push(self.store.put(&out[..])?);
            out.clear();
        }
        Ok(())
    }

    pub fn try_for_each<E: From<ExtractError>>(
        &self,
        mut each: impl FnMut(EarlierTerm) -> Result<(), E>,
    ) -> Result<(), E> {
        let finished = self.blocks.iter().map(|block| self.store.get(block));
        for block in finished.chain([Ok(self.unfinished.as_slice().into())]) {
            let block = block?;
            let mut rest = &*block;
            while let Some(header) = rest.split_off(..size_of::<PackedHeader>()) {
                let header: PackedHeader = pod_read_unaligned(header);
                let string = unpack_text("", &mut rest);
                let [label, first_label] = [(); 2].map(|()| unpack_text(string, &mut rest));
                each(EarlierTerm {
                    id: header.id.into(),
                    string,
                    label: (header.has_label != 0).then_some(label),
                    first_version: header.first_version,
                    first_label,
                    number: header.number,
                })?;
            }
        }
        Ok(())
    }
}

#[test]
fn terms_come_back_the_same_from_memory_and_from_disk() {
    let texts = ["t cell", "T cell", "célula"];
    let term = |number: u32| EarlierTerm {
        id: (-i64::from(number)).into(),
        string: texts[number as usize % 3],
        label: texts.get(number as usize % 4).copied(),
        first_version: i64::from(number) << 20,
        first_label: texts[number as usize % 5 % 3],
        number,
    };
    let mut terms = EarlierTerms::new(&MemoryBudget::new(MemorySize(1_000_000)));
    (0..9_000).for_each(|number| terms.add(term(number)).unwrap());
    let mut numbers = 0..9_000;
    let compare = |it: EarlierTerm| {
        assert_eq!(Some(it), numbers.next().map(term));
        Ok::<_, ExtractError>(())
    };
    terms.try_for_each(compare).unwrap();
    assert!(numbers.is_empty());
    assert!(matches!(
        terms.blocks[..],
        [SpillBlock::InMemory(_), SpillBlock::OnDisk { .. }, ..]
    ));
}
