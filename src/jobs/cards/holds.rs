//! Who has been dealt each term, so that two reviewers do not do the same work.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use foldhash::HashMap;

/// A hold lapses after this long, unless it is renewed.
const HELD_FOR: Duration = Duration::from_secs(300);

/// The holder of each term of each corpus, and when they last asked for it.
#[derive(Default)]
pub(crate) struct Holds(Mutex<HashMap<(i64, i64), (String, Instant)>>);

impl Holds {
    /// Holds the first `most` of `terms` that nobody else holds, and returns them.
    pub(super) fn take(
        &self,
        corpus_id: i64,
        holder: &str,
        terms: impl IntoIterator<Item = i64>,
        most: usize,
        now: Instant,
    ) -> Vec<i64> {
        let mut held = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|_, (_, since)| now.duration_since(*since) < HELD_FOR);
        let is_free = |&term: &i64| held.get(&(corpus_id, term)).is_none_or(|by| by.0 == holder);
        let taken = Vec::from_iter(terms.into_iter().filter(is_free).take(most));
        held.extend((taken.iter()).map(|&term| ((corpus_id, term), (holder.to_owned(), now))));
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hold_lasts_for_as_long_as_it_is_renewed() {
        let (holds, start) = (Holds::default(), Instant::now());
        let take = |holder, terms: &[i64], minutes: u64| {
            let now = start + Duration::from_secs(60 * minutes);
            holds.take(1, holder, terms.iter().copied(), 2, now)
        };
        assert_eq!(take("retina", &[1, 2, 3, 4], 0), [1, 2]);
        assert_eq!(take("retina", &[1], 4), [1]);
        assert_eq!(take("cornea", &[1, 2, 3, 4], 6), [2, 3]);
        assert_eq!(take("retina", &[1, 2], 7), [1]);
        assert_eq!(holds.take(2, "cornea", [1], 1, start), [1]);
    }
}
