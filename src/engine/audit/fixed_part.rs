//! Runs the part of the plan that no seed changes, and takes its footprint.

use std::collections::HashSet;

use crate::engine::codec::Reply;
use crate::engine::findings::{Footprint, SectionPrint};
use crate::engine::plan::Section;
use crate::engine::reduce::{Collector, ExhaustiveSet, Origin};
use crate::engine::session::Session;
use crate::engine::{dialect, plan};
use crate::spec::case::Case;
use crate::spec::reference::Op;

/// Probes that are run again, to see whether their results have changed.
const REPEATED: usize = 400;
/// The repeats end this edition of the plan. A later one must not come between: what fails in a codec with
/// state depends on the calls before, and stored footprints hold that.
const EDITION_OF_REPEATS: u32 = 2;

pub(super) struct FixedPart<'a> {
    /// The calls that were made before there was a judge.
    pub(super) probes: &'a [(Case, Reply)],
    pub(super) case_limit: Option<usize>,
    /// Digests cost time, and only a baseline needs them.
    pub(super) takes_footprint: bool,
}

impl FixedPart<'_> {
    pub(super) fn sections(&self, session: &Session) -> Vec<Section> {
        let mut sections = plan::fixed_plan(session.judge.format);
        sections.retain(|section| section.suits(session.raw.abilities));
        sections
    }

    /// Returns the footprint of each operation.
    pub(super) fn run(&self, session: &mut Session, collector: &mut Collector) -> [Footprint; 2] {
        let mut footprints =
            [(); 2].map(|()| Footprint { case_limit: self.case_limit, ..Footprint::default() });
        let mut keep =
            |op: Op, name, print| drop(footprints[op as usize].sections.insert(name, print));
        for (&op, print) in Op::ALL.iter().zip(self.judge_probes(session, collector)) {
            keep(op, "probes", print);
        }
        let (earlier, later): (Vec<Section>, Vec<Section>) = self
            .sections(session)
            .into_iter()
            .partition(|section| section.since <= EDITION_OF_REPEATS);
        for section in earlier {
            keep(section.op, section.name, self.run_section(session, collector, &section));
        }
        for (&op, print) in Op::ALL.iter().zip(self.repeat_probes(session, collector)) {
            keep(op, "repeats", print);
        }
        for section in later {
            keep(section.op, section.name, self.run_section(session, collector, &section));
        }
        footprints
    }

    /// Takes the footprints once more, on a fresh codec that goes through the same calls.
    pub(super) fn run_again(&self, session: &mut Session) -> [Footprint; 2] {
        session.raw.restart();
        session.raw.sweep(self.probes.iter().map(|(case, _)| case.clone()), &mut |_, _| {});
        self.run(session, &mut Collector::new(session.judge()))
    }

    /// Only the probes that every codec gets are part of the footprint.
    fn judge_probes(&self, session: &mut Session, collector: &mut Collector) -> [SectionPrint; 2] {
        let texts = dialect::most_telling(session.judge.decoding()).into_iter().map(Case::decode);
        let mut fixed: HashSet<Case> =
            texts.chain(plan::vector_cases(session.judge.format)).collect();
        let mut prints = [1; 2].map(SectionPrint::new);
        for (case, reply) in self.probes {
            let call = session.assess(case.clone(), reply.clone(), None);
            collector.add(Origin::fixed("probes"), &call);
            if call.is_error() && fixed.remove(case) {
                prints[case.op as usize].add(case, reply);
            }
        }
        prints.iter_mut().for_each(|print| print.is_partial = session.raw.ledger.is_cut_short());
        prints
    }

    fn run_section(
        &self,
        session: &mut Session,
        collector: &mut Collector,
        section: &Section,
    ) -> SectionPrint {
        let origin = Origin { counted: section.exhausts.is_some(), ..Origin::fixed(section.name) };
        let (quota, lost) = (section.quota(self.case_limit), session.raw.ledger.lost());
        let (mut print, mut answered) = (SectionPrint::new(section.since), 0);
        session.sweep(section.cases(quota), &mut |call| {
            answered += usize::from(call.reply != Reply::Skip);
            collector.add(origin, call);
            if call.is_error() && self.takes_footprint {
                print.add(&call.case, &call.reply);
            }
        });
        print.is_partial = session.raw.is_halted() || session.raw.ledger.lost() > lost;
        let ran_whole = quota == section.len && !print.is_partial;
        if ran_whole && let Some((length, what)) = section.exhausts {
            collector.note_whole(ExhaustiveSet {
                section: section.name,
                length,
                what,
                total: answered,
            });
        }
        print
    }

    /// Catches a codec whose results change although each is lawful.
    pub(super) fn repeat_probes(
        &self,
        session: &mut Session,
        collector: &mut Collector,
    ) -> [SectionPrint; 2] {
        let count = if session.raw.abilities.costly { REPEATED / 20 } else { REPEATED };
        let is_answer = |reply: &Reply| matches!(reply, Reply::Ok(_) | Reply::Reject(_));
        let first: Vec<_> =
            self.probes.iter().filter(|(_, reply)| is_answer(reply)).take(count).collect();
        let mut prints = [1; 2].map(SectionPrint::new);
        session.sweep(first.iter().map(|(case, _)| case.clone()), &mut |call| {
            let before = first.iter().find(|(known, _)| *known == call.case);
            if before.is_some_and(|(_, before)| collector.add_repeat(call, before)) {
                prints[call.case.op as usize].add(&call.case, &call.reply);
            }
        });
        prints.iter_mut().for_each(|print| print.is_partial = session.raw.ledger.is_cut_short());
        prints
    }
}
