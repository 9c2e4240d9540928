//! The terms that a review queue learns from and chooses among.

use super::{Corpus, Result, Store, Version};

/// Which terms await a verdict. One that is final closes a term for everyone.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    /// Those that nobody has judged.
    Unjudged,
    /// Those that this reviewer has not judged, though others may have.
    UnjudgedBy(&'a str),
    /// Those that other people have judged, and this reviewer has not.
    JudgedByOthers(&'a str),
}

impl<'a> From<Option<&'a str>> for Scope<'a> {
    fn from(reviewer: Option<&'a str>) -> Self {
        reviewer.map_or(Self::Unjudged, Self::UnjudgedBy)
    }
}

/// The weights that a version gave to one piece of evidence.
pub(crate) struct EvidenceWeights {
    /// Its place in a term's evidence.
    pub at: usize,
    for_phrases: f64,
    for_words: f64,
}

impl EvidenceWeights {
    pub(crate) fn of(&self, term: &Queued) -> f64 {
        match term.length {
            1 => self.for_words,
            _ => self.for_phrases,
        }
    }
}

pub(crate) struct Queued {
    pub term: String,
    pub term_id: i64,
    length: i32,
    pub rank: i32,
    pub c_rank: i32,
    pub score: f64,
    pub frequency: i32,
    pub c_value: f64,
    pub nc_value: f64,
    /// These two are `None` where the score is the NC-value.
    pub prior: Option<f64>,
    evidence: Option<Vec<u8>>,
    pub verdict: Option<String>,
    /// Whether it is accepted, if it is accepted or rejected: by the scope's reviewer if it has one,
    /// and else by all people together.
    pub accepted: Option<bool>,
    /// Whether it still awaits the reviewer.
    pub is_open: bool,
}

impl Queued {
    pub(crate) fn evidence(&self) -> Vec<i16> {
        let (pairs, _) = self.evidence.as_deref().unwrap_or_default().as_chunks();
        pairs.iter().copied().map(i16::from_be_bytes).collect()
    }
}

impl Store {
    /// The terms that await a verdict and those to learn from, by rank. Of the terms that nobody has
    /// judged, it takes only the best `unjudged`.
    pub(crate) async fn queue_pool(
        &mut self,
        corpus: &Corpus,
        version: &Version,
        scope: Scope<'_>,
        unjudged: i64,
    ) -> Result<Vec<Queued>> {
        let (reviewer, only_judged) = match scope {
            Scope::Unjudged => (None, false),
            Scope::UnjudgedBy(reviewer) => (Some(reviewer), false),
            Scope::JudgedByOthers(reviewer) => (Some(reviewer), true),
        };
        let pool = sqlx::query_file_as!(
            Queued,
            "src/store/queue.sql",
            corpus.id,
            version.id,
            reviewer,
            if only_judged { 0 } else { unjudged },
            only_judged
        );
        Ok(pool.fetch_all(&mut self.connection).await?)
    }

    /// `None` if the version has no evidence of that name.
    pub(crate) async fn evidence_weights(
        &mut self,
        version: &Version,
        name: &str,
    ) -> Result<Option<EvidenceWeights>> {
        let row = sqlx::query!(
            r#"SELECT n AS "n!", phrase_weights[n] AS "for_phrases!", word_weights[n] AS "for_words!"
               FROM termbase_data.version, array_position(evidence_names, $2) AS n
               WHERE version_id = $1 AND n IS NOT NULL"#,
            version.id,
            name
        );
        let row = row.fetch_optional(&mut self.connection).await?;
        Ok(row.map(|row| EvidenceWeights {
            at: row.n as usize - 1,
            for_phrases: row.for_phrases,
            for_words: row.for_words,
        }))
    }
}
