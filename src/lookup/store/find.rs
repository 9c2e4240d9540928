//! Reads designations and concepts for look-ups.

use std::collections::BTreeMap;

use serde::Deserialize;
use sqlx::types::Json;
use termbase_formats::exchange::Concept;
use termbase_text::{StringId, normalise_term};

use crate::corpus::Corpus;
use crate::db::{Database, DbResult, Listing, fetch_listing};
use crate::terminologies::Terminology;

pub(crate) async fn lookup(
    db: &mut Database,
    terminology: &Terminology,
    text: &str,
    language: Option<&str>,
) -> DbResult<Listing> {
    let sql = "SELECT * FROM termbase.lookup($1, $2, $3)";
    fetch_listing(db, sql, |query| {
        query.bind(&terminology.name).bind(text).bind(language)
    })
    .await
}

/// Returns the languages of the designations: all, or those that go with `like`.
pub(crate) async fn languages(
    db: &mut Database,
    terminology: &Terminology,
    like: Option<&str>,
) -> DbResult<Vec<String>> {
    let tags = sqlx::query_scalar!(
        r#"SELECT termbase_data.designation_languages($1, $2) AS "tags!""#,
        terminology.id.get(),
        like
    );
    Ok(tags.fetch_one(&mut db.connection).await?)
}

/// Returns the keys of each of a document's words, in their order. Underscores around a word may be
/// emphasis.
pub(crate) async fn keys_of_words(
    db: &mut Database,
    words: &[String],
    language: &str,
) -> DbResult<Vec<Vec<String>>> {
    let keys = sqlx::query_scalar!(
        r#"SELECT termbase_data.lookup_keys(word, $2, true)
                   || CASE WHEN word ~ '^_|_$' THEN termbase_data.lookup_keys(btrim(word, '_'), $2, true) END AS "keys!"
           FROM unnest($1::text[]) WITH ORDINALITY AS w (word, at) ORDER BY at"#,
        words,
        language
    );
    Ok(keys.fetch_all(&mut db.connection).await?)
}

pub(crate) struct KeyedDesignation {
    pub concept_key: i64,
    pub term: String,
    pub language: String,
    /// The status in force.
    pub status: Option<String>,
    pub is_retired: bool,
    pub is_noun: bool,
    pub keys: Vec<String>,
}

/// Returns the designations that are retired, or else the others, if one of their keys starts with
/// one of `words`.
pub(crate) async fn designations(
    db: &mut Database,
    terminology: &Terminology,
    languages: &[String],
    retired: bool,
    words: &[&str],
) -> DbResult<Vec<KeyedDesignation>> {
    // The condition on the status is spelt so that the index of retired designations serves it.
    let designations = sqlx::query_as!(
        KeyedDesignation,
        r#"SELECT concept_key AS "concept_key!", term AS "term!", language AS "language!", status_in_force AS status,
               $3::boolean AS "is_retired!", coalesce(part_of_speech ILIKE '%noun', false) AS "is_noun!", keys AS "keys!"
           FROM termbase_data.designation d
           WHERE terminology_id = $1 AND language = ANY($2)
               AND ($3 AND status_in_force IN ('deprecated', 'superseded')
                   OR NOT $3 AND coalesce(status_in_force, '') NOT IN ('deprecated', 'superseded'))
               AND (SELECT bool_or(split_part(key, ' ', 1) IN (SELECT unnest($4::text[]))) FROM unnest(keys) AS key)
               AND NOT (SELECT withdrawn FROM termbase_data.concept c WHERE c.concept_key = d.concept_key)"#,
        terminology.id.get(),
        languages,
        retired,
        words as &[&str]
    );
    Ok(designations.fetch_all(&mut db.connection).await?)
}

/// Returns the designations that some concepts have in `languages`, each concept's in their order.
pub(crate) async fn designations_of_concepts(
    db: &mut Database,
    concept_keys: &[i64],
    languages: &[String],
) -> DbResult<Vec<KeyedDesignation>> {
    let designations = sqlx::query_as!(
        KeyedDesignation,
        r#"SELECT concept_key, term, language, status_in_force AS status,
               coalesce(status_in_force, '') IN ('deprecated', 'superseded') AS "is_retired!",
               coalesce(part_of_speech ILIKE '%noun', false) AS "is_noun!", keys AS "keys!"
           FROM termbase_data.designation
           WHERE concept_key = ANY($1) AND language = ANY($2) ORDER BY concept_key, position"#,
        concept_keys,
        languages
    );
    Ok(designations.fetch_all(&mut db.connection).await?)
}

pub(crate) struct Advice {
    pub concept: String,
    pub preferred: Option<String>,
}

/// Returns the id of each designation's concept and the term to use, unless the concept has just gone.
pub(crate) async fn advice(
    db: &mut Database,
    designations: &[&KeyedDesignation],
    language: &str,
) -> DbResult<Vec<Option<Advice>>> {
    // Of `en` and `en-GB`, the longer tag says more about which term to use.
    let (keys, tags): (Vec<i64>, Vec<&str>) = (designations.iter())
        .map(|it| (it.concept_key, it.language.as_str().max(language)))
        .unzip();
    let rows = sqlx::query!(
        r#"SELECT (SELECT id FROM termbase_data.concept c WHERE c.concept_key = d.key) AS concept,
               termbase_data.preferred_term(key, tag, term) AS preferred
           FROM unnest($1::bigint[], $2::text[], $3::text[]) WITH ORDINALITY AS d (key, tag, term, at) ORDER BY at"#,
        &keys,
        &tags as &[&str],
        &Vec::from_iter(designations.iter().map(|it| it.term.as_str())) as &[&str]
    );
    let rows = rows.fetch_all(&mut db.connection).await?.into_iter();
    let advice = rows.map(|row| {
        Some(Advice {
            concept: row.concept?,
            preferred: row.preferred,
        })
    });
    Ok(advice.collect())
}

/// Returns the ids of the concepts that have a form of `text`, the closest first, with the closeness
/// that `matching_designations` gives. An id or a URI is as close as can be.
pub(crate) async fn matching_concepts(
    db: &mut Database,
    terminology: &Terminology,
    text: &str,
) -> DbResult<Vec<(String, i32)>> {
    let rows = sqlx::query!(
        r#"SELECT id AS "id!", closeness AS "closeness!"
           FROM (
               SELECT concept_key, min(closeness) AS closeness FROM (
                   SELECT concept_key, closeness FROM termbase_data.matching_designations($1, $2)
                   UNION ALL SELECT termbase_data.concept_key($1, btrim($2)), 1
               ) found GROUP BY concept_key
           ) m, LATERAL (
               SELECT id FROM termbase_data.concept c
               WHERE c.concept_key = m.concept_key AND NOT withdrawn AND NOT data ? 'removed' OFFSET 0
           ) c
           ORDER BY closeness, concept_key"#,
        terminology.id.get(),
        text
    );
    let rows = rows.fetch_all(&mut db.connection).await?;
    Ok(rows
        .into_iter()
        .map(|row| (row.id, row.closeness))
        .collect())
}

/// Returns the ids of the concepts whose term has `text` as a variant in the latest version.
pub(crate) async fn concepts_by_variant(
    db: &mut Database,
    corpus: &Corpus,
    text: &str,
) -> DbResult<Vec<String>> {
    let ids = sqlx::query_scalar!(
        "SELECT c.id FROM termbase_data.entry e JOIN termbase_data.concept c USING (concept_key)
         WHERE e.corpus_id = $1 AND e.term_id = ANY(ARRAY(
             SELECT v.term_id FROM termbase_data.spelling v
             WHERE v.variant_id = $2
                 AND v.version_id = (SELECT latest_version_id FROM termbase_data.corpus WHERE corpus_id = $1)))",
        corpus.id.get(),
        StringId::of(&normalise_term(text)).get()
    );
    Ok(ids.fetch_all(&mut db.connection).await?)
}

pub(crate) struct NearConcept {
    pub id: String,
    /// Its designation that is like the text.
    pub term: String,
    /// From 0 to 1.
    pub likeness: f32,
}

/// Returns the concept of each of the `limit` designations that are most like `text`.
pub(crate) async fn near_concepts(
    db: &mut Database,
    terminology: &Terminology,
    text: &str,
    limit: usize,
) -> DbResult<Vec<NearConcept>> {
    let near = sqlx::query_as!(
        NearConcept,
        r#"SELECT (SELECT id FROM termbase_data.concept c WHERE c.concept_key = d.concept_key) AS "id!",
               term AS "term!", termbase_data.likeness(typed, plain) AS "likeness!"
           FROM termbase_data.plain(termbase_data.normalise($2)) AS typed, termbase_data.near_designations($1, typed, $3) d"#,
        terminology.id.get(),
        text,
        limit as i32
    );
    Ok(near.fetch_all(&mut db.connection).await?)
}

/// What other programs are told about a concept.
#[derive(Deserialize)]
pub(crate) struct ConceptSummary {
    pub id: String,
    pub uri: String,
    /// Its links have their targets' present ids and names.
    pub concept: Concept,
    pub designations: Vec<DesignationSummary>,
    /// The term to use in the main language and in each of the concept's.
    pub preferred: BTreeMap<String, Option<String>>,
}

#[derive(Deserialize)]
pub(crate) struct DesignationSummary {
    pub language: String,
    pub term: String,
    /// The status in force.
    pub status: Option<String>,
    pub is_retired: bool,
}

/// Returns the concept that each id or URI leads to, if it leads to one that shows.
pub(crate) async fn concepts(
    db: &mut Database,
    terminology: &Terminology,
    ids: &[String],
) -> DbResult<Vec<Option<ConceptSummary>>> {
    let rows = sqlx::query_scalar!(
        r#"SELECT (
               SELECT jsonb_build_object('id', c.id, 'uri', coalesce(c.uri, $3 || c.id),
                   'concept', data || jsonb_build_object('links', termbase_data.resolved_links($1, coalesce(data -> 'links', '[]'))),
                   'designations', (
                       SELECT coalesce(jsonb_agg(jsonb_build_object('language', language, 'term', term, 'status', status_in_force,
                           'is_retired', coalesce(status_in_force, '') IN ('deprecated', 'superseded')) ORDER BY position), '[]')
                       FROM termbase_data.designation d WHERE d.concept_key = c.concept_key),
                   'preferred', (
                       SELECT jsonb_object_agg(language, termbase_data.preferred_term(c.concept_key, language))
                       FROM (SELECT language FROM termbase_data.designation d WHERE d.concept_key = c.concept_key UNION SELECT $4) l))
               FROM termbase_data.concept c
               WHERE c.concept_key = asked.key AND NOT withdrawn AND NOT data ? 'removed'
           ) AS "summary: Json<ConceptSummary>"
           FROM (
               SELECT termbase_data.concept_key($1, id) AS key, at FROM unnest($2::text[]) WITH ORDINALITY AS a (id, at) OFFSET 0
           ) asked ORDER BY at"#,
        terminology.id.get(),
        ids,
        terminology.base,
        terminology.language
    );
    let rows = rows.fetch_all(&mut db.connection).await?;
    Ok(rows.into_iter().map(|row| row.map(|json| json.0)).collect())
}
