//! The verdicts by which a corpus knows its terminology's concepts. They are marked as imported.

use chrono::{DateTime, Utc};
use termbase_text::{StringId, TermId, normalise_term};

use crate::corpus::Corpus;
use crate::db::{ConceptKey, Database, DbResult, raw_ids};
use crate::review;
use crate::terminologies::Terminology;

/// A spelling that the latest version lacks, and the term that the next one will have it under.
pub(crate) struct AddedSpelling<'a> {
    pub written: &'a str,
    pub term: TermId,
    pub kind: &'static str,
}

/// Puts spellings under their terms at once, without waiting for a refresh. Their rows belong to the
/// latest version alone, and having no digest tells them from the rows that its refresh wrote.
pub(crate) async fn add_spellings(
    db: &mut Database,
    corpus: &Corpus,
    spellings: &[AddedSpelling<'_>],
) -> DbResult<()> {
    // On Citus, even a statement that inserts nothing would wait for a refresh's writes.
    if spellings.is_empty() {
        return Ok(());
    }
    let insert = sqlx::query!(
        "INSERT INTO termbase_data.stored_variant (corpus_id, from_version_id, until_version_id, frequency,
             merged, variant_id, term_id, kind, variant)
         SELECT corpus_id, latest_version_id, latest_version_id + 1, 0, true, new.*
         FROM unnest($2::int8[], $3::int8[], $4::text[], $5::text[]) AS new, termbase_data.corpus
         WHERE corpus_id = $1
         ON CONFLICT DO NOTHING",
        corpus.id.get(),
        &Vec::from_iter(spellings.iter().map(|it| StringId::of(&normalise_term(it.written)).get())),
        &raw_ids(spellings.iter().map(|it| &it.term)),
        &Vec::from_iter(spellings.iter().map(|it| it.kind)) as _,
        &Vec::from_iter(spellings.iter().map(|it| it.written)) as _
    );
    insert.execute(&mut db.connection).await?;
    Ok(())
}

/// Returns the names, of some concepts or of all, that a corpus should accept and does not: those
/// that were entered, and those that only another corpus has judged.
pub(crate) async fn unaccepted_names(
    db: &mut Database,
    terminology: &Terminology,
    corpus: &Corpus,
    keys: Option<&[ConceptKey]>,
) -> DbResult<Vec<String>> {
    let keys = keys.map(raw_ids);
    let names = sqlx::query_scalar!(
        r#"SELECT DISTINCT ON (d.string_id) d.term
           FROM termbase_data.designation d JOIN termbase_data.concept c USING (concept_key)
           WHERE d.terminology_id = (SELECT $2::int8) AND ($3::int8[] IS NULL OR concept_key = ANY($3))
               AND position = 1 AND is_main AND (basis = 'entered' OR NOT withdrawn) AND NOT EXISTS (
                   SELECT FROM termbase_data.current_verdict v
                   WHERE v.corpus_id = $1 AND v.term_id = (
                       SELECT e.term_id FROM termbase_data.entry e WHERE (e.concept_key, e.corpus_id) = (d.concept_key, $1))
                       AND (basis <> 'entered' OR v.imported AND termbase.term_id(v.term) = d.string_id)
                   OFFSET 0)
           ORDER BY d.string_id, concept_key"#,
        corpus.id.get(),
        terminology.id.get(),
        keys.as_deref()
    );
    Ok(names.fetch_all(&mut db.connection).await?)
}

/// Accepts names in a corpus. The note of each verdict is the file that it came from.
pub(crate) async fn accept_imported(
    db: &mut Database,
    corpus: &Corpus,
    names: &[String],
    file: Option<&str>,
) -> DbResult<()> {
    let strings = Vec::from_iter(names.iter().map(|name| normalise_term(name)));
    let insert = sqlx::query!(
        "INSERT INTO termbase_data.verdict (corpus_id, term_id, term, written, verdict, final, reviewer, note, imported)
         SELECT $1, termbase.term_id(term), term, written, 'accepted', false, 'import', $4, true
         FROM unnest($2::text[], $3::text[]) AS new (term, written)",
        corpus.id.get(),
        &strings,
        names,
        file
    );
    insert.execute(&mut db.connection).await?;
    let ids = Vec::from_iter(strings.iter().map(|string| TermId::of(string)));
    review::combine_verdicts(&mut db.connection, corpus, &ids).await
}

/// Withdraws the imported verdicts, on some normalised strings or on all, that no concept calls for.
pub(crate) async fn withdraw_imported(
    db: &mut Database,
    terminology: &Terminology,
    corpus: &Corpus,
    strings: Option<&[String]>,
    note: Option<&str>,
) -> DbResult<()> {
    let withdrawn = sqlx::query_file_scalar!(
        "src/entries/store/withdraw_imported.sql",
        corpus.id.get(),
        terminology.id.get(),
        strings,
        note
    );
    let withdrawn = withdrawn.fetch_all(&mut db.connection).await?;
    follow_withdrawals(db, corpus, &withdrawn).await
}

/// Withdraws the verdicts that people gave at the moment of a change, unless they have given others
/// since. Returns the strings that they were on.
pub(crate) async fn withdraw_verdicts_of(
    db: &mut Database,
    corpus: &Corpus,
    time: DateTime<Utc>,
    note: &str,
) -> DbResult<Vec<TermId>> {
    let withdrawn = sqlx::query_scalar!(
        "INSERT INTO termbase_data.verdict (corpus_id, term_id, term, written, verdict, final, reviewer, note)
         SELECT corpus_id, termbase.term_id(term), term, written, NULL, false, reviewer, $3
         FROM termbase_data.current_verdict WHERE corpus_id = $1 AND decided_at = $2 AND NOT imported
         RETURNING term_id",
        corpus.id.get(),
        time,
        note
    );
    let withdrawn = withdrawn.fetch_all(&mut db.connection).await?;
    follow_withdrawals(db, corpus, &withdrawn).await?;
    Ok(withdrawn.into_iter().map(TermId::from).collect())
}

/// An added spelling that is left without a verdict leaves its term again.
async fn follow_withdrawals(db: &mut Database, corpus: &Corpus, strings: &[i64]) -> DbResult<()> {
    if strings.is_empty() {
        return Ok(());
    }
    let ids = Vec::from_iter(strings.iter().map(|&id| TermId::from(id)));
    review::combine_verdicts(&mut db.connection, corpus, &ids).await?;
    let delete = sqlx::query!(
        "DELETE FROM termbase_data.stored_variant a USING termbase_data.corpus c
         WHERE c.corpus_id = $1 AND a.corpus_id = $1 AND a.variant_id = ANY($2)
             AND a.from_version_id = c.latest_version_id AND a.digest IS NULL
             AND NOT EXISTS (
                 SELECT FROM termbase_data.current_verdict v
                 WHERE (v.corpus_id, v.term_id) = ($1, a.term_id) AND termbase.term_id(v.term) = a.variant_id)",
        corpus.id.get(),
        strings
    );
    delete.execute(&mut db.connection).await?;
    Ok(())
}

/// Brings the table `entry` up to date, after the terms of a corpus's strings may have changed.
pub(crate) async fn place_concepts(
    db: &mut Database,
    terminology: &Terminology,
    keys: Option<&[ConceptKey]>,
) -> DbResult<()> {
    let keys = keys.map(raw_ids);
    let place = sqlx::query!(
        "SELECT FROM termbase_data.place_concepts($1, $2)",
        terminology.id.get(),
        keys.as_deref()
    );
    place.execute(&mut db.connection).await?;
    Ok(())
}

/// Gives a concept to each of some terms, or of all, that a person has accepted and that has none.
pub(crate) async fn follow_verdicts(
    db: &mut Database,
    corpus: &Corpus,
    terms: Option<&[TermId]>,
) -> DbResult<()> {
    let terms = terms.map(raw_ids);
    let follow = sqlx::query!(
        "SELECT FROM termbase_data.follow_verdicts($1, coalesce($2,
             ARRAY(SELECT term_id FROM termbase_data.judged_term WHERE corpus_id = $1 AND NOT imported)), false)",
        corpus.id.get(),
        terms.as_deref()
    );
    follow.execute(&mut db.connection).await?;
    Ok(())
}
