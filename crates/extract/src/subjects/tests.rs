//! What counts as an occurrence of a subject, on small tagged texts.

use termbase_text::Language;
use termbase_text::testing::passages;

use super::keys::{Key, differ_in_endings};
use super::*;
use crate::{
    CandidateSet, CorpusHistory, Counts, Indexer, MemoryBudget, MemorySize, PassageKey, Preset,
};

fn index(documents: &[impl AsRef<str>], concepts: &[&[&str]]) -> Vec<DocumentSubjects> {
    let settings = Preset::Tuned.settings();
    let mut indexer = Indexer::new(settings.clone(), &MemoryBudget::new(MemorySize::default()));
    for (text, document) in documents.iter().zip(0..) {
        let keys = (0..).map(|number| PassageKey { document, number });
        indexer
            .add(&Vec::from_iter(keys.zip(passages(text.as_ref()))))
            .unwrap();
    }
    let concept = |(designations, key): (&&[&str], i64)| Concept {
        key,
        designations: designations.iter().map(|&it| it.into()).collect(),
        description: String::new(),
    };
    let terminology = Terminology {
        concepts: concepts.iter().zip(1..).map(concept).collect(),
        rejected: Vec::new(),
    };
    let (mut text, history) = (indexer.finish().unwrap(), CorpusHistory::default());
    let counts = Counts::of(&mut text, &settings, &history).unwrap();
    let candidates = CandidateSet::new(&counts, &settings, &history).unwrap();
    candidates.subjects(&text, &settings, &terminology).unwrap()
}

/// How often each document has the first concept.
fn frequencies(documents: &[&str], concepts: &[&[&str]]) -> Vec<u32> {
    let of = |it: DocumentSubjects| {
        it.subjects
            .iter()
            .filter(|it| it.concept == Some(1))
            .map(|it| it.frequency)
            .sum()
    };
    index(documents, concepts).into_iter().map(of).collect()
}

#[test]
fn spellings_share_a_key_but_a_short_acronym_is_not_a_word() {
    let key = |text| Key::of_text(text, Language::english());
    assert_eq!(key("T-cells"), key("t cell"));
    assert_eq!(key("planes of sections"), key("Plane of section"));
    assert_eq!(key("LTRs"), key("LTR"));
    assert_ne!(key("arms control"), key("arm control"));
    assert_ne!(key("WHO"), key("who"));
}

#[test]
fn full_forms_are_alike_only_if_their_stems_and_numbers_are() {
    assert!(differ_in_endings("forced swim test", "Force-swimming test"));
    assert!(!differ_in_endings("forced swim test", "forced swim task"));
    assert!(!differ_in_endings("interferon", "interleukin"));
    assert!(!differ_in_endings("caspase3", "caspase8"));
}

#[test]
fn a_designation_counts_whatever_its_tags_but_never_across_words_or_sentences() {
    let texts = [
        "mergers/N and/O acquisitions/V grew/V",
        "mergers/N and/O\nacquisitions/N",
    ];
    assert_eq!(
        frequencies(&texts, &[&["mergers and acquisitions"]]),
        [1, 0]
    );
    assert_eq!(
        frequencies(
            &["in/P formation/N", "information/N"],
            &[&["information"], &["in vitro"]]
        ),
        [0, 1]
    );
    assert_eq!(
        frequencies(
            &["these/O lead/V to/P it/O", "lead/N pipes/N"],
            &[&["lead"]]
        ),
        [0, 1]
    );
    assert_eq!(
        frequencies(&["the/O WHO/N says/V", "he/O who/O says/V"], &[&["WHO"]]),
        [1, 0]
    );
}

#[test]
fn a_document_s_own_definition_overrules_the_terminology() {
    let texts = ["the/O fluid/N shear/N tension/N (/O FST/N )/O rose/V as/P FST/N does/V"];
    assert_eq!(frequencies(&texts, &[&["forced swim test", "FST"]]), [0]);
    assert_eq!(frequencies(&texts, &[&["fluid shear tension"]]), [2]);
    // A concept that is known only by its acronym means what the corpus says it does.
    assert_eq!(frequencies(&texts, &[&["FST"]]), [2]);
    let reversed = ["the/O FST/N (/O fluid/N shear/N tension/N )/O rose/V as/P FST/N does/V"];
    assert_eq!(frequencies(&reversed, &[&["fluid shear tension"]]), [2]);
}

#[test]
fn random_texts_give_the_same_subjects_on_any_number_of_threads() {
    const PHRASES: &str = "cell/N|cells/N|wall/N|basal/A|of/P|the/O|,/O|\n|gène/N|CW/N|BC/N|(/O|)/O|binds/V|\
        cell/N wall/N (/O CW/N )/O|coated/D wire/N (/O CW/N )/O|BC/N (/O basal/A cell/N )/O";
    let phrases = Vec::from_iter(PHRASES.split('|'));
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = |_| {
            Vec::from_iter((0..random.usize(..40)).map(|_| *random.choice(&phrases).unwrap()))
                .join(" ")
        };
        let documents = Vec::from_iter((0..12).map(&mut text));
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap();
            pool.install(|| {
                index(
                    &documents,
                    &[&["wall", "BC"], &["wall", "gène"], &["cell wall"]],
                )
            })
        };
        let one = on(1);
        assert_eq!(one, on(4), "seed {seed}");
        for document in one {
            assert!(document.subjects.is_sorted_by(|a, b| a.weight >= b.weight));
            assert!(
                document.subjects.iter().all(|it| it.frequency > 0),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn of_two_marks_that_overlap_the_longer_or_the_preferred_stays() {
    let passage = passages("Basal/A cell/N carcinomas/N and/O a/O cell/N").remove(0);
    let marker = Marker::new(
        [("cell", 0), ("basal cell carcinoma", 1)].into_iter(),
        Language::english(),
    );
    let marked = |preferred| {
        Vec::from_iter(
            marker
                .marks(&passage, preferred)
                .unwrap()
                .into_iter()
                .map(|it| &passage.text[it.span]),
        )
    };
    assert_eq!(marked(None), ["Basal cell carcinomas", "cell"]);
    assert_eq!(marked(Some(0)), ["cell", "cell"]);
}
