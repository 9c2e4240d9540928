//! Which labels are in the wanted language.

/// UMLS's names for languages, and ISO 639-2's where they differ, by their two-letter tag.
#[rustfmt::skip]
const THREE_LETTERS: [(&str, &str); 37] = [
    ("ara", "ar"), ("baq", "eu"), ("ces", "cs"), ("chi", "zh"), ("cze", "cs"), ("dan", "da"),
    ("deu", "de"), ("dut", "nl"), ("ell", "el"), ("eng", "en"), ("est", "et"), ("eus", "eu"),
    ("fin", "fi"), ("fra", "fr"), ("fre", "fr"), ("ger", "de"), ("gre", "el"), ("heb", "he"),
    ("hrv", "hr"), ("hun", "hu"), ("isl", "is"), ("ita", "it"), ("jpn", "ja"), ("kor", "ko"),
    ("lav", "lv"), ("lit", "lt"), ("nld", "nl"), ("nor", "no"), ("pol", "pl"), ("por", "pt"),
    ("rus", "ru"), ("scr", "hr"), ("spa", "es"), ("swe", "sv"), ("tur", "tr"), ("ukr", "uk"),
    ("zho", "zh"),
];

/// A language without its region, so that `en-GB`, `EN` and `ENG` are all `en`.
pub(crate) fn primary(tag: &str) -> String {
    let first = tag.trim().split(['-', '_']).next().unwrap_or_default();
    let first = first.to_ascii_lowercase();
    match THREE_LETTERS.iter().find(|(long, _)| *long == first) {
        Some((_, short)) => (*short).to_owned(),
        None => first,
    }
}
