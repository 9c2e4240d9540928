//! All that the candidates are made from: how often the text has each string and each spelling, and
//! where it defines acronyms.
//!
//! Counts add up. So [`Counts::update`] reads the passages that have come or gone. It reads an older
//! passage only if one of its rare strings has become frequent enough to be counted.

mod change;
mod definitions;
mod shard;
mod signatures;
mod spellings;
mod strings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use self::change::TextChange;
pub(crate) use self::definitions::{AcronymDefinition, AcronymDefinitions};
use self::signatures::WantedSignatures;
pub(crate) use self::spellings::SpellingCounts;
pub(crate) use self::strings::CountedString;
use self::strings::StringCounts;
use crate::corpus::{IndexedCorpus, Vocabulary};
use crate::error::Result;
use crate::history::CorpusHistory;
use crate::settings::Settings;
use crate::spill::MemoryBudget;

/// The counts of some documents. They hold only for the settings that they were made with.
pub struct Counts {
    pub vocabulary: Arc<Vocabulary>,
    /// Sorted. The counts refer to a passage by its position among all these documents' passages.
    pub(crate) documents: Vec<i64>,
    passages: usize,
    strings: StringCounts,
    pub(crate) spellings: SpellingCounts,
    pub(crate) definitions: AcronymDefinitions,
}

impl Counts {
    /// Returns the counts of no text.
    pub fn new(settings: &Settings, budget: &MemoryBudget) -> Self {
        Self {
            vocabulary: Vocabulary::new(Default::default(), settings),
            documents: Vec::new(),
            passages: 0,
            strings: StringCounts::new(1, budget),
            spellings: SpellingCounts::default(),
            definitions: AcronymDefinitions::default(),
        }
    }

    /// Counts all of a text.
    pub(crate) fn of(
        text: &mut IndexedCorpus,
        settings: &Settings,
        history: &CorpusHistory,
    ) -> Result<Self> {
        let mut documents = Vec::from_iter(text.keys().map(|key| key.document));
        documents.dedup();
        Self::new(settings, text.store.budget()).update(text, &documents, settings, history)
    }

    /// Whether these are the counts of `documents`, and include every rare string that the history names.
    pub fn is_current(
        &self,
        documents: &[i64],
        settings: &Settings,
        history: &CorpusHistory,
    ) -> Result<bool> {
        let wanted = WantedSignatures::new(settings, history);
        Ok(self.documents == documents && self.strings.has_counted(&wanted)?)
    }

    /// Makes these the counts of `documents`, whose ids are sorted.
    ///
    /// `text` must have the `documents`, and keep the word ids of [`Self::vocabulary`]. Unless it also has
    /// the documents that have gone since the last count, everything is counted again. Afterwards it has
    /// only the `documents`.
    pub fn update(
        mut self,
        text: &mut IndexedCorpus,
        documents: &[i64],
        settings: &Settings,
        history: &CorpusHistory,
    ) -> Result<Self> {
        let mut change = TextChange::new(text, &self.documents, documents);
        if change.renumbered.len() != self.passages || !self.strings.has_room_for(text) {
            self = Self::new(settings, text.store.budget());
            self.strings = StringCounts::with_room_for(text);
            change = TextChange::new(text, &[], documents);
        }
        let wanted = WantedSignatures::new(settings, history);
        let (strings, words) = rayon::join(
            || self.strings.update(text, &change, &wanted, settings),
            || {
                self.spellings.update(text, &change)?;
                match settings.merges_variants() {
                    true => self.definitions.update(text, &change),
                    false => Ok(()),
                }
            },
        );
        strings.and(words)?;

        text.retain_documents(documents)?;
        text.vocabulary = self.spellings.words_in_use(&text.vocabulary, settings);
        Ok(Self {
            vocabulary: text.vocabulary.clone(),
            documents: documents.into(),
            passages: text.passages.len(),
            ..self
        })
    }

    /// Applies `describe` to each string that could be a candidate, and passes the results to
    /// `consume`. Variants arrive together, sorted by their text.
    pub(crate) fn for_each_string<T: Send>(
        &self,
        settings: &Settings,
        history: &CorpusHistory,
        describe: impl Fn(&CountedString) -> T + Sync,
        consume: impl FnMut(T) + Send,
    ) -> Result<()> {
        let wanted = WantedSignatures::new(settings, history);
        (self.strings).for_each(&self.vocabulary, &wanted, describe, consume)
    }

    /// Returns everything but the shards as bytes, for [`Self::unpack`].
    pub fn pack(&self) -> Result<Vec<u8>> {
        let text = (&self.vocabulary.words, &self.documents, self.passages);
        let tables = (&self.spellings, &self.definitions, self.shards());
        Ok(postcard::to_stdvec(&(text, tables))?)
    }

    /// Reverses [`Self::pack`], in this build of the program. The shards must be added next.
    pub fn unpack(&mut self, bytes: &[u8], settings: &Settings) -> Result<()> {
        let (words, shards);
        (
            (words, self.documents, self.passages),
            (self.spellings, self.definitions, shards),
        ) = postcard::from_bytes(bytes)?;
        self.vocabulary = Vocabulary::new(words, settings);
        self.strings = StringCounts::new(shards, self.strings.budget());
        Ok(())
    }

    /// Returns the number of parts that the strings' counts are divided into.
    pub fn shards(&self) -> usize {
        self.strings.shards()
    }

    pub fn pack_shard(&self, number: usize) -> Result<Vec<u8>> {
        self.strings.pack(number)
    }

    pub fn add_packed_shard(&mut self, bytes: &[u8]) -> Result<()> {
        self.strings.add_packed(bytes)
    }
}
