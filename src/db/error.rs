//! The error type of the stores, and the SQLSTATE codes that they tell apart.

use crate::error::{Error, ErrorKind};

#[derive(Debug, thiserror::Error)]
pub(crate) enum DbError {
    #[error("{0}")]
    BadAddress(String),
    /// Each host that was tried, and why it failed.
    #[error(
        "cannot connect to {}",
        Vec::from_iter(.0.iter().map(|(host, cause)| format!("{host}: {cause}"))).join("; nor to ")
    )]
    Unreachable(Vec<(String, String)>),
    #[error(
        "the database is behind a pooler in transaction mode, and termbase does not support that; \
         use session mode, or connect to the server itself"
    )]
    SharedSession,
    #[error(
        "this database was upgraded by a newer release of termbase (it has migration {0}, which \
         this one does not know); install that release or a later one"
    )]
    NewerRelease(i64),
    #[error(
        "this database was set up by an older release of termbase; back it up, then run \
         `termbase db migrate` as its owner"
    )]
    NeedsMigration,
    #[error(
        "this database's encoding is {0}, and termbase needs UTF8; create one with \
         `createdb --encoding UTF8 --template template0`"
    )]
    Encoding(String),
    #[error("this server runs PostgreSQL {0}, and termbase needs 15 or later")]
    OldServer(u32),
    #[error("{0}; connect as the database's owner, or use SQL through `termbase db psql`")]
    NotOwner(String),
    #[error("cannot set up the database: {0}")]
    Migration(String),
    #[error(
        "{0} have the same 63-bit id, which is all but impossible; nothing was changed. \
         Please report it"
    )]
    Collision(String),
    #[error("the stored copy of {0} is damaged; load it again")]
    Damaged(String),
    #[error("the corpus has just been dropped")]
    CorpusDropped,
    #[error("another command has just removed what this one needs, or its whole corpus; try again")]
    Removed,
    /// A request was refused for the reason in the message.
    #[error("{1}")]
    Refused(ErrorKind, String),
    #[error("this is not a whole backup of termbase: {0}")]
    BadBackup(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Extract(#[from] termbase_extract::ExtractError),
    #[error(transparent)]
    Corrupt(#[from] termbase_text::CorruptPassage),
    #[error(transparent)]
    Worker(#[from] tokio::task::JoinError),
    #[error("cannot encode a row for the database: {0}")]
    Encode(String),
    #[error("the database failed: {}", server_message(.0))]
    Database(sqlx::Error),
}

impl DbError {
    pub(crate) fn has_sqlstate(&self, code: &str) -> bool {
        matches!(self, Self::Database(error) if sqlstate(error).as_deref() == Some(code))
    }

    /// Whether the database refused a value, such as text that holds a NUL, and would do so again.
    pub(crate) fn is_bad_value(&self) -> bool {
        matches!(self, Self::Database(error) if sqlstate(error).is_some_and(|code| code.starts_with("22")))
    }
}

#[doc(hidden)]
impl From<DbError> for Error {
    fn from(error: DbError) -> Self {
        let kind = match &error {
            DbError::Refused(kind, _) => *kind,
            DbError::BadAddress(_) | DbError::BadBackup(_) => ErrorKind::Invalid,
            error if error.is_bad_value() => ErrorKind::Invalid,
            DbError::CorpusDropped => ErrorKind::NotFound,
            DbError::Removed => ErrorKind::Busy,
            DbError::Io(_) | DbError::Extract(_) => ErrorKind::Io,
            DbError::Collision(_) | DbError::Encode(_) | DbError::Worker(_) => ErrorKind::Internal,
            _ => ErrorKind::Database,
        };
        Self::caused_by(kind, error)
    }
}

impl From<sqlx::Error> for DbError {
    fn from(error: sqlx::Error) -> Self {
        let constraint = error
            .as_database_error()
            .and_then(|error| error.constraint());
        let is_of_corpus = constraint.is_some_and(|name| name.contains("corpus_id_fkey"));
        match sqlstate(&error).as_deref() {
            Some(FOREIGN_KEY_VIOLATION) if is_of_corpus => Self::CorpusDropped,
            // `fetch_one` is only used with an id that was read earlier, so the row is gone.
            None if matches!(error, sqlx::Error::RowNotFound) => Self::Removed,
            // Only a session that several clients share loses or repeats a prepared statement.
            Some(UNKNOWN_STATEMENT | DUPLICATE_STATEMENT) => Self::SharedSession,
            _ => Self::Database(error),
        }
    }
}

pub(crate) type DbResult<T> = Result<T, DbError>;

/// Returns the server's message and hint, without the source line that sqlx appends.
pub(super) fn server_message(error: &sqlx::Error) -> String {
    let Some(error) = error.as_database_error() else {
        return error.to_string();
    };
    let details = error.try_downcast_ref::<sqlx::postgres::PgDatabaseError>();
    let mut message = error.message().to_owned();
    // Citus names a worker that has failed only here.
    let context = details.and_then(|it| it.r#where()).unwrap_or_default();
    if let Some(worker) = context
        .lines()
        .find(|it| it.starts_with("while executing command on "))
    {
        message += &format!(" ({worker})");
    }
    if let Some(hint) = details.and_then(|details| details.hint()) {
        message += &format!(". {hint}");
    }
    message
}

/// The SQLSTATE of an error that the server sent.
pub(crate) fn sqlstate(error: &sqlx::Error) -> Option<String> {
    Some(error.as_database_error()?.code()?.into_owned())
}

const DUPLICATE_STATEMENT: &str = "42P05";
const FOREIGN_KEY_VIOLATION: &str = "23503";
const UNKNOWN_STATEMENT: &str = "26000";
pub(crate) const INSUFFICIENT_PRIVILEGE: &str = "42501";

pub(crate) const LOCK_NOT_AVAILABLE: &str = "55P03";
