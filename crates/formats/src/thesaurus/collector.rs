//! Filters and deduplicates the labels of any format, and counts what is skipped.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::ops::ControlFlow;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use termbase_text::normalise_term;
use termbase_text::thesaurus::{Hierarchy, Label};

use self::SkipReason::{ByDesign, Fault};
use super::error::Error;
use super::format::ThesaurusFormat;
use crate::language;
use crate::strings::{excerpt, join_words, printable};

/// No term is this long, and a label with its concept still fits in an entry of a PostgreSQL index.
const MAX_LABEL_BYTES: usize = 1_000;
const MAX_CONCEPT_BYTES: usize = 1_000;

const MAX_LANGUAGES_NAMED: usize = 40;
const MAX_CYCLES_NAMED: usize = 20;

/// The hierarchy and the statistics of a thesaurus that has been read to its end.
#[derive(Debug)]
pub struct LoadedThesaurus {
    pub format: ThesaurusFormat,
    pub hierarchy: Hierarchy,
    pub labels: u64,
    /// The number of concepts that have at least one label.
    pub concepts: u64,
    pub skipped: Vec<SkippedItems>,
    /// The first few cycles, each with the link that was dropped. `skipped` counts them all.
    pub cycles: Vec<String>,
}

/// The items that were skipped for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkippedItems {
    /// A plural noun phrase, such as "obsolete terms".
    pub reason: String,
    pub count: u64,
    /// The first of them, with its line where there is one.
    pub example: String,
    /// Whether they were malformed, rather than left out by design.
    pub is_fault: bool,
}

/// Why something is left out.
#[derive(Clone, Copy)]
pub(super) enum SkipReason {
    ByDesign(&'static str),
    Fault(&'static str),
}

/// A label as a reader found it.
#[derive(Clone, Copy)]
pub(super) struct RawLabel<'a> {
    pub line: Option<usize>,
    pub written: &'a str,
    pub language: Option<&'a str>,
    pub concept: &'a str,
    pub nodes: &'a [u32],
}

/// A set of hashes. A table that grows is in memory twice for a moment, so this has many small ones.
#[derive(Default)]
struct Fingerprints([HashSet<u64>; 32]);

impl Fingerprints {
    /// Returns whether the value is new.
    fn insert(&mut self, value: impl Hash) -> bool {
        let hash = FixedState::default().hash_one(value);
        self.0[hash as usize % self.0.len()].insert(hash)
    }

    fn count(&self) -> u64 {
        self.0.iter().map(|table| table.len() as u64).sum()
    }
}

pub(super) struct LabelCollector<'a> {
    each: &'a mut dyn FnMut(Label) -> ControlFlow<()>,
    language: String,
    other_languages: BTreeSet<String>,
    /// Hashes of the labels seen, since the strings of UMLS would take gigabytes. The chance that
    /// two of ten million collide, which would lose one label, is 3 in a million.
    labels: Fingerprints,
    concepts: Fingerprints,
    skipped: Vec<SkippedItems>,
    cycles: Vec<String>,
}

impl<'a> LabelCollector<'a> {
    pub(super) fn new(
        language: Option<&str>,
        each: &'a mut dyn FnMut(Label) -> ControlFlow<()>,
    ) -> Self {
        Self {
            each,
            language: language::primary(language.unwrap_or("en")),
            other_languages: BTreeSet::new(),
            labels: Fingerprints::default(),
            concepts: Fingerprints::default(),
            skipped: Vec::new(),
            cycles: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, raw: RawLabel) -> Result<(), Error> {
        self.add_as(raw.written, raw)
    }

    /// Adds a label whose key, which terms are matched against, is made from `spelling`.
    pub(super) fn add_as(&mut self, spelling: &str, raw: RawLabel) -> Result<(), Error> {
        match self.check(spelling, raw) {
            Ok(label) => (self.each)(label).continue_value().ok_or(Error::Stopped),
            Err(reason) => {
                let blank = raw.written.trim().is_empty();
                let example = if blank { raw.concept } else { raw.written };
                self.skip(reason, raw.line, example);
                Ok(())
            }
        }
    }

    fn check(&mut self, spelling: &str, raw: RawLabel) -> Result<Label, SkipReason> {
        let language = raw.language.map(language::primary);
        if let Some(other) = language.filter(|tag| !tag.is_empty() && *tag != self.language) {
            if self.other_languages.len() < MAX_LANGUAGES_NAMED {
                self.other_languages.insert(excerpt(&other));
            }
            return Err(ByDesign("labels in other languages"));
        }
        let key = normalise_term(&clean_line(spelling));
        if key.is_empty() {
            return Err(Fault("empty labels"));
        }
        if key.len() > MAX_LABEL_BYTES {
            return Err(ByDesign("labels too long to be terms"));
        }
        if raw.concept.len() > MAX_CONCEPT_BYTES {
            let reason = "labels whose path or identifier is too long";
            return Err(Fault(reason));
        }
        let concept = clean_line(raw.concept);
        if !self.labels.insert((&key, &concept)) {
            return Err(ByDesign("repeats of a label within a concept"));
        }
        self.concepts.insert(&concept);
        Ok(Label {
            key,
            written: clean_line(raw.written),
            concept,
            nodes: raw.nodes.to_vec(),
        })
    }

    pub(super) fn skip(&mut self, reason: SkipReason, line: Option<usize>, example: &str) {
        let (ByDesign(phrase) | Fault(phrase)) = reason;
        if let Some(known) = self.skipped.iter_mut().find(|known| known.reason == phrase) {
            known.count += 1;
            return;
        }
        let place = line.map_or(String::new(), |line| format!("line {line}: "));
        self.skipped.push(SkippedItems {
            reason: phrase.to_owned(),
            count: 1,
            example: format!("{place}`{}`", printable(example, 80).trim()),
            is_fault: matches!(reason, Fault(_)),
        });
    }

    /// Records that a link from `child` was dropped.
    pub(super) fn cycle(&mut self, child: &str, describe: impl FnOnce() -> String) {
        self.skip(Fault("links that close a cycle"), None, child);
        if self.cycles.len() < MAX_CYCLES_NAMED {
            self.cycles.push(describe());
        }
    }

    pub(super) fn finish(
        self,
        format: ThesaurusFormat,
        hierarchy: Hierarchy,
    ) -> Result<LoadedThesaurus, Error> {
        if self.labels.count() == 0 {
            return Err(self.why_empty(format));
        }
        Ok(self.summarise(format, hierarchy))
    }

    pub(super) fn summarise(
        self,
        format: ThesaurusFormat,
        hierarchy: Hierarchy,
    ) -> LoadedThesaurus {
        LoadedThesaurus {
            format,
            hierarchy,
            labels: self.labels.count(),
            concepts: self.concepts.count(),
            skipped: self.skipped,
            cycles: self.cycles,
        }
    }

    fn why_empty(self, format: ThesaurusFormat) -> Error {
        if !self.other_languages.is_empty() {
            return Error::OtherLanguages {
                wanted: self.language,
                found: Vec::from_iter(self.other_languages).join(", "),
            };
        }
        let commonest = self.skipped.iter().max_by_key(|skipped| skipped.count);
        Error::NoLabels {
            skipped: commonest.map_or(String::new(), |skipped| {
                format!(", only {} ({})", skipped.reason, skipped.example)
            }),
            expected: format.expected(),
        }
    }
}

/// Text with single spaces and no control characters. An escape in the file can stand for a NUL,
/// which PostgreSQL cannot store, or for something that a terminal would obey.
fn clean_line(text: &str) -> String {
    join_words(text.split(|c: char| c.is_whitespace() || c.is_control()))
}
