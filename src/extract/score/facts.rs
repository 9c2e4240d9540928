//! What the corpus shows of one term: its words, their tags, and the words around it.

use super::words::{Profile, Words, is_nominal, is_participle};
use crate::extract::{Candidate, Corpus};
use crate::text::{Class, Tag};

/// The occurrences whose tags decide a term's pattern.
const VOTERS: usize = 50;

pub(super) struct Facts<'a> {
    pub term: &'a Candidate,
    pub frequency: f64,
    pub context_factor: f64,
    pub forms: Vec<&'a str>,
    /// The commonest tag of each word.
    pub tags: Vec<Tag>,
    /// Without the listed prepositions.
    pub content: Vec<&'a Profile>,
    pub first: &'a Profile,
    pub head: &'a Profile,
    /// The position of the last noun before any preposition.
    pub head_at: usize,
    /// How often the pair of its neighbouring words that is least often together is so.
    pub weakest_pair: u32,
    pub around: Around,
}

/// Counts of occurrences.
#[derive(Default)]
pub(super) struct Around {
    /// With no noun or adjective before it and no noun after it.
    pub whole: u32,
    /// With no noun after it.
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
    pub plural: u32,
    /// The sum of its sentences' topicality.
    pub topicality: f64,
}

impl<'a> Facts<'a> {
    pub(super) fn of(
        corpus: &'a Corpus,
        words: &'a Words,
        term: &'a Candidate,
        context_factor: f64,
    ) -> Self {
        let tags = tags(corpus, term);
        let is_listed = |id: &u32| corpus.is_listed_preposition(*id);
        let before = (term.words.iter().position(is_listed)).unwrap_or(tags.len());
        let head_at = (tags[..before]
            .iter()
            .rposition(|tag| tag.class() == Class::Noun))
        .unwrap_or(before.saturating_sub(1));
        let pairs = term
            .words
            .windows(2)
            .map(|pair| words.together(pair[0], pair[1]));
        let content = term.words.iter().filter(|id| !is_listed(id));
        Self {
            term,
            frequency: term.frequency().into(),
            context_factor,
            forms: term.words.iter().map(|&id| corpus.word(id)).collect(),
            tags,
            content: content.map(|&id| words.profile(id)).collect(),
            first: words.profile(term.words[0]),
            head: words.profile(term.words[head_at]),
            head_at,
            weakest_pair: pairs.min().unwrap_or_default(),
            around: around(corpus, words, term),
        }
    }
}

fn tags(corpus: &Corpus, term: &Candidate) -> Vec<Tag> {
    let runs = (term.occurrences(corpus))
        .map(|(passage, index)| &passage.tags[passage.matches[index].range()]);
    // The spelling whose words the term has is among its variants, but others may be longer.
    let runs: Vec<&[Tag]> = runs
        .filter(|run| run.len() == term.word_count())
        .take(VOTERS)
        .collect();
    let commonest = |at: usize| {
        let mut votes: Vec<Tag> = runs.iter().map(|run| run[at]).collect();
        votes.sort_unstable_by_key(|&tag| std::cmp::Reverse(tag as u8));
        let most = votes.chunk_by(Tag::eq).max_by_key(|same| same.len());
        most.map_or(Tag::Other, |same| same[0])
    };
    (0..term.word_count()).map(commonest).collect()
}

fn around(corpus: &Corpus, words: &Words, term: &Candidate) -> Around {
    let mut around = Around::default();
    for (passage, index) in term.occurrences(corpus) {
        let found = passage.matches[index];
        let word = |at: usize| (passage.tags[at], passage.words[at]);
        let end = found.range().end;
        let before = (found.before > 0).then(|| word(found.start as usize - 1));
        let after = (found.after > 0).then(|| word(end));
        let [left, right] = [before, after].map(|word| word.map_or(Tag::Other, |(tag, _)| tag));
        let left_form = before.map_or("", |(_, id)| corpus.word(id));
        let ends_phrase = right.class() != Class::Noun;
        let begins_phrase =
            !is_nominal(left) || before.is_some_and(|(_, id)| words.profile(id).is_stop_word);
        let is_listed = after.is_some_and(|(_, id)| corpus.is_listed_preposition(id));
        for (count, holds) in [
            (&mut around.whole, begins_phrase && ends_phrase),
            (&mut around.ends_phrase, ends_phrase),
            (
                &mut around.free_of_nouns,
                ends_phrase && left.class() != Class::Noun,
            ),
            (
                &mut around.after_adjective,
                left == Tag::Adjective || is_participle(left),
            ),
            (&mut around.after_number, left == Tag::Number),
            (&mut around.after_article, left == Tag::Determiner),
            (
                &mut around.after_indefinite,
                matches!(left_form, "a" | "an"),
            ),
            (
                &mut around.after_adverb,
                left == Tag::Other && is_adverb(left_form),
            ),
            (&mut around.before_number, right == Tag::Number),
            (&mut around.before_listed_preposition, is_listed),
            (
                &mut around.before_other_preposition,
                right == Tag::Preposition && !is_listed,
            ),
            (&mut around.plural, passage.tags[end - 1] == Tag::PluralNoun),
        ] {
            *count += u32::from(holds);
        }
        around.topicality += words.topicality(passage, found.start);
    }
    around
}

/// Adverbs have no tag of their own.
fn is_adverb(form: &str) -> bool {
    form.ends_with("ly")
        || matches!(
            form,
            "very" | "too" | "more" | "most" | "less" | "quite" | "not"
        )
}
