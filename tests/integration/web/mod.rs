//! The review page: its routes through plain requests, and its pages in a browser.

mod access;
mod in_browser_pages;
mod in_browser_review;
mod pages;
mod verdicts;

use serde_json::{Value, json};

use crate::support::{Sandbox, sentences};

/// The terms of [`crate::support::eyes`], by rank.
const EYES: [&str; 6] = [
    "basal cell carcinoma",
    "optic nerve",
    "basal cell",
    "cystic basal cell carcinoma",
    "cell carcinoma",
    "plane of section",
];

fn history(sandbox: &Sandbox) -> Vec<String> {
    sandbox.sql("SELECT term, verdict, reviewer FROM termbase.verdict_history ORDER BY verdict_id")
}

fn standing(sandbox: &Sandbox) -> Vec<String> {
    sandbox.sql("SELECT term, verdict FROM termbase.verdicts ORDER BY term")
}

/// A submission on one term of the corpus `eyes`.
fn verdict(id: &str, verdict: &str, term: &str) -> Value {
    json!({"id": id, "corpus": "eyes", "verdict": verdict, "terms": [{"term": term}]})
}

fn secret_for(sandbox: &Sandbox, reviewer: &str) -> String {
    let added = sandbox.list(&format!("credentials add '{reviewer}'"), "secret");
    added[0].clone()
}

/// The corpus `eyes` under the preset tuned, with eighty terms of different frequencies.
fn eighty() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut text = String::new();
    let firsts = "retinal corneal optic scleral macular orbital choroidal lacrimal ocular foveal";
    let heads = "lesion graft artery tumour membrane vessel implant ulcer";
    for (a, first) in firsts.split(' ').enumerate() {
        for (b, head) in heads.split(' ').enumerate() {
            let phrase = format!("It/PRP shows/VBZ a/DT {first}/JJ {head}/NN");
            text += &sentences(&[(3 + a + b, &phrase)]);
        }
    }
    sandbox.write("eyes/a.pos", text);
    sandbox.ok("run eyes");
    assert_eq!(sandbox.sql("SELECT count(*) FROM termbase.terms"), ["80"]);
    sandbox
}
