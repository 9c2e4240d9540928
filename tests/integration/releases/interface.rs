//! A release's migrations are frozen, and its commands, flags, columns, functions and routes may
//! only grow. New columns come last, since scripts and saved queries count them from the left.

use serde_json::Value;

use super::fields;
use crate::support::Sandbox;
use crate::support::release::{Release, members};
use crate::support::site::Site;

/// Each name in a part of the interface, with its list.
fn lists<'a>(release: &'a Release, part: &str) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    members(&release.interface[part])
        .iter()
        .map(|(name, list)| {
            let items = list.as_array().unwrap().iter();
            (
                name.as_str(),
                items.map(|it| it.as_str().unwrap()).collect(),
            )
        })
}

#[track_caller]
fn assert_begins_with(what: &str, today: &[impl AsRef<str>], released: &[&str]) {
    let first = Vec::from_iter(today.iter().take(released.len()).map(AsRef::as_ref));
    assert_eq!(first, released, "{what}");
}

fn new_database() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("db migrate");
    sandbox
}

fn upgraded(release: &Release) -> Sandbox {
    let sandbox = Sandbox::plain();
    release.load_database(&sandbox);
    sandbox.ok("db migrate");
    sandbox
}

#[test]
fn released_migrations_keep_their_checksums() {
    let sandbox = new_database();
    for release in Release::all() {
        for (number, checksum) in members(&release.interface["migrations"]) {
            let today = sandbox.sql(&format!(
                "SELECT encode(checksum, 'hex') FROM termbase_data.migrations WHERE version = {number}"
            ));
            assert_eq!(
                today,
                [checksum.as_str().unwrap()],
                "migration {number} is released; put the change in a new one"
            );
        }
    }
}

#[test]
fn commands_and_flags_only_grow() {
    let sandbox = Sandbox::plain();
    // The arguments are read in order, so `--help` answers only if all before it are known.
    let assert_known = |line: String| {
        let outcome = sandbox.run(&format!("{line} --help"));
        let refuses_the_dots = outcome.stderr.contains("invalid value '...'");
        assert!(
            outcome.status == Some(0) || refuses_the_dots,
            "{line}: {}",
            outcome.stderr
        );
    };
    for release in Release::all() {
        for (command, flags) in lists(&release, "commands") {
            assert_known(format!(
                "{command} --corpus c --database-url u --quiet --timings"
            ));
            for flag in flags {
                assert_known(format!("{command} {flag}"));
            }
        }
    }
}

#[test]
fn views_and_functions_only_grow() {
    let sandbox = new_database();
    let mut session = sandbox.session();
    for release in Release::all() {
        for (view, columns) in lists(&release, "views") {
            let today = session.sql(&format!(
                "SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute
                 WHERE attrelid = 'termbase.{view}'::regclass AND attnum > 0 ORDER BY attnum"
            ));
            assert_begins_with(view, &today, &columns);
        }
        for (function, signature) in lists(&release, "functions") {
            let today = session.sql(&format!(
                "SELECT pg_get_function_arguments(oid), pg_get_function_result(oid) FROM pg_proc
                 WHERE pronamespace = 'termbase'::regnamespace AND proname = '{function}'"
            ));
            assert!(
                today
                    .iter()
                    .any(|it| extends(it, signature[0], signature[1])),
                "{function} was {signature:?}, and is {today:?}"
            );
        }
    }
}

/// Whether a function's `arguments|result` adds only arguments with defaults, and columns.
fn extends(today: &str, arguments: &str, result: &str) -> bool {
    let (new_arguments, new_result) = today.split_once('|').unwrap();
    let are_optional = |added: &str| {
        let mut each = added.split(", ");
        each.next() == Some("") && each.all(|argument| argument.contains(" DEFAULT "))
    };
    let with_more_columns = format!("{}, ", result.trim_end_matches(')'));
    new_arguments
        .strip_prefix(arguments)
        .is_some_and(are_optional)
        && (new_result == result || new_result.starts_with(&with_more_columns))
}

#[test]
fn listings_only_grow() {
    for release in Release::all() {
        let sandbox = upgraded(&release);
        for (line, columns) in lists(&release, "listings") {
            let listing = sandbox.ok(&format!("{line} --output tsv"));
            let today = Vec::from_iter(listing.lines().next().unwrap().split('\t'));
            assert_begins_with(line, &today, &columns);
        }
    }
}

/// This also signs in with the credential that the release made.
#[test]
fn routes_and_their_fields_only_grow() {
    for release in Release::all() {
        let sandbox = upgraded(&release);
        let site = Site::start(&sandbox, "--sign-in");
        let mut cookie = String::new();
        for (request, released) in lists(&release, "routes") {
            let sent = request.replace("SECRET", release.answers["secret"].as_str().unwrap());
            let mut parts = sent.splitn(3, ' ');
            let [method, path, body] = [(); 3].map(|()| parts.next().unwrap_or_default());
            let reply = site.send(method, &path[1..], &[("cookie", &cookie)], body);
            assert_eq!(reply.status, 200, "{request}: {}", reply.body);
            if cookie.is_empty() {
                cookie = reply.header("set-cookie").split(';').next().unwrap().into();
            }
            assert!(
                reply.header("content-type").starts_with(released[0]),
                "{request}"
            );
            let today = fields(&reply.body.parse().unwrap_or(Value::Null), "");
            let lost = Vec::from_iter(released[1..].iter().filter(|&&it| !today.contains(it)));
            assert!(lost.is_empty(), "{request} has lost {lost:?}");
        }
    }
}
