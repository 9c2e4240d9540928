//! Finds the candidate that a run of words counts towards, and how the candidates nest.

use std::hash::BuildHasher;

use foldhash::HashMap;
use hashbrown::HashTable;
use rayon::prelude::*;

use super::Candidate;
use crate::interner::PackedList;

/// Marks a run that counts towards no candidate.
pub(crate) const NO_CANDIDATE: u32 = u32::MAX;

/// Maps each counted string, as a run of word ids, to the candidate that it counts towards.
pub(crate) struct RunIndex {
    list: PackedList<Vec<u32>>,
    /// By run.
    candidates: Vec<u32>,
    /// Runs of one or two words. Every filter match of the corpus is looked up, so these keys are
    /// stored inline, which saves following a pointer.
    short: HashMap<[u32; 2], u32>,
    /// The indexes of the other runs. It uses the hasher of `short`.
    long: HashTable<u32>,
    /// For each candidate that is a compound, the candidates inside it.
    pub words_inside: HashMap<u32, Box<[u32]>>,
}

fn short(words: &[u32]) -> Option<[u32; 2]> {
    (words.len() <= 2).then(|| [0, 1].map(|at| words.get(at).copied().unwrap_or(u32::MAX)))
}

impl RunIndex {
    pub(crate) fn new(list: PackedList<Vec<u32>>, candidates: Vec<u32>) -> Self {
        let counted = || {
            let all = list.iter().zip(&candidates).zip(0u32..);
            all.filter(|&((_, &a), _)| a != NO_CANDIDATE)
        };
        let (mut by_short, mut long) = (HashMap::default(), HashTable::new());
        by_short.reserve(counted().filter_map(|it| short(it.0.0)).count());
        for ((words, &a), run) in counted() {
            if let Some(key) = short(words) {
                by_short.insert(key, a);
            } else {
                let hash = |&run: &u32| by_short.hasher().hash_one(list.get(run as usize));
                long.insert_unique(hash(&run), run, hash);
            }
        }
        Self {
            list,
            candidates,
            short: by_short,
            long,
            words_inside: HashMap::default(),
        }
    }

    #[inline]
    pub(crate) fn candidate(&self, words: &[u32]) -> Option<usize> {
        let Some(key) = short(words) else {
            let is_it = |&run: &u32| self.list.get(run as usize) == words;
            let run = self.long.find(self.short.hasher().hash_one(words), is_it)?;
            return Some(self.candidates[*run as usize] as usize);
        };
        self.short.get(&key).map(|&a| a as usize)
    }

    pub(crate) fn list(&self) -> &PackedList<Vec<u32>> {
        &self.list
    }

    pub(crate) fn inside(&self, compound: u32) -> &[u32] {
        self.words_inside
            .get(&compound)
            .map_or(&[], |inside| inside)
    }

    /// Hashes which strings count towards which candidate.
    pub(crate) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        let mut numbers = Vec::new();
        for (words, &candidate) in self.list.iter().zip(&self.candidates) {
            if numbers.len() > 1 << 14 {
                hasher.update(bytemuck::cast_slice(&numbers));
                numbers.clear();
            }
            if candidate != NO_CANDIDATE {
                numbers.extend([candidate, words.len() as u32]);
                numbers.extend(words);
                numbers.extend(self.inside(candidate));
            }
        }
        hasher.update(bytemuck::cast_slice(&numbers));
    }

    /// Returns each pair of a candidate and a shorter one inside it, sorted and without duplicates.
    pub(crate) fn nesting(&self, candidates: &[Candidate]) -> Vec<(u32, u32)> {
        let counted = self.candidates.par_iter().enumerate();
        let counted = counted.filter(|&(_, &a)| a != NO_CANDIDATE);
        let counted = counted.map(|(run, &a)| (self.list.get(run), a));
        let mut pairs: Vec<(u32, u32)> = counted
            .flat_map_iter(|(words, a)| {
                let inside = (1..words.len()).flat_map(|length| words.windows(length));
                // A person may have merged a term with one inside it.
                let is_shorter = move |&b: &usize| candidates[b].size < candidates[a as usize].size;
                let shorter = inside
                    .filter_map(|run| self.candidate(run))
                    .filter(is_shorter);
                let with_parts =
                    shorter.flat_map(|b| self.inside(b as u32).iter().copied().chain([b as u32]));
                with_parts
                    .chain(self.inside(a).iter().copied())
                    .map(move |b| (a, b))
            })
            .collect();
        pairs.par_sort_unstable();
        pairs.dedup();
        pairs
    }
}
