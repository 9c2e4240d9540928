//! What the product does: each job is a short sequence of reading, extracting and storing.

pub(crate) mod browse;
pub(crate) mod cards;
mod copies;
pub(crate) mod credentials;
pub(crate) mod entries;
pub(crate) mod entry_form;
pub(crate) mod evaluation;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod find;
mod identify;
pub(crate) mod import;
pub(crate) mod ingest;
mod load;
pub(crate) mod lookup;
pub(crate) mod nesting;
mod passages;
pub(crate) mod queue;
pub(crate) mod ranking;
pub(crate) mod refresh;
mod regrouping;
pub(crate) mod relocation;
pub(crate) mod removal;
pub(crate) mod retention;
pub(crate) mod review;
mod scan;
pub(crate) mod sheets;
pub(crate) mod status;
pub(crate) mod stop_list;
pub(crate) mod submission;
pub(crate) mod tagging;
pub(crate) mod thesauri;
pub(crate) mod timetable;
pub(crate) mod variants;
pub(crate) mod verdict_copy;
pub(crate) mod versions;
mod walk;

use std::path::Path;

/// Where a job tells how it is getting on.
pub(crate) trait Progress {
    /// Begins a piece of work that has `steps` steps, or an unknown number.
    fn stage(&self, name: &str, steps: Option<u64>);
    fn advance(&self, steps: u64);
    /// Something that needs a person's attention.
    fn warn(&self, message: &str);
}

/// The request itself is wrong, whatever the database holds, or it leaves out what is needed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Usage(pub String);

/// The name of a folder, or of a file without its extension.
pub(crate) fn name_after(path: &Path) -> Option<String> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let name = match path.is_dir() {
        true => path.file_name(),
        false => Path::new(path.to_str()?.trim_end_matches(".gz")).file_stem(),
    };
    name?.to_str().map(String::from)
}

/// A name of a corpus or a person.
pub(crate) fn name(typed: &str) -> Result<String, &'static str> {
    match typed.trim() {
        "" => Err("a name cannot be empty"),
        name if name.chars().count() > 255 => Err("a name has at most 255 characters"),
        name if name.contains(char::is_control) => Err("a name cannot hold control characters"),
        name => Ok(name.into()),
    }
}

/// "1 file", "2,000 files".
pub(crate) fn count(number: impl ToString, noun: &str) -> String {
    let digits = grouped(number);
    let plural = if digits == "1" { "" } else { "s" };
    format!("{digits} {noun}{plural}")
}

/// "2,000".
pub(crate) fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

#[cfg(test)]
mod tests {
    use super::count;

    #[test]
    fn counts_have_plurals_and_thousands() {
        let counts = [0, 1, 999, 1000, 123_456, 1_234_567].map(|number| count(number, "file"));
        let expected = "0 files|1 file|999 files|1,000 files|123,456 files|1,234,567 files";
        assert_eq!(counts.join("|"), expected);
    }
}
