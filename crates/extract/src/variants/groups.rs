//! Sorts strings into groups, each of which is the spellings of one term.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::error::{ExtractError, Result};
use crate::interner::{Interner, PackedList};
use crate::{CorpusHistory, EarlierTerm, RuleAction, VariantRule};
use termbase_text::{Language, StringId, TermId, normalise_term};

/// A string that occurs in the text, or that a verdict, a rule or an earlier version names.
/// `number` is its index in the lists of [`VariantGroups`].
#[derive(Clone, Copy)]
pub(super) struct GroupMember {
    pub number: u32,
    /// Zero unless the string occurs in the text. Those that do come first, with the same index as
    /// their run of words.
    pub frequency: u32,
    /// Larger for a string than for any inside it, however hyphens join their words.
    pub size: u32,
    /// Set if a term has taken its id from it.
    pub earlier_term: Option<LastLabel>,
    /// Whether a person merged it into another term, which then keeps its own label and id.
    pub was_merged_in: bool,
    /// A family is the strings with one variant key. A rule that merges terms moves whole families.
    family: u32,
    pub group: u32,
}

/// The last label of an earlier term.
#[derive(Clone, Copy)]
pub(super) enum LastLabel {
    /// It was merged into another term.
    None,
    /// The same as its string's spelling now.
    AsWritten,
    /// It is in `VariantGroups::other_labels`.
    Other,
}

pub(super) struct VariantGroups {
    language: Language,
    members: Vec<GroupMember>,
    strings: Interner,
    /// Each member's spelling with capitals, or an empty string if it has none.
    written: PackedList<String>,
    /// The variant keys. A key's index is the number of its family.
    keys: Interner,
    /// The first member with each key.
    firsts: Vec<u32>,
    /// By member.
    other_labels: HashMap<u32, Box<str>>,
    count: u32,
}

impl VariantGroups {
    pub(super) fn new(language: Language) -> Self {
        Self {
            language,
            members: Vec::new(),
            strings: Interner::default(),
            written: PackedList::default(),
            keys: Interner::default(),
            firsts: Vec::new(),
            other_labels: HashMap::default(),
            count: 0,
        }
    }

    /// Adds a string unless it is a member already, and returns that member.
    pub(super) fn push(&mut self, string: &str, written: &str, key: &str) -> &mut GroupMember {
        let number = self.strings.intern(string);
        if number < self.members.len() {
            return &mut self.members[number];
        }
        let family = self.keys.intern(key);
        if family == self.firsts.len() {
            self.firsts.push(number as u32);
        }
        self.written
            .push(if written == string { "" } else { written });
        self.members.push(GroupMember {
            number: number as u32,
            frequency: 0,
            size: 0,
            earlier_term: None,
            was_merged_in: false,
            family: family as u32,
            group: family as u32,
        });
        &mut self.members[number]
    }

    /// Adds the strings that the history names, and applies its rules. Call it after pushing all
    /// the strings of the text.
    pub(super) fn apply_history(&mut self, history: &CorpusHistory) -> Result<()> {
        for verdict in &history.verdicts {
            self.add(&verdict.string, &verdict.written);
        }
        for rule in &history.rules {
            for written in rule.others.iter().chain([&rule.term]) {
                self.add(&normalise_term(written), written);
            }
        }
        history.earlier_terms.try_for_each(|earlier| {
            self.add_earlier_term(earlier);
            Ok::<_, ExtractError>(())
        })?;
        self.add_judged_labels(history);
        self.count = self.firsts.len() as u32;
        for rule in &history.rules {
            self.apply(rule);
        }
        Ok(())
    }

    fn add(&mut self, string: &str, written: &str) {
        if self.strings.find(string).is_none() {
            self.push(string, written, &self.language.fold_term(written));
        }
    }

    /// Marks or adds the string of an earlier term, so that the term keeps its id and its label even
    /// when only other spellings of it are left.
    fn add_earlier_term(&mut self, EarlierTerm { string, label, .. }: EarlierTerm) {
        let member = if let Some(number) = self.strings.find(string) {
            self.members[number]
        } else if let Some(label) = label
            && let key = self.language.fold_term(label)
            && self.keys.find(&key).is_some()
        {
            let written = match normalise_term(label) == string {
                true => label,
                false => string,
            };
            *self.push(string, written, &key)
        } else {
            return;
        };
        let last_label = match label {
            None => LastLabel::None,
            Some(label) if label == self.written(&member) => LastLabel::AsWritten,
            Some(label) => {
                self.other_labels.insert(member.number, label.into());
                LastLabel::Other
            }
        };
        self.members[member.number as usize].earlier_term = Some(last_label);
    }

    fn add_judged_labels(&mut self, history: &CorpusHistory) {
        let judged = history.verdicts.iter();
        let judged: HashSet<u32> = judged.filter_map(|it| self.of_string(&it.string)).collect();
        let members = self.members.iter().filter(|it| judged.contains(&it.group));
        let labels = members.filter_map(|member| self.last_label(member));
        let mut labels = Vec::from_iter(labels.map(String::from));
        // Of two labels with one string the first is added, and the earlier terms have no order.
        labels.sort_unstable();
        for label in labels {
            self.add(&normalise_term(&label), &label);
        }
    }

    fn apply(&mut self, rule: &VariantRule) {
        let find =
            |written: &String| Some(self.members[self.strings.find(&normalise_term(written))?]);
        let Some(GroupMember { family, group, .. }) = find(&rule.term) else {
            return;
        };
        let mut others: Vec<GroupMember> = rule.others.iter().filter_map(find).collect();
        others.retain(|other| (other.group == group) == (rule.action == RuleAction::Split));
        if others.is_empty() || rule.action == RuleAction::Link {
            return;
        }
        let new = self.count;
        self.count += 1;
        for member in &mut self.members {
            if rule.action == RuleAction::Merge {
                if others.iter().any(|other| other.group == member.group) {
                    (member.group, member.was_merged_in) = (group, true);
                }
            } else if member.family == family {
                if others.iter().any(|other| other.number == member.number) {
                    (member.family, member.group, member.was_merged_in) = (new, new, false);
                }
            } else if others.iter().any(|other| other.family == member.family) {
                (member.group, member.was_merged_in) = (new, false);
            }
        }
    }

    /// Returns the members of each group for which `is_wanted` holds.
    pub(super) fn members_of(
        &self,
        is_wanted: impl Fn(u32) -> bool,
    ) -> HashMap<u32, Vec<GroupMember>> {
        let mut groups = HashMap::<_, Vec<_>>::default();
        for member in self.members.iter().filter(|it| is_wanted(it.group)) {
            groups.entry(member.group).or_default().push(*member);
        }
        groups
    }

    /// Divides the `members` of one group among the terms that its `judged` strings had before. A
    /// string that nobody judged goes with the shortest judged string of its family, or else of all.
    pub(super) fn separate(&mut self, members: &[GroupMember], judged: &HashMap<&str, TermId>) {
        let terms = HashSet::from_iter(judged.values().copied());
        let own_term = |member: &GroupMember| {
            let string = self.string(member);
            let as_anchor =
                || Some(TermId::after(StringId::of(string))).filter(|id| terms.contains(id));
            judged.get(string).copied().or_else(as_anchor)
        };
        let mut placed = Vec::from_iter(members.iter().filter_map(|it| Some((it, own_term(it)?))));
        placed.sort_by_key(|(it, _)| (it.was_merged_in, self.string(it).len(), self.string(it)));
        let by_family =
            HashMap::from_iter(placed.iter().rev().map(|(it, term)| (it.family, *term)));
        let term_of = |member: &GroupMember| {
            let of_family = by_family.get(&member.family).copied();
            own_term(member).or(of_family).unwrap_or(placed[0].1)
        };
        let terms = Vec::from_iter(members.iter().map(term_of));
        let mut new_groups = HashMap::default();
        for (member, term) in members.iter().zip(terms) {
            let next = self.count + new_groups.len() as u32;
            self.members[member.number as usize].group = *new_groups.entry(term).or_insert(next);
        }
        self.count += new_groups.len() as u32;
    }

    /// Returns an exclusive upper bound on the groups' numbers.
    pub(super) fn count(&self) -> usize {
        self.count as usize
    }

    pub(super) fn string(&self, member: &GroupMember) -> &str {
        self.strings.list.get(member.number as usize)
    }

    pub(super) fn written(&self, member: &GroupMember) -> &str {
        match self.written.get(member.number as usize) {
            "" => self.string(member),
            written => written,
        }
    }

    /// Returns the last label of the term that took its id from `member`, if any.
    pub(super) fn last_label(&self, member: &GroupMember) -> Option<&str> {
        match member.earlier_term? {
            LastLabel::None => None,
            LastLabel::AsWritten => Some(self.written(member)),
            LastLabel::Other => Some(&self.other_labels[&member.number]),
        }
    }

    pub(super) fn of_member(&self, number: u32) -> u32 {
        self.members[number as usize].group
    }

    pub(super) fn of_string(&self, string: &str) -> Option<u32> {
        Some(self.members[self.strings.find(string)?].group)
    }

    /// Returns the group of a string that was counted in the text.
    pub(super) fn of_counted(&self, string: &str) -> Option<u32> {
        let member = self.members[self.strings.find(string)?];
        (member.frequency > 0).then_some(member.group)
    }

    /// Returns the group of this exact string, or else that of another spelling with its key.
    pub(super) fn of_written(&self, written: &str) -> Option<u32> {
        let first = || Some(self.firsts[self.keys.find(&self.language.fold_term(written))?]);
        let by_key = || Some(self.members[first()? as usize].group);
        self.of_string(&normalise_term(written)).or_else(by_key)
    }

    /// Returns the groups in order, `at_once` members or a few more at a time. Each group has its
    /// commonest member first. The shorter wins a tie, since it is usually the singular.
    pub(super) fn batches(&self, at_once: usize) -> impl Iterator<Item = Vec<&GroupMember>> {
        let group = |number: u32| self.members[number as usize].group;
        let mut numbers = Vec::from_iter(0..self.members.len() as u32);
        numbers.par_sort_by_key(|&number| group(number));
        let mut numbers = numbers.into_iter().peekable();
        std::iter::from_fn(move || {
            let member = |number: u32| &self.members[number as usize];
            let mut some = Vec::from_iter(numbers.by_ref().take(at_once).map(member));
            let last = some.last()?.group;
            some.extend(
                std::iter::from_fn(|| numbers.next_if(|&it| group(it) == last)).map(member),
            );
            some.par_chunk_by_mut(|a, b| a.group == b.group)
                .for_each(|group| {
                    group.sort_unstable_by_key(|m| {
                        (Reverse(m.frequency), self.string(m).len(), self.string(m))
                    });
                });
            Some(some)
        })
    }
}
