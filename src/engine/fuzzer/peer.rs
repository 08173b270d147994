//! One codec in a fuzz target.

use std::sync::Arc;

use crate::engine::audit::Audit;
use crate::engine::codec::{Reply, Runner};
use crate::engine::connection::Connection;
use crate::engine::findings::{Address, Report, Subject};
use crate::engine::gate::Gate;
use crate::engine::judge::{Assessment, Judge};
use crate::engine::reduce::Witness;
use crate::engine::session::Session;
use crate::engine::{probe, reduce};
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Op, Reading, Validity};

pub(crate) struct Peer {
    audit: Audit,
    gate: Gate,
    runner: Box<dyn Runner + Send>,
    pub(super) judge: Arc<Judge>,
    /// Its name in the catalogue.
    address: Option<Vec<String>>,
}

impl Peer {
    /// If the baseline lists the codec, its dialect is inferred here. A divergence is then known only
    /// when the listed departures predict its exact output.
    pub(crate) fn new(
        audit: Audit,
        mut runner: Box<dyn Runner + Send>,
        address: Option<Vec<String>>,
    ) -> Self {
        let Subject { format, profile, .. } = audit.subject;
        let mut session = Session::unprobed(&mut *runner, format, profile);
        if let Some(obstacle) = audit.obstacle(session.raw.abilities) {
            panic!("{obstacle}");
        }
        let mut gate = Gate::new(&audit.baseline, &audit.subject);
        if !gate.is_empty() {
            probe::learn_dialect(&mut session);
            gate.learn_habits(&mut session);
            let tolerated = gate.tolerated(&session.judge);
            Arc::make_mut(&mut session.judge).waived = Some(tolerated);
        }
        let judge = session.judge;
        Self { audit, gate, runner, judge, address }
    }

    /// Whether valid input gives anything but `output`, in a new way. If so, that is added to `reports`.
    pub(super) fn fails_valid(
        &mut self,
        op: Op,
        input: &[u8],
        output: &[u8],
        reports: &mut Vec<Report>,
    ) -> bool {
        match &self.runner.call(op, input, &Call::Plain) {
            Reply::Ok(actual) if actual == output => false,
            Reply::Skip => false,
            reply => self.report(op, input, reply, reports),
        }
    }

    /// The same for any text.
    pub(super) fn fails_text(
        &mut self,
        text: &[u8],
        expected: &Reading,
        reports: &mut Vec<Report>,
    ) -> bool {
        match &self.runner.call(Op::Decode, text, &Call::Plain) {
            Reply::Reject(_) if expected.validity == Validity::Invalid => false,
            Reply::Ok(data)
                if expected.rule.is_none() && expected.natural.as_ref() == Some(data) =>
            {
                false
            }
            reply => self.report(Op::Decode, text, reply, reports),
        }
    }

    #[inline(never)]
    fn report(&mut self, op: Op, input: &[u8], seen: &Reply, reports: &mut Vec<Report>) -> bool {
        let call = Assessment::new(&self.judge, Case::new(op, input), seen.clone(), None);
        let report = self.reduce(&call);
        report.map(|report| reports.push(report)).is_some()
    }

    /// Makes any call, and reports it if it diverges in a new way.
    pub(super) fn examine(&mut self, case: Case) -> Option<Report> {
        let session = &mut session_of(&mut *self.runner, &self.judge);
        let call = session.try_case(case);
        self.reduce(&call)
    }

    /// Shrinks and reports a new divergence. It counts even if the codec would not repeat it.
    fn reduce(&mut self, call: &Assessment) -> Option<Report> {
        let found = Witness::of(&self.judge, call, |it| it.is_error() && !it.is_explained())?;
        let session = &mut session_of(&mut *self.runner, &self.judge);
        let witness = reduce::shrink_witness(session, found);
        let finding = reduce::finding_of(session, &witness, &call.case);
        if self.gate.covers(&finding.case, &finding.actual) {
            return None;
        }
        let report = Report {
            findings: vec![finding],
            address: self.address.clone().map(|codec| Address { job: Vec::new(), codec }),
            ..Report::new(&self.audit.subject)
        }
        .finish(&session.raw);
        Some(Report { run: session.raw.calls, unchecked: Vec::new(), ..report })
    }
}

fn session_of<'a>(runner: &'a mut dyn Runner, judge: &Arc<Judge>) -> Session<'a> {
    Session::new(Connection::new(runner, judge.format, judge.profile), Arc::clone(judge))
}
