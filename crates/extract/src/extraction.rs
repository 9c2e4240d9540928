//! Everything that the method finds in a corpus.

use std::sync::Arc;

use super::corpus::Vocabulary;
use super::measures::{Measures, OccurrenceSpan};
use super::nc_value::WordWeights;
use super::score::{LogOdds, ScoreModel};
use super::snc_value::{InformationWeight, snc_value};
use super::{Candidate, Nesting, Ranks};
use crate::error::Result;
use crate::thesaurus::ThesaurusMatches;
use termbase_text::WordId;

/// The candidates of a corpus with all their scores, as
/// [`CandidateSet::rank`](crate::CandidateSet::rank) returns them.
pub struct Extraction {
    /// Sorted by the UTF-8 bytes of their text. Other fields refer to a candidate by its index
    /// here.
    pub candidates: Arc<Vec<Candidate>>,
    /// The candidates that were kept, in the same order.
    pub terms: Vec<ScoredTerm>,
    /// What each candidate matches in the thesauri.
    pub matches: ThesaurusMatches,
    /// `None` where the score is the NC-value.
    pub score_model: Option<ScoreModel>,
    pub measures: Measures,
    /// Sorted by the shorter candidate.
    pub(super) nestings: Arc<Vec<Nesting>>,
    pub(super) vocabulary: Arc<Vocabulary>,
    pub(super) weights: WordWeights,
}

/// The scores of a kept candidate.
#[derive(Default)]
pub struct ScoredTerm {
    pub candidate: usize,
    pub document_frequency: u32,
    /// Σ f_a(w) · weight(w)
    pub context_factor: f64,
    pub nc_value: f64,
    pub information: InformationWeight,
    /// Whether it counts in the information weight of the terms near it.
    pub is_context_term: bool,
    pub log_odds: Option<LogOdds>,
    pub ranks: Ranks,
}

impl ScoredTerm {
    /// Returns the score in percent under `tuned`, and the NC-value under `paper`.
    pub fn score(&self) -> f64 {
        self.log_odds.as_ref().map_or(self.nc_value, LogOdds::score)
    }

    pub fn snc_value(&self) -> f64 {
        snc_value(self.nc_value, &self.information)
    }
}

/// A context word with its NC-value weight.
pub struct WeightedWord<'a> {
    pub word: &'a str,
    /// t(w): the seed terms that have it as a context word.
    pub terms: u32,
    pub weight: f64,
}

impl WeightedWord<'_> {
    pub fn id(&self) -> WordId {
        WordId::of(self.word)
    }
}

/// What the text shows of a candidate. One that was not kept has only `spans`.
pub struct CandidateDetail<'a> {
    /// Its index in [`Extraction::candidates`].
    pub candidate: usize,
    /// Sorted by document, and then in reading order.
    pub spans: &'a [OccurrenceSpan],
    /// Each context word w with f_a(w). This list and the next are sorted by their text.
    pub context_words: &'a [(&'a str, u32)],
    /// The index of each kept candidate d within the term window, with f_a(d).
    pub neighbours: &'a [[u32; 2]],
}

impl Extraction {
    /// Returns n, the number of seed terms.
    pub fn seed_terms(&self) -> usize {
        self.weights.n
    }

    /// Whether a thesaurus has the whole term.
    pub fn is_in_thesaurus(&self, term: &ScoredTerm) -> bool {
        self.matches.of(term.candidate).any(|it| it.is_exact())
    }

    /// Returns the longer candidates that contain a candidate, the longest first.
    pub fn containers(&self, candidate: usize) -> &[Nesting] {
        match self.candidates[candidate].containers as usize {
            0 => &[],
            count => {
                let is_before = |it: &Nesting| (it.shorter as usize) < candidate;
                &self.nestings[self.nestings.partition_point(is_before)..][..count]
            }
        }
    }

    /// Returns the context words whose weight is not zero.
    pub fn context_words(&self) -> impl Iterator<Item = WeightedWord<'_>> {
        let all = self.vocabulary.words.iter().zip(&self.weights.t);
        all.filter(|&(_, &terms)| terms > 0)
            .map(|(word, &terms)| WeightedWord {
                word,
                terms,
                weight: self.weights.weight(terms.into()),
            })
    }

    /// Calls `each` with the terms of one batch of the measures, in the order of their ids. Their
    /// evidence is in thousandths, in the order of [`ScoreModel::names`].
    pub fn for_each_term(
        &self,
        batch: usize,
        mut each: impl FnMut(&ScoredTerm, &[i16]),
    ) -> Result<()> {
        (self.measures).read(batch, |terms| {
            terms.for_each(|it| each(&self.terms[it.term], it.evidence));
        })
    }

    /// Whether it has read the text, and not taken its measures from an earlier ranking.
    pub fn has_details(&self) -> bool {
        self.measures.places.is_some()
    }

    /// Calls `each` with the candidates of one batch, in the order of their ids. There are none
    /// unless it [has details](Self::has_details).
    pub fn for_each_detail(
        &self,
        batch: usize,
        mut each: impl FnMut(CandidateDetail),
    ) -> Result<()> {
        let Some(places) = &self.measures.places else {
            return Ok(());
        };
        self.measures.read(batch, |mut terms| {
            let mut words = Vec::new();
            places.for_each(batch, |candidate, spans| {
                let term = self.candidates[candidate].kept.then(|| terms.next());
                let (around, neighbours) = (term.flatten())
                    .map_or((&[][..], &[][..]), |it| (it.context_words, it.neighbours));
                words.clear();
                words.extend(around.iter().map(|&[w, f]| (self.vocabulary.word(w), f)));
                words.sort_unstable();
                each(CandidateDetail {
                    candidate,
                    spans,
                    context_words: &words,
                    neighbours,
                });
            })
        })?
    }
}
