//! What only a distributed database does. It starts servers of its own from the system's
//! PostgreSQL, which must have Citus. Run it with `cargo test --test citus`.

mod backups;
mod distribute;
mod failures;
mod logins;
#[path = "../support/mod.rs"]
mod support;

use std::sync::LazyLock;

use support::citus::{Citus, assert_laid_out};
use support::{Sandbox, project};

/// For the tests that leave its servers running. The others always start their own.
static CLUSTER: LazyLock<Citus> = LazyLock::new(|| Citus::chosen().unwrap_or_else(Citus::start));

/// Gives every view some rows, in three corpora.
fn fill(sandbox: Sandbox) -> Sandbox {
    let sandbox = support::with_eyes(sandbox);
    sandbox.write("net.tsv", "nerve\tA.1\ncarcinoma\tA.2\n");
    sandbox.write("eyes/bad.pos", "Not tagged at all.");
    sandbox.write("eyes/gone.pos", "lid/NN margin/NN\n");
    sandbox.ok("thesaurus load net.tsv");
    sandbox.ok("verdict accept 'optic nerve' 'basal cell' --reviewer ann");
    sandbox.ok("verdict reject 'basal cell' --reviewer bob");
    sandbox.ok("entries set 'optic nerve' --definition 'The second cranial nerve.'");
    sandbox.ok("entries add 'cranial nerve II' --broader 'basal cell carcinoma'");
    sandbox.ok("entries merge 'optic nerve' 'cranial nerve II'");
    sandbox.run("refresh").says(3, "bad.pos");
    sandbox.ok("documents remove eyes/gone.pos");
    sandbox.ok(&format!(
        "run '{}'",
        project("tests/data/reports").display()
    ));
    sandbox.ok("variants merge 'optic nerve' 'lid margin' --corpus reports");
    sandbox.ok("verdict accept 'lid margin' --corpus reports");
    sandbox.ok("thesaurus load net.tsv --corpus reports");
    sandbox.write(
        "pumps/fr.po",
        "msgid \"\"\nmsgstr \"Language: fr\\n\"\n\n\
         msgid \"The heat pump is new.\"\nmsgstr \"La pompe à chaleur est neuve.\"\n",
    );
    sandbox.write(
        "pumps/a.csv",
        "title,abstract,year\nHeat pumps,The heat pump is old.,2020\n",
    );
    sandbox.ok("run pumps");
    sandbox.ok("equivalents 'heat pump' --to fr --reject chaleur --corpus pumps");
    sandbox.ok("refresh");
    sandbox
}

/// Every row of every view, and what the functions answer.
fn answers(sandbox: &Sandbox) -> Vec<String> {
    let mut all = sandbox.everything();
    for function in [
        "concordance('eyes', 'Optic Nerve')",
        "concordance('reports', 'lid margin', 3)",
        "search('reports', 'optik')",
        "lookup('eyes', 'optic nerves')",
        "diff('reports', 1, 2)",
        "version_as_of('eyes', current_date + 1)",
    ] {
        let rows = sandbox.sql(&format!("SELECT * FROM termbase.{function}"));
        assert_ne!(rows, [""; 0], "{function}");
        all.extend(rows);
    }
    all
}
