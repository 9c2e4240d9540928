//! Taking placeholders, markup and accelerators out of a segment.

use super::*;

fn cleaned(tag: &str, segment: &str) -> String {
    units(tmx(tag, &[&[(tag, segment)]]), "")[0]["2 # ".len()..].into()
}

#[test]
fn placeholders_and_markup_are_not_text() {
    for (written, expected) in [
        ("Open %s file", "Open … file"),
        ("%1$d of %2$.2f %(name)s %lu pages", "… of … pages"),
        (
            "a {0} b {name} c {0,number,#} d { $x } e {{x}} f ${x} g %{x}",
            "a … b … c … d … e … f … g …",
        ),
        (
            "\"$(ARG1)\" in $name$, %PRODUCTNAME-Setup",
            "\"…\" in …, … Setup",
        ),
        ("%sClick here%s", "… Click here …"),
        ("50% of 100%% is 50%ige", "50% of 100% is 50%ige"),
        ("C# costs $20 if a &lt; b", "C# costs $20 if a < b"),
        (
            "{n, plural, =0 {No {x}} other {# new {g, select, f {a} other {files}}}} left",
            "… new files left",
        ),
        (
            r"wrapped\nline\n\nnext in C:\new",
            r"wrapped line … next in C:\new",
        ),
        (
            "&lt;b&gt;Bold&lt;/b&gt; text&lt;br/&gt;next &amp;amp; &lt;code&gt;x&lt;/code&gt;",
            "Bold text … next & …",
        ),
        (
            "a <bpt i='1'>&lt;b&gt;</bpt>cell<ept i='1'>&lt;/b&gt;</ept> <hi>wall</hi><it pos='end'>}</it>",
            "a cell wall",
        ),
        (
            r"cell<ph>&lt;img/&gt;</ph>wall <ut>{\b </ut>x<ut>}</ut> <ph>&lt;i&gt;</ph>y",
            "cell … wall x y",
        ),
        (
            "cell <bpt>&lt;a title='<sub>A tip</sub>'&gt;</bpt>wall",
            "cell wall … A tip",
        ),
        ("Re\u{301}sume\u{301}\n   of {1>it&lt;1}", "Résumé of it"),
        ("%s: %d", ""),
        ("%@ followed %1$@ and %@.", "… followed … and …."),
        (
            "a :term:`hard disk`, :ref:`the list &lt;a-b&gt;` or :c:func:`open`",
            "a hard disk, the list or …",
        ),
        (
            "Set ``a b`` or `c` in `the file &lt;https://a.org/b&gt;`_",
            "Set … or … in the file",
        ),
        (
            "See [the help](https://a.org/b) for ^[a file](inflect: true)",
            "See the help for a file",
        ),
        (
            "Ask a.b@c.org, www.c.org or (https://c.org/d?e=f) now",
            "Ask …, … or (…) now",
        ),
        (
            "Use `this' or `that', l`eau d`ici",
            "Use `this' or `that', l`eau d`ici",
        ),
        (
            r"In \\server\temp\reports or %APPDATA%\templates",
            r"In \\server\temp\reports or …\templates",
        ),
        (
            r"In .\new or app\temp\logs, it\'s",
            r"In .\new or app\temp\logs, it's",
        ),
        (
            "The &lt;password&gt; of &lt;link&gt;a&lt;/link&gt; user &lt;1&gt;",
            "The <password> of a user …",
        ),
        (
            r#"a<ph>&lt;mq:ch val="&#160;" /&gt;</ph>b<ph>&lt;mq:ch val="&#10;"/&gt;</ph>c"#,
            "a b c",
        ),
        (
            "caf<ph>&amp;eacute;</ph><x equiv-text=' '/>noir<ph>#</ph>",
            "café noir …",
        ),
        (
            "a <mrk mtype='x-mq-tc' mq:tctype='del'>old</mrk><mrk mtype='x-mq-tc' mq:tctype='ins'>new</mrk> one",
            "a new one",
        ),
    ] {
        assert_eq!(cleaned("en", written), expected);
    }
}

#[test]
fn accelerators_go_and_what_looks_like_them_stays() {
    for written in [
        "_Save as",
        "Sa_ve as",
        "Save a~s",
        "&amp;Save as",
        "S&amp;ave as",
        "Save as (_S)",
    ] {
        assert_eq!(cleaned("en", written), "Save as");
    }
    assert_eq!(cleaned("en", "Show hi_dden files"), "Show hidden files");
    assert_eq!(cleaned("en", "e&amp;Xit"), "eXit");
    assert_eq!(cleaned("zh", "文件(_F)"), "文件");
    assert_eq!(cleaned("en", "&amp;Cut &amp;&amp; paste"), "Cut & paste");
    for text in [
        "Use snake_case",
        "Set file_name",
        "The user_id",
        "MAX_SIZE",
        "R&D and more",
        "A & B",
        "drag&drop",
        "Look&Feel",
        "Page_Up",
        "In ~/bin, ~5 MB",
        "__init__",
        "x86_linux",
    ] {
        assert_eq!(cleaned("en", &text.replace('&', "&amp;")), text);
    }
}

#[test]
fn any_text_is_cleaned_to_one_line() {
    let pieces = Vec::from_iter(
        "{|}|{n, plural,|other|%|$|_|~|&amp;|&lt;|>|\\|\n|\t|é|İ|a| |(|)|#|-|\u{ad}".split('|'),
    );
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text = String::from_iter(
            (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]),
        );
        assert!(
            !cleaned("en", &text).contains(['\n', '\t', '\u{fffc}']),
            "{text:?}"
        );
    }
}
