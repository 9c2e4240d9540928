//! One candidate, with its counts and its C-value.

use compact_str::CompactString;
use rayon::prelude::*;
use termbase_text::{StringId, TermId};

use super::variant::{Variant, pack_text, unpack_text};
use crate::VerdictOutcome;
use crate::corpus::Vocabulary;

/// A possible term. Under `tuned`, it stands for all the spellings of that term.
///
/// A large corpus has millions, and they stay in memory. So every byte counts.
pub struct Candidate {
    /// The hash of [`Self::string`].
    pub id: TermId,
    /// The spelling that users see.
    pub text: CompactString,
    /// [`Self::string`] and [`Self::variants`], packed. It is empty if `text` says it all.
    names: Box<[u8]>,
    pub verdict: Option<VerdictOutcome>,
    /// True if it is below the minimum frequency, and is a candidate only because it has a verdict.
    pub(crate) is_rare: bool,
    /// The index of its commonest spelling in the [`RunIndex`].
    pub(crate) run: u32,
    pub words: u8,
    /// |a|: the number of its words that are not listed prepositions, and at least 1.
    pub length: u8,
    /// Orders the C-value's pass: a candidate has a larger size than any candidate inside it.
    pub(crate) size: u32,
    /// f(a): the number of its occurrences.
    pub frequency: u32,
    /// t(a): the number of its occurrences inside longer candidates.
    pub nested_frequency: u32,
    /// c(a): the number of those candidates.
    pub containers: u32,
    /// Whether it is ranked as a term, by passing the C-value threshold or, under `tuned`, by
    /// having a verdict.
    pub kept: bool,
}

impl Candidate {
    pub(crate) fn new(
        vocabulary: &Vocabulary,
        text: &str,
        string: &str,
        run: (usize, &[u32]),
        frequency: u32,
    ) -> Self {
        let (run, words) = run;
        let counted = (words.iter()).filter(|&&id| !vocabulary.is_listed_preposition(id));
        let mut names = Vec::new();
        if string != text {
            pack_text(string, text, &mut names);
        }
        Self {
            id: TermId::after(StringId::of(string)),
            text: text.into(),
            names: names.as_slice().into(),
            verdict: None,
            is_rare: false,
            run: run as u32,
            words: words.len() as u8,
            length: counted.count().max(1) as u8,
            size: words.len() as u32,
            frequency,
            nested_frequency: 0,
            containers: 0,
            kept: false,
        }
    }

    /// Returns the normalised string whose hash is `id`.
    pub fn string(&self) -> &str {
        unpack_text(&self.text, &mut &*self.names)
    }

    /// Returns its spellings (none if `text` is the only one), and then the terms linked to it.
    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> {
        self.placed_variants().map(|it| it.1)
    }

    /// Returns each variant with the place at which [`Self::variant_at`] finds it.
    pub fn placed_variants(&self) -> impl Iterator<Item = (u32, Variant<'_>)> {
        let mut rest = &*self.names;
        unpack_text("", &mut rest);
        std::iter::from_fn(move || {
            let place = (self.names.len() - rest.len()) as u32;
            Some((place, Variant::unpack(&self.text, &mut rest)?))
        })
    }

    pub fn variant_at(&self, place: u32) -> Option<Variant<'_>> {
        Variant::unpack(&self.text, &mut self.names.get(place as usize..)?)
    }

    pub(crate) fn add_variants<'a>(&mut self, variants: impl IntoIterator<Item = Variant<'a>>) {
        let mut names = Vec::with_capacity(128);
        match &*self.names {
            [] => pack_text("", "", &mut names),
            packed => names.extend(packed),
        }
        (variants.into_iter()).for_each(|it| it.pack(&self.text, &mut names));
        self.names = names.as_slice().into();
    }

    /// Computes C(a) = log2 |a| · (f(a) − t(a) / c(a)).
    pub fn c_value(&self) -> f64 {
        self.c_value_with_length(self.length)
    }

    pub(crate) fn c_value_with_length(&self, length: u8) -> f64 {
        let nested = match self.containers {
            0 => 0.0,
            containers => f64::from(self.nested_frequency) / f64::from(containers),
        };
        // Adding zero turns the -0.0 of a one-word length into 0.0.
        f64::from(length).log2() * (f64::from(self.frequency) - nested) + 0.0
    }
}

/// Returns the candidates' indexes in the order of their ids.
pub(crate) fn order_by_id(candidates: &[Candidate]) -> Vec<u32> {
    let mut by_id = Vec::from_iter(candidates.iter().map(|a| a.id).zip(0u32..));
    by_id.par_sort_unstable();
    by_id.iter().map(|it| it.1).collect()
}

/// Hashes all that the candidates hold, apart from their verdicts.
pub(crate) fn hash_into(candidates: &[Candidate], hasher: &mut blake3::Hasher) {
    let of_some = |some: &[Candidate]| {
        let mut bytes = Vec::new();
        for candidate in some {
            // With no `..` here, a new field cannot be forgotten. Those left out follow from the others.
            let Candidate {
                id: _,
                text,
                names,
                verdict: _,
                is_rare,
                run: _,
                words,
                length: _,
                size,
                frequency,
                nested_frequency,
                containers,
                kept,
            } = candidate;
            let flags = u32::from(*is_rare) << 1 | u32::from(*kept);
            let numbers = [flags, (*words).into(), *size, *frequency, *nested_frequency];
            let lengths = [*containers, text.len() as u32, names.len() as u32];
            (numbers.into_iter().chain(lengths)).for_each(|it| bytes.extend(it.to_le_bytes()));
            bytes.extend(text.as_bytes());
            bytes.extend(names);
        }
        blake3::hash(&bytes)
    };
    let hashes: Vec<_> = candidates.par_chunks(1 << 12).map(of_some).collect();
    hashes
        .iter()
        .for_each(|it| _ = hasher.update(it.as_bytes()));
}
