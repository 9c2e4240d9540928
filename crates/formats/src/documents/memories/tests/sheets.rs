//! Reading a spreadsheet that has a column for each language.

use super::*;
use crate::exchange::sheet::{self, SheetCell, SheetColumn, SheetFormat};

#[test]
fn a_sheet_has_a_column_for_each_language() {
    for (file, path) in [
        (
            "Strings for the app\n\nKey;English;Français;Note\nk;Title;Titre;x\n",
            "a.csv",
        ),
        ("id\tSource (en)\tTarget (fr)\nk\tTitle\tTitre\n", "a.tsv"),
        ("key,text_fr,source_en\nk,Titre,Title\n", ""),
    ] {
        assert_eq!(load(file, path, "en"), "Title; fr: Title=Titre", "{file}");
        assert!(units(file, path)[0].ends_with("#k Title=Titre"));
    }
    let columns = ["en", "de-CH", "vi"].map(|name| SheetColumn {
        name,
        width: 9,
        choices: &[],
    });
    let row = Vec::from(["Tea", "Tee", "Trà"].map(|it| SheetCell::Text(it.into())));
    let mut workbook = Vec::new();
    sheet::write(
        SheetFormat::Xlsx,
        "Strings",
        &columns,
        [row].into_iter(),
        &mut workbook,
    )
    .unwrap();
    assert_eq!(
        load(workbook, "a.xlsx", "de"),
        "Tee; en: Tee=Tea; vi: Tee=Trà"
    );
}

#[test]
fn a_table_of_records_stays_one() {
    let file = "description,en,fr\nA label,Tea,Thé\n";
    assert_eq!(load(file, "a.csv", "en"), "A label");
    assert!(read(file, "a.csv", "en").unwrap().warnings[0].contains("--format language-columns"));
    let options = DocumentOptions {
        format: Some(DocumentFormat::LanguageColumns),
        ..DocumentOptions::default()
    };
    assert!(
        read_located(file.as_bytes(), None, &options)
            .unwrap()
            .memory
            .is_some()
    );
    for file in [
        "PT\tTI\tLA\tDE\tAB\nJ\tTea\t\t\t\n",
        "title,from,to\nTea,English,French\n",
    ] {
        let contents = read(file, "a.csv", "en").unwrap();
        assert!(
            !contents.documents[0].is_memory && contents.warnings.is_empty(),
            "{file}"
        );
    }
}

#[test]
fn headings_name_languages_in_many_ways_or_are_asked_to() {
    let file = |header| format!("ID,{header}\n1,Tea,Thé\n");
    for (header, tag) in [
        ("Texte source (anglais),Texte cible (français)", "fr"),
        ("English (US),French (Canadian)", "fr-CA"),
        ("British English,Canadian French", "fr-CA"),
    ] {
        assert_eq!(
            load(file(header), "a.csv", "en"),
            format!("Tea; {tag}: Tea=Thé")
        );
    }
    for header in [
        "Source,Target",
        "Source,French",
        "English,Translation",
        "Source,French,German",
    ] {
        let error = read(file(header), "a.csv", "en").unwrap_err();
        assert!(
            error.contains("head each column with its language"),
            "{error}"
        );
    }
}

#[test]
fn no_column_of_a_sheet_is_dropped_in_silence() {
    let rows = [
        "The printer should be switched off before you open the cover and remove the paper that has jammed inside of the lower tray",
        "Type the password that your administrator gave you and then choose which of these folders should be shared with other people",
        "When the update has finished you will be asked whether you would like to restart the computer now or wait until the evening",
    ];
    let file = format!(
        "Source,French\n{}",
        rows.map(|it| format!("{it},Oui\n")).concat()
    );
    assert_eq!(units(&file, "a.csv")[0], format!("2 # {}=Oui", rows[0]));
    assert!(read(file, "a.csv", "en").unwrap().warnings[0].contains("taken for English"));
    for unread in ["French (revised)", "French", "Source", "Klingon"] {
        let file = format!("Key,English,French,{unread},Notes\nk,Tea,Thé,Tisane,Hot\n");
        let warnings = read(file, "a.csv", "en").unwrap().warnings;
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        assert!(warnings[0].contains(&format!("`{unread}` was not read")));
    }
}
