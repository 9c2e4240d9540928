//! The steps of the method, in order.
//!
//! An [`Indexer`](crate::Indexer) turns passages into an [`IndexedCorpus`] of interned words and
//! filter matches. [`CandidateSet::count`] counts the candidates and gives them their C-values, and
//! [`CandidateSet::rank`] takes their [`Measures`] and computes the other scores. The preset `tuned` adds two steps: it merges
//! [`variants`] before the C-value, and computes its own [`score`](crate::score) at the end.
//!
//! Only the tables of words and of candidates stay in memory. Data that grows with the text goes to
//! a [`SpillStore`](crate::spill::SpillStore), and is processed one partition at a time.
//!
//! Word ids depend on the order in which threads meet the words, so no sum and no sort may depend
//! on them. Candidates are ordered by their text, and sums are taken over integers or in that
//! order.

use std::sync::Arc;

use crate::candidates::{self, Candidate, RunIndex};
use crate::corpus::IndexedCorpus;
use crate::error::Result;
use crate::extraction::{Extraction, ScoredTerm};
use crate::history::CorpusHistory;
use crate::measures::Measures;
use crate::nc_value::{WordWeights, nc_value};
use crate::order::{self, Ranks};
use crate::score;
use crate::settings::Settings;
use crate::snc_value::information_weight;
use crate::spill::MemorySize;
use crate::subjects::{self, DocumentSubjects, Terminology};
use crate::thesaurus::{Aliases, Thesaurus, ThesaurusMatches};
use crate::variants::{self, VerdictConflict};
use crate::{Nesting, c_value, measuring, steering};

/// The candidates with their C-values. Ranking is a separate step, so that a caller can first fetch
/// only those labels of a large thesaurus that the candidates could match.
pub struct CandidateSet {
    corpus: Arc<IndexedCorpus>,
    candidates: Vec<Candidate>,
    runs: RunIndex,
    nestings: Vec<Nesting>,
    pub conflicts: Vec<VerdictConflict>,
}

impl CandidateSet {
    pub fn count(
        corpus: impl Into<Arc<IndexedCorpus>>,
        settings: &Settings,
        history: &CorpusHistory,
    ) -> Result<Self> {
        let corpus = corpus.into();
        let (mut candidates, runs, conflicts) = if settings.merges_variants() {
            variants::count(&corpus, settings, history)?
        } else {
            let (candidates, runs) = candidates::count(&corpus, settings, history)?;
            (candidates, runs, Vec::new())
        };
        let nesting = runs.nesting(&candidates);
        let nestings = c_value::score(&mut candidates, &nesting, settings);
        Ok(Self {
            corpus,
            candidates,
            runs,
            nestings,
            conflicts,
        })
    }

    /// Estimates the size of the tables of words and candidates. The factors were measured on large
    /// corpora.
    pub fn required_memory(&self) -> MemorySize {
        MemorySize(self.candidates.len() * 330 + self.corpus.vocabulary.len() * 100)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.candidates.iter().map(|a| a.text.as_str()).collect()
    }

    /// Finds each document's subjects. No score goes into them, so they need no ranking.
    pub fn subjects(
        &self,
        settings: &Settings,
        terminology: &Terminology,
    ) -> Result<Vec<DocumentSubjects>> {
        let candidates = (&self.candidates[..], &self.runs);
        subjects::find(&self.corpus, candidates, settings, terminology)
    }

    /// Returns the other names of the candidates that have any, by their indexes in [`Self::texts`].
    pub fn aliases(&self) -> Vec<(usize, Aliases)> {
        Aliases::of_all(&self.candidates)
    }

    /// Hashes the words, the passages' keys and the candidates, apart from their verdicts. With the
    /// same settings and the same hash, the terms have the same [`Measures`].
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        hasher.update(self.corpus.pack_words().as_bytes());
        for key in self.corpus.keys() {
            hasher.update(&key.document.to_le_bytes());
        }
        self.runs.hash_into(&mut hasher);
        candidates::hash_into(&self.candidates, &mut hasher);
        hasher.finalize().into()
    }

    /// Computes the NC-value, the SNC-value and the score of each kept candidate, and its ranks.
    /// With the measures of an `earlier` ranking that had the same fingerprint, it reads no text.
    pub fn rank(
        self,
        settings: &Settings,
        thesauri: Vec<Thesaurus>,
        earlier: Option<Measures>,
    ) -> Result<Extraction> {
        let aliases = if thesauri.is_empty() {
            Vec::new()
        } else {
            self.aliases()
        };
        let matches =
            ThesaurusMatches::new(thesauri, &self.texts(), &aliases, &settings.label_lookup());
        let Self {
            corpus,
            candidates,
            runs,
            nestings,
            ..
        } = self;
        let kept = Vec::from_iter((0..candidates.len()).filter(|&a| candidates[a].kept));
        let terms = Vec::from_iter(kept.iter().map(|&a| &candidates[a]));
        let by_c = order::ranks(terms.iter().map(|term| term.c_value()));
        let vocabulary = corpus.vocabulary.clone();
        let (measures, places) = match earlier {
            Some(measures) => (measures, None),
            None => {
                let (mut measures, places) =
                    measuring::take(corpus, (&candidates, runs), &kept, settings)?;
                if settings.weights.is_some() {
                    // A term's own verdict must not affect its score, so these seeds come from the
                    // C-value alone.
                    let last = order::first_share(kept.len(), settings.seed_share);
                    let seeds = Vec::from_iter(by_c.iter().map(|&rank| rank <= last));
                    let weights = WordWeights::new(&measures, &seeds, vocabulary.len())?;
                    score::add_context(&mut measures, &terms, &weights)?;
                }
                (measures, Some(places))
            }
        };

        let seeds = steering::choose(terms.iter().copied(), &by_c, settings.seed_share);
        let weights = WordWeights::new(&measures, &seeds, vocabulary.len())?;
        let estimate = |weights| score::estimate(&terms, &measures, weights, settings.language);
        let (estimates, score_model) = settings.weights.as_ref().map(estimate).transpose()?.unzip();
        drop(terms);

        // Each step fills in its part, so that no score is in memory twice.
        let mut estimates = estimates.into_iter().flatten();
        let mut terms = Vec::from_iter(kept.iter().zip(by_c).map(|(&candidate, c)| ScoredTerm {
            candidate,
            log_odds: estimates.next(),
            ranks: Ranks {
                c,
                ..Ranks::default()
            },
            ..ScoredTerm::default()
        }));
        drop(estimates);
        measures.for_each(
            |it| {
                let factor = weights.factor(it);
                let nc_value = nc_value(candidates[kept[it.term]].c_value(), factor, settings);
                Some((it.term, (nc_value, factor, it.documents)))
            },
            |(at, values)| {
                let term = &mut terms[at];
                (term.nc_value, term.context_factor, term.document_frequency) = values;
            },
        )?;

        let by_nc = order::ranks(terms.iter().map(|term| term.nc_value));
        let all = kept.iter().map(|&a| &candidates[a]);
        let chosen = steering::choose(all, &by_nc, settings.context_term_share);
        let mut is_context_term = vec![false; candidates.len()];
        for ((term, rank), is_chosen) in terms.iter_mut().zip(by_nc).zip(chosen) {
            (term.ranks.nc, term.is_context_term) = (rank, is_chosen);
            is_context_term[term.candidate] = is_chosen;
        }
        measures.for_each(
            |it| {
                Some((
                    it.term,
                    information_weight(kept[it.term], it, &is_context_term, &matches),
                ))
            },
            |(at, information)| terms[at].information = information,
        )?;

        let mut rank_by = |value: &dyn Fn(&ScoredTerm) -> f64,
                           field: fn(&mut Ranks) -> &mut u32| {
            let ranks = order::ranks(terms.iter().map(value));
            (terms.iter_mut().zip(ranks)).for_each(|(term, rank)| *field(&mut term.ranks) = rank);
        };
        rank_by(&ScoredTerm::snc_value, |it| &mut it.snc);
        rank_by(&ScoredTerm::score, |it| &mut it.score);
        let frequency = |term: &ScoredTerm| candidates[term.candidate].frequency.into();
        rank_by(&frequency, |it| &mut it.frequency);
        Ok(Extraction {
            candidates,
            terms,
            matches,
            score_model,
            measures,
            places,
            nestings,
            vocabulary,
            weights,
        })
    }
}
