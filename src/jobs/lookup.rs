//! Finds the corpus or version that someone named, or suggests the nearest.

use anyhow::{Result, anyhow, bail};
use chrono::{Local, NaiveDate};
use rayon::prelude::*;

use super::Usage;
use crate::store::{Corpus, Store, Version, VersionName};

/// Comparing takes time in proportion to both lengths, and no name that one mistypes is longer.
const COMPARED_CHARS: usize = 100;

/// The named corpus, or else the only one.
pub(crate) async fn corpus(store: &mut Store, name: Option<&str>) -> Result<Corpus> {
    let mut all = corpora(store).await?;
    let names: Vec<String> = all.iter().map(|corpus| corpus.name.clone()).collect();
    match name {
        None if all.len() == 1 => Ok(all.remove(0)),
        None => bail!(Usage(format!(
            "there are several corpora; choose one with --corpus: {}",
            names.join(", ")
        ))),
        Some(name) => (all.into_iter().find(|corpus| corpus.name == name))
            .ok_or_else(|| anyhow!("there is no corpus \"{name}\"{}", suggestion(name, &names))),
    }
}

/// Every corpus; there must be one.
pub(crate) async fn corpora(store: &mut Store) -> Result<Vec<Corpus>> {
    let all = store.corpora().await?;
    if all.is_empty() {
        bail!(
            "there is no corpus in {}; create one with `termbase run PATH` or `termbase import FILE`",
            store.name()
        );
    }
    Ok(all)
}

/// The version with this number or label, the last one by this date, or else the latest.
pub(crate) async fn version(
    store: &mut Store,
    corpus: &Corpus,
    wanted: Option<&str>,
) -> Result<Version> {
    let number = match wanted {
        Some(wanted) => pick(&store.version_names(corpus).await?, wanted.trim())?,
        None => None,
    };
    store.version(corpus, number).await?.ok_or_else(|| {
        anyhow!(
            "the corpus \"{}\" has no version yet; make one with `termbase refresh`",
            corpus.name
        )
    })
}

/// `None` when there are no versions at all.
fn pick(versions: &[VersionName], wanted: &str) -> Result<Option<i32>> {
    let (Some(first), Some(latest)) = (versions.first(), versions.last()) else {
        return Ok(None);
    };
    let day = |version: &VersionName| version.created_at.with_timezone(&Local).date_naive();
    if let Ok(number) = wanted.parse::<i64>() {
        return kept(versions, number).map(Some);
    }
    if let Ok(date) = wanted.parse::<NaiveDate>() {
        return match versions.iter().rfind(|version| day(version) <= date) {
            Some(version) => kept(versions, version.number.into()).map(Some),
            None => bail!(
                "there is no version as old as {date}; the first is version {}, of {}",
                first.number,
                day(first)
            ),
        };
    }
    if let Some(version) = versions.iter().find(|v| v.label.as_deref() == Some(wanted)) {
        return Ok(Some(version.number));
    }
    let labels: Vec<String> = versions.iter().filter_map(|v| v.label.clone()).collect();
    bail!(
        "there is no version \"{wanted}\": give a number (the latest is {}), a label, or a date \
         as YYYY-MM-DD{}",
        latest.number,
        suggestion(wanted, &labels)
    )
}

fn kept(versions: &[VersionName], number: i64) -> Result<i32> {
    let state = match versions
        .iter()
        .find(|version| i64::from(version.number) == number)
    {
        Some(version) if version.has_scores => return Ok(version.number),
        Some(_) => format!("version {number} has expired"),
        None => format!("there is no version {number}"),
    };
    let kept = versions
        .iter()
        .filter(|version| version.has_scores)
        .map(|version| version.number);
    let before = kept.clone().rfind(|&other| i64::from(other) < number);
    let after = kept.clone().find(|&other| i64::from(other) > number);
    match (before, after) {
        (Some(before), Some(after)) => {
            bail!("{state}; the nearest are versions {before} and {after}")
        }
        _ => bail!(
            "{state}; the nearest is version {}",
            before.or(after).unwrap_or_default()
        ),
    }
}

pub(super) fn need_detail(version: &Version) -> Result<()> {
    if !version.has_detail {
        bail!(
            "version {0} has kept only its scores, which `termbase terms --version {0}` lists; \
             a label or --keep-detail keeps the rest of future versions",
            version.number
        );
    }
    Ok(())
}

/// `; did you mean "…"?`, or nothing when there are no names.
pub(crate) fn suggestion(typed: &str, names: &[String]) -> String {
    let fold = |name: &str| -> String {
        let start = name.chars().take(COMPARED_CHARS);
        start.flat_map(char::to_lowercase).collect()
    };
    let typed = fold(typed);
    let nearest = (names.par_iter())
        .map(|name| (strsim::osa_distance(&typed, &fold(name)), name))
        .min();
    nearest.map_or(String::new(), |(_, name)| {
        format!("; did you mean \"{name}\"?")
    })
}
