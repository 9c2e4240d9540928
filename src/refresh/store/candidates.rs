//! Writes a ranking's candidates and their variants. Their rows hold no rank and no corpus-wide
//! weight, so most of them stay the same from one version to the next.

use std::fmt::Write;
use std::sync::Arc;

use postgres_types::Type;
use rayon::prelude::*;
use sqlx::PgConnection;
use termbase_extract::{
    Candidate, CandidateDetail, Extraction, OccurrenceSpan, Variant, VariantKind,
};

use super::shared_rows::{self, CORPUS_ID, DIGEST, FROM_VERSION_ID, SharedRows, TERM_ID};
use crate::db::{CopyTable, CorpusId, DbResult, VersionId, array_or_null};

const VARIANTS_PER_PART: usize = 1 << 13;

static CANDIDATE: CopyTable<21> = CopyTable {
    name: "stored_candidate",
    columns: [
        CORPUS_ID,
        FROM_VERSION_ID,
        DIGEST,
        TERM_ID,
        ("c_value", Type::FLOAT8),
        ("frequency", Type::INT4),
        ("length", Type::INT4),
        ("label_frequency", Type::INT4),
        ("kept", Type::BOOL),
        ("term", Type::TEXT),
        ("containers", Type::TEXT),
        ("context_words", Type::TEXT),
        ("neighbours", Type::TEXT),
        ("match_thesauri", Type::TEXT_ARRAY),
        ("match_concepts", Type::TEXT_ARRAY),
        ("match_labels", Type::TEXT_ARRAY),
        ("match_exact", Type::BOOL_ARRAY),
        ("match_kinds", Type::TEXT_ARRAY),
        ("document_ids", Type::INT8_ARRAY),
        ("document_frequencies", Type::INT4_ARRAY),
        ("places", Type::BYTEA),
    ],
};

static VARIANT: CopyTable<9> = CopyTable {
    name: "stored_variant",
    columns: [
        CORPUS_ID,
        FROM_VERSION_ID,
        DIGEST,
        TERM_ID,
        ("variant_id", Type::INT8),
        ("frequency", Type::INT4),
        ("merged", Type::BOOL),
        ("kind", Type::TEXT),
        ("variant", Type::TEXT),
    ],
};

/// Builds a list in the text format that `termbase_data.items` parses.
#[derive(Default)]
struct ItemList(String);

impl ItemList {
    fn add(&mut self, count: u32, text: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.0.push_str(itoa::Buffer::new().format(count));
        self.0.push('\t');
        self.0.push_str(text);
    }

    fn add_term(&mut self, count: u32, term: &Candidate, similarity: f64) {
        self.add(count, &term.text);
        let has_other_id = !term.string().eq_ignore_ascii_case(&term.text);
        if similarity > 0.0 {
            let _ = write!(self.0, "\t{similarity}");
        } else if has_other_id {
            self.0.push('\t');
        }
        if has_other_id {
            self.0.push('\t');
            self.0.push_str(itoa::Buffer::new().format(term.id.get()));
        }
    }

    fn value(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|list| !list.is_empty())
    }
}

pub(super) async fn write_candidates(
    connection: &mut PgConnection,
    ids: (CorpusId, VersionId),
    ranking: &Arc<Extraction>,
) -> DbResult<()> {
    let (batches, ranking) = (ranking.measures.batches(), ranking.clone());
    let add = move |batch, rows: &mut SharedRows<_>| {
        let mut lists = Default::default();
        Ok(ranking.for_each_detail(batch, |it| add_candidate(&ranking, it, &mut lists, rows))?)
    };
    shared_rows::write(connection, &CANDIDATE, ids, batches, add).await
}

fn add_candidate(
    ranking: &Extraction,
    detail: CandidateDetail,
    lists: &mut [ItemList; 3],
    rows: &mut SharedRows<21>,
) {
    let (a, candidate) = (detail.candidate, &ranking.candidates[detail.candidate]);
    let matches = Vec::from_iter(ranking.matches.of(a).filter(|_| candidate.kept));
    lists.iter_mut().for_each(|list| list.0.clear());
    let [containers, words, neighbours] = lists;
    for nesting in ranking.containers(a) {
        let container = &ranking.candidates[nesting.container as usize];
        containers.add_term(nesting.contribution, container, 0.0);
    }
    for &(word, frequency) in detail.context_words {
        words.add(frequency, word);
    }
    for &[d, frequency] in detail.neighbours {
        let similarity = match matches.is_empty() {
            true => 0.0,
            false => ranking.matches.similarity(a, d as usize),
        };
        neighbours.add_term(frequency, &ranking.candidates[d as usize], similarity);
    }
    let documents = || (detail.spans).chunk_by(|a, b| a.passage.document == b.passage.document);
    let places = Vec::from_iter(detail.spans.iter().map(|it| pack_span(it).to_be_bytes()));
    rows.add(
        candidate.id.get(),
        [
            &candidate.c_value(),
            &(candidate.frequency as i32),
            &i32::from(candidate.length),
            &label_frequency(candidate).map(|frequency| frequency as i32),
            &candidate.kept,
            &candidate.text.as_str(),
            &containers.value(),
            &words.value(),
            &neighbours.value(),
            &array_or_null(matches.iter().map(|matched| matched.thesaurus)),
            &array_or_null(matches.iter().map(|matched| matched.concept)),
            &array_or_null(matches.iter().map(|matched| matched.label)),
            &array_or_null(matches.iter().map(|matched| matched.is_exact())),
            &array_or_null(matches.iter().map(|matched| <&str>::from(matched.kind)))
                .filter(|_| matches.iter().any(|matched| matched.is_exact())),
            &array_or_null(documents().map(|same| same[0].passage.document)),
            &array_or_null(documents().map(|same| same.len() as i32)),
            &places.as_flattened(),
        ],
    );
}

/// Whether the variant needs no row, because the candidate's own row describes it.
fn is_implied(candidate: &Candidate, variant: &Variant) -> bool {
    variant.kind == VariantKind::Label && variant.id == candidate.id.string()
}

/// Computes the column `candidate.label_frequency`.
fn label_frequency(candidate: &Candidate) -> Option<u32> {
    let mut spellings = candidate
        .variants()
        .filter(|variant| variant.kind.is_merged())
        .peekable();
    if spellings.peek().is_none() {
        return Some(candidate.frequency);
    }
    let label = spellings.find(|variant| is_implied(candidate, variant));
    label.map(|label| label.frequency)
}

/// Packs a span for the column `candidate.places`. Sentences are short enough for a 28-bit offset.
fn pack_span(span: &OccurrenceSpan) -> i64 {
    i64::from(span.passage.number) << 40 | i64::from(span.first_char) << 12 | i64::from(span.chars)
}

pub(super) async fn write_variants(
    connection: &mut PgConnection,
    ids: (CorpusId, VersionId),
    ranking: &Arc<Extraction>,
) -> DbResult<()> {
    // The order of the primary key, and where to find each.
    let mut order = Vec::new();
    for (candidate, a) in ranking.candidates.iter().zip(0u32..) {
        let all = candidate.placed_variants();
        let stored = all.filter(|(_, variant)| !is_implied(candidate, variant));
        order.extend(stored.map(|(place, variant)| (variant.id, a, place)));
    }
    order.par_sort_unstable();
    let (parts, ranking) = (order.len().div_ceil(VARIANTS_PER_PART), ranking.clone());
    let add = move |part: usize, rows: &mut SharedRows<_>| {
        let some = order[part * VARIANTS_PER_PART..]
            .iter()
            .take(VARIANTS_PER_PART);
        let found = some.filter_map(|&(_, a, place)| {
            let candidate = &ranking.candidates[a as usize];
            Some((candidate, candidate.variant_at(place)?))
        });
        for (candidate, variant) in found {
            rows.add(
                candidate.id.get(),
                [
                    &variant.id.get(),
                    &(variant.frequency as i32),
                    &variant.kind.is_merged(),
                    &variant.kind.name(),
                    &variant.written,
                ],
            );
        }
        Ok(())
    };
    shared_rows::write(connection, &VARIANT, ids, parts, add).await
}
