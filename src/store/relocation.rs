//! Gives sources and their files new paths. Their documents and keys stay as they are.

use super::records::{delete_files, settle};
use super::removals::delete_sources;
use super::{ChooseCopies, Corpus, Result, Store};

pub(crate) struct SourceMove {
    pub id: i64,
    pub path: String,
    /// The source that is at the new path already, and gives way.
    pub displaces: Option<i64>,
}

pub(crate) struct FileMove {
    pub old_id: i64,
    pub new_id: i64,
    pub path: String,
}

impl Store {
    pub(crate) async fn move_sources(
        &mut self,
        corpus: &Corpus,
        machine: &str,
        sources: &[SourceMove],
        files: &[FileMove],
        choose: ChooseCopies,
    ) -> Result<()> {
        let mut transaction = self.change_documents(corpus).await?;
        for source in sources {
            sqlx::query!(
                "UPDATE termbase_data.file SET source_id = $2 WHERE corpus_id = $1 AND source_id = $3",
                corpus.id,
                source.id,
                source.displaces
            )
            .execute(&mut *transaction)
            .await?;
            delete_sources(&mut transaction, source.displaces.as_slice()).await?;
            sqlx::query!(
                "UPDATE termbase_data.source SET machine = $2, path = $3 WHERE source_id = $1",
                source.id,
                machine,
                source.path
            )
            .execute(&mut *transaction)
            .await?;
        }
        // A file's id is its distribution column, so its rows are copied and not updated.
        let (old, new): (Vec<i64>, Vec<i64>) =
            files.iter().map(|file| (file.old_id, file.new_id)).unzip();
        delete_files(&mut transaction, corpus, &new).await?;
        sqlx::query!(
            "WITH move (old, new, path) AS (SELECT * FROM unnest($2::int8[], $3::int8[], $4::text[])),
                 files AS (
                     INSERT INTO termbase_data.file
                         (corpus_id, file_id, source_id, path, name, digest, problem, read_at)
                     SELECT corpus_id, move.new, source_id, move.path, name, digest, problem, read_at
                     FROM termbase_data.file JOIN move ON file_id = move.old
                     WHERE corpus_id = $1
                 )
             INSERT INTO termbase_data.record (corpus_id, file_id, position, document_id,
                 content_id, wording_id, identifiers, dated, key, outlived)
             SELECT corpus_id, move.new, position, document_id, content_id, wording_id,
                 identifiers, dated, key, outlived
             FROM termbase_data.record JOIN move ON file_id = move.old
             WHERE corpus_id = $1",
            corpus.id,
            &old,
            &new,
            &Vec::from_iter(files.iter().map(|file| file.path.clone()))
        )
        .execute(&mut *transaction)
        .await?;
        delete_files(&mut transaction, corpus, &old).await?;
        settle(&mut transaction, corpus, choose).await?;
        Ok(transaction.commit().await?)
    }
}
