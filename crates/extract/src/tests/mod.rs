//! Compares the extractor with a naive one, on random corpora.

mod naive;

use std::collections::BTreeSet;

use fastrand::Rng;

use self::naive::*;
use super::*;
use crate::thesaurus::Thesaurus;
use termbase_text::testing::passages;
use termbase_text::thesaurus::{Hierarchy, Label};
use termbase_text::{StringId, TermId};

fn random_paths(random: &mut Rng) -> NaiveThesaurus {
    let labels = [
        "cell",
        "wall",
        "t",
        "cell wall",
        "basal cell",
        "wall cell",
        "cell of wall",
        "basal",
    ];
    let entry = |_| {
        let path = (0..random.usize(1..5)).map(|_| random.u8(..2)).collect();
        (random.choice(labels).unwrap().into(), path)
    };
    (0..8).map(entry).collect()
}

/// Node 2n + 2 + step is a child of node n, and nodes 0 and 1 are the roots.
fn as_thesaurus(paths: &NaiveThesaurus) -> Thesaurus {
    let node = |path: &[u8]| {
        path.iter()
            .fold(-1, |node, &step| 2 * node + 2 + i32::from(step))
    };
    let label = |(label, path): &(String, Vec<u8>)| Label {
        key: label.clone(),
        written: label.clone(),
        concept: format!("{path:?}"),
        nodes: vec![node(path) as u32],
    };
    Thesaurus {
        name: format!("{paths:?}"),
        hierarchy: Hierarchy::from_links(30, (2..30).map(|child| (child, child / 2 - 1))).unwrap(),
        labels: paths.iter().map(label).collect(),
    }
}

fn random_documents(random: &mut Rng) -> Vec<Vec<Vec<NaiveWord>>> {
    // Some forms come under two classes, and "of" also as a noun.
    const WORDS: &str = "cell/N cell/N cell/N wall/N wall/N gène/N t/N basal/A basal/A wall/A \
        good/A of/P of/P in/P of/N binds/V cell/V the/O ,/O cells/N cells/N walls/N \
        coated/D 2/#";
    let words: Vec<&str> = WORDS.split(' ').collect();
    let sentence = |random: &mut Rng| -> Vec<NaiveWord> {
        let word = |_| {
            let (form, class) = words[random.usize(..words.len())].split_once('/').unwrap();
            (form.into(), class.parse().unwrap())
        };
        (0..12).map(word).collect()
    };
    let mut documents = vec![Vec::new(); random.usize(1..4)];
    for _ in 0..random.usize(1..36) {
        let mut words = sentence(random);
        words.truncate(random.usize(1..=12));
        let at = random.usize(..documents.len());
        documents[at].push(words);
    }
    documents
}

fn random_settings(preset: Preset, random: &mut Rng) -> Settings {
    if random.u8(..5) == 0 {
        return preset.settings();
    }
    let filters = [
        "noun",
        "adj-noun",
        "open",
        "wide",
        "Noun Adj | Noun Prep Noun",
    ];
    let mut some = |words: &[&str]| {
        words
            .iter()
            .filter(|_| random.bool())
            .map(|w| w.to_string())
            .collect()
    };
    Settings {
        prepositions: some(&["of", "of", "in"]),
        stop_list: some(&["good", "of"]),
        filter: random.choice(filters).unwrap().parse().unwrap(),
        min_frequency: MinFrequency::Times(random.u32(1..4)),
        min_words: random.usize(1..3),
        max_words: random.usize(2..7),
        threshold: (random
            .choice([None, Some(0.0), Some(-1.0), Some(1.5)])
            .unwrap())
        .map_or(Threshold::None, Threshold::Above),
        window: random.usize(0..4),
        term_window: random.usize(0..7),
        ..preset.settings()
    }
}

/// From one that holds nothing, and has a part for each candidate, to one that holds everything.
pub(super) fn random_budget(random: &mut Rng) -> MemoryBudget {
    MemoryBudget::new(MemorySize(
        random.choice([0, 20_000, 20_000_000, 1 << 30]).unwrap(),
    ))
}

fn extract(
    documents: &[Vec<Vec<NaiveWord>>],
    s: &Settings,
    judged: &Judgements,
    thesauri: &[NaiveThesaurus],
    random: &mut Rng,
) -> Extraction {
    let mut stored = Vec::new();
    for (sentences, document) in documents.iter().zip(0..) {
        for (piece, number) in sentences.chunks(4).zip(0..) {
            let line = |words: &Vec<NaiveWord>| -> String {
                words
                    .iter()
                    .map(|(form, class)| format!("{form}/{class} "))
                    .collect()
            };
            let lines: Vec<String> = piece.iter().map(line).collect();
            stored.push((
                PassageKey { document, number },
                passages(&lines.join("\n")).remove(0),
            ));
        }
    }
    random.shuffle(&mut stored);
    let verdict = |(term, &accepted): (&String, &bool)| CurrentVerdict {
        term_id: TermId::after(StringId::of(term)),
        string: term.clone(),
        written: term.clone(),
        reviewer: "one".into(),
        accepted: Some(accepted),
        final_since: None,
        is_imported: false,
    };
    let history = CorpusHistory {
        verdicts: judged.0.iter().map(verdict).collect(),
        ..CorpusHistory::default()
    };
    let budget = random_budget(random);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(random.usize(1..5));
    let ranking = threads.build().unwrap().install(|| {
        let mut indexer = Indexer::new(s.clone(), &budget);
        stored
            .chunks(3)
            .for_each(|batch| indexer.add(batch).unwrap());
        let thesauri = thesauri.iter().map(as_thesaurus).collect();
        pipeline::rank_text(indexer.finish().unwrap(), s, &history, thesauri).unwrap()
    });
    let mut checked = 0;
    let mut check = |detail: CandidateDetail| {
        let CandidateDetail {
            candidate, spans, ..
        } = detail;
        let candidate = &ranking.candidates[candidate];
        checked += 1;
        assert_eq!(spans.len(), candidate.frequency as usize);
        for span in spans {
            let (_, passage) = stored.iter().find(|(key, _)| *key == span.passage).unwrap();
            let chars = passage.text.chars().skip(span.first_char as usize);
            let written = String::from_iter(chars.take(span.chars as usize));
            assert_eq!(key(&written, s), key(&candidate.text, s));
        }
    };
    for batch in 0..ranking.measures.batches() {
        ranking.for_each_detail(batch, &mut check).unwrap();
    }
    assert_eq!(checked, ranking.candidates.len());
    ranking
}

#[test]
fn the_extractor_agrees_with_a_naive_one_under_paper() {
    assert_agrees(Preset::Paper);
}

/// The score has no naive form, so this checks only that the terms are ranked by it.
#[test]
fn the_extractor_agrees_with_a_naive_one_under_tuned() {
    assert_agrees(Preset::Tuned);
}

/// Each seed has its own settings, verdicts, thesauri, memory budget and number of threads.
fn assert_agrees(preset: Preset) {
    let (mut nested, mut with_semantic_weight, mut merged) = (0, 0, 0);
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let (documents, settings) = (random_documents(random), random_settings(preset, random));
        let mut judged = Judgements::default();
        let mut judged_terms = BTreeSet::new();
        for string in naive_strings(&documents, &settings).into_keys() {
            if seed % 2 == 0 && random.u8(..5) == 0 && judged_terms.insert(key(&string, &settings))
            {
                judged.0.insert(string, random.bool());
            }
        }
        let thesauri: Vec<NaiveThesaurus> = (0..seed % 3).map(|_| random_paths(random)).collect();
        let expected = naive(&documents, &settings, &judged, &thesauri);
        let ranking = extract(&documents, &settings, &judged, &thesauri, random);

        let close = |a: f64, b: f64| (a - b).abs() < 1e-9;
        let texts = ranking.candidates.iter().map(|a| a.text.as_str());
        assert!(texts.eq(expected.keys()), "seed {seed}");
        for (a, b) in ranking.candidates.iter().zip(expected.values()) {
            assert_eq!(
                (
                    a.frequency as usize,
                    a.nested_frequency,
                    a.containers as usize,
                    a.kept
                ),
                (b.occurrences.len(), b.t, b.c, b.kept),
                "seed {seed}: {}",
                a.text
            );
            assert!(close(a.c_value(), b.c_value), "seed {seed}: {}", a.text);
            nested += usize::from(b.c > 1);
            merged += usize::from(b.spellings.len() > 1);
        }
        let mut by_score = Vec::from_iter(&ranking.terms);
        by_score.sort_by_key(|term| -(term.score() * 1e6).round() as i64);
        let ranks = by_score.iter().map(|term| term.ranks.score as usize);
        assert!(ranks.eq(1..=by_score.len()), "seed {seed}");
        let orders = [
            ranked(&expected, |a| a.occurrences.len() as f64),
            ranked(&expected, |a| a.c_value),
            ranked(&expected, |a| a.nc_value),
            ranked(&expected, |a| a.snc_value),
        ];
        assert_eq!(ranking.terms.len(), orders[0].len(), "seed {seed}");
        for term in &ranking.terms {
            let text = &*ranking.candidates[term.candidate].text;
            let (b, ranks) = (&expected[text], term.ranks);
            let documents = BTreeSet::from_iter(b.occurrences.iter().map(|at| at.0));
            assert_eq!(
                term.document_frequency as usize,
                documents.len(),
                "seed {seed}"
            );
            assert!(close(term.nc_value, b.nc_value), "seed {seed}: {text}");
            assert!(close(term.snc_value(), b.snc_value), "seed {seed}: {text}");
            assert_eq!(
                term.information.terminological, b.terminological,
                "seed {seed}: {text}"
            );
            for (order, rank) in orders
                .iter()
                .zip([ranks.frequency, ranks.c, ranks.nc, ranks.snc])
            {
                assert_eq!(&order[rank as usize - 1], text, "seed {seed}");
            }
            with_semantic_weight += usize::from(term.information.semantic > 0.0);
        }
    }
    assert!(
        nested > 300 && with_semantic_weight > 100,
        "{nested} {with_semantic_weight}"
    );
    assert_eq!(merged > 300, preset == Preset::Tuned, "{merged}");
}
