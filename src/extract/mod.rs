//! The method: candidates, C-value, NC-value and SNC-value. No I/O happens here.
//!
//! An [`Indexer`] turns passages into a [`Corpus`] of interned words and filter matches, from
//! which the [`Candidates`] are counted and then ranked. The preset `tuned` adds two steps: it
//! merges [`variants`] before the C-value, and computes a [`score`] of its own at the end.
//!
//! Word ids depend on the order in which threads meet the words, so nothing that is summed or sorted
//! may depend on them: candidates are ordered by their text, and sums are taken over integers or in
//! that order.

mod c_value;
mod candidates;
mod casing;
mod corpus;
mod curation;
mod filter;
mod indexer;
mod nc_value;
mod order;
mod score;
mod settings;
mod sighting;
mod snc_value;
mod steering;
mod stop_words;
#[cfg(test)]
mod tests;
mod variants;

pub(crate) use candidates::{Candidate, Place};
pub(crate) use corpus::{Corpus, PassageKey};
pub(crate) use curation::{Action, Curation, Decision, Known, Rule, Standing, decide};
pub(crate) use filter::{Filter, Symbol};
pub(crate) use indexer::Indexer;
pub(crate) use nc_value::ContextWord;
pub(crate) use order::Ranks;
pub(crate) use score::{Example, Model, Scale, Weights, describe_evidence, percent};
pub(crate) use settings::{Choices, MinFrequency, Preset, Settings, Threshold, parse_stop_list};
pub(crate) use sighting::{Sighting, sightings};
pub(crate) use steering::steering_verdicts;
pub(crate) use stop_words::{Spelling, Suggestion, suggest_stop_words};
pub(crate) use variants::{Kind, Variant};

use nc_value::Context;
use rayon::prelude::*;
use score::Estimate;
use snc_value::Information;

use crate::thesaurus::{Matches, Thesaurus};

/// Everything that the method finds in a corpus.
pub(crate) struct Ranking {
    corpus: Corpus,
    /// In the order of their UTF-8 bytes. Other parts refer to them by position.
    pub candidates: Vec<Candidate>,
    /// The candidates that were kept, in the same order.
    pub terms: Vec<Term>,
    /// The words of non-zero weight.
    pub context_words: Vec<ContextWord>,
    /// n, the number of seed terms.
    pub seed_terms: usize,
    /// What each candidate matches in the thesauri.
    pub matches: Matches,
    /// `None` where the score is the NC-value.
    pub scale: Option<Scale>,
}

/// The scores of a kept candidate.
pub(crate) struct Term {
    pub candidate: usize,
    pub context: Context,
    pub information: Information,
    pub estimate: Option<Estimate>,
    pub ranks: Ranks,
}

impl Term {
    /// The preset's own measure.
    pub(crate) fn score(&self) -> f64 {
        (self.estimate.as_ref()).map_or(self.context.nc_value, Estimate::score)
    }
}

impl Ranking {
    pub(crate) fn word(&self, id: u32) -> &str {
        self.corpus.word(id)
    }

    /// Where a candidate occurs, by document and then in reading order.
    pub(crate) fn places<'a>(&'a self, candidate: &'a Candidate) -> impl Iterator<Item = Place> {
        candidate.places(&self.corpus)
    }
}

/// The candidates with their C-values. Ranking is a step of its own, so that in between a caller
/// can fetch just those labels of a large thesaurus that they could match.
pub(crate) struct Candidates {
    corpus: Corpus,
    candidates: Vec<Candidate>,
}

impl Candidates {
    pub(crate) fn count(mut corpus: Corpus, settings: &Settings, curation: &Curation) -> Self {
        let (mut candidates, nested, sizes) = if settings.merges() {
            variants::count(&mut corpus, settings, curation)
        } else {
            let mut candidates = candidates::count(&mut corpus, settings.least_frequency());
            let decisions = decide(&curation.verdicts, |_, verdict| verdict.string.as_str());
            for candidate in &mut candidates {
                candidate.decision = decisions.get(candidate.text.as_str()).copied();
            }
            let nested = c_value::nested_candidates(&candidates);
            let sizes = candidates.iter().map(Candidate::word_count).collect();
            (candidates, nested, sizes)
        };
        c_value::score(&mut candidates, &nested, &sizes, settings);
        Self { corpus, candidates }
    }

    pub(crate) fn texts(&self) -> Vec<&str> {
        self.candidates.iter().map(|a| a.text.as_str()).collect()
    }
}

pub(crate) fn rank(counted: Candidates, settings: &Settings, thesauri: Vec<Thesaurus>) -> Ranking {
    let matches = Matches::new(thesauri, &counted.texts(), &settings.look_up());
    let Candidates { corpus, candidates } = counted;
    let kept: Vec<usize> = (0..candidates.len())
        .filter(|&index| candidates[index].kept)
        .collect();
    let terms: Vec<&Candidate> = kept.iter().map(|&index| &candidates[index]).collect();

    let by_c = order::ranks(terms.iter().map(|term| term.c_value));
    let seeds = steering::choose(&terms, &by_c, settings.seed_share);
    let (contexts, context_words) = nc_value::score(&corpus, &terms, &seeds, settings);

    let by_nc = order::ranks(contexts.iter().map(|context| context.nc_value));
    let chosen = steering::choose(&terms, &by_nc, settings.context_term_share);
    let mut is_context_term = vec![false; candidates.len()];
    for (&index, chosen) in kept.iter().zip(chosen) {
        is_context_term[index] = chosen;
    }
    let informations: Vec<Information> = (kept.par_iter().zip(&contexts))
        .map(|(&a, context)| {
            let similarity = |d: usize| matches.similarity(a, d);
            let (term, nc_value) = (&candidates[a], context.nc_value);
            snc_value::score(
                &corpus,
                term,
                nc_value,
                &is_context_term,
                similarity,
                settings,
            )
        })
        .collect();

    let by_snc = order::ranks(informations.iter().map(|parts| parts.snc_value));
    let by_frequency = order::ranks(terms.iter().map(|term| f64::from(term.frequency())));
    let scored = settings.weights.as_ref().map(|weights| {
        // No verdict may reach a term's own score, so these seeds are the C-value's alone.
        let last = order::first_share(terms.len(), settings.seed_share);
        let seeds: Vec<bool> = by_c.iter().map(|&rank| rank <= last).collect();
        let factors = nc_value::factors(&corpus, &contexts, &seeds);
        score::estimate(&corpus, &terms, &factors, weights, settings)
    });
    let (estimates, scale) = scored.unzip();
    let by_score = (estimates.as_ref()).map(|all| order::ranks(all.iter().map(Estimate::score)));
    let mut estimates = estimates.into_iter().flatten();
    let terms = (contexts.into_iter().zip(informations).enumerate())
        .map(|(index, (context, information))| Term {
            candidate: kept[index],
            context,
            information,
            estimate: estimates.next(),
            ranks: Ranks {
                score: by_score.as_ref().unwrap_or(&by_nc)[index],
                frequency: by_frequency[index],
                c: by_c[index],
                nc: by_nc[index],
                snc: by_snc[index],
            },
        })
        .collect();
    Ranking {
        corpus,
        candidates,
        terms,
        context_words,
        matches,
        scale,
        seed_terms: seeds.iter().filter(|&&seed| seed).count(),
    }
}
