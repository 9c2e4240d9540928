//! Records experts' verdicts.

use anyhow::{Result, bail};

use super::{Progress, find, submission};
use crate::store::{Corpus, Listing, NewVerdict, Store};

/// Records a verdict on every term or, if one is unknown, on none. Lists how each term now stands.
pub(crate) async fn judge(
    store: &mut Store,
    corpus: &Corpus,
    typed: &[String],
    verdict: &NewVerdict,
    progress: &dyn Progress,
) -> Result<Listing> {
    let terms = match find::terms(store, corpus, typed).await {
        Ok(terms) => terms,
        Err(error) => bail!("{error}\nno verdict was recorded"),
    };
    if verdict.verdict.is_none() {
        let reviewer = &verdict.reviewer;
        for term in submission::unjudged(store, corpus, reviewer, &terms).await? {
            let term = &term.term;
            progress.warn(&format!(
                "\"{reviewer}\" has no verdict on \"{term}\" to withdraw"
            ));
        }
    }
    store.add_verdicts(corpus, &terms, verdict).await?;
    Ok(store.list_verdicts_on(corpus, &terms).await?)
}

/// The verdicts ever given on some terms, or on all when none is named.
pub(crate) async fn history(
    store: &mut Store,
    corpus: &Corpus,
    typed: &[String],
) -> Result<Listing> {
    let terms = find::terms(store, corpus, typed).await?;
    Ok(store.list_verdict_history(corpus, &terms).await?)
}
