//! Reads a thesaurus's labels for a ranking, and its index for placing terms.

use foldhash::HashSet;
use futures_util::TryStreamExt;
use sqlx::{Connection, PgConnection};
use termbase_extract::thesaurus::placement::IndexSummary;
use termbase_extract::thesaurus::{Thesaurus, is_acronym};
use termbase_text::StringId;
use termbase_text::thesaurus::{Hierarchy, Label};

use super::list::{StoredThesaurus, all_in};
use super::{keys, labels};
use crate::corpus::Corpus;
use crate::db::{Database, DbError, DbResult, Lock};
use crate::error::ErrorKind;

/// Returns each thesaurus with its digest. Of one that has more labels than there are `terms`, it
/// loads only those with a key whose id is `wanted`.
pub(crate) async fn fetch_thesauri(
    db: &mut Database,
    corpus: &Corpus,
    terms: usize,
    wanted: impl Fn() -> HashSet<i64>,
) -> DbResult<Vec<(String, Thesaurus)>> {
    let mut transaction = db.connection.begin().await?;
    (Lock::Thesauri(corpus.id).acquire(&mut transaction)).await?;
    let wanted = std::cell::LazyCell::new(wanted);
    let mut fetched = Vec::new();
    for stored in all_in(&mut transaction, corpus).await? {
        let labels = match stored.labels as usize <= terms {
            true => labels::read_range(&mut transaction, stored.id, 0..i32::MAX).await?,
            false => wanted_labels(&mut transaction, &stored, &wanted).await?,
        };
        let thesaurus = Thesaurus {
            hierarchy: hierarchy(&mut transaction, &stored).await?,
            labels,
            name: stored.name,
        };
        fetched.push((stored.digest, thesaurus));
    }
    transaction.commit().await?;
    Ok(fetched)
}

pub(super) async fn hierarchy(
    connection: &mut PgConnection,
    stored: &StoredThesaurus,
) -> DbResult<Hierarchy> {
    let row = sqlx::query!(
        "SELECT nodes, link_children, link_parents FROM termbase_data.thesaurus
         WHERE thesaurus_id = $1",
        stored.id
    );
    let row = row.fetch_one(connection).await?;
    let links = row.link_children.into_iter().zip(row.link_parents);
    let links = links.map(|(child, parent)| (child as u32, parent as u32));
    Hierarchy::from_links(row.nodes as u32, links)
        .map_err(|error| DbError::Damaged(format!("the thesaurus \"{}\" ({error})", stored.name)))
}

async fn wanted_labels(
    connection: &mut PgConnection,
    stored: &StoredThesaurus,
    wanted: &HashSet<i64>,
) -> DbResult<Vec<Label>> {
    let found = keys::look_up(connection, stored.id, wanted.iter().copied()).await?;
    let is_found = |at, _: &str| found.binary_search(&at).is_ok();
    let mut labels = labels::read_around(connection, stored.id, &found, is_found).await?;
    // A concept's other labels tell what its acronym stands for.
    let acronyms = labels.iter().filter(|label| is_acronym(&label.written));
    let concepts = HashSet::from_iter(acronyms.map(|label| label.concept.clone()));
    labels.retain(|label| !concepts.contains(&label.concept));
    let ids = concepts.iter().map(|it| StringId::of(it).get());
    let found = keys::look_up(connection, stored.id, ids).await?;
    let has_acronym = |_, concept: &str| concepts.contains(concept);
    labels.extend(labels::read_around(connection, stored.id, &found, has_acronym).await?);
    Ok(labels)
}

fn replaced(stored: &StoredThesaurus) -> DbError {
    let message = format!(
        "the thesaurus \"{}\" has just changed; try again",
        stored.name
    );
    DbError::Refused(ErrorKind::Busy, message)
}

pub(crate) async fn index_summary(
    db: &mut Database,
    stored: &StoredThesaurus,
) -> DbResult<IndexSummary> {
    let summary = sqlx::query_as!(
        IndexSummary,
        r#"SELECT gram_weights AS "gram_weights!", branches AS "branches!", families AS "families!"
           FROM termbase_data.thesaurus WHERE thesaurus_id = $1 AND gram_weights IS NOT NULL"#,
        stored.id
    );
    let summary = summary.fetch_optional(&mut db.connection).await?;
    summary.ok_or_else(|| replaced(stored))
}

/// Streams the blocks of a thesaurus's index, in their order.
pub(crate) async fn for_each_block(
    db: &mut Database,
    stored: &StoredThesaurus,
    mut each: impl FnMut(&str),
) -> DbResult<()> {
    let blocks = sqlx::query_scalar!(
        "SELECT concepts FROM termbase_data.placement_block WHERE thesaurus_id = $1 ORDER BY number",
        stored.id
    );
    let (mut blocks, mut is_there) = (blocks.fetch(&mut db.connection), stored.labels == 0);
    while let Some(block) = blocks.try_next().await? {
        each(&block);
        is_there = true;
    }
    is_there.then_some(()).ok_or_else(|| replaced(stored))
}
