//! Loading through real files, and what the tests of each format share.

use std::collections::BTreeSet;

use super::*;
use crate::thesaurus::{Matches, Thesaurus};

#[derive(Debug)]
pub(super) struct Outcome {
    pub loaded: Loaded,
    pub labels: Vec<Label>,
}

impl Outcome {
    pub(super) fn of_path(path: &Path, options: &Options) -> Result<Self, Error> {
        let mut labels = Vec::new();
        let loaded = load(path, options, &mut |label| {
            labels.push(label);
            ControlFlow::Continue(())
        })?;
        assert_eq!(loaded.labels, labels.len() as u64);
        Ok(Self { loaded, labels })
    }

    pub(super) fn with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Self, Error> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        Self::of_path(file.path(), options)
    }

    pub(super) fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::with(bytes, &Options::default()).unwrap()
    }

    fn thesaurus(&self, name: &str) -> Thesaurus {
        Thesaurus {
            name: name.to_owned(),
            hierarchy: self.loaded.hierarchy.clone(),
            labels: self.labels.clone(),
        }
    }

    pub(super) fn keys(&self) -> Vec<&str> {
        self.labels.iter().map(|label| &*label.key).collect()
    }

    pub(super) fn similarity(&self, a: &str, d: &str) -> f64 {
        Matches::new(vec![self.thesaurus("")], &[a, d], &BTreeSet::new()).similarity(0, 1)
    }

    /// What was skipped, with `!` before each fault.
    pub(super) fn skipped(&self) -> Vec<String> {
        let describe = |skipped: &Skipped| {
            let mark = if skipped.is_fault { "!" } else { "" };
            format!(
                "{mark}{} {}, {}",
                skipped.count, skipped.reason, skipped.example
            )
        };
        self.loaded.skipped.iter().map(describe).collect()
    }
}

pub(in crate::thesaurus) fn thesaurus(name: &str, text: &str) -> Thesaurus {
    Outcome::of(text).thesaurus(name)
}

#[track_caller]
pub(super) fn assert_refused(bytes: impl AsRef<[u8]>, expected: &str) {
    let error = Outcome::with(bytes, &Options::default())
        .unwrap_err()
        .to_string();
    assert!(error.contains(expected), "{error}");
}
