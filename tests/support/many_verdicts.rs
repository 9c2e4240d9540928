//! A corpus with any number of verdicts, and what people ask of it. The benchmarks use it too.

use std::fs;
use std::path::Path;

pub const LISTINGS: [&str; 24] = [
    "terms",
    "terms --all --verdict any",
    "queue",
    "queue --reviewer b",
    "queue --reviewer b --judged-by-others",
    "variants",
    "variants rules",
    "verdict list",
    "verdict history",
    "verdict disputed",
    "verdict agreement",
    "entries",
    "entries history",
    "entries suggest",
    "stop-list suggest",
    "evaluate",
    "diff",
    "corpora",
    "documents",
    "sources",
    "versions",
    "runs",
    "status",
    "thesaurus list",
];

/// Joins that librarians write, besides the cookbook's.
const JOINS: [&str; 3] = [
    "SELECT e.term, r.reviewer FROM termbase.entries e JOIN termbase.reviewer_verdicts r USING (corpus, term_id) WHERE corpus = 'sample'",
    "SELECT v.term, r.reviewer FROM termbase.verdicts v JOIN termbase.reviewer_verdicts r USING (corpus, term) WHERE corpus = 'sample'",
    "SELECT r.term, t.rank FROM termbase.reviewer_verdicts r LEFT JOIN termbase.terms t USING (corpus, term_id) WHERE corpus = 'sample'",
];

/// The cookbook's queries and some more, all on the corpus `sample`.
pub fn queries() -> impl Iterator<Item = &'static str> {
    let blocks = include_str!("../../docs/cookbook.md").split("```sql\n");
    let cookbook = blocks.skip(1).filter_map(|block| block.split("```").next());
    cookbook.chain(JOINS)
}

/// Another made-up term for each number.
pub fn term(n: usize) -> String {
    let word = |n: usize| {
        let digits = n.to_string().into_bytes().into_iter();
        String::from_iter(digits.map(|digit| char::from(digit - b'0' + b'a')))
    };
    format!("x{} y{}", word(n / 100), word(n % 100))
}

/// Writes `0.pos` to `9.pos`, each with a tenth of the terms.
pub fn write_corpus(folder: &Path, terms: usize) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let sentences = |n| {
        let tagged = term(n).replace(' ', "/NN ");
        format!("{tagged}/NN means/VBZ a/DT thing/NN that/WDT is/VBZ made/VBN up/RP ./.\n")
            .repeat(3)
    };
    for file in 0..10 {
        let text = String::from_iter((file..terms).step_by(10).map(sentences));
        fs::write(folder.join(format!("{file}.pos")), text)?;
    }
    Ok(())
}

/// SQL that gives as many verdicts as there are terms and, unlike the commands, tells the planner
/// nothing. `a` judges four terms in five, and `b` a quarter of those, half of them otherwise.
pub fn judge(corpus: &str, terms: usize) -> String {
    format!(
        "WITH term AS (
             SELECT term, row_number() OVER (ORDER BY term_id) AS n FROM termbase.terms
             WHERE corpus = '{corpus}' AND term ~ '^x[a-j]+ y[a-j]+$'
         ), given AS (
             SELECT term, CASE n % 2 WHEN 0 THEN 'accepted' ELSE 'rejected' END AS verdict, 'a' AS reviewer
             FROM term WHERE n <= {terms} * 4 / 5
             UNION ALL
             SELECT term, 'accepted', 'b' FROM term WHERE n <= {terms} / 5
         ), lists AS MATERIALIZED (
             SELECT array_agg(term) AS terms, array_agg(verdict) AS verdicts, array_agg(reviewer) AS reviewers
             FROM given
         )
         SELECT termbase_data.add_verdicts(termbase_data.corpus_id('{corpus}'), terms, terms, verdicts, reviewers, NULL)
         FROM lists;
         DO $$ BEGIN
             ASSERT (SELECT count(*) FROM termbase.verdict_history WHERE corpus = '{corpus}') = {terms};
         END $$"
    )
}
