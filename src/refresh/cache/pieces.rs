//! Saves and loads one kind of pieces.

use std::sync::OnceLock;

use futures_util::{TryStreamExt, stream};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use termbase_text::id_from_hash;

use crate::background;
use crate::corpus::Corpus;
use crate::db::{Database, DbError, DbResult};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::refresh::store::cache::{self as store, Piece};

const LIST_ID: i64 = 0;
/// A faster level makes much larger pieces, and a slower one hardly smaller ones.
const ZSTD_LEVEL: i32 = 1;
/// A piece can take megabytes, so few are in memory together.
const PIECES_AT_ONCE: usize = 16;

/// A piece's id, and the number by which its owner knows it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub owner: i64,
    id: i64,
}

#[derive(Serialize, Deserialize)]
struct List {
    /// A hash of the entries and of what they were made from.
    seal: [u8; 32],
    entries: Vec<Entry>,
}

pub(super) struct Pieces<'a> {
    corpus: &'a Corpus,
    kind: &'static str,
    made_from: [u8; 32],
}

impl<'a> Pieces<'a> {
    /// `inputs` are all that the pieces depend on, apart from the program.
    pub(super) fn new(
        corpus: &'a Corpus,
        kind: &'static str,
        inputs: &impl Serialize,
    ) -> Result<Self> {
        let made_from = blake3::hash(&serde_json::to_vec(&(this_build(), inputs))?).into();
        Ok(Self {
            corpus,
            kind,
            made_from,
        })
    }

    fn seal(&self, entries: &[Entry]) -> [u8; 32] {
        let numbers = entries.iter().flat_map(|it| [it.owner, it.id]);
        let bytes = Vec::from_iter(numbers.flat_map(i64::to_le_bytes));
        blake3::keyed_hash(&self.made_from, &bytes).into()
    }

    /// Returns no entries unless they were made from the same inputs.
    pub(super) async fn list(&self, db: &mut Database) -> Result<Vec<Entry>> {
        let found: Vec<_> =
            (store::pieces(db, self.corpus.id, self.kind, &[LIST_ID]).try_collect()).await?;
        let list = found
            .first()
            .and_then(|it| serde_json::from_slice::<List>(&it.data).ok());
        let list = list.filter(|list| list.seal == self.seal(&list.entries));
        Ok(list.map_or(Vec::new(), |list| list.entries))
    }

    /// Passes the pieces to `add`, a batch at a time and in any order. Returns `None` unless all are whole.
    pub(super) async fn load<S: Send + 'static>(
        &self,
        db: &mut Database,
        entries: &[Entry],
        state: S,
        add: fn(&mut S, &[Vec<u8>]) -> Result<()>,
    ) -> Result<Option<S>> {
        let ids = Vec::from_iter(entries.iter().map(|it| it.id));
        let add_whole = move |(state, count): &mut (S, usize), batch: &[Piece]| {
            let whole: Vec<_> = batch.par_iter().filter_map(unpack).collect();
            *count += whole.len();
            add(state, &whole)
        };
        let pieces = store::pieces(db, self.corpus.id, self.kind, &ids);
        let (state, count) =
            background::fold::<_, _, Error>(pieces, PIECES_AT_ONCE, (state, 0), add_whole).await?;
        Ok((count == ids.len()).then_some(state))
    }

    /// Leaves the `kept` pieces, and a new one for each of `owners`. `pack` gets its index there.
    /// A failure is only a warning.
    pub(super) async fn save(
        &self,
        db: &mut Database,
        kept: Vec<Entry>,
        owners: Vec<i64>,
        pack: impl Fn(usize) -> DbResult<Vec<u8>> + Send + Sync + 'static,
        progress: &dyn Progress,
    ) {
        let (corpus, kind) = (self.corpus, self.kind);
        let save = async {
            let mut entries = kept;
            let ids = Vec::from_iter(entries.iter().map(|it| it.id));
            store::delete_except(db, corpus, kind, &ids).await?;
            let new =
                background::produce(owners.len(), PIECES_AT_ONCE, move |at| compress(&pack(at)?));
            let mut owners = owners.into_iter();
            let note = |&Piece { id, .. }: &Piece| {
                entries.extend(owners.next().map(|owner| Entry { owner, id }))
            };
            store::add(db, corpus, kind, new.inspect_ok(note)).await?;
            let seal = self.seal(&entries);
            let data = serde_json::to_vec(&List { seal, entries });
            let data = data.map_err(|error| DbError::Encode(error.to_string()))?;
            store::add(
                db,
                corpus,
                kind,
                stream::iter([Ok(Piece { id: LIST_ID, data })]),
            )
            .await
        };
        if let Err(error) = save.await {
            progress.warn(&format!(
                "{}: the cache was not saved, so the next refresh will take longer: {error}",
                corpus.name
            ));
        }
    }
}

fn id_of(data: &[u8]) -> i64 {
    id_from_hash(blake3::hash(data).as_bytes())
}

fn compress(bytes: &[u8]) -> DbResult<Piece> {
    let data = zstd::bulk::compress(bytes, ZSTD_LEVEL)?;
    let id = id_of(&data);
    Ok(Piece { id, data })
}

fn unpack(Piece { id, data }: &Piece) -> Option<Vec<u8>> {
    if id_of(data) != *id {
        return None;
    }
    let size = zstd::zstd_safe::get_frame_content_size(data).ok()??;
    zstd::bulk::decompress(data, size as usize).ok()
}

/// Tells this build of the program from any other, which might count or pack differently. If its
/// file cannot be found, no other process shares its cache.
fn this_build() -> &'static str {
    static BUILD: OnceLock<String> = OnceLock::new();
    BUILD.get_or_init(|| {
        let file = std::env::current_exe().and_then(std::fs::metadata);
        match file.and_then(|file| Ok((file.len(), file.modified()?))) {
            Ok(file) => format!("{} {file:?}", env!("CARGO_PKG_VERSION")),
            Err(_) => format!("{:?}", std::time::SystemTime::now()),
        }
    })
}
