//! Reads a version's gaps and its terms' contexts, and keeps the suggestions for the best gaps.

use serde_json::Value;
use sqlx::Connection;
use termbase_extract::thesaurus::placement::{ContextConcept, TermToPlace};
use termbase_text::{StringId, normalise_term};

use crate::corpus::Corpus;
use crate::db::{Database, DbResult, Listing, Lock, fetch_listing};
use crate::thesauri::StoredThesaurus;
use crate::versions::Version;

#[derive(Clone)]
pub(super) struct GapTerm {
    id: i64,
    pub term: String,
}

/// Returns the id of the version's term that a string is a spelling of.
async fn ranked_id(db: &mut Database, version: &Version, text: &str) -> DbResult<Option<i64>> {
    // An acronym with one full form stands for that term.
    let id = sqlx::query_scalar!(
        "SELECT term_id FROM termbase_data.score WHERE version_id = $1 AND term_id = (
             SELECT CASE count(*) WHEN 1 THEN min(term_id) ELSE $2 END FROM termbase_data.spelling
             WHERE version_id = $1 AND variant_id = $2 AND (merged OR kind = 'acronym'))",
        version.id.get(),
        StringId::of(&normalise_term(text)).get()
    );
    Ok(id.fetch_optional(&mut db.connection).await?)
}

/// Returns the verdict on a string's term, if it is one that keeps the term from getting an entry.
pub(crate) async fn verdict_against(
    db: &mut Database,
    corpus: &Corpus,
    version: Option<&Version>,
    text: &str,
) -> DbResult<Option<String>> {
    let ranked = match version {
        Some(version) => ranked_id(db, version, text).await?,
        None => None,
    };
    let verdict = sqlx::query_scalar!(
        r#"SELECT verdict::text AS "verdict!" FROM termbase_data.judged_term
           WHERE corpus_id = $1 AND term_id = $2 AND verdict IN ('rejected', 'unsure')"#,
        corpus.id.get(),
        ranked.unwrap_or_else(|| StringId::of(&normalise_term(text)).get())
    );
    Ok(verdict.fetch_optional(&mut db.connection).await?)
}

/// Fills in the concepts that a term matches as a whole, and those of its commonest context terms.
pub(super) async fn add_corpus_evidence(
    db: &mut Database,
    version: &Version,
    thesaurus: &StoredThesaurus,
    term: &mut TermToPlace,
) -> DbResult<()> {
    let Some(id) = ranked_id(db, version, &term.term).await? else {
        return Ok(());
    };
    term.is_in_corpus = true;
    // The context terms lie on other shards than the term, so Citus needs them in a subquery.
    let rows = sqlx::query!(
        r#"WITH near AS MATERIALIZED (
               SELECT id, count FROM termbase_data.context_terms_of($1, $2)
               ORDER BY count DESC, id LIMIT 300
           ), matched AS MATERIALIZED (
               SELECT term_id, term, m.concept, m.kind
               FROM termbase_data.candidate,
                   unnest(match_thesauri, match_concepts, match_exact, match_kinds) AS m (thesaurus, concept, exact, kind)
               WHERE version_id = $1 AND term_id = ANY(ARRAY(SELECT id FROM near) || $2)
                   AND m.thesaurus = $3 AND m.exact
           )
           SELECT m.term AS "term!", m.concept AS "concept!", coalesce(m.kind, 'label') AS "kind!",
               near.count AS "frequency?"
           FROM matched m LEFT JOIN near ON near.id = m.term_id
           ORDER BY near.count DESC, m.term COLLATE "C", m.concept COLLATE "C""#,
        version.id.get(),
        id,
        thesaurus.name
    );
    for row in rows.fetch_all(&mut db.connection).await? {
        match row.frequency {
            None => term.matches.push((row.concept, row.kind)),
            Some(frequency) => term.context.push(ContextConcept {
                concept: row.concept,
                term: row.term,
                frequency: frequency as u32,
            }),
        }
    }
    Ok(())
}

pub(super) async fn gaps(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
    skipped: i64,
    size: i64,
) -> DbResult<Listing> {
    fetch_listing(db, include_str!("gaps.sql"), |query| {
        let query = query.bind(corpus.id.get()).bind(version.id.get());
        query.bind(skipped).bind(size)
    })
    .await
}

pub(super) async fn count_gaps(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
) -> DbResult<i64> {
    let count = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!" FROM termbase_data.score s
           LEFT JOIN termbase_data.judged_term j ON (j.corpus_id, j.term_id) = ((SELECT $1::int8), s.term_id)
           WHERE s.version_id = $2 AND NOT s.in_thesaurus AND j.verdict IS DISTINCT FROM 'rejected'"#,
        corpus.id.get(),
        version.id.get()
    );
    Ok(count.fetch_one(&mut db.connection).await?)
}

/// Returns the first gaps among the best 1,000 terms, which have an index.
pub(super) async fn best_gaps(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
    limit: i64,
) -> DbResult<Vec<GapTerm>> {
    let best = sqlx::query_as!(
        GapTerm,
        "SELECT s.term_id AS id, s.term FROM termbase_data.score s
         LEFT JOIN termbase_data.judged_term j ON (j.corpus_id, j.term_id) = ((SELECT $1::int8), s.term_id)
         WHERE s.version_id = $2 AND s.rank <= 1000 AND NOT s.in_thesaurus AND j.verdict IS DISTINCT FROM 'rejected'
         ORDER BY s.rank LIMIT $3",
        corpus.id.get(),
        version.id.get(),
        limit
    );
    Ok(best.fetch_all(&mut db.connection).await?)
}

/// Deletes the suggestions for all but these terms, and returns those of them that have none yet.
pub(super) async fn keep_only(
    db: &mut Database,
    thesaurus: &StoredThesaurus,
    terms: &[GapTerm],
) -> DbResult<Vec<GapTerm>> {
    let texts = Vec::from_iter(terms.iter().map(|it| it.term.clone()));
    let ids = Vec::from_iter(terms.iter().map(|it| it.id));
    let delete = sqlx::query!(
        "DELETE FROM termbase_data.placement WHERE thesaurus_id = $1
             AND term IS DISTINCT FROM ($2::text[])[array_position($3::int8[], term_id)]",
        thesaurus.id,
        &texts,
        &ids
    );
    delete.execute(&mut db.connection).await?;
    let kept = sqlx::query_scalar!(
        "SELECT term_id FROM termbase_data.placement WHERE thesaurus_id = $1",
        thesaurus.id
    );
    let kept = kept.fetch_all(&mut db.connection).await?;
    Ok(Vec::from_iter(
        terms.iter().filter(|it| !kept.contains(&it.id)).cloned(),
    ))
}

/// Stores nothing if the thesaurus has been replaced meanwhile.
pub(super) async fn add_suggestions(
    db: &mut Database,
    corpus: &Corpus,
    thesaurus: &StoredThesaurus,
    terms: &[GapTerm],
    suggestions: &[Value],
) -> DbResult<()> {
    let mut transaction = db.connection.begin().await?;
    (Lock::Thesauri(corpus.id).acquire(&mut transaction)).await?;
    sqlx::query!(
        "INSERT INTO termbase_data.placement (thesaurus_id, term_id, term, suggestions)
         SELECT thesaurus_id, new.* FROM termbase_data.thesaurus, unnest($2::int8[], $3::text[], $4::jsonb[]) AS new
         WHERE thesaurus_id = $1",
        thesaurus.id,
        &Vec::from_iter(terms.iter().map(|it| it.id)),
        &Vec::from_iter(terms.iter().map(|it| it.term.clone())),
        suggestions
    )
    .execute(&mut *transaction)
    .await?;
    Ok(transaction.commit().await?)
}
