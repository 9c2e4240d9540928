//! Looks terms up by their strings.

use foldhash::HashMap;
use futures_util::TryStreamExt;
use termbase_extract::{EarlierTerm, EarlierTerms, MemoryBudget};
use termbase_text::{StringId, TermId};

use crate::corpus::Corpus;
use crate::db::{Database, DbResult, raw_ids};
use crate::versions::Version;

/// The term that a typed string stands for: a candidate of the version, a term of an older one, or
/// a string with a verdict.
#[derive(Clone, Debug)]
pub(crate) struct TermRef {
    pub id: TermId,
    /// Its label.
    pub term: String,
    /// The spelling that was meant, to which a verdict attaches.
    pub written: String,
}

/// Returns every term that any version of the corpus has had.
pub(crate) async fn known_terms(
    db: &mut Database,
    corpus: &Corpus,
    budget: &MemoryBudget,
) -> DbResult<EarlierTerms> {
    let rows = sqlx::query!(
        "SELECT term_id, term, label, first_version_id, first_label, number
         FROM termbase_data.term WHERE corpus_id = $1",
        corpus.id.get()
    );
    let (mut rows, mut known) = (rows.fetch(&mut db.connection), EarlierTerms::new(budget));
    while let Some(row) = rows.try_next().await? {
        known.add(EarlierTerm {
            id: row.term_id.into(),
            string: &row.term,
            label: (row.label.as_deref())
                .map(|label| if label.is_empty() { &row.term } else { label }),
            first_version: row.first_version_id,
            first_label: row.first_label.as_ref().unwrap_or(&row.term),
            number: row.number as u32,
        })?;
    }
    Ok(known)
}

/// Returns the last label of each of those terms.
pub(crate) async fn known_labels(db: &mut Database, corpus: &Corpus) -> DbResult<Vec<String>> {
    let labels = sqlx::query_scalar!(
        r#"SELECT coalesce(nullif(label, ''), term) AS "label!"
           FROM termbase_data.term WHERE corpus_id = $1 ORDER BY term_id"#,
        corpus.id.get()
    );
    Ok(labels.fetch_all(&mut db.connection).await?)
}

/// Looks each normalised string up in `version`, or else in the latest. The `bool` is true if only
/// an older version had the term.
pub(crate) async fn find_exact(
    db: &mut Database,
    corpus: &Corpus,
    version: Option<&Version>,
    strings: &[String],
) -> DbResult<Vec<Option<(TermRef, bool)>>> {
    let version_id = match version {
        Some(version) => Some(version.id.get()),
        None => {
            let latest = sqlx::query_scalar!(
                "SELECT latest_version_id FROM termbase_data.corpus WHERE corpus_id = $1",
                corpus.id.get()
            );
            latest.fetch_one(&mut db.connection).await?
        }
    };
    let ids = Vec::from_iter(strings.iter().map(|string| StringId::of(string)));
    let rows = sqlx::query!(
        r#"SELECT string_id AS "string_id!", term_id AS "id!", term AS "term!",
               written AS "written!", is_old AS "is_old!"
           FROM termbase_data.find($1, $2, $3)"#,
        corpus.id.get(),
        version_id,
        &raw_ids(&ids)
    );
    let matches = rows.fetch(&mut db.connection).map_ok(|row| {
        let (id, term, written) = (row.id.into(), row.term, row.written);
        (
            StringId::from(row.string_id),
            (TermRef { id, term, written }, row.is_old),
        )
    });
    let matches: HashMap<_, _> = matches.try_collect().await?;
    Ok(ids.iter().map(|id| matches.get(id).cloned()).collect())
}

/// Returns every spelling of a version's candidates, the commonest first.
pub(crate) async fn spellings(db: &mut Database, version: &Version) -> DbResult<Vec<TermRef>> {
    let all = sqlx::query_as!(
        TermRef,
        r#"SELECT term_id AS "id!", term AS "term!", variant AS "written!"
           FROM (
               SELECT a.term_id, a.term, v.variant, v.variant_id, v.frequency
               FROM termbase_data.candidate a JOIN termbase_data.spelling v USING (version_id, term_id)
               WHERE a.version_id = $1 AND v.merged
               UNION ALL
               SELECT term_id, term, term, term_id, label_frequency FROM termbase_data.candidate
               WHERE version_id = $1 AND label_frequency IS NOT NULL
           ) spelling
           ORDER BY frequency DESC, term_id, variant_id"#,
        version.id.get()
    );
    Ok(all.fetch_all(&mut db.connection).await?)
}
