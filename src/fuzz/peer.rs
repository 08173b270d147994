//! One codec in a fuzz target.

use crate::audit::{self, Audit, Judge, Report, Session, Verdict, Witness};
use crate::codec::{Case, Outcome, Runner};
use crate::reference::{Level, Op, Reading};

pub(crate) struct Peer {
    audit: Audit,
    runner: Box<dyn Runner + Send>,
    pub(super) judge: Judge,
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
        let mut judge = Judge::new(audit.format, audit.profile);
        let session = &mut Session::new(&mut *runner, &|_, _| {});
        assert!(session.abilities.encode || session.abilities.decode, "the codec skips everything");
        if audit.baseline.entries_for(&audit.name, audit.format.encoding).next().is_some() {
            judge.learn_dialect(session, &mut Vec::new());
            let waived = audit.baseline.waived_departures(&audit.name, session, &judge);
            let notes = crate::dialect::Departure::ALL
                .into_iter()
                .filter(|departure| audit.profile.level(departure.rule()) == Level::Note);
            judge.waived = Some(waived.iter().chain(notes).collect());
        }
        Self { audit, runner, judge, address }
    }

    /// The fast path for valid input.
    pub(super) fn expect_exactly(&mut self, op: Op, input: &[u8], output: &[u8]) -> Option<Report> {
        let outcome = self.runner.call(op, input, &[]);
        if outcome.output() == Some(output) || outcome == Outcome::Skip {
            return None;
        }
        self.examine(Case::new(op, input), Some(outcome))
    }

    pub(super) fn expect(&mut self, text: &[u8], expected: &Reading) -> Option<Report> {
        let outcome = self.runner.call(Op::Decode, text, &[]);
        match self.judge.verdict(Op::Decode, text, expected, &outcome) {
            Verdict::Residue(violation) if violation.level == Level::Error => {
                self.examine(Case::decode(text), Some(outcome))
            }
            _ => None,
        }
    }

    /// If `case` diverges in a new way, shrinks it and reports it. An outcome that was already `seen`
    /// counts even if the codec would not repeat it.
    #[cold]
    pub(super) fn examine(&mut self, case: Case, mut seen: Option<Outcome>) -> Option<Report> {
        let session = &mut Session::new(&mut *self.runner, &|_, _| {});
        let found = Witness::find(&self.judge, case.clone(), &mut |case| {
            seen.take().unwrap_or_else(|| session.call(case))
        })?;
        let witness = audit::minimize(
            session,
            &self.judge,
            Some(found).filter(|found| found.symptom.violation.level == Level::Error)?,
        );
        let finding = audit::finding_of(session, &self.judge, &witness, &case);
        if self.audit.baseline.lists(&self.audit.name, &finding) {
            return None;
        }
        let report = Report {
            findings: vec![finding],
            address: self.address.clone(),
            ..Report::new(&self.audit)
        }
        .finish(session);
        Some(Report { run: session.calls, ..report })
    }
}
