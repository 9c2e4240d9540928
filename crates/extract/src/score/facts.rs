//! What the corpus shows of one term: its words, their tags, and the words around it.

use super::words::{WordProfile, WordProfiles, is_nominal, is_participle};
use crate::Candidate;
use crate::corpus::{TaggedWord, Vocabulary};
use crate::interner::PackedList;
use crate::measures::Occurrences;
use termbase_text::{Class, Language, Tag};

/// A term's tags are decided by a vote among at most this many of its occurrences.
const MAX_TAG_VOTES: usize = 50;

/// The corpus-wide tables from which the evidence on any term is computed.
pub(crate) struct Scorer<'a> {
    pub vocabulary: &'a Vocabulary,
    pub words: &'a WordProfiles,
    pub runs: &'a PackedList<Vec<u32>>,
    /// For each term, how near its meaning is to the corpus's subject.
    pub relatedness: Vec<f32>,
}

pub(super) struct TermFacts<'a> {
    pub term: &'a Candidate,
    pub language: Language,
    /// Its occurrences, and those of them that are not inside a compound.
    pub frequency: f64,
    pub free_frequency: f64,
    pub documents: u32,
    pub relatedness: f64,
    pub forms: Vec<&'a str>,
    /// The commonest tag of each word.
    pub tags: Vec<Tag>,
    /// The profiles of its words, without the listed prepositions.
    pub content: Vec<&'a WordProfile>,
    /// The word at the other end from the head: the first in English, and the last in French.
    pub first: &'a WordProfile,
    pub first_tag: Tag,
    pub head: &'a WordProfile,
    /// The position of the last noun before any preposition or, if the head comes first, of the first.
    pub head_at: usize,
    /// The corpus frequency of its rarest pair of adjacent words.
    pub weakest_pair: u32,
    pub around: ContextCounts,
}

/// How many of a term's occurrences have each kind of context.
#[derive(Default)]
pub(super) struct ContextCounts {
    /// With no noun or adjective before it and no noun after it.
    pub whole: u32,
    /// With no noun after it, nor an adjective if the head comes first.
    pub ends_phrase: u32,
    /// With no noun on either side.
    pub free_of_nouns: u32,
    pub after_adjective: u32,
    pub after_number: u32,
    pub after_article: u32,
    pub after_indefinite: u32,
    pub after_adverb: u32,
    pub before_number: u32,
    pub before_listed_preposition: u32,
    pub before_other_preposition: u32,
    pub after_listed_preposition: u32,
    pub before_bracket: u32,
    /// The sum of the keyness of the nouns, adjectives and verbs beside it.
    pub near_keyness: f64,
    pub plural: u32,
    /// These have no other count.
    pub in_compounds: u32,
    /// The sum of its sentences' topicality, less that of an average sentence.
    pub topicality: f64,
}

impl<'a> TermFacts<'a> {
    pub(super) fn of(
        scorer: &Scorer<'a>,
        term: &'a Candidate,
        occurrences: Occurrences,
        documents: u32,
        relatedness: f32,
    ) -> Self {
        let Scorer {
            vocabulary, words, ..
        } = *scorer;
        let (ids, tags) = (scorer.runs.get(term.run as usize), tags(term, occurrences));
        let is_listed = |id: &u32| vocabulary.is_listed_preposition(*id);
        let before = (ids.iter().position(is_listed)).unwrap_or(tags.len());
        let mut nouns = (0..before).filter(|&at| tags[at].class() == Class::Noun);
        let (head_at, first_at) = match vocabulary.is_head_first() {
            true => (nouns.next().unwrap_or(0), ids.len() - 1),
            false => (nouns.next_back().unwrap_or(before.saturating_sub(1)), 0),
        };
        let paired = ids
            .iter()
            .copied()
            .filter(|&id| !vocabulary.is_skipped_in_pairs(id));
        let pairs = paired.clone().zip(paired.skip(1)).map(|pair| {
            let [modifier, head] = vocabulary.modifier_first(pair.into());
            words.pair_frequency(modifier, head)
        });
        let around = around(scorer, occurrences);
        let content = ids.iter().filter(|id| !is_listed(id));
        Self {
            term,
            language: vocabulary.language,
            frequency: term.frequency.into(),
            free_frequency: (term.frequency - around.in_compounds).into(),
            first_tag: tags[first_at],
            documents,
            forms: ids.iter().map(|&id| vocabulary.word(id)).collect(),
            tags,
            content: content.map(|&id| words.profile(id)).collect(),
            first: words.profile(ids[first_at]),
            head: words.profile(ids[head_at]),
            head_at,
            relatedness: relatedness.into(),
            weakest_pair: pairs.min().unwrap_or_default(),
            around,
        }
    }
}

fn tags(term: &Candidate, occurrences: Occurrences) -> Vec<Tag> {
    let mut votes = vec![[0u8; Tag::BY_CODE.len()]; term.words.into()];
    // Only occurrences with `term.words` words vote, since other spellings may have more or fewer.
    let runs = occurrences.iter().map(|excerpt| excerpt.words()[1]);
    for run in runs
        .filter(|run| run.len() == usize::from(term.words))
        .take(MAX_TAG_VOTES)
    {
        for (votes, token) in votes.iter_mut().zip(run) {
            votes[token.tag() as usize] += 1;
        }
    }
    let commonest = |votes: &[u8; Tag::BY_CODE.len()]| {
        let most = Tag::BY_CODE
            .into_iter()
            .rev()
            .max_by_key(|&tag| votes[tag as usize]);
        most.unwrap_or(Tag::Other)
    };
    votes.iter().map(commonest).collect()
}

fn around(scorer: &Scorer, occurrences: Occurrences) -> ContextCounts {
    let Scorer {
        vocabulary, words, ..
    } = *scorer;
    let mut around = ContextCounts::default();
    let is_adjectival = |tag| tag == Tag::Adjective || is_participle(tag);
    for excerpt in occurrences.iter() {
        around.topicality += f64::from(excerpt.sentence_topicality() - words.mean_topicality);
        if excerpt.is_in_compound() {
            around.in_compounds += 1;
            continue;
        }
        let [before, own, after] = excerpt.words();
        let (before, after) = (before.last(), after.first());
        let [left, right] = [before, after].map(|word| word.map_or(Tag::Other, |it| it.tag()));
        let kind = |word: &TaggedWord| words.kinds[word.word() as usize];
        let [left_kind, right_kind] = [before, after].map(|it| it.map(kind).unwrap_or_default());
        let [modifier_side, _] = vocabulary.modifier_first([left, right]);
        let head = if vocabulary.is_head_first() {
            own.iter().find(|it| it.tag().class() == Class::Noun)
        } else {
            own.last()
        };
        let ends_phrase = right.class() != Class::Noun
            && !(vocabulary.is_head_first() && right == Tag::Adjective);
        around.near_keyness += [before, after]
            .into_iter()
            .flatten()
            .filter(|it| !matches!(it.tag().class(), Class::Other | Class::Preposition))
            .map(|it| words.keyness[it.word() as usize])
            .sum::<f64>();
        let begins_phrase = !is_nominal(left) || left_kind.is_stop_word;
        let is_listed = after.is_some_and(|it| vocabulary.is_listed_preposition(it.word()));
        for (count, holds) in [
            (&mut around.whole, begins_phrase && ends_phrase),
            (&mut around.ends_phrase, ends_phrase),
            (
                &mut around.free_of_nouns,
                ends_phrase && left.class() != Class::Noun,
            ),
            (&mut around.after_adjective, is_adjectival(modifier_side)),
            (&mut around.after_number, left == Tag::Number),
            (&mut around.after_article, left == Tag::Determiner),
            (
                &mut around.after_indefinite,
                left_kind.is_indefinite_article,
            ),
            (
                &mut around.after_adverb,
                left == Tag::Other && left_kind.is_adverb,
            ),
            (&mut around.before_number, right == Tag::Number),
            (&mut around.before_listed_preposition, is_listed),
            (
                &mut around.before_other_preposition,
                right == Tag::Preposition && !is_listed,
            ),
            (
                &mut around.plural,
                head.is_some_and(|it| it.tag() == Tag::PluralNoun),
            ),
            (
                &mut around.after_listed_preposition,
                left == Tag::Preposition
                    && before.is_some_and(|it| vocabulary.is_listed_preposition(it.word())),
            ),
            (&mut around.before_bracket, right_kind.is_bracket),
        ] {
            *count += u32::from(holds);
        }
    }
    around
}
