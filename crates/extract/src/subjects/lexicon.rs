//! What a phrase can mean, by the terminology and by the acronyms that the corpus defines.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use termbase_text::{Language, TermId};

use super::definitions::Definition;
use super::keys::{Key, PhraseFinder, differ_in_endings};
use super::values::Terminology;
use super::words::{CorpusWords, Name, Spelling};
use crate::acronyms;
use crate::{Candidate, VariantKind};

/// An acronym that fewer than one in this many of its documents define is a word by itself (*DNA*).
const RARELY_DEFINED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Meaning {
    /// An index in the terminology's concepts.
    Concept(usize),
    /// A term that no concept has.
    Term(Key),
}

/// What is known of a phrase. One that has no entry means just itself.
#[derive(Default)]
pub(super) struct Entry {
    /// What it means wherever it is no acronym. Several meanings make it a homonym.
    pub meanings: Vec<Meaning>,
    /// Those, and what documents define it as.
    pub senses: Vec<Meaning>,
    pub is_rejected: bool,
}

pub(super) struct Lexicon<'a> {
    terminology: &'a Terminology,
    entries: HashMap<Key, Entry>,
    /// The names of the concepts, and of the terms that some other phrase means.
    names: HashMap<Meaning, Name>,
    /// How many documents define an acronym in a sense.
    definitions: HashMap<(Key, Meaning), usize>,
    pub designations: PhraseFinder,
    /// By the id of a spelling, whether a designation may start with it.
    pub starts_designation: Vec<bool>,
}

/// A full form of an acronym, with the number of documents that give it.
type FullForm<'a> = (Key, &'a Name, usize);

impl<'a> Lexicon<'a> {
    pub(super) fn new(
        terminology: &'a Terminology,
        defined: &[Vec<Definition>],
        words: &CorpusWords,
        candidates: &[Candidate],
    ) -> Self {
        let mut lexicon = Self {
            terminology,
            entries: HashMap::default(),
            names: HashMap::default(),
            definitions: HashMap::default(),
            designations: PhraseFinder::default(),
            starts_designation: Vec::new(),
        };
        lexicon.add_terminology(candidates, words.language);
        lexicon.add_merges(candidates, words.language);
        let acronyms = full_forms(defined);
        for (acronym, forms) in &acronyms {
            lexicon.join_full_forms(*acronym, forms);
        }
        lexicon
            .entries
            .values_mut()
            .for_each(|it| it.senses.clone_from(&it.meanings));
        for (acronym, forms) in &acronyms {
            let users = words
                .stem(*acronym)
                .map_or(0, |it| words.counts[it as usize].documents);
            if forms.iter().map(|it| it.2).sum::<usize>() * RARELY_DEFINED >= users as usize {
                lexicon.add_senses(*acronym, forms);
            }
        }
        let may_start = |it: &Spelling| lexicon.designations.may_start_with(&it.folded);
        lexicon.starts_designation = words.spellings.iter().map(may_start).collect();
        lexicon
    }

    pub(super) fn entry(&self, key: Key) -> Option<&Entry> {
        self.entries.get(&key)
    }

    pub(super) fn name(&self, meaning: Meaning) -> Option<&Name> {
        self.names.get(&meaning)
    }

    /// Returns the number of documents that define an acronym in a sense, or `None` if the terminology
    /// gives the string that sense.
    pub(super) fn definitions(&self, string: Key, sense: Meaning) -> Option<usize> {
        let defined = self.definitions.get(&(string, sense)).copied();
        defined.filter(|_| !self.meanings(string).contains(&sense))
    }

    pub(super) fn concept_key(&self, meaning: Meaning) -> Option<i64> {
        match meaning {
            Meaning::Concept(at) => Some(self.terminology.concepts[at].key),
            Meaning::Term(_) => None,
        }
    }

    fn meanings(&self, key: Key) -> &[Meaning] {
        self.entry(key).map_or(&[], |it| &it.meanings)
    }

    fn is_rejected(&self, key: Key) -> bool {
        self.entry(key).is_some_and(|it| it.is_rejected)
    }

    fn add_terminology(&mut self, candidates: &[Candidate], language: Language) {
        let mut term_ids = HashMap::default();
        for (at, concept) in self.terminology.concepts.iter().enumerate() {
            let (meaning, name) = (
                Meaning::Concept(at),
                Name::of_string(&concept.designations[0]),
            );
            term_ids.insert(name.id, name.id);
            self.names.insert(meaning, name);
            for key in concept
                .designations
                .iter()
                .flat_map(|it| self.designations.add(it, language))
            {
                let meanings = &mut self.entries.entry(key).or_default().meanings;
                if meanings.last() != Some(&meaning) {
                    meanings.push(meaning);
                }
            }
        }
        // A concept's name may be a spelling of a term that has another spelling's id.
        for candidate in candidates.iter().filter(|_| !self.names.is_empty()) {
            for variant in candidate.variants().filter(|it| it.kind.is_merged()) {
                term_ids
                    .entry(TermId::after(variant.id))
                    .and_modify(|id| *id = candidate.id);
            }
        }
        self.names
            .values_mut()
            .for_each(|name| name.id = term_ids[&name.id]);
        for key in self
            .terminology
            .rejected
            .iter()
            .flat_map(|it| Key::of_typed(it, language))
        {
            self.entries.entry(key).or_insert(Entry {
                is_rejected: true,
                ..Entry::default()
            });
        }
    }

    /// Gives one meaning to the strings that a person has merged into one term.
    fn add_merges(&mut self, candidates: &[Candidate], language: Language) {
        for candidate in candidates {
            let mut merged = candidate
                .variants()
                .filter(|it| it.kind == VariantKind::Merged)
                .peekable();
            if merged.peek().is_some() {
                let texts = [&*candidate.text]
                    .into_iter()
                    .chain(merged.map(|it| it.written));
                let keys = Vec::from_iter(texts.map(|it| Key::of_text(it, language)));
                let name = Name {
                    term: candidate.text.clone(),
                    id: candidate.id,
                };
                self.join(&keys, &name);
                if keys.iter().any(|&key| self.is_rejected(key)) {
                    for key in keys {
                        self.entries.insert(
                            key,
                            Entry {
                                is_rejected: true,
                                ..Entry::default()
                            },
                        );
                    }
                }
            }
        }
    }

    /// Gives those of `keys` that have no meaning that of the first that has one, or else makes them
    /// mean the very first, which is called `name`.
    fn join(&mut self, keys: &[Key], name: &Name) {
        let known = keys
            .iter()
            .map(|&key| self.meanings(key))
            .find(|it| !it.is_empty());
        let meanings = known.map_or(vec![Meaning::Term(keys[0])], Vec::from);
        self.names
            .entry(meanings[0])
            .or_insert_with(|| name.clone());
        keys.iter().for_each(|&key| self.mean(key, &meanings));
    }

    fn mean(&mut self, key: Key, meanings: &[Meaning]) {
        let entry = self.entries.entry(key).or_default();
        if entry.meanings.is_empty() && !entry.is_rejected {
            entry.meanings = meanings.into();
        }
    }

    /// Joins the full forms of one acronym that differ only in their endings, to each other and to
    /// the concepts that have the acronym. A concept that has only acronyms takes the commonest.
    fn join_full_forms(&mut self, acronym: Key, forms: &[FullForm]) {
        let terminology = self.terminology;
        for meaning in self.meanings(acronym).to_vec() {
            let Meaning::Concept(at) = meaning else {
                continue;
            };
            let designations = &terminology.concepts[at].designations;
            let is_short = |it: &String| it.split(' ').next().and_then(acronyms::letters).is_some();
            let has_no_full_form = designations.iter().all(is_short);
            for (number, (key, name, _)) in forms.iter().enumerate() {
                let is_alike = designations
                    .iter()
                    .any(|it| differ_in_endings(it, &name.term));
                if is_alike || number == 0 && has_no_full_form {
                    self.mean(*key, &[meaning]);
                }
            }
        }
        let mut rest = Vec::from_iter(forms.iter().filter(|it| !self.is_rejected(it.0)));
        while let [first, _, ..] = rest[..] {
            let alike = rest.extract_if(.., |it| differ_in_endings(&first.1.term, &it.1.term));
            let keys = Vec::from_iter(alike.map(|it| it.0));
            if keys.len() > 1 {
                self.join(&keys, first.1);
            }
        }
    }

    fn add_senses(&mut self, acronym: Key, forms: &[FullForm]) {
        for &(key, name, documents) in forms {
            let mut meanings = self.meanings(key).to_vec();
            if meanings.is_empty() {
                meanings.push(Meaning::Term(key));
                self.names
                    .entry(meanings[0])
                    .or_insert_with(|| name.clone());
            }
            for &meaning in &meanings {
                *self.definitions.entry((acronym, meaning)).or_default() += documents;
            }
            let senses = &mut self.entries.entry(acronym).or_default().senses;
            meanings.retain(|it| !senses.contains(it));
            senses.extend(meanings);
        }
    }

    /// Whether two senses of an acronym are a shorter and a longer wording of one thing, as *T cell
    /// receptor* and *T cell antigen receptor* are. Two concepts never are.
    pub(super) fn may_be_same(&self, one: Meaning, other: Meaning) -> bool {
        let words = |sense| {
            self.name(sense)
                .into_iter()
                .flat_map(|it| it.term.split([' ', '-']))
        };
        let is_within = |short, long| {
            words(short).all(|word| words(long).any(|it| it.eq_ignore_ascii_case(word)))
        };
        !matches!((one, other), (Meaning::Concept(_), Meaning::Concept(_)))
            && (is_within(one, other) || is_within(other, one))
    }

    /// Whether a verdict keeps this sense of an acronym out of the index.
    pub(super) fn rejects(&self, meaning: Meaning) -> bool {
        matches!(meaning, Meaning::Term(key) if self.is_rejected(key))
    }
}

/// Returns each acronym's full forms, the commonest first.
fn full_forms(defined: &[Vec<Definition>]) -> BTreeMap<Key, Vec<FullForm<'_>>> {
    let mut acronyms = BTreeMap::<Key, Vec<FullForm>>::new();
    for definition in defined.iter().flatten() {
        let forms = acronyms.entry(definition.acronym).or_default();
        match forms.iter_mut().find(|it| it.0 == definition.full_form) {
            Some(form) => form.2 += 1,
            None => forms.push((definition.full_form, &definition.name, 1)),
        }
    }
    for forms in acronyms.values_mut() {
        forms.sort_by_key(|it| (Reverse(it.2), &it.1.term));
    }
    acronyms
}
