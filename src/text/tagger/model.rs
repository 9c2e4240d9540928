//! A trained model and its file.
//!
//! The file is [`MAGIC`], the format's number, the BLAKE3 hash of the rest, and [`Stored`] in
//! postcard's encoding.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::features::FEATURES;
use super::labels::{LABELS, Label};
use super::lexicon::{Entry, Lexicon};
use crate::text::segment::Conventions;

const MAGIC: &[u8] = b"termbase tagger\n";

/// Raise it with any change to the layout, the labels, the hash or the features.
const FORMAT: u8 = 1;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadModel {
    #[error("it is not a tagger model; make one with `termbase tagger train`")]
    Foreign,
    #[error("the model has format {0}, but this release reads format {FORMAT}; train it again")]
    Format(u8),
    #[error("the model is damaged; copy it again, or train it again")]
    Damaged,
}

pub(in crate::text) type Weights = HashMap<u32, [i8; LABELS]>;

pub(in crate::text) struct Model {
    /// It was trained on Penn tags, so its tokens are stored with those.
    pub is_penn: bool,
    /// The labels that its treebanks have.
    pub labels: u32,
    pub conventions: Conventions,
    /// Irregular plurals and their singulars, sorted.
    pub plurals: Vec<(String, String)>,
    pub lexicon: Lexicon,
    pub weights: Weights,
}

/// Keys are sorted, and each is stored as its distance from the one before, which is shorter.
#[derive(Serialize, Deserialize)]
struct Stored {
    is_penn: bool,
    labels: u32,
    conventions: Conventions,
    plurals: Vec<(String, String)>,
    words: Vec<(u32, Entry)>,
    /// For each feature, the labels for which it has a weight.
    features: Vec<(u32, u32)>,
    weights: Vec<i8>,
}

impl Model {
    #[inline]
    pub(super) fn choose(&self, allowed: u32, features: &[u32; FEATURES]) -> Label {
        let mut scores = [0_i16; LABELS];
        for weights in features.iter().filter_map(|key| self.weights.get(key)) {
            for (score, &weight) in scores.iter_mut().zip(weights) {
                *score += i16::from(weight);
            }
        }
        Label::best(allowed, &scores)
    }

    pub(in crate::text) fn into_bytes(self) -> Vec<u8> {
        let mut weights = Vec::new();
        let mut pack = |(step, row): (u32, [i8; LABELS])| {
            weights.extend(row.iter().filter(|&&weight| weight != 0));
            let used = Label::ALL.iter().filter(|&&label| row[label as usize] != 0);
            (step, used.map(|label| label.bit()).sum())
        };
        let stored = Stored {
            is_penn: self.is_penn,
            labels: self.labels,
            conventions: self.conventions,
            plurals: self.plurals,
            words: to_steps(self.lexicon.0),
            features: to_steps(self.weights).into_iter().map(&mut pack).collect(),
            weights,
        };
        let body = postcard::to_allocvec(&stored).expect("lists of numbers and strings");
        [MAGIC, &[FORMAT], blake3::hash(&body).as_bytes(), &body].concat()
    }

    /// The model in a file, and the file's hash.
    pub(super) fn from_bytes(file: &[u8]) -> Result<(Self, blake3::Hash), BadModel> {
        let rest = file.strip_prefix(MAGIC).ok_or(BadModel::Foreign)?;
        let (&format, rest) = rest.split_first().ok_or(BadModel::Damaged)?;
        if format != FORMAT {
            return Err(BadModel::Format(format));
        }
        let (expected, body) = rest.split_first_chunk().ok_or(BadModel::Damaged)?;
        let hash = blake3::hash(body);
        if hash.as_bytes() != expected {
            return Err(BadModel::Damaged);
        }
        let stored: Stored = postcard::from_bytes(body).map_err(|_| BadModel::Damaged)?;
        let mut values = stored.weights.into_iter();
        let unpack = |(key, labels)| {
            let mut row = [0; LABELS];
            for label in Label::each_of(labels) {
                row[label as usize] = values.next().unwrap_or(0);
            }
            (key, row)
        };
        let model = Self {
            is_penn: stored.is_penn,
            labels: stored.labels,
            conventions: stored.conventions,
            plurals: stored.plurals,
            lexicon: Lexicon(from_steps(stored.words).collect()),
            weights: from_steps(stored.features).map(unpack).collect(),
        };
        Ok((model, hash))
    }
}

fn to_steps<V>(map: HashMap<u32, V>) -> Vec<(u32, V)> {
    let mut rows: Vec<_> = map.into_iter().collect();
    rows.sort_unstable_by_key(|row| row.0);
    let mut last = 0;
    for (key, _) in &mut rows {
        *key -= std::mem::replace(&mut last, *key);
    }
    rows
}

fn from_steps<V>(rows: Vec<(u32, V)>) -> impl Iterator<Item = (u32, V)> {
    let mut key = 0_u32;
    rows.into_iter().map(move |(step, value)| {
        key = key.wrapping_add(step);
        (key, value)
    })
}
