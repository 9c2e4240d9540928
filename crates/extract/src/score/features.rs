//! The features from which the verdict model learns: a term's evidence, its words, its head, its
//! first word, and their prefixes and suffixes.

use std::borrow::Cow;

use compact_str::CompactString;
use foldhash::HashMap;
use strum::EnumCount;

use super::evidence::EVIDENCE_SCALE;
use super::regression::Row;
use termbase_text::Language;

/// The prior standard deviation of each kind of weight. Scaling a feature by it sets how strongly
/// that weight is regularised.
const INTERCEPT_SPREAD: f64 = 3.0;
const PRIOR_SPREAD: f64 = 0.2;
const WORD_SPREAD: f64 = 0.8;
const AFFIX_SPREAD: f64 = 0.5;
/// The spread of the evidence weights grows towards 1 with the number of verdicts, and is 0.5 at
/// this number. Refitting sixty weights to a few dozen verdicts would overfit.
const HALF_SPREAD_AT: f64 = 400.0;

/// What a [`VerdictModel`](crate::VerdictModel) needs to know of a term.
pub struct TermFeatures<'a> {
    pub term: &'a str,
    pub language: Language,
    /// The term's log-odds before any verdicts.
    pub prior: f64,
    pub evidence: Cow<'a, [i16]>,
}

const PREFIX_LETTERS: usize = 5;
const SUFFIX_LETTERS: usize = 3;

#[derive(Clone, Copy, strum::EnumCount)]
enum WordRole {
    Any,
    First,
    Head,
    /// `Prefix` is the first letters of any word, and `Suffix` the last letters of the head.
    Prefix,
    Suffix,
}

impl WordRole {
    fn spread(self) -> f64 {
        match self {
            Self::Prefix | Self::Suffix => AFFIX_SPREAD,
            Self::Any | Self::First | Self::Head => WORD_SPREAD,
        }
    }
}

/// Encodes a term as a row: the intercept, the prior, the evidence, and then the words.
pub(super) struct FeatureEncoder {
    /// The means of the prior and of each piece of evidence, over the judged terms.
    means: Vec<f64>,
    evidence_spread: f64,
    /// For each role, the words that have it in a judged term. They are numbered across all roles.
    words: [HashMap<CompactString, usize>; WordRole::COUNT],
    word_count: usize,
}

impl FeatureEncoder {
    pub(super) fn new<'a>(examples: impl ExactSizeIterator<Item = &'a TermFeatures<'a>>) -> Self {
        let count = examples.len() as f64;
        let mut encoder = Self {
            means: Vec::new(),
            evidence_spread: count / (count + HALF_SPREAD_AT),
            words: Default::default(),
            word_count: 0,
        };
        for example in examples {
            let means = &mut encoder.means;
            means.resize(means.len().max(1 + example.evidence.len()), 0.0);
            for (mean, value) in means
                .iter_mut()
                .zip(measures(example, encoder.evidence_spread))
            {
                *mean += value / count;
            }
            for_each_word(example, |role, word| {
                let words = &mut encoder.words[role as usize];
                if !words.contains_key(word) {
                    words.insert(word.into(), encoder.word_count);
                    encoder.word_count += 1;
                }
            });
        }
        encoder
    }

    pub(super) fn width(&self) -> usize {
        1 + self.means.len() + self.word_count
    }

    pub(super) fn row(&self, example: &TermFeatures) -> Row {
        let mut sparse = Vec::new();
        self.for_each_sparse(example, |at, value| sparse.push((at, value)));
        Row {
            dense: self.dense(example).collect(),
            sparse,
        }
    }

    /// Returns the dot product of a term's row and `weights`, without building the row.
    pub(super) fn dot(&self, example: &TermFeatures, weights: &[f64]) -> f64 {
        let dense = self.dense(example).zip(weights);
        let mut sum = dense.map(|(value, weight)| value * weight).sum();
        self.for_each_sparse(example, |at, value| sum += value * weights[at]);
        sum
    }

    fn dense(&self, example: &TermFeatures) -> impl Iterator<Item = f64> {
        let centred = measures(example, self.evidence_spread)
            .zip(&self.means)
            .map(|(value, mean)| value - mean);
        [INTERCEPT_SPREAD].into_iter().chain(centred)
    }

    /// Calls `each` with the index and the value of each feature that a known word gives.
    fn for_each_sparse(&self, example: &TermFeatures, mut each: impl FnMut(usize, f64)) {
        for_each_word(example, |role, word| {
            if let Some(number) = self.words[role as usize].get(word) {
                each(1 + self.means.len() + number, role.spread());
            }
        });
    }
}

fn measures(example: &TermFeatures, spread: f64) -> impl Iterator<Item = f64> {
    let evidence =
        (example.evidence.iter()).map(move |&value| f64::from(value) / EVIDENCE_SCALE * spread);
    [example.prior * PRIOR_SPREAD].into_iter().chain(evidence)
}

/// Calls `each` with the variant keys of a term's words and their affixes, once for each role.
fn for_each_word(
    &TermFeatures { term, language, .. }: &TermFeatures,
    mut each: impl FnMut(WordRole, &str),
) {
    let has_compounds = language.rules().compounds.is_some();
    let lower = has_compounds.then(|| term.to_lowercase());
    let mut words = Vec::new();
    for word in language.words_of(lower.as_deref().unwrap_or(term)) {
        for piece in word.split('-') {
            match has_compounds {
                true => words.extend(
                    language
                        .compound_parts(piece)
                        .into_iter()
                        .map(|it| &piece[it]),
                ),
                false => words.push(piece),
            }
        }
    }
    words.retain(|word| !word.is_empty());
    let head = language.head_of(&words);
    for (at, word) in words.iter().enumerate() {
        let key = language.fold_word(word, true);
        let starts = || key.char_indices().map(|(start, _)| start);
        each(
            WordRole::Prefix,
            &key[..starts().nth(PREFIX_LETTERS).unwrap_or(key.len())],
        );
        if at == 0 {
            each(WordRole::First, &key);
        }
        if at == head {
            each(
                WordRole::Suffix,
                &key[starts().nth_back(SUFFIX_LETTERS - 1).unwrap_or(0)..],
            );
            each(WordRole::Head, &key);
        }
        each(WordRole::Any, &key);
    }
}
