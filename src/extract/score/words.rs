//! How a corpus uses each of its words, with a word's spellings and its plural taken together.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::extract::corpus::Indexed;
use crate::extract::{Corpus, PassageKey, Settings};
use crate::text::{Class, Tag, Usage, fold_word};

/// A word that occurs this often says all that it can about the corpus's subject.
const TELLING_COUNT: f64 = 5.0;
const MOST_SPECIFIC: f64 = 4.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub all: u32,
    pub capitalised: u32,
    pub before_preposition: u32,
    /// Before another word of a noun phrase, and the number of different such words.
    pub modifying: u32,
    pub heads: u32,
    /// The same after one.
    pub modified: u32,
    pub modifiers: u32,
}

/// What is known of one word.
#[derive(Clone, Copy)]
pub(super) struct Profile {
    pub counts: Counts,
    pub general: Usage,
    /// log10 of how many times commoner it is here than in general English.
    pub specificity: f64,
    /// The same within limits, and less for a rare word.
    pub keyness: f64,
    pub is_stop_word: bool,
    pub stem: u32,
}

pub(super) struct Words {
    profiles: Vec<Profile>,
    /// How often each pair of stems stands together in a noun phrase.
    pairs: HashMap<u64, u32>,
    /// The mean keyness of each sentence's nouns and adjectives, less that of all sentences.
    topicality: HashMap<PassageKey, Vec<f32>>,
}

pub(super) fn is_nominal(tag: Tag) -> bool {
    matches!(tag.class(), Class::Noun | Class::Adjective)
}

pub(super) fn is_participle(tag: Tag) -> bool {
    matches!(tag, Tag::PastParticiple | Tag::PresentParticiple)
}

fn pair(first: u32, second: u32) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

fn sentences(passage: &Indexed) -> impl Iterator<Item = std::ops::Range<usize>> {
    let ends = passage.sentence_ends.iter().map(|&end| end as usize);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

impl Words {
    pub(super) fn of(corpus: &Corpus, settings: &Settings) -> Self {
        let keys: Vec<String> = (corpus
            .vocabulary
            .par_iter()
            .map(|word| fold_word(word, true)))
        .collect();
        let mut numbers: HashMap<&str, u32> = HashMap::default();
        let stem = |(key, id)| *numbers.entry(key).or_insert(id);
        let stems: Vec<u32> = keys.iter().map(String::as_str).zip(0..).map(stem).collect();
        let (counts, pairs) = count(corpus, &stems);
        let tokens: usize = corpus
            .passages
            .iter()
            .map(|passage| passage.words.len())
            .sum();
        let profile = |(id, &stem): (usize, &u32)| {
            let word = corpus.word(id as u32);
            let (counts, general) = (counts[stem as usize], Usage::of(word));
            let count = f64::from(counts.all.max(1));
            let specificity = (count / tokens as f64).log10() + 9.0 - general.zipf;
            Profile {
                counts,
                general,
                specificity,
                keyness: specificity.clamp(0.0, MOST_SPECIFIC) * (count / TELLING_COUNT).min(1.0),
                is_stop_word: settings.stop_list.contains(word),
                stem,
            }
        };
        let profiles: Vec<_> = stems.par_iter().enumerate().map(profile).collect();
        Self {
            topicality: topicality(corpus, &profiles),
            profiles,
            pairs,
        }
    }

    pub(super) fn profile(&self, word: u32) -> &Profile {
        &self.profiles[word as usize]
    }

    pub(super) fn together(&self, first: u32, second: u32) -> u32 {
        let pair = pair(self.profile(first).stem, self.profile(second).stem);
        self.pairs.get(&pair).copied().unwrap_or_default()
    }

    /// Of the sentence that holds the word at a position.
    pub(super) fn topicality(&self, passage: &Indexed, at: u32) -> f64 {
        let sentence = passage.sentence_ends.partition_point(|&end| end <= at);
        self.topicality[&passage.key][sentence].into()
    }
}

/// By stem.
fn count(corpus: &Corpus, stems: &[u32]) -> (Vec<Counts>, HashMap<u64, u32>) {
    let mut counts = vec![Counts::default(); stems.len()];
    let mut pairs: HashMap<u64, u32> = HashMap::default();
    let in_phrase = |tag| is_nominal(tag) || is_participle(tag);
    for passage in &corpus.passages {
        let stem = |at: usize| stems[passage.words[at] as usize];
        for sentence in sentences(passage) {
            for at in sentence.clone() {
                let own = &mut counts[stem(at) as usize];
                own.all += 1;
                if at + 1 == sentence.end || !in_phrase(passage.tags[at]) {
                    continue;
                }
                own.before_preposition +=
                    u32::from(corpus.is_listed_preposition(passage.words[at + 1]));
                if in_phrase(passage.tags[at + 1]) {
                    *pairs.entry(pair(stem(at), stem(at + 1))).or_default() += 1;
                }
            }
        }
        for capital in passage.capitals.iter().filter(|capital| capital.is_chosen) {
            counts[stem(capital.at as usize) as usize].capitalised += 1;
        }
    }
    for (&pair, &count) in &pairs {
        let first = &mut counts[(pair >> 32) as usize];
        (first.modifying, first.heads) = (first.modifying + count, first.heads + 1);
        let second = &mut counts[pair as u32 as usize];
        (second.modified, second.modifiers) = (second.modified + count, second.modifiers + 1);
    }
    (counts, pairs)
}

fn topicality(corpus: &Corpus, profiles: &[Profile]) -> HashMap<PassageKey, Vec<f32>> {
    let of_passage = |passage: &Indexed| {
        let of_sentence = |sentence: std::ops::Range<usize>| {
            let telling = sentence
                .filter(|&at| is_nominal(passage.tags[at]) && passage.tags[at] != Tag::ProperNoun);
            let keyness = telling.map(|at| profiles[passage.words[at] as usize].keyness);
            // The two keep a short sentence from standing out by chance.
            let (sum, count) = keyness.fold((0.0, 2.0), |(sum, count), k| (sum + k, count + 1.0));
            (sum / count) as f32
        };
        (
            passage.key,
            Vec::from_iter(sentences(passage).map(of_sentence)),
        )
    };
    let mut all: Vec<_> = corpus.passages.par_iter().map(of_passage).collect();
    let values = all.iter().flat_map(|(_, values)| values);
    let mean = values.clone().map(|&value| f64::from(value)).sum::<f64>() / values.count() as f64;
    for value in all.iter_mut().flat_map(|(_, values)| values) {
        *value -= mean as f32;
    }
    all.into_iter().collect()
}
