//! Packs a version's scores into `score_block`, which keeps them once its detail has expired. A row
//! of `score` takes six times the space.

use postgres_types::Type;
use rayon::prelude::*;
use sqlx::PgConnection;
use termbase_extract::{Extraction, Ranks, ScoredTerm};

use super::identities::{Identities, Identity};
use crate::db::{CopyTable, DbResult, VersionId};
use crate::terms::INDEXED_RANKS;

/// The view `kept_score` has this number too, and the order of the values.
const TERMS_PER_BLOCK: usize = 32;

const SCORE_BLOCK: CopyTable<6> = CopyTable {
    name: "score_block",
    columns: [
        ("version_id", Type::INT8),
        ("number", Type::INT4),
        ("reals", Type::FLOAT8_ARRAY),
        ("ranks", Type::INT4_ARRAY),
        ("counts", Type::INT2_ARRAY),
        ("semantics", Type::FLOAT8_ARRAY),
    ],
};

#[derive(Clone, Copy, Default)]
pub(super) struct PackedScores {
    reals: [f64; 3],
    ranks: [i32; 6],
    counts: [i16; 6],
    semantic: f64,
}

impl PackedScores {
    /// Returns `None` for a term that must keep a row: one at the top of a ranking, where that is
    /// indexed, one whose label has changed, and one with a number that does not fit.
    pub(super) fn of(ranking: &Extraction, term: &ScoredTerm, identity: Identity) -> Option<Self> {
        let Ranks {
            score,
            frequency,
            c,
            nc,
            snc,
        } = term.ranks;
        let ranks = [score, frequency, c, nc, snc].map(|rank| rank as i32);
        let seeds = ranking.seed_terms().max(1) as f64;
        let context = (term.context_factor * seeds).round() as i32;
        if !identity.has_first_label
            || ranks.iter().any(|&rank| rank <= INDEXED_RANKS)
            || f64::from(context) / seeds != term.context_factor
        {
            return None;
        }
        let (candidate, parts) = (&ranking.candidates[term.candidate], &term.information);
        let words = i16::from(candidate.words);
        Some(Self {
            reals: [term.score(), candidate.c_value(), parts.syntactic],
            ranks: [ranks[0], ranks[1], ranks[2], ranks[3], ranks[4], context],
            counts: [
                candidate.frequency.try_into().ok()?,
                term.document_frequency.try_into().ok()?,
                candidate.nested_frequency.try_into().ok()?,
                candidate.containers.try_into().ok()?,
                parts.terminological.try_into().ok()?,
                if ranking.is_in_thesaurus(term) {
                    -words
                } else {
                    words
                },
            ],
            semantic: parts.semantic,
        })
    }
}

pub(super) async fn write_score_blocks(
    connection: &mut PgConnection,
    version_id: VersionId,
    ranking: &Extraction,
    identities: &Identities,
) -> DbResult<()> {
    // Each term's number, and its index.
    let numbers = ranking.terms.iter().map(|term| identities.of(term).number);
    let mut terms = Vec::from_iter(numbers.zip(0u32..));
    terms.par_sort_unstable();
    let block_of = |term: &(u32, u32)| term.0 as usize / TERMS_PER_BLOCK;
    let pack = |terms: &[(u32, u32)]| {
        let mut block = None;
        for &(number, at) in terms {
            let term = &ranking.terms[at as usize];
            if let Some(packed) = PackedScores::of(ranking, term, identities.of(term)) {
                let block = block.get_or_insert([PackedScores::default(); TERMS_PER_BLOCK]);
                block[number as usize % TERMS_PER_BLOCK] = packed;
            }
        }
        Some((block_of(&terms[0]), block?))
    };
    let blocks = terms.chunk_by(|a, b| block_of(a) == block_of(b));
    let copy = SCORE_BLOCK.copy(
        connection,
        blocks.filter_map(pack),
        |(number, block), row| {
            let semantics = block.map(|it| it.semantic);
            row.write([
                &version_id.get(),
                &(number as i32),
                &block.map(|it| it.reals).as_flattened(),
                &block.map(|it| it.ranks).as_flattened(),
                &block.map(|it| it.counts).as_flattened(),
                &Some(&semantics[..]).filter(|all| all.iter().any(|&it| it != 0.0)),
            ])
        },
    );
    copy.await
}
