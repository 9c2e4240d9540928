//! How often the text has each word, and each of its spellings with a capital.

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::change::{TextChange, delta};
use crate::corpus::{IndexedCorpus, LOST_WORD, Vocabulary};
use crate::error::Result;
use crate::interner::PackedList;
use crate::settings::Settings;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CapitalisedSpelling {
    /// The ids of the word, and of its spelling.
    pub word: u32,
    pub written: u32,
    pub is_deliberate: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SpellingCounts {
    /// By word id, its occurrences in any spelling.
    pub words: Vec<u32>,
    pub capitalised: HashMap<CapitalisedSpelling, u32>,
}

impl SpellingCounts {
    pub(super) fn update(&mut self, text: &IndexedCorpus, change: &TextChange) -> Result<()> {
        self.words.resize(text.vocabulary.len(), 0);
        for &index in &change.changed {
            let delta = delta(change.positions[index]);
            let add = |count: &mut u32| *count = count.wrapping_add_signed(delta);
            text.read(index, |passage| {
                for token in passage.tokens {
                    add(&mut self.words[token.word() as usize]);
                }
                for capital in passage.capitals {
                    let spelling = CapitalisedSpelling {
                        word: passage.tokens[capital.at as usize].word(),
                        written: capital.written(),
                        is_deliberate: capital.is_deliberate(),
                    };
                    add(self.capitalised.entry(spelling).or_default());
                }
            })?;
        }
        self.capitalised.retain(|_, count| *count > 0);
        Ok(())
    }

    /// Replaces the words that the text has lost, which must not affect any result. The others keep
    /// their ids, and so do those that the settings name.
    pub(super) fn words_in_use(&self, all: &Vocabulary, settings: &Settings) -> Arc<Vocabulary> {
        let mut is_used = Vec::from_iter(self.words.iter().map(|&count| count > 0));
        (self.capitalised.keys()).for_each(|it| is_used[it.written as usize] = true);
        let mut words = PackedList::<String>::default();
        for (word, is_used) in all.words.iter().zip(is_used) {
            let stays = is_used
                || settings.prepositions.contains(word)
                || settings.stop_list.contains(word);
            words.push(if stays { word } else { LOST_WORD });
        }
        Vocabulary::new(words, settings)
    }
}
