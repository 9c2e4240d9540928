//! Stores a thesaurus's labels in blocks, with a line for each label.
//!
//! A line has the concept, the label as written, its key and its nodes, with tabs between them. No
//! label holds a control character. The key is left empty if it is the label in small letters.

use std::ops::Range;

use futures_util::TryStreamExt;
use postgres_types::Type;
use sqlx::PgConnection;
use termbase_text::thesaurus::Label;

use crate::db::{CopyTable, DbError, DbResult};

/// The most labels in a block. One label is fetched with all the others of its block.
pub(super) const BLOCK_LABELS: usize = 32;

const TABLE: CopyTable<3> = CopyTable {
    name: "label_block",
    columns: [
        ("thesaurus_id", Type::INT8),
        ("number", Type::INT4),
        ("labels", Type::TEXT),
    ],
};

/// Where a label is stored: its block and its line, in one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position(pub u32);

impl Position {
    pub(super) fn new(block: i32, line: usize) -> Self {
        Self(block as u32 * BLOCK_LABELS as u32 + line as u32)
    }

    pub(super) fn block(self) -> i32 {
        (self.0 / BLOCK_LABELS as u32) as i32
    }
}

/// Stores `labels` in blocks that are numbered from `first`. Returns the next free number.
pub(super) async fn write(
    connection: &mut PgConnection,
    thesaurus_id: i64,
    first: i32,
    labels: &[Label],
) -> DbResult<i32> {
    let (mut next, mut text) = (first, String::new());
    let copy = TABLE.copy(connection, labels.chunks(BLOCK_LABELS), |block, row| {
        if next == Position(u32::MAX).block() {
            return Err(DbError::Encode("the thesaurus has too many labels".into()));
        }
        text.clear();
        block.iter().for_each(|label| push_line(&mut text, label));
        next += 1;
        row.write([&thesaurus_id, &(next - 1), &text])
    });
    copy.await?;
    Ok(next)
}

/// Returns the labels of a range of blocks, in their order.
pub(super) async fn read_range(
    connection: &mut PgConnection,
    thesaurus_id: i64,
    blocks: Range<i32>,
) -> DbResult<Vec<Label>> {
    let blocks = sqlx::query_scalar!(
        "SELECT labels FROM termbase_data.label_block
         WHERE thesaurus_id = $1 AND number >= $2 AND number < $3 ORDER BY number",
        thesaurus_id,
        blocks.start,
        blocks.end
    );
    let (mut blocks, mut labels) = (blocks.fetch(connection), Vec::new());
    while let Some(block) = blocks.try_next().await? {
        for line in block.lines() {
            labels.push(parse_line(line)?);
        }
    }
    Ok(labels)
}

/// Reads the blocks of some sorted positions. Returns those of their labels whose position and
/// concept pass `is_wanted`, in any order.
pub(super) async fn read_around(
    connection: &mut PgConnection,
    thesaurus_id: i64,
    positions: &[Position],
    is_wanted: impl Fn(Position, &str) -> bool,
) -> DbResult<Vec<Label>> {
    let mut numbers = Vec::from_iter(positions.iter().map(|it| it.block()));
    numbers.dedup();
    let blocks = sqlx::query!(
        "SELECT number, labels FROM termbase_data.label_block
         WHERE thesaurus_id = $1 AND number = ANY($2)",
        thesaurus_id,
        &numbers
    );
    let (mut blocks, mut labels) = (blocks.fetch(connection), Vec::new());
    while let Some(block) = blocks.try_next().await? {
        for (at, line) in block.labels.lines().enumerate() {
            let concept = line.split('\t').next().unwrap_or_default();
            if is_wanted(Position::new(block.number, at), concept) {
                labels.push(parse_line(line)?);
            }
        }
    }
    Ok(labels)
}

fn push_line(block: &mut String, label: &Label) {
    let lower = label.written.bytes().map(|it| it.to_ascii_lowercase());
    let key = if lower.eq(label.key.bytes()) {
        ""
    } else {
        &label.key
    };
    block.extend([&label.concept, "\t", &label.written, "\t", key]);
    for &node in &label.nodes {
        block.extend(["\t", itoa::Buffer::new().format(node)]);
    }
    block.push('\n');
}

fn parse_line(line: &str) -> DbResult<Label> {
    let mut fields = line.split('\t');
    let parse = || {
        let (concept, written, key) = (fields.next()?, fields.next()?, fields.next()?);
        Some(Label {
            key: match key {
                "" => written.to_ascii_lowercase(),
                key => key.into(),
            },
            written: written.into(),
            concept: concept.into(),
            nodes: fields.map(|it| it.parse().ok()).collect::<Option<_>>()?,
        })
    };
    parse().ok_or_else(|| DbError::Damaged("a thesaurus".into()))
}

#[test]
fn a_label_survives_its_line_and_a_damaged_line_is_an_error() {
    for (key, written, concept, nodes) in [
        ("optic nerve", "Optic Nerve", "A08.800", vec![7, u32::MAX]),
        ("acute leukemia", "Leukemia, Acute", "C1", vec![0]),
        ("ödem", "Ödem", "", vec![]),
    ] {
        let label = Label {
            key: key.into(),
            written: written.into(),
            concept: concept.into(),
            nodes,
        };
        let mut block = String::new();
        push_line(&mut block, &label);
        let lines = block.lines().map(|it| parse_line(it).unwrap());
        assert_eq!(Vec::from_iter(lines), [label]);
    }
    assert!(parse_line("C1\tScar").is_err() && parse_line("C1\tScar\t\tx").is_err());
}
