//! What a thesaurus really lacks, and where it belongs.

use serde_json::json;

use crate::support::browser::{Browser, ENTER};
use crate::support::release::Release;
use crate::support::site::Site;
use crate::support::{Sandbox, sentences};

const MTREES: &str = "\
Behavior;F01\nDepression;F01.145\nAggression;F01.146
Evoked Potentials;G07\nCortical Spreading Depression;G07.265\nEvoked Potentials, Visual;G07.266
Eye Diseases;C11\nRetinal Diseases;C11.768\nRetinal Artery Occlusion;C11.768.400
Retinal Detachment;C11.768.648\nCorneal Diseases;C11.204\nCorneal Ulcer;C11.204.564
";

/// A corpus without documents.
fn only_mesh() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("eyes")).unwrap();
    sandbox.ok("ingest eyes");
    sandbox.write("mesh.bin", MTREES);
    sandbox.ok("thesaurus load mesh.bin");
    sandbox
}

fn ranked() -> Sandbox {
    let sandbox = only_mesh();
    let phrases = [
        (6, "A/DT retinal/JJ vein/NN occlusion/NN"),
        (5, "The/DT spreading/JJ depression/NN"),
        (
            4,
            "A/DT hypopyon/NN sign/NN follows/VBZ a/DT corneal/JJ ulcer/NN",
        ),
        (4, "Two/CD corneal/JJ ulcers/NNS"),
    ];
    sandbox.write("eyes/a.pos", sentences(&phrases));
    sandbox.ok("refresh");
    sandbox
}

fn matches(sandbox: &Sandbox, term: &str) -> Vec<String> {
    sandbox.sql(&format!(
        "SELECT label, kind, in_thesaurus FROM termbase.thesaurus_matches
         JOIN termbase.terms USING (corpus, term_id, term) WHERE term = '{term}' ORDER BY 1"
    ))
}

const LINKS: &str = "SELECT relation, target FROM termbase.concept_links ORDER BY 1, 2";

#[test]
fn a_term_matches_through_its_acronyms_and_inversions_unless_they_mislead() {
    let sandbox = Sandbox::new();
    let defined = [
        "polymerase/NN chain/NN reaction/NN (/( PCR/NN )/)",
        "forced/JJ swim/NN test/NN (/( FST/NN )/)",
        "optic/JJ nerve/NN head/NN (/( ONH/NN )/)",
        "chloramphenicol/NN acetyl/NN transferase/NN (/( CAT/NN )/)",
        "multiple/JJ sclerosis/NN (/( MS/NN )/)",
        "mass/NN spectrometry/NN (/( MS/NN )/)",
        "ONH/NN drusen/NN",
        "MS/NN lesion/NN",
        "cancer/NN of/IN lung/NN",
        "acute/JJ leukemias/NNS",
    ];
    sandbox.write("a.pos", sentences(&defined.map(|it| (4, it))));
    sandbox.ok("run a.pos");
    let labels = "PCR\tT.1\nFollistatin\tT.2\nFST\tT.2\nOptic Nerve Head\tT.3\nCats\tT.4
        Multiple Sclerosis Lesion\tT.5\nOptic Nerve Head Drusen\tT.6\nLung Cancer\tT.7\nLeukemia, Acute\tT.8\n";
    // A small thesaurus is read whole, and a large one is looked up. In that, the two labels of
    // T.2 lie in different blocks.
    for filler in [0, 2_046] {
        let filler = String::from_iter((0..filler).map(|n| format!("label {n}\tU.{n}\n")));
        sandbox.write("net.tsv", filler + labels);
        sandbox.ok("thesaurus load net.tsv");
        sandbox.ok("refresh");
        for (term, expected) in [
            ("polymerase chain reaction", "PCR|acronym|t"),
            ("ONH drusen", "Optic Nerve Head Drusen|full form|t"),
            ("cancer of lung", "Lung Cancer|inversion|t"),
            ("acute leukemias", "Leukemia, Acute|inversion|t"),
        ] {
            assert_eq!(matches(&sandbox, term), [expected], "{term}");
        }
        let lacking = sandbox.list("terms --not-in-thesaurus --all", "term");
        for term in ["forced swim test", "MS lesion"] {
            assert!(lacking.contains(&term.into()), "{term}");
        }
    }
    let placed = sandbox.list("thesaurus place ONH --limit 1", "relation concept");
    assert_eq!(placed, ["exact_match|T.3"]);
    for acronym in ["FST", "CAT"] {
        let relations = sandbox.list(&format!("thesaurus place {acronym}"), "relation");
        assert!(!relations.contains(&"exact_match".into()), "{acronym}");
    }
    sandbox.ok("refresh --min-words 1");
    assert_eq!(matches(&sandbox, "ONH"), ["Optic Nerve Head|full form|t"]);
    let lacking = sandbox.list("terms --not-in-thesaurus --all", "term");
    for acronym in ["FST", "CAT", "MS"] {
        assert!(lacking.contains(&acronym.into()), "{acronym}");
    }
}

#[test]
fn under_paper_a_variant_is_in_the_thesaurus_but_adds_nothing_to_a_score() {
    let sandbox = Sandbox::new();
    let phrases = [
        (
            4,
            "corneal/JJ ulcers/NNS follow/VBP retinal/JJ detachment/NN",
        ),
        (2, "in/IN retinal/JJ detachment/NN"),
    ];
    sandbox.write("a.pos", sentences(&phrases));
    sandbox.ok("run a.pos --preset paper");
    sandbox.write("mesh.bin", MTREES);
    sandbox.ok("thesaurus load mesh.bin");
    sandbox.ok("refresh");
    assert_eq!(
        matches(&sandbox, "corneal ulcers"),
        ["Corneal Ulcer|variant|t"]
    );
    assert_eq!(
        sandbox.list("terms --match ulcers", "terminological semantic"),
        ["4|0.000000"]
    );
}

#[test]
fn any_string_is_placed_without_documents_or_a_refresh() {
    let sandbox = only_mesh();
    let place = |term: &str| sandbox.list(&format!("thesaurus place '{term}'"), "relation concept");
    assert_eq!(place("retinal vein occlusion")[0], "broad_match|C11.768");
    assert_eq!(place("visual evoked potential")[0], "exact_match|G07.266");
    assert_eq!(place("%"), [""; 0]);
    let two = sandbox.list(
        "thesaurus place 'corneal scar' retinitis --limit 2",
        "term number thesaurus",
    );
    assert_eq!(
        two,
        [
            "corneal scar|1|mesh",
            "corneal scar|2|mesh",
            "retinitis|1|mesh",
            "retinitis|2|mesh"
        ]
    );
    sandbox
        .run("thesaurus place ' '")
        .says(1, "cannot be empty");
    sandbox
        .run("thesaurus place eye --thesaurus mash")
        .says(1, "did you mean \"mesh\"?");
    sandbox.ok("thesaurus remove mesh");
    sandbox
        .run("thesaurus place eye")
        .says(1, "has no thesaurus");
    assert_eq!(
        sandbox.sql("SELECT count(*) FROM termbase_data.placement_block"),
        ["0"]
    );
}

#[test]
fn a_shared_head_is_a_near_match_and_no_parent() {
    let sandbox = ranked();
    assert_eq!(
        matches(&sandbox, "spreading depression"),
        ["Depression|head|f"]
    );
    assert!(
        sandbox
            .ok("explain spreading depression")
            .contains("its head only, which is a near match")
    );
    let placed = sandbox.list(
        "thesaurus place 'spreading depression' --limit 20",
        "label relation",
    );
    let at = |row: &str| placed.iter().position(|it| it == row).expect(row);
    assert!(at("Cortical Spreading Depression|close_match") < at("Depression|near"));
    let take = format!(
        "thesaurus place 'spreading depression' --take {}",
        at("Depression|near") + 1
    );
    sandbox.run(&take).says(1, "only a near match");
}

#[test]
fn the_terms_around_a_term_vote_for_their_branch() {
    let sandbox = ranked();
    sandbox.ok("refresh --context-term-share 1");
    let cornea = |flags: &str| {
        let rows = sandbox.json(&format!(
            "thesaurus place 'hypopyon sign' --limit 20 {flags}"
        ));
        let row = rows
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["concept"] == "C11.204");
        row.map_or((0.0, String::new()), |it| {
            (it["score"].as_f64().unwrap(), it["reason"].to_string())
        })
    };
    let (alone, with_context) = (cornea("--no-context"), cornea(""));
    assert!(with_context.0 > alone.0);
    assert!(
        with_context.1.contains("occurs with \\\"corneal ulcer"),
        "{with_context:?}"
    );
}

#[test]
fn taking_a_suggestion_stores_a_link_that_skos_exports_and_undo_removes() {
    let sandbox = ranked();
    let take = "thesaurus place 'retinal vein occlusion' --take 1";
    let uri = "http://id.nlm.nih.gov/mesh/C11.768";
    for (flag, property) in [
        ("", "broadMatch"),
        ("--as close", "closeMatch"),
        ("--as exact", "exactMatch"),
    ] {
        let taken = sandbox.run(&format!("{take} {flag}")).says(0, "Linked");
        taken.says(0, "entries undo --change ");
        let skos = sandbox.ok("export - --to skos");
        assert!(skos.contains(&format!("skos:{property} <{uri}>")), "{skos}");
        assert_eq!(sandbox.sql(LINKS).len(), 1);
    }
    sandbox
        .run(&format!("{take} --as exact"))
        .says(0, "has that link already");
    sandbox.ok("entries undo 'retinal vein occlusion'");
    assert_eq!(sandbox.sql(LINKS), [format!("close_match|{uri}")]);
    sandbox
        .run("thesaurus place a b --take 1")
        .says(2, "exactly one TERM");
    sandbox
        .run("thesaurus place eye --take 99")
        .says(1, "no suggestion 99");
}

#[test]
fn a_word_list_is_linked_to_once_it_has_a_base() {
    let sandbox = only_mesh();
    sandbox.write("house.txt", "root rot\nleaf spot\n");
    sandbox.ok("thesaurus load house.txt");
    let take = "thesaurus place 'root rots' --thesaurus house --take 1";
    sandbox.run(take).says(1, "--base");
    sandbox.ok("thesaurus load house.txt --base https://example.org/house/");
    sandbox.ok(take);
    assert_eq!(
        sandbox.sql(LINKS),
        ["exact_match|https://example.org/house/root%20rot"]
    );
}

#[test]
fn descriptors_and_supplementary_records_load_as_one_thesaurus() {
    let sandbox = only_mesh();
    sandbox.write(
        "desc.xml",
        "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D900001</DescriptorUI>
         <DescriptorName><String>Plant Diseases</String></DescriptorName>
         <TreeNumberList><TreeNumber>G15.610</TreeNumber></TreeNumberList></DescriptorRecord></DescriptorRecordSet>",
    );
    sandbox.write(
        "supp.xml",
        "<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C900002</SupplementalRecordUI>
         <SupplementalRecordName><String>Texas root rot</String></SupplementalRecordName>
         <HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D900001</DescriptorUI>
         </DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList></SupplementalRecord></SupplementalRecordSet>",
    );
    sandbox
        .run("thesaurus load supp.xml desc.xml")
        .says(0, "2 concepts as \"mesh\"");
    assert_eq!(
        sandbox.list("thesaurus place 'black root rot' --limit 1", "relation uri"),
        ["broad_match|http://id.nlm.nih.gov/mesh/D900001"]
    );
    sandbox
        .run("thesaurus load desc.xml mesh.bin")
        .says(1, "mesh.bin: is not MeSH's descriptors");
}

#[test]
fn a_terminology_serves_as_a_thesaurus_and_stays_current() {
    let sandbox = ranked();
    sandbox.ok("thesaurus remove mesh");
    sandbox.write(
        "house.csv",
        "term,broader\nvascular disease,\nretinal artery occlusion,vascular disease\n",
    );
    sandbox.ok("import house.csv --terminology house");
    sandbox.ok("thesaurus load --terminology house");
    sandbox.ok("refresh");
    assert_eq!(matches(&sandbox, "hypopyon sign"), [""; 0]);
    let placed = sandbox.list(
        "thesaurus place 'retinal vein occlusion' --limit 1",
        "label relation",
    );
    assert_eq!(placed, ["vascular disease|broad_match"]);

    sandbox.ok("entries add 'Hypopyon Signs' --terminology house");
    sandbox.run("refresh").says(0, "published");
    assert_eq!(
        matches(&sandbox, "hypopyon sign"),
        ["Hypopyon Signs|variant|t"]
    );
    sandbox.ok("entries set 'Hypopyon Signs' --definition Pus. --terminology house");
    sandbox.run("refresh").says(0, "nothing changed");
    sandbox.ok("terminologies drop house --yes");
    let refresh = sandbox.run("refresh").says(0, "its last copy is used");
    refresh.says(0, "`termbase thesaurus remove house`");
}

#[test]
fn a_thesaurus_follows_its_terminologys_concepts_into_another() {
    let sandbox = ranked();
    sandbox.ok("entries add 'corneal ulcer'");
    sandbox.ok("thesaurus load --terminology eyes");
    sandbox.ok("terminologies attach clinic");
    sandbox.ok("entries add 'hypopyon sign'");
    sandbox.ok("refresh");
    assert_eq!(
        matches(&sandbox, "hypopyon sign"),
        ["hypopyon sign|label|t"]
    );
    let source = "SELECT source, labels FROM termbase.thesauri WHERE thesaurus = 'eyes'";
    assert_eq!(sandbox.sql(source), ["clinic|2"]);
}

#[test]
fn a_terminology_without_terms_in_the_language_loads_with_a_warning() {
    let sandbox = only_mesh();
    sandbox
        .run("thesaurus load --terminology eyes")
        .says(0, "no term in the corpus's language");
}

#[test]
fn a_small_thesaurus_on_another_subject_comes_last() {
    let sandbox = ranked();
    let place = |term: &str| {
        let command = format!("thesaurus place '{term}' --limit 2");
        sandbox.list(&command, "thesaurus relation label")
    };
    let terms = ["corneal ulcer", "retinal vein occlusion"];
    let alone = terms.map(place);
    sandbox.write(
        "house.txt",
        "annual report
root rot
",
    );
    sandbox.ok("thesaurus load house.txt");
    assert_eq!(terms.map(place), alone);
    for term in ["corneal ulcer", "annual report"] {
        let rows = sandbox.json(&format!("thesaurus place '{term}' --thesaurus house"));
        for row in rows.as_array().unwrap() {
            let is_exact = row["label"] == term;
            assert_eq!(row["score"].as_f64().unwrap() > 0.01, is_exact, "{row}");
        }
    }
    sandbox.ok("refresh");
    let best =
        "SELECT DISTINCT ON (thesaurus) thesaurus, score > 0.01 FROM termbase.thesaurus_suggestions
                WHERE term = 'retinal vein occlusion' ORDER BY thesaurus, score DESC";
    assert_eq!(sandbox.sql(best), ["house|f", "mesh|t"]);
}

#[test]
fn the_concepts_under_an_exact_match_are_not_suggested() {
    let sandbox = only_mesh();
    let place =
        |term: &str| sandbox.list(&format!("thesaurus place '{term}' --limit 50"), "concept");
    let placed = place("retinal diseases");
    assert_eq!(placed[..2], ["C11.768", "C11"]);
    assert!(!placed.iter().any(|it| it.starts_with("C11.768.")));
    sandbox.write(
        "brain.obo",
        "[Term]\nid: X:1\nname: cortex\n\n[Term]\nid: X:2\nname: frontal cortex\nis_a: X:1\n\n\
         [Term]\nid: X:3\nname: prefrontal cortex\nis_a: X:2\n",
    );
    sandbox.ok("thesaurus load brain.obo --name mesh");
    assert_eq!(place("cortex"), ["X:1"]);
}

#[test]
fn the_page_offers_no_link_for_a_rejected_term() {
    let sandbox = ranked();
    sandbox.ok("verdict reject 'corneal ulcer'");
    let site = Site::start(&sandbox, "--reviewer retina");
    site.get("place?term=retinal+vein+occlusion")
        .says(200, "Link as broader");
    for term in ["corneal+ulcer", "Corneal+ulcers"] {
        let page = site.get(&format!("place?term={term}"));
        assert!(!page.says(200, "cannot be linked").body.contains("Link as"));
    }
}

#[test]
fn a_place_in_the_corpuss_own_terminology_is_a_broader_link() {
    let sandbox = ranked();
    sandbox.ok("thesaurus load --terminology eyes");
    sandbox.write(
        "own.csv",
        "concept,term,broader\nv,vascular disease,\nr,retinal artery occlusion,vascular disease\n",
    );
    sandbox.ok("import own.csv");
    sandbox.ok("thesaurus place 'retinal vein occlusion' --thesaurus eyes --take 1");
    assert_eq!(sandbox.sql(LINKS), ["broader|v", "broader|v"]);
}

#[test]
fn a_reader_sees_the_suggestions_for_the_best_gaps_which_each_refresh_updates() {
    let sandbox = ranked();
    sandbox.ok("db user add gaps_reader --role reader");
    let mut session = sandbox.session();
    session.sql("SET SESSION AUTHORIZATION gaps_reader");
    let mut best = |term: &str| {
        session.sql(&format!(
            "SELECT relation, label FROM termbase.thesaurus_suggestions WHERE term = '{term}' AND number = 1"
        ))
    };
    assert_eq!(
        best("retinal vein occlusion"),
        ["broad_match|Retinal Diseases"]
    );
    assert_eq!(best("corneal ulcer"), [""; 0]);
    sandbox.ok("verdict reject 'retinal vein occlusion'");
    sandbox.ok("refresh");
    assert_eq!(best("retinal vein occlusion"), [""; 0]);
    sandbox.ok("corpora drop eyes --yes");
    assert_eq!(
        sandbox.sql("SELECT count(*) FROM termbase_data.placement"),
        ["0"]
    );
}

#[test]
fn a_thesaurus_that_a_release_stored_is_indexed_on_its_first_use() {
    let sandbox = Sandbox::plain();
    Release::first().load_database(&sandbox);
    sandbox.ok("db migrate");
    let listed = || sandbox.ok("thesaurus list --corpus bees --output json");
    let before = listed();
    let placed = sandbox.list(
        "thesaurus place 'queen cells' --corpus bees --limit 1",
        "relation concept",
    );
    assert_eq!(placed, ["exact_match|B.1.1"]);
    assert_eq!(listed(), before);
    let in_old_rows = "SELECT DISTINCT name FROM termbase_data.label
        JOIN termbase_data.thesaurus USING (thesaurus_id)";
    assert_eq!(sandbox.sql(in_old_rows), ["machines"]);
}

#[test]
fn the_pages_list_the_gaps_and_keep_a_label_as_text() {
    let sandbox = ranked();
    sandbox.write(
        "odd.txt",
        "<b>spreading</b> depressions\nleaf\nroot\nstem\nbud\nseed\n",
    );
    sandbox.ok("thesaurus load odd.txt --format list");
    let site = Site::start(&sandbox, "--reviewer retina");
    let gaps = site
        .get("gaps")
        .says(200, "The thesauri have changed")
        .says(200, "retinal vein occlusion");
    let gaps = gaps.says(200, "Near match, by its head only: Depression");
    assert!(
        !gaps
            .says(200, "Possible parent: Retinal Diseases")
            .body
            .contains(">corneal ulcer<")
    );
    let page = site
        .get("place?term=spreading+depression")
        .says(200, "no URI");
    assert!(!page.body.contains("<b>spreading"));
    site.get("term?term=spreading+depression")
        .says(200, "No thesaurus has this term");
    let gone = json!({"term": "eye", "thesaurus": "mesh", "concept": "Z01", "kind": "broad"});
    site.post("place", &gone).says(409, "load this page again");
}

#[test]
#[ignore = "needs Chromium"]
fn in_browser_a_gap_is_placed_and_linked() {
    let sandbox = ranked();
    let site = Site::start(&sandbox, "--reviewer retina");
    let browser = Browser::phone(&site.url("gaps"), 360);
    browser.click("td a[href$='retinal+vein+occlusion']");
    browser.sees_part(".placement h2", "Retinal Diseases");
    browser.click(".placement button[value=broad]");
    browser.sees_part(".placement h2", "linked as broad match");
    assert_eq!(
        sandbox.sql(LINKS),
        ["broad_match|http://id.nlm.nih.gov/mesh/C11.768"]
    );
    browser.fill(".filters [name=term]", &format!("corneal scar{ENTER}"));
    browser.sees_part("h1", "corneal scar");
    browser.go(&site.url("gaps"));
    browser.sees("tbody .badge", &["linked"]);
}
