//! Chooses the terms to group, and reads their contexts from a version.

use foldhash::HashMap;
use rayon::prelude::*;
use termbase_extract::areas::TermContexts;
use termbase_extract::{OccurrenceSpan, PassageKey};
use termbase_text::TermId;

use crate::corpus::Corpus;
use crate::db::{Database, DbResult, raw_ids};
use crate::versions::Version;

/// Documents are sorted by their hashes, so a term's first occurrences are a fair sample.
const MAX_OCCURRENCES: i32 = 1000;
const MAX_ACCEPTED: i64 = 4000;

/// A term with its contexts, packed as in the table `stored_candidate`.
pub(crate) struct StoredContexts {
    pub id: TermId,
    pub term: String,
    pub rank: i32,
    pub frequency: i32,
    context_words: Option<String>,
    document_ids: Vec<i64>,
    document_frequencies: Vec<i32>,
    places: Vec<u8>,
}

impl StoredContexts {
    pub(crate) fn unpack_all(all: &[Self]) -> Vec<TermContexts<'_>> {
        all.par_iter().map(Self::unpack).collect()
    }

    fn unpack(&self) -> TermContexts<'_> {
        let lines = self.context_words.as_deref().unwrap_or_default().lines();
        let context_words = lines.filter_map(|line| {
            let (count, word) = line.split_once('\t')?;
            Some((word, count.parse().ok()?))
        });
        let documents = self.document_ids.iter().zip(&self.document_frequencies);
        let documents = documents.flat_map(|(&id, &times)| std::iter::repeat_n(id, times as usize));
        let places = self.places.as_chunks().0.iter().copied();
        let spans = (documents.zip(places.map(i64::from_be_bytes))).map(|(document, place)| {
            let number = (place >> 40) as i32;
            OccurrenceSpan {
                passage: PassageKey { document, number },
                first_char: (place >> 12) as u32 & ((1 << 28) - 1),
                chars: place as u32 & ((1 << 12) - 1),
            }
        });
        TermContexts {
            term: &self.term,
            frequency: self.frequency as u32,
            context_words: context_words.collect(),
            spans: spans.collect(),
        }
    }
}

/// Returns the best terms by a measure that no verdict has influenced: the score before learning
/// or, under `paper`, the C-value.
pub(crate) async fn best_before_verdicts(
    db: &mut Database,
    version: &Version,
    limit: usize,
) -> DbResult<Vec<TermId>> {
    let ids = sqlx::query_scalar!(
        r#"SELECT term_id FROM termbase_data.score WHERE version_id = $1
           ORDER BY coalesce(prior, c_value) DESC, term COLLATE "C" LIMIT $2"#,
        version.id.get(),
        limit as i64
    );
    let ids = ids.fetch_all(&mut db.connection).await?;
    Ok(ids.into_iter().map(TermId::from).collect())
}

/// Returns the best of the version's accepted terms.
pub(crate) async fn best_accepted(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
) -> DbResult<Vec<TermId>> {
    let ids = sqlx::query_scalar!(
        "SELECT term_id FROM termbase_data.score
         WHERE version_id = $2 AND term_id = ANY(ARRAY(
             SELECT term_id FROM termbase_data.judged_term WHERE corpus_id = (SELECT $1::int8) AND verdict = 'accepted'))
         ORDER BY rank LIMIT $3",
        corpus.id.get(),
        version.id.get(),
        MAX_ACCEPTED
    );
    let ids = ids.fetch_all(&mut db.connection).await?;
    Ok(ids.into_iter().map(TermId::from).collect())
}

/// Returns those of these terms that the version has, in the same order.
pub(crate) async fn contexts(
    db: &mut Database,
    version: &Version,
    ids: &[TermId],
) -> DbResult<Vec<StoredContexts>> {
    let rows = sqlx::query_as!(
        StoredContexts,
        r#"SELECT term_id AS "id!", s.term, s.rank, s.frequency, context_words, document_ids AS "document_ids!",
               document_frequencies AS "document_frequencies!", substring(places FOR 8 * $3) AS "places!"
           FROM termbase_data.candidate a JOIN termbase_data.score s USING (version_id, term_id)
           WHERE version_id = $1 AND a.term_id = ANY($2) AND s.term_id = ANY($2)"#,
        version.id.get(),
        &raw_ids(ids),
        MAX_OCCURRENCES
    );
    let rows = rows.fetch_all(&mut db.connection).await?;
    let mut by_id = HashMap::from_iter(rows.into_iter().map(|it| (it.id, it)));
    Ok(ids.iter().filter_map(|id| by_id.remove(id)).collect())
}
