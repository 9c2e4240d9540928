//! Writes the rows that a version has to itself: its scores, and the weights of its context words.

use std::ops::Range;
use std::sync::Arc;

use bytes::BytesMut;
use postgres_types::Type;
use sqlx::PgConnection;
use termbase_extract::{Extraction, ScoredTerm};

use super::identities::Identities;
use super::score_blocks::PackedScores;
use crate::background;
use crate::db::{CopyTable, DbResult, VersionId};

static SCORE: CopyTable<29> = CopyTable {
    name: "score",
    columns: [
        ("version_id", Type::INT8),
        ("term_id", Type::INT8),
        ("first_version_id", Type::INT8),
        ("score", Type::FLOAT8),
        ("c_value", Type::FLOAT8),
        ("nc_value", Type::FLOAT8),
        ("snc_value", Type::FLOAT8),
        ("context_factor", Type::FLOAT8),
        ("syntactic", Type::FLOAT8),
        ("semantic", Type::FLOAT8),
        ("terminological", Type::INT8),
        ("frequency", Type::INT4),
        ("document_frequency", Type::INT4),
        ("nested_frequency", Type::INT4),
        ("containers", Type::INT4),
        ("rank", Type::INT4),
        ("frequency_rank", Type::INT4),
        ("c_rank", Type::INT4),
        ("nc_rank", Type::INT4),
        ("snc_rank", Type::INT4),
        ("words", Type::INT4),
        ("in_thesaurus", Type::BOOL),
        ("term", Type::TEXT),
        ("prior", Type::FLOAT8),
        ("learned", Type::FLOAT8),
        ("length", Type::INT2),
        ("is_context_term", Type::BOOL),
        ("is_packed", Type::BOOL),
        ("evidence", Type::BYTEA),
    ],
};

const CONTEXT_WORD: CopyTable<5> = CopyTable {
    name: "context_word",
    columns: [
        ("version_id", Type::INT8),
        ("term_id", Type::INT8),
        ("weight", Type::FLOAT8),
        ("terms", Type::INT4),
        ("word", Type::TEXT),
    ],
};

/// Writes the scores of some batches of terms. They are in the order of their ids, which is the cheapest
/// for filling the index.
pub(super) async fn write_scores(
    connection: &mut PgConnection,
    version_id: VersionId,
    ranking: &Arc<Extraction>,
    identities: &Arc<Identities>,
    batches: Range<usize>,
) -> DbResult<()> {
    let (ranking, identities) = (ranking.clone(), identities.clone());
    let encode = move |batch| {
        let (mut rows, mut written) = (BytesMut::new(), Ok(()));
        ranking.for_each_term(batches.start + batch, |term, evidence| {
            if written.is_ok() {
                written = write_score(&mut rows, version_id, &ranking, &identities, term, evidence);
            }
        })?;
        written.map(|()| rows)
    };
    let chunks = background::produce(batches.len(), rayon::current_num_threads(), encode);
    SCORE.copy_encoded(connection, chunks).await
}

fn write_score(
    rows: &mut BytesMut,
    version_id: VersionId,
    ranking: &Extraction,
    identities: &Identities,
    term: &ScoredTerm,
    evidence: &[i16],
) -> DbResult<()> {
    let (candidate, identity) = (&ranking.candidates[term.candidate], identities.of(term));
    let evidence = Vec::from_iter(evidence.iter().map(|value| value.to_be_bytes()));
    SCORE.row(rows).write([
        &version_id.get(),
        &candidate.id.get(),
        &identity.first_version.map_or(version_id.get(), i64::from),
        &term.score(),
        &candidate.c_value(),
        &term.nc_value,
        &term.snc_value(),
        &term.context_factor,
        &term.information.syntactic,
        &term.information.semantic,
        &(term.information.terminological as i64),
        &(candidate.frequency as i32),
        &(term.document_frequency as i32),
        &(candidate.nested_frequency as i32),
        &(candidate.containers as i32),
        &(term.ranks.score as i32),
        &(term.ranks.frequency as i32),
        &(term.ranks.c as i32),
        &(term.ranks.nc as i32),
        &(term.ranks.snc as i32),
        &i32::from(candidate.words),
        &ranking.is_in_thesaurus(term),
        &candidate.text.as_str(),
        &term.log_odds.as_ref().map(|it| it.prior),
        &term.log_odds.as_ref().map(|it| it.learned),
        &i16::from(candidate.length),
        &term.is_context_term,
        &PackedScores::of(ranking, term, identity).is_some(),
        &Some(evidence.as_flattened()).filter(|all| !all.is_empty()),
    ])
}

pub(super) async fn write_context_words(
    connection: &mut PgConnection,
    version_id: VersionId,
    ranking: &Extraction,
) -> DbResult<()> {
    let copy = CONTEXT_WORD.copy(connection, ranking.context_words(), |context, row| {
        let (word, terms) = (context.word, context.terms as i32);
        row.write([
            &version_id.get(),
            &context.id().get(),
            &context.weight,
            &terms,
            &word,
        ])
    });
    copy.await
}
