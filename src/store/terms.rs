//! The ranked list, and the strings that a corpus knows.

use serde::Serialize;

use super::{Corpus, Listing, Result, Store, Version, term_id};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, sqlx::Type, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum Measure {
    /// The preset's own measure
    #[default]
    Score,
    /// C-value
    C,
    /// NC-value
    Nc,
    /// SNC-value
    Snc,
    /// Number of occurrences
    Frequency,
}

#[derive(Clone, Copy, Debug, sqlx::Type, clap::ValueEnum)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum VerdictFilter {
    #[value(alias = "accept")]
    Accepted,
    #[value(alias = "reject")]
    Rejected,
    Unsure,
    /// Not judged yet
    #[value(alias = "unjudged")]
    None,
    /// Every term, rejected ones too
    #[value(alias = "all")]
    Any,
}

#[derive(Default)]
pub(crate) struct TermQuery {
    pub by: Measure,
    pub min_score: Option<f64>,
    /// Empty means all but the rejected.
    pub verdicts: Vec<VerdictFilter>,
    /// Normalised text that the term must hold.
    pub containing: Option<String>,
    /// Only terms that are no label of any thesaurus.
    pub not_in_thesaurus: bool,
    pub limit: Option<i64>,
}

impl Store {
    pub(crate) async fn list_terms(
        &mut self,
        corpus: &Corpus,
        version: &Version,
        wanted: &TermQuery,
    ) -> Result<Listing> {
        self.list(include_str!("terms.sql"), |query| {
            (query.bind(&corpus.name).bind(version.number))
                .bind(wanted.by)
                .bind(wanted.min_score)
                .bind(&wanted.verdicts)
                .bind(&wanted.containing)
                .bind(wanted.not_in_thesaurus)
                .bind(wanted.limit)
        })
        .await
    }

    /// Those of `strings` that can be judged: terms of any version, candidates of the latest, and
    /// whatever has been judged before.
    pub(crate) async fn known_terms(
        &mut self,
        corpus: &Corpus,
        strings: &[String],
    ) -> Result<Vec<String>> {
        let ids: Vec<i64> = strings.iter().map(|string| term_id(string)).collect();
        let known = sqlx::query_scalar!(
            r#"SELECT term AS "term!" FROM termbase_data.term
               WHERE corpus_id = $1 AND term_id = ANY($2)
               UNION
               SELECT term FROM termbase_data.verdict WHERE corpus_id = $1 AND term_id = ANY($2)
               UNION
               SELECT term FROM termbase_data.candidate
               JOIN termbase_data.corpus ON version_id = latest_version_id
               WHERE corpus_id = $1 AND term_id = ANY($2)"#,
            corpus.id,
            &ids
        );
        Ok(known.fetch_all(&mut self.connection).await?)
    }

    /// Every string that has been a term of this corpus.
    pub(crate) async fn all_terms(&mut self, corpus: &Corpus) -> Result<Vec<String>> {
        let all = sqlx::query_scalar!(
            "SELECT term FROM termbase_data.term WHERE corpus_id = $1",
            corpus.id
        );
        Ok(all.fetch_all(&mut self.connection).await?)
    }
}
