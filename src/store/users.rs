//! Librarians' logins. Their rights are plain grants, made by the procedure `set_access`.

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{Error, INSUFFICIENT_PRIVILEGE, Listing, Result, Store, code};

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type, clap::ValueEnum)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
pub(crate) enum Role {
    /// Can query the schema termbase, and change nothing
    Reader,
    /// Can also give verdicts, through set_verdict()
    Reviewer,
}

pub(super) struct User {
    pub name: String,
    pub role: Role,
}

impl Store {
    /// Gives a login a role. Returns whether the login had to be created, with `password`.
    pub(crate) async fn add_user(
        &mut self,
        name: &str,
        role: Role,
        password: &str,
    ) -> Result<bool> {
        let mut transaction = self.connection.begin().await?;
        let is_mighty = sqlx::query_scalar!(
            r#"SELECT pg_has_role(r.oid, nspowner, 'MEMBER') AS "mighty!"
               FROM pg_roles r, pg_namespace WHERE rolname = $1 AND nspname = 'termbase_data'"#,
            name
        );
        let is_new = match is_mighty.fetch_optional(&mut *transaction).await? {
            Some(true) => {
                let message = format!(
                    "\"{name}\" has the rights of the database's owner; choose another name"
                );
                return Err(Error::Refused(message));
            }
            found => found.is_none(),
        };
        if is_new {
            set_password(
                &mut transaction,
                "CREATE ROLE %I LOGIN PASSWORD %L",
                name,
                password,
            )
            .await?;
        }
        set_access(&mut transaction, name, Some(role)).await?;
        transaction.commit().await?;
        Ok(is_new)
    }

    /// Takes from every login what PostgreSQL allows by default: temporary tables, large objects,
    /// and the locks that could hold up a refresh. Only for a database that is ours alone.
    pub(crate) async fn revoke_defaults(&mut self) -> Result<()> {
        let revoke = sqlx::raw_sql(include_str!("revoke_defaults.sql"));
        revoke.execute(&mut self.connection).await?;
        Ok(())
    }

    pub(crate) async fn change_password(&mut self, name: &str, password: &str) -> Result<()> {
        set_password(
            &mut self.connection,
            "ALTER ROLE %I PASSWORD %L",
            name,
            password,
        )
        .await
    }

    /// Takes a login's rights here away. The login belongs to the server, and may serve others.
    pub(crate) async fn remove_user(&mut self, name: &str) -> Result<()> {
        set_access(&mut self.connection, name, None).await
    }

    /// Drops a login, which fails if it owns or may use anything else.
    pub(crate) async fn drop_login(&mut self, name: &str) -> Result<()> {
        execute_formatted(&mut self.connection, "DROP ROLE %I", name, "").await
    }

    pub(crate) async fn user_names(&mut self) -> Result<Vec<String>> {
        Ok(users(&mut self.connection)
            .await?
            .into_iter()
            .map(|user| user.name)
            .collect())
    }

    pub(crate) async fn list_users(&mut self) -> Result<Listing> {
        let row = |user: User| {
            vec![
                user.name.into(),
                format!("{:?}", user.role).to_lowercase().into(),
            ]
        };
        let all = users(&mut self.connection).await?;
        Ok(Listing::new(&["user", "role"], all.into_iter().map(row)))
    }
}

pub(super) async fn users(connection: &mut PgConnection) -> Result<Vec<User>> {
    let all = sqlx::query_as!(
        User,
        r#"SELECT rolname::text AS "name!",
               CASE WHEN has_function_privilege(r.oid, 'termbase.set_verdict'::regproc, 'EXECUTE')
                   THEN 'reviewer' ELSE 'reader' END AS "role!: Role"
           FROM pg_namespace n, aclexplode(nspacl) AS acl JOIN pg_roles r ON r.oid = acl.grantee
           WHERE nspname = 'termbase' AND privilege_type = 'USAGE' AND grantee <> nspowner
           ORDER BY 1"#
    );
    Ok(all.fetch_all(connection).await?)
}

pub(super) async fn set_access(
    connection: &mut PgConnection,
    name: &str,
    role: Option<Role>,
) -> Result<()> {
    let call = sqlx::query("CALL termbase_data.set_access($1::text::name, $2)");
    call.bind(name).bind(role).execute(connection).await?;
    Ok(())
}

async fn set_password(
    connection: &mut PgConnection,
    template: &str,
    name: &str,
    password: &str,
) -> Result<()> {
    // Hashed here, so that the password reaches no log of the server.
    let hash = postgres_protocol::password::scram_sha_256(password.as_bytes());
    match execute_formatted(connection, template, name, &hash).await {
        Err(Error::Database(error)) if code(&error).as_deref() == Some(INSUFFICIENT_PRIVILEGE) => {
            Err(Error::Refused(format!(
                "this account may not create logins or set passwords; have the server's \
                 administrator run `createuser --pwprompt` for \"{name}\", and then `termbase db \
                 user add` gives it its rights"
            )))
        }
        done => done,
    }
}

/// These statements take no parameters, so the server quotes the values.
async fn execute_formatted(
    connection: &mut PgConnection,
    template: &str,
    name: &str,
    value: &str,
) -> Result<()> {
    let sql = sqlx::query_scalar!(
        r#"SELECT format($1, $2::text, $3::text) AS "sql!""#,
        template,
        name,
        value
    );
    let sql = sql.fetch_one(&mut *connection).await?;
    sqlx::raw_sql(AssertSqlSafe(sql))
        .execute(connection)
        .await?;
    Ok(())
}
