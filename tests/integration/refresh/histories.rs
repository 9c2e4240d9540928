//! Random histories of documents, settings, verdicts and variant rules, in every language.
//!
//! Two corpora go through each history. `kept` is refreshed as any corpus is. Before each refresh
//! of `anew`, its cache is emptied and its rows are marked as outdated, so that it does all the work of
//! a first run, and it never packs a version. Every view must show the same for both.

use std::fs;

use fastrand::Rng;

use crate::support::{Sandbox, Session};

/// A language's tag, a preposition, an article, a verb, its adjectives, and its nouns with their plurals.
const LANGUAGES: [&str; 7] = [
    "en of the shows basal,optic,Nordic cell,cells,wall,walls,tumor,tumours,AID,AIDS,T-cell,T-cells",
    "fr de la montre moral,morale,public personne,personnes,conflit,conflits,droit,droits,État,états",
    "de von die zeigt erneuerbare,erneuerbaren,lang Rotor,Rotoren,Blatt,Blätter,Rotorblatt,Rotorblattspitze",
    "nl van de toont duurzame,duurzaam,hoog wind,winden,molen,molens,windmolen,windmolenpark",
    "es de la muestra solar,solares,público energía,energías,panel,paneles,red,redes",
    "pt de a mostra solar,solares,público energia,energias,painel,painéis,rede,redes",
    "it di la mostra solare,solari,pubblico energia,energie,pannello,pannelli,rete,reti",
];

const SETTINGS: [&str; 6] = [
    "--window 2",
    "--min-frequency 2",
    "--max-words 4",
    "--seed-share 0.2",
    "--c-weight 0.7 --context-weight 0.3",
    "--threshold 0.5",
];

/// The columns that say when something happened, or number it across corpora.
const INCIDENTAL: &str =
    "corpus terminology concept uri run rule verdict_id change has_detail duration";

struct History {
    sandbox: Sandbox,
    session: Session,
    random: Rng,
    words: Vec<&'static str>,
    /// The number of made-up nouns, and of sentences in a document.
    size: usize,
    /// The flags of a first run.
    flags: String,
}

impl History {
    fn start(language: &'static str, settings: &str, size: usize, seed: u64) -> Self {
        let sandbox = Sandbox::new();
        let words = Vec::from_iter(language.split(' '));
        let mut history = Self {
            flags: format!("--language {} {settings}", words[0]),
            session: sandbox.session(),
            sandbox,
            random: Rng::with_seed(seed),
            words,
            size,
        };
        (0..4).for_each(|file| history.write(file));
        history.both(&format!("run in --prune {}", history.flags));
        history
            .sandbox
            .ok("settings set --keep-detail 2 --corpus kept");
        history
            .sandbox
            .ok("settings set --keep-detail 30 --corpus anew");
        history
    }

    /// Runs a command on both corpora. It may be refused, but only for both.
    fn both(&self, line: &str) {
        let [kept, anew] =
            ["kept", "anew"].map(|it| self.sandbox.run(&format!("{line} --corpus {it}")));
        assert_eq!(kept.status, anew.status, "{line}: {kept:?} {anew:?}");
        assert!(
            kept.status == Some(0) || line.starts_with("variants"),
            "{line}: {kept:?}"
        );
        assert!(!kept.stderr.contains("was not saved"), "{kept:?}");
    }

    fn write(&mut self, file: u8) {
        let [_, preposition, article, verb, adjectives, nouns] = self.words[..] else {
            panic!("{:?}", self.words)
        };
        let [adjectives, nouns] = [adjectives, nouns].map(|all| Vec::from_iter(all.split(',')));
        let (random, mut text) = (&mut self.random, String::new());
        for _ in 0..self.size {
            for _ in 0..8 {
                text += &match random.u8(..12) {
                    0 => format!("{preposition}/ADP "),
                    1 => format!("{article}/DET "),
                    2 => format!("{verb}/VERB "),
                    3 | 4 => format!("{}/ADJ ", random.choice(&adjectives).unwrap()),
                    5 => format!("ka{}m/NOUN ", random.usize(..self.size)),
                    // Only this file has the word, so it comes and goes.
                    6 if random.bool() => format!("Zu{file}x/PROPN "),
                    _ => format!("{}/NOUN ", random.choice(&nouns).unwrap()),
                };
            }
            text += "./PUNCT\n";
        }
        self.sandbox.write(&format!("in/{file}.pos"), text);
    }

    /// Returns some of the latest version's terms, quoted for a command.
    fn some_terms(&mut self, condition: &str, count: usize) -> String {
        let mut all = self.session.sql(&format!(
            "SELECT term FROM termbase.terms WHERE corpus = 'kept' AND {condition} ORDER BY rank LIMIT 200"
        ));
        self.random.shuffle(&mut all);
        String::from_iter(all.iter().take(count).map(|term| format!(" '{term}'")))
    }

    fn change_documents(&mut self) {
        for _ in 0..self.random.u8(1..3) {
            let file = self.random.u8(1..6);
            match self.random.u8(..3) {
                0 => drop(fs::remove_file(
                    self.sandbox.path(&format!("in/{file}.pos")),
                )),
                _ => self.write(file),
            }
        }
    }

    fn judge(&mut self) {
        for (verdict, length) in [("accept", "< 16"), ("reject", ">= 16")] {
            let terms = self.some_terms(&format!("length(term) {length}"), 12);
            if !terms.is_empty() {
                self.both(&format!("verdict {verdict}{terms}"));
            }
        }
    }

    fn change_anything(&mut self, step: usize) {
        match step % 5 {
            0 | 3 => self.judge(),
            1 => self.change_documents(),
            2 => {
                let action = self
                    .random
                    .choice(["merge", "merge", "link", "split"])
                    .unwrap();
                let terms = self.some_terms("true", 2);
                self.both(&format!("variants {action}{terms}"));
                self.change_documents();
            }
            _ => {
                let (setting, term) = (
                    self.random.choice(SETTINGS).unwrap(),
                    self.some_terms("true", 1),
                );
                self.both(&format!("settings set {setting}"));
                self.both(&format!("verdict unsure{term}"));
            }
        }
    }

    fn refresh(&mut self) {
        let id = &self
            .session
            .sql("SELECT corpus_id FROM termbase_data.corpus WHERE name = 'anew'")[0];
        for table in ["candidate", "variant", "search_word"] {
            (self.session).sql(&format!(
                "UPDATE termbase_data.stored_{table} SET digest = 0 WHERE corpus_id = {id}"
            ));
        }
        (self.session).sql(&format!(
            "DELETE FROM termbase_data.cache WHERE corpus_id = {id}"
        ));
        self.both("refresh --force");
    }

    /// Returns a corpus's rows in a view, without the `ignored` columns, of the `versions` that a condition picks.
    fn rows(&mut self, view: &str, corpus: &str, ignored: &str, versions: &str) -> Vec<String> {
        let columns = self.session.sql(&format!(
            "SELECT attname FROM pg_attribute WHERE attrelid = 'termbase.{view}'::regclass ORDER BY attnum"
        ));
        let is_compared = |name: &&String| {
            !name.ends_with("_at")
                && !INCIDENTAL
                    .split(' ')
                    .chain(ignored.split(' '))
                    .any(|it| it == *name)
        };
        let shown = Vec::from_iter(columns.iter().filter(is_compared).cloned()).join(", ");
        let versions = if columns.contains(&"version".into()) {
            versions
        } else {
            "true"
        };
        let mut rows = (self.session).sql(&format!(
            "SELECT {shown} FROM termbase.{view} WHERE corpus = '{corpus}' AND {versions}"
        ));
        rows.sort();
        rows
    }

    fn views(&mut self) -> Vec<String> {
        self.session.sql(
            "SELECT table_name FROM information_schema.columns WHERE table_schema = 'termbase' AND column_name = 'corpus'",
        )
    }

    fn latest(&mut self) -> i32 {
        let latest = "SELECT latest_version FROM termbase.corpora WHERE corpus = 'kept'";
        self.session.sql(latest)[0].parse().unwrap()
    }

    /// Compares the version before the latest too, which must not have changed.
    #[track_caller]
    fn assert_alike(&mut self) {
        let detailed = format!("version >= {}", self.latest() - 1);
        for view in self.views() {
            let versions = if view == "term_history" {
                "true"
            } else {
                &detailed
            };
            let [kept, anew] =
                ["kept", "anew"].map(|corpus| self.rows(&view, corpus, "", versions));
            assert_same(&view, &kept, &anew);
        }
        let found = ["kept", "anew"].map(|corpus| {
            (self.session).sql(&format!(
                "SELECT * FROM termbase.search('{corpus}', 'zu2x ka1m', 500)"
            ))
        });
        assert_same("search", &found[0], &found[1]);
    }

    /// Loads today's files into a new corpus. A term's id comes from the spelling that it first had,
    /// so the ids may differ.
    #[track_caller]
    fn assert_as_first_run(&mut self) {
        (self.sandbox).ok(&format!("run in --corpus first {}", self.flags));
        let ignored =
            "version term_id container_id context_term_id neighbour_id variant_id latest_version";
        let latest = format!("version = {}", self.latest());
        for view in self.views() {
            if !["runs", "sources", "variants"].contains(&&*view) {
                let kept = self.rows(&view, "kept", ignored, &latest);
                assert_same(&view, &kept, &self.rows(&view, "first", ignored, "true"));
            }
        }
        // A spelling that the text has lost stays with a frequency of 0, since the id may come from it.
        let [kept, first] = ["kept", "first"].map(|corpus| {
            self.session.sql(&format!(
                "SELECT term, variant, kind, frequency FROM termbase.variants
                 WHERE corpus = '{corpus}' AND frequency > 0 ORDER BY 1, 2, 3"
            ))
        });
        assert_same("variants", &kept, &first);
    }
}

#[track_caller]
fn assert_same(view: &str, one: &[String], other: &[String]) {
    let differing = one.iter().zip(other).find(|(a, b)| a != b);
    assert_eq!((one.len(), differing), (other.len(), None), "{view}");
}

fn go_through(language: &'static str, settings: &str, size: usize, seed: u64) -> History {
    let mut history = History::start(language, settings, size, seed);
    history.change_documents();
    history.refresh();
    history.assert_as_first_run();
    for step in 0..5 {
        history.change_anything(step);
        history.refresh();
        history.assert_alike();
    }
    history
}

/// `TERMBASE_TEST_SEED` gives other histories.
fn seed() -> u64 {
    std::env::var("TERMBASE_TEST_SEED").map_or(1, |it| it.parse().unwrap())
}

fn in_every_language(preset: &str) {
    for (language, number) in LANGUAGES.into_iter().zip(0..) {
        let seed = 10 * seed() + number;
        let least = 1 + seed as usize % 3;
        let settings = format!("--preset {preset} --min-frequency {least}");
        go_through(language, &settings, 8 * least, seed);
    }
}

#[test]
fn in_every_language_under_tuned() {
    in_every_language("tuned");
}

#[test]
fn in_every_language_under_paper() {
    in_every_language("paper");
}

/// Only the terms below the first thousand of every ranking are packed.
#[test]
fn with_enough_terms_to_be_packed() {
    for (preset, size) in [("paper", 260), ("tuned", 130)] {
        let settings = format!("--preset {preset} --min-frequency 1");
        let mut history = go_through(LANGUAGES[0], &settings, size, seed());
        let packed = history.session.sql(
            "SELECT (SELECT count(*) FROM termbase_data.kept_score) - (SELECT count(*) FROM termbase_data.score)
                 - (SELECT count(*) FROM termbase_data.loose_score)",
        );
        assert!(
            packed[0].parse::<u32>().unwrap() > 300,
            "{preset}: {packed:?}"
        );
        let [kept, anew] = ["kept", "anew"].map(|corpus| {
            let mut rows = history
                .session
                .sql(&format!("SELECT * FROM termbase.diff('{corpus}', 1, 4)"));
            rows.sort();
            rows
        });
        assert_same("diff", &kept, &anew);
    }
}
