//! Records experts' verdicts.

use anyhow::{Result, bail};
use foldhash::HashSet;

use super::lookup;
use crate::store::{Corpus, Listing, NewVerdict, Store};
use crate::text::normalise_term;

/// Records a verdict on every term or, if one is unknown, on none. Lists how each term now stands.
pub(crate) async fn judge(
    store: &mut Store,
    corpus: &Corpus,
    typed: &[String],
    verdict: &NewVerdict,
) -> Result<Listing> {
    let terms = match known_terms(store, corpus, typed).await {
        Ok(terms) => terms,
        Err(error) => bail!("{error}\nno verdict was recorded"),
    };
    store.add_verdicts(corpus, &terms, verdict).await?;
    Ok(store.list_verdicts_on(corpus, &terms).await?)
}

/// The verdicts ever given on some terms, or on all when none is named.
pub(crate) async fn history(
    store: &mut Store,
    corpus: &Corpus,
    typed: &[String],
) -> Result<Listing> {
    let terms = known_terms(store, corpus, typed).await?;
    Ok(store.list_verdict_history(corpus, &terms).await?)
}

/// The typed terms as they are stored, each once.
pub(super) async fn known_terms(
    store: &mut Store,
    corpus: &Corpus,
    typed: &[String],
) -> Result<Vec<String>> {
    let mut distinct = HashSet::default();
    let normalised = typed.iter().map(|term| normalise_term(term));
    let terms: Vec<String> = normalised
        .filter(|term| distinct.insert(term.clone()))
        .collect();
    let known = HashSet::from_iter(store.known_terms(corpus, &terms).await?);
    let unknown: Vec<&String> = terms.iter().filter(|&term| !known.contains(term)).collect();
    if !unknown.is_empty() {
        return Err(lookup::unknown_terms(store, corpus, &unknown).await?);
    }
    Ok(terms)
}
