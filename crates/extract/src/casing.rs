//! Truecasing: tells the capitals that belong to a word (*NF-kappa B*) from those that it owes to a
//! heading or to the start of a sentence.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::corpus::{CapitalisedWord, Vocabulary};
use super::counts::{CountedString, SpellingCounts};
use termbase_text::{Class, Sentence, Tag, Word, normalise_word};

/// Calls `each` with the position and spelling of every word that has a capital, and with whether
/// that capital is deliberate.
pub(super) fn for_each_capital(
    sentence: &Sentence,
    text: &str,
    mut each: impl FnMut(usize, &str, bool),
) {
    let written = |word: &Word| &text[word.span.clone()];
    let words = sentence.words();
    let is_all_capitals = !words
        .iter()
        .any(|w| written(w).contains(char::is_lowercase));
    let is_heading = !words.iter().any(|word| {
        matches!(
            word.tag.class(),
            Class::Noun | Class::Adjective | Class::Verb
        ) && written(word).starts_with(char::is_lowercase)
    });
    // A bullet or a number may come first.
    let first = (words.iter()).position(|word| written(word).contains(char::is_alphabetic));
    let end = words.last().map_or(0, |word| word.span.end);
    let next_capital = |from: usize| {
        let may_be_one = |byte: &u8| byte.is_ascii_uppercase() | !byte.is_ascii();
        let found = text.as_bytes()[from..end].iter().position(may_be_one);
        found.map_or(end, |offset| from + offset)
    };
    let mut capital = None;
    for (at, word) in words.iter().enumerate() {
        capital.take_if(|&mut offset| offset < word.span.start);
        if *capital.get_or_insert_with(|| next_capital(word.span.start)) >= word.span.end {
            continue;
        }
        let (form, mut spelling) = (sentence.form(word), written(word));
        if spelling == form || !spelling.contains(char::is_uppercase) {
            continue;
        }
        let joined: String;
        if !spelling.eq_ignore_ascii_case(form) {
            // A tagged file has spaces around the hyphens and before the possessives.
            joined = spelling.replace(' ', "").replace('’', "'");
            spelling = &joined;
            if normalise_word(spelling) != form {
                continue;
            }
        }
        let has_inner = |word: &str| word.chars().skip(1).any(char::is_uppercase);
        let is_deliberate = match (is_all_capitals, is_heading) {
            (true, _) => false,
            (_, true) => spelling.split('-').any(has_inner),
            _ => Some(at) != first || has_inner(spelling),
        };
        each(at, spelling, is_deliberate);
    }
}

/// How the corpus capitalises each word, in the positions where a writer has a choice.
pub(super) struct Casing<'a> {
    vocabulary: &'a Vocabulary,
    /// By word id, the id of the word's commonest spelling. A lower-case spelling has the word's
    /// own id.
    usual: Vec<Option<u32>>,
    /// By the id of a spelling that has a capital, the number of its occurrences.
    pub counts: Vec<u32>,
}

impl<'a> Casing<'a> {
    pub(super) fn of(vocabulary: &'a Vocabulary, spellings: &SpellingCounts) -> Self {
        // Each word starts with its occurrences in lower case.
        let mut best: Vec<(u32, u32)> = (0..).zip(spellings.words.iter().copied()).collect();
        let mut counts = vec![0; vocabulary.len()];
        for (spelling, count) in &spellings.capitalised {
            best[spelling.word as usize].1 -= count;
            counts[spelling.written as usize] += count;
        }
        for (spelling, &count) in (spellings.capitalised.iter()).filter(|it| it.0.is_deliberate) {
            let best = &mut best[spelling.word as usize];
            *best = commonest(vocabulary, [*best, (spelling.written, count)]).unwrap_or(*best);
        }
        let usual = best
            .into_iter()
            .map(|(id, count)| (count > 0).then_some(id));
        Self {
            vocabulary,
            usual: usual.collect(),
            counts,
        }
    }

    /// Returns the variant key of a string whose last word is ever written as an acronym in *S*.
    /// That word is not a plural, even though *aids* may be commoner than *AIDS*.
    pub(super) fn key_as_acronym(
        &self,
        string: &CountedString,
        usual_spelling: &str,
    ) -> Option<String> {
        let last = string.words.len() - 1;
        let acronym = (string.capitals())
            .filter(|(capital, ..)| capital.at as usize == last && capital.is_deliberate())
            .map(|(capital, ..)| self.vocabulary.word(capital.written()))
            .filter(|word| {
                word.ends_with('S') && self.vocabulary.language.fold_term(word).ends_with('s')
            })
            .min()?;
        let (front, _) = usual_spelling.rsplit_once(' ').unwrap_or_default();
        Some(
            self.vocabulary
                .language
                .fold_term(&format!("{front} {acronym}")),
        )
    }

    /// Spells `string` in the case that it most often has. Returns `None` if that is all lower case.
    pub(super) fn usual_spelling(&self, string: &CountedString) -> Option<String> {
        let (vocabulary, capitals) = (self.vocabulary, Vec::from_iter(string.capitals()));
        if capitals.is_empty() {
            return None;
        }
        let here = |at: u32| {
            capitals
                .iter()
                .filter(move |(capital, ..)| capital.at == at)
        };
        let frequency = string.frequency();
        // The first word of *Training Level* keeps its capital, though it begins the sentence.
        let is_title = |at: u32| {
            let is_titled = |word: &str| {
                word.chars().skip(1).any(char::is_lowercase)
                    && !word.chars().skip(1).any(char::is_uppercase)
            };
            let deliberate = here(at).filter(|(capital, ..)| capital.is_deliberate());
            let titled =
                deliberate.filter(|(capital, ..)| is_titled(vocabulary.word(capital.written())));
            titled.map(|it| it.2).sum::<u32>() == frequency
        };
        let is_name = string.words.len() > 1 && (1..string.words.len() as u32).all(is_title);
        let has_noun_capital = |id, tag: Tag| {
            let is_noun = vocabulary.language.rules().spelling.capitalised_nouns
                && tag.class() == Class::Noun;
            is_noun && vocabulary.word(id).contains(char::is_lowercase)
        };
        let spell = |(&word, at): (&u32, u32)| {
            let vote =
                |(capital, _, times): &(CapitalisedWord, _, u32)| (capital.written(), *times);
            let deliberate = here(at).filter(|(capital, ..)| capital.is_deliberate() || is_name);
            let in_lower_case = (word, frequency - here(at).map(|it| it.2).sum::<u32>());
            let voted = elect(vocabulary, deliberate.map(vote).chain([in_lower_case]));
            let guessed = || {
                let kept = here(at).filter(|(capital, token, _)| {
                    let (id, tag) = (capital.written(), token.tag());
                    looks_deliberate(vocabulary.word(id), tag) || has_noun_capital(id, tag)
                });
                elect(vocabulary, kept.map(vote)).unwrap_or(word)
            };
            voted.or(self.usual[word as usize]).unwrap_or_else(guessed)
        };
        let by_word = Vec::from_iter(string.words.iter().zip(0..).map(spell));
        // Votes word by word can give a mixture that nobody wrote, so whole spellings vote again.
        // The first vote fills in the words whose capitals say nothing.
        let mut votes = HashMap::<Vec<u32>, u32>::default();
        for (capitals, times) in string.capitals_of_each().filter(|_| string.words.len() > 1) {
            let mut written = string.words.to_vec();
            for capital in capitals {
                let at = capital.at as usize;
                written[at] = if capital.is_deliberate() {
                    capital.written()
                } else {
                    by_word[at]
                };
            }
            *votes.entry(written).or_default() += times;
        }
        let rank = |(written, count): &(Vec<u32>, u32)| {
            (*count, *written == by_word, vocabulary.join(written))
        };
        let spelled = votes
            .into_iter()
            .max_by_key(rank)
            .map_or(by_word.clone(), |it| it.0);
        (spelled != string.words).then(|| vocabulary.join(&spelled))
    }
}

/// Adds up the votes for each spelling id, and returns the [`commonest`].
fn elect(vocabulary: &Vocabulary, votes: impl Iterator<Item = (u32, u32)>) -> Option<u32> {
    let mut votes = Vec::from_iter(votes);
    votes.sort_unstable();
    let by_id = votes.chunk_by(|a, b| a.0 == b.0);
    let sums = by_id.map(|same| (same[0].0, same.iter().map(|it| it.1).sum()));
    commonest(vocabulary, sums).map(|(id, _)| id)
}

/// Picks the commonest of some spelling ids with counts. Lower case wins a tie, since it sorts
/// last.
fn commonest(
    vocabulary: &Vocabulary,
    votes: impl IntoIterator<Item = (u32, u32)>,
) -> Option<(u32, u32)> {
    let cast = votes.into_iter().filter(|&(_, count)| count > 0);
    cast.min_by_key(|&(id, count)| Reverse((count, vocabulary.word(id))))
}

/// Guesses whether a capital is deliberate, for a word that occurs only where any word would have
/// one.
fn looks_deliberate(written: &str, tag: Tag) -> bool {
    let first_part = written.split('-').next().unwrap_or_default();
    let is_name = tag == Tag::ProperNoun || written.ends_with("'s");
    written.contains(char::is_numeric)
        || first_part.chars().count() == 1
        || is_name && written.contains(char::is_lowercase)
}
