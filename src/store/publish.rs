//! Writes a ranking as a new version.
//!
//! The rows go in under a version that has no number yet, which no view shows, over two
//! connections at once. One small transaction then gives it its number. Whatever a failed or killed
//! refresh leaves behind is deleted by the next.

use foldhash::HashMap;
use postgres_types::Type;
use rayon::prelude::*;
use sqlx::types::Json;
use sqlx::{Connection, PgConnection};

use super::copy::{Table, array};
use super::corpora::change_choices;
use super::locks::Lock;
use super::{Corpus, Counted, Error, Result, Store, term_id};
use crate::extract::{Candidate, Choices, Place, Ranking, Settings, Term};

pub(crate) struct NewVersion<'a> {
    pub ranking: &'a Ranking,
    pub settings: &'a Settings,
    /// Choices that the corpus adopts if this version is published.
    pub choices: &'a Choices,
    pub documents: &'a Counted,
    pub documents_digest: &'a [u8],
    pub verdicts_digest: &'a [u8],
}

/// A candidate with its id, and with its scores if it is a term.
type Entry<'a> = (i64, &'a Candidate, Option<&'a Term>);

const TERM: Table<4> = Table {
    name: "term",
    columns: [
        ("corpus_id", Type::INT8),
        ("term_id", Type::INT8),
        ("first_version_id", Type::INT8),
        ("term", Type::TEXT),
    ],
};

const SCORE: Table<20> = Table {
    name: "score",
    columns: [
        ("version_id", Type::INT8),
        ("term_id", Type::INT8),
        ("score", Type::FLOAT8),
        ("c_value", Type::FLOAT8),
        ("nc_value", Type::FLOAT8),
        ("snc_value", Type::FLOAT8),
        ("context_factor", Type::FLOAT8),
        ("syntactic", Type::FLOAT8),
        ("semantic", Type::FLOAT8),
        ("terminological", Type::INT8),
        ("frequency", Type::INT4),
        ("document_frequency", Type::INT4),
        ("nested_frequency", Type::INT4),
        ("containers", Type::INT4),
        ("rank", Type::INT4),
        ("frequency_rank", Type::INT4),
        ("c_rank", Type::INT4),
        ("nc_rank", Type::INT4),
        ("snc_rank", Type::INT4),
        ("words", Type::INT4),
    ],
};

const CANDIDATE: Table<16> = Table {
    name: "candidate",
    columns: [
        ("version_id", Type::INT8),
        ("term_id", Type::INT8),
        ("c_value", Type::FLOAT8),
        ("frequency", Type::INT4),
        ("length", Type::INT4),
        ("kept", Type::BOOL),
        ("term", Type::TEXT),
        ("container_terms", Type::TEXT_ARRAY),
        ("container_contributions", Type::INT4_ARRAY),
        ("context_words", Type::TEXT_ARRAY),
        ("context_frequencies", Type::INT4_ARRAY),
        ("neighbour_terms", Type::TEXT_ARRAY),
        ("neighbour_frequencies", Type::INT4_ARRAY),
        ("neighbour_similarities", Type::FLOAT8_ARRAY),
        ("occurrence_documents", Type::INT8_ARRAY),
        ("occurrence_places", Type::INT8_ARRAY),
    ],
};

const CONTEXT_WORD: Table<5> = Table {
    name: "context_word",
    columns: [
        ("version_id", Type::INT8),
        ("term_id", Type::INT8),
        ("weight", Type::FLOAT8),
        ("terms", Type::INT4),
        ("word", Type::TEXT),
    ],
};

impl Store {
    /// Returns the new version's number. The caller holds the corpus's refresh lock.
    pub(crate) async fn publish(&mut self, corpus: &Corpus, new: &NewVersion<'_>) -> Result<i32> {
        let published = self.write_version(corpus, new).await;
        if published.is_err() {
            // If this fails too, the next refresh does it.
            let _ = self.discard_unpublished(corpus).await;
        }
        published
    }

    /// Deletes what an earlier refresh left half written. The caller holds the refresh lock.
    pub(crate) async fn discard_unpublished(&mut self, corpus: &Corpus) -> Result<()> {
        let mut transaction = self.connection.begin().await?;
        (Lock::Detail(corpus.id).until_commit(&mut transaction)).await?;
        let unpublished = sqlx::query_scalar!(
            "DELETE FROM termbase_data.version WHERE corpus_id = $1 AND number IS NULL
             RETURNING version_id",
            corpus.id
        );
        for id in unpublished.fetch_all(&mut *transaction).await? {
            sqlx::query!(
                "WITH scores AS (DELETE FROM termbase_data.score WHERE version_id = $2),
                     candidates AS (DELETE FROM termbase_data.candidate WHERE version_id = $2),
                     words AS (DELETE FROM termbase_data.context_word WHERE version_id = $2)
                 DELETE FROM termbase_data.term WHERE corpus_id = $1 AND first_version_id = $2",
                corpus.id,
                id
            )
            .execute(&mut *transaction)
            .await?;
        }
        Ok(transaction.commit().await?)
    }

    async fn write_version(&mut self, corpus: &Corpus, new: &NewVersion<'_>) -> Result<i32> {
        let ranking = new.ranking;
        let entries = entries(ranking)?;
        let id = sqlx::query_scalar!(
            "INSERT INTO termbase_data.version (corpus_id, release, settings, documents_digest,
                 verdicts_digest, documents, tokens, candidates, terms, seed_terms)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
             RETURNING version_id",
            corpus.id,
            env!("CARGO_PKG_VERSION"),
            Json(new.settings) as _,
            new.documents_digest,
            new.verdicts_digest,
            new.documents.ids.len() as i32,
            new.documents.tokens,
            ranking.candidates.len() as i32,
            ranking.terms.len() as i32,
            ranking.seed_terms as i32,
        );
        let id = id.fetch_one(&mut self.connection).await?;

        let detail = async {
            let mut second = self.server.connect().await?;
            let mut transaction = second.begin().await?;
            (Lock::Detail(corpus.id).until_commit(&mut transaction)).await?;
            write_candidates(&mut transaction, id, ranking, &entries).await?;
            transaction.commit().await?;
            Ok::<_, Error>(second.close().await?)
        };
        let scores = async {
            write_new_terms(&mut self.connection, corpus, id, &entries).await?;
            write_scores(&mut self.connection, id, &entries).await?;
            write_context_words(&mut self.connection, id, ranking).await
        };
        // Not `try_join`: a COPY that is dropped half-way leaves its connection unusable.
        let (detail, scores) = tokio::join!(detail, scores);
        scores.and(detail)?;

        // Until it has counted them, the planner takes a new version for one of a single row.
        sqlx::raw_sql(
            "ANALYZE (SKIP_LOCKED) termbase_data.corpus, termbase_data.version (corpus_id, number),
                 termbase_data.term (corpus_id), termbase_data.score (version_id),
                 termbase_data.candidate (version_id), termbase_data.context_word (version_id)",
        )
        .execute(&mut self.connection)
        .await?;

        let mut transaction = self.connection.begin().await?;
        change_choices(&mut transaction, corpus, new.choices, &[]).await?;
        let number = sqlx::query_scalar!(
            r#"WITH latest AS (
                   UPDATE termbase_data.corpus SET latest_version_id = $2 WHERE corpus_id = $1
               )
               UPDATE termbase_data.version SET created_at = now(), number = (
                   SELECT coalesce(max(number), 0) + 1 FROM termbase_data.version WHERE corpus_id = $1
               )
               WHERE version_id = $2
               RETURNING number AS "number!""#,
            corpus.id,
            id
        );
        let number = number.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(number)
    }
}

/// The candidates in the order of their ids, in which the tables' indexes are cheapest to fill.
fn entries(ranking: &Ranking) -> Result<Vec<Entry<'_>>> {
    let mut entries: Vec<Entry> = (ranking.candidates.par_iter())
        .map(|candidate| (term_id(&candidate.text), candidate, None))
        .collect();
    for term in &ranking.terms {
        entries[term.candidate].2 = Some(term);
    }
    entries.par_sort_unstable_by_key(|entry| entry.0);
    match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(pair) => Err(collision(&pair[0].1.text, &pair[1].1.text)),
        None => Ok(entries),
    }
}

fn collision(one: &str, other: &str) -> Error {
    Error::Collision(format!("the terms \"{one}\" and \"{other}\""))
}

async fn write_new_terms(
    connection: &mut PgConnection,
    corpus: &Corpus,
    version_id: i64,
    entries: &[Entry<'_>],
) -> Result<()> {
    let known = sqlx::query!(
        "SELECT term_id, term FROM termbase_data.term WHERE corpus_id = $1",
        corpus.id
    );
    let known = known.fetch_all(&mut *connection).await?;
    let known: HashMap<i64, String> = (known.into_iter().map(|r| (r.term_id, r.term))).collect();
    let mut new = Vec::new();
    for (id, candidate, _) in entries.iter().filter(|entry| entry.1.kept) {
        match known.get(id) {
            None => new.push((id, &candidate.text)),
            Some(term) if *term == candidate.text => {}
            Some(term) => return Err(collision(term, &candidate.text)),
        }
    }
    let copy = TERM.copy(connection, new, |(id, term), row| {
        row.write([&corpus.id, id, &version_id, term])
    });
    copy.await
}

async fn write_scores(
    connection: &mut PgConnection,
    version_id: i64,
    entries: &[Entry<'_>],
) -> Result<()> {
    let terms = (entries.iter()).filter_map(|&(id, candidate, term)| Some((id, candidate, term?)));
    let copy = SCORE.copy(connection, terms, |(id, candidate, term), row| {
        row.write([
            &version_id,
            &id,
            &term.score(),
            &candidate.c_value,
            &term.context.nc_value,
            &term.information.snc_value,
            &term.context.factor,
            &term.information.syntactic,
            &term.information.semantic,
            &(term.information.terminological() as i64),
            &(candidate.frequency() as i32),
            &(candidate.document_frequency as i32),
            &(candidate.nested_frequency as i32),
            &(candidate.containers.len() as i32),
            &(term.ranks.score as i32),
            &(term.ranks.frequency as i32),
            &(term.ranks.c as i32),
            &(term.ranks.nc as i32),
            &(term.ranks.snc as i32),
            &(candidate.word_count() as i32),
        ])
    });
    copy.await
}

async fn write_candidates(
    connection: &mut PgConnection,
    version_id: i64,
    ranking: &Ranking,
    entries: &[Entry<'_>],
) -> Result<()> {
    let text = |index: usize| ranking.candidates[index].text.as_str();
    let copy = CANDIDATE.copy(connection, entries, |&(id, candidate, term), row| {
        let containers = &candidate.containers;
        let words = term.map_or(&[][..], |term| &term.context.words);
        let neighbours = term.map_or(&[][..], |term| &term.information.context_terms);
        let similar = term.is_some_and(|term| term.information.semantic > 0.0);
        let (documents, places): (Vec<i64>, Vec<i64>) = (ranking.places(candidate))
            .map(|place| (place.passage.document, pack(place)))
            .unzip();
        row.write([
            &version_id,
            &id,
            &candidate.c_value,
            &(candidate.frequency() as i32),
            &(candidate.length as i32),
            &candidate.kept,
            &candidate.text,
            &array(containers.iter().map(|&(container, _)| text(container))),
            &array(containers.iter().map(|&(_, added)| added as i32)),
            &array(words.iter().map(|&(word, _)| ranking.word(word))),
            &array(words.iter().map(|&(_, frequency)| frequency as i32)),
            &array(neighbours.iter().map(|d| text(d.candidate as usize))),
            &array(neighbours.iter().map(|d| d.frequency as i32)),
            &array(neighbours.iter().filter(|_| similar).map(|d| d.similarity)),
            &documents,
            &places,
        ])
    });
    copy.await
}

/// See `candidate.occurrence_places`. The limit on a sentence's size keeps the offset in 28 bits.
fn pack(place: Place) -> i64 {
    let length = (place.end_char - place.first_char).min(0xfff);
    i64::from(place.passage.number) << 40 | i64::from(place.first_char) << 12 | i64::from(length)
}

async fn write_context_words(
    connection: &mut PgConnection,
    version_id: i64,
    ranking: &Ranking,
) -> Result<()> {
    let copy = CONTEXT_WORD.copy(connection, &ranking.context_words, |context, row| {
        let word = ranking.word(context.word);
        let terms = context.terms as i32;
        row.write([&version_id, &term_id(word), &context.weight, &terms, &word])
    });
    copy.await
}
