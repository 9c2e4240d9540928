//! Reads a version's candidates and verdicts for an evaluation.

use futures_util::TryStreamExt;
use termbase_extract::evaluate::{CandidateScores, EvaluationCandidate};

use crate::corpus::Corpus;
use crate::db::{Database, DbResult};
use crate::versions::Version;

pub(super) async fn candidates_to_evaluate(
    db: &mut Database,
    version: &Version,
) -> DbResult<Vec<EvaluationCandidate>> {
    let scores = sqlx::query!(
        "SELECT term_id, c_value, nc_value, snc_value, score, semantic, frequency_rank, c_rank,
             nc_rank, snc_rank, rank
         FROM termbase_data.score WHERE version_id = $1",
        version.id.get()
    );
    let scores = scores.fetch(&mut db.connection).map_ok(|row| {
        let scores = CandidateScores {
            c_value: row.c_value,
            nc_value: row.nc_value,
            snc_value: row.snc_value,
            score: row.score,
            semantic: row.semantic,
            frequency_rank: row.frequency_rank as u32,
            c_rank: row.c_rank as u32,
            nc_rank: row.nc_rank as u32,
            snc_rank: row.snc_rank as u32,
            rank: row.rank as u32,
        };
        (row.term_id, scores)
    });
    let mut scores: foldhash::HashMap<i64, CandidateScores> = scores.try_collect().await?;
    let candidates = sqlx::query!(
        r#"SELECT term_id AS "term_id!", term AS "term!", frequency AS "frequency!",
               ARRAY(SELECT count FROM termbase_data.items(containers)) AS "contributions!",
               ARRAY(SELECT item FROM termbase_data.items(context_words)) AS "context_words!"
           FROM termbase_data.candidate WHERE version_id = $1 ORDER BY term COLLATE "C""#,
        version.id.get()
    );
    let candidates = candidates.fetch(&mut db.connection).map_ok(|row| {
        let contributions = row.contributions;
        EvaluationCandidate {
            term: row.term,
            frequency: row.frequency as u32,
            nested_frequency: contributions.iter().sum::<i32>() as u32,
            containers: contributions.len() as u32,
            context_words: row.context_words,
            scores: scores.remove(&row.term_id),
        }
    });
    Ok(candidates.try_collect().await?)
}

/// Returns each accepted or rejected term, under its label in `version`, with `true` if accepted.
pub(super) async fn judgements(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
) -> DbResult<Vec<(String, bool)>> {
    let rows = sqlx::query!(
        r#"WITH spelling AS MATERIALIZED (
               SELECT term_id, term_id AS string_id FROM termbase_data.combined_verdict
               WHERE corpus_id = (SELECT $1::int8)
               UNION ALL
               SELECT term_id, variant_id FROM termbase_data.alias
               WHERE version_id = (SELECT latest_version_id FROM termbase_data.corpus WHERE corpus_id = $1)
           ), labelled AS MATERIALIZED (
               SELECT s.term_id, a.term
               FROM spelling s JOIN termbase_data.candidate a ON (a.version_id, a.term_id) = ($2, s.string_id)
           ), judged AS (
               SELECT term_id, written, verdict FROM termbase_data.combined_verdict
               WHERE corpus_id = (SELECT $1::int8) AND verdict <> 'unsure'
           )
           SELECT coalesce(labelled.term, judged.written) AS "term!", judged.verdict = 'accepted' AS "accepted!"
           FROM judged LEFT JOIN labelled USING (term_id)"#,
        corpus.id.get(),
        version.id.get()
    );
    let rows = rows.fetch_all(&mut db.connection).await?;
    Ok(rows
        .into_iter()
        .map(|row| (row.term, row.accepted))
        .collect())
}
