//! Real thesauri, each with a similarity that was worked out from its own hierarchy by listing
//! every path.

use crate::shared;
use crate::support::{Sandbox, sentences};

#[test]
fn every_sample_loads_with_its_own_similarities() {
    for (file, labels, one, other, similarity) in [
        (
            "mtrees2015.bin",
            65_455,
            "basal cell carcinoma",
            "squamous cell carcinoma",
            5.0 / 6.0,
        ),
        (
            "umls-sample",
            5_280,
            "thienopyridine derivatives",
            "biologic factor",
            6.0 / 7.0,
        ),
        (
            "CL.obo",
            3_763,
            "oxidative muscle fiber",
            "myometrial cell",
            5.0 / 9.0,
        ),
        (
            "DO_cancer_slim.obo",
            1_940,
            "thyroid carcinoma",
            "papillary thyroid carcinoma",
            2.0 / 3.0,
        ),
        (
            "physh_skos_compat.ttl",
            4_533,
            "elemental metals",
            "energy materials",
            4.0 / 9.0,
        ),
        (
            "UAT.rdf",
            4_133,
            "cometary globules",
            "high velocity clouds",
            4.0 / 7.0,
        ),
    ] {
        let sandbox = Sandbox::new();
        let nouns = |term: &str| term.replace(' ', "/NN ") + "/NN";
        sandbox.write(
            "a.pos",
            sentences(&[(3, &format!("{} and/CC {}", nouns(one), nouns(other)))]),
        );
        sandbox.ok("ingest a.pos");
        sandbox.ok(&format!(
            "thesaurus load '{}'",
            shared(&format!("data/thesauri/{file}"))
        ));
        sandbox.ok("refresh --preset paper --threshold -1 --context-term-share 1");
        assert_eq!(
            sandbox.list("thesaurus list", "labels"),
            [labels.to_string()],
            "{file}"
        );
        let found = sandbox.sql(&format!(
            "SELECT similarity FROM termbase.context_terms WHERE term = '{one}' AND context_term = '{other}'"
        ));
        assert!(
            (found[0].parse::<f64>().unwrap() - similarity).abs() < 1e-12,
            "{file}: {found:?}"
        );
    }
}
