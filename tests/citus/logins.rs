//! Logins that are no superusers.

use crate::support::{Sandbox, Session, with_eyes};
use crate::{CLUSTER, answers, assert_laid_out, fill};

#[test]
fn librarians_old_and_new_get_the_owners_answers_and_no_secret() {
    let mut sandbox = fill(Sandbox::undistributed(&CLUSTER));
    sandbox.ok("db user add early --role reader");
    sandbox.ok(&CLUSTER.distribute());
    sandbox.ok("db user add late --role reviewer");
    let (owner, expected) = (sandbox.url.clone(), answers(&sandbox));
    let url = |login: &str| owner.replace("termbase@", &format!("{login}@"));
    for login in ["early", "late"] {
        sandbox.url = url(login);
        assert_eq!(answers(&sandbox), expected);
        for forbidden in [
            "SELECT FROM termbase_data.credential",
            "SELECT FROM termbase_data.sign_in",
            "SELECT FROM termbase_data.passage",
            "DELETE FROM termbase_data.verdict",
            "UPDATE termbase_data.score SET rank = 1",
        ] {
            let error = sandbox.session().try_sql(forbidden).unwrap_err();
            assert!(
                error.to_string().contains("permission denied"),
                "{forbidden}: {error}"
            );
        }
    }
    sandbox.url = owner.clone();

    let judge =
        |verdict| format!("SELECT termbase.set_verdict('eyes', 'Cell Carcinoma', '{verdict}')");
    assert!(
        Session::open(&url("early"))
            .try_sql(&judge("accept"))
            .is_err()
    );
    let mut reviewer = Session::open(&url("late"));
    // From the sixth call on, PostgreSQL would rather use a plan that suits any parameters.
    for _ in 0..4 {
        assert_eq!(reviewer.sql(&judge("reject")), ["rejected"]);
        assert_eq!(reviewer.sql(&judge("clear")), [""]);
        reviewer
            .sql("SELECT FROM termbase.search('eyes', 'cell'), termbase.search('eyes', 'nerve') n");
        reviewer.sql("SELECT FROM termbase.concordance('eyes', 'optic nerve', 2), termbase.concordance('eyes', 'basal cell') c");
    }
    let given = "SELECT count(*) FROM termbase.verdict_history WHERE reviewer = 'late'";
    assert_eq!(reviewer.sql(given), ["8"]);

    sandbox.ok("db user remove late");
    for view in ["termbase.terms", "termbase_data.score"] {
        assert!(reviewer.try_sql(&format!("SELECT FROM {view}")).is_err());
    }
    assert_eq!(sandbox.list("db user list", "user role"), ["early|reader"]);
}

#[test]
fn an_owner_who_is_no_superuser_needs_one_only_to_add_the_servers() {
    for adds_servers_first in [false, true] {
        let mut sandbox = Sandbox::undistributed(&CLUSTER);
        let (databases, admin) = (sandbox.on_citus.as_ref().unwrap(), sandbox.url.clone());
        let name = &databases.name;
        for url in &databases.urls {
            Session::open(url).sql(&format!(
                "CREATE ROLE {name} LOGIN; ALTER DATABASE {name} OWNER TO {name}"
            ));
        }
        if adds_servers_first {
            for url in &databases.urls {
                Session::open(url).sql("CREATE EXTENSION citus");
            }
            for (server, call) in [
                "citus_set_coordinator_host",
                "citus_add_node",
                "citus_add_node",
            ]
            .iter()
            .enumerate()
            {
                let port = CLUSTER.servers[server].port().unwrap();
                sandbox.sql(&format!("SELECT {call}('127.0.0.1', {port})"));
            }
        }
        sandbox.url = admin.replace("termbase@", &format!("{name}@"));
        let sandbox = with_eyes(sandbox);
        let before = sandbox.everything();
        if adds_servers_first {
            sandbox.ok("db distribute --shards 4");
        } else {
            sandbox
                .run(&CLUSTER.distribute())
                .says(1, "only a superuser");
            sandbox.ok(&format!("{} --database-url {admin}", CLUSTER.distribute()));
        }
        assert_laid_out(&sandbox);
        assert_eq!(sandbox.everything(), before);
        sandbox.ok("verdict accept 'optic nerve'");
        sandbox
            .run("refresh --force")
            .says(0, "published version 2");
        sandbox.ok("db backup b.backup");
        sandbox.ok("db restore b.backup --replace");
    }
}
