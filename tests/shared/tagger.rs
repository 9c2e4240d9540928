//! The tagger's accuracy on text that it never trained on, and training for another language.

use std::fs::{self, File};
use std::io::read_to_string;

use flate2::read::GzDecoder;

use crate::shared;
use crate::support::Sandbox;

/// The form and the tag of each token.
type Sentence = Vec<(String, String)>;

const UPOS: usize = 3;
const XPOS: usize = 4;

fn treebank(name: &str) -> String {
    let file = File::open(shared(&format!("data/treebanks/{name}.conllu.gz")));
    read_to_string(GzDecoder::new(file.unwrap())).unwrap()
}

fn conllu(text: &str, column: usize) -> Vec<Sentence> {
    let word = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        cells[0].parse::<u32>().ok()?;
        let form = cells[1].replace(char::is_whitespace, "_");
        Some((form, cells[column].into()))
    };
    let sentences = text.split_terminator("\n\n");
    Vec::from_iter(sentences.map(|rows| rows.lines().filter_map(word).collect()))
}

fn penn(text: &str) -> Vec<Sentence> {
    let word = |token: &str| {
        let parts = token.rsplit_once('/').filter(|parts| !parts.0.is_empty());
        let (form, tag) = parts.unwrap_or((token, ""));
        (form.replace("\\/", "/"), tag.into())
    };
    let lines = text.lines();
    Vec::from_iter(lines.map(|line| line.split_whitespace().map(word).collect()))
}

fn genia() -> Vec<Sentence> {
    let files = fs::read_dir(shared("data/gold/genia/tagged")).unwrap();
    let texts = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    texts.flat_map(|text| penn(&text)).collect()
}

/// The method's class of a token with a Penn or Universal tag.
fn class((form, tag): &(String, String)) -> &'static str {
    match tag.split('|').next().unwrap_or_default() {
        _ if !form.contains(char::is_alphanumeric) => "other",
        "NN" | "NNS" | "NNP" | "NNPS" | "NOUN" | "PROPN" => "noun",
        "JJ" | "JJR" | "JJS" | "ADJ" => "adjective",
        "VB" | "VBD" | "VBG" | "VBN" | "VBP" | "VBZ" | "VERB" | "AUX" => "verb",
        "IN" | "ADP" => "preposition",
        _ => "other",
    }
}

/// The percentage of the gold tokens, spelt by `spell`, that get the right class.
fn accuracy(sandbox: &Sandbox, flags: &str, gold: &[Sentence], spell: fn(&str) -> String) -> f64 {
    let line = |words: &Sentence| Vec::from_iter(words.iter().map(|it| spell(&it.0))).join(" ");
    sandbox.write("gold.txt", Vec::from_iter(gold.iter().map(line)).join("\n"));
    let tagged = sandbox.ok(&format!(
        "tag --pretokenized --output penn {flags} gold.txt"
    ));
    let (gold, tagged) = (gold.concat(), penn(&tagged).concat());
    let forms = tagged.iter().map(|word| word.0.clone());
    assert!(forms.eq(gold.iter().map(|word| spell(&word.0))));
    let right = gold
        .iter()
        .zip(&tagged)
        .filter(|(a, b)| class(a) == class(b));
    let accuracy = 100.0 * right.count() as f64 / gold.len() as f64;
    println!("{accuracy:.2}% of {} tokens", gold.len());
    accuracy
}

#[test]
fn genia_is_tagged_well() {
    assert!(accuracy(&Sandbox::new(), "", &genia(), str::to_owned) >= 97.0);
}

#[test]
fn genia_in_capitals_is_tagged_nearly_as_well() {
    assert!(accuracy(&Sandbox::new(), "", &genia(), str::to_uppercase) >= 96.5);
}

#[test]
fn web_text_is_tagged_well() {
    let gold = conllu(&treebank("ewt-test"), XPOS);
    assert!(accuracy(&Sandbox::new(), "", &gold, str::to_owned) >= 97.0);
}

#[test]
fn a_model_trained_on_french_splits_and_tags_french() {
    let sandbox = Sandbox::new();
    sandbox.write("french.conllu", treebank("french-gsd-dev"));
    sandbox.ok("tagger train french.conllu --to french.model");
    let gold = conllu(&treebank("french-gsd-test"), UPOS);
    assert!(accuracy(&sandbox, "--tagger french.model", &gold, str::to_owned) >= 96.0);

    let text = "Il dit qu'aujourd'hui l’eau du lac vient d'une source.";
    sandbox.write("raw.txt", text);
    let words = penn(&sandbox.ok("tag --tagger french.model raw.txt")).concat();
    assert_eq!(
        Vec::from_iter(words.iter().map(|word| word.0.as_str())).join(" "),
        "Il dit qu' aujourd'hui l’ eau de le lac vient d' une source ."
    );
}

/// Some columns of the top 100 terms of a new corpus.
fn top(sandbox: &Sandbox, corpus: &str, path: &str, columns: &str) -> Vec<String> {
    sandbox.ok(&format!("run '{path}' --preset paper --corpus {corpus}"));
    sandbox.list(&format!("terms --corpus {corpus} --limit 100"), columns)
}

#[test]
fn raw_text_gives_most_of_the_terms_of_its_gold_tags() {
    let sandbox = Sandbox::new();
    let [raw, gold] = ["text", "tagged"].map(|kind| {
        top(
            &sandbox,
            kind,
            &shared(&format!("data/gold/genia/{kind}")),
            "term",
        )
    });
    let in_both = raw.iter().filter(|term| gold.contains(term)).count();
    println!("{in_both} of the top 100 terms");
    assert!(in_both >= 85);
}

#[test]
fn printed_tags_read_back_to_the_same_terms_and_scores() {
    let sandbox = Sandbox::new();
    let text = treebank("craft-dev");
    let sentences = text
        .lines()
        .filter_map(|line| line.strip_prefix("# text = "));
    sandbox.write("raw.txt", Vec::from_iter(sentences).join("\n\n"));
    let raw = top(&sandbox, "raw", "raw.txt", "term score");
    for (notation, file) in [("penn", "all.pos"), ("conllu", "all.conllu")] {
        sandbox.write(
            file,
            sandbox.ok(&format!("tag raw.txt --output {notation}")),
        );
        assert_eq!(top(&sandbox, notation, file, "term score"), raw);
    }
}
