//! Rows for display. Listings read the public views, so the command line and SQL cannot differ.

use chrono::{DateTime, Local, NaiveDate, SecondsFormat, Utc};
use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::postgres::types::PgInterval;
use sqlx::postgres::{PgArguments, PgRow};
use sqlx::query::Query;
use sqlx::{Column, Execute, Executor, Postgres, Row, Statement, TypeInfo};

use super::{Corpus, Result, Store};

pub(crate) struct Listing {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
}

impl Listing {
    /// A time as listings show it: local, to the second.
    pub(crate) fn time(time: Option<DateTime<Utc>>) -> Value {
        let local = time.map(DateTime::<Local>::from);
        (local.map(|time| time.to_rfc3339_opts(SecondsFormat::Secs, false))).into()
    }

    pub(crate) fn new(columns: &[&str], rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self {
            columns: columns.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Each row as a `T`, whose fields are named after columns.
    pub(crate) fn read<T: DeserializeOwned>(self) -> serde_json::Result<Vec<T>> {
        let object = |row| Value::Object(self.columns.iter().cloned().zip(row).collect());
        let objects = self.rows.into_iter().map(object);
        objects.map(serde_json::from_value).collect()
    }
}

impl Store {
    pub(crate) async fn list_corpora(&mut self) -> Result<Listing> {
        let sql = "SELECT * FROM termbase.corpora ORDER BY corpus";
        self.list(sql, |query| query).await
    }

    pub(crate) async fn list_documents(&mut self, corpus: &Corpus) -> Result<Listing> {
        let sql =
            r#"SELECT * FROM termbase.documents WHERE corpus = $1 ORDER BY document COLLATE "C""#;
        self.list(sql, |query| query.bind(&corpus.name)).await
    }

    pub(crate) async fn list_sources(&mut self, corpus: &Corpus) -> Result<Listing> {
        let sql = "SELECT * FROM termbase.sources WHERE corpus = $1 ORDER BY source, machine";
        self.list(sql, |query| query.bind(&corpus.name)).await
    }

    pub(crate) async fn list_thesauri(&mut self, corpus: &Corpus) -> Result<Listing> {
        let sql = "SELECT * FROM termbase.thesauri WHERE corpus = $1 ORDER BY thesaurus";
        self.list(sql, |query| query.bind(&corpus.name)).await
    }

    /// The latest runs, newest first.
    pub(crate) async fn list_runs(
        &mut self,
        corpus: &Corpus,
        limit: Option<i64>,
    ) -> Result<Listing> {
        let sql = "SELECT * FROM termbase.runs WHERE corpus = $1 ORDER BY run DESC LIMIT $2";
        self.list(sql, |query| query.bind(&corpus.name).bind(limit))
            .await
    }

    pub(crate) async fn list_versions(&mut self, corpus: &Corpus) -> Result<Listing> {
        let sql = "SELECT * FROM termbase.versions WHERE corpus = $1 ORDER BY version";
        self.list(sql, |query| query.bind(&corpus.name)).await
    }

    /// Runs a query whose columns are passed on as they are, with `term` moved to the front.
    pub(super) async fn list<'q>(
        &mut self,
        sql: &'static str,
        bind: impl FnOnce(Query<'q, Postgres, PgArguments>) -> Query<'q, Postgres, PgArguments>,
    ) -> Result<Listing> {
        let query = bind(sqlx::query(sql));
        let rows: Vec<_> = query.fetch(&mut self.connection).try_collect().await?;
        // The statement is cached by now, and has the columns' names even when there is no row.
        let statement = self
            .connection
            .prepare(sqlx::query::<Postgres>(sql).sql())
            .await?;
        let mut columns: Vec<_> = statement.columns().iter().collect();
        columns.sort_by_key(|column| column.name() != "term");
        let values = |row: PgRow| columns.iter().map(|c| value(&row, c.ordinal())).collect();
        Ok(Listing {
            rows: rows.into_iter().map(values).collect::<Result<_>>()?,
            columns: columns.iter().map(|column| column.name().into()).collect(),
        })
    }
}

fn value(row: &PgRow, at: usize) -> Result<Value> {
    let column = row.column(at);
    Ok(match column.type_info().name() {
        "BOOL" => row.try_get::<Option<bool>, _>(at)?.into(),
        "INT4" => row.try_get::<Option<i32>, _>(at)?.into(),
        // JavaScript would round a 63-bit number.
        "INT8" if column.name().ends_with("_id") => {
            let id: Option<i64> = row.try_get(at)?;
            id.map(|id| id.to_string()).into()
        }
        "INT8" => row.try_get::<Option<i64>, _>(at)?.into(),
        "FLOAT8" => row.try_get::<Option<f64>, _>(at)?.into(),
        "JSONB" => row.try_get::<Option<Value>, _>(at)?.into(),
        // In seconds. Ours are differences of times, which have no months.
        "INTERVAL" => {
            let span: Option<PgInterval> = row.try_get(at)?;
            (span.map(|span| f64::from(span.days) * 86400.0 + span.microseconds as f64 / 1e6))
                .into()
        }
        "DATE" => {
            let date: Option<NaiveDate> = row.try_get(at)?;
            date.map(|date| date.to_string()).into()
        }
        "TIMESTAMPTZ" => {
            let time: Option<DateTime<Utc>> = row.try_get(at)?;
            Listing::time(time)
        }
        _ => row.try_get::<Option<String>, _>(at)?.into(),
    })
}
