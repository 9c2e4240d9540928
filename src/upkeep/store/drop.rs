//! Deletes all of a corpus's rows in one transaction.

use crate::corpus::Corpus;
use crate::db::{Database, DbError, DbResult, Lock, lock_reference_tables};
use crate::error::ErrorKind;
use crate::terminologies::{self, Terminology};
use crate::{ingest, thesauri, versions};

pub(crate) async fn count_verdicts(db: &mut Database, corpus: &Corpus) -> DbResult<i64> {
    let count = sqlx::query_scalar!(
        r#"SELECT count(*) AS "count!" FROM termbase_data.verdict WHERE corpus_id = $1"#,
        corpus.id.get()
    );
    Ok(count.fetch_one(&mut db.connection).await?)
}

/// Deletes a corpus, unless it has more than `limit` verdicts, which the user agreed to lose.
pub(crate) async fn delete_corpus(
    db: &mut Database,
    corpus: &Corpus,
    terminology: &Terminology,
    is_own: bool,
    limit: i64,
) -> DbResult<()> {
    let mut transaction = ingest::begin_document_change(db, corpus).await?;
    (Lock::Thesauri(corpus.id).acquire(&mut transaction)).await?;
    (Lock::Concepts(terminology.id).acquire(&mut transaction)).await?;
    let reference_tables = [
        "removal",
        "run",
        "source",
        "task",
        "thesaurus",
        "upload",
        "variant_rule",
        "verdict",
        "version",
    ];
    lock_reference_tables(&mut transaction, &reference_tables).await?;
    let in_use = || {
        let message =
            "a verdict or other work has just been added, so nothing was dropped; try again";
        DbError::Refused(ErrorKind::Busy, message.into())
    };
    // A verdict that is not committed yet escapes this count, and then the foreign key to the
    // corpus makes one of the two fail.
    let verdicts = sqlx::query!(
        "DELETE FROM termbase_data.verdict WHERE corpus_id = $1",
        corpus.id.get()
    );
    if verdicts.execute(&mut *transaction).await?.rows_affected() as i64 > limit {
        return Err(in_use());
    }
    for thesaurus in thesauri::all_in(&mut transaction, corpus).await? {
        thesauri::delete_in(&mut transaction, corpus, &thesaurus.name).await?;
    }
    let versions = sqlx::query_scalar!(
        "DELETE FROM termbase_data.version WHERE corpus_id = $1 RETURNING version_id",
        corpus.id.get()
    );
    let versions = versions.fetch_all(&mut *transaction).await?;
    versions::delete_rows_in(&mut transaction, &versions, false).await?;
    for table in [
        "area_term",
        "cache",
        "stored_candidate",
        "stored_variant",
        "stored_search_word",
        "judged_term",
        "empty_submission",
        "current_verdict",
        "entry",
        "term",
        "passage",
        "translation",
        "alignment",
        "aligned_unit",
        "aligned_word",
        "document_index",
        "document",
        "record",
        "file",
        "source",
        "removal",
        "run",
        "upload",
        "task",
        "variant_rule",
        "corpus",
    ] {
        let delete = format!("DELETE FROM termbase_data.{table} WHERE corpus_id = $1");
        let delete = sqlx::query(sqlx::AssertSqlSafe(delete)).bind(corpus.id.get());
        match delete
            .execute(&mut *transaction)
            .await
            .map_err(DbError::from)
        {
            // Here, a violation of that foreign key means that a new row refers to the corpus.
            Err(DbError::CorpusDropped) => return Err(in_use()),
            deleted => deleted?,
        };
    }
    if is_own {
        terminologies::delete_in(&mut transaction, terminology).await?;
    } else {
        let place = sqlx::query!(
            "SELECT FROM termbase_data.place_concepts($1, NULL)",
            terminology.id.get()
        );
        place.execute(&mut *transaction).await?;
    }
    Ok(transaction.commit().await?)
}
