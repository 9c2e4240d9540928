//! Corpora in other languages than English. The texts are made up.

use crate::support::{Sandbox, project, sentences};

const FRENCH: &str = "Une personne morale est un groupement qui a des droits et des obligations. \
    Les personnes morales déclarent tout conflit d’intérêts à l'autorité compétente. Le conflit \
    d'intérêts nuit à la confiance du public. Les personnes morales de droit privé paient une amende. \
    Le Conseil national de surveillance (CNS) mesure la confiance du public chaque année.";
const GERMAN: &str = "Die erneuerbare Energie ist für die Umwelt gut. Mit den erneuerbaren Energien sinken \
    die Kosten, und ihr Anteil steigt in jedem Jahr. Das Rotorblatt ist sehr \
    lang. An der Rotorblattspitze entsteht der meiste Lärm, wenn sich die Rotorblätter schnell drehen.";
const ENGLISH: &str = "The rotor blade of a wind turbine is very long, and most of the noise comes from \
    its tip when the wind is strong. Engineers have tried many shapes to make the blades quieter.";
const SWEDISH: &str = "Ett vindkraftverk omvandlar vindens rörelseenergi till elektrisk energi. Under de \
    senaste åren har många nya verk byggts längs kusten, och de ger nu en stor del av landets el.";

fn terms(sandbox: &Sandbox, corpus: &str) -> Vec<String> {
    sandbox.list(&format!("terms --all --corpus {corpus}"), "term frequency")
}

#[track_caller]
fn assert_has(rows: &[String], wanted: &[&str]) {
    for row in wanted {
        assert!(rows.iter().any(|it| it == row), "{row} is not in {rows:?}");
    }
}

#[test]
fn french_is_detected_and_has_all_that_english_has() {
    let sandbox = Sandbox::new();
    sandbox.write("droit/a.txt", FRENCH);
    sandbox
        .run("run droit")
        .says(0, "the documents are in French");
    assert_has(
        &terms(&sandbox, "droit"),
        &[
            "personne morale|3",
            "conflit d'intérêts|2",
            "confiance du public|2",
            "amende|1",
        ],
    );
    assert_eq!(sandbox.sql("SELECT c.language, d.language, t.language FROM termbase.corpora c, termbase.documents d, termbase.terminologies t"), ["fr|fr|fr"]);
    assert_has(
        &sandbox.list("variants 'personnes morales'", "variant kind"),
        &["personnes morales|inflection"],
    );
    assert_has(
        &sandbox.list("variants 'Conseil national de surveillance'", "kind"),
        &["acronym"],
    );
    let explained = sandbox.ok("explain 'conflits d’intérêt'");
    assert!(
        explained.contains("conflit d'intérêts: rank"),
        "{explained}"
    );
    assert_has(
        &sandbox.sql("SELECT term FROM termbase.search('droit', 'conflit d''interets')"),
        &["conflit d'intérêts"],
    );

    sandbox.write(
        "net.ttl",
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <urn:a> a s:Concept; s:prefLabel \"Personnes morales\"@fr, \"Legal persons\"@en .
        <urn:b> a s:Concept; s:prefLabel \"conflit\"@fr, \"conflict\"@en .",
    );
    sandbox.ok("thesaurus load net.ttl");
    sandbox.ok("refresh");
    let matches = sandbox.sql("SELECT term, label, exact FROM termbase.thesaurus_matches");
    assert_has(
        &matches,
        &[
            "personne morale|Personnes morales|t",
            "conflit d'intérêts|conflit|f",
        ],
    );

    sandbox.ok("entries add 'personne morale' --synonym 'être fictif (deprecated)'");
    assert_has(
        &sandbox.list("entries suggest 'personne morale'", "field suggestion"),
        &[
            "definition|un groupement qui a des droits et des obligations",
            "broader|groupement",
        ],
    );
    sandbox.write("draft.txt", "Les êtres fictifs paient.");
    let checked = sandbox.run("check draft.txt").says(4, "");
    assert!(checked.stdout.contains("deprecated personne morale"));
    // Detection has stated the language, so an export leaves it alone.
    assert!(
        sandbox
            .ok("export --to skos --language de -")
            .contains("\"personne morale\"@fr")
    );

    sandbox.ok("refresh --preset paper --min-frequency 2");
    assert_has(
        &sandbox.list("terms --all", "term c_value"),
        &["personnes morales|2.000000", "conflit d'intérêts|2.000000"],
    );
}

#[test]
fn german_terms_have_their_dictionary_form_and_nest_in_compounds() {
    let sandbox = Sandbox::new();
    sandbox.write("wind/a.txt", GERMAN);
    sandbox.run("run wind").says(0, "German");
    assert_has(
        &terms(&sandbox, "wind"),
        &[
            "erneuerbare Energie|2",
            "Rotorblatt|3",
            "Rotorblattspitze|1",
        ],
    );
    assert_has(
        &sandbox.sql("SELECT term, container FROM termbase.nesting"),
        &["Rotorblatt|Rotorblattspitze"],
    );
    assert_eq!(
        sandbox.sql("SELECT occurrence FROM termbase.concordance('wind', 'Rotorblatt')"),
        ["Rotorblatt", "Rotorblattspitze", "Rotorblätter"]
    );
}

#[test]
fn each_language_finds_its_phrases() {
    let sandbox = Sandbox::new();
    for (tag, text, term) in [
        (
            "es",
            "La energía renovable es barata. Usamos las energías renovables.",
            "energía renovable|2",
        ),
        (
            "pt",
            "A ligação simbólica é curta. Criamos duas ligações simbólicas.",
            "ligação simbólica|2",
        ),
        (
            "it",
            "La qualità dell'acqua è buona. Misuriamo la qualità dell’acqua.",
            "qualità dell'acqua|2",
        ),
        (
            "nl",
            "Het nominale vermogen is hoog. Hij meet een nominaal vermogen.",
            "nominaal vermogen|2",
        ),
    ] {
        sandbox.write(&format!("{tag}/a.txt"), text);
        sandbox.ok(&format!("run {tag} --language {tag}"));
        assert_has(&terms(&sandbox, tag), &[term]);
    }
    assert_eq!(sandbox.list("languages", "language").len(), 7);
    assert!(sandbox.ok("languages").contains("Portuguese"));
    sandbox.write("fr.txt", FRENCH);
    assert!(
        sandbox
            .ok("tag fr.txt")
            .contains("conflit/NN d’/IN intérêts/NNS")
    );
}

#[test]
fn other_languages_are_left_out_with_the_command_that_ranks_them() {
    let sandbox = Sandbox::new();
    let second = FRENCH.replace("amende", "taxe");
    for (name, text) in [
        ("a", FRENCH),
        ("b", &second),
        ("de", GERMAN),
        ("sv", SWEDISH),
        ("short", "Rotor blade"),
    ] {
        sandbox.write(&format!("mixed/{name}.txt"), text);
    }
    sandbox.write("mixed/tagged.pos", ENGLISH.replace(' ', "/NN ") + "/NN");
    let outcome = sandbox.run("run mixed");
    let outcome = outcome
        .says(0, "left out 1 document in German")
        .says(0, "1 document in Swedish");
    assert_eq!(sandbox.list("documents", "document").len(), 4);
    let command = outcome
        .stderr
        .split('`')
        .find_map(|it| it.strip_prefix("termbase "))
        .unwrap();
    sandbox.ok(command);
    assert_has(&terms(&sandbox, "mixed-de"), &["Rotorblatt|3"]);
}

#[test]
fn a_language_that_is_lacking_is_refused_unless_one_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("sv/a.txt", SWEDISH);
    sandbox
        .run("run sv")
        .says(1, "the documents are in Swedish");
    sandbox.run("run sv --language sv").says(2, "French (fr)");
    assert_eq!(sandbox.sql("SELECT corpus FROM termbase.corpora"), [""; 0]);
}

#[test]
fn marked_fields_go_to_the_corpus_of_their_language() {
    let sandbox = Sandbox::new();
    let files = project("tests/data/languages");
    let found = |tag: &str| {
        sandbox.ok(&format!(
            "run '{}' --language {tag} --corpus {tag}",
            files.display()
        ));
        terms(&sandbox, tag).join("; ")
    };
    let [english, german, spanish] = ["en", "de", "es"].map(found);
    assert!(
        english.contains("grain yield") && english.contains("soil moisture"),
        "{english}"
    );
    assert!(
        !english.contains("hoja") && !english.contains("Gerste"),
        "{english}"
    );
    assert!(
        german.contains("Wurzelfäule") && !german.contains("barley"),
        "{german}"
    );
    assert!(
        spanish.contains("humedad del suelo") && spanish.contains("rendimiento del trigo"),
        "{spanish}"
    );
}

#[test]
fn a_corpus_with_no_stated_language_keeps_all_its_documents_until_it_is_given_one() {
    let sandbox = Sandbox::new();
    sandbox.write("old/short.txt", "Rotor blade");
    sandbox.ok("run old");
    sandbox.write("old/fr.txt", FRENCH);
    sandbox.ok("refresh");
    assert_eq!(sandbox.list("documents", "language"), ["en", "en"]);
    sandbox.ok("refresh --language fr");
    assert_has(&terms(&sandbox, "old"), &["personne morale|3"]);
}

#[test]
fn a_language_of_ones_own_is_trained_and_kept_with_its_corpus() {
    let sandbox = Sandbox::new();
    let description = sandbox
        .ok("languages show es")
        .replace("\"es\"", "\"ca\"")
        .replace("Spanish", "Catalan");
    sandbox.write("catalan/language.toml", &description);
    let sentence = |words: [&str; 5]| {
        let tags = ["DET", "NOUN", "ADJ", "VERB", "PUNCT"];
        let rows = (0..5).map(|at| {
            format!(
                "{}\t{}\t_\t{}\t_\t_\t_\t_\t_\t_\n",
                at + 1,
                words[at],
                tags[at]
            )
        });
        String::from_iter(rows) + "\n"
    };
    let treebank = sentence(["el", "motor", "nou", "funciona", "."])
        + &sentence(["els", "motors", "nous", "funcionen", "."]);
    sandbox.write("ca.conllu", treebank.repeat(20));
    sandbox.ok("languages train catalan ca.conllu");
    sandbox.write(
        "docs/a.txt",
        "El motor nou funciona. Els motors nous funcionen.",
    );
    sandbox.ok("run docs --language catalan/");

    sandbox.write(
        "catalan/language.toml",
        description.replace("head =", "haed ="),
    );
    sandbox.run("run docs --language catalan/").says(1, "haed");
    std::fs::remove_dir_all(sandbox.path("catalan")).unwrap();
    sandbox.run("refresh").says(0, "nothing changed");
    assert!(
        sandbox
            .ok("explain 'motor-nou'")
            .contains("motor nou: rank")
    );
    sandbox.ok("verdict accept 'motor nou'");
    assert_eq!(sandbox.list("entries", "term language"), ["motor nou|ca"]);
}

#[test]
fn english_labels_are_spelt_as_the_text_spells_them_and_accents_are_variants() {
    let sandbox = Sandbox::new();
    let cases = "A Support Vector Machine won. The Support Vector Machine lost. A support vector \
        machine ran. The support vector machine fell. We kept one Support Vector machine. A naïve Bayes \
        classifier won. The naive Bayes classifier lost. We tuned a naïve Bayes classifier.";
    sandbox.write("ml/a.txt", cases);
    sandbox.ok("run ml");
    assert_has(
        &terms(&sandbox, "ml"),
        &["support vector machine|5", "naïve Bayes classifier|3"],
    );
}

#[test]
fn an_elision_counts_the_same_whether_its_file_splits_it_or_not() {
    let sandbox = Sandbox::new();
    let text = sentences(&[
        (3, "le/DET niveau/NOUN d'/ADP eau/NOUN monte/VERB"),
        (4, "le/DET niveau/NOUN d'eau/NOUN monte/VERB"),
        (5, "la/DET pompe/NOUN hydraulique/ADJ tourne/VERB"),
    ]);
    sandbox.write("a.pos", text.replace("./.", "./PUNCT"));
    for preset in ["tuned", "paper"] {
        sandbox.ok(&format!(
            "run a.pos --language fr --corpus {preset} --preset {preset}"
        ));
        let frequencies = sandbox.sql(&format!(
            "SELECT term, frequency FROM termbase.term_documents
             WHERE corpus = '{preset}' AND term LIKE '% %' ORDER BY 1"
        ));
        assert_eq!(frequencies, ["niveau d'eau|7", "pompe hydraulique|5"]);
    }
}
