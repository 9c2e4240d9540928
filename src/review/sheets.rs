//! Review by spreadsheet: exports the terms to judge, and imports the verdicts.

use chrono::{DateTime, Local, TimeDelta, Utc};
use foldhash::HashMap;
use termbase_formats::excerpt;
use termbase_formats::exchange::review_sheet::{Answer, AnswerKind, LocatedAnswer, Question};
use termbase_text::TermId;

use super::pool::QueueFilter;
use super::queue::{self, NextTerm};
use super::store::{self, LatestVerdict, NewTermVerdict, NewVerdict};
use crate::corpus::Corpus;
use crate::db::Database;
use crate::error::Result;
use crate::terms::{self, Verdict};
use crate::versions::{self, Version};

/// Returns the next terms of the queue, and the server's time, with which the sheet is stamped.
pub(crate) async fn sheet_questions(
    db: &mut Database,
    corpus: &Corpus,
    reviewer: Option<&str>,
    limit: usize,
) -> Result<(Vec<Question>, DateTime<Utc>)> {
    let now = store::now(db).await?;
    let filter = QueueFilter {
        scope: reviewer.into(),
        among: None,
    };
    let choose = async |db: &mut Database, latest: &Version| {
        queue::next_terms(db, corpus, latest, &Default::default(), filter, limit).await
    };
    let (_, next) = versions::with_latest_version(db, corpus, choose).await?;
    let ids: Vec<TermId> = next.iter().map(|it| it.term.term_id).collect();
    let mut examples = HashMap::from_iter(terms::sentences(db, corpus, &ids, 1).await?);
    let questions = next.into_iter().map(|NextTerm { term, .. }| Question {
        example: examples
            .remove(&term.term_id)
            .map(|it| it.text)
            .unwrap_or_default(),
        term: term.term.clone(),
        score: term.score,
        c_value: term.c_value,
        nc_value: term.nc_value,
        frequency: term.frequency,
    });
    Ok((questions.collect(), now))
}

pub(crate) struct SheetImportRequest<'a> {
    /// The reviewer of every row, overriding the sheet's own column.
    pub reviewer: Option<&'a str>,
    /// The reviewer of the rows that name none.
    pub default_reviewer: &'a str,
    /// The file's modification time, which is used for rows that have no time.
    pub saved_at: Option<DateTime<Utc>>,
    pub force: bool,
    pub dry_run: bool,
}

#[derive(Default)]
pub(crate) struct SheetImportReport {
    pub verdicts: Vec<NewTermVerdict>,
    pub unchanged: usize,
    /// A message for each skipped row, with its location and the reason, in file order.
    pub skipped: Vec<String>,
}

enum RowOutcome {
    New(Box<NewTermVerdict>),
    Unchanged,
    Skipped(String),
}

/// Records a sheet's verdicts, skipping rows that are invalid, contradictory or out of date.
pub(crate) async fn import_sheet(
    db: &mut Database,
    corpus: &Corpus,
    rows: &[LocatedAnswer],
    request: &SheetImportRequest<'_>,
) -> Result<SheetImportReport> {
    let typed = rows
        .iter()
        .map(|(_, answer)| answer.as_ref().map_or("", |it| it.term.as_str()));
    let matched = terms::find_each_as_written(db, corpus, &Vec::from_iter(typed)).await?;
    let latest_verdicts = store::latest_verdicts(db, corpus).await?;
    let latest_verdicts: HashMap<_, _> = latest_verdicts
        .iter()
        .map(|it| ((it.term_id, it.reviewer.as_str()), it))
        .collect();

    // Rows dated in the future are skipped, since they would make every later sheet look stale.
    let future = store::now(db).await? + TimeDelta::minutes(5);
    let mut outcomes = Vec::new();
    let mut same_term: HashMap<(TermId, &str), Vec<(usize, AnswerKind)>> = HashMap::default();
    for (at, ((_, answer), matched)) in rows.iter().zip(matched).enumerate() {
        outcomes.push(match (answer, matched) {
            (Err(reason), _) => RowOutcome::Skipped(reason.clone()),
            (Ok(answer), _) if answer.time > Some(future) => {
                RowOutcome::Skipped("its time lies in the future".into())
            }
            (Ok(answer), None) => RowOutcome::Skipped(format!(
                "\"{}\" has no term \"{}\"",
                corpus.name,
                excerpt(&answer.term)
            )),
            (Ok(answer), Some(term)) => {
                let reviewer = request
                    .reviewer
                    .or(answer.reviewer.as_deref())
                    .unwrap_or(request.default_reviewer);
                let key = (term.id, reviewer);
                same_term.entry(key).or_default().push((at, answer.choice));
                let row = NewTermVerdict {
                    term,
                    verdict: verdict(answer, reviewer),
                    decided_at: None,
                    sheet_made_at: answer.time.or(request.saved_at),
                };
                row_outcome(row, latest_verdicts.get(&key).copied(), request.force)
            }
        });
    }
    for same in same_term.values().filter(|same| same.len() > 1) {
        let differing = same.iter().find(|(_, choice)| *choice != same[0].1);
        for &(at, choice) in same {
            if let Some(&(differing, _)) = differing {
                let other = if choice == same[0].1 {
                    differing
                } else {
                    same[0].0
                };
                outcomes[at] = RowOutcome::Skipped(format!(
                    "{} gives the same term another verdict; keep one",
                    rows[other].0
                ));
            } else if at != same[0].0 {
                outcomes[at] = RowOutcome::Unchanged;
            }
        }
    }

    let mut report = SheetImportReport::default();
    for (outcome, (location, _)) in outcomes.into_iter().zip(rows) {
        match outcome {
            RowOutcome::New(row) => report.verdicts.push(*row),
            RowOutcome::Unchanged => report.unchanged += 1,
            RowOutcome::Skipped(reason) => report.skipped.push(format!("{location}: {reason}")),
        }
    }
    if !request.dry_run {
        store::add_term_verdicts(db, corpus, &report.verdicts, None).await?;
    }
    Ok(report)
}

fn verdict(answer: &Answer, reviewer: &str) -> NewVerdict {
    NewVerdict {
        verdict: match answer.choice {
            AnswerKind::Accept => Some(Verdict::Accepted),
            AnswerKind::Reject => Some(Verdict::Rejected),
            AnswerKind::Unsure => Some(Verdict::Unsure),
            AnswerKind::Clear => None,
        },
        reviewer: reviewer.into(),
        note: answer.note.clone(),
        is_final: None,
    }
}

/// Decides what to do with a row, given the same reviewer's `last` verdict on the term.
fn row_outcome(row: NewTermVerdict, last: Option<&LatestVerdict>, force: bool) -> RowOutcome {
    let new = &row.verdict;
    let is_same = new.verdict == last.and_then(|last| last.verdict);
    if is_same
        && (new.note.is_none()
            || new.verdict.is_none()
            || last.is_some_and(|last| last.note == new.note))
    {
        return RowOutcome::Unchanged;
    }
    if let Some(last) = last {
        let since = last.sheet_made_at.unwrap_or(last.decided_at);
        if !force && row.sheet_made_at.is_some_and(|made| made < since) {
            return RowOutcome::Skipped(format!(
                "it is older than {}'s latest verdict on \"{}\" ({}, {}); --force applies it",
                last.reviewer,
                row.term.term,
                last.verdict.map_or("withdrawn", Verdict::name),
                last.decided_at.with_timezone(&Local).format("%F %R")
            ));
        }
    }
    RowOutcome::New(Box::new(row))
}
