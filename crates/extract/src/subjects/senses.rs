//! Chooses the sense of a homonym, or of an acronym that its document does not define.
//!
//! Each sense has a profile: the main nouns of the documents that state it, and the words of its
//! concept's definition. The sense whose profile is most like the string's context wins, by the
//! cosine, if it wins clearly. A string has one sense in a document.
//!
//! Weights are integers, so that no sum depends on the order of the stems' ids.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;
use termbase_text::normalise_word;

use super::keys::Key;
use super::lexicon::{Lexicon, Meaning};
use super::tally::{Tallies, Tally};
use super::values::{BEST_SUBJECTS, DocumentSubjects, Sense, Subject, Terminology};
use super::weight::{self, CONCEPT_BONUS};
use super::words::{CorpusWords, is_nominal};

/// The number of nouns that stand for a document's topic.
const TOPIC_WORDS: usize = 30;
/// The words on each side of a string's first occurrence that count besides the topic.
const WINDOW: usize = 10;
/// A sense needs this cosine, and this many times that of the next.
const MIN_LIKENESS: f64 = 0.02;
const MIN_LEAD: f64 = 1.25;
/// A rare full form of an acronym needs more evidence. Its cosine is multiplied by this power of its
/// definitions, as a share of the commonest form's, and by `DEFINED_ONCE` if only one document gives it.
const RARITY_POWER: f64 = 0.25;
const DEFINED_ONCE: f64 = 0.4;

/// Stems with their weights.
type Context = Vec<(u32, u32)>;

/// A document's subjects, before the senses are decided.
pub(super) struct Draft<'a> {
    pub document: i64,
    pub subjects: Vec<DraftSubject>,
    pub ambiguities: Vec<Ambiguity<'a>>,
    pub topic: Context,
}

pub(super) struct DraftSubject {
    pub meaning: Meaning,
    /// Whether it stays even if it is not among the best.
    pub stays: bool,
    pub subject: Subject,
}

pub(super) struct Ambiguity<'a> {
    /// The string itself, as a key and as a subject.
    pub key: Key,
    pub subject: Subject,
    pub log_odds: f64,
    pub forms: Vec<CompactString>,
    pub senses: &'a [Meaning],
    pub neighbours: Context,
}

fn tf_idf(words: &CorpusWords, stem: u32, frequency: u32) -> (u32, u32) {
    (
        stem,
        (100.0 * (1.0 + f64::from(frequency).ln()) * words.idf(stem)) as u32,
    )
}

/// Returns a document's main nouns.
pub(super) fn topic(document: &Tallies, words: &CorpusWords) -> Context {
    let mut nouns = Vec::from_iter(document.all.iter().filter(|it| it.length == 1));
    if nouns.len() > 3 * TOPIC_WORDS {
        nouns.select_nth_unstable_by_key(3 * TOPIC_WORDS, |it| (Reverse(it.frequency), it.start));
        nouns.truncate(3 * TOPIC_WORDS);
    }
    let mut weighed = Vec::from_iter(nouns.into_iter().map(|noun| {
        let stem = words.spelling(document.spellings[noun.start as usize]).stem;
        (tf_idf(words, stem, noun.frequency), noun.start)
    }));
    weighed.sort_unstable_by_key(|&((_, weight), start)| (Reverse(weight), start));
    weighed
        .into_iter()
        .take(TOPIC_WORDS)
        .map(|it| it.0)
        .collect()
}

/// Returns the nouns and adjectives around a phrase's first occurrence.
pub(super) fn neighbours(tally: &Tally, document: &Tallies, words: &CorpusWords) -> Context {
    let place = tally.place();
    let around = place.start.saturating_sub(WINDOW)..document.tokens.len().min(place.end + WINDOW);
    let nominal = around.filter(|at| !place.contains(at) && is_nominal(document.tokens[*at]));
    nominal
        .map(|at| tf_idf(words, words.spelling(document.spellings[at]).stem, 1))
        .collect()
}

#[derive(Default)]
struct Profile {
    weights: HashMap<u32, u64>,
    length: f64,
}

impl Profile {
    fn add(&mut self, context: impl IntoIterator<Item = (u32, u32)>) {
        for (stem, weight) in context {
            *self.weights.entry(stem).or_default() += u64::from(weight);
        }
    }

    fn finish(&mut self) {
        let squares = self.weights.values().map(|&it| u128::from(it).pow(2));
        self.length = (squares.sum::<u128>().max(1) as f64).sqrt();
    }

    fn cosine(&self, context: &[(u32, u32)]) -> f64 {
        let product =
            |&(stem, weight): &(u32, u32)| Some(self.weights.get(&stem)? * u64::from(weight));
        let squares = context.iter().map(|it| u64::from(it.1).pow(2)).sum::<u64>();
        context.iter().filter_map(product).sum::<u64>() as f64
            / self.length
            / (squares.max(1) as f64).sqrt()
    }
}

fn profiles(
    drafts: &[Draft],
    terminology: &Terminology,
    words: &CorpusWords,
) -> HashMap<Meaning, Profile> {
    let mut profiles = HashMap::<Meaning, Profile>::default();
    for &sense in drafts
        .iter()
        .flat_map(|it| &it.ambiguities)
        .flat_map(|it| it.senses)
    {
        profiles.entry(sense).or_default();
    }
    for draft in drafts {
        for stated in &draft.subjects {
            if let Some(profile) = profiles.get_mut(&stated.meaning) {
                profile.add(draft.topic.iter().copied());
            }
        }
    }
    for (meaning, profile) in &mut profiles {
        if let &Meaning::Concept(at) = meaning {
            let concept = &terminology.concepts[at];
            let texts = concept.designations.iter().chain([&concept.description]);
            let described =
                texts.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '-'));
            let stems = described.filter_map(|it| words.stem(Key::of_text(it, words.language)));
            let nominal = stems.filter(|&stem| words.counts[stem as usize].documents > 0);
            profile.add(nominal.map(|stem| tf_idf(words, stem, 1)));
        }
        profile.finish();
    }
    profiles
}

impl Ambiguity<'_> {
    fn choose(
        &self,
        topic: &Context,
        profiles: &HashMap<Meaning, Profile>,
        lexicon: &Lexicon,
        words: &CorpusWords,
    ) -> Option<Meaning> {
        // The string's own words go with every sense.
        let own = self.forms.iter().flat_map(|it| words.language.words_of(it));
        let own = Vec::from_iter(own.filter_map(|it| words.stem(Key::of_text(it, words.language))));
        let context = topic
            .iter()
            .chain(&self.neighbours)
            .filter(|it| !own.contains(&it.0));
        let context = Vec::from_iter(context.copied());
        let definitions = |sense: Meaning| lexicon.definitions(self.key, sense);
        let most = self.senses.iter().filter_map(|&it| definitions(it)).max();
        let mut likeness = Vec::from_iter(self.senses.iter().map(|&sense| {
            let discount = definitions(sense).zip(most).map_or(1.0, |(own, most)| {
                let once = if own == 1 { DEFINED_ONCE } else { 1.0 };
                once * (own as f64 / most as f64).powf(RARITY_POWER)
            });
            (discount * profiles[&sense].cosine(&context), sense)
        }));
        likeness.sort_by(|a, b| b.0.total_cmp(&a.0));
        let &(cosine, best) = likeness.first()?;
        let is_same = |other: Meaning| other == best || lexicon.may_be_same(best, other);
        let rival = likeness
            .iter()
            .find(|it| !is_same(it.1))
            .map_or(0.0, |it| it.0);
        // Concepts come first among the senses, and then the commoner full forms.
        let chosen = self.senses.iter().copied().find(|&it| is_same(it));
        chosen.filter(|_| cosine >= MIN_LIKENESS && cosine >= MIN_LEAD * rival)
    }
}

pub(super) fn decide(
    drafts: Vec<Draft>,
    terminology: &Terminology,
    lexicon: &Lexicon,
    words: &CorpusWords,
    stop_list: &BTreeSet<String>,
) -> Vec<DocumentSubjects> {
    let profiles = profiles(&drafts, terminology, words);
    let finish = |draft: Draft| {
        let (mut subjects, mut possible_concepts) = (draft.subjects, Vec::new());
        for ambiguity in draft.ambiguities {
            let chosen = ambiguity.choose(&draft.topic, &profiles, lexicon, words);
            let Ambiguity {
                key,
                mut subject,
                log_odds,
                forms,
                senses,
                ..
            } = ambiguity;
            if let Some((sense, name)) = chosen.and_then(|it| Some((it, lexicon.name(it)?))) {
                (subject.term, subject.term_id) = (name.term.clone(), name.id);
                (subject.concept, subject.sense) = (lexicon.concept_key(sense), Sense::Context);
                subject.weight =
                    weight::weight(log_odds + f64::from(subject.concept.is_some()) * CONCEPT_BONUS);
                subject.forms = forms;
            } else {
                subject.sense = Sense::Undecided;
                possible_concepts.extend(senses.iter().filter_map(|&it| lexicon.concept_key(it)));
            }
            let meaning = chosen.unwrap_or(Meaning::Term(key));
            match subjects.iter_mut().find(|it| it.meaning == meaning) {
                Some(known) => known.add(subject),
                None if lexicon.rejects(meaning) => {}
                None => subjects.push(DraftSubject {
                    meaning,
                    stays: true,
                    subject,
                }),
            }
        }
        // A stop word can still have come in through another spelling, or through its acronym.
        subjects.retain(|it| {
            it.subject.concept.is_some() || !stop_list.contains(&normalise_word(&it.subject.term))
        });
        subjects.sort_by(
            |DraftSubject { subject: a, .. }, DraftSubject { subject: b, .. }| {
                b.weight
                    .total_cmp(&a.weight)
                    .then_with(|| a.term.cmp(&b.term))
            },
        );
        let kept = subjects
            .into_iter()
            .enumerate()
            .filter(|(at, it)| *at < BEST_SUBJECTS || it.stays);
        possible_concepts.sort_unstable();
        possible_concepts.dedup();
        let mut subjects = Vec::from_iter(kept.map(|it| it.1.subject));
        subjects.shrink_to_fit();
        DocumentSubjects {
            document: draft.document,
            subjects,
            possible_concepts,
        }
    };
    drafts.into_par_iter().map(finish).collect()
}

impl DraftSubject {
    /// Adds the occurrences of an ambiguous string that turns out to mean this subject.
    fn add(&mut self, other: Subject) {
        let subject = &mut self.subject;
        if subject.forms.is_empty() {
            subject.forms.push(subject.term.clone());
        }
        subject.forms.extend(other.forms);
        subject.frequency += other.frequency;
        subject.weight = subject.weight.max(other.weight);
        self.stays = true;
    }
}
