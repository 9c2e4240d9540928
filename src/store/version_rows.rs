//! A ranking as the rows of the tables that hold a version.

use postgres_types::Type;
use rayon::prelude::*;
use sqlx::PgConnection;

use super::copy::{Table, array};
use super::{Error, Result, term_id};
use crate::extract::{Candidate, Place, Ranking, Term};

/// A candidate with its id, and with its scores if it is a term.
pub(super) type Entry<'a> = (i64, &'a Candidate, Option<&'a Term>);

const SCORE: Table<22> = Table {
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
        ("in_thesaurus", Type::BOOL),
        ("label", Type::TEXT),
    ],
};

const CANDIDATE: Table<26> = Table {
    name: "candidate",
    columns: [
        ("version_id", Type::INT8),
        ("term_id", Type::INT8),
        ("c_value", Type::FLOAT8),
        ("prior", Type::FLOAT8),
        ("learned", Type::FLOAT8),
        ("frequency", Type::INT4),
        ("length", Type::INT4),
        ("kept", Type::BOOL),
        ("has_spellings", Type::BOOL),
        ("term", Type::TEXT),
        ("evidence", Type::INT2_ARRAY),
        ("container_terms", Type::TEXT_ARRAY),
        ("container_ids", Type::INT8_ARRAY),
        ("container_contributions", Type::INT4_ARRAY),
        ("context_words", Type::TEXT_ARRAY),
        ("context_frequencies", Type::INT4_ARRAY),
        ("neighbour_terms", Type::TEXT_ARRAY),
        ("neighbour_ids", Type::INT8_ARRAY),
        ("neighbour_frequencies", Type::INT4_ARRAY),
        ("neighbour_similarities", Type::FLOAT8_ARRAY),
        ("match_thesauri", Type::TEXT_ARRAY),
        ("match_concepts", Type::TEXT_ARRAY),
        ("match_labels", Type::TEXT_ARRAY),
        ("match_exact", Type::BOOL_ARRAY),
        ("occurrence_documents", Type::INT8_ARRAY),
        ("occurrence_places", Type::INT8_ARRAY),
    ],
};

const VARIANT: Table<7> = Table {
    name: "variant",
    columns: [
        ("version_id", Type::INT8),
        ("variant_id", Type::INT8),
        ("term_id", Type::INT8),
        ("frequency", Type::INT4),
        ("merged", Type::BOOL),
        ("kind", Type::TEXT),
        ("variant", Type::TEXT),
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

/// The candidates in the order of their ids, in which the tables' indexes are cheapest to fill.
pub(super) fn entries(ranking: &Ranking) -> Result<Vec<Entry<'_>>> {
    let mut entries: Vec<Entry> = (ranking.candidates.par_iter())
        .map(|candidate| (term_id(candidate.string()), candidate, None))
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

pub(super) fn collision(one: &str, other: &str) -> Error {
    Error::Collision(format!("the terms \"{one}\" and \"{other}\""))
}

pub(super) async fn write_scores(
    connection: &mut PgConnection,
    version_id: i64,
    ranking: &Ranking,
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
            &ranking.matches.of(term.candidate).any(|found| found.exact),
            &(candidate.string() != candidate.text).then_some(&candidate.text),
        ])
    });
    copy.await
}

pub(super) async fn write_candidates(
    connection: &mut PgConnection,
    version_id: i64,
    ranking: &Ranking,
    entries: &[Entry<'_>],
) -> Result<()> {
    let text = |index: usize| ranking.candidates[index].text.as_str();
    let own_id = |a: &Candidate| (a.string() != a.text).then(|| term_id(a.string()));
    let own_ids: Vec<Option<i64>> = ranking.candidates.par_iter().map(own_id).collect();
    let unless_null = |ids: Vec<Option<i64>>| ids.iter().any(Option::is_some).then_some(ids);
    let copy = CANDIDATE.copy(connection, entries, |&(id, candidate, term), row| {
        let containers = &candidate.containers;
        let words = term.map_or(&[][..], |term| &term.context.words);
        let neighbours = term.map_or(&[][..], |term| &term.information.context_terms);
        let matches: Vec<_> = (term.iter())
            .flat_map(|term| ranking.matches.of(term.candidate))
            .collect();
        let estimate = term.and_then(|term| term.estimate.as_ref());
        let similar = term.is_some_and(|term| term.information.semantic > 0.0);
        let (documents, places): (Vec<i64>, Vec<i64>) = (ranking.places(candidate))
            .map(|place| (place.passage.document, pack(place)))
            .unzip();
        row.write([
            &version_id,
            &id,
            &candidate.c_value,
            &estimate.map(|estimate| estimate.prior),
            &estimate.map(|estimate| estimate.learned),
            &(candidate.frequency() as i32),
            &(candidate.length as i32),
            &candidate.kept,
            &candidate
                .variants
                .iter()
                .any(|variant| variant.kind.is_merged()),
            &candidate.text,
            &estimate.map(|estimate| &estimate.evidence),
            &array(containers.iter().map(|&(container, _)| text(container))),
            &unless_null(
                containers
                    .iter()
                    .map(|&(container, _)| own_ids[container])
                    .collect(),
            ),
            &array(containers.iter().map(|&(_, added)| added as i32)),
            &array(words.iter().map(|&(word, _)| ranking.word(word))),
            &array(words.iter().map(|&(_, frequency)| frequency as i32)),
            &array(neighbours.iter().map(|d| text(d.candidate as usize))),
            &unless_null(
                neighbours
                    .iter()
                    .map(|d| own_ids[d.candidate as usize])
                    .collect(),
            ),
            &array(neighbours.iter().map(|d| d.frequency as i32)),
            &array(neighbours.iter().filter(|_| similar).map(|d| d.similarity)),
            &array(matches.iter().map(|found| found.thesaurus)),
            &array(matches.iter().map(|found| found.concept)),
            &array(matches.iter().map(|found| found.label)),
            &array(matches.iter().map(|found| found.exact)),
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

pub(super) async fn write_variants(
    connection: &mut PgConnection,
    version_id: i64,
    entries: &[Entry<'_>],
) -> Result<()> {
    let variants =
        (entries.iter()).flat_map(|(id, a, _)| a.variants.iter().map(move |variant| (id, variant)));
    let copy = VARIANT.copy(connection, variants, |(id, variant), row| {
        row.write([
            &version_id,
            &term_id(&variant.string),
            id,
            &(variant.frequency as i32),
            &variant.kind.is_merged(),
            &variant.kind.name(),
            &variant.written,
        ])
    });
    copy.await
}

pub(super) async fn write_context_words(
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
