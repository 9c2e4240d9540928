//! Work on other threads, while the connection to the database goes on reading or writing.

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use rayon::prelude::*;
use tokio::sync::mpsc::channel;
use tokio::task::{JoinError, spawn_blocking};

/// Passes the items to `work` a batch at a time, and returns its final state.
pub(crate) async fn fold<T, S, E>(
    items: impl Stream<Item = Result<T, impl Into<E>>>,
    batch_size: usize,
    mut state: S,
    mut work: impl FnMut(&mut S, &[T]) -> Result<(), E> + Send + 'static,
) -> Result<S, E>
where
    T: Send + 'static,
    S: Send + 'static,
    E: From<JoinError> + Send + 'static,
{
    let (sender, mut receiver) = channel::<Vec<T>>(2);
    let worker = spawn_blocking(move || {
        while let Some(batch) = receiver.blocking_recv() {
            work(&mut state, &batch)?;
        }
        Ok(state)
    });
    let mut batches = std::pin::pin!(items.try_chunks(batch_size));
    while let Some(batch) = batches.next().await {
        if sender
            .send(batch.map_err(|error| error.1.into())?)
            .await
            .is_err()
        {
            break;
        }
    }
    drop(sender);
    worker.await?
}

/// Yields `make` of each number below `count`, in order. It makes about `ahead` of them in advance,
/// in parallel.
pub(crate) fn produce<T, E>(
    count: usize,
    ahead: usize,
    make: impl Fn(usize) -> Result<T, E> + Send + Sync + 'static,
) -> impl Stream<Item = Result<T, E>>
where
    T: Send + 'static,
    E: From<JoinError> + Send + 'static,
{
    let (sender, receiver) = channel(ahead);
    let worker = spawn_blocking(move || {
        for first in (0..count).step_by(ahead) {
            let numbers = (first..count.min(first + ahead)).into_par_iter();
            let made: Vec<_> = numbers.map(&make).collect();
            if made.into_iter().any(|it| sender.blocking_send(it).is_err()) {
                return;
            }
        }
    });
    let made = stream::unfold(receiver, async |mut it| Some((it.recv().await?, it)));
    // A worker that has panicked must not look like one that has finished.
    let failure = stream::once(worker).filter_map(async |ended| Some(Err(ended.err()?.into())));
    made.chain(failure)
}
