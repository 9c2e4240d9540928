//! Reviewers' credentials for the review page, and the browsers that they have signed in.

use chrono::{DateTime, Utc};
use sqlx::PgConnection;

use super::{Listing, Result, Store};

pub(super) struct Credential {
    reviewer: String,
    digest: Vec<u8>,
    created_at: DateTime<Utc>,
}

impl Store {
    /// `false` when the reviewer has one already.
    pub(crate) async fn add_credential(&mut self, reviewer: &str, digest: &[u8]) -> Result<bool> {
        let insert = sqlx::query!(
            "INSERT INTO termbase_data.credential (reviewer, digest) VALUES ($1, $2)
             ON CONFLICT DO NOTHING",
            reviewer,
            digest
        );
        Ok(insert.execute(&mut self.connection).await?.rows_affected() > 0)
    }

    /// Ends the reviewer's sign-ins too. `false` when there was no credential.
    pub(crate) async fn revoke_credential(&mut self, reviewer: &str) -> Result<bool> {
        let delete = sqlx::query!(
            "DELETE FROM termbase_data.credential WHERE reviewer = $1",
            reviewer
        );
        Ok(delete.execute(&mut self.connection).await?.rows_affected() > 0)
    }

    pub(crate) async fn reviewers_with_credentials(&mut self) -> Result<Vec<String>> {
        let all = all(&mut self.connection).await?;
        Ok(all.into_iter().map(|it| it.reviewer).collect())
    }

    pub(crate) async fn list_credentials(&mut self) -> Result<Listing> {
        let sql = r#"
            SELECT reviewer, created_at, count(expires_at) FILTER (WHERE expires_at > now()) AS sign_ins
            FROM termbase_data.credential LEFT JOIN termbase_data.sign_in USING (reviewer)
            GROUP BY reviewer, created_at
            ORDER BY reviewer COLLATE "C""#;
        self.list(sql, |query| query).await
    }

    /// Signs a browser in for some days, if `secret` is the digest of the reviewer's credential.
    pub(crate) async fn add_sign_in(
        &mut self,
        reviewer: &str,
        secret: &[u8],
        cookie: &[u8],
        days: i32,
    ) -> Result<bool> {
        let expired = sqlx::query!("DELETE FROM termbase_data.sign_in WHERE expires_at <= now()");
        expired.execute(&mut self.connection).await?;
        let insert = sqlx::query!(
            "WITH holder AS (
                 SELECT reviewer FROM termbase_data.credential WHERE reviewer = $1 AND digest = $2
                 FOR KEY SHARE
             )
             INSERT INTO termbase_data.sign_in (digest, reviewer, expires_at)
             SELECT $3, reviewer, now() + make_interval(days => $4) FROM holder",
            reviewer,
            secret,
            cookie,
            days
        );
        Ok(insert.execute(&mut self.connection).await?.rows_affected() > 0)
    }

    pub(crate) async fn signed_in_reviewer(&mut self, cookie: &[u8]) -> Result<Option<String>> {
        let reviewer = sqlx::query_scalar!(
            "SELECT reviewer FROM termbase_data.sign_in WHERE digest = $1 AND expires_at > now()",
            cookie
        );
        Ok(reviewer.fetch_optional(&mut self.connection).await?)
    }

    pub(crate) async fn end_sign_in(&mut self, cookie: &[u8]) -> Result<()> {
        let delete = sqlx::query!(
            "DELETE FROM termbase_data.sign_in WHERE digest = $1",
            cookie
        );
        delete.execute(&mut self.connection).await?;
        Ok(())
    }
}

pub(super) async fn all(connection: &mut PgConnection) -> Result<Vec<Credential>> {
    let all = sqlx::query_as!(
        Credential,
        "SELECT reviewer, digest, created_at FROM termbase_data.credential"
    );
    Ok(all.fetch_all(connection).await?)
}

/// For a restore that has made the tables afresh.
pub(super) async fn put_back(connection: &mut PgConnection, all: &[Credential]) -> Result<()> {
    for credential in all {
        sqlx::query!(
            "INSERT INTO termbase_data.credential (reviewer, digest, created_at) VALUES ($1, $2, $3)",
            credential.reviewer,
            credential.digest,
            credential.created_at
        )
        .execute(&mut *connection)
        .await?;
    }
    Ok(())
}
