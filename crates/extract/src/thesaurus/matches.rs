//! What a list of terms matches in thesauri, and how similar that makes them.
//!
//! Terms that reach the same labels share one list of ancestors, so a similarity is a merge of two
//! short sorted lists.

use std::borrow::Cow;

use foldhash::HashMap;
use rayon::prelude::*;

use termbase_text::thesaurus::{Ancestor, Hierarchy, Label};

use super::aliases::Aliases;
use super::finder::{LabelFinder, MatchKind};
use super::lookup::LabelLookup;
use super::similarity::similarity;

/// A stored thesaurus. It has, in any order, at least the labels that the terms at hand can match,
/// and all the labels of the concepts that they can match by an acronym.
#[derive(Clone, Debug)]
pub struct Thesaurus {
    pub name: String,
    pub hierarchy: Hierarchy,
    pub labels: Vec<Label>,
}

/// A concept that a term was found under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConceptMatch<'a> {
    pub thesaurus: &'a str,
    pub concept: &'a str,
    /// As the thesaurus spells it.
    pub label: &'a str,
    pub kind: MatchKind,
}

impl ConceptMatch<'_> {
    /// Whether the whole term matched.
    pub fn is_exact(&self) -> bool {
        self.kind != MatchKind::Head
    }
}

/// The concepts that a list of terms matches in some thesauri. A term is identified by its index in
/// that list.
#[derive(Debug)]
pub struct ThesaurusMatches(Vec<SearchedThesaurus>);

impl ThesaurusMatches {
    /// `aliases` is sorted by the terms' indexes.
    pub fn new(
        mut thesauri: Vec<Thesaurus>,
        terms: &[&str],
        aliases: &[(usize, Aliases)],
        label_lookup: &LabelLookup,
    ) -> Self {
        thesauri.sort_by(|a, b| a.name.cmp(&b.name));
        let search = |thesaurus| SearchedThesaurus::new(thesaurus, terms, aliases, label_lookup);
        Self(thesauri.into_iter().map(search).collect())
    }

    /// Returns the largest similarity of two terms within any one thesaurus, or 0 if none has both.
    pub fn similarity(&self, a: usize, d: usize) -> f64 {
        let within = |it: &SearchedThesaurus| Some(similarity(it.ancestors(a)?, it.ancestors(d)?));
        self.0.iter().filter_map(within).fold(0.0, f64::max)
    }

    /// Returns a term's matches by thesaurus, the whole ones first, and then by concept.
    pub fn of(&self, term: usize) -> impl Iterator<Item = ConceptMatch<'_>> {
        self.0.iter().flat_map(move |searched| {
            let [scored, other] = searched.terms.get(term).copied().unwrap_or_default();
            other
                .into_iter()
                .chain(scored)
                .flat_map(move |(group, kind)| {
                    let labels = &searched.groups[group as usize].labels;
                    let label = |at: &u32| &searched.labels[*at as usize];
                    let concepts =
                        labels.chunk_by(move |a, b| label(a).concept == label(b).concept);
                    concepts.map(move |same| ConceptMatch {
                        thesaurus: &searched.name,
                        concept: &label(&same[0]).concept,
                        label: &label(&same[0]).written,
                        kind,
                    })
                })
        })
    }
}

/// One thesaurus after the look-up.
#[derive(Debug)]
struct SearchedThesaurus {
    name: String,
    /// Sorted by concept and spelling.
    labels: Vec<Label>,
    groups: Vec<LabelGroup>,
    /// For each term, the group that its similarities go by, and a whole match that they do not go by.
    terms: Vec<[Option<(u32, MatchKind)>; 2]>,
}

/// The labels that some term matches.
#[derive(Debug)]
struct LabelGroup {
    labels: Vec<u32>,
    ancestors: Box<[Ancestor]>,
}

impl SearchedThesaurus {
    fn new(
        thesaurus: Thesaurus,
        terms: &[&str],
        aliases: &[(usize, Aliases)],
        label_lookup: &LabelLookup,
    ) -> Self {
        let mut labels = thesaurus.labels;
        labels.par_sort_unstable_by(|a, b| (&a.concept, &a.written).cmp(&(&b.concept, &b.written)));
        let finder = LabelFinder::new(&labels, label_lookup);
        let none = Aliases::default();
        let found = terms.par_iter().enumerate().map(|(at, term)| {
            let own = aliases.binary_search_by_key(&at, |it| it.0);
            finder.find(term, own.map_or(&none, |own| &aliases[own].1))
        });
        let mut numbers = HashMap::<_, u32>::default();
        let mut number = |(labels, kind)| {
            let next = numbers.len() as u32;
            (*numbers.entry(labels).or_insert(next), kind)
        };
        let found: Vec<_> = found.collect();
        let terms = found
            .into_iter()
            .map(|it| it.map(|it| it.map(&mut number)))
            .collect();
        let mut groups = Vec::from_iter(numbers);
        groups.sort_unstable_by_key(|it| it.1);
        let groups = groups.into_par_iter().map(|(same, _): (Cow<[u32]>, _)| {
            let nodes = same.iter().flat_map(|&at| &labels[at as usize].nodes);
            LabelGroup {
                ancestors: thesaurus.hierarchy.ancestors(nodes.copied()).into(),
                labels: same.into_owned(),
            }
        });
        Self {
            name: thesaurus.name,
            groups: groups.collect(),
            labels,
            terms,
        }
    }

    fn ancestors(&self, term: usize) -> Option<&[Ancestor]> {
        let (group, _) = self.terms.get(term)?[0]?;
        Some(&self.groups[group as usize].ancestors)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use termbase_text::Language;

    use super::*;

    /// A thesaurus from lines of `label TAB dotted.path`.
    fn thesaurus(name: &str, lines: &str) -> Thesaurus {
        let (mut nodes, mut links, mut labels) = (HashMap::default(), Vec::new(), Vec::new());
        for line in lines.lines() {
            let (written, path) = line.split_once('\t').unwrap();
            let mut parent = None;
            let ends = path.match_indices('.').map(|(at, _)| at);
            for end in ends.chain([path.len()]) {
                let next = nodes.len() as u32;
                let node = *nodes.entry(&path[..end]).or_insert(next);
                links.extend(parent.replace(node).map(|parent| (node, parent)));
            }
            labels.push(Label {
                key: termbase_text::normalise_term(written),
                written: written.to_owned(),
                concept: path.to_owned(),
                nodes: Vec::from_iter(parent),
            });
        }
        Thesaurus {
            name: name.to_owned(),
            hierarchy: Hierarchy::from_links(nodes.len() as u32, links).unwrap(),
            labels,
        }
    }

    fn of() -> BTreeSet<String> {
        ["of".to_owned()].into()
    }

    fn found(thesauri: Vec<Thesaurus>, terms: &[&str], folds: bool) -> ThesaurusMatches {
        let prepositions = &of();
        ThesaurusMatches::new(
            thesauri,
            terms,
            &[],
            &LabelLookup {
                prepositions,
                folds,
                language: Language::english(),
            },
        )
    }

    #[test]
    fn variants_match_in_both_presets_but_their_heads_only_where_they_are_merged() {
        let labels = |folds| {
            let paths = thesaurus("t", "T-Lymphocytes\tT.1\nTumors\tT.2\nAIDS\tT.3");
            let matches = found(
                vec![paths],
                &["T lymphocyte", "solid tumours", "first aid"],
                folds,
            );
            let first = |term| {
                matches
                    .of(term)
                    .next()
                    .map(|m| (m.label.to_owned(), m.is_exact()))
            };
            [0, 1, 2].map(first)
        };
        assert_eq!(
            labels(false),
            [Some(("T-Lymphocytes".into(), true)), None, None]
        );
        let expected = [
            Some(("T-Lymphocytes".into(), true)),
            Some(("Tumors".into(), false)),
            None,
        ];
        assert_eq!(labels(true), expected);
    }

    #[test]
    fn inversions_match_but_leave_the_papers_similarities_alone() {
        let paths = "Cancer of the Lung\tT.1.1\nLeukemia, Acute\tT.1.2\nLid Cyst\tT.1.3\ncancer\tU";
        let terms = [
            "lung cancer",
            "acute leukemias",
            "cyst of lids",
            "cancer lung",
        ];
        for (folds, similarity) in [(true, 2.0 / 3.0), (false, 0.0)] {
            let matches = found(vec![thesaurus("t", paths)], &terms, folds);
            let kinds = [0, 1, 2, 3].map(|term| matches.of(term).next().map(|it| it.kind));
            assert_eq!(kinds[..3], [Some(MatchKind::Inversion); 3]);
            assert_eq!(kinds[3], None);
            assert_eq!(matches.similarity(0, 1), similarity);
        }
    }

    #[test]
    fn the_papers_example_gives_0_8_and_different_roots_give_0() {
        let paths = thesaurus("paper", "cyst\tT.A.1.1.1\nscar\tT.A.1.1.2\nlens\tU.A.1.1.1");
        let terms = ["cyst", "old scar", "lens", "unknown"];
        let matches = found(vec![paths], &terms, false);
        assert_eq!(
            [0, 1, 2, 3].map(|d| matches.similarity(0, d)),
            [1.0, 0.8, 0.0, 0.0]
        );
        assert_eq!(matches.similarity(3, 3), 0.0);
        assert_eq!(found(vec![], &terms, false).similarity(0, 0), 0.0);
    }

    #[test]
    fn thesauri_are_searched_one_by_one_and_never_mixed() {
        let thesauri = vec![
            thesaurus(
                "b",
                "Cell Wall\tT.2\ncell wall\tT.1\nwall\tT.3.1\nroot\tT.3.2\nleaf\tT.4",
            ),
            thesaurus("a", "wall\tT.1.1.1\nroot\tT.1.1.2\nstem\tT.4"),
        ];
        let matches = found(thesauri, &["cell wall", "root", "leaf", "stem"], false);
        assert_eq!(matches.similarity(0, 1), 0.75);
        assert_eq!(matches.similarity(0, 2), 0.5);
        assert_eq!(matches.similarity(2, 3), 0.0);
        let found = matches
            .of(0)
            .map(|m| (m.thesaurus, m.concept, m.label, m.is_exact()));
        assert!(found.eq([
            ("a", "T.1.1.1", "wall", false),
            ("b", "T.1", "cell wall", true),
            ("b", "T.2", "Cell Wall", true),
        ]));
    }
}
