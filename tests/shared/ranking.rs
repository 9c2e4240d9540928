//! The preset `tuned` on the corpora that its weights were fitted to.

use crate::shared;
use crate::support::Sandbox;

#[test]
fn the_score_reaches_its_targets_on_acter_and_beats_the_papers_measures() {
    for (corpus, target) in [("corp", 0.22), ("equi", 0.31), ("wind", 0.36)] {
        let (sandbox, folder) = (Sandbox::new(), shared(&format!("data/gold/acter-{corpus}")));
        sandbox.ok(&format!("run '{folder}/text'"));
        let figures = sandbox.list(
            &format!("evaluate --gold '{folder}/terms.txt'"),
            "ranking measure value",
        );
        let [score, nc] = ["score", "nc"].map(|ranking| {
            let name = format!("{ranking}|average_precision|");
            let value = figures.iter().find_map(|row| row.strip_prefix(&name));
            value.unwrap().parse::<f64>().unwrap()
        });
        assert!(score > target && score > 1.3 * nc, "{corpus}: {score} {nc}");
    }
}
