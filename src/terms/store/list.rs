//! Lists a version's terms, and a term's ranks across versions.

use chrono::{DateTime, Utc};
use termbase_text::{TermId, fold_for_search};

use super::find::TermRef;
use crate::corpus::Corpus;
use crate::db::{Database, DbResult, Listing, fetch_listing, raw_ids};
use crate::versions::Version;

/// The table `score` has an index for this many terms at the top of each ranking.
pub(crate) const INDEXED_RANKS: i32 = 1000;

/// What terms can be ranked by.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    Eq,
    PartialEq,
    sqlx::Type,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Measure {
    /// The preset's own measure
    #[default]
    Score,
    /// C-value
    C,
    /// NC-value
    Nc,
    /// SNC-value
    Snc,
    /// Number of occurrences
    Frequency,
}

/// Selects terms by their combined verdict.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    sqlx::Type,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "kebab-case")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[non_exhaustive]
pub enum VerdictFilter {
    /// Judged to be a term
    #[strum(to_string = "accepted", serialize = "accept")]
    Accepted,
    /// Judged to be no term
    #[strum(to_string = "rejected", serialize = "reject")]
    Rejected,
    /// Undecided or disputed
    Unsure,
    /// Not judged yet
    #[strum(to_string = "none", serialize = "unjudged")]
    None,
    /// Every term, rejected ones too
    #[strum(to_string = "any", serialize = "all")]
    Any,
    /// Accepted by one reviewer and rejected by another, with no final verdict
    Disputed,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TermQuery {
    pub by: Measure,
    pub min_score: Option<f64>,
    /// Empty means all but the rejected.
    pub verdicts: Vec<VerdictFilter>,
    /// Normalised text that one of its spellings must hold, whatever the accents and hyphens.
    pub containing: Option<String>,
    /// Only terms that are no label of any thesaurus.
    pub not_in_thesaurus: bool,
    /// The last rank by score to list.
    pub last_rank: Option<i32>,
    pub new_since: Option<DateTime<Utc>>,
    /// Only these terms, such as those of a subject area.
    pub among: Option<Vec<TermId>>,
    pub limit: Option<i64>,
}

pub(crate) async fn list_terms(
    db: &mut Database,
    corpus: &Corpus,
    version: &Version,
    filter: &TermQuery,
) -> DbResult<Listing> {
    let mut list = async |last: Option<i32>| {
        let listing = fetch_listing(db, include_str!("terms.sql"), |query| {
            (query.bind(&corpus.name).bind(version.number))
                .bind(filter.by)
                .bind(filter.min_score)
                .bind(&filter.verdicts)
                .bind(filter.containing.as_deref().map(fold_for_search))
                .bind(filter.not_in_thesaurus)
                .bind(filter.new_since)
                .bind(filter.limit)
                .bind(filter.last_rank)
                .bind(version.id.get())
                .bind(corpus.id.get())
                .bind(last)
                .bind(filter.among.as_ref().map(raw_ids))
        });
        listing.await
    };
    if let Some(limit) = filter.limit.filter(|&limit| limit <= INDEXED_RANKS.into()) {
        // Try the indexed top ranks first: filters seldom leave fewer than a third of them.
        let last = INDEXED_RANKS.min(3 * limit as i32 + 100);
        let top = list(Some(last)).await?;
        if top.rows.len() as i64 == limit || version.terms <= last {
            return Ok(top);
        }
    }
    list(None).await
}

/// Lists a term's rank in each kept version, with NULL where the version lacks it.
pub(crate) async fn list_ranks(
    db: &mut Database,
    corpus: &Corpus,
    term: &TermRef,
) -> DbResult<Listing> {
    let sql = "
        SELECT $2 AS term, corpus, version, label, created_at, rank, score, frequency
        FROM termbase.versions
        LEFT JOIN (SELECT * FROM termbase.term_history WHERE term_id = $3) h USING (corpus, version)
        WHERE corpus = $1
        ORDER BY version";
    fetch_listing(db, sql, |query| {
        query
            .bind(&corpus.name)
            .bind(&term.term)
            .bind(term.id.get())
    })
    .await
}

/// Lists the term's row in the latest version, if it has one.
pub(crate) async fn list_term(db: &mut Database, corpus: &Corpus, id: TermId) -> DbResult<Listing> {
    let sql = "SELECT * FROM termbase.terms WHERE corpus = $1 AND term_id = $2";
    fetch_listing(db, sql, |query| query.bind(&corpus.name).bind(id.get())).await
}
