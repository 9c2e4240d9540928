//! `db backup` and `db restore`.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime};

use crate::support::release::Release;
use crate::support::{Sandbox, eyes, finish, run, with_eyes};

fn lived_in(sandbox: Sandbox) -> Sandbox {
    sandbox.write("net.tsv", "nerve\tA.1\ncarcinoma\tA.2\n");
    sandbox.write("eyes/bad.pos", "Not tagged at all.");
    sandbox.write("eyes/raw.txt", "The optic nerve \\. is thin.\n\n\\.\n");
    sandbox.ok("thesaurus load net.tsv");
    run(sandbox
        .command("verdict accept 'optic nerve' --note")
        .arg("a\tb\n\\.\nend \\N é"))
    .ok();
    sandbox.run("refresh").says(3, "bad.pos");
    sandbox.ok("versions label 1 first");
    sandbox.ok("db backup b.backup");
    sandbox
}

fn restore(from: &Sandbox, flags: &str) -> String {
    format!("db restore '{}' {flags}", from.path("b.backup").display())
}

/// Changes the text inside a backup.
fn rewrite(sandbox: &Sandbox, change: impl Fn(String) -> String) {
    let (packed, mut text) = (fs::read(sandbox.path("b.backup")).unwrap(), String::new());
    flate2::read::GzDecoder::new(&packed[..])
        .read_to_string(&mut text)
        .unwrap();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(change(text).as_bytes()).unwrap();
    sandbox.write("b.backup", packer.finish().unwrap());
}

#[test]
fn a_private_cluster_restores_onto_a_shared_server_with_identical_views_and_goes_on() {
    let (private, shared) = (
        lived_in(with_eyes(Sandbox::with_own_cluster())),
        Sandbox::new(),
    );
    shared.ok(&restore(&private, ""));
    assert_eq!(shared.everything(), private.everything());
    assert_eq!(
        shared.ok("explain optic nerve"),
        private.ok("explain optic nerve")
    );
    shared.run("refresh").says(0, "nothing changed");
    shared.ok("verdict reject 'optic nerve'");
    shared.run("refresh").says(0, "published version 3");
    assert_eq!(shared.list("verdict list", "verdict"), ["rejected"]);
}

#[test]
fn restore_overwrites_only_when_told_to_and_only_with_a_whole_backup() {
    let (source, target) = (lived_in(eyes()), eyes());
    target.sql("CREATE VIEW public.mine AS SELECT term FROM termbase.verdicts");
    let before = target.everything();
    target
        .run(&restore(&source, ""))
        .says(1, "it has \"eyes\"; give --replace");

    let whole = fs::read(source.path("b.backup")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() - 6] ^= 1;
    for damaged in [
        &whole[..whole.len() / 2],
        &whole[..whole.len() - 3],
        &flipped,
        b"",
        b"PGDMP",
    ] {
        source.write("b.backup", damaged);
        target
            .run(&restore(&source, "--replace"))
            .says(1, "not a whole backup");
    }
    source.write("b.backup", &whole);
    rewrite(&source, |text| {
        text.replacen("migration ", "migration 99", 1)
    });
    target
        .run(&restore(&source, "--replace"))
        .says(1, "a newer release");
    assert_eq!(target.everything(), before);

    source.write("b.backup", &whole);
    target.ok(&restore(&source, "--replace"));
    assert_eq!(target.everything(), source.everything());
    assert_eq!(target.sql("SELECT * FROM public.mine"), ["optic nerve"]);
    source.run("db backup net.tsv").says(1, "some other file");
    source.ok("db backup b.backup");
    assert_eq!(
        source.path("b.backup").metadata().unwrap().mode() & 0o077,
        0
    );
    Sandbox::new()
        .run("db backup empty.backup")
        .says(1, "there is no corpus");
}

#[test]
fn tables_are_restored_after_those_that_they_refer_to() {
    let (source, target) = (with_eyes(Sandbox::plain()), Sandbox::plain());
    target.ok("db migrate");
    // The chain runs against the order of the names.
    let chain = "SET search_path = termbase_data;
        CREATE TABLE c (id int8 PRIMARY KEY REFERENCES corpus);
        CREATE TABLE b (id int8 PRIMARY KEY REFERENCES c);
        CREATE TABLE a (id int8 PRIMARY KEY REFERENCES b, twice int8 GENERATED ALWAYS AS (2 * id) STORED);";
    target.sql(chain);
    source.sql(&format!(
        "{chain} INSERT INTO c VALUES (1); INSERT INTO b VALUES (1); INSERT INTO a VALUES (1)"
    ));
    source.ok("db backup b.backup");
    target.ok(&restore(&source, ""));
    assert_eq!(target.sql("TABLE termbase_data.a"), ["1|2"]);

    source.sql("ALTER TABLE termbase_data.c ADD FOREIGN KEY (id) REFERENCES termbase_data.a");
    source.run("db backup b.backup").says(1, "form a cycle");
}

fn hidden_files(sandbox: &Sandbox) -> Vec<String> {
    let entries = sandbox.path("").read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut hidden = Vec::from_iter(names.filter(|name| name.starts_with('.')));
    hidden.sort();
    hidden
}

#[test]
fn a_killed_backup_or_export_leaves_the_earlier_file_and_no_copy() {
    let sandbox = lived_in(eyes());
    sandbox.ok("export terms.json");
    for (line, file) in [
        ("db backup", "b.backup"),
        ("export --examples", "terms.json"),
    ] {
        let earlier = fs::read(sandbox.path(file)).unwrap();
        let mut obstacle = sandbox.session();
        obstacle.sql("BEGIN; LOCK termbase_data.verdict");
        let mut victim = sandbox.spawn(&format!("{line} {file}"));
        sandbox.wait_for_blocked();
        victim.kill().unwrap();
        victim.wait().unwrap();
        obstacle.sql("COMMIT");
        assert_eq!(fs::read(sandbox.path(file)).unwrap(), earlier);
        assert_eq!(hidden_files(&sandbox), [""; 0], "{line}");
    }
}

#[test]
fn the_first_releases_partial_backups_are_removed_and_nothing_else() {
    let sandbox = eyes();
    let whole = fs::read(Release::first().path("terms.backup")).unwrap();
    let (partial, hour) = (&whole[..whole.len() / 2], Duration::from_secs(3600));
    for (name, contents, hours) in [
        (".tmpKilled", partial, 2),
        (".tmpActive", partial, 0),
        (".tmpTheirs", b"another program's", 2),
        (".tmp.mine", &whole, 2),
    ] {
        sandbox.write(name, contents);
        let file = fs::File::open(sandbox.path(name)).unwrap();
        file.set_modified(SystemTime::now() - hour * hours).unwrap();
    }
    sandbox.ok("db backup b.backup");
    assert_eq!(
        hidden_files(&sandbox),
        [".tmp.mine", ".tmpActive", ".tmpTheirs"]
    );
}

#[test]
fn a_restore_waits_for_a_backup_that_is_under_way() {
    let sandbox = lived_in(with_eyes(Sandbox::plain()));
    let before = sandbox.everything();
    let mut obstacle = sandbox.session();
    obstacle.sql("BEGIN; LOCK termbase_data.stored_candidate");
    let backup = sandbox.spawn("db backup later.backup");
    sandbox.wait_for_blocked();
    let restore = sandbox.spawn("db restore b.backup --replace");
    sandbox.wait_for(
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'",
    );
    obstacle.sql("COMMIT");
    finish(backup).ok();
    finish(restore).ok();
    sandbox.ok("db restore later.backup --replace");
    assert_eq!(sandbox.everything(), before);
}

#[cfg(feature = "installer")]
#[test]
#[ignore = "downloads PostgreSQL"]
fn a_backup_crosses_major_versions_both_ways() {
    let system = lived_in(eyes());
    let other = Sandbox::with_cluster_from("conda-forge");
    let major = "SELECT current_setting('server_version_num')::int / 10000";
    assert_ne!(system.sql(major), other.sql(major));
    other.ok(&restore(&system, ""));
    assert_eq!(other.everything(), system.everything());
    other.ok("refresh --force");
    other.ok("db backup b.backup");
    system.ok(&restore(&other, "--replace"));
    assert_eq!(system.everything(), other.everything());
}
