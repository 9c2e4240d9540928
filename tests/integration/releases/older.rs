//! What happens before and around an upgrade, with the first release as the older one.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::support::release::{Release, read_text};
use crate::support::{Sandbox, finish};

const MIGRATION: &str = "SELECT max(version) FROM termbase_data.migrations";

#[test]
fn an_older_backup_leaves_the_targets_logins_credentials_and_views() {
    let (release, target) = (Release::first(), Sandbox::new());
    target.ok("db user add restored --role reviewer");
    target.ok("credentials add retina");
    target.sql("CREATE VIEW public.mine AS SELECT term FROM termbase.terms");
    target.run(&release.restore()).says(1, "public.mine");
    target.sql("DROP VIEW public.mine");
    target.ok(&release.restore());
    assert_eq!(
        target.list("db user list", "user role"),
        ["restored|reviewer"]
    );
    assert_eq!(target.list("credentials", "reviewer"), ["retina"]);
}

/// Checks that a file has the same heading, tables and rows as the release's own backup.
#[track_caller]
fn assert_is_releases_backup(release: &Release, sandbox: &Sandbox, file: &str) {
    let sorted = |text: String| {
        let mut lines = Vec::from_iter(text.lines().map(String::from));
        lines.sort();
        lines
    };
    assert!(sorted(read_text(sandbox.path(file))) == sorted(release.read("terms.backup")));
}

#[test]
fn an_older_shared_database_can_be_backed_up_while_it_waits_for_db_migrate() {
    let (release, sandbox) = (Release::first(), Sandbox::plain());
    release.load_database(&sandbox);
    sandbox.run("corpora").says(1, "run `termbase db migrate`");
    sandbox
        .run("db backup b.backup")
        .says(0, "with bees, pumps");
    assert_eq!(sandbox.sql(MIGRATION), ["7"]);
    assert_is_releases_backup(&release, &sandbox, "b.backup");

    let restored = Sandbox::plain();
    restored.ok(&format!(
        "db restore '{}'",
        sandbox.path("b.backup").display()
    ));
    sandbox.ok("db migrate");
    assert_eq!(restored.everything(), sandbox.everything());
}

#[test]
fn the_private_cluster_backs_itself_up_once_before_it_upgrades() {
    let (release, sandbox) = (Release::first(), Sandbox::with_own_cluster());
    let (today, kept) = (
        sandbox.sql(MIGRATION),
        "home/cluster/before-upgrade-7.backup",
    );
    release.load_database(&sandbox);
    sandbox.ok("db backup b.backup");
    assert_eq!(sandbox.sql(MIGRATION), ["7"]);

    fs::create_dir(sandbox.path(kept)).unwrap();
    sandbox.run("corpora").says(1, "db migrate --no-backup");
    assert_eq!(sandbox.sql(MIGRATION), ["7"]);
    sandbox.ok("db migrate --no-backup");
    assert_eq!(sandbox.sql(MIGRATION), today);
    fs::remove_dir(sandbox.path(kept)).unwrap();

    release.load_database(&sandbox);
    let started = ["corpora", "db migrate", "db url", "status"].map(|line| sandbox.spawn(line));
    let outcomes = started.map(|command| finish(command).says(0, ""));
    assert_eq!(
        outcomes
            .iter()
            .filter(|it| it.stderr.contains(kept))
            .count(),
        1
    );
    assert_eq!(sandbox.sql(MIGRATION), today);
    assert_is_releases_backup(&release, &sandbox, kept);
    assert_eq!(sandbox.path(kept).metadata().unwrap().mode() & 0o077, 0);
}
