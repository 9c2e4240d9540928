//! Finds the labels of one thesaurus that a term matches.
//!
//! Besides by the method's look-up, a term may match as a whole under another name.
//! Under `paper` that leaves its similarities as they are.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;
use termbase_text::normalise_term;
use termbase_text::thesaurus::Label;

use super::aliases::{Aliases, agree, inverted_key, inverted_terms, is_acronym};
use super::lookup::LabelLookup;

/// How a term matches a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum MatchKind {
    /// They are the same, but for capitals.
    Label,
    /// They differ in number, hyphens or spelling, or a person has merged them.
    Variant,
    /// The words come in another order.
    Inversion,
    /// The label is the term's acronym.
    Acronym,
    /// The label spells out an acronym that the term is or holds.
    #[strum(serialize = "full form")]
    FullForm,
    /// The label is only a part of the term that has its head. This alone is no whole match.
    Head,
}

impl LabelLookup<'_> {
    /// Returns every key by which a term could match a label, be it the label's own key, its variant
    /// key or its [`inverted_key`].
    pub fn all_keys<'t>(
        &self,
        terms: &'t [&str],
        aliases: &'t [(usize, Aliases)],
    ) -> impl ParallelIterator<Item = String> {
        let fold = |text: &str| self.language.fold_term(text);
        let own = terms.par_iter().flat_map_iter(move |term| {
            let inverted = inverted_terms(term, self.language).map(move |it| fold(&it));
            let whole = (!self.folds).then(|| fold(term));
            self.keys(term)
                .map(Cow::into_owned)
                .chain(whole)
                .chain(inverted)
        });
        let others = aliases.par_iter().flat_map_iter(|it| it.1.texts());
        own.chain(others.map(move |it| fold(it)))
    }
}

/// The positions of some labels, in ascending order, and how a term matches them.
type LabelMatch<'a> = Option<(Cow<'a, [u32]>, MatchKind)>;

type LabelsByKey = HashMap<String, Vec<u32>>;

/// Finds labels by each of their keys.
pub(super) struct LabelFinder<'a> {
    /// Sorted by concept.
    labels: &'a [Label],
    lookup: &'a LabelLookup<'a>,
    /// Empty if the look-up folds.
    by_own_key: LabelsByKey,
    by_variant_key: LabelsByKey,
    by_inverted_key: LabelsByKey,
}

impl<'a> LabelFinder<'a> {
    pub(super) fn new(labels: &'a [Label], lookup: &'a LabelLookup) -> Self {
        let by = |key: &(dyn Fn(&Label) -> Option<String> + Sync)| {
            let keys: Vec<_> = labels.par_iter().map(key).collect();
            let mut index = LabelsByKey::default();
            for (key, at) in keys.into_iter().zip(0..) {
                if let Some(key) = key {
                    index.entry(key).or_default().push(at);
                }
            }
            index
        };
        Self {
            labels,
            lookup,
            by_own_key: by(&|label| (!lookup.folds).then(|| label.key.clone())),
            by_variant_key: by(&|label| Some(label.folded(lookup.language))),
            by_inverted_key: by(&|label| inverted_key(label, lookup.language)),
        }
    }

    /// Returns the match that similarities go by, and a whole match that they do not go by.
    pub(super) fn find(&self, term: &str, aliases: &Aliases) -> [LabelMatch<'_>; 2] {
        let head = |index: &'_ LabelsByKey| {
            let mut keys = self.lookup.keys(term).skip(1);
            keys.find(|key| index.contains_key(&**key))
        };
        if self.lookup.folds {
            let index = &self.by_variant_key;
            let head = || Some((index[&*head(index)?].as_slice().into(), MatchKind::Head));
            return [self.whole(term, aliases).or_else(head), None];
        }
        let index = &self.by_own_key;
        match index.get(term) {
            Some(same) => [Some((same.into(), MatchKind::Label)), None],
            None => [
                head(index).map(|key| (index[&*key].as_slice().into(), MatchKind::Head)),
                self.whole(term, aliases),
            ],
        }
    }

    fn whole(&self, term: &str, aliases: &Aliases) -> LabelMatch<'_> {
        let language = self.lookup.language;
        let spelled = |text: &str| self.by_variant_key.get(&language.fold_term(text));
        let key = language.fold_term(term);
        let own = self.keep(self.by_variant_key.get(&key), |it| {
            self.fits(term, aliases, it)
        });
        if let Some(own) = own {
            let term = normalise_term(term);
            let labels = || own.iter().map(|&at| &self.labels[at as usize]);
            let is_reordered = |label: &Label| normalise_term(&label.written) != label.key;
            let kind = match () {
                () if labels().all(is_reordered) => MatchKind::Inversion,
                () if labels().any(|label| label.key == term) => MatchKind::Label,
                () => MatchKind::Variant,
            };
            return Some((own, kind));
        }
        let inverted = || {
            let mut others = inverted_terms(term, language).map(|it| language.fold_term(&it));
            let either = |key: String| {
                self.by_variant_key
                    .get(&key)
                    .or(self.by_inverted_key.get(&key))
            };
            self.by_inverted_key
                .get(&key)
                .or_else(|| others.find_map(either))
        };
        let spelled_out = || {
            let key = language.fold_term(aliases.spelled_out.as_ref()?);
            self.by_variant_key
                .get(&key)
                .or(self.by_inverted_key.get(&key))
        };
        let by_acronym = |(acronym, is_main): &(String, bool)| {
            let means_term = |label: &Label| {
                is_acronym(&label.written) && self.means(label, &[term]).unwrap_or(*is_main)
            };
            Some((self.keep(spelled(acronym), means_term)?, MatchKind::Acronym))
        };
        let merged = aliases.merged.iter().find_map(|it| spelled(it));
        (merged.map(|it| (it.into(), MatchKind::Variant)))
            .or_else(|| Some((inverted()?.into(), MatchKind::Inversion)))
            .or_else(|| Some((spelled_out()?.into(), MatchKind::FullForm)))
            .or_else(|| aliases.acronyms.iter().find_map(by_acronym))
    }

    /// Returns the `found` labels that pass a test, if any does.
    fn keep(
        &self,
        found: Option<&Vec<u32>>,
        passes: impl Fn(&Label) -> bool,
    ) -> Option<Cow<'_, [u32]>> {
        let mut kept = found?.clone();
        kept.retain(|&at| passes(&self.labels[at as usize]));
        (!kept.is_empty()).then_some(kept.into())
    }

    /// Whether a label with a term's variant key can mean that term. The acronym *CAT* is not *Cats*,
    /// nor is it the *CAT* of a concept that the corpus's full forms contradict.
    fn fits(&self, term: &str, aliases: &Aliases, label: &Label) -> bool {
        if !is_acronym(term) {
            true
        } else if is_acronym(&label.written) {
            aliases.full_forms.is_empty() || self.means(label, &aliases.full_forms) != Some(false)
        } else {
            // A list in small letters cannot show what is an acronym.
            let may_be_acronym = aliases.full_forms.is_empty() || label.written == label.key;
            !term.chars().all(char::is_alphabetic)
                || may_be_acronym && label.key == normalise_term(term)
        }
    }

    /// Whether another label of an acronym's concept agrees with one of the `full_forms`. Returns
    /// `None` if the concept has no label that is spelled out.
    fn means(&self, acronym: &Label, full_forms: &[impl AsRef<str>]) -> Option<bool> {
        let start = self
            .labels
            .partition_point(|it| it.concept < acronym.concept);
        let same = self.labels[start..]
            .iter()
            .take_while(|it| it.concept == acronym.concept);
        let mut spelled_out = same.filter(|it| !is_acronym(&it.written)).peekable();
        spelled_out.peek()?;
        Some(spelled_out.any(|label| full_forms.iter().any(|it| agree(it.as_ref(), &label.key))))
    }
}
