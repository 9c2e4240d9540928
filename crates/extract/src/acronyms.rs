//! The acronyms that the text defines: *long terminal repeat (LTR)*, or *LTR (long terminal
//! repeat)*. Letters are matched as Schwartz and Hearst (2003) do it.

use std::ops::Range;

use crate::corpus::{IndexedPassage, Vocabulary};
use termbase_text::fold_for_search;

const MAX_ACRONYM_WORDS: usize = 3;
const LETTERS: std::ops::RangeInclusive<usize> = 2..=10;

/// Returns the words that brackets set beside the words `full`, which a bracket follows.
pub(crate) fn short_form(
    vocabulary: &Vocabulary,
    passage: &IndexedPassage,
    sentence: &Range<usize>,
    full: Range<usize>,
) -> Option<Range<usize>> {
    let word = |at: usize| vocabulary.word(passage.tokens[at].word());
    let Range { start, end } = full;
    match word(end) {
        "(" | "[" => {
            let closes = |&at: &usize| matches!(word(at), ")" | "]" | "," | ";");
            let mut inside = (end + 1..sentence.end).take(MAX_ACRONYM_WORDS + 1);
            Some(end + 1..inside.find(closes)?)
        }
        _ if start >= sentence.start + 2 && word(start - 1) == "(" => Some(start - 2..start - 1),
        _ => None,
    }
}

/// Returns the id of each word's spelling, with whatever capitals it has.
pub(crate) fn spelling_ids(
    passage: &IndexedPassage,
    words: Range<usize>,
) -> impl Iterator<Item = u32> {
    let capitals = passage.capitals_in(words.clone());
    words.map(|at| {
        let capital = capitals.iter().find(|capital| capital.at as usize == at);
        capital.map_or(passage.tokens[at].word(), |capital| capital.written())
    })
}

/// If the words `short` abbreviate the words `full`, returns whether they consist of just the initials.
pub(crate) fn abbreviation(
    vocabulary: &Vocabulary,
    passage: &IndexedPassage,
    full: Range<usize>,
    short: Range<usize>,
) -> Option<bool> {
    let word = |at: usize| vocabulary.word(passage.tokens[at].word());
    let spelled = spelling_ids(passage, short.clone()).map(|id| vocabulary.word(id));
    let acronym = Vec::from_iter(spelled).join(" ");
    let full_form = Vec::from_iter(full.clone().map(word)).join(" ");
    // Neither *class II antigen (class II)* nor *POU domain (POU [H])* defines one.
    if acronym.contains(['(', '['])
        || full_form.contains(&acronym.to_lowercase()) && short.len() > 1
    {
        return None;
    }
    let letters = letters(&acronym)?;
    // *Agence de l'environnement* is *AE*, and *énergie* starts with an *E*.
    let is_linking = |&at: &usize| vocabulary.is_listed_preposition(passage.tokens[at].word());
    let content = Vec::from_iter(full.clone().filter(|at| !is_linking(at)).map(word)).join(" ");
    let full_form = match full_form.is_ascii() {
        true => full_form,
        false => fold_for_search(&full_form),
    };
    let are_initials = [&full_form, &fold_for_search(&content)]
        .iter()
        .any(|it| initials(it).eq(letters.iter().copied()));
    (are_initials || abbreviates(&letters, &full_form)).then_some(are_initials)
}

/// Returns an acronym's letters in lower case and without a plural *s*, or `None` if it does not
/// look like an acronym.
pub(crate) fn letters(acronym: &str) -> Option<Vec<char>> {
    let singular = acronym.strip_suffix('s').unwrap_or(acronym);
    let capitals = singular.matches(char::is_uppercase).count();
    let digits = singular.matches(char::is_numeric).count();
    let letters = singular.chars().filter(|c| c.is_alphanumeric());
    let letters: Vec<char> = letters.flat_map(char::to_lowercase).collect();
    let is_short = LETTERS.contains(&letters.len());
    (is_short && capitals > 0 && capitals + digits > 1).then_some(letters)
}

fn initials(full_form: &str) -> impl Iterator<Item = char> {
    let words = full_form.split(|c: char| !c.is_alphanumeric());
    words.filter_map(|word| word.chars().next())
}

/// Matches `letters` against `full_form` from right to left, the first letter at the start of a
/// word. Returns true if that match begins at the very start of `full_form`.
fn abbreviates(letters: &[char], full_form: &str) -> bool {
    let mut rest = full_form;
    for &letter in letters[1..].iter().rev() {
        match rest.rfind(letter) {
            Some(at) => rest = &rest[..at],
            None => return false,
        }
    }
    let starts_word = |&(at, _): &(usize, &str)| !rest[..at].ends_with(char::is_alphanumeric);
    let first = rest.rmatch_indices(letters[0]).find(starts_word);
    first.is_some_and(|(at, _)| at == 0) && full_form.len() > letters.len() + 2
}
