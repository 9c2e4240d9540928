//! Merging on random corpora, against a plain count of strings.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::pipeline::rank_text;
use crate::{CorpusHistory, Extraction, Indexer, MinFrequency, PassageKey, Preset, Settings};
use termbase_text::testing::passages;
use termbase_text::{Language, normalise_term};

const WORDS: &str = "cell/N cells/N Cell/N T/N T-cell/N T-cells/N tumour/N tumors/N mouse/N mice/N \
    mouse's/A AIDS/N aid/N LTRs/N LTR/N basal/A activated/D 2/# of/P the/O (/O )/O ,/O";

fn ranking(lines: &[String], settings: &Settings, random: &mut Rng) -> Extraction {
    let stored = |(lines, document): (&[String], i64)| {
        let key = PassageKey {
            document,
            number: 0,
        };
        (key, passages(&lines.join("\n")).remove(0))
    };
    let mut stored: Vec<_> = lines.chunks(9).zip(0..).map(stored).collect();
    random.shuffle(&mut stored);
    let budget = crate::tests::random_budget(random);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(random.usize(1..4));
    threads.build().unwrap().install(|| {
        let mut indexer = Indexer::new(settings.clone(), &budget);
        indexer.add(&stored).unwrap();
        let (text, history) = (indexer.finish().unwrap(), CorpusHistory::default());
        rank_text(text, settings, &history, Vec::new()).unwrap()
    })
}

fn frequencies(ranking: &Extraction) -> BTreeMap<&str, u32> {
    let all = ranking.candidates.iter();
    all.map(|a| (a.text.as_str(), a.frequency)).collect()
}

#[test]
fn each_string_keeps_its_count_in_one_row_whatever_the_threads_the_budget_and_the_minimum() {
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut merged = 0;
    for seed in 0..25 {
        let random = &mut Rng::with_seed(seed);
        let line =
            |_| Vec::from_iter((0..7).map(|_| random.choice(&words).copied().unwrap())).join(" ");
        let lines: Vec<String> = (0..60).map(line).collect();
        let tuned = |times| Settings {
            min_frequency: MinFrequency::Times(times),
            min_words: 1 + seed as usize % 2,
            ..Preset::Tuned.settings()
        };
        let plain = Settings {
            preset: Preset::Paper,
            min_words: 1,
            weights: None,
            ..tuned(1)
        };
        let [all, again, frequent, strings] = [tuned(1), tuned(1), tuned(3), plain]
            .map(|settings| ranking(&lines, &settings, random));

        let scores =
            |ranking: &Extraction| Vec::from_iter(ranking.terms.iter().map(|term| term.score()));
        assert_eq!(frequencies(&all), frequencies(&again), "seed {seed}");
        assert_eq!(scores(&all), scores(&again), "seed {seed}");
        let mut expected = frequencies(&all);
        expected.retain(|_, frequency| *frequency >= 3);
        assert_eq!(frequencies(&frequent), expected, "seed {seed}");

        let mut left = frequencies(&strings);
        for row in all.candidates.iter() {
            let spellings = row.variants().filter(|variant| variant.kind.is_merged());
            let mut spellings = Vec::from_iter(spellings.map(|v| (v.written, v.frequency)));
            merged += spellings.len();
            if spellings.is_empty() {
                spellings.push((&row.text, row.frequency));
            }
            assert_eq!(spellings.iter().map(|s| s.1).sum::<u32>(), row.frequency);
            for (written, frequency) in spellings {
                assert_eq!(
                    Language::english().fold_term(written),
                    Language::english().fold_term(&row.text),
                    "seed {seed}"
                );
                assert_eq!(
                    left.remove(&*normalise_term(written)),
                    Some(frequency),
                    "{written}"
                );
            }
        }
        assert!(
            left.keys().all(|string| !string.contains(' ')),
            "seed {seed}: {left:?}"
        );
    }
    assert!(merged > 1000, "{merged}");
}
