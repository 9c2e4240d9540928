//! Which capitals belong to a word (*NF-kappa B*), and which to its place in the text.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{Candidate, Corpus};
use crate::text::{Class, Sentence, Tag, Word, fold_term, normalise_word};

/// Gives the position and spelling of each word that has a capital, and whether its writer chose
/// that.
pub(super) fn for_each_capital(
    sentence: &Sentence,
    text: &str,
    mut each: impl FnMut(usize, &str, bool),
) {
    let written = |word: &Word| &text[word.span.clone()];
    let words = sentence.words();
    let is_shouted = !words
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
    for (at, word) in words.iter().enumerate() {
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
        let is_chosen = match (is_shouted, is_heading) {
            (true, _) => false,
            (_, true) => spelling.split('-').any(has_inner),
            _ => Some(at) != first || has_inner(spelling),
        };
        each(at, spelling, is_chosen);
    }
}

/// How the corpus writes each word, where its writers had the choice.
pub(super) struct Casing {
    /// For a word, the id of its commonest spelling: its own, if that is in lower case.
    usual: Vec<Option<u32>>,
    /// For a spelling with a capital, its occurrences.
    pub counts: HashMap<u32, u32>,
}

impl Casing {
    pub(super) fn of(corpus: &Corpus) -> Self {
        let mut lower = vec![0u32; corpus.vocabulary_size()];
        let mut chosen: HashMap<(u32, u32), u32> = HashMap::default();
        let mut counts = HashMap::default();
        for passage in &corpus.passages {
            for &word in &passage.words {
                lower[word as usize] += 1;
            }
            for capital in &passage.capitals {
                let word = passage.words[capital.at as usize];
                lower[word as usize] -= 1;
                *counts.entry(capital.written).or_default() += 1;
                if capital.is_chosen {
                    *chosen.entry((word, capital.written)).or_default() += 1;
                }
            }
        }
        let mut best: Vec<(u32, u32)> = (0..).zip(lower).collect();
        for ((word, written), count) in chosen {
            let best = &mut best[word as usize];
            *best = commonest(corpus, [*best, (written, count)]).unwrap_or(*best);
        }
        let usual = best
            .into_iter()
            .map(|(id, count)| (count > 0).then_some(id));
        Self {
            usual: usual.collect(),
            counts,
        }
    }

    /// The key of a string. If it is ever written with an acronym for a head, it is no plural, even
    /// though *aids* may be commoner than *AIDS*.
    pub(super) fn key(corpus: &Corpus, string: &Candidate, natural: &str) -> String {
        let key = fold_term(natural);
        if !string.text.ends_with('s') {
            return key;
        }
        let (front, _) = natural.rsplit_once(' ').unwrap_or_default();
        let last_words = string.occurrences(corpus).flat_map(|(passage, index)| {
            let end = passage.matches[index].range().end;
            passage.capitals_in(end - 1..end)
        });
        let mut chosen = last_words
            .filter(|capital| capital.is_chosen)
            .map(|capital| corpus.word(capital.written));
        let acronym = chosen.find(|word| word.ends_with('S') && fold_term(word).ends_with('s'));
        acronym.map_or(key, |acronym| fold_term(&format!("{front} {acronym}")))
    }

    /// A string with the case that each of its words most often has in it.
    pub(super) fn natural(&self, corpus: &Corpus, string: &Candidate) -> String {
        let mut capitals = Vec::new();
        for (passage, index) in string.occurrences(corpus) {
            let found = passage.matches[index];
            let within = passage.capitals_in(found.range()).iter();
            capitals.extend(within.map(|capital| {
                let tag = passage.tags[capital.at as usize];
                (capital.at - found.start, capital, tag)
            }));
        }
        if capitals.is_empty() {
            return string.text.clone();
        }
        // The first word of *Training Level* keeps its capital, though it begins the sentence.
        let is_title = |at: u32| {
            let is_titled = |word: &str| {
                word.chars().skip(1).any(char::is_lowercase)
                    && !word.chars().skip(1).any(char::is_uppercase)
            };
            let here = capitals
                .iter()
                .filter(|(place, capital, _)| *place == at && capital.is_chosen);
            here.filter(|(_, capital, _)| is_titled(corpus.word(capital.written)))
                .count() as u32
                == string.frequency()
        };
        let is_name = string.words.len() > 1 && (1..string.words.len() as u32).all(is_title);
        let spell = |(&word, at): (&u32, u32)| {
            let here = capitals.iter().filter(|capital| capital.0 == at);
            let lower = string.frequency() - here.clone().count() as u32;
            let chosen = here
                .clone()
                .filter(|(_, capital, _)| capital.is_chosen || is_name);
            let mut votes = super::nc_value::tally(chosen.map(|(_, c, _)| c.written).collect());
            votes.push((word, lower));
            let voted = commonest(corpus, votes).map(|(id, _)| id);
            let guessed = || {
                let mut seen = here
                    .clone()
                    .map(|(_, capital, tag)| (capital.written, *tag));
                let kept = seen.find(|&(id, tag)| looks_chosen(corpus.word(id), tag));
                kept.map_or(word, |(id, _)| id)
            };
            corpus.word(voted.or(self.usual[word as usize]).unwrap_or_else(guessed))
        };
        Vec::from_iter(string.words.iter().zip(0..).map(spell)).join(" ")
    }
}

/// Of spellings with their counts. In a tie, lower case sorts last, and wins.
fn commonest(corpus: &Corpus, votes: impl IntoIterator<Item = (u32, u32)>) -> Option<(u32, u32)> {
    let cast = votes.into_iter().filter(|&(_, count)| count > 0);
    cast.min_by_key(|&(id, count)| Reverse((count, corpus.word(id))))
}

/// For a word that only ever stands where any word would have a capital.
fn looks_chosen(written: &str, tag: Tag) -> bool {
    let first_part = written.split('-').next().unwrap_or_default();
    let is_name = tag == Tag::ProperNoun || written.ends_with("'s");
    written.contains(char::is_numeric)
        || first_part.chars().count() == 1
        || is_name && written.contains(char::is_lowercase)
}
