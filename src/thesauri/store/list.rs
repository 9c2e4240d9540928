//! Lists and deletes a corpus's thesauri.

use serde::{Deserialize, Serialize};
use sqlx::{Connection, PgConnection};
use termbase_formats::thesaurus::{ThesaurusFormat, concept_uri};
use termbase_text::Language;

use crate::choice::Choice;
use crate::corpus::Corpus;
use crate::db::{Database, DbResult, Listing, Lock, fetch_listing};

/// What a version records about a thesaurus that it used.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ThesaurusUse {
    pub name: String,
    pub digest: String,
    /// The number of terms that match a label of the thesaurus as a whole.
    pub exact: usize,
    /// The number of terms that do, or whose head does.
    pub matched: usize,
}

pub(crate) struct StoredThesaurus {
    pub id: i64,
    pub name: String,
    pub digest: String,
    pub labels: i64,
    /// The files or the terminology that it was read from.
    pub source: String,
    pub(super) format: String,
    pub(super) base: Option<String>,
    /// The terminology that it is a copy of.
    pub terminology_id: Option<i64>,
    pub terminology_stamp: Option<String>,
    /// The id of the language of its variant keys and its index. `None` if it has no index.
    indexed_in: Option<String>,
}

impl StoredThesaurus {
    pub(crate) fn is_indexed_in(&self, language: Language) -> bool {
        self.indexed_in.as_deref() == Some(language.id())
    }

    pub(crate) fn uri_of(&self, concept: &str) -> Option<String> {
        let format = ThesaurusFormat::named(&self.format);
        concept_uri(format, self.base.as_deref(), concept)
    }
}

/// Whether a version used just these thesauri, as they are now.
pub(crate) fn are_same(used: &[ThesaurusUse], loaded: &[StoredThesaurus]) -> bool {
    let used = used.iter().map(|it| (&it.name, &it.digest));
    used.eq(loaded.iter().map(|it| (&it.name, &it.digest)))
}

/// Returns the corpus's thesauri, sorted by name.
pub(crate) async fn all(db: &mut Database, corpus: &Corpus) -> DbResult<Vec<StoredThesaurus>> {
    all_in(&mut db.connection, corpus).await
}

pub(crate) async fn all_in(
    connection: &mut PgConnection,
    corpus: &Corpus,
) -> DbResult<Vec<StoredThesaurus>> {
    let all = sqlx::query_as!(
        StoredThesaurus,
        r#"SELECT thesaurus_id AS id, name, digest, labels, source, format, base, terminology_id,
               terminology_stamp, CASE WHEN gram_weights IS NOT NULL THEN folded_by END AS indexed_in
           FROM termbase_data.thesaurus WHERE corpus_id = $1 ORDER BY name COLLATE "C""#,
        corpus.id.get()
    );
    Ok(all.fetch_all(connection).await?)
}

pub(crate) async fn list(db: &mut Database, corpus: &Corpus) -> DbResult<Listing> {
    let sql = "SELECT * FROM termbase.thesauri WHERE corpus = $1 ORDER BY thesaurus";
    fetch_listing(db, sql, |query| query.bind(&corpus.name)).await
}

/// Deletes a thesaurus. Returns `false` if there is none of this name.
pub(crate) async fn delete(db: &mut Database, corpus: &Corpus, name: &str) -> DbResult<bool> {
    let mut transaction = db.connection.begin().await?;
    (Lock::Thesauri(corpus.id).acquire(&mut transaction)).await?;
    let removed = delete_in(&mut transaction, corpus, name).await?;
    transaction.commit().await?;
    Ok(removed)
}

pub(crate) async fn delete_in(
    connection: &mut PgConnection,
    corpus: &Corpus,
    name: &str,
) -> DbResult<bool> {
    let removed = sqlx::query_scalar!(
        "DELETE FROM termbase_data.thesaurus WHERE corpus_id = $1 AND name = $2
         RETURNING thesaurus_id",
        corpus.id.get(),
        name
    );
    let Some(id) = removed.fetch_optional(&mut *connection).await? else {
        return Ok(false);
    };
    delete_contents_in(connection, id).await?;
    Ok(true)
}

pub(super) async fn delete_contents_in(connection: &mut PgConnection, id: i64) -> DbResult<()> {
    for delete in [
        sqlx::query!(
            "DELETE FROM termbase_data.placement WHERE thesaurus_id = $1",
            id
        ),
        sqlx::query!(
            "DELETE FROM termbase_data.placement_block WHERE thesaurus_id = $1",
            id
        ),
        sqlx::query!(
            "DELETE FROM termbase_data.label_key WHERE thesaurus_id = $1",
            id
        ),
        sqlx::query!(
            "DELETE FROM termbase_data.label_block WHERE thesaurus_id = $1",
            id
        ),
        sqlx::query!(
            "DELETE FROM termbase_data.label WHERE thesaurus_id = $1",
            id
        ),
    ] {
        delete.execute(&mut *connection).await?;
    }
    Ok(())
}
