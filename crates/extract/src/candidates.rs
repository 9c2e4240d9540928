//! Candidates, which are the strings that occur often enough, and how they nest in each other.

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use super::corpus::{IndexedCorpus, Vocabulary};
use super::interner::PackedList;
use super::{CorpusHistory, Settings, VerdictOutcome, combine_verdicts, strings};
use crate::error::Result;
use termbase_text::{Difference, StringId, TermId};

/// A possible term. Under `tuned`, it stands for all the spellings of that term.
pub struct Candidate {
    /// The hash of [`Self::string`].
    pub id: TermId,
    /// The spelling that users see.
    pub text: CompactString,
    /// The normalised string that `id` comes from, if it differs from `text`.
    string: Option<Box<str>>,
    /// The candidate's spellings (none if `text` is the only one), followed by the terms linked to
    /// it.
    pub variants: Box<[Variant]>,
    pub verdict: Option<VerdictOutcome>,
    /// True if it is below the minimum frequency, and is a candidate only because it has a verdict.
    pub(super) is_rare: bool,
    /// The index of its commonest spelling in the [`RunIndex`].
    pub(super) run: u32,
    pub words: u8,
    /// |a|: the number of its words that are not listed prepositions, and at least 1.
    pub length: u32,
    /// Orders the C-value's pass: a candidate has a larger size than any candidate inside it.
    pub(super) size: u32,
    /// f(a): the number of its occurrences.
    pub frequency: u32,
    /// t(a): the number of its occurrences inside longer candidates.
    pub nested_frequency: u32,
    /// The index of each longer candidate that contains it, with what that one added to t(a). c(a)
    /// is the length of this list.
    pub containers: Vec<(u32, u32)>,
    pub c_value: f64,
    /// Whether it is ranked as a term, by passing the C-value threshold or, under `tuned`, by
    /// having a verdict.
    pub kept: bool,
}

impl Candidate {
    pub(super) fn new(
        vocabulary: &Vocabulary,
        text: &str,
        string: &str,
        run: (usize, &[u32]),
        frequency: u32,
    ) -> Self {
        let (run, words) = run;
        let counted = (words.iter()).filter(|&&id| !vocabulary.is_listed_preposition(id));
        Self {
            id: TermId::after(StringId::of(string)),
            text: text.into(),
            string: (string != text).then(|| string.into()),
            variants: Box::default(),
            verdict: None,
            is_rare: false,
            run: run as u32,
            words: words.len() as u8,
            length: counted.count().max(1) as u32,
            size: words.len() as u32,
            frequency,
            nested_frequency: 0,
            containers: Vec::new(),
            c_value: 0.0,
            kept: false,
        }
    }

    /// Returns the normalised string whose hash is `id`.
    pub fn string(&self) -> &str {
        self.string.as_deref().unwrap_or(&self.text)
    }
}

/// Hashes all that the candidates hold, apart from their verdicts.
pub(super) fn hash_into(candidates: &[Candidate], hasher: &mut blake3::Hasher) {
    let of_some = |some: &[Candidate]| {
        let mut bytes = Vec::new();
        for candidate in some {
            // With no `..` here, a new field cannot be forgotten. Those left out follow from the others.
            let Candidate {
                id: _,
                text,
                string: _,
                variants,
                verdict: _,
                is_rare,
                run: _,
                words,
                length: _,
                size,
                frequency,
                nested_frequency,
                containers,
                c_value: _,
                kept,
            } = candidate;
            let flags = u32::from(*is_rare) << 1 | u32::from(*kept);
            let lengths = [containers.len() as u32, variants.len() as u32];
            let numbers = [flags, (*words).into(), *size, *frequency, *nested_frequency];
            let numbers = numbers.into_iter().chain(lengths);
            let numbers = numbers.chain(containers.iter().flat_map(|&(a, added)| [a, added]));
            let numbers = numbers.chain(variants.iter().map(|it| it.frequency));
            numbers.for_each(|number| bytes.extend(number.to_le_bytes()));
            let texts = variants.iter().flat_map(|it| [&it.written, it.kind.name()]);
            for text in [text, candidate.string()].into_iter().chain(texts) {
                bytes.extend(text.as_bytes());
                bytes.push(0);
            }
            (variants.iter()).for_each(|it| bytes.extend(it.id.get().to_le_bytes()));
        }
        blake3::hash(&bytes)
    };
    let hashes: Vec<_> = candidates.par_chunks(1 << 12).map(of_some).collect();
    hashes
        .iter()
        .for_each(|it| _ = hasher.update(it.as_bytes()));
}

/// A spelling of a candidate, or a term that is linked to it.
pub struct Variant {
    pub written: CompactString,
    /// The id of the normalised spelling. For a linked candidate, the number of that candidate's
    /// id.
    pub id: StringId,
    pub kind: VariantKind,
    pub frequency: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VariantKind {
    Label,
    Differs(Difference),
    /// Merged by a person's rule.
    Merged,
    Acronym,
    FullForm,
    /// *carcinoma of lid* and *lid carcinoma*
    Inversion,
    /// Linked by a person's rule.
    Linked,
}

impl VariantKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Label => "label",
            Self::Differs(Difference::Hyphenation) => "hyphenation",
            Self::Differs(Difference::Possessive) => "possessive",
            Self::Differs(Difference::Spelling) => "spelling",
            Self::Differs(Difference::Plural) => "plural",
            Self::Differs(Difference::Singular) => "singular",
            Self::Differs(Difference::Inflection) => "inflection",
            Self::Merged => "merged",
            Self::Acronym => "acronym",
            Self::FullForm => "full form",
            Self::Inversion => "inversion",
            Self::Linked => "linked",
        }
    }

    /// Whether such a variant counts as the candidate itself, and is not merely linked to it.
    pub fn is_merged(self) -> bool {
        matches!(self, Self::Label | Self::Differs(_) | Self::Merged)
    }
}

/// Maps each counted string, as a run of word ids, to the candidate that it counts towards.
pub(super) struct RunIndex {
    list: PackedList<Vec<u32>>,
    candidates: Vec<Option<u32>>,
    /// Runs of up to three words. Every filter match of the corpus is looked up, so these keys are
    /// stored inline, which saves following a pointer.
    short: HashMap<[u32; 3], u32>,
    long: HashMap<Box<[u32]>, u32>,
    /// For each candidate that is a compound, the candidates inside it.
    pub words_inside: HashMap<u32, Box<[u32]>>,
}

fn short(words: &[u32]) -> Option<[u32; 3]> {
    (words.len() <= 3).then(|| [0, 1, 2].map(|at| words.get(at).copied().unwrap_or(u32::MAX)))
}

impl RunIndex {
    pub(super) fn new(list: PackedList<Vec<u32>>, candidates: Vec<Option<u32>>) -> Self {
        let (mut by_short, mut long) = (HashMap::default(), HashMap::default());
        by_short.reserve(list.iter().filter_map(short).count());
        for (words, a) in list
            .iter()
            .zip(&candidates)
            .filter_map(|(words, &a)| Some((words, a?)))
        {
            match short(words) {
                Some(key) => by_short.insert(key, a),
                None => long.insert(words.into(), a),
            };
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
    pub(super) fn candidate(&self, words: &[u32]) -> Option<usize> {
        let found = short(words).map_or_else(|| self.long.get(words), |key| self.short.get(&key));
        found.map(|&a| a as usize)
    }

    pub(super) fn inside(&self, compound: u32) -> &[u32] {
        self.words_inside
            .get(&compound)
            .map_or(&[], |inside| inside)
    }

    /// Hashes which strings count towards which candidate.
    pub(super) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        let mut numbers = Vec::new();
        for (words, candidate) in self.list.iter().zip(&self.candidates) {
            if let Some(candidate) = *candidate {
                numbers.extend([candidate, words.len() as u32]);
                numbers.extend(words);
                numbers.extend(self.inside(candidate));
            }
        }
        hasher.update(bytemuck::cast_slice(&numbers));
    }

    pub(super) fn into_list(self) -> PackedList<Vec<u32>> {
        self.list
    }

    /// Returns each pair of a candidate and a shorter one inside it, sorted and without duplicates.
    pub(super) fn nesting(&self, candidates: &[Candidate]) -> Vec<(u32, u32)> {
        let counted = self.candidates.par_iter().enumerate();
        let counted = counted.filter_map(|(run, &a)| Some((self.list.get(run), a?)));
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

/// Makes one candidate of each string that is frequent enough, as `paper` does, sorted by text.
pub(super) fn count(
    corpus: &IndexedCorpus,
    settings: &Settings,
    history: &CorpusHistory,
) -> Result<(Vec<Candidate>, RunIndex)> {
    let vocabulary = &corpus.vocabulary;
    let outcomes = combine_verdicts(&history.verdicts, |verdict| verdict.string.as_str());
    let describe = |string: &strings::CountedString| {
        (string.frequency() >= settings.effective_min_frequency()).then(|| {
            let text = vocabulary.join(string.words);
            let mut new = Candidate::new(
                vocabulary,
                &text,
                &text,
                (0, string.words),
                string.frequency(),
            );
            new.verdict = outcomes.get(text.as_str()).copied();
            (new, string.words.to_vec())
        })
    };
    let (mut candidates, mut runs) = (Vec::new(), PackedList::<Vec<u32>>::default());
    let matches = strings::sign(corpus, settings, history)?;
    strings::count(matches, describe, |described| {
        if let Some((mut candidate, words)) = described {
            candidate.run = runs.len() as u32;
            runs.push(&words);
            candidates.push(candidate);
        }
    })?;
    candidates.par_sort_unstable_by(|a, b| a.text.cmp(&b.text));
    let mut positions = vec![None; candidates.len()];
    for (candidate, position) in candidates.iter().zip(0..) {
        positions[candidate.run as usize] = Some(position);
    }
    Ok((candidates, RunIndex::new(runs, positions)))
}
