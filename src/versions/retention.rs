//! The retention policy for versions. It affects no score, so changing it publishes no version.

use chrono::{Datelike, Local};
use serde::{Deserialize, Serialize};
use termbase_extract::SettingOverrides;

use super::store::{self, VersionSummary};
use crate::corpus::{self, Corpus};
use crate::db::Database;
use crate::error::Result;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Retention {
    keep_versions: usize,
    keep_detail: usize,
    keep_monthly: bool,
}

impl Default for Retention {
    fn default() -> Self {
        Self {
            keep_versions: 30,
            keep_detail: 3,
            keep_monthly: true,
        }
    }
}

impl Retention {
    pub(crate) fn of(overrides: &SettingOverrides) -> serde_json::Result<Self> {
        Self::deserialize(overrides)
    }

    /// Returns the numbers of the versions to expire, each with whether its scores are kept.
    fn to_expire(&self, versions: &[VersionSummary]) -> Vec<(i32, bool)> {
        let month = |version: &VersionSummary| {
            let day = version.created_at.with_timezone(&Local);
            (day.year(), day.month())
        };
        let mut to_expire = Vec::new();
        let mut later_month = None;
        for (age, version) in versions.iter().rev().enumerate() {
            let ends_month = later_month.replace(month(version)) != Some(month(version));
            let keep_detail = age < self.keep_detail;
            let keep_scores =
                keep_detail || age < self.keep_versions || self.keep_monthly && ends_month;
            let has_more = version.has_detail && !keep_detail || version.has_scores && !keep_scores;
            if has_more && version.label.is_none() {
                to_expire.push((version.number, keep_scores));
            }
        }
        to_expire
    }
}

/// Applies the corpus's retention policy, and returns whether anything has expired. The caller holds
/// the refresh lock.
pub(crate) async fn expire_old(db: &mut Database, corpus: &Corpus) -> Result<bool> {
    let retention = Retention::of(&corpus::overrides(db, corpus).await?)?;
    let to_expire = retention.to_expire(&store::summaries(db, corpus).await?);
    for &(number, keep_scores) in &to_expire {
        store::expire(db, corpus, number, keep_scores).await?;
    }
    Ok(!to_expire.is_empty())
}

#[cfg(test)]
mod tests {
    use chrono::{Days, TimeZone};

    use super::*;

    #[test]
    fn a_year_of_nights_leaves_thirty_versions_each_months_last_and_the_pinned() {
        let first = Local.with_ymd_and_hms(2025, 1, 1, 12, 0, 0).unwrap();
        let mut versions: Vec<VersionSummary> = Vec::new();
        for number in 1..=365 {
            versions.push(VersionSummary {
                number,
                label: (number == 100).then(|| "pinned".into()),
                created_at: (first + Days::new(number as u64 - 1)).into(),
                has_scores: true,
                has_detail: true,
            });
            for (number, keep_scores) in Retention::default().to_expire(&versions) {
                let version = &mut versions[number as usize - 1];
                (version.has_detail, version.has_scores) = (false, keep_scores);
            }
        }
        let with = |has: fn(&&VersionSummary) -> bool| {
            Vec::from_iter(versions.iter().filter(has).map(|v| v.number))
        };
        assert_eq!(with(|version| version.has_detail), [100, 363, 364, 365]);
        let older = [31, 59, 90, 100, 120, 151, 181, 212, 243, 273, 304, 334];
        assert_eq!(
            with(|version| version.has_scores),
            Vec::from_iter(older.into_iter().chain(336..=365))
        );
    }
}
