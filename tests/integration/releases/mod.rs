//! What is released keeps working: today's binary against the records in `tests/releases`.
//!
//! These tests use only the command line, HTTP and SQL, so a change of the source's layout leaves
//! them as they are.

mod answers;
mod interface;
mod older;
mod upgrade;

use std::collections::BTreeSet;

use serde_json::Value;

/// The path of every field in a JSON value, such as `.terms.score`.
fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| fields(item, path)).collect(),
        Value::Object(members) => (members.iter())
            .map(|(name, item)| (format!("{path}.{name}"), item))
            .flat_map(|(path, item)| fields(item, &path).into_iter().chain([path]))
            .collect(),
        _ => BTreeSet::new(),
    }
}
