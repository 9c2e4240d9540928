//! Sorts strings into the groups that are one term each.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::extract::{Action, Candidate, Curation, Rule};
use crate::text::{fold_term, normalise_term};

/// A string that the text has, or that a verdict, a rule or an earlier version names.
pub(super) struct Member<'a> {
    pub string: Cow<'a, str>,
    pub written: String,
    /// Its place among the counted strings.
    pub counted: Option<usize>,
    pub frequency: u32,
    /// Whether it has given a term its id, and what that was last shown as.
    pub is_known: bool,
    pub last_label: Option<&'a str>,
    /// Whether a person merged it into another term, which then keeps its own label and id.
    pub was_merged_in: bool,
    /// Strings of one family have the same key, and stay together when they are merged.
    family: usize,
    pub group: usize,
}

pub(super) struct Groups<'a> {
    members: Vec<Member<'a>>,
    by_string: HashMap<Cow<'a, str>, usize>,
    /// The first member with each key. A family is numbered like its first member.
    by_key: HashMap<String, usize>,
    count: usize,
}

impl<'a> Groups<'a> {
    /// `spell` gives a string's key and its natural spelling.
    pub(super) fn new(
        strings: &'a [Candidate],
        spell: impl Fn(&Candidate) -> (String, String) + Sync,
        curation: &'a Curation,
    ) -> Self {
        let mut groups = Self {
            members: Vec::with_capacity(strings.len()),
            by_string: HashMap::default(),
            by_key: HashMap::default(),
            count: 0,
        };
        groups.by_string.reserve(strings.len());
        groups.by_key.reserve(strings.len());
        // What was judged as *AIDS* stays apart from *aid*, however the text now writes it.
        let acronyms = curation
            .verdicts
            .iter()
            .filter(|given| given.written.ends_with('S'));
        let acronyms: HashMap<&str, &str> = acronyms
            .map(|given| (&*given.string, &*given.written))
            .collect();
        let spell = |string: &Candidate| {
            let (key, written) = spell(string);
            (
                acronyms
                    .get(&*string.text)
                    .map_or(key, |judged| fold_term(judged)),
                written,
            )
        };
        let spelled: Vec<_> = strings.par_iter().map(spell).collect();
        for (index, (string, (key, written))) in strings.iter().zip(spelled).enumerate() {
            let member = groups.push(string.text.as_str().into(), written, key);
            (member.counted, member.frequency) = (Some(index), string.frequency());
        }
        for verdict in &curation.verdicts {
            groups.add(verdict.string.as_str().into(), &verdict.written);
        }
        for rule in &curation.rules {
            for written in rule.others.iter().chain([&rule.term]) {
                groups.add(normalise_term(written).into(), written);
            }
        }
        groups.remember(curation);
        groups.count = groups.members.len();
        for rule in &curation.rules {
            groups.apply(rule);
        }
        groups
    }

    fn push(&mut self, string: Cow<'a, str>, written: String, key: String) -> &mut Member<'a> {
        let index = self.members.len();
        let family = *self.by_key.entry(key).or_insert(index);
        self.by_string.insert(string.clone(), index);
        self.members.push(Member {
            string,
            written,
            counted: None,
            frequency: 0,
            is_known: false,
            last_label: None,
            was_merged_in: false,
            family,
            group: family,
        });
        &mut self.members[index]
    }

    fn add(&mut self, string: Cow<'a, str>, written: &str) {
        if !self.by_string.contains_key(&string) {
            self.push(string, written.into(), fold_term(written));
        }
    }

    /// A term keeps its id and its label even when only other spellings of it are left.
    fn remember(&mut self, curation: &'a Curation) {
        for known in &curation.known {
            let label = known.label.as_deref();
            if let Some(label) = label
                && !self.by_string.contains_key(known.string.as_str())
                && let Some(&first) = self.by_key.get(&fold_term(label))
            {
                let written = match normalise_term(label) == known.string {
                    true => label,
                    false => &known.string,
                };
                let family = self.members[first].family;
                let member = self.push(
                    known.string.as_str().into(),
                    written.into(),
                    fold_term(label),
                );
                (member.family, member.group) = (family, family);
            }
            if let Some(&index) = self.by_string.get(known.string.as_str()) {
                let member = &mut self.members[index];
                (member.is_known, member.last_label) = (true, label);
            }
        }
        let judged = curation
            .verdicts
            .iter()
            .filter_map(|given| self.of_string(&given.string));
        let judged: foldhash::HashSet<usize> = judged.collect();
        let labels = (self
            .members
            .iter()
            .filter(|member| judged.contains(&member.group)))
        .filter_map(|member| member.last_label);
        for label in Vec::from_iter(labels) {
            self.add(normalise_term(label).into(), label);
        }
    }

    fn apply(&mut self, rule: &Rule) {
        let find = |written: &String| {
            let index = self.by_string[normalise_term(written).as_str()];
            (index, self.members[index].family, self.members[index].group)
        };
        let (_, family, group) = find(&rule.term);
        let mut others: Vec<_> = rule.others.iter().map(find).collect();
        others.retain(|other| (other.2 == group) == (rule.action == Action::Split));
        if others.is_empty() || rule.action == Action::Link {
            return;
        }
        let new = self.count;
        self.count += 1;
        for (index, member) in self.members.iter_mut().enumerate() {
            if rule.action == Action::Merge {
                if others.iter().any(|other| other.2 == member.group) {
                    (member.group, member.was_merged_in) = (group, true);
                }
            } else if member.family == family {
                if others.iter().any(|other| other.0 == index) {
                    (member.family, member.group, member.was_merged_in) = (new, new, false);
                }
            } else if others.iter().any(|other| other.1 == member.family) {
                (member.group, member.was_merged_in) = (new, false);
            }
        }
    }

    /// More than any group's number.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    pub(super) fn of_counted(&self, index: usize) -> usize {
        self.members[index].group
    }

    pub(super) fn of_string(&self, string: &str) -> Option<usize> {
        Some(self.members[*self.by_string.get(string)?].group)
    }

    /// The group of this very string, or else of another spelling of it.
    pub(super) fn of_written(&self, written: &str) -> Option<usize> {
        let by_key = || Some(self.members[*self.by_key.get(&fold_term(written))?].group);
        self.of_string(&normalise_term(written)).or_else(by_key)
    }

    /// By group, and the commonest first. Of equals, the singular is usually the shorter.
    pub(super) fn all(&self) -> Vec<&Member<'a>> {
        let mut all: Vec<&Member> = self.members.iter().collect();
        all.par_sort_unstable_by_key(|m| {
            (m.group, Reverse(m.frequency), m.string.len(), &*m.string)
        });
        all
    }
}
