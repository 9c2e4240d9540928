//! How a corpus uses each of its words, with a word's spellings and its plural taken together.

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::corpus::{TaggedWord, Vocabulary};
use crate::error::Result;
use crate::external_sort::{self, Partitions, SortedPartition};
use crate::interner::{Interner, PackedList};
use crate::{IndexedCorpus, Settings};
use termbase_text::{Class, HeadSide, Tag, WordStatistics};

/// A word gets its full keyness from this frequency on, and proportionally less below it.
const FULL_KEYNESS_COUNT: f64 = 5.0;
const MAX_SPECIFICITY: f64 = 4.0;
/// A word of the subject is a hundred times commoner in the corpus than in general text.
const SUBJECT_KEYNESS: f64 = 2.0;
const FAMILY_BYTES: usize = 5;

#[derive(Clone, Copy, Default)]
pub(super) struct WordCounts {
    pub all: u32,
    pub capitalised: u32,
    pub before_preposition: u32,
    /// `modifying` counts its occurrences as the modifier of the word beside it, and `heads` the
    /// distinct such words.
    pub modifying: u32,
    pub heads: u32,
    /// `modified` counts its occurrences as the head of the word beside it, and `modifiers` the
    /// distinct such words.
    pub modified: u32,
    pub modifiers: u32,
}

/// How the corpus and general text use one word.
#[derive(Clone, Copy, Default)]
pub(super) struct WordProfile {
    pub counts: WordCounts,
    pub general: WordStatistics,
    /// log10 of how many times commoner it is here than in general text.
    pub specificity: f64,
    /// The specificity, clamped, and reduced for a rare word.
    pub keyness: f64,
    pub is_compound: bool,
    /// log10 of how often the corpus has other words that begin as it does, for each 100,000 words.
    pub family: f64,
    stem: u32,
}

/// What counts of a word that stands beside a term. Every occurrence asks, so it is small.
#[derive(Clone, Copy, Default)]
pub(super) struct WordKind {
    pub is_stop_word: bool,
    pub is_adverb: bool,
    pub is_indefinite_article: bool,
    pub is_bracket: bool,
}

pub(super) fn is_nominal(tag: Tag) -> bool {
    matches!(tag.class(), Class::Noun | Class::Adjective)
}

pub(super) fn is_participle(tag: Tag) -> bool {
    matches!(tag, Tag::PastParticiple | Tag::PresentParticiple)
}

/// Returns the first letters of a word, which it shares with those derived from it.
fn family(word: &str) -> &str {
    &word[..word.ceil_char_boundary(FAMILY_BYTES.min(word.len()))]
}

fn in_phrase(token: TaggedWord) -> bool {
    is_nominal(token.tag()) || is_participle(token.tag())
}

impl Vocabulary {
    pub(super) fn is_head_first(&self) -> bool {
        self.language.rules().terms.head == HeadSide::First
    }

    /// Where the head comes first, *vitesse du vent* is a pair as *wind speed* is.
    pub(super) fn is_skipped_in_pairs(&self, word: u32) -> bool {
        self.is_listed_preposition(word) && self.is_head_first()
    }

    /// Puts two things that come in reading order in the order of a modifier and its head.
    pub(super) fn modifier_first<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.is_head_first() {
            [second, first]
        } else {
            [first, second]
        }
    }
}

pub(crate) struct WordProfiles {
    /// Those of the words that some counted string has, which are a small part of all.
    profiles: Vec<WordProfile>,
    /// By word id, like the next two: the index of its profile, if it has one.
    profile_numbers: Vec<u32>,
    pub(super) keyness: Vec<f64>,
    pub(super) kinds: Vec<WordKind>,
    /// For each stem, the sorted pairs of a stem that it modifies and how often it
    /// does.
    pairs: PackedList<Vec<u32>>,
    /// The mean topicality of the corpus's sentences.
    pub(super) mean_topicality: f32,
    /// The share of its words that are nouns and adjectives of its subject.
    pub(crate) density: f64,
}

impl WordProfiles {
    /// `runs` are the strings whose words need a profile.
    pub(crate) fn of(
        corpus: &IndexedCorpus,
        runs: &PackedList<Vec<u32>>,
        settings: &Settings,
    ) -> Result<Self> {
        let (vocabulary, mut keys) = (&corpus.vocabulary, Interner::default());
        let language = vocabulary.language;
        let stems = vocabulary
            .map(|_, word| CompactString::from(language.fold_word(word, true)))
            .into_iter();
        let stems = Vec::from_iter(stems.map(|key| keys.intern(&key) as u32));
        let mut counts = vec![WordCounts::default(); keys.list.len()];
        let (pairs, counted) = rayon::join(
            || find_pairs(corpus, &stems, keys.list.len()),
            || count_words(corpus, &stems, &mut counts),
        );
        counted?;
        let pairs = count_pairs(pairs?, &mut counts)?;
        let tokens = corpus.tokens() as f64;
        let mut families = HashMap::<&str, u32>::default();
        for (key, counts) in keys.list.iter().zip(&counts) {
            *families.entry(family(key)).or_default() += counts.all;
        }
        let specificity_and_keyness = |id: usize, general: &WordStatistics| {
            let count = f64::from(counts[stems[id] as usize].all.max(1));
            let specificity = (count / tokens).log10() + 9.0 - general.zipf;
            let share = (count / FULL_KEYNESS_COUNT).min(1.0);
            (specificity, specificity.clamp(0.0, MAX_SPECIFICITY) * share)
        };
        let profile = |id: u32| {
            let (word, stem) = (vocabulary.word(id), stems[id as usize]);
            let (counts, general) = (counts[stem as usize], language.statistics(word));
            let (specificity, keyness) = specificity_and_keyness(id as usize, &general);
            let relatives = families[family(keys.list.get(stem as usize))] - counts.all;
            WordProfile {
                counts,
                general,
                specificity,
                keyness,
                is_compound: language.compound_parts(word).len() > 1,
                family: (1.0 + f64::from(relatives) / tokens * 1e5).log10(),
                stem,
            }
        };
        let (mut profiled, mut profile_numbers) = (Vec::new(), vec![u32::MAX; vocabulary.len()]);
        for &id in runs.iter().flatten() {
            if profile_numbers[id as usize] == u32::MAX {
                profile_numbers[id as usize] = profiled.len() as u32;
                profiled.push(id);
            }
        }
        let modifiers = &language.rules().modifiers;
        let kinds = vocabulary.map(|_, word| WordKind {
            is_stop_word: settings.stop_list.contains(word),
            is_adverb: modifiers.adverb_endings.ends(word) || modifiers.adverbs.has(word),
            is_indefinite_article: modifiers.indefinite_articles.has(word),
            is_bracket: word == "(",
        });
        let mut words = Self {
            kinds,
            keyness: vocabulary
                .map(|id, word| specificity_and_keyness(id, &language.statistics(word)).1),
            profiles: profiled.into_par_iter().map(profile).collect(),
            profile_numbers,
            pairs,
            mean_topicality: 0.0,
            density: 0.0,
        };
        let sums = corpus.map(|passage| {
            let each = passage
                .sentence_ranges()
                .map(|at| words.topicality(&passage.tokens[at]));
            (
                each.map(f64::from).sum::<f64>(),
                passage.sentence_ends.len(),
                passage
                    .tokens
                    .iter()
                    .filter(|it| {
                        is_nominal(it.tag()) & (words.keyness[it.word() as usize] > SUBJECT_KEYNESS)
                    })
                    .count(),
            )
        })?;
        let sentences: usize = sums.iter().map(|sum| sum.1).sum();
        words.mean_topicality =
            (sums.iter().map(|sum| sum.0).sum::<f64>() / sentences as f64) as f32;
        words.density = sums.iter().map(|sum| sum.2).sum::<usize>() as f64 / tokens.max(1.0);
        Ok(words)
    }

    pub(super) fn profile(&self, word: u32) -> &WordProfile {
        &self.profiles[self.profile_numbers[word as usize] as usize]
    }

    pub(super) fn pair_frequency(&self, first: u32, second: u32) -> u32 {
        let (after, _) = self
            .pairs
            .get(self.profile(first).stem as usize)
            .as_chunks();
        let found = after.binary_search_by_key(&self.profile(second).stem, |&[stem, _]| stem);
        found.map_or(0, |at| after[at][1])
    }

    /// Returns the mean keyness of a sentence's common nouns and adjectives.
    pub(crate) fn topicality(&self, sentence: &[TaggedWord]) -> f32 {
        // Adding zeros is quicker than a branch that no processor could predict.
        let counts = |tag| f64::from(is_nominal(tag) & (tag != Tag::ProperNoun));
        let each = sentence
            .iter()
            .map(|it| (self.keyness[it.word() as usize], counts(it.tag())));
        // The count starts at 2, so that a short sentence does not stand out by chance.
        let (sum, count) = each.fold((0.0, 2.0), |(sum, count), (k, n)| (sum + k * n, count + n));
        (sum / count) as f32
    }
}

fn count_words(corpus: &IndexedCorpus, stems: &[u32], counts: &mut [WordCounts]) -> Result<()> {
    let mut all = vec![0; stems.len()];
    let stem = |token: TaggedWord| stems[token.word() as usize] as usize;
    corpus.for_each(|passage| {
        for token in passage.tokens {
            all[token.word() as usize] += 1;
        }
        for sentence in passage.sentence_ranges() {
            for pair in passage.tokens[sentence].windows(2) {
                if corpus.vocabulary.is_listed_preposition(pair[1].word()) && in_phrase(pair[0]) {
                    counts[stem(pair[0])].before_preposition += 1;
                }
            }
        }
        for capital in passage
            .capitals
            .iter()
            .filter(|capital| capital.is_deliberate())
        {
            let token = passage.tokens[capital.at as usize];
            let is_usual = corpus
                .vocabulary
                .language
                .rules()
                .spelling
                .capitalised_nouns
                && token.tag() != Tag::ProperNoun;
            counts[stem(token)].capitalised += u32::from(!is_usual);
        }
    })?;
    for (&stem, all) in stems.iter().zip(all) {
        counts[stem as usize].all += all;
    }
    Ok(())
}

/// Returns the stem of each word that is modified, under that of its modifier.
fn find_pairs(corpus: &IndexedCorpus, stems: &[u32], keys: usize) -> Result<Partitions> {
    let stem = |token: TaggedWord| stems[token.word() as usize];
    let vocabulary = &corpus.vocabulary;
    external_sort::partition(
        corpus,
        &corpus.indexes(),
        keys,
        corpus.matches(),
        |_, passage, out| {
            for sentence in passage.sentence_ranges() {
                let words = passage.tokens[sentence]
                    .iter()
                    .copied()
                    .filter(|it| !vocabulary.is_skipped_in_pairs(it.word()));
                for (first, second) in words
                    .clone()
                    .zip(words.skip(1))
                    .filter(|pair| in_phrase(pair.0) & in_phrase(pair.1))
                {
                    let [modifier, head] = vocabulary.modifier_first([first, second]);
                    out.add(stem(modifier) as usize, |record| record.push(stem(head)));
                }
            }
        },
    )
}

fn count_pairs(partitions: Partitions, counts: &mut [WordCounts]) -> Result<PackedList<Vec<u32>>> {
    let count_followers = |part: SortedPartition<Vec<u32>>| {
        let after = |first| count_ids(part.of(first).map(|record| record[0]).collect());
        Ok(Vec::from_iter(part.keys.clone().map(after)))
    };
    let mut pairs = PackedList::<Vec<u32>>::default();
    partitions.sort(count_followers, |firsts| {
        for after in firsts {
            for &(second, count) in &after {
                let first = &mut counts[pairs.len()];
                (first.modifying, first.heads) = (first.modifying + count, first.heads + 1);
                let second = &mut counts[second as usize];
                (second.modified, second.modifiers) =
                    (second.modified + count, second.modifiers + 1);
            }
            pairs.push(Vec::from_iter(after.into_iter().map(<[u32; 2]>::from)).as_flattened());
        }
    })?;
    Ok(pairs)
}

/// Returns each distinct id with its count, sorted by id.
fn count_ids(mut ids: Vec<u32>) -> Vec<(u32, u32)> {
    ids.sort_unstable();
    let runs = ids.chunk_by(|a, b| a == b);
    runs.map(|run| (run[0], run.len() as u32)).collect()
}
