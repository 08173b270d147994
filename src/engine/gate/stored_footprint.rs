//! A footprint as an entry stores it, and how it compares with that of a run.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::engine::findings::{Footprint, Mark, SectionPrint};
use crate::engine::plan::EDITION;
use crate::spec::reference::{Format, Profile};
use crate::support::{content_id, show};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) struct StoredFootprint {
    /// The edition of the plan.
    pub(super) plan: u32,
    /// The wire format and profile that decided what is an error.
    pub(super) terms: String,
    pub(super) max_cases: Option<usize>,
    pub(super) sections: Marks,
}

/// The mark of each section with errors, by a short id of its name. A section that ran in part has `None`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Marks(BTreeMap<String, Option<Mark>>);

impl TryFrom<String> for Marks {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse = |word: &str| match word.split(':').collect::<Vec<_>>()[..] {
            [id, "?"] => Some((id.into(), None)),
            [id, count, sum] => Some((
                id.into(),
                Some(Mark { count: count.parse().ok()?, sum: u64::from_str_radix(sum, 16).ok()? }),
            )),
            _ => None,
        };
        let marks: Option<_> = text.split_whitespace().map(parse).collect();
        marks
            .map(Self)
            .ok_or_else(|| "`footprint` is damaged; remove it, and run --update-baseline".into())
    }
}

impl std::fmt::Display for Marks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let word = |(id, mark): (&String, &Option<Mark>)| match mark {
            Some(Mark { count, sum }) => format!("{id}:{count}:{sum:x}"),
            None => format!("{id}:?"),
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}

fn section_id(name: &str) -> String {
    content_id(&[name.as_bytes()])[..4].into()
}

pub(super) fn terms(format: Format, profile: Profile) -> String {
    format!("{format}, {profile}")
}

impl StoredFootprint {
    pub(super) fn of(footprint: &Footprint, terms: String) -> Self {
        let worth_storing =
            footprint.sections.iter().filter(|(_, print)| print.is_partial || print.mark.count > 0);
        let marks = worth_storing.map(|(name, print)| {
            (section_id(name), Some(print.mark).filter(|_| !print.is_partial))
        });
        Self {
            plan: EDITION,
            terms,
            max_cases: footprint.case_limit,
            sections: Marks(marks.collect()),
        }
    }

    /// The stored mark of a section, if both runs had all of that section.
    pub(super) fn mark_of(&self, name: &str, print: &SectionPrint) -> Option<Mark> {
        let stored =
            self.sections.0.get(&section_id(name)).copied().unwrap_or(Some(Mark::default()));
        stored.filter(|_| print.since <= self.plan && !print.is_partial)
    }

    /// Says how `now` differs, if it does. A sample of the stored cases differs only if more of it fails.
    pub(super) fn change(&self, now: &Footprint) -> Option<String> {
        let differs = |old: Mark, new: Mark| match self.max_cases == now.case_limit {
            true => new != old,
            false => self.max_cases.is_none() && new.count > old.count,
        };
        let changed: Vec<(&str, Mark, &SectionPrint)> = (now.sections.iter())
            .filter_map(|(name, print)| Some((*name, self.mark_of(name, print)?, print)))
            .filter(|(_, old, print)| differs(*old, print.mark))
            .collect();
        let examples = changed.iter().filter_map(|(_, old, print)| print.new_since(*old));
        if let Some((case, outcome)) = examples.min_by_key(|(case, _)| case.input.len()) {
            return Some(format!(
                "it now reaches more inputs, or there is a second bug: {} gives {}",
                case.describe(),
                outcome.describe(case.op)
            ));
        }
        let (name, old, print) = changed.first()?;
        let what = match print.mark.count.cmp(&old.count) {
            std::cmp::Ordering::Greater => "it now reaches more inputs, or there is a second bug",
            _ => "the failures are no longer those that were waived",
        };
        Some(format!(
            "{what}: {} of the {name} fail, and {} did",
            show::count(print.mark.count),
            show::count(old.count)
        ))
    }
}
