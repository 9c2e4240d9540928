//! Takes the terms' measures from the text.

use std::sync::Arc;

use bytemuck::cast_slice;

use crate::candidates::{self, RunIndex};
use crate::corpus::{IndexedCorpus, PassageKey};
use crate::error::Result;
use crate::external_sort::SortedPartition;
use crate::measures::excerpts::{self, NeighbourCount, Occurrences};
use crate::measures::{Count, Measures, Places, TermMeasures};
use crate::score::{Scorer, WordProfiles};
use crate::{Candidate, Settings, nc_value, snc_value};

/// Measures the terms, whose indexes in `candidates` are `kept`. The evidence that needs the seed terms
/// is left to [`add_context`](crate::score::add_context).
pub(crate) fn take(
    corpus: Arc<IndexedCorpus>,
    (candidates, runs): (&[Candidate], &RunIndex),
    kept: &[usize],
    settings: &Settings,
) -> Result<Measures> {
    let by_id = candidates::order_by_id(candidates);
    let mut keys = vec![0; candidates.len()];
    for (&a, key) in by_id.iter().zip(0..) {
        keys[a as usize] = key;
    }
    let words = settings.weights.as_ref();
    let words = (words.map(|_| WordProfiles::of(&corpus, runs.list(), settings))).transpose()?;
    let topicality = |sentence: &_| words.as_ref().map_or(0.0, |it| it.topicality(sentence));
    let excerpts = excerpts::cut(&corpus, (candidates, runs), &keys, topicality, settings)?;

    let budget = corpus.store.budget().clone();
    let (vocabulary, passage_keys) = (corpus.vocabulary.clone(), Vec::from_iter(corpus.keys()));
    drop(corpus);
    let scorer = (words.as_ref())
        .map(|words| Scorer::new(&vocabulary, words, runs.list(), candidates, kept));
    let density = words.as_ref().map_or(0.0, |words| words.density);
    let (store, place_store) = (budget.new_store(), budget.new_store());
    let measure = |part: SortedPartition<Vec<u32>>| {
        let (mut numbers, mut places) = (Vec::new(), Vec::new());
        let mut lists = Lists::default();
        for key in part.keys.clone() {
            let (a, occurrences) = (by_id[key], Occurrences(part.of(key)));
            let start = places.len();
            places.push([a, 0, 0]);
            places.extend(occurrences.iter().map(|excerpt| excerpt.place()));
            places[start][1] = (places.len() - start - 1) as u32;
            let Ok(term) = kept.binary_search(&(a as usize)) else {
                continue;
            };
            let documents = count_documents(&places[start + 1..], &passage_keys);
            lists.fill(occurrences, settings);
            if let Some(scorer) = &scorer {
                let candidate = &candidates[a as usize];
                (lists.evidence).extend(scorer.evidence(candidate, term, occurrences, documents));
            }
            let measures = TermMeasures {
                term,
                documents,
                syntactic: snc_value::syntactic(occurrences, settings),
                evidence: &lists.evidence,
                context_words: &lists.context_words,
                neighbours: &lists.neighbours,
            };
            measures.write(&mut numbers);
        }
        Ok((store.put(numbers)?, place_store.put(places)?))
    };
    let (mut batches, mut place_batches) = (Vec::new(), Vec::new());
    excerpts.sort(measure, |(measures, places)| {
        batches.push(measures);
        place_batches.push(places);
    })?;
    let places = Places {
        passage_keys,
        batches: place_batches,
        store: place_store,
    };
    Ok(Measures {
        batches,
        store,
        density,
        places: Some(places),
    })
}

fn count_documents(places: &[[u32; 3]], passage_keys: &[PassageKey]) -> u32 {
    let document = |place: &[u32; 3]| passage_keys[place[0] as usize].document;
    places.chunk_by(|a, b| document(a) == document(b)).count() as u32
}

/// The lists of one term. A thread reuses them for one term after another.
#[derive(Default)]
struct Lists {
    evidence: Vec<i16>,
    context_words: Vec<Count>,
    neighbours: Vec<Count>,
    unsorted: Vec<u32>,
}

impl Lists {
    fn fill(&mut self, term: Occurrences, settings: &Settings) {
        self.evidence.clear();

        self.unsorted.clear();
        (self.unsorted).extend(nc_value::context_words(term, settings.window));
        self.unsorted.sort_unstable();
        let words = self.unsorted.chunk_by(|a, b| a == b);
        self.context_words.clear();
        (self.context_words).extend(words.map(|same| [same[0], same.len() as u32]));

        self.unsorted.clear();
        for excerpt in term.iter() {
            self.unsorted
                .extend(cast_slice::<_, u32>(excerpt.neighbours()));
        }
        self.unsorted.sort_unstable();
        let terms = cast_slice::<_, NeighbourCount>(&self.unsorted);
        let terms = terms.chunk_by(|d, e| d.candidate() == e.candidate());
        let add_up =
            |same: &[NeighbourCount]| [same[0].candidate(), same.iter().map(|d| d.times()).sum()];
        self.neighbours.clear();
        self.neighbours.extend(terms.map(add_up));
    }
}
