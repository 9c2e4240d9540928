//! The SNC-value of Maynard and Ananiadou (2000): the NC-value plus an information weight.

use super::Settings;
use super::measures::{Occurrences, TermMeasures};
use crate::thesaurus::ThesaurusMatches;
use termbase_text::Class;

#[derive(Clone, Default)]
pub struct InformationWeight {
    pub syntactic: f64,
    /// Σ f_a(d)
    pub terminological: u64,
    /// Σ f_a(d) · sim(a, d)
    pub semantic: f64,
}

pub(super) fn snc_value(nc_value: f64, information_weight: &InformationWeight) -> f64 {
    nc_value + information_weight.syntactic + information_weight.semantic
}

/// Computes the information weight of the candidate at index `a`. `is_context_term` has a value for
/// each candidate.
pub(super) fn information_weight(
    a: usize,
    term: TermMeasures,
    is_context_term: &[bool],
    matches: &ThesaurusMatches,
) -> InformationWeight {
    let near = (term.neighbours.iter()).filter(|&&[d, _]| is_context_term[d as usize]);
    let weigh = |sum, &[d, f]: &[u32; 2]| sum + f64::from(f) * matches.similarity(a, d as usize);
    InformationWeight {
        syntactic: term.syntactic,
        terminological: near.clone().map(|&[_, f]| u64::from(f)).sum(),
        semantic: match matches.of(a).next() {
            Some(_) => near.fold(0.0, weigh),
            None => 0.0,
        },
    }
}

/// Sums the class weights of the words just before and after every occurrence.
pub(super) fn syntactic(term: Occurrences, settings: &Settings) -> f64 {
    let mut counts = [0u32; 5];
    for word in term.iter().flat_map(|excerpt| excerpt.window(1)) {
        counts[word.tag().class() as usize] += 1;
    }
    let count = |class: Class| f64::from(counts[class as usize]);
    settings.verb_weight * count(Class::Verb)
        + settings.preposition_weight * count(Class::Preposition)
        + settings.noun_weight * count(Class::Noun)
        + settings.adjective_weight * count(Class::Adjective)
}
