//! Writes a thesaurus's labels and its index.

use postgres_types::Type;
use rayon::prelude::*;
use sqlx::{AssertSqlSafe, Connection, Postgres, Transaction};
use termbase_extract::thesaurus::inverted_key;
use termbase_extract::thesaurus::placement::{IndexBuilder, NodeKind};
use termbase_formats::thesaurus::{LoadedThesaurus, ThesaurusFormat};
use termbase_text::thesaurus::{Hierarchy, Label};
use termbase_text::{Language, StringId};

use super::keys::KeyWriter;
use super::labels::{self, BLOCK_LABELS, Position};
use super::list::{StoredThesaurus, all_in, delete_contents_in, delete_in};
use super::read::hierarchy;
use crate::corpus::Corpus;
use crate::db::{CopyTable, Database, DbResult, Lock};

/// About how many labels to give a writer at once.
pub(crate) const BATCH_LABELS: usize = 20_000;

const BLOCK: CopyTable<3> = CopyTable {
    name: "placement_block",
    columns: [
        ("thesaurus_id", Type::INT8),
        ("number", Type::INT4),
        ("concepts", Type::TEXT),
    ],
};

pub(crate) struct NewThesaurus<'a> {
    pub name: &'a str,
    pub source: &'a str,
    pub digest: &'a str,
    pub base: Option<&'a str>,
    /// The id and the stamp of the terminology that it is a copy of.
    pub terminology: Option<(i64, &'a str)>,
    /// The id of the thesaurus that it is to replace. If that is gone, nothing is stored.
    pub replaces: Option<i64>,
    pub loaded: &'a LoadedThesaurus,
}

/// Writes a thesaurus under a new id in one transaction, which only `finish` commits.
pub(crate) struct ThesaurusWriter<'a> {
    transaction: Transaction<'a, Postgres>,
    id: i64,
    language: Language,
    label_blocks: i32,
    keys: KeyWriter,
    index: IndexBuilder,
    index_blocks: i32,
}

pub(crate) async fn begin_thesaurus(
    db: &mut Database,
    language: Language,
    is_umls: bool,
) -> DbResult<ThesaurusWriter<'_>> {
    let mut transaction = db.connection.begin().await?;
    let id = sqlx::query_scalar!(
        r#"SELECT nextval('termbase_data.thesaurus_thesaurus_id_seq') AS "id!""#
    );
    let id = id.fetch_one(&mut *transaction).await?;
    let nodes = if is_umls {
        NodeKind::Classes
    } else {
        NodeKind::Concepts
    };
    Ok(ThesaurusWriter {
        transaction,
        id,
        language,
        label_blocks: 0,
        keys: KeyWriter::new(id),
        index: IndexBuilder::new(language, nodes),
        index_blocks: 0,
    })
}

impl ThesaurusWriter<'_> {
    pub(crate) async fn add(&mut self, labels: &[Label]) -> DbResult<()> {
        let (first, language) = (self.label_blocks, self.language);
        let keys_of = |at| key_ids(labels, at, language);
        let (ids, blocks): (Vec<_>, _) = rayon::join(
            || (0..labels.len()).into_par_iter().map(keys_of).collect(),
            || self.index.add(labels),
        );
        self.label_blocks = labels::write(&mut self.transaction, self.id, first, labels).await?;
        for (at, ids) in ids.into_iter().enumerate() {
            let position = Position::new(first + (at / BLOCK_LABELS) as i32, at % BLOCK_LABELS);
            ids.into_iter()
                .flatten()
                .for_each(|id| self.keys.add(id, position));
        }
        self.keys.write_full_rows(&mut self.transaction).await?;
        self.add_blocks(blocks).await
    }

    async fn add_blocks(&mut self, blocks: Vec<String>) -> DbResult<()> {
        let copy = BLOCK.copy(&mut self.transaction, blocks, |block, row| {
            self.index_blocks += 1;
            row.write([&self.id, &self.index_blocks, &block])
        });
        copy.await
    }

    /// Commits, replacing any thesaurus of the same name. Returns `false` if that one is identical.
    pub(crate) async fn finish(
        mut self,
        corpus: &Corpus,
        new: &NewThesaurus<'_>,
    ) -> DbResult<bool> {
        (Lock::Thesauri(corpus.id).acquire(&mut self.transaction)).await?;
        let all = all_in(&mut self.transaction, corpus).await?;
        let old = all.iter().find(|old| old.name == new.name);
        let terminology_id = new.terminology.map(|it| it.0);
        let is_same = old.is_some_and(|old| {
            (&*old.digest, old.base.as_deref(), old.terminology_id)
                == (new.digest, new.base, terminology_id)
                && old.is_indexed_in(self.language)
        });
        if is_same || new.replaces.is_some() && new.replaces != old.map(|it| it.id) {
            self.transaction.rollback().await?;
            return Ok(false);
        }
        delete_in(&mut self.transaction, corpus, new.name).await?;
        let hierarchy = &new.loaded.hierarchy;
        let links = hierarchy
            .links()
            .map(|(child, parent)| (child as i32, parent as i32));
        let (children, parents): (Vec<i32>, Vec<i32>) = links.unzip();
        sqlx::query!(
            "INSERT INTO termbase_data.thesaurus (thesaurus_id, corpus_id, name, source, format, digest,
                 labels, concepts, nodes, link_children, link_parents, base, terminology_id, terminology_stamp)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
            self.id,
            corpus.id.get(),
            new.name,
            new.source,
            terminology_id.map_or(new.loaded.format.name(), |_| "terminology"),
            new.digest,
            new.loaded.labels as i64,
            new.loaded.concepts as i64,
            hierarchy.node_count() as i32,
            &children,
            &parents,
            new.base,
            terminology_id,
            new.terminology.map(|it| it.1)
        )
        .execute(&mut *self.transaction)
        .await?;
        let row = self.id;
        self.commit(row, hierarchy).await?;
        Ok(true)
    }

    /// Completes the index, and gives the thesaurus whose id is `row` what has been written.
    async fn commit(mut self, row: i64, hierarchy: &Hierarchy) -> DbResult<()> {
        let spent = IndexBuilder::new(self.language, NodeKind::Classes);
        let (summary, blocks) = std::mem::replace(&mut self.index, spent).finish(hierarchy);
        self.add_blocks(blocks).await?;
        self.keys.finish(&mut self.transaction).await?;
        sqlx::query!(
            "UPDATE termbase_data.thesaurus
             SET thesaurus_id = $2, folded_by = $3, gram_weights = $4, branches = $5, families = $6
             WHERE thesaurus_id = $1",
            row,
            self.id,
            self.language.id(),
            summary.gram_weights,
            summary.branches,
            summary.families
        )
        .execute(&mut *self.transaction)
        .await?;
        Ok(self.transaction.commit().await?)
    }
}

/// Returns the ids under which the label `at` is found: those of its own key, its variant key, its
/// inverted key and its concept. A concept's id leads to a whole block, so one label there has it.
fn key_ids(labels: &[Label], at: usize, language: Language) -> [Option<i64>; 4] {
    let (label, id) = (&labels[at], |key: &str| StringId::of(key).get());
    let folded = label.folded(language);
    let starts_concept = at.is_multiple_of(BLOCK_LABELS) || labels[at - 1].concept != label.concept;
    [
        Some(id(&label.key)),
        (folded != label.key).then(|| id(&folded)),
        inverted_key(label, language).as_deref().map(id),
        starts_concept.then(|| id(&label.concept)),
    ]
}

/// Gives a thesaurus keys and an index in `language`, from its stored labels.
pub(crate) async fn store_again(
    db: &mut Database,
    corpus: &Corpus,
    id: i64,
    language: Language,
) -> DbResult<()> {
    let is_it = |it: &StoredThesaurus| it.id == id;
    let all = all_in(&mut db.connection, corpus).await?;
    let is_umls = all
        .iter()
        .any(|it| is_it(it) && it.format == ThesaurusFormat::Umls.name());
    let mut writer = begin_thesaurus(db, language, is_umls).await?;
    (Lock::Thesauri(corpus.id).acquire(&mut writer.transaction)).await?;
    // Another session may have done it meanwhile, which changes the id.
    let Some(stored) = all_in(&mut writer.transaction, corpus)
        .await?
        .into_iter()
        .find(is_it)
    else {
        return Ok(writer.transaction.rollback().await?);
    };
    add_stored_blocks(&mut writer, id).await?;
    add_stored_rows(&mut writer, id).await?;
    delete_contents_in(&mut writer.transaction, id).await?;
    let hierarchy = hierarchy(&mut writer.transaction, &stored).await?;
    writer.commit(id, &hierarchy).await
}

async fn add_stored_blocks(writer: &mut ThesaurusWriter<'_>, id: i64) -> DbResult<()> {
    let (mut first, step) = (0, (BATCH_LABELS / BLOCK_LABELS) as i32);
    loop {
        let batch = labels::read_range(&mut writer.transaction, id, first..first + step).await?;
        if batch.is_empty() {
            return Ok(());
        }
        writer.add(&batch).await?;
        first += step;
    }
}

/// Adds the labels of a thesaurus that an earlier release stored, with a row for each.
async fn add_stored_rows(writer: &mut ThesaurusWriter<'_>, id: i64) -> DbResult<()> {
    // `+ 0` avoids the indexes. In the table's own order, a concept's name comes before its synonyms.
    let declare = format!(
        "SET LOCAL synchronize_seqscans = off;
         DECLARE old_labels NO SCROLL CURSOR FOR
         SELECT term, written, concept, nodes FROM termbase_data.label WHERE thesaurus_id + 0 = {id}"
    );
    sqlx::raw_sql(AssertSqlSafe(declare))
        .execute(&mut *writer.transaction)
        .await?;
    let label = |(key, written, concept, nodes): (_, _, _, Vec<i32>)| Label {
        key,
        written,
        concept,
        nodes: nodes.into_iter().map(|node| node as u32).collect(),
    };
    loop {
        let fetch = AssertSqlSafe(format!("FETCH {BATCH_LABELS} FROM old_labels"));
        let batch = sqlx::query_as(fetch).persistent(false);
        let batch = batch.fetch_all(&mut *writer.transaction).await?;
        if batch.is_empty() {
            break;
        }
        writer
            .add(&Vec::from_iter(batch.into_iter().map(label)))
            .await?;
    }
    sqlx::raw_sql("CLOSE old_labels")
        .execute(&mut *writer.transaction)
        .await?;
    Ok(())
}
