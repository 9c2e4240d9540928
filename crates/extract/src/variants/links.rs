//! Links a candidate to related candidates that are not merged with it, and to acronyms that are
//! not candidates.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::candidates::{Variant, VariantKind};
use crate::casing::Casing;
use crate::corpus::Vocabulary;
use crate::counts::AcronymDefinition;
use crate::{Candidate, RuleAction, VariantRule};
use termbase_text::{HeadSide, Language, StringId, normalise_term};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum LinkEnd {
    Candidate(usize),
    /// A string that is not a candidate, given by its variant key.
    Text(String),
}

struct VariantLink {
    kind: VariantKind,
    /// `written` and `frequency` are used only if the far end is not a candidate.
    written: String,
    frequency: u32,
}

pub(super) fn add(
    vocabulary: &Vocabulary,
    casing: &Casing,
    definitions: Vec<AcronymDefinition>,
    rows: &mut [Candidate],
    row_of: impl Fn(&str) -> Option<usize> + Sync,
    rules: &[VariantRule],
) {
    let end = |written: &str| {
        row_of(written).map_or_else(
            || LinkEnd::Text(vocabulary.language.fold_term(written)),
            LinkEnd::Candidate,
        )
    };
    let mut links = VariantLinks::default();
    for found in definitions {
        let frequency = found.written.map_or(1, |id| casing.counts[id as usize]);
        let ends = [LinkEnd::Candidate(found.candidate), end(&found.acronym)];
        links.join(
            ends,
            [VariantKind::Acronym, VariantKind::FullForm],
            &found.acronym,
            frequency,
        );
    }
    let inverted = |(row, candidate): (usize, &Candidate)| {
        let other = inversions(&candidate.text, vocabulary.language)?
            .iter()
            .find_map(|other| row_of(other))?;
        Some([LinkEnd::Candidate(row), LinkEnd::Candidate(other)])
    };
    let inverted: Vec<_> = rows.par_iter().enumerate().filter_map(inverted).collect();
    for ends in inverted {
        links.join(ends, [VariantKind::Inversion; 2], "", 0);
    }
    for rule in rules.iter().filter(|rule| rule.action != RuleAction::Merge) {
        for other in &rule.others {
            let ends = [end(&rule.term), end(other)];
            if rule.action == RuleAction::Split {
                links.remove(ends);
                continue;
            }
            let spelled = vocabulary
                .words
                .iter()
                .zip(&casing.counts)
                .find(|(word, _)| word == other);
            let frequency = spelled.map_or(0, |(_, &count)| count);
            links.join(ends, [VariantKind::Linked; 2], other, frequency);
        }
    }
    for ((row, far), link) in links.0 {
        let (written, id, frequency) = match far {
            LinkEnd::Candidate(far) => {
                let far = &rows[far];
                (far.text.to_string(), far.id.string(), far.frequency)
            }
            LinkEnd::Text(_) => {
                let id = StringId::of(&normalise_term(&link.written));
                (link.written, id, link.frequency)
            }
        };
        // Spellings of one string can have different keys: *LTRS* and *LTRs*.
        if rows[row].variants().all(|other| other.id != id) {
            rows[row].add_variants([Variant {
                written: &written,
                id,
                kind: link.kind,
                frequency,
            }]);
        }
    }
}

#[derive(Default)]
struct VariantLinks(BTreeMap<(usize, LinkEnd), VariantLink>);

impl VariantLinks {
    /// `kinds` says what the second end is to the first, and the first to the second.
    fn join(
        &mut self,
        [one, other]: [LinkEnd; 2],
        kinds: [VariantKind; 2],
        written: &str,
        frequency: u32,
    ) {
        for ((near, far), kind) in [(&one, &other), (&other, &one)].into_iter().zip(kinds) {
            if let LinkEnd::Candidate(row) = near
                && near != far
            {
                let key = (*row, far.clone());
                if (self.0.get(&key)).is_none_or(|link| link.frequency < frequency) {
                    let written = written.into();
                    self.0.insert(
                        key,
                        VariantLink {
                            kind,
                            written,
                            frequency,
                        },
                    );
                }
            }
        }
    }

    fn remove(&mut self, [one, other]: [LinkEnd; 2]) {
        for (near, far) in [(&one, &other), (&other, &one)] {
            if let LinkEnd::Candidate(row) = near {
                self.0.remove(&(*row, far.clone()));
            }
        }
    }
}

/// Inverts a term at its preposition: *carcinoma of lids* gives *lids carcinoma* and *lid carcinoma*.
/// Keys have no spaces, so *Spitze von Blatt* finds *Blattspitze*.
pub(crate) fn inversions(term: &str, language: Language) -> Option<[String; 2]> {
    let rules = &language.rules().terms;
    let words = Vec::from_iter(term.split(' '));
    let at = (1..words.len().saturating_sub(1))
        .find(|&at| rules.head == HeadSide::Last && rules.prepositions.has(words[at]))?;
    let modifier = Vec::from_iter(
        words[at..]
            .iter()
            .copied()
            .skip_while(|it| rules.prepositions.has(it)),
    );
    let (head, (last, front)) = (words[..at].join(" "), modifier.split_last()?);
    let singular = format!(
        "{} {} {head}",
        front.join(" "),
        language.fold_word(last, true)
    );
    Some([format!("{} {head}", modifier.join(" ")), singular])
}
