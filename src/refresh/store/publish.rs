//! Writes a ranking as a new version.
//!
//! The rows are written over two connections, under a version that has no number yet and that no
//! view shows. One small transaction then publishes it by giving it a number. The next refresh
//! deletes whatever a failed or killed one has left.

use std::sync::Arc;

use foldhash::HashSet;
use sqlx::Connection;
use sqlx::types::Json;
use termbase_extract::{
    CorpusHistory, Extraction, SettingOverrides, Settings, overturned_verdicts,
};

use super::candidates::{write_candidates, write_variants};
use super::identities::Identities;
use super::score_blocks::write_score_blocks;
use super::scores::{write_context_words, write_scores};
use super::search_words::write_search_words;
use super::shared_rows;
use crate::corpus::{self, Corpus};
use crate::db::{
    Database, DbError, DbResult, Lock, RunId, VersionId, analyze, lock_reference_tables, raw_ids,
};
use crate::ingest::CountedDocuments;
use crate::review::{self, Regrouping};
use crate::thesauri::ThesaurusUse;
use crate::versions;

pub(crate) struct NewVersion<'a> {
    /// The run that publishes it.
    pub run_id: RunId,
    /// If it has no details, the version has the same candidates as the latest.
    pub ranking: &'a Arc<Extraction>,
    pub settings: &'a Settings,
    /// The verdicts, rules and earlier terms that the ranking used.
    pub history: &'a CorpusHistory,
    /// Settings that the corpus adopts if this version is published.
    pub overrides: &'a SettingOverrides,
    pub thesauri: &'a [ThesaurusUse],
    pub documents: &'a CountedDocuments,
    pub documents_digest: &'a [u8],
    pub verdicts_digest: &'a [u8],
}

pub(crate) struct PublishedVersion {
    pub id: VersionId,
    pub number: i32,
    pub regrouped: Regrouping,
}

/// Writes and publishes a version; the caller holds the refresh lock. Returns `None`, publishing
/// nothing, if the version would overturn a verdict that was given after the ranking began.
pub(crate) async fn publish(
    db: &mut Database,
    corpus: &Corpus,
    new: &NewVersion<'_>,
) -> DbResult<Option<PublishedVersion>> {
    let published = write_version(db, corpus, new).await;
    match published {
        Ok(Some(_)) => {}
        Ok(None) => discard_unpublished(db, corpus).await?,
        // If this fails too, the next refresh does it.
        Err(_) => _ = discard_unpublished(db, corpus).await,
    }
    published
}

/// Deletes what an earlier refresh left half written. The caller holds the refresh lock.
pub(crate) async fn discard_unpublished(db: &mut Database, corpus: &Corpus) -> DbResult<()> {
    let mut transaction = db.connection.begin().await?;
    (Lock::Detail(corpus.id).acquire(&mut transaction)).await?;
    let unpublished = sqlx::query_scalar!(
        "DELETE FROM termbase_data.version WHERE corpus_id = $1 AND number IS NULL
         RETURNING version_id",
        corpus.id.get()
    );
    let ids = unpublished.fetch_all(&mut *transaction).await?;
    if !ids.is_empty() {
        versions::delete_rows_in(&mut transaction, &ids, false).await?;
        shared_rows::undo(&mut transaction, corpus, &ids).await?;
        sqlx::query!(
            "DELETE FROM termbase_data.term WHERE corpus_id = $1 AND first_version_id = ANY($2)",
            corpus.id.get(),
            &ids
        )
        .execute(&mut *transaction)
        .await?;
    }
    Ok(transaction.commit().await?)
}

async fn write_version(
    db: &mut Database,
    corpus: &Corpus,
    new: &NewVersion<'_>,
) -> DbResult<Option<PublishedVersion>> {
    let (ranking, model) = (new.ranking, new.ranking.score_model.as_ref());
    let (known, merges) = (&new.history.earlier_terms, new.settings.merges_variants());
    let identities = Arc::new(Identities::find(known, ranking, merges)?);
    let id = sqlx::query_scalar!(
        "INSERT INTO termbase_data.version (corpus_id, release, settings, documents_digest,
             verdicts_digest, documents, tokens, candidates, terms, seed_terms, thesauri,
             likely_terms, learned_from, evidence_names, evidence_means, phrase_weights, word_weights,
             document_ids)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
         RETURNING version_id",
        corpus.id.get(),
        env!("CARGO_PKG_VERSION"),
        Json(new.settings) as _,
        new.documents_digest,
        new.verdicts_digest,
        new.documents.ids.len() as i32,
        new.documents.tokens,
        ranking.candidates.len() as i32,
        ranking.terms.len() as i32,
        ranking.seed_terms() as i32,
        Json(new.thesauri) as _,
        model.map(|model| model.likely_terms as i32),
        model.map(|model| model.learned_from as i32),
        model.map(|model| &model.names[..]) as _,
        model.map(|model| &model.means[..]),
        model.map(|model| &model.phrase_weights[..]),
        model.map(|model| &model.word_weights[..]),
        &raw_ids(&new.documents.ids),
    );
    let id = VersionId::from(id.fetch_one(&mut db.connection).await?);

    write_rows(db, corpus, id, ranking, &identities).await?;

    let mut transaction = db.connection.begin().await?;
    // Go on without the lock after a timeout, so that a librarian's open transaction cannot block
    // cron. The next refresh regroups that transaction's verdicts.
    (Lock::Verdicts(corpus.id).acquire_with_timeout(&mut transaction)).await?;
    lock_reference_tables(&mut transaction, &["run", "version"]).await?;
    corpus::change_overrides_in(&mut transaction, corpus, new.overrides, &[]).await?;
    identities.relabel(&mut transaction, corpus).await?;
    let number = sqlx::query_scalar!(
        r#"WITH latest AS (
               UPDATE termbase_data.corpus SET latest_version_id = $2 WHERE corpus_id = $1
           )
           UPDATE termbase_data.version SET created_at = now(), number = (
               SELECT coalesce(max(number), 0) + 1 FROM termbase_data.version WHERE corpus_id = $1
           )
           WHERE version_id = $2
           RETURNING number AS "number!""#,
        corpus.id.get(),
        id.get()
    );
    let number = number.fetch_one(&mut *transaction).await?;
    let regrouped = review::regroup_verdicts_in(&mut transaction, corpus).await?;
    if conflicts_with_new_verdicts(&regrouped, new.history) {
        transaction.rollback().await?;
        return Ok(None);
    }
    let place = sqlx::query!(
        "SELECT FROM termbase_data.place_concepts(
             (SELECT terminology_id FROM termbase_data.corpus WHERE corpus_id = $1), NULL)",
        corpus.id.get()
    );
    place.execute(&mut *transaction).await?;
    sqlx::query!(
        "UPDATE termbase_data.run SET outcome = 'published', version = $2, finished_at = now()
         WHERE run_id = $1",
        new.run_id.get(),
        number
    )
    .execute(&mut *transaction)
    .await?;
    transaction.commit().await?;
    // The planner also needs statistics on the new `latest_version_id`.
    analyze(
        db,
        &[
            "corpus (corpus_id, name, latest_version_id)",
            "version (version_id, corpus_id, number, has_scores, has_detail)",
        ],
    )
    .await;
    Ok(Some(PublishedVersion {
        id,
        number,
        regrouped,
    }))
}

async fn write_rows(
    db: &mut Database,
    corpus: &Corpus,
    id: VersionId,
    ranking: &Arc<Extraction>,
    identities: &Arc<Identities>,
) -> DbResult<()> {
    let ids = (corpus.id, id);
    // Without candidates to write, the second connection takes half of the scores.
    let batches = ranking.measures.batches();
    let split = if ranking.has_details() {
        batches
    } else {
        batches / 2
    };
    let second = async {
        let mut second = db.config.connect().await?;
        (Lock::Detail(corpus.id).acquire_for_session(&mut second)).await?;
        if ranking.has_details() {
            write_candidates(&mut second, ids, ranking).await?;
            write_variants(&mut second, ids, ranking).await?;
        }
        write_scores(&mut second, id, ranking, identities, split..batches).await?;
        write_context_words(&mut second, id, ranking).await?;
        Ok::<_, DbError>(second.close().await?)
    };
    let first = async {
        let connection = &mut db.connection;
        write_scores(connection, id, ranking, identities, 0..split).await?;
        write_score_blocks(connection, id, ranking, identities).await?;
        (identities.write_new_terms(connection, corpus, id, ranking)).await?;
        if ranking.has_details() {
            write_search_words(connection, ids, ranking).await?;
        }
        Ok(())
    };
    // Not `try_join`: a COPY that is dropped half-way leaves its connection unusable.
    let (first, second) = tokio::join!(first, second);
    second.and(first)?;

    // Without new statistics, the planner assumes that the new version has one row.
    let own = [
        "score (version_id, term_id)",
        "score_block (version_id, number)",
        "context_word (version_id, term_id)",
        "term (corpus_id, term_id)",
    ];
    analyze(db, &own).await;
    if ranking.has_details() {
        let shared = [
            "stored_candidate (corpus_id, from_version_id, until_version_id, term_id, kept, label_frequency)",
            "stored_variant (corpus_id, from_version_id, until_version_id, term_id, variant_id, merged)",
            "stored_search_word (corpus_id, from_version_id, until_version_id)",
        ];
        analyze(db, &shared).await;
    }
    Ok(())
}

/// Whether the regrouping overturns a verdict, and the verdicts have changed since the ranking.
fn conflicts_with_new_verdicts(regrouped: &Regrouping, ranked: &CorpusHistory) -> bool {
    let terms = HashSet::from_iter(&regrouped.term_ids);
    let ranked = (ranked.verdicts.iter()).filter(|verdict| terms.contains(&verdict.term_id));
    !overturned_verdicts(&regrouped.before, &regrouped.after).is_empty()
        && ranked.ne(&regrouped.before)
}
