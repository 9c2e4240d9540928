//! The longer terms that contain a term.

use termbase_text::TermId;

use crate::db::{Database, DbResult};
use crate::versions::Version;

pub(crate) struct LongerTerm {
    pub term: String,
    pub frequency: i32,
    /// The still longer terms that contain this one.
    pub containers: Vec<String>,
}

/// Returns the `limit` commonest of the 100 containers that contribute most.
pub(crate) async fn longer_terms(
    db: &mut Database,
    version: &Version,
    id: TermId,
    limit: i64,
) -> DbResult<Vec<LongerTerm>> {
    let longer = sqlx::query_as!(
        LongerTerm,
        r#"SELECT term AS "term!", frequency AS "frequency!",
               ARRAY(SELECT item FROM termbase_data.items(containers)) AS "containers!"
           FROM termbase_data.candidate
           WHERE version_id = $1 AND term_id = ANY(ARRAY(
               SELECT id FROM termbase_data.candidate, termbase_data.items(containers)
               WHERE version_id = $1 AND term_id = $2
               ORDER BY count DESC, item COLLATE "C"
               LIMIT 100))
           ORDER BY frequency DESC, term COLLATE "C"
           LIMIT $3"#,
        version.id.get(),
        id.get(),
        limit
    );
    Ok(longer.fetch_all(&mut db.connection).await?)
}
