//! The index behind `termbase.search`: the words in the names of a version's terms.

use std::sync::Arc;

use compact_str::CompactString;
use foldhash::HashMap;
use postgres_types::Type;
use sqlx::PgConnection;
use termbase_extract::{Extraction, VariantKind};
use termbase_text::{WordId, fold_for_search};

use super::shared_rows::{self, CORPUS_ID, DIGEST, FROM_VERSION_ID, SharedRows, TERM_ID};
use crate::db::{CopyTable, CorpusId, DbResult, VersionId};

const WORDS_PER_PART: usize = 1 << 12;

static SEARCH_WORD: CopyTable<8> = CopyTable {
    name: "stored_search_word",
    columns: [
        CORPUS_ID,
        FROM_VERSION_ID,
        DIGEST,
        TERM_ID,
        ("pairs", Type::INT8),
        ("uses", Type::INT4),
        ("word", Type::TEXT),
        ("term_ids", Type::INT8_ARRAY),
    ],
};

pub(super) async fn write_search_words(
    connection: &mut PgConnection,
    ids: (CorpusId, VersionId),
    ranking: &Arc<Extraction>,
) -> DbResult<()> {
    let (shared, ranking) = (ranking.clone(), ranking.clone());
    let words = tokio::task::spawn_blocking(move || find_words(&shared)).await?;
    let parts = words.len().div_ceil(WORDS_PER_PART);
    let add = move |part: usize, rows: &mut SharedRows<_>| {
        for (word, uses) in words[part * WORDS_PER_PART..].iter().take(WORDS_PER_PART) {
            let term_id = |&(_, a): &(u32, u32)| ranking.candidates[a as usize].id.get();
            let ids = Vec::from_iter(uses.iter().map(term_id));
            let (word, uses) = (word.as_str(), uses.len() as i32);
            rows.add(
                WordId::of(word).get(),
                [&letter_pairs(word), &uses, &word, &ids],
            );
        }
        Ok(())
    };
    shared_rows::write(connection, &SEARCH_WORD, ids, parts, add).await
}

/// Returns each word with the lengths of the names that have it and the indexes of their terms, sorted.
fn find_words(ranking: &Extraction) -> Vec<(CompactString, Vec<(u32, u32)>)> {
    let mut words: HashMap<CompactString, Vec<(u32, u32)>> = HashMap::default();
    for (term, position) in ranking.candidates.iter().zip(0..).filter(|(a, _)| a.kept) {
        let others = term
            .variants()
            .filter(|it| ![VariantKind::Label, VariantKind::Inversion].contains(&it.kind));
        for name in [&*term.text].into_iter().chain(others.map(|it| it.written)) {
            for word in fold_for_search(name).split(' ') {
                let uses = words.entry(word.into()).or_default();
                if uses.last().is_none_or(|last| last.1 != position) {
                    uses.push((name.len() as u32, position));
                }
            }
        }
    }
    words.values_mut().for_each(|uses| uses.sort_unstable());
    words.into_iter().collect()
}

/// Returns a bit set of the word's letter pairs. It must match `termbase_data.letter_pairs` in SQL.
fn letter_pairs(word: &str) -> i64 {
    let pairs = word.chars().zip(word.chars().skip(1));
    pairs.fold(0, |bits, (a, b)| {
        bits | 1 << ((a as u32 * 11 + b as u32) % 63)
    })
}
