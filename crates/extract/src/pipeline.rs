//! The steps of the method, in order.
//!
//! 1. An [`Indexer`](crate::Indexer) turns passages into an [`IndexedCorpus`] of interned words and
//!    filter matches.
//! 2. [`Counts`] counts its strings.
//! 3. [`CandidateSet::new`] makes the candidates and gives them their C-values. The preset `tuned`
//!    first merges their [`variants`].
//! 4. [`CandidateSet::measure`] takes their [`Measures`] from the text.
//! 5. [`CandidateSet::rank`] computes the other scores, and under `tuned` its own [`score`](crate::score).
//!
//! Steps 3 and 5 read no text, so with stored counts and measures they are all that a ranking needs.
//!
//! Only the tables of words and of candidates stay in memory. Data that grows with the text goes to
//! a [`SpillStore`](crate::spill::SpillStore), and is processed one partition at a time.
//!
//! Word ids depend on the order in which threads meet the words, so no sum and no sort may depend
//! on them. Candidates are ordered by their text, and sums are taken over integers or in that
//! order.

use std::sync::Arc;

use crate::candidates::{self, Candidate, RunIndex};
use crate::corpus::{IndexedCorpus, Vocabulary};
use crate::counts::Counts;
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

/// Takes a text through all the steps after the first.
pub(crate) fn rank_text(
    mut text: IndexedCorpus,
    settings: &Settings,
    history: &CorpusHistory,
    thesauri: Vec<Thesaurus>,
) -> Result<Extraction> {
    let counts = Counts::of(&mut text, settings, history)?;
    let candidates = CandidateSet::new(&counts, settings, history)?;
    drop(counts);
    candidates.rank(
        settings,
        thesauri,
        candidates.measure(Arc::new(text), settings)?,
    )
}

/// The candidates with their C-values. Ranking is a separate step, so that a caller can first fetch
/// only those labels of a large thesaurus that the candidates could match.
///
/// A method that takes a text needs the one that was counted, with the same word ids.
pub struct CandidateSet {
    vocabulary: Arc<Vocabulary>,
    documents: Vec<i64>,
    candidates: Arc<Vec<Candidate>>,
    runs: RunIndex,
    nestings: Arc<Vec<Nesting>>,
    pub conflicts: Vec<VerdictConflict>,
}

impl CandidateSet {
    /// The counts must be [current](Counts::is_current) for this history.
    pub fn new(counts: &Counts, settings: &Settings, history: &CorpusHistory) -> Result<Self> {
        let (mut candidates, runs, conflicts) = if settings.merges_variants() {
            variants::candidates(counts, settings, history)?
        } else {
            let (candidates, runs) = candidates::of_strings(counts, settings, history)?;
            (candidates, runs, Vec::new())
        };
        let nesting = runs.nesting(&candidates);
        let nestings = c_value::score(&mut candidates, &nesting, settings);
        Ok(Self {
            vocabulary: counts.vocabulary.clone(),
            documents: counts.documents.clone(),
            candidates: Arc::new(candidates),
            runs,
            nestings: Arc::new(nestings),
            conflicts,
        })
    }

    /// Estimates the size of the tables of words and candidates. The factors were measured on large
    /// corpora.
    pub fn required_memory(&self) -> MemorySize {
        MemorySize(self.candidates.len() * 330 + self.vocabulary.len() * 100)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.candidates.iter().map(|a| a.text.as_str()).collect()
    }

    /// Finds each document's subjects. No score goes into them, so they need no ranking.
    pub fn subjects(
        &self,
        text: &IndexedCorpus,
        settings: &Settings,
        terminology: &Terminology,
    ) -> Result<Vec<DocumentSubjects>> {
        let candidates = (&self.candidates[..], &self.runs);
        subjects::find(text, candidates, settings, terminology)
    }

    /// Returns the other names of the candidates that have any, by their indexes in [`Self::texts`].
    pub fn aliases(&self) -> Vec<(usize, Aliases)> {
        Aliases::of_all(&self.candidates)
    }

    /// Hashes the words, the documents' ids and the candidates, apart from their verdicts. With the
    /// same settings and the same hash, the terms have the same [`Measures`].
    pub fn fingerprint(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        let words = self.vocabulary.words.iter().flat_map(|word| [word, "\0"]);
        hasher.update(String::from_iter(words).as_bytes());
        hasher.update(bytemuck::cast_slice(&self.documents));
        self.runs.hash_into(&mut hasher);
        candidates::hash_into(&self.candidates, &mut hasher);
        hasher.finalize().into()
    }

    /// Returns the terms' indexes among the candidates, the terms themselves, and their ranks by C-value.
    fn terms(&self) -> (Vec<usize>, Vec<&Candidate>, Vec<u32>) {
        let all = self.candidates.iter().enumerate();
        let (kept, terms): (_, Vec<_>) = all.filter(|(_, a)| a.kept).unzip();
        let by_c = order::ranks(terms.iter().map(|term| term.c_value()));
        (kept, terms, by_c)
    }

    /// Drops `text` as soon as it can, which frees its memory for the rest of the work.
    pub fn measure(&self, text: Arc<IndexedCorpus>, settings: &Settings) -> Result<Measures> {
        let (kept, terms, by_c) = self.terms();
        let mut measures = measuring::take(text, (&self.candidates, &self.runs), &kept, settings)?;
        if settings.weights.is_some() {
            // A term's own verdict must not affect its score, so these seeds come from the C-value alone.
            let last = order::first_share(kept.len(), settings.seed_share);
            let seeds = Vec::from_iter(by_c.iter().map(|&rank| rank <= last));
            let weights = WordWeights::new(&measures, &seeds, self.vocabulary.len())?;
            score::add_context(&mut measures, &terms, &weights)?;
        }
        Ok(measures)
    }

    /// Computes the NC-value, the SNC-value and the score of each kept candidate, and its ranks.
    /// The measures may be those of an earlier set with the same fingerprint.
    pub fn rank(
        &self,
        settings: &Settings,
        thesauri: Vec<Thesaurus>,
        measures: Measures,
    ) -> Result<Extraction> {
        let aliases = if thesauri.is_empty() {
            Vec::new()
        } else {
            self.aliases()
        };
        let matches =
            ThesaurusMatches::new(thesauri, &self.texts(), &aliases, &settings.label_lookup());
        let (candidates, vocabulary) = (self.candidates.clone(), self.vocabulary.clone());
        let (kept, terms, by_c) = self.terms();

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
            nestings: self.nestings.clone(),
            vocabulary,
            weights,
        })
    }
}
