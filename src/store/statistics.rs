//! Tells the planner about a change that has been committed.
//!
//! Citus cannot analyse a reference table in the transaction that changed it. A failure here is
//! not reported, since the change stands and autovacuum will make up for it.

use super::{Store, execute};

/// After a change of this many rows, the planner's idea of the tables is too wrong to wait.
const ANALYZE_AT_ROWS: usize = 1_000;

impl Store {
    /// Follows a change to the verdicts or entries of `rows` terms.
    pub(super) async fn analyze_after_review(&mut self, rows: usize) {
        let tables = [
            "corpus",
            "entry_edit (corpus_id, term_id, change_id, undoes, accepts)",
            "verdict (corpus_id, term_id, verdict, reviewer, imported)",
            "current_verdict (corpus_id, term_id, verdict, reviewer, imported, stands, final)",
            "judged_term (corpus_id, term_id, verdict, disputed, imported)",
        ];
        if rows >= ANALYZE_AT_ROWS {
            self.analyze(&tables).await;
        }
    }

    /// Until it has counted them, the planner takes a new corpus for one of a single file, and joins
    /// its tables by comparing every pair of rows.
    pub(crate) async fn analyze_after_loading(&mut self) {
        self.analyze(&[
            "file (corpus_id, file_id)",
            "record (corpus_id, file_id)",
            "document (corpus_id, document_id)",
        ])
        .await;
    }

    /// Each of `tables` is a name, with or without a list of columns.
    pub(super) async fn analyze(&mut self, tables: &[&str]) {
        // One at a time: after skipping a table, Citus gives the next ones the wrong columns.
        for table in tables {
            let analyze = format!("ANALYZE (SKIP_LOCKED) termbase_data.{table}");
            let _ = execute(&mut self.connection, &analyze).await;
        }
    }

    pub(super) async fn analyze_all(&mut self) {
        let tables = sqlx::query_scalar!(
            r#"SELECT quote_ident(tablename) AS "name!" FROM pg_tables WHERE schemaname = 'termbase_data'"#
        );
        for table in tables
            .fetch_all(&mut self.connection)
            .await
            .unwrap_or_default()
        {
            self.analyze(&[&table]).await;
        }
    }
}
