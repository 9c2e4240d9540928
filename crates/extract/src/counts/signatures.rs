//! A signature is a hash that all the variants of a string share. The millions of strings that miss
//! the minimum frequency even with their variants are known only by it, and never built as text.
//!
//! It hashes the variant key without the letter *s*, so it is the same whether or not a word's
//! capitals mark it as a plural. A collision is harmless: it only lets more strings through to the
//! exact count.

use foldhash::HashSet;

use crate::corpus::{TaggedWord, Vocabulary};
use crate::history::CorpusHistory;
use crate::settings::Settings;

pub(super) type Signature = u32;

/// The signatures that could belong to a candidate.
pub(super) struct WantedSignatures {
    min_frequency: u32,
    /// Those of the strings that a verdict or a rule names, which count however rare they are.
    pub named: HashSet<Signature>,
}

impl WantedSignatures {
    pub(super) fn new(settings: &Settings, history: &CorpusHistory) -> Self {
        let judged = history.verdicts.iter().map(|verdict| &verdict.written);
        let ruled = (history.rules.iter()).flat_map(|rule| rule.others.iter().chain([&rule.term]));
        let named = judged.chain(ruled).filter(|_| settings.merges_variants());
        let signatures = named.flat_map(|written| {
            [written, &written.to_lowercase()]
                .map(|it| PolynomialHash::of(&settings.language.fold_term(it)).signature())
        });
        Self {
            min_frequency: settings.effective_min_frequency(),
            named: signatures.collect(),
        }
    }

    pub(super) fn include(&self, signature: Signature, occurrences: u32) -> bool {
        occurrences >= self.min_frequency || self.named.contains(&signature)
    }
}

pub(super) struct SignatureHasher {
    /// By word id: the word's hashes as a modifier and as a head, and whether the word before it is
    /// a head.
    by_word: Vec<([PolynomialHash; 2], bool)>,
}

impl SignatureHasher {
    pub(super) fn new(vocabulary: &Vocabulary, settings: &Settings) -> Self {
        let language = settings.language;
        let by_word = vocabulary.map(|_, word| match settings.merges_variants() {
            true => {
                let hashes = [false, true]
                    .map(|is_head| PolynomialHash::of(&language.fold_word(word, is_head)));
                (hashes, language.ends_phrase(Some(word)))
            }
            false => ([PolynomialHash::of(word); 2], false),
        });
        Self { by_word }
    }

    pub(super) fn of(&self, tokens: &[TaggedWord]) -> Signature {
        let (mut hash, mut is_head) = (PolynomialHash::EMPTY, true);
        for token in tokens.iter().rev() {
            let (hashes, follows_head) = self.by_word[token.word() as usize];
            (hash, is_head) = (hashes[usize::from(is_head)].then(hash), follows_head);
        }
        hash.signature()
    }
}

/// A polynomial hash. The hash of a concatenation can be computed from those of its parts.
#[derive(Clone, Copy, Default)]
struct PolynomialHash {
    value: u64,
    shift: u64,
}

impl PolynomialHash {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    const EMPTY: Self = Self { value: 0, shift: 1 };

    fn of(key: &str) -> Self {
        let bytes = key.bytes().filter(|byte| !b"s ".contains(byte));
        bytes.fold(Self::EMPTY, |hash, byte| {
            hash.then(Self {
                value: byte.into(),
                shift: Self::BASE,
            })
        })
    }

    fn signature(self) -> Signature {
        (self.value.wrapping_mul(Self::BASE) >> Signature::BITS) as Signature
    }

    fn then(self, next: Self) -> Self {
        Self {
            value: self.value.wrapping_mul(next.shift).wrapping_add(next.value),
            shift: self.shift.wrapping_mul(next.shift),
        }
    }
}
