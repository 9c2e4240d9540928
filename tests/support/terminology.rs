//! A made-up terminology in awkward text, as a JSON file for `import`.

use fastrand::Rng;
use serde_json::{Value, json};

pub const FORMATS: [&str; 6] = ["tbx", "tbx2008", "skos", "csv", "xlsx", "json"];

#[rustfmt::skip]
const AWKWARD: [&str; 32] = [
    "cell", "Wall", " ", "\t", "\n", "\r\n", "\0", "\u{1}", "\u{a0}", "\u{ffff}", "<", "&", "]]>",
    "\"", "'", "\\", ";", "|", ",", "=", "+", "-", "@", " (deprecated)", "_x000D_", "007", "é",
    "e\u{301}", "İ", "’", "细胞", "🧬",
];

/// Its entries link to each other, also in cycles, and to terms that have no entry.
pub fn awkward(seed: u64, entries: usize) -> String {
    let rng = std::cell::RefCell::new(Rng::with_seed(seed));
    let below = |limit| rng.borrow_mut().usize(..limit);
    let text = || String::from_iter((0..=below(5)).map(|_| AWKWARD[below(AWKWARD.len())]));
    let maybe = || (below(2) == 0).then(text);
    let some = |item: &dyn Fn() -> Value| Vec::from_iter((0..below(3)).map(|_| item()));
    let status = || {
        ["preferred", "admitted", "deprecated", "superseded"]
            .get(below(6))
            .copied()
    };
    let terms =
        Vec::from_iter((0..entries).map(|number| format!("{}x{number}x{}", text(), text())));
    let link = || {
        json!(
            terms
                .get(below(entries * 3 / 2))
                .cloned()
                .unwrap_or_else(text)
        )
    };
    let entry = |term| {
        let own = status();
        json!({
            "term": term, "status": own, "superseded_by": (own == Some("superseded")).then(link),
            "definition": maybe(), "definition_source": maybe(), "note": maybe(), "subject": maybe(),
            "synonyms": some(&|| json!({"term": text(), "status": status()})),
            "variants": some(&|| json!(text())),
            "equivalents": some(&|| {
                let language = ["fr", "pt-BR", "en-GB"][below(3)];
                json!({"language": language, "term": text()})
            }),
            "broader": some(&link), "related": some(&link),
            "examples": some(&|| json!({"text": text(), "source": maybe()})),
        })
    };
    Value::from_iter(terms.iter().map(entry)).to_string()
}
