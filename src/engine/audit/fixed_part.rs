//! Runs the part of the plan that no seed changes.

use std::collections::HashSet;

use crate::engine::codec::Reply;
use crate::engine::findings::Origin;
use crate::engine::judge::Assessment;
use crate::engine::plan::Section;
use crate::engine::reduce::{Collector, ExhaustiveSet};
use crate::engine::session::Session;
use crate::engine::{dialect, plan};
use crate::spec::case::Case;
use crate::spec::reference::Op;

/// Probes that are run again, to see whether their results have changed.
const REPEATED: usize = 400;
/// The repeats end this edition of the plan. A later one must not come between: what fails in a codec with
/// state depends on the calls before, and stored footprints hold that.
const EDITION_OF_REPEATS: u32 = 2;

/// The probes that every codec gets, and those that follow from its answers.
const PROBES: Origin = Origin::fixed("probes", 1);
const OTHER_PROBES: Origin = Origin { name: "further probes", edition: None, ..PROBES };
const REPEATS: Origin = Origin::fixed("repeats", 1);

pub(super) struct FixedPart<'a> {
    /// The calls that were made before there was a judge.
    pub(super) probes: &'a [(Case, Reply)],
    pub(super) case_limit: Option<usize>,
}

impl FixedPart<'_> {
    pub(super) fn sections(&self, session: &Session) -> Vec<Section> {
        let mut sections = plan::fixed_plan(session.judge.format);
        sections.retain(|section| section.suits(session.raw.abilities));
        sections
    }

    pub(super) fn run(&self, session: &mut Session, collector: &mut Collector) {
        self.judge_probes(session, collector);
        let (earlier, later): (Vec<Section>, Vec<Section>) = self
            .sections(session)
            .into_iter()
            .partition(|section| section.since <= EDITION_OF_REPEATS);
        for section in earlier {
            self.run_section(session, collector, &section);
        }
        for (call, has_changed) in self.repeat_probes(session, collector) {
            collector.footprint.add_result(REPEATS, &call.case, &call.reply, has_changed);
        }
        note_if_cut_short(session, collector, REPEATS);
        for section in later {
            self.run_section(session, collector, &section);
        }
    }

    fn judge_probes(&self, session: &mut Session, collector: &mut Collector) {
        let texts = dialect::most_telling(session.judge.decoding()).into_iter().map(Case::decode);
        let mut fixed: HashSet<Case> =
            texts.chain(plan::vector_cases(session.judge.format)).collect();
        for (case, reply) in self.probes {
            let call = session.assess(case.clone(), reply.clone(), None);
            // A probe that is made twice counts once.
            let is_fixed = if call.is_error() { fixed.remove(case) } else { fixed.contains(case) };
            collector.add(if is_fixed { PROBES } else { OTHER_PROBES }, &call);
        }
        note_if_cut_short(session, collector, PROBES);
    }

    fn run_section(&self, session: &mut Session, collector: &mut Collector, section: &Section) {
        let origin = Origin {
            counted: section.exhausts.is_some(),
            ..Origin::fixed(section.name, section.since)
        };
        let quota = section.quota(self.case_limit);
        let lost = session.raw.ledger.lost();
        let mut answered = 0;
        session.sweep(section.cases(quota), &mut |call| {
            answered += usize::from(call.reply != Reply::Skip);
            collector.add(origin, call);
        });
        if session.raw.is_halted() || session.raw.ledger.lost() > lost {
            collector.footprint.mark_partial(origin, section.op);
        } else if quota == section.len
            && let Some((length, what)) = section.exhausts
        {
            collector.note_whole(ExhaustiveSet {
                section: section.name,
                length,
                what,
                total: answered,
            });
        }
    }

    /// Catches a codec whose results change although each is lawful. Returns each call, and whether it has changed.
    pub(super) fn repeat_probes(
        &self,
        session: &mut Session,
        collector: &mut Collector,
    ) -> Vec<(Assessment, bool)> {
        let count = if session.raw.abilities.costly { REPEATED / 20 } else { REPEATED };
        let is_answer = |reply: &Reply| matches!(reply, Reply::Ok(_) | Reply::Reject(_));
        let first: Vec<_> =
            self.probes.iter().filter(|(_, reply)| is_answer(reply)).take(count).collect();
        let mut repeats = Vec::new();
        session.sweep(first.iter().map(|(case, _)| case.clone()), &mut |call| {
            if let Some((_, before)) = first.iter().find(|(known, _)| *known == call.case) {
                repeats.push((call.clone(), collector.add_repeat(REPEATS, call, before)));
            }
        });
        repeats
    }
}

fn note_if_cut_short(session: &Session, collector: &mut Collector, origin: Origin) {
    if session.raw.ledger.is_cut_short() {
        for &op in Op::ALL {
            collector.footprint.mark_partial(origin, op);
        }
    }
}
