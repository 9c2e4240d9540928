//! Gives reviewers credentials for the review page, and signs their browsers in.
//!
//! Secrets and cookies are 128 random bits, which nobody can search through, so one fast hash is all
//! that they need before they are stored.

use anyhow::{Result, anyhow, bail, ensure};

use super::lookup::suggestion;
use crate::store::Store;

pub(crate) const SIGN_IN_DAYS: i32 = 30;

pub(crate) fn new_secret() -> Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| anyhow!("{error}"))?;
    Ok(random.map(|byte| format!("{byte:02x}")).concat())
}

fn digest(secret: &str) -> [u8; 32] {
    blake3::hash(secret.trim().as_bytes()).into()
}

/// Returns the secret, which is kept nowhere.
pub(crate) async fn add(store: &mut Store, reviewer: &str) -> Result<String> {
    let secret = new_secret()?;
    ensure!(
        store.add_credential(reviewer, &digest(&secret)).await?,
        "\"{reviewer}\" has a credential; to replace it, run `termbase credentials revoke` first"
    );
    Ok(secret)
}

pub(crate) async fn revoke(store: &mut Store, reviewer: &str) -> Result<()> {
    if !store.revoke_credential(reviewer).await? {
        let near = suggestion(reviewer, &store.reviewers_with_credentials().await?);
        bail!("\"{reviewer}\" has no credential{near}");
    }
    Ok(())
}

/// The browser's cookie, if the secret is the reviewer's.
pub(crate) async fn sign_in(
    store: &mut Store,
    reviewer: &str,
    secret: &str,
) -> Result<Option<String>> {
    let cookie = new_secret()?;
    let (secret, stored) = (digest(secret), digest(&cookie));
    let is_right = store.add_sign_in(reviewer, &secret, &stored, SIGN_IN_DAYS);
    Ok(is_right.await?.then_some(cookie))
}

/// Whose is the first of a browser's cookies that this database knows.
pub(crate) async fn reviewer(store: &mut Store, cookies: &[String]) -> Result<Option<String>> {
    for cookie in cookies {
        if let Some(reviewer) = store.signed_in_reviewer(&digest(cookie)).await? {
            return Ok(Some(reviewer));
        }
    }
    Ok(None)
}

pub(crate) async fn sign_out(store: &mut Store, cookies: &[String]) -> Result<()> {
    for cookie in cookies {
        store.end_sign_in(&digest(cookie)).await?;
    }
    Ok(())
}
