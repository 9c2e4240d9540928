//! Counts the filter's matches by their string, and keeps those that could be candidates.
//!
//! Matches are grouped by a signature, a hash that all variants of a string share. The millions of
//! strings that miss the minimum frequency even with their variants are thus never built as text.

use bytemuck::cast_slice;
use foldhash::HashSet;

use super::corpus::{CapitalisedWord, IndexedCorpus, TaggedWord, Vocabulary};
use super::external_sort::{self, Partitions, SortedPartition};
use super::{CorpusHistory, Settings};
use crate::error::Result;

/// A string, and how each of its occurrences is written.
pub(super) struct CountedString<'a> {
    pub words: &'a [u32],
    /// In reading order.
    occurrences: &'a [MatchRecord<'a>],
}

#[derive(Clone, Copy)]
struct MatchRecord<'a> {
    signature: u64,
    tokens: &'a [TaggedWord],
    capitals: &'a [CapitalisedWord],
}

impl MatchRecord<'_> {
    fn words(&self) -> impl Iterator<Item = u32> {
        self.tokens.iter().map(|token| token.word())
    }
}

impl CountedString<'_> {
    pub(super) fn frequency(&self) -> u32 {
        self.occurrences.len() as u32
    }

    pub(super) fn capitals_of_each(&self) -> impl Iterator<Item = &[CapitalisedWord]> {
        self.occurrences.iter().map(|it| it.capitals)
    }

    /// Returns the capitalised words of all its occurrences, each with its token. Their positions
    /// are relative to the string.
    pub(super) fn capitals(&self) -> impl Iterator<Item = (CapitalisedWord, TaggedWord)> {
        self.occurrences.iter().flat_map(|it| {
            let with_token = |&capital: &CapitalisedWord| (capital, it.tokens[capital.at as usize]);
            it.capitals.iter().map(with_token)
        })
    }
}

/// The filter's matches, partitioned by their signatures.
pub(super) struct SignedMatches<'a> {
    partitions: Partitions,
    vocabulary: &'a Vocabulary,
    min_frequency: usize,
    named: HashSet<u64>,
}

pub(super) fn sign<'a>(
    corpus: &'a IndexedCorpus,
    settings: &Settings,
    history: &CorpusHistory,
) -> Result<SignedMatches<'a>> {
    let signatures = SignatureHasher::new(&corpus.vocabulary, settings, history, corpus.matches());
    let partitions = external_sort::partition(
        corpus,
        signatures.buckets,
        corpus.matches(),
        |_, passage, out| {
            let mut capitals = passage.capitals;
            for found in passage.matches {
                let (tokens, end) = (&passage.tokens[found.range()], found.range().end as u32);
                capitals =
                    &capitals[capitals.iter().take_while(|it| it.at < found.start).count()..];
                let signature = signatures.of(tokens);
                out.add(signatures.bucket(signature), |record| {
                    record.extend([
                        signature as u32,
                        (signature >> 32) as u32,
                        tokens.len() as u32,
                    ]);
                    record.extend(cast_slice::<_, u32>(tokens));
                    for mut capital in capitals.iter().copied().take_while(|it| it.at < end) {
                        capital.at -= found.start;
                        record.extend(bytemuck::cast::<_, [u32; 2]>(capital));
                    }
                });
            }
        },
    )?;
    Ok(SignedMatches {
        partitions,
        vocabulary: &corpus.vocabulary,
        min_frequency: settings.effective_min_frequency() as usize,
        named: signatures.named,
    })
}

/// Applies `describe` to each string, and passes the results to `consume`. Strings with the same
/// signature arrive together, sorted by their text.
pub(super) fn count<T: Send>(
    matches: SignedMatches,
    describe: impl Fn(&CountedString) -> T + Sync,
    mut consume: impl FnMut(T),
) -> Result<()> {
    let describe_partition = |part: SortedPartition<Vec<u32>>| {
        let (mut described, mut all) = (Vec::new(), Vec::new());
        for bucket in part.keys.clone() {
            all.clear();
            all.extend(part.of(bucket).map(read_record));
            all.sort_by_key(|it| it.signature);
            for group in all.chunk_by_mut(|a, b| a.signature == b.signature) {
                if group.len() >= matches.min_frequency
                    || matches.named.contains(&group[0].signature)
                {
                    described.extend(strings(group, matches.vocabulary, &describe));
                }
            }
        }
        Ok(described)
    };
    matches.partitions.sort(describe_partition, |some| {
        some.into_iter().for_each(&mut consume)
    })
}

fn read_record(record: &[u32]) -> MatchRecord<'_> {
    let (tokens, capitals) = record[3..].split_at(record[2] as usize);
    MatchRecord {
        signature: u64::from(record[0]) | u64::from(record[1]) << 32,
        tokens: cast_slice(tokens),
        capitals: cast_slice(capitals),
    }
}

fn strings<'a, T>(
    group: &'a mut [MatchRecord],
    vocabulary: &Vocabulary,
    describe: impl Fn(&CountedString) -> T,
) -> impl Iterator<Item = T> {
    group.sort_by(|a, b| a.words().cmp(b.words()));
    let mut strings = Vec::from_iter(group.chunk_by(|a, b| a.words().eq(b.words())));
    let text = |same: &&'a [MatchRecord]| same[0].words().map(|id| vocabulary.word(id));
    strings.sort_by(|a, b| text(a).cmp(text(b)));
    strings.into_iter().map(move |occurrences| {
        let words = &Vec::from_iter(occurrences[0].words());
        describe(&CountedString { words, occurrences })
    })
}

/// Computes signatures. A signature hashes a string's variant key without the letter *s*, so it is
/// the same whether or not a word's capitals mark it as a plural. A collision is harmless: it only
/// lets more strings through to the exact count.
struct SignatureHasher {
    /// By word id: the word's hashes as a modifier and as a head, and whether the word before it is
    /// a head.
    by_word: Vec<([PolynomialHash; 2], bool)>,
    /// The signatures of the strings that a verdict or a rule names. These are kept however rare
    /// they are.
    named: HashSet<u64>,
    buckets: usize,
}

impl SignatureHasher {
    fn new(
        vocabulary: &Vocabulary,
        settings: &Settings,
        history: &CorpusHistory,
        matches: usize,
    ) -> Self {
        let language = settings.language;
        let by_word = vocabulary.map(|_, word| match settings.merges_variants() {
            true => {
                let hashes = [false, true]
                    .map(|is_head| PolynomialHash::of(&language.fold_word(word, is_head)));
                (hashes, language.ends_phrase(Some(word)))
            }
            false => ([PolynomialHash::of(word); 2], false),
        });
        let judged = history.verdicts.iter().map(|verdict| &verdict.written);
        let ruled = (history.rules.iter()).flat_map(|rule| rule.others.iter().chain([&rule.term]));
        let named = judged
            .chain(ruled)
            .filter(|_| settings.merges_variants())
            .flat_map(|written| {
                [
                    language.fold_term(written),
                    language.fold_term(&written.to_lowercase()),
                ]
                // A signature has none of the spaces that keep some keys apart.
                .map(|key| PolynomialHash::of(&key.replace(' ', "")).value)
            });
        Self {
            by_word,
            named: named.collect(),
            buckets: matches.div_ceil(2),
        }
    }

    fn of(&self, tokens: &[TaggedWord]) -> u64 {
        let (mut hash, mut is_head) = (PolynomialHash::EMPTY, true);
        for token in tokens.iter().rev() {
            let (hashes, follows_head) = self.by_word[token.word() as usize];
            (hash, is_head) = (hashes[usize::from(is_head)].then(hash), follows_head);
        }
        hash.value
    }

    fn bucket(&self, signature: u64) -> usize {
        ((u128::from(signature.wrapping_mul(PolynomialHash::BASE)) * self.buckets as u128) >> 64)
            as usize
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

    fn then(self, next: Self) -> Self {
        Self {
            value: self.value.wrapping_mul(next.shift).wrapping_add(next.value),
            shift: self.shift.wrapping_mul(next.shift),
        }
    }
}
