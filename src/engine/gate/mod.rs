//! The one definition of "waived". An error is waived only if
//!
//! - its section of the run has the digest that the baseline stores,
//! - a waived habit of the decoder predicts it, or
//! - it shrinks to an input that the baseline covers.

mod audited;
mod coverage;
mod entry;
mod file;
mod migrate;
mod stored_footprint;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod update;
mod waive;

use std::collections::HashSet;

use entry::Entry;
pub(crate) use file::Baseline;
use stored_footprint::{StoredFootprint, terms};
#[cfg(feature = "cli")]
pub(crate) use update::{set_key, wire_table};

use crate::engine::dialect::Departures;
use crate::engine::findings::{Footprint, Subject};
use crate::engine::judge::Judge;
use crate::engine::reduce::{Collector, Symptom, Witness};
use crate::engine::session::Session;
use crate::spec::reference::{Level, Op};

/// What a baseline waives of one codec, as far as a run has found that out.
pub(crate) struct Gate {
    /// The codec's entries, each with its place in the baseline.
    entries: Vec<(usize, Entry)>,
    /// The departures that those waive.
    habits: Departures,
    /// One of them is for an error that is no such departure.
    has_other_error: bool,
    /// Of each pass through the plan, the smallest first.
    footprints: Vec<Footprint>,
    /// The digest of each error that is known to be covered.
    covered: HashSet<u64>,
    /// Minimal witnesses among those, which may shrink further.
    to_shrink: Vec<Witness>,
    /// How those witnesses fail, also the ones that have left `to_shrink`.
    covered_symptoms: HashSet<Symptom>,
}

impl Gate {
    pub(crate) fn new(baseline: &Baseline, subject: &Subject) -> Self {
        let entries = baseline.entries_for(&subject.codec, subject.format.encoding);
        Self {
            entries: entries.map(|(index, entry)| (index, entry.clone())).collect(),
            habits: Departures::empty(),
            has_other_error: false,
            footprints: Vec::new(),
            covered: HashSet::new(),
            to_shrink: Vec::new(),
            covered_symptoms: HashSet::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The footprint that the entries of an operation are held to.
    fn stored_footprint(&self, judge: &Judge, op: Op) -> Option<&StoredFootprint> {
        let terms = terms(judge.format, judge.profile);
        let mut newest = None;
        for (_, entry) in self.entries.iter().filter(|(_, entry)| entry.case.op == op) {
            // Entries are added at the end, so after a merge by hand the last footprint is the newest.
            if let Some(stored) = entry.footprint.as_ref().filter(|stored| stored.terms == terms) {
                newest = Some(stored);
            }
        }
        newest
    }

    /// The case limits at which the baseline's footprints were taken.
    pub(crate) fn case_limits(&self, judge: &Judge) -> Vec<Option<usize>> {
        let stored = Op::ALL.iter().filter_map(|&op| self.stored_footprint(judge, op));
        stored.map(|footprint| footprint.max_cases).collect()
    }

    pub(crate) fn add_footprint(&mut self, footprint: Footprint) {
        self.footprints.push(footprint);
    }

    /// Finds out which entries are for a habit that has not spread. The session has to know the codec's dialect.
    pub(crate) fn learn_habits(&mut self, session: &mut Session) {
        for (_, entry) in &self.entries {
            match entry.habit(session) {
                Some(departure) => self.habits |= departure,
                // Only the entry of an error has a footprint.
                None => self.has_other_error |= entry.footprint.is_some(),
            }
        }
    }

    /// The departures that are no error, or are waived.
    pub(crate) fn tolerated(&self, judge: &Judge) -> Departures {
        let notes =
            Departures::all().iter().filter(|it| judge.profile.level(it.rule()) == Level::Note);
        self.habits | notes.collect::<Departures>()
    }

    /// Whether a sample of the plan leaves open that a second bug hides behind a waived one.
    pub(crate) fn is_in_doubt(&self, collector: &Collector) -> bool {
        self.has_other_error || collector.has_error_beyond(self.habits)
    }
}
