//! The longer terms and the documents that hold a term.

use super::{Corpus, Result, Store, Version};

pub(crate) struct Longer {
    pub term: String,
    pub frequency: i32,
    /// The still longer terms that hold this one.
    pub containers: Vec<String>,
}

pub(crate) struct DocumentUse {
    pub document: String,
    pub title: Option<String>,
    pub frequency: i64,
}

impl Store {
    /// The `limit` commonest of the hundred containers that contribute most.
    pub(crate) async fn longer_terms(
        &mut self,
        version: &Version,
        id: i64,
        limit: i64,
    ) -> Result<Vec<Longer>> {
        let longer = sqlx::query_as!(
            Longer,
            r#"SELECT term, frequency, ARRAY(SELECT item FROM termbase_data.items(containers)) AS "containers!"
               FROM termbase_data.candidate
               WHERE version_id = $1 AND term_id = ANY(ARRAY(
                   SELECT id FROM termbase_data.candidate, termbase_data.items(containers)
                   WHERE version_id = $1 AND term_id = $2
                   ORDER BY count DESC, item COLLATE "C"
                   LIMIT 100))
               ORDER BY frequency DESC, term COLLATE "C"
               LIMIT $3"#,
            version.id,
            id,
            limit
        );
        Ok(longer.fetch_all(&mut self.connection).await?)
    }

    /// The `limit` documents that use a term most.
    pub(crate) async fn main_documents(
        &mut self,
        corpus: &Corpus,
        version: &Version,
        id: i64,
        limit: i64,
    ) -> Result<Vec<DocumentUse>> {
        let documents = sqlx::query_as!(
            DocumentUse,
            r#"SELECT d.key AS document, d.title, used.frequency AS "frequency!"
               FROM (
                   SELECT document_id, u.frequency::int8
                   FROM termbase_data.candidate,
                       unnest(document_ids, document_frequencies) AS u (document_id, frequency)
                   WHERE version_id = $2 AND term_id = $3
                   ORDER BY u.frequency DESC, document_id
                   LIMIT $4
               ) used
               JOIN termbase_data.document d ON (d.corpus_id, d.document_id) = ($1, used.document_id)
               ORDER BY used.frequency DESC, d.key COLLATE "C""#,
            corpus.id,
            version.id,
            id,
            limit
        );
        Ok(documents.fetch_all(&mut self.connection).await?)
    }
}
