//! Real files of every kind.

use crate::shared;
use crate::support::Sandbox;

#[test]
fn every_tagged_sample_loads_and_yields_its_own_terms() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "run '{}' --preset paper --min-frequency 1 --threshold -1000",
        shared("data/formats/tagged")
    ));
    let loaded = "SELECT split_part(source, '/', -1) COLLATE \"C\", count(*), sum(tokens)
        FROM termbase.documents GROUP BY 1 ORDER BY 1";
    let samples = [
        ("brown-cj01.txt", "1|2189", "radio emission"),
        (
            "conllu-en-mwt-empty-nodes.conllu",
            "2|1032",
            "building material",
        ),
        ("conllu-fr-mwt.conllu", "1|599", "autre chemin"),
        ("geniatagger.out", "1|2761", "neonatal hyperbilirubinemia"),
        ("penn-slash-genia.pos", "1|6508", "ion channels"),
        ("sketchengine-craft.vert", "3|2164", "limb patterning"),
        ("stanford-sample_tagged.txt", "1|249", "fine plumes"),
        ("treetagger-en-gum.vrt", "1|752", "aesthetic appreciation"),
    ];
    assert_eq!(
        sandbox.sql(loaded),
        samples.map(|(file, counts, _)| format!("{file}|{counts}"))
    );
    for (file, _, term) in samples {
        let found = format!(
            "SELECT FROM termbase.term_documents WHERE term = '{term}' AND document LIKE '%{file}%'"
        );
        assert!(!sandbox.sql(&found).is_empty(), "{file}: {term}");
    }
}

#[test]
fn a_gzipped_french_treebank_gives_french_terms() {
    let sandbox = Sandbox::new();
    let file = shared("data/treebanks/french-gsd-dev.conllu.gz");
    let run = format!(
        "run '{file}' --filter 'Noun Adj | Noun Prep Noun' --prepositions de --preset paper --all"
    );
    let terms = sandbox.list(&run, "term");
    for term in ["guerre mondiale", "sahara occidental"] {
        assert!(terms.contains(&term.into()), "{term} is not in {terms:?}");
    }
}

#[test]
fn raw_genia_shares_most_of_its_best_terms_with_the_tagged_files() {
    let sandbox = Sandbox::new();
    let top = |folder: &str| {
        let path = shared(&format!("data/gold/genia/{folder}"));
        sandbox.list(&format!("run '{path}' --preset paper --limit 100"), "term")
    };
    let (raw, tagged) = (top("text"), top("tagged"));
    let common = raw.iter().filter(|term| tagged.contains(term)).count();
    assert!(common >= 85, "{common}");
}
