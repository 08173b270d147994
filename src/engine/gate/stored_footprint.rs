//! A footprint as an entry stores it, and how it compares with that of a run.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::engine::findings::{Footprint, Mark, SectionPrint};
use crate::engine::plan::EDITION;
use crate::spec::reference::{Format, Op, Profile};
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

/// The mark of each section, by its id. A fixed section without errors is left out, and one that ran in part has `None`.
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

/// A section that no edition has fixed is the same one only if it has the same inputs.
fn section_id(name: &str, print: &SectionPrint) -> String {
    match print.edition {
        Some(_) => content_id(&[name.as_bytes()])[..4].into(),
        None => content_id(&[name.as_bytes(), &print.inputs.sum.to_be_bytes()])[..8].into(),
    }
}

pub(super) fn terms(format: Format, profile: Profile) -> String {
    format!("{format}, {profile}")
}

impl StoredFootprint {
    pub(super) fn of(footprint: &Footprint, op: Op, terms: String) -> Self {
        let mut marks = BTreeMap::new();
        for (name, print) in footprint.sections(op) {
            if print.is_partial {
                marks.insert(section_id(name, print), None);
            } else if print.mark.count > 0 || print.edition.is_none() {
                marks.insert(section_id(name, print), Some(print.mark));
            }
        }
        Self { plan: EDITION, terms, max_cases: footprint.case_limit, sections: Marks(marks) }
    }

    /// Whether an update has to replace it. A mere sample of its cases never does.
    pub(super) fn is_outdated_by(&self, now: &Footprint, is_disputed: bool) -> bool {
        let is_sample = now.case_limit.unwrap_or(usize::MAX) < self.max_cases.unwrap_or(usize::MAX);
        !is_sample && (is_disputed || self.plan < EDITION || now.case_limit != self.max_cases)
    }

    /// The stored mark of a section, if both runs had all of that section.
    pub(super) fn mark_of(&self, name: &str, print: &SectionPrint) -> Option<Mark> {
        let stored = self.sections.0.get(&section_id(name, print)).copied();
        match print.edition {
            _ if print.is_partial => None,
            Some(edition) if edition > self.plan => None,
            Some(_) => stored.unwrap_or(Some(Mark::default())),
            None => stored.flatten(),
        }
    }

    /// Says how the errors of `op` differ in a pass with the same case limit, if they do.
    pub(super) fn change(&self, now: &Footprint, op: Op) -> Option<String> {
        let changed: Vec<(&str, Mark, &SectionPrint)> = now
            .sections(op)
            .filter_map(|(name, print)| Some((name, self.mark_of(name, print)?, print)))
            .filter(|(_, old, print)| *old != print.mark)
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
