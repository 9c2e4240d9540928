//! Compares the extractor with the plainest possible reading of the method, on random corpora.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::*;
use crate::spill::Budget;
use crate::text::testing::passages;
use crate::thesaurus::{Hierarchy, Label};

/// Whether each judged string is accepted. No two are spellings of one term.
#[derive(Default)]
struct Judgements(BTreeMap<String, bool>);

/// A word and the first letter of its class.
type Word = (String, char);

#[derive(Debug, Default, Clone)]
struct Naive {
    /// Document, sentence, first word and end.
    occurrences: Vec<(usize, usize, usize, usize)>,
    spellings: Vec<String>,
    accepted: Option<bool>,
    t: u32,
    c: usize,
    c_value: f64,
    kept: bool,
    nc_value: f64,
    terminological: u64,
    snc_value: f64,
}

fn passes(filter: &str, classes: &str) -> bool {
    if filter == "wide" {
        return passes_wide(classes);
    }
    let modifiers = |run: &str| run.chars().all(|class| "AN".contains(class));
    let Some(front) = classes.strip_suffix('N') else {
        return filter == "Noun Adj | Noun Prep Noun" && classes == "NA";
    };
    match filter {
        "noun" => !front.is_empty() && front.chars().all(|class| class == 'N'),
        "adj-noun" => !front.is_empty() && modifiers(front),
        "open" => modifiers(&front.replacen("NP", "", 1)),
        _ => front == "NP",
    }
}

/// D is a participle, and # a number.
fn passes_wide(classes: &str) -> bool {
    let is_phrase = |run: &str, inside: &str| {
        run.ends_with('N') && !run.starts_with('#') && run.chars().all(|it| inside.contains(it))
    };
    match classes.split_once('P') {
        Some((head, rest)) => is_phrase(head, "AND") && is_phrase(rest, "AND"),
        None => is_phrase(classes.strip_suffix('#').unwrap_or(classes), "AND#"),
    }
}

/// What the spellings of a term share. Under `tuned`, a head is in the singular.
fn key(string: &str, s: &Settings) -> String {
    let mut words = words_of(string);
    for at in 0..words.len() {
        if s.preset == Preset::Tuned && words.get(at + 1).is_none_or(|&next| next == "of") {
            words[at] = match words[at] {
                "cells" => "cell",
                "walls" => "wall",
                other => other,
            };
        }
    }
    words.join(" ")
}

fn words_of(term: &str) -> Vec<&str> {
    term.split(' ').collect()
}

/// The terms by a score, best first.
fn ranked(all: &BTreeMap<String, Naive>, score: fn(&Naive) -> f64) -> Vec<String> {
    let mut terms: Vec<_> = all.iter().filter(|(_, a)| a.kept).collect();
    terms.sort_by_key(|(term, a)| (-(score(a) * 1e6).round() as i64, *term));
    terms.into_iter().map(|(term, _)| term.clone()).collect()
}

/// The first part of a ranking, without its rejected terms and with all accepted ones.
fn steered(all: &BTreeMap<String, Naive>, score: fn(&Naive) -> f64, share: usize) -> Vec<String> {
    let list = ranked(all, score);
    let first = list.len().div_ceil(share);
    let chosen = (list.into_iter().enumerate())
        .filter(|(at, term)| all[term].accepted.unwrap_or(*at < first));
    chosen.map(|(_, term)| term).collect()
}

/// A thesaurus as labels with their paths from a root.
type Paths = Vec<(String, Vec<u8>)>;

fn paths_of<'a>(term: &str, thesaurus: &'a Paths, s: &Settings) -> Vec<&'a Vec<u8>> {
    let paths = |label: &str| {
        let same = thesaurus
            .iter()
            .filter(|(other, _)| key(other, s) == key(label, s));
        Vec::from_iter(same.map(|(_, path)| path))
    };
    let mut words = words_of(term);
    words.truncate(
        words
            .iter()
            .take_while(|w| !s.prepositions.contains(**w))
            .count(),
    );
    let heads = (0..words.len()).map(|start| paths(&words[start..].join(" ")));
    let mut tries = [paths(term)].into_iter().chain(heads);
    tries.find(|found| !found.is_empty()).unwrap_or_default()
}

fn similarity(a: &str, d: &str, thesauri: &[Paths], s: &Settings) -> f64 {
    let mut best: f64 = 0.0;
    for thesaurus in thesauri {
        for p in paths_of(a, thesaurus, s) {
            for q in paths_of(d, thesaurus, s) {
                let common = p.iter().zip(q).take_while(|(x, y)| x == y).count();
                best = best.max(2.0 * common as f64 / (p.len() + q.len()) as f64);
            }
        }
    }
    best
}

fn random_paths(random: &mut Rng) -> Paths {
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
fn as_thesaurus(paths: &Paths) -> Thesaurus {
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

/// Every string that passes the filter and the stop-list.
fn naive_strings(documents: &[Vec<Vec<Word>>], s: &Settings) -> BTreeMap<String, Naive> {
    let filter = String::from(s.filter.clone());
    let mut all: BTreeMap<String, Naive> = BTreeMap::new();
    for (d, document) in documents.iter().enumerate() {
        for (n, sentence) in document.iter().enumerate() {
            for start in 0..sentence.len() {
                for end in start + s.min_words..=sentence.len().min(start + s.max_words) {
                    let run = &sentence[start..end];
                    let class = |(form, class): &Word| match class {
                        'P' if !s.prepositions.contains(form) => 'O',
                        class => *class,
                    };
                    if passes(&filter, &String::from_iter(run.iter().map(class))) {
                        let forms: Vec<&str> = run.iter().map(|word| word.0.as_str()).collect();
                        let entry = all.entry(forms.join(" ")).or_default();
                        entry.occurrences.push((d, n, start, end));
                    }
                }
            }
        }
    }
    let stopped = |word: &str| s.stop_list.contains(word) && !s.prepositions.contains(word);
    all.retain(|term, _| !term.split(' ').any(stopped));
    all
}

/// The candidates by their labels, with their C-values.
fn naive_candidates(
    documents: &[Vec<Vec<Word>>],
    s: &Settings,
    judged: &Judgements,
) -> BTreeMap<String, Naive> {
    let is_tuned = s.preset == Preset::Tuned;
    let mut strings = Vec::from_iter(naive_strings(documents, s));
    // A term's label is its commonest spelling, and of equals the shortest.
    strings.sort_by_key(|(string, a)| (Reverse(a.occurrences.len()), string.len()));
    let mut by_key: BTreeMap<String, Naive> = BTreeMap::new();
    for (string, counted) in strings {
        let a = by_key.entry(key(&string, s)).or_default();
        a.occurrences.extend(counted.occurrences);
        a.accepted = a.accepted.or(judged.0.get(&string).copied());
        a.spellings.push(string);
    }
    let is_frequent = |a: &Naive| a.occurrences.len() >= s.least_frequency() as usize;
    let is_held = |a: &Naive| is_tuned && a.accepted.is_some();
    let candidates = by_key
        .into_values()
        .filter(|a| is_frequent(a) || is_held(a));
    let mut all = BTreeMap::from_iter(candidates.map(|a| (a.spellings[0].clone(), a)));

    let mut order: Vec<String> = all.keys().cloned().collect();
    order.sort_by_key(|term| Reverse(words_of(term).len()));
    for term in &order {
        let a = all.get_mut(term).unwrap();
        let length = term
            .split(' ')
            .filter(|w| !s.prepositions.contains(*w))
            .count()
            .max(1);
        let f = a.occurrences.len() as u32;
        let nested = if a.c == 0 {
            0.0
        } else {
            f64::from(a.t) / a.c as f64
        };
        a.c_value = (length as f64).log2() * (f64::from(f) - nested);
        let tested = match is_tuned && length == 1 {
            true => f64::from(f) - nested,
            false => a.c_value,
        };
        let least = match s.threshold {
            Threshold::Above(least) => least,
            Threshold::None => 0.0,
        };
        a.kept = tested > least || s.threshold == Threshold::None || is_held(a);
        let (revises, added) = (tested > least && is_frequent(a), f.saturating_sub(a.t));
        let spellings = format!(" {} ", a.spellings.join(" | "));
        let is_inside = |string: &String| spellings.contains(&format!(" {string} "));
        for (other, b) in &mut all {
            if revises && other != term && b.spellings.iter().any(is_inside) {
                b.c += 1;
                b.t += added;
            }
        }
    }
    all
}

fn naive(
    documents: &[Vec<Vec<Word>>],
    s: &Settings,
    judged: &Judgements,
    thesauri: &[Paths],
) -> BTreeMap<String, Naive> {
    let mut all = naive_candidates(documents, s, judged);
    let around = |a: &Naive, width: usize| -> Vec<&Word> {
        let near = |&(d, n, start, end): &(usize, usize, usize, usize)| {
            let sentence: &Vec<Word> = &documents[d][n];
            (sentence[..start].iter().rev().take(width)).chain(sentence[end..].iter().take(width))
        };
        a.occurrences.iter().flat_map(near).collect()
    };
    let context = |a: &Naive| -> Vec<&String> {
        let words = around(a, s.window).into_iter();
        words
            .filter(|word| "NAVD".contains(word.1))
            .map(|word| &word.0)
            .collect()
    };
    let seeds = steered(&all, |a| a.c_value, 20);
    let seeds: Vec<_> = seeds.iter().map(|seed| context(&all[seed])).collect();
    for a in all.values_mut() {
        let weight = |word| {
            seeds.iter().filter(|s| s.contains(&word)).count() as f64 / seeds.len().max(1) as f64
        };
        a.nc_value = 0.8 * a.c_value + 0.2 * context(a).into_iter().map(weight).sum::<f64>();
    }
    let context_terms = steered(&all, |a| a.nc_value, 3);
    let before = all.clone();
    for (term, a) in &mut all {
        let boundary = |word: &Word| match word.1 {
            'V' | 'D' => 1.2,
            'P' => 1.1,
            'N' => 0.9,
            'A' => 0.7,
            _ => 0.0,
        };
        a.snc_value = a.nc_value + around(a, 1).into_iter().map(boundary).sum::<f64>();
        for other in context_terms.iter().filter(|&other| other != term) {
            for x in &a.occurrences {
                for y in &before[other].occurrences {
                    let between = x.2.max(y.2).checked_sub(x.3.min(y.3));
                    if (x.0, x.1) == (y.0, y.1) && between.is_some_and(|n| n < s.term_window) {
                        a.terminological += 1;
                        a.snc_value += similarity(term, other, thesauri, s);
                    }
                }
            }
        }
    }
    all
}

fn random_documents(random: &mut Rng) -> Vec<Vec<Vec<Word>>> {
    // Some forms come under two classes, and "of" also as a noun.
    const WORDS: &str = "cell/N cell/N cell/N wall/N wall/N gène/N t/N basal/A basal/A wall/A \
        good/A of/P of/P in/P of/N binds/V cell/V the/O ,/O cells/N cells/N walls/N \
        coated/D 2/#";
    let words: Vec<&str> = WORDS.split(' ').collect();
    let sentence = |random: &mut Rng| -> Vec<Word> {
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
pub(super) fn random_budget(random: &mut Rng) -> Budget {
    Budget::new(Memory(
        random.choice([0, 20_000, 20_000_000, 1 << 30]).unwrap(),
    ))
}

fn extract(
    documents: &[Vec<Vec<Word>>],
    s: &Settings,
    judged: &Judgements,
    thesauri: &[Paths],
    random: &mut Rng,
) -> Ranking {
    let mut stored = Vec::new();
    for (sentences, document) in documents.iter().zip(0..) {
        for (piece, number) in sentences.chunks(4).zip(0..) {
            let line = |words: &Vec<Word>| -> String {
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
    let standing = |(term, &accepted): (&String, &bool)| Standing {
        term_id: crate::text::term_id(term),
        string: term.clone(),
        written: term.clone(),
        reviewer: "one".into(),
        accepted: Some(accepted),
        final_since: None,
        is_imported: false,
    };
    let curation = Curation {
        verdicts: judged.0.iter().map(standing).collect(),
        ..Curation::default()
    };
    let budget = random_budget(random);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(random.usize(1..5));
    let ranking = threads.build().unwrap().install(|| {
        let mut indexer = Indexer::new(s.clone(), &budget);
        stored
            .chunks(3)
            .for_each(|batch| indexer.add(batch).unwrap());
        rank(
            Candidates::count(indexer.finish(), s, &curation).unwrap(),
            s,
            thesauri.iter().map(as_thesaurus).collect(),
        )
        .unwrap()
    });
    for Detail {
        candidate, places, ..
    } in ranking.details().map(Result::unwrap)
    {
        assert_eq!(places.len(), candidate.frequency as usize);
        for place in places {
            let (_, passage) = stored
                .iter()
                .find(|(key, _)| *key == place.passage)
                .unwrap();
            let chars = passage.text.chars().skip(place.first_char as usize);
            let written = String::from_iter(chars.take(place.chars as usize));
            assert_eq!(key(&written, s), key(&candidate.text, s));
        }
    }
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
        let thesauri: Vec<Paths> = (0..seed % 3).map(|_| random_paths(random)).collect();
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
                    a.containers.len(),
                    a.kept
                ),
                (b.occurrences.len(), b.t, b.c, b.kept),
                "seed {seed}: {}",
                a.text
            );
            assert!(close(a.c_value, b.c_value), "seed {seed}: {}", a.text);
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
