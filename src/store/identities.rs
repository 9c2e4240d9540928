//! The strings that give terms their ids, and the term that a string belongs to.

use foldhash::HashMap;
use futures_util::TryStreamExt;
use postgres_types::Type;
use sqlx::PgConnection;

use super::copy::Table;
use super::version_rows::{Entry, collision};
use super::{Corpus, Result, Store, Version, term_id};
use crate::extract::Known;

const TERM: Table<5> = Table {
    name: "term",
    columns: [
        ("corpus_id", Type::INT8),
        ("term_id", Type::INT8),
        ("first_version_id", Type::INT8),
        ("term", Type::TEXT),
        ("label", Type::TEXT),
    ],
};

/// The term that a typed string stands for: a candidate of the version, a term of an older one, or
/// a string with a verdict.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub id: i64,
    /// Its label.
    pub term: String,
    /// The spelling that was meant, to which a verdict attaches.
    pub written: String,
}

/// What a version changes in the table `term`.
#[derive(Default)]
pub(super) struct Changes<'a> {
    new: Vec<(i64, &'a str, Option<&'a str>)>,
    relabelled: Vec<(i64, Option<&'a str>)>,
}

impl<'a> Changes<'a> {
    pub(super) fn of(known: &[Known], entries: &[Entry<'a>], merges: bool) -> Result<Self> {
        let known: HashMap<i64, &Known> = known.iter().map(|k| (term_id(&k.string), k)).collect();
        let mut changes = Self::default();
        for &(id, candidate, _) in entries.iter().filter(|entry| entry.1.kept) {
            let (string, label) = (
                candidate.string(),
                merges.then_some(candidate.text.as_str()),
            );
            match known.get(&id) {
                None => changes.new.push((id, string, label)),
                Some(old) if old.string != string => return Err(collision(&old.string, string)),
                Some(old) if merges && old.label.as_deref() != label => {
                    changes.relabelled.push((id, label))
                }
                Some(_) => {}
            }
            let merged =
                (candidate.variants.iter()).filter(|v| v.kind.is_merged() && v.string != string);
            for id in merged.map(|variant| term_id(&variant.string)) {
                if known.get(&id).is_some_and(|old| old.label.is_some()) {
                    changes.relabelled.push((id, None));
                }
            }
        }
        Ok(changes)
    }

    pub(super) async fn relabel(
        &self,
        connection: &mut PgConnection,
        corpus: &Corpus,
    ) -> Result<()> {
        let (ids, labels): (Vec<_>, Vec<_>) = self.relabelled.iter().copied().unzip();
        sqlx::query!(
            "UPDATE termbase_data.term t SET label = new.label
             FROM unnest($2::int8[], $3::text[]) AS new (term_id, label)
             WHERE t.corpus_id = $1 AND t.term_id = new.term_id",
            corpus.id,
            &ids,
            &labels as _
        )
        .execute(connection)
        .await?;
        Ok(())
    }
}

pub(super) async fn write_new_terms(
    connection: &mut PgConnection,
    corpus: &Corpus,
    version_id: i64,
    changes: &Changes<'_>,
) -> Result<()> {
    let copy = TERM.copy(connection, &changes.new, |(id, string, label), row| {
        row.write([&corpus.id, id, &version_id, string, label])
    });
    copy.await
}

impl Store {
    /// In the order of their ids.
    pub(crate) async fn known_terms(&mut self, corpus: &Corpus) -> Result<Vec<Known>> {
        let known = sqlx::query_as!(
            Known,
            "SELECT term AS string, label FROM termbase_data.term WHERE corpus_id = $1 ORDER BY term_id",
            corpus.id
        );
        Ok(known.fetch_all(&mut self.connection).await?)
    }

    /// The term of each normalised string in a version, or else in the latest, and whether only an
    /// older version had it.
    pub(crate) async fn find_terms(
        &mut self,
        corpus: &Corpus,
        version: Option<&Version>,
        strings: &[String],
    ) -> Result<Vec<Option<(Found, bool)>>> {
        let rows = sqlx::query!(
            r#"SELECT f.term_id, f.term, f.written, f.is_old
               FROM termbase_data.corpus c
               CROSS JOIN unnest($3::text[]) WITH ORDINALITY AS asked (string, position)
               LEFT JOIN termbase_data.find($1, coalesce($2, c.latest_version_id), string) f ON true
               WHERE c.corpus_id = $1
               ORDER BY position"#,
            corpus.id,
            version.map(|version| version.id),
            strings
        );
        let found = rows.fetch(&mut self.connection).map_ok(|row| {
            let found = Found {
                id: row.term_id?,
                term: row.term?,
                written: row.written?,
            };
            Some((found, row.is_old?))
        });
        Ok(found.try_collect().await?)
    }

    /// Every spelling that a version's text has of its candidates, the commonest first.
    pub(crate) async fn spellings(&mut self, version: &Version) -> Result<Vec<Found>> {
        let all = sqlx::query_as!(
            Found,
            r#"SELECT a.term_id AS id, a.term, coalesce(v.variant, a.term) AS "written!"
               FROM termbase_data.candidate a
               LEFT JOIN termbase_data.variant v
                   ON (v.version_id, v.term_id) = (a.version_id, a.term_id) AND v.merged
               WHERE a.version_id = $1
               ORDER BY coalesce(v.frequency, a.frequency) DESC, a.term_id, v.variant_id"#,
            version.id
        );
        Ok(all.fetch_all(&mut self.connection).await?)
    }
}
