//! Counts that follow a changing text, against those of the same text counted at once.

use std::collections::BTreeMap;

use fastrand::Rng;
use termbase_text::testing::passages;
use termbase_text::{Passage, PassageWriter, Tag, TermId, Token};

use super::Counts;
use crate::corpus::LOST_WORD;
use crate::{
    CandidateSet, CorpusHistory, CurrentVerdict, IndexedCorpus, Indexer, MemoryBudget,
    MinFrequency, PassageKey, Preset, Settings,
};

const WORDS: &str = "cell/N|cells/N|Cell/N|T/N|T-cell/N|tumour/N|tumors/N|AIDS/N|aid/N|LTRs/N|basal/A|of/P|the/O|\
    long/A terminal/A repeat/N (/O LTR/N )/O|terminal/A repeat/N (/O TR/N )/O|TR/N (/O tumour/N rate/N )/O";

type Documents = BTreeMap<i64, Vec<Passage>>;

fn random_document(id: i64, random: &mut Rng) -> Vec<Passage> {
    let mut words = Vec::from_iter(WORDS.split('|').map(String::from));
    words.push(format!("Own{id}/N"));
    let mut passage = |_| {
        let mut sentence = |_| Vec::from_iter((0..6).map(|_| &**random.choice(&words).unwrap()));
        let lines = Vec::from_iter((0..3).map(|at| sentence(at).join(" ")));
        passages(&lines.join("\n")).remove(0)
    };
    (0..1 + id % 2).map(&mut passage).collect()
}

fn index(mut indexer: Indexer, documents: &Documents) -> IndexedCorpus {
    for (&document, passages) in documents {
        let keys = (0..).map(|number| PassageKey { document, number });
        let batch = Vec::from_iter(keys.zip(passages.iter().cloned()));
        indexer.add(&batch).unwrap();
    }
    indexer.finish().unwrap()
}

fn through_bytes(counts: &Counts, settings: &Settings, budget: &MemoryBudget) -> Counts {
    let mut copy = Counts::new(settings, budget);
    copy.unpack(&counts.pack().unwrap(), settings).unwrap();
    for shard in (0..counts.shards()).rev() {
        (copy.add_packed_shard(&counts.pack_shard(shard).unwrap())).unwrap();
    }
    copy
}

fn acceptance(term: &str) -> CurrentVerdict {
    CurrentVerdict {
        term_id: TermId::of(term),
        string: term.into(),
        written: term.into(),
        reviewer: "one".into(),
        accepted: Some(true),
        final_since: None,
        is_imported: false,
    }
}

/// Describes the words in use, and then each candidate with its variants and its links.
fn outcome(
    counts: &Counts,
    text: IndexedCorpus,
    settings: &Settings,
    history: &CorpusHistory,
) -> Vec<String> {
    let words = counts.vocabulary.words.iter().filter(|&it| it != LOST_WORD);
    let mut lines = Vec::from_iter(words.map(String::from));
    lines.sort();
    let set = CandidateSet::new(counts, settings, history).unwrap();
    let ranking = set.rank(
        settings,
        Vec::new(),
        set.measure(text.into(), settings).unwrap(),
    );
    lines.extend(ranking.unwrap().candidates.iter().map(|it| {
        let variants = Vec::from_iter(it.variants());
        format!("{} {} {variants:?}", it.text, it.frequency)
    }));
    lines
}

#[test]
fn updated_counts_give_the_candidates_of_new_ones() {
    let (mut counted_for_a_verdict, mut acronyms) = (0, 0);
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let settings = &Settings {
            min_frequency: MinFrequency::Times(random.u32(1..5)),
            ..[Preset::Tuned, Preset::Paper][usize::from(seed % 4 == 0)].settings()
        };
        let budget = &crate::tests::random_budget(random);
        let indexer = || Indexer::new(settings.clone(), budget);
        let (mut documents, mut history) = (Documents::new(), CorpusHistory::default());
        let mut counts = Counts::new(settings, budget);
        for step in 0..8 {
            let mut old_and_new = documents.clone();
            if step % 3 == 2 {
                let term = format!("own{} cell", random.choice(documents.keys()).unwrap());
                history.verdicts.push(acceptance(&term));
            } else {
                documents.retain(|_, _| random.u8(..4) > 0);
                for id in (0..random.u8(1..6)).map(|it| i64::from(it) * 1001 + step) {
                    documents.insert(id, random_document(id, random));
                }
                // Sometimes the documents that have gone are not to be had.
                old_and_new.retain(|_, _| random.u8(..20) > 0);
                old_and_new.extend(documents.clone());
            }
            let ids = Vec::from_iter(documents.keys().copied());
            let mut text = index(indexer().going_on_from(&counts.vocabulary), &old_and_new);
            if !counts.is_current(&ids, settings, &history).unwrap() {
                counted_for_a_verdict += usize::from(step % 3 == 2);
                counts = counts.update(&mut text, &ids, settings, &history).unwrap();
            }
            counts = through_bytes(&counts, settings, budget);
            assert!(counts.is_current(&ids, settings, &history).unwrap());

            let mut new_text = index(indexer(), &documents);
            let new = Counts::of(&mut new_text, settings, &history).unwrap();
            let expected = outcome(&new, new_text, settings, &history);
            let found = outcome(&counts, text, settings, &history);
            assert_eq!(found, expected, "seed {seed}, step {step}");
            acronyms += found.iter().filter(|it| it.contains("Acronym")).count();
        }
    }
    assert!(
        counted_for_a_verdict > 3 && acronyms > 100,
        "{counted_for_a_verdict} {acronyms}"
    );
}

/// The text of the update differs from what was counted, which shows which passages it reads.
#[test]
fn an_old_passage_is_read_only_for_a_string_that_becomes_frequent() {
    let settings = &Settings {
        min_frequency: MinFrequency::Times(2),
        ..Preset::Paper.settings()
    };
    let (budget, history) = (&MemoryBudget::new(Default::default()), &Default::default());
    let text = |earlier: &Counts, lines: &[&str]| {
        let indexer = Indexer::new(settings.clone(), budget).going_on_from(&earlier.vocabulary);
        let documents = (0..).zip(lines.iter().map(|it| passages(it))).collect();
        index(indexer, &documents)
    };
    let (wall, nerve) = ("cell/N wall/N ,/O ", "optic/A nerve/N ,/O ");
    let counts = Counts::new(settings, budget);
    let mut first = text(&counts, &[&wall.repeat(2), nerve]);
    let counts = (counts.update(&mut first, &[0, 1], settings, history)).unwrap();

    let (all, new) = ([wall, nerve].concat().repeat(5), [wall, nerve].concat());
    let mut second = text(&counts, &[&all, &all, &new]);
    let counts = (counts.update(&mut second, &[0, 1, 2], settings, history)).unwrap();
    let mut frequencies = BTreeMap::new();
    let describe = |it: &super::CountedString| (counts.vocabulary.join(it.words), it.frequency());
    (counts.for_each_string(settings, history, describe, |it| frequencies.extend([it]))).unwrap();
    let expected = [("cell wall".into(), 2 + 1), ("optic nerve".into(), 5 + 1)];
    assert_eq!(frequencies, expected.into());
}

#[test]
fn an_empty_word_keeps_its_id() {
    let settings = Preset::Tuned.settings();
    let indexer = || Indexer::new(settings.clone(), &MemoryBudget::new(Default::default()));
    let mut writer = PassageWriter::default();
    let word = |form| Token {
        form,
        label: "N",
        tag: Tag::Noun,
    };
    writer.push_contraction("cell", &[word("cell"), word(" ")], false);
    let documents = &Documents::from([(0, writer.finish())]);
    let counts = Counts::of(
        &mut index(indexer(), documents),
        &settings,
        &Default::default(),
    );
    let earlier = counts.unwrap().vocabulary;
    assert!(earlier.words.iter().any(str::is_empty));
    let again = index(indexer().going_on_from(&earlier), documents);
    assert!(again.vocabulary.words.iter().eq(earlier.words.iter()));
}
