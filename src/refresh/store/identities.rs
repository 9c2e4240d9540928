//! The table `term`, which holds the string behind each term id and the version that first had it.

use std::num::NonZeroI64;

use postgres_types::Type;
use rayon::prelude::*;
use sqlx::PgConnection;
use termbase_extract::{Candidate, EarlierTerm, EarlierTerms, Extraction, ScoredTerm};
use termbase_text::TermId;

use crate::corpus::Corpus;
use crate::db::{CopyTable, Database, DbError, DbResult, VersionId, raw_ids};
use crate::versions::Version;

const TERM: CopyTable<7> = CopyTable {
    name: "term",
    columns: [
        ("corpus_id", Type::INT8),
        ("term_id", Type::INT8),
        ("first_version_id", Type::INT8),
        ("number", Type::INT4),
        ("term", Type::TEXT),
        ("label", Type::TEXT),
        ("first_label", Type::TEXT),
    ],
};

/// What the table `term` says of a term.
#[derive(Clone, Copy, Default)]
pub(super) struct Identity {
    /// `None` if it is new.
    pub first_version: Option<NonZeroI64>,
    pub number: u32,
    pub has_first_label: bool,
}

/// The identities of a version's terms, and what it changes in the table `term`.
pub(super) struct Identities {
    /// By candidate.
    all: Vec<Identity>,
    /// The candidates that are terms for the first time, sorted by id.
    new: Vec<u32>,
    relabelled: Vec<(TermId, Option<String>)>,
    merges: bool,
}

impl Identities {
    /// Fails if two ids collide.
    pub(super) fn find(known: &EarlierTerms, ranking: &Extraction, merges: bool) -> DbResult<Self> {
        let candidates = &ranking.candidates;
        let mut by_id = Vec::from_iter(candidates.iter().map(|a| a.id).zip(0u32..));
        by_id.par_sort_unstable();
        if let Some(pair) = by_id.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let [one, other] = [0, 1].map(|at| &candidates[pair[at].1 as usize].text);
            return Err(collision(one, other));
        }
        let mut found = Self {
            all: vec![Identity::default(); candidates.len()],
            new: Vec::new(),
            relabelled: Vec::new(),
            merges,
        };
        by_id.retain(|&(_, a)| candidates[a as usize].kept);
        let spellings = candidates.iter().filter(|a| a.kept).flat_map(|term| {
            let merged = term.variants().filter(|it| it.kind.is_merged());
            merged
                .map(|it| TermId::after(it.id))
                .filter(|&id| id != term.id)
        });
        let mut merged = Vec::from_iter(spellings);
        merged.par_sort_unstable();
        let mut first_free = 0;
        known.try_for_each(|old| {
            first_free = first_free.max(old.number + 1);
            if let Ok(at) = by_id.binary_search_by_key(&old.id, |it| it.0) {
                let a = by_id[at].1 as usize;
                found.all[a] = found.keep(old, &candidates[a])?;
            } else if old.label.is_some() && merged.binary_search(&old.id).is_ok() {
                found.relabelled.push((old.id, None));
            }
            Ok::<_, DbError>(())
        })?;
        for (_, a) in by_id {
            if found.all[a as usize].first_version.is_none() {
                found.all[a as usize] = found.add(a, first_free);
            }
        }
        Ok(found)
    }

    fn keep(&mut self, old: EarlierTerm, term: &Candidate) -> DbResult<Identity> {
        if old.string != term.string() {
            return Err(collision(old.string, term.string()));
        }
        if self.merges && old.label != Some(&term.text) {
            (self.relabelled).push((term.id, Some(stored_label(term).into())));
        }
        Ok(Identity {
            first_version: NonZeroI64::new(old.first_version),
            number: old.number,
            has_first_label: old.first_label == term.text,
        })
    }

    fn add(&mut self, candidate: u32, first_free: u32) -> Identity {
        let number = first_free + self.new.len() as u32;
        self.new.push(candidate);
        Identity {
            first_version: None,
            number,
            has_first_label: true,
        }
    }

    pub(super) fn of(&self, term: &ScoredTerm) -> Identity {
        self.all[term.candidate]
    }

    pub(super) async fn write_new_terms(
        &self,
        connection: &mut PgConnection,
        corpus: &Corpus,
        version_id: VersionId,
        ranking: &Extraction,
    ) -> DbResult<()> {
        let copy = TERM.copy(connection, &self.new, |&a, row| {
            let term = &ranking.candidates[a as usize];
            row.write([
                &corpus.id.get(),
                &term.id.get(),
                &version_id.get(),
                &(self.all[a as usize].number as i32),
                &term.string(),
                &self.merges.then(|| stored_label(term)),
                &Some(stored_label(term)).filter(|label| !label.is_empty()),
            ])
        });
        copy.await
    }

    pub(super) async fn relabel(
        &self,
        connection: &mut PgConnection,
        corpus: &Corpus,
    ) -> DbResult<()> {
        let (ids, labels): (Vec<TermId>, Vec<_>) = self.relabelled.iter().cloned().unzip();
        sqlx::query!(
            "UPDATE termbase_data.term t SET label = new.label
             FROM unnest($2::int8[], $3::text[]) AS new (term_id, label)
             WHERE t.corpus_id = $1 AND t.term_id = new.term_id",
            corpus.id.get(),
            &raw_ids(&ids),
            &labels as _
        )
        .execute(connection)
        .await?;
        Ok(())
    }
}

/// Returns the value of the column `label`, which is empty if the label equals the term's string.
fn stored_label(term: &Candidate) -> &str {
    if term.text == term.string() {
        ""
    } else {
        &term.text
    }
}

fn collision(one: &str, other: &str) -> DbError {
    DbError::Collision(format!("the terms \"{one}\" and \"{other}\""))
}

/// An accepted or rejected term, with its ranks in a version.
pub(crate) struct JudgedTerm {
    pub term: String,
    pub accepted: bool,
    pub c_rank: i32,
    pub nc_rank: i32,
}

pub(crate) async fn judged_terms(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
) -> DbResult<Vec<JudgedTerm>> {
    let judged = sqlx::query_as!(
        JudgedTerm,
        r#"SELECT t.term, verdict = 'accepted' AS "accepted!", c_rank, nc_rank
           FROM termbase_data.combined_verdict
           JOIN termbase_data.term t USING (corpus_id, term_id)
           JOIN termbase_data.score USING (term_id)
           WHERE corpus_id = (SELECT $1::int8) AND version_id = $2 AND verdict <> 'unsure'"#,
        corpus.id.get(),
        version.id.get()
    );
    Ok(judged.fetch_all(&mut db.connection).await?)
}
