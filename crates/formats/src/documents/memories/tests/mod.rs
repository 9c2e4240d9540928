//! Reading translation memories and catalogues, and the helpers that the other tests share.

mod cleaning;
mod sheets;

use termbase_text::Language;

use crate::documents::articles::testing::zip;
use crate::documents::{self, DocumentFormat, DocumentOptions, FileContents, read_located};

fn read(file: impl AsRef<[u8]>, path: &str, tag: &str) -> Result<FileContents, String> {
    let language = Language::built_in(tag).unwrap();
    let options = DocumentOptions::default();
    documents::read(
        file.as_ref(),
        Some(path),
        &options,
        language.tagger(),
        Some(language),
    )
    .map_err(|it| it.to_string())
}

/// The sentences of a corpus in the language `tag`, and then each translation.
fn load(file: impl AsRef<[u8]>, path: &str, tag: &str) -> String {
    let mut parts = Vec::new();
    for document in read(file, path, tag).unwrap().documents {
        parts.push(
            Vec::from_iter(document.passages.iter().flat_map(|it| it.text.lines())).join("|"),
        );
        for translation in document.translations {
            let units = translation
                .units
                .iter()
                .map(|it| format!("{}={}", it.source, it.target));
            parts.push(format!(
                "{}: {}",
                translation.language,
                Vec::from_iter(units).join("|")
            ));
        }
    }
    parts.join("; ")
}

/// Each unit's line, id, source and targets, with `?` after a fuzzy one.
fn units(file: impl AsRef<[u8]>, path: &str) -> Vec<String> {
    let located = read_located(file.as_ref(), Some(path), &DocumentOptions::default()).unwrap();
    let units = located.memory.unwrap().units.into_iter().map(|unit| {
        let sides = unit
            .sides()
            .map(|it| format!("{}{}", it.text, if it.is_fuzzy { "?" } else { "" }));
        format!(
            "{} #{} {}",
            unit.line,
            unit.id,
            Vec::from_iter(sides).join("=")
        )
    });
    units.collect()
}

fn tmx(source: &str, units: &[&[(&str, &str)]]) -> String {
    let variant =
        |(tag, text): &(&str, &str)| format!("<tuv xml:lang='{tag}'><seg>{text}</seg></tuv>");
    let unit = |sides: &&[_]| {
        format!(
            "<tu>{}</tu>\n",
            String::from_iter(sides.iter().map(variant))
        )
    };
    format!(
        "<tmx version='1.4'><header srclang='{source}'/><body>\n{}</body></tmx>",
        String::from_iter(units.iter().map(unit))
    )
}

fn xliff(units: &str) -> String {
    format!(
        "<xliff version='1.2'><file source-language='en' target-language='fr'><body>{units}</body></file></xliff>"
    )
}

const PO: &str = r#"# A comment
#, fuzzy
msgid ""
msgstr ""
"Language: fr\n"
"Content-Type: text/plain; charset=ISO-8859-1\n"

msgctxt "menu"
msgid "_Open the "
"\"old\" file"
msgstr "_Ouvrir le vieux fichier"

#, c-format, fuzzy
#| msgid "Old"
msgid "New sheet"
msgstr "Vieille feuille"

#, fuzzy
#~ msgid "Gone"
#~ msgstr "Parti"
msgid "One key"
msgid_plural "%d keys"
msgstr[0] "Une clé"
msgstr[1] "%d clés"

msgid "Empty"
msgstr ""
"#;

#[test]
fn the_corpus_language_is_the_text_whichever_side_it_is() {
    let file = tmx(
        "en-US",
        &[
            &[
                ("FR-fr", "Le chat"),
                ("EN-US", "The cat"),
                ("de", "Die Katze"),
            ],
            &[("en-US", "Copied"), ("fr-FR", "Copied")],
        ],
    );
    assert_eq!(
        load(&file, "a", "en"),
        "The cat|Copied; de: The cat=Die Katze; fr-FR: The cat=Le chat"
    );
    assert_eq!(
        load(&file, "a", "fr"),
        "Le chat; de: Le chat=Die Katze; en-US: Le chat=The cat"
    );
    let counts = read(&file, "a", "fr").unwrap().memories;
    assert_eq!((counts.units, counts.left_out), (1, 1));
    assert!(read(&file, "a", "nl").unwrap().documents.is_empty());
}

#[test]
fn old_tmx_is_read_in_utf_16() {
    let file = tmx(
        "*all*",
        &[
            &[("EN", "Tea"), ("FR", "Thé")],
            &[("FR", "Eau"), ("EN", "Water")],
        ],
    )
    .replace("xml:lang", "lang");
    let file = format!(
        "\u{feff}<?xml version='1.0' encoding='UTF-16'?><!DOCTYPE tmx SYSTEM 'tmx11.dtd'>{file}"
    );
    let bytes = Vec::from_iter(file.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(units(bytes, ""), ["2 # Tea=Thé", "3 # Water=Eau"]);
}

#[test]
fn a_source_that_is_repeated_for_each_language_is_text_once() {
    let [french, german] = [
        [("en", "Tea"), ("fr", "Thé")],
        [("en", "Tea"), ("de", "Tee")],
    ];
    let file = tmx("en", &[&french, &german, &french]);
    assert_eq!(
        load(file, "", "en"),
        "Tea|Tea; de: Tea=Tee; fr: Tea=Thé|Tea=Thé"
    );
}

#[test]
fn xliff_states_tell_translations_from_drafts() {
    for (unit, target, is_fuzzy) in [
        ("", "", false),
        ("approved='no'", "state='translated'", false),
        ("approved='yes'", "state='needs-review-translation'", false),
        (
            "mq:status='ManuallyConfirmed' translate='no' mq:locked='locked'",
            "",
            false,
        ),
        ("m:confirmed='2'", "", false),
        ("", "state='final' state-qualifier='leveraged-mt'", false),
        (
            "",
            "state='translated' state-qualifier='leveraged-mt'",
            true,
        ),
        ("", "state='new'", true),
        ("", "state='needs-translation'", true),
        ("approved='no'", "", true),
        ("mq:status='PreTranslated'", "", true),
        ("m:confirmed='0'", "", true),
    ] {
        let file = xliff(&format!(
            "<trans-unit id='u' {unit}><source>Tea</source><target {target}>Thé</target></trans-unit>"
        ));
        let expected = if is_fuzzy { "Tea" } else { "Tea; fr: Tea=Thé" };
        assert_eq!(load(file, "", "en"), expected, "{unit} {target}");
    }
}

#[test]
fn xliff_proposals_and_code_are_left_out() {
    let file = xliff(
        "<group translate='no'><group/><trans-unit id='1'><source>Code</source></trans-unit>
         <trans-unit id='2' translate='yes'><source>A <g id='1'>cup</g><x/>tea</source></trans-unit></group>
         <trans-unit id='3'><source>Milk</source><alt-trans><target>Lait</target></alt-trans></trans-unit>",
    );
    assert_eq!(units(&file, ""), ["2 #2 A cup … tea=", "3 #3 Milk="]);
    let packed = zip(&[("document.mqxliff", &file), ("skeleton.xml", "<a/>")]);
    assert_eq!(units(packed, "a.mqxlz"), units(&file, ""));
}

#[test]
fn trados_segments_are_paired_by_their_numbers() {
    let file = xliff(
        "<trans-unit id='u'><source>Tea. Milk.</source>
         <seg-source><g id='1'><mrk mtype='seg' mid='1'>Tea.</mrk></g> <mrk mtype='seg' mid='2_x0020_a'>Milk.</mrk></seg-source>
         <target><mrk mtype='seg' mid='2_x0020_a'>Lait.</mrk><mrk mtype='seg' mid='1'><mrk mtype='x-sdl-deleted'>Eau</mrk>Thé.</mrk></target>
         <sdl:seg-defs><sdl:seg id='1' conf='Translated'/><sdl:seg id='2 a' conf='Draft' origin='mt'/></sdl:seg-defs></trans-unit>",
    );
    assert_eq!(units(file, ""), ["2 #1 Tea.=Thé.", "2 #2 a Milk.=Lait.?"]);
}

#[test]
fn xliff_2_is_fuzzy_only_where_it_says_so() {
    let file = "<xliff version='2.0' srcLang='en' trgLang='fr'><file><unit id='u'>
        <mtc:matches><mtc:match><source>Tea</source><target>Eau</target></mtc:match></mtc:matches>
        <segment><source><pc id='1'>Tea</pc><ph id='2'/></source><target>Thé</target></segment>
        <ignorable><source>x</source></ignorable>
        <segment state='initial'><source>Milk</source><target>Lait</target></segment></unit></file></xliff>";
    assert_eq!(units(file, ""), ["3 #u Tea …=Thé", "5 #u Milk=Lait?"]);
}

#[test]
fn a_catalogue_is_read_with_its_plurals_and_its_charset() {
    let expected = [
        "9 #menu Open the \"old\" file=Ouvrir le vieux fichier",
        "15 # New sheet=Vieille feuille?",
        "21 # One key=Une clé",
        "21 # … keys=… clés",
        "26 # Empty=",
    ];
    assert_eq!(units(PO, ""), expected);
    assert_eq!(
        units(encoding_rs::WINDOWS_1252.encode(PO).0, "a.txt"),
        expected
    );
    let counts = read(PO, "", "en").unwrap().memories;
    assert_eq!(
        [
            counts.units,
            counts.translations["fr"],
            counts.fuzzy,
            counts.untranslated
        ],
        [5, 3, 1, 1]
    );
}

#[test]
fn a_path_names_the_language_that_a_header_does_not() {
    let file = "msgid \"Tea\"\nmsgstr \"Thé\"\n";
    for (path, tag) in [
        ("po/fr.po", "fr"),
        ("app.pt_BR.po", "pt-BR"),
        ("app-en-fr.po.gz", "fr"),
        ("de/app.po", "de"),
        ("af_ZA.po", "af-ZA"),
        ("locale/sr@latin/LC_MESSAGES/it.po", "sr-Latn"),
    ] {
        assert_eq!(load(file, path, "en"), format!("Tea; {tag}: Tea=Thé"));
    }
    assert!(
        read(file, "po/app.po", "en")
            .unwrap_err()
            .contains("does not name the language")
    );
    assert_eq!(load("msgid \"Tea\"\nmsgstr \"\"", "app.pot", "en"), "Tea");
}

#[test]
fn keys_are_not_text() {
    let file = "msgid \"menu.tea\"\nmsgstr \"Green tea\"\nmsgid \"NO_MILK\"\nmsgstr \"\"\nmsgid \"cup\"\nmsgstr \"A cup\"";
    assert_eq!(load(file, "en.po", "en"), "Green tea|A cup");
    assert_eq!(load(file, "fr.po", "en"), "");
}

#[test]
fn damage_is_named_with_its_line() {
    for (file, path, message) in [
        (
            "msgid \"a\"\nmsgstr \"b",
            "fr.po",
            "line 2: a quote is missing",
        ),
        (
            "msgid \"a\"\nmsgstr \"b\"\nmsgid \"c\"",
            "fr.po",
            "line 3: the last message has no",
        ),
        (
            "msgid \"a\"\nmsgid \"b\"\nmsgstr \"\"",
            "fr.po",
            "line 2: `msgid \"b\"` does not belong",
        ),
        (
            "<<<<<<< HEAD\n",
            "fr.po",
            "line 1: `<<<<<<< HEAD` does not belong",
        ),
        (
            &tmx("en", &[&[("gibberish", "a")]]),
            "",
            "line 2: `gibberish` is not a language tag",
        ),
        ("<tmx><body><tu>", "", "line 1: the XML is cut short"),
    ] {
        let error = read(file, path, "en").unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_code_of_xliff_2_may_refer_to_a_character() {
    let file = "<xliff version='2.0' srcLang='en' trgLang='fr'><file><unit id='u'>
        <originalData><data id='a'>&amp;amp;#39;</data><data id='b'>%s</data></originalData>
        <segment><source>We<ph dataRef='a'/>re <ph dataRef='b'/></source></segment></unit></file></xliff>";
    assert_eq!(units(file, ""), ["3 #u We're …="]);
}
