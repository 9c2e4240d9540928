//! Published versions.

use chrono::{DateTime, Utc};
use sqlx::types::Json;

use super::{Corpus, Result, Store, ThesaurusUse};
use crate::extract::Settings;

/// Enough about a version to pick it from a list.
pub(crate) struct VersionName {
    pub number: i32,
    pub label: Option<String>,
    pub created_at: DateTime<Utc>,
}

pub(crate) struct Version {
    pub id: i64,
    pub number: i32,
    pub settings: Json<Settings>,
    pub thesauri: Json<Vec<ThesaurusUse>>,
    pub documents_digest: Vec<u8>,
    pub verdicts_digest: Vec<u8>,
    pub terms: i32,
    pub seed_terms: i32,
}

impl Store {
    /// Oldest first.
    pub(crate) async fn version_names(&mut self, corpus: &Corpus) -> Result<Vec<VersionName>> {
        let all = sqlx::query_as!(
            VersionName,
            r#"SELECT number AS "number!", label, created_at FROM termbase_data.version
               WHERE corpus_id = $1 AND number IS NOT NULL ORDER BY number"#,
            corpus.id
        );
        Ok(all.fetch_all(&mut self.connection).await?)
    }

    /// The version of this number, or else the latest.
    pub(crate) async fn version(
        &mut self,
        corpus: &Corpus,
        number: Option<i32>,
    ) -> Result<Option<Version>> {
        let version = sqlx::query_as!(
            Version,
            r#"SELECT version_id AS id, number AS "number!", settings AS "settings: _",
                   thesauri AS "thesauri: _", documents_digest, verdicts_digest, terms, seed_terms
               FROM termbase_data.version
               WHERE corpus_id = $1 AND number = coalesce($2, number)
               ORDER BY number DESC LIMIT 1"#,
            corpus.id,
            number
        );
        Ok(version.fetch_optional(&mut self.connection).await?)
    }
}
