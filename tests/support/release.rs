//! What `scripts/record_release.py` has kept of each release, in `tests/releases`.

use std::fs::File;
use std::io::read_to_string;
use std::path::PathBuf;

use flate2::read::GzDecoder;
use serde_json::{Map, Value};

use super::{Sandbox, project};

pub struct Release {
    pub name: String,
    /// Its commands, flags, listings, routes, views, functions and migrations.
    pub interface: Value,
    /// What its views, functions and commands gave.
    pub answers: Value,
}

impl Release {
    pub fn all() -> Vec<Self> {
        let folders = project("tests/releases").read_dir().unwrap();
        let folders = folders.map(Result::unwrap).filter(|it| it.path().is_dir());
        let names = folders.map(|folder| folder.file_name().into_string().unwrap());
        let all = Vec::from_iter(names.filter(|name| name != "scenario").map(Self::named));
        assert!(!all.is_empty());
        all
    }

    /// The first release, whose database is older than today's.
    pub fn first() -> Self {
        Self::named("4fed127".into())
    }

    fn named(name: String) -> Self {
        let mut release = Self {
            name,
            interface: Value::Null,
            answers: Value::Null,
        };
        release.interface = release.read("interface.json").parse().unwrap();
        release.answers = release.read("answers.json.gz").parse().unwrap();
        release
    }

    pub fn path(&self, file: &str) -> PathBuf {
        project("tests/releases").join(&self.name).join(file)
    }

    pub fn read(&self, file: &str) -> String {
        read_text(self.path(file))
    }

    /// Replaces whatever the sandbox's database has with the release's own, and upgrades nothing.
    pub fn load_database(&self, sandbox: &Sandbox) {
        for login in self.answers["logins"].as_array().unwrap() {
            // Logins belong to the server, which tests share.
            sandbox.sql(&format!(
                "DO $$ BEGIN CREATE ROLE {} LOGIN;
                 EXCEPTION WHEN duplicate_object OR unique_violation THEN END $$",
                login["user"]
            ));
        }
        sandbox.sql("DROP SCHEMA IF EXISTS termbase, termbase_data CASCADE");
        sandbox.sql(&self.read("database.sql.gz"));
    }

    /// The command that restores the release's own backup.
    pub fn restore(&self) -> String {
        format!("db restore '{}'", self.path("terms.backup").display())
    }
}

/// The text of a file, which is gzipped if its name says so or if it is a backup.
pub fn read_text(path: PathBuf) -> String {
    let file = File::open(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    match path.extension().unwrap().to_str() {
        Some("gz" | "backup") => read_to_string(GzDecoder::new(file)).unwrap(),
        _ => read_to_string(file).unwrap(),
    }
}

/// The members of a part of a record, which must have some.
#[track_caller]
pub fn members(part: &Value) -> &Map<String, Value> {
    part.as_object().filter(|it| !it.is_empty()).unwrap()
}
