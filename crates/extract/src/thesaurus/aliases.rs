//! The other names under which a thesaurus may have a term.

use foldhash::HashMap;

use crate::variants::inversions;
use crate::{Candidate, VariantKind};
use termbase_text::thesaurus::Label;
use termbase_text::{HeadSide, Language, fold_for_search};

/// An acronym is ambiguous unless one sense has this share of the occurrences of them all.
const MAIN_SENSE_SHARE: f64 = 0.8;
const MAX_ACRONYM_LETTERS: usize = 10;
/// Two words count as the same if they start with this many of the same letters.
const STEM_LETTERS: usize = 4;

/// What the corpus says a term is called besides.
#[derive(Clone, Debug, Default)]
pub struct Aliases {
    /// The spellings that a person has merged with it.
    pub(super) merged: Vec<String>,
    /// Its acronyms, each with whether this term is its main sense.
    pub(super) acronyms: Vec<(String, bool)>,
    /// If it is an acronym: all its full forms.
    pub(super) full_forms: Vec<String>,
    /// The term with its unambiguous acronyms spelled out.
    pub(super) spelled_out: Option<String>,
}

impl Aliases {
    /// Returns the aliases of the candidates that have any, sorted by the candidate's index.
    pub(crate) fn of_all(candidates: &[Candidate]) -> Vec<(usize, Self)> {
        let written = |candidate: &Candidate, kind| {
            let variants = candidate.variants().filter(|it| it.kind == kind);
            Vec::from_iter(variants.map(|it| it.written.to_string()))
        };
        let mut senses = HashMap::<String, Vec<&Candidate>>::default();
        for candidate in candidates {
            for acronym in written(candidate, VariantKind::Acronym) {
                senses
                    .entry(singular(&acronym).into())
                    .or_default()
                    .push(candidate);
            }
        }
        let main_senses = senses
            .iter()
            .filter_map(|(acronym, all)| Some((&**acronym, main_sense(all)?)));
        let main_senses = HashMap::from_iter(main_senses);
        let main_sense = |acronym: &str| main_senses.get(singular(acronym)).copied();
        let aliases = |(at, candidate): (usize, &Candidate)| {
            let text = candidate.text.as_str();
            let is_main = |acronym: &str| main_sense(acronym) == Some(text);
            let acronyms = written(candidate, VariantKind::Acronym).into_iter();
            let spelled_out = text.contains(char::is_uppercase).then(|| {
                let words = text.split(' ').map(|word| main_sense(word).unwrap_or(word));
                main_sense(text).map_or_else(|| Vec::from_iter(words).join(" "), String::from)
            });
            let aliases = Self {
                merged: written(candidate, VariantKind::Merged),
                acronyms: acronyms.map(|it| (it.clone(), is_main(&it))).collect(),
                full_forms: written(candidate, VariantKind::FullForm),
                spelled_out: spelled_out.filter(|it| it != text),
            };
            let count = aliases.merged.len() + aliases.acronyms.len() + aliases.full_forms.len();
            (count > 0 || aliases.spelled_out.is_some()).then_some((at, aliases))
        };
        candidates.iter().enumerate().filter_map(aliases).collect()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &String> {
        let acronyms = self.acronyms.iter().map(|it| &it.0);
        self.merged.iter().chain(acronyms).chain(&self.spelled_out)
    }
}

/// Returns the commonest of an acronym's full forms, unless too many occurrences are of other senses.
fn main_sense<'a>(full_forms: &[&'a Candidate]) -> Option<&'a str> {
    let main = &full_forms.iter().max_by_key(|it| it.frequency)?.text;
    let frequency = |it: &&Candidate| f64::from(it.frequency);
    let agreeing = full_forms
        .iter()
        .filter(|it| agree(&it.text, main) || agree(main, &it.text));
    let total: f64 = full_forms.iter().map(frequency).sum();
    (agreeing.map(frequency).sum::<f64>() >= MAIN_SENSE_SHARE * total).then_some(main)
}

/// Drops the *s* of *LTRs*.
fn singular(acronym: &str) -> &str {
    acronym.strip_suffix('s').unwrap_or(acronym)
}

/// Whether a label or a term is written as acronyms are: *HIV*, *mRNA*, *IL-2*.
pub fn is_acronym(written: &str) -> bool {
    let letters = written.chars().filter(|c| c.is_alphanumeric());
    let capitals = letters.clone().filter(|c| c.is_uppercase()).count();
    let small = letters.clone().filter(|c| c.is_lowercase()).count();
    !written.contains(' ') && letters.count() <= MAX_ACRONYM_LETTERS && capitals > small.max(1)
}

/// Whether two full forms may be of one acronym: more than half of the first's words are the second's.
pub(super) fn agree(full_form: &str, label: &str) -> bool {
    let stems = |text: &str| {
        let text = fold_for_search(text);
        let words = text
            .split(|c: char| !c.is_alphanumeric())
            .filter(|it| !it.is_empty());
        Vec::from_iter(words.map(|word| String::from_iter(word.chars().take(STEM_LETTERS))))
    };
    let (own, others) = (stems(full_form), stems(label));
    own.iter().filter(|it| others.contains(it)).count() * 2 > own.len()
}

/// Returns a term with the parts on each side of its preposition changed round. Articles are dropped:
/// *cancer of the lungs* gives *lungs cancer* and *lung cancer*.
pub(super) fn inverted_terms(term: &str, language: Language) -> impl Iterator<Item = String> {
    let has_preposition = term
        .split(' ')
        .any(|it| language.rules().terms.prepositions.has(it));
    let inverted = has_preposition.then(|| inversions(&term.replace(" the ", " "), language));
    inverted.flatten().into_iter().flatten()
}

/// Returns the variant key of a label in its other word order, if it has one: that of *acute
/// leukemia* for *Leukemia, Acute*, and of *lung cancer* for *Cancer of the Lung*.
pub fn inverted_key(label: &Label, language: Language) -> Option<String> {
    let parts = Vec::from_iter(label.key.split(", "));
    let is_list = |part: &&str| part.starts_with("and ") || part.starts_with("or ");
    let inverted = match &parts[..] {
        [_] => inverted_terms(&label.key, language).last()?,
        _ if parts.iter().any(is_list) => return None,
        // *Leucémie, aiguë* has the head where it belongs, but *Poumon, cancer du* has not.
        [.., last] if language.rules().terms.head == HeadSide::First => {
            match language.ends_phrase(last.rsplit(' ').next()) {
                true => Vec::from_iter(parts.iter().rev().copied()).join(" "),
                false => parts.join(" "),
            }
        }
        _ => Vec::from_iter(parts.into_iter().rev()).join(" "),
    };
    Some(language.fold_term(&inverted))
}
