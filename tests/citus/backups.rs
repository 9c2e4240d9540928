//! Backups between one server and many.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::{Sandbox, TORN, sentences, with_eyes};
use crate::{CLUSTER, answers, assert_laid_out, fill};

fn restore(into: &Sandbox, from: &Sandbox, file: &str) {
    into.ok(&format!(
        "db restore '{}' --replace",
        from.path(file).display()
    ));
}

#[test]
fn a_backup_goes_from_one_server_to_a_cluster_and_back() {
    let (plain, distributed) = (fill(Sandbox::plain()), Sandbox::distributed(&CLUSTER));
    plain.ok("db backup b.backup");
    restore(&distributed, &plain, "b.backup");
    assert_laid_out(&distributed);
    assert_eq!(answers(&distributed), answers(&plain));

    distributed.ok("verdict reject 'optic nerve' --corpus eyes");
    distributed.ok("refresh --force");
    distributed.ok("db backup b.backup");
    restore(&plain, &distributed, "b.backup");
    assert_eq!(answers(&plain), answers(&distributed));
}

#[test]
fn a_backup_is_of_one_moment_though_versions_and_documents_come_and_go() {
    let sandbox = &with_eyes(Sandbox::distributed(&CLUSTER));
    sandbox.ok("settings set --keep-versions 1 --keep-detail 1");
    let files = Vec::from_iter((0..12).map(|number| format!("{number}.backup")));
    let done = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for round in (1..).take_while(|_| !done.load(Ordering::Relaxed)) {
                for file in 0..6 {
                    let phrase = format!("lid/NN margin/NN ,/, case/NN x{round}y{file}/NN");
                    sandbox.write(&format!("eyes/{file}.pos"), sentences(&[(3, &phrase)]));
                }
                sandbox.run("refresh").says(0, "published");
            }
        });
        let made = files
            .iter()
            .map(|file| sandbox.run(&format!("db backup {file}")));
        let made = Vec::from_iter(made);
        done.store(true, Ordering::Relaxed);
        made.into_iter().for_each(|outcome| drop(outcome.ok()));
    });
    let (plain, mut versions) = (Sandbox::plain(), Vec::new());
    let strays = "
        SELECT 'score' FROM termbase_data.score WHERE version_id NOT IN (SELECT version_id FROM termbase_data.version WHERE has_scores)
        UNION SELECT 'record' FROM termbase_data.record WHERE document_id NOT IN (SELECT document_id FROM termbase_data.passage)
        UNION SELECT 'passage' FROM termbase_data.passage FULL JOIN termbase_data.document USING (document_id)
            WHERE text IS NULL OR digest IS NULL";
    for file in &files {
        restore(&plain, sandbox, file);
        assert_eq!(plain.sql(TORN), [""; 0], "{file}");
        assert_eq!(plain.sql(strays), [""; 0], "{file}");
        versions.extend(plain.sql("SELECT latest_version FROM termbase.corpora"));
    }
    assert_ne!(versions.first(), versions.last());
}
