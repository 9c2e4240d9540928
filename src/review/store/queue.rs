//! The terms that a review queue learns from and chooses among.

use termbase_text::TermId;

use crate::corpus::Corpus;
use crate::db::{Database, DbResult, raw_ids};
use crate::versions::Version;

/// Which terms a queue offers. A term with a final verdict is offered to nobody.
#[derive(Clone, Copy)]
pub(crate) enum QueueScope<'a> {
    /// Those that nobody has judged.
    Unjudged,
    /// Those that this reviewer has not judged, though others may have.
    UnjudgedBy(&'a str),
    /// Those that other people have judged, and this reviewer has not.
    JudgedByOthers(&'a str),
}

impl<'a> From<Option<&'a str>> for QueueScope<'a> {
    fn from(reviewer: Option<&'a str>) -> Self {
        reviewer.map_or(Self::Unjudged, Self::UnjudgedBy)
    }
}

/// The weights that a version gave to one piece of evidence.
pub(crate) struct EvidenceWeights {
    /// The index of that evidence in `QueuedTerm::evidence`.
    pub index: usize,
    for_phrases: f64,
    for_words: f64,
}

impl EvidenceWeights {
    pub(crate) fn of(&self, term: &QueuedTerm) -> f64 {
        match term.length {
            1 => self.for_words,
            _ => self.for_phrases,
        }
    }
}

/// What a version holds about a term, which never changes.
pub(crate) struct QueuedTerm {
    pub term: String,
    pub term_id: TermId,
    length: i32,
    pub rank: i32,
    pub c_rank: i32,
    pub score: f64,
    pub frequency: i32,
    pub document_frequency: i32,
    pub c_value: f64,
    pub nc_value: f64,
    pub snc_value: f64,
    /// `prior` and `evidence` are `None` if the score is the NC-value.
    pub prior: Option<f64>,
    evidence: Option<Vec<u8>>,
}

/// What the verdicts on a term mean to a queue.
pub(crate) struct JudgedTerm {
    pub term_id: TermId,
    pub verdict: Option<String>,
    /// The training label: accepted or rejected by the scope's reviewer, or else by all reviewers.
    pub accepted: Option<bool>,
    /// Whether the term still needs a verdict in this scope.
    pub is_open: bool,
}

impl QueuedTerm {
    pub(crate) fn evidence(&self) -> Vec<i16> {
        let (pairs, _) = self.evidence.as_deref().unwrap_or_default().as_chunks();
        pairs.iter().copied().map(i16::from_be_bytes).collect()
    }
}

/// Returns all the terms that have a verdict, even those that the latest version lacks.
pub(crate) async fn judged_terms(
    db: &mut Database,
    corpus: &Corpus,
    scope: QueueScope<'_>,
) -> DbResult<Vec<JudgedTerm>> {
    let (reviewer, only_by_people) = match scope {
        QueueScope::Unjudged => (None, false),
        QueueScope::UnjudgedBy(reviewer) => (Some(reviewer), false),
        QueueScope::JudgedByOthers(reviewer) => (Some(reviewer), true),
    };
    let judged = sqlx::query_file_as!(
        JudgedTerm,
        "src/review/store/queue.sql",
        corpus.id.get(),
        reviewer,
        only_by_people
    );
    Ok(judged.fetch_all(&mut db.connection).await?)
}

/// Returns a version's terms that come after the best `skipped`, up to the rank `last`, in any order.
pub(crate) async fn terms_by_rank(
    db: &mut Database,
    version: &Version,
    skipped: usize,
    last: usize,
) -> DbResult<Vec<QueuedTerm>> {
    let rank = |count| i32::try_from(count).unwrap_or(i32::MAX);
    let terms = sqlx::query_as!(
        QueuedTerm,
        "SELECT term, term_id, length, rank, c_rank, score, frequency, document_frequency,
             c_value, nc_value, snc_value, prior, evidence
         FROM termbase_data.score s
         WHERE s.version_id = $1 AND s.rank > $2 AND s.rank <= $3",
        version.id.get(),
        rank(skipped),
        rank(last)
    );
    Ok(terms.fetch_all(&mut db.connection).await?)
}

/// Returns those of some terms that a version has, in any order.
pub(crate) async fn terms_by_id(
    db: &mut Database,
    version: &Version,
    ids: &[TermId],
) -> DbResult<Vec<QueuedTerm>> {
    let terms = sqlx::query_as!(
        QueuedTerm,
        "SELECT term, term_id, length, rank, c_rank, score, frequency, document_frequency,
             c_value, nc_value, snc_value, prior, evidence
         FROM termbase_data.score s
         WHERE s.version_id = $1 AND s.term_id = ANY($2)",
        version.id.get(),
        &raw_ids(ids)
    );
    Ok(terms.fetch_all(&mut db.connection).await?)
}

/// Returns the weights of the named evidence, or `None` if the version lacks it.
pub(crate) async fn evidence_weights(
    db: &mut Database,
    version: &Version,
    name: &str,
) -> DbResult<Option<EvidenceWeights>> {
    let row = sqlx::query!(
        r#"SELECT n AS "n!", phrase_weights[n] AS "for_phrases!", word_weights[n] AS "for_words!"
           FROM termbase_data.version, array_position(evidence_names, $2) AS n
           WHERE version_id = $1 AND n IS NOT NULL"#,
        version.id.get(),
        name
    );
    let row = row.fetch_optional(&mut db.connection).await?;
    Ok(row.map(|row| EvidenceWeights {
        index: row.n as usize - 1,
        for_phrases: row.for_phrases,
        for_words: row.for_words,
    }))
}
