//! The stable API, which ranks the terms of texts in memory.

use std::collections::BTreeSet;
use std::fmt;

use foldhash::HashMap;
use rayon::prelude::*;
use termbase_text::{Block, Language, id_from_hash, normalise_word};

use crate::candidates::{Candidate, VariantKind};
use crate::corpus::PassageKey;
use crate::document_hash;
use crate::error::ExtractError;
use crate::extraction::ScoredTerm;
use crate::history::CorpusHistory;
use crate::indexer::Indexer;
use crate::pipeline::rank_text;
use crate::settings::{MinFrequency, Preset, Settings};
use crate::spill::{MemoryBudget, MemorySize};

/// Collects texts and ranks their terms. They are English unless you choose a [language](Self::language).
///
/// The ranking is the one that `termbase run` gives for the same texts as plain-text files, in a
/// corpus with no verdicts and no thesaurus.
///
/// A setting that you choose overrides the preset's, in whichever order you call the methods.
///
/// ```
/// use termbase_extract::{Extractor, Preset};
///
/// let mut extractor = Extractor::new().preset(Preset::Paper).min_frequency(2);
/// extractor.add_text("The rotor blade broke in a storm. We replaced the rotor blade.");
///
/// let ranking = extractor.rank()?;
/// let [term] = ranking.terms() else { panic!("one term occurs twice") };
/// assert_eq!((term.term.as_str(), term.c_value), ("rotor blade", 2.0));
/// # Ok::<(), termbase_extract::ExtractError>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Extractor {
    preset: Preset,
    language: Option<String>,
    min_frequency: Option<u32>,
    min_words: Option<usize>,
    max_words: Option<usize>,
    stop_list: Option<BTreeSet<String>>,
    texts: Vec<String>,
}

impl Extractor {
    /// Makes an extractor with no texts and the settings of [`Preset::Tuned`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the preset.
    pub fn preset(mut self, preset: Preset) -> Self {
        self.preset = preset;
        self
    }

    /// Chooses the language of the texts by its tag: `de`, `en`, `es`, `fr`, `it`, `nl` or `pt`.
    pub fn language(mut self, tag: impl Into<String>) -> Self {
        self.language = Some(tag.into());
        self
    }

    /// Sets how often a term must occur, which is at least once.
    ///
    /// [`Preset::Paper`] asks for 3. [`Preset::Tuned`] asks for 1, for 2 from a million tokens on,
    /// and for 3 from five million on.
    pub fn min_frequency(mut self, occurrences: u32) -> Self {
        self.min_frequency = Some(occurrences);
        self
    }

    /// Sets the fewest words of a term, from 1 to 20. Both presets ask for 2, but in a language other
    /// than English, [`Preset::Tuned`] asks for 1.
    pub fn min_words(mut self, words: usize) -> Self {
        self.min_words = Some(words);
        self
    }

    /// Sets the most words of a term, from 1 to 20. [`Preset::Paper`] allows 5 and
    /// [`Preset::Tuned`] 6.
    pub fn max_words(mut self, words: usize) -> Self {
        self.max_words = Some(words);
        self
    }

    /// Replaces the preset's stop-list. No term holds one of these words, in any letter case.
    ///
    /// Each entry must be a single word.
    pub fn stop_list(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let words = words
            .into_iter()
            .map(|word| normalise_word(word.as_ref().trim()));
        self.stop_list = Some(words.collect());
        self
    }

    /// Adds one document of plain text. Its lines may be wrapped.
    ///
    /// Texts that differ only in white space are copies of one document, and only the last counts.
    pub fn add_text(&mut self, text: impl Into<String>) {
        self.texts.push(text.into());
    }

    /// Tags the texts and ranks their terms, on the threads of the current `rayon` pool.
    ///
    /// Each call starts afresh from all the texts added so far.
    ///
    /// # Errors
    ///
    /// [`ExtractError::InvalidSettings`] if a setting is out of range or the language is unknown, and
    /// [`ExtractError::TemporaryFile`] if the temporary file that a large corpus needs fails.
    ///
    /// ```
    /// use termbase_extract::{ExtractError, Extractor};
    ///
    /// let result = Extractor::new().min_words(4).max_words(3).rank();
    /// assert!(matches!(result, Err(ExtractError::InvalidSettings(_))));
    /// ```
    pub fn rank(&self) -> Result<Ranking, ExtractError> {
        let settings = self.settings()?;
        let tagger = settings.language.tagger();
        let tag = |text: &String| {
            let tagged = tagger.tag(&[Block::Plain(&clean(text))]);
            (
                document_hash::wording([""; 3], &tagged.passages, false),
                tagged,
            )
        };
        let documents: Vec<_> = self.texts.par_iter().map(tag).collect();

        let (mut passages, mut tokens) = (Vec::new(), 0);
        // In the map, a later copy of a document replaces an earlier one.
        for (wording, tagged) in HashMap::from_iter(documents) {
            let content = document_hash::content(&wording, 1);
            let digest =
                document_hash::digest(&content, Some(tagger.fingerprint()), &tagged.passages);
            let document = id_from_hash(&digest);
            let keys = (0..).map(|number| PassageKey { document, number });
            passages.extend(keys.zip(tagged.passages));
            tokens += tagged.tokens as i64;
        }
        let settings = settings.for_tokens(tokens);
        let mut indexer = Indexer::new(settings.clone(), &MemoryBudget::new(MemorySize::default()));
        indexer.add(&passages)?;
        drop(passages);

        let history = CorpusHistory::default();
        let extraction = rank_text(indexer.finish()?, &settings, &history, Vec::new())?;
        let row = |scores: &ScoredTerm| {
            ExtractedTerm::new(&extraction.candidates[scores.candidate], scores)
        };
        let mut terms = Vec::from_iter(extraction.terms.iter().map(row));
        terms.sort_unstable_by_key(|term| term.rank);
        Ok(Ranking { terms })
    }

    fn settings(&self) -> Result<Settings, ExtractError> {
        let tag = self.language.as_deref().unwrap_or("en");
        let unknown =
            || ExtractError::InvalidSettings(format!("the language \"{tag}\" is not built in"));
        let preset = self
            .preset
            .settings_for(Language::built_in(tag).ok_or_else(unknown)?)?;
        let settings = Settings {
            min_frequency: self
                .min_frequency
                .map_or(preset.min_frequency, MinFrequency::Times),
            min_words: self.min_words.unwrap_or(preset.min_words),
            max_words: self.max_words.unwrap_or(preset.max_words),
            stop_list: self.stop_list.clone().unwrap_or(preset.stop_list),
            ..preset
        };
        settings.check(str::to_owned)?;
        match settings
            .stop_list
            .iter()
            .find(|word| word.contains(char::is_whitespace))
        {
            Some(phrase) => Err(ExtractError::InvalidSettings(format!(
                "stop_list holds \"{phrase}\", which is several words; give each word on its own"
            ))),
            None => Ok(settings),
        }
    }
}

/// Shows the number of texts, since the texts themselves may be very long.
impl fmt::Debug for Extractor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Extractor")
            .field("preset", &self.preset)
            .field("texts", &self.texts.len())
            .finish_non_exhaustive()
    }
}

/// Drops NULs and byte-order marks and unifies line ends, as `termbase-formats` does for a file.
fn clean(text: &str) -> String {
    let text = text.replace(['\0', '\u{feff}'], "");
    ["\r\r\n", "\r\n", "\r"]
        .into_iter()
        .fold(text, |text, line_end| text.replace(line_end, "\n"))
}

/// The terms that an [`Extractor`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking {
    terms: Vec<ExtractedTerm>,
}

impl Ranking {
    /// Returns the terms, best first.
    pub fn terms(&self) -> &[ExtractedTerm] {
        &self.terms
    }

    /// Returns the terms, best first, as owned values.
    pub fn into_terms(self) -> Vec<ExtractedTerm> {
        self.terms
    }
}

/// One term of a [`Ranking`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExtractedTerm {
    /// The term. [`Preset::Tuned`] gives its commonest spelling, with capitals such as that of
    /// *T cell*; [`Preset::Paper`] gives it in lower case.
    pub term: String,
    /// Its position by `score`, from 1. Terms whose scores agree to six decimals are in the order
    /// of their UTF-8 bytes.
    pub rank: u32,
    /// Under [`Preset::Tuned`], the estimated chance in percent that an expert accepts the term.
    /// Under [`Preset::Paper`], the NC-value.
    pub score: f64,
    /// The C-value, which grows with the term's length and with its frequency outside longer terms.
    pub c_value: f64,
    /// The NC-value, which combines the C-value with the weights of the words around the term.
    pub nc_value: f64,
    /// The SNC-value, which adds the weights of the word classes before and after the term. Its
    /// semantic part needs a thesaurus, and is 0 here.
    pub snc_value: f64,
    /// How often the term occurs in any spelling, also inside longer terms.
    pub frequency: u32,
    /// The other spellings that count as this term, such as its plural, commonest first.
    /// [`Preset::Paper`] merges none.
    pub variants: Vec<String>,
}

impl ExtractedTerm {
    fn new(candidate: &Candidate, scores: &ScoredTerm) -> Self {
        let variants = candidate
            .variants()
            .filter(|variant| variant.kind.is_merged() && variant.kind != VariantKind::Label);
        Self {
            term: candidate.text.to_string(),
            rank: scores.ranks.score,
            score: scores.score(),
            c_value: candidate.c_value(),
            nc_value: scores.nc_value,
            snc_value: scores.snc_value(),
            frequency: candidate.frequency,
            variants: variants
                .map(|variant| variant.written.to_string())
                .collect(),
        }
    }
}
