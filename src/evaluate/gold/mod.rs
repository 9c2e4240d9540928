//! A gold list: the real terms of a corpus, all of them.
//!
//! Terms are compared with case, hyphens and regular plurals folded on both sides, so that neither
//! a list of lemmas nor one of surface forms is favoured.

mod column;
mod rows;
#[cfg(test)]
mod tests;

use foldhash::HashSet;

use crate::text::normalise_word;

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Error {
    #[error("the gold list holds no terms")]
    Empty,
    #[error("the gold list holds only single words; add --all-lengths to count them")]
    OnlySingleWords,
    #[error(
        "line {line}: cannot tell whether '{delimiter}' parts columns or belongs to a term; add a \
         first row that heads the terms with `term` and names any other columns"
    )]
    UnclearDelimiter { line: usize, delimiter: char },
    #[error(
        "line {line}: cannot tell whether `term` is a heading or a term; remove the lines above \
         it, or add a first row that heads the terms with `term`"
    )]
    UnclearHeading { line: usize },
    #[error("line {line}: several columns are headed `term`; rename all but one")]
    SeveralHeadings { line: usize },
    #[error("the first column holds numbers; head the column of terms with `term`")]
    Numbers,
    #[error("line {line} has more cells than the heading; quote a cell that holds '{delimiter}'")]
    ExtraCells { line: usize, delimiter: char },
    #[error("line {line}: a cell that opens with a quote must end with one, and double any inside")]
    Quote { line: usize },
}

pub(crate) struct Gold {
    keys: HashSet<String>,
    all_lengths: bool,
}

impl Gold {
    /// Reads a plain list, a TSV or a CSV. Only terms written with a space count, here and among
    /// the candidates, unless `all_lengths` is set.
    pub(crate) fn parse(text: &str, all_lengths: bool) -> Result<Self, Error> {
        let mut terms = column::terms(text)?;
        terms.retain(|term| !term.trim().is_empty());
        let mut gold = Self {
            keys: HashSet::default(),
            all_lengths,
        };
        gold.keys = terms.iter().filter_map(|term| gold.key(term)).collect();
        match (terms.is_empty(), gold.keys.is_empty()) {
            (true, _) => Err(Error::Empty),
            (_, true) => Err(Error::OnlySingleWords),
            _ => Ok(gold),
        }
    }

    /// The spelling under which `term` is compared, if it counts at all.
    pub(super) fn key(&self, term: &str) -> Option<String> {
        (self.all_lengths || term.trim().contains(' ')).then(|| fold(term))
    }

    pub(super) fn contains(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub(super) fn len(&self) -> usize {
        self.keys.len()
    }
}

fn fold(term: &str) -> String {
    let term = normalise_word(term);
    let parts_words = |c: char| c.is_whitespace() || matches!(c, '-' | '\u{2010}' | '\u{2011}');
    let mut key = String::with_capacity(term.len());
    for word in term.split(parts_words).filter(|word| !word.is_empty()) {
        let separator = if key.is_empty() { "" } else { " " };
        let (stem, ending) = singular(word);
        key.extend([separator, stem, ending]);
    }
    key
}

/// The stem and ending of `word` without a regular plural. Short words (*gas*, *ties*) and the
/// endings of *class*, *basis* and *virus* are spared.
fn singular(word: &str) -> (&str, &str) {
    let Some(stem) = word.strip_suffix('s') else {
        return (word, "");
    };
    let letters = word.chars().count();
    let hisses = |stem: &&str| {
        ["ss", "x", "ch", "sh"]
            .iter()
            .any(|end| stem.ends_with(end))
    };
    if let Some(stem) = stem.strip_suffix("ie").filter(|_| letters > 4) {
        (stem, "y")
    } else if let Some(stem) = stem.strip_suffix('e').filter(hisses) {
        (stem, "")
    } else if letters > 3 && !stem.ends_with(['s', 'i', 'u']) {
        (stem, "")
    } else {
        (word, "")
    }
}
