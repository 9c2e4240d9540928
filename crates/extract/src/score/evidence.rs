//! The evidence: the features whose weighted sum is a term's log-odds. None depends on the words of
//! a particular domain.

use super::facts::TermFacts;
use super::words::{WordProfile, is_participle};
use crate::{Candidate, VariantKind};
use termbase_text::{Class, HeadSide, Language, Tag};

/// Values are stored in thousandths, and the score is computed from the stored values.
pub(super) const EVIDENCE_SCALE: f64 = 1000.0;

/// A name, the description that `explain` prints, and the function that computes the value.
pub(super) type EvidenceDefinition = (&'static str, &'static str, fn(&TermFacts) -> f64);

#[rustfmt::skip]
pub(super) const EVIDENCE: &[EvidenceDefinition] = &[
    ("baseline", "an average term of this corpus", |_| 1.0),

    ("c_value", "C-value, log", |f| log_c_value(f.term)),
    // `context` computes it, once the seed terms' contexts are known.
    ("context", "weight of its context words", |_| 0.0),
    ("documents", "documents that have it, log", |f| f64::from(f.documents).ln()),
    ("topicality", "its sentences are on the corpus's subject", |f| f.around.topicality / f.frequency),
    ("weakest_pair", "its words occur together, log", |f| log(f.weakest_pair)),
    ("acronym", "the text gives it an acronym", |f| indicator(f.term.variants().any(|v| v.kind == VariantKind::Acronym))),
    ("both_numbers", "it occurs in singular and plural", |f| indicator((1..f.term.frequency - f.around.in_compounds).contains(&f.around.plural))),
    ("plural", "share in the plural", |f| share(f, f.around.plural)),

    ("whole", "share as a whole noun phrase", |f| share(f, f.around.whole)),
    ("never_whole", "it is never a whole noun phrase", |f| indicator(f.around.whole == 0)),
    ("ends_phrase", "share with no noun after it", |f| share(f, f.around.ends_phrase)),
    ("never_ends_phrase", "a noun always follows it", |f| indicator(f.around.ends_phrase == 0)),
    ("never_free", "a noun always stands beside it", |f| indicator(f.around.free_of_nouns == 0)),
    ("after_adjective", "share after an adjective", |f| share(f, f.around.after_adjective)),
    ("after_adverb", "share after an adverb", |f| share(f, f.around.after_adverb)),
    ("after_article", "share after a determiner", |f| share(f, f.around.after_article)),
    ("after_indefinite", "share after \"a\" or \"an\"", |f| share(f, f.around.after_indefinite)),
    ("after_number", "share after a number", |f| share(f, f.around.after_number)),
    ("before_number", "share before a number", |f| share(f, f.around.before_number)),
    ("before_of", "share before \"of\"", |f| share(f, f.around.before_listed_preposition)),
    ("before_preposition", "share before another preposition", |f| share(f, f.around.before_other_preposition)),

    ("three_words", "it has three words", |f| indicator(f.term.length == 3)),
    ("four_words", "it has four words", |f| indicator(f.term.length == 4)),
    ("five_words", "it has five words or more", |f| indicator(f.term.length >= 5)),
    ("preposition", "it holds a preposition", |f| indicator(f.content.len() < f.forms.len())),
    ("all_nouns", "all its words are nouns", |f| indicator(f.tags.iter().all(|tag| tag.class() == Class::Noun))),
    ("names", "share of its words that are names", |f| {
        f.tags.iter().filter(|&&tag| tag == Tag::ProperNoun).count() as f64 / f.tags.len() as f64
    }),
    ("first_participle", "it begins with a participle", |f| indicator(is_participle(f.first_tag))),
    ("inner_participle", "it holds a participle", |f| indicator(f.tags[1..].iter().any(|&tag| is_participle(tag)))),
    ("inner_plural", "a plural modifies its head", |f| indicator(f.tags[..f.head_at].contains(&Tag::PluralNoun))),
    ("number", "it holds a number", |f| indicator(f.tags.contains(&Tag::Number))),
    ("comparative", "it holds an adjective in -er or -est", |f| {
        let mut adjectives = f.forms.iter().zip(&f.tags).filter(|(_, tag)| **tag == Tag::Adjective);
        indicator(adjectives.any(|(form, _)| f.language.rules().modifiers.comparative_endings.ends(form)))
    }),
    ("possessive", "it holds a possessive", |f| any_form(f, |form| form.contains('\''))),
    ("hyphen", "it holds a hyphen", |f| any_form(f, |form| form.contains('-'))),
    ("digit", "it holds a digit", |f| any_form(f, |form| form.contains(char::is_numeric))),
    ("symbol", "it holds a symbol", |f| {
        any_form(f, |form| form.contains(|c: char| !is_latin_or_digit(c) && !"-'".contains(c)))
    }),
    ("one_letter", "it holds a word of one letter", |f| any_form(f, |form| form.len() == 1)),
    ("two_letters", "it holds a word of two letters", |f| any_form(f, |form| form.len() == 2)),
    ("capitals", "one of its words is usually capitalised", |f| {
        each(f, |word| smoothed_ratio(word.counts.capitalised, word.counts.all)).fold(0.0, f64::max)
    }),

    ("least_specific", "specificity of its least specific word", |f| each(f, |word| word.keyness).fold(4.0, f64::min)),
    ("first_specific", "specificity of its first word", |f| f.first.specificity),
    ("head_specific", "specificity of its head", |f| f.head.specificity),
    ("first_common", "its first word is common in English", |f| f.first.general.zipf),
    ("head_common", "its head is common in English", |f| f.head.general.zipf),
    ("first_unknown", "its first word is unknown in English", |f| indicator(f.first.general.is_unknown())),
    ("head_unknown", "its head is unknown in English", |f| indicator(f.head.general.is_unknown())),
    ("first_compounds", "its first word begins English compounds, log", |f| f.first.general.begins_compounds.ln_1p()),
    ("head_compounds", "its head ends English compounds, log", |f| f.head.general.ends_compounds.ln_1p()),
    ("head_senses", "senses of its head, log", |f| f.head.general.senses.ln_1p()),
    ("head_idea", "its head names an idea", |f| f.head.general.idea),
    ("head_thing", "its head names a thing", |f| f.head.general.thing),
    ("first_loose", "its first word modifies anything", |f| smoothed_ratio(f.first.counts.heads, f.first.counts.modifying)),
    ("first_modifies", "its first word is used as a modifier", |f| smoothed_ratio(f.first.counts.modifying, f.first.counts.all)),
    ("head_loose", "its head takes any modifier", |f| smoothed_ratio(f.head.counts.modifiers, f.head.counts.modified)),
    ("head_modified", "its head is used with modifiers", |f| smoothed_ratio(f.head.counts.modified, f.head.counts.all)),
    ("head_before_of", "its head is used before \"of\"", |f| smoothed_ratio(f.head.counts.before_preposition, f.head.counts.all)),

    // Versions store their evidence in this order, so new kinds go at the end.
    ("relatedness", "its meaning is near the corpus's subject", |f| f.relatedness),
    ("specific_neighbours", "the words beside it are specific", |f| f.around.near_keyness / f.free_frequency),
    ("containers", "longer terms that hold it, log", |f| log(f.term.containers)),
    ("times_whole", "times as a whole noun phrase, log", |f| log(f.around.whole)),
    ("after_of", "share after \"of\"", |f| share(f, f.around.after_listed_preposition)),
    ("before_bracket", "share before a bracket", |f| share(f, f.around.before_bracket)),
    ("article", "it holds an article", |f| indicator(f.tags.contains(&Tag::Determiner))),
    ("first_adjective", "it begins with an adjective", |f| indicator(f.tags[0] == Tag::Adjective)),
    ("compound", "its head is a compound", |f| indicator(f.head.is_compound)),
    ("head_letters", "letters of its head, log", |f| log(f.forms[f.head_at].chars().count() as u32)),
    ("first_idea", "its first word names an idea", |f| f.first.general.idea),
    ("first_family", "the corpus has relatives of its first word", |f| f.first.family),
    ("head_family", "the corpus has relatives of its head", |f| f.head.family),
];

/// Returns the description of a piece of evidence in a corpus of some language. An unknown name, as
/// from another release, is returned as it is.
pub fn describe_evidence(name: &str, language: Language) -> String {
    let found = EVIDENCE.iter().find(|evidence| evidence.0 == name);
    in_language(found.map_or(name, |evidence| evidence.1), language)
}

/// Adapts a description that was written for English terms to those of some language.
pub(super) fn in_language(description: &str, language: Language) -> String {
    let rules = language.rules();
    let mut text = description.replace("English", language.name());
    if let Some(preposition) = rules.terms.prepositions.iter().next() {
        text = text.replace("\"of\"", &format!("\"{preposition}\""));
    }
    if language != Language::english() {
        text = text
            .replace("\"a\" or \"an\"", "an indefinite article")
            .replace("an adjective in -er or -est", "a comparative");
    }
    match rules.terms.head {
        HeadSide::Last => text,
        HeadSide::First => text
            .replace("first word", "last word")
            .replace("begins with a participle", "ends with a participle")
            .replace("after an adjective", "before an adjective"),
    }
}

/// The index of the evidence that [`context`] computes.
pub(super) const CONTEXT: usize = 2;

pub(super) fn context(term: &Candidate, context_factor: f64) -> f64 {
    (10.0 * context_factor / f64::from(term.frequency)).ln_1p()
}

pub(super) fn to_thousandths(value: f64) -> i16 {
    (value * EVIDENCE_SCALE).round() as i16
}

/// A single word counts as two, since its own C-value is 0.
pub(super) fn log_c_value(term: &Candidate) -> f64 {
    term.c_value_with_length(term.length.max(2))
        .max(0.0)
        .ln_1p()
}

fn indicator(holds: bool) -> f64 {
    holds.into()
}

fn log(count: u32) -> f64 {
    f64::from(count).ln_1p()
}

fn share(facts: &TermFacts, occurrences: u32) -> f64 {
    f64::from(occurrences) / facts.free_frequency
}

/// Adds one to the denominator, so that a word that was seen once does not get an extreme value.
fn smoothed_ratio(part: u32, whole: u32) -> f64 {
    f64::from(part) / (f64::from(whole) + 1.0)
}

fn is_latin_or_digit(c: char) -> bool {
    c.is_ascii_alphanumeric() || c.is_alphabetic() && ('à'..='ž').contains(&c)
}

/// Tests the term's words apart from its language's prepositions.
fn any_form(facts: &TermFacts, test: fn(&str) -> bool) -> f64 {
    indicator(
        facts
            .forms
            .iter()
            .any(|form| test(form) && !facts.language.ends_phrase(Some(form))),
    )
}

fn each(facts: &TermFacts, measure: fn(&WordProfile) -> f64) -> impl Iterator<Item = f64> {
    facts.content.iter().map(move |word| measure(word))
}
