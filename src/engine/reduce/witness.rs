//! A case that fails, with its reply.

use super::symptom::Symptom;
use crate::engine::codec::Reply;
use crate::engine::judge::{Assessment, Judge, Verdict};
use crate::engine::plan::varied;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::Op;

/// A failing case.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) case: Case,
    pub(crate) reply: Reply,
    /// What the plain call gives, if this is another call.
    pub(crate) plain: Option<Reply>,
    pub(crate) symptom: Symptom,
}

impl Witness {
    /// The data that a canonical witness is, or stands for.
    pub(crate) fn data(&self, judge: &Judge) -> Option<Vec<u8>> {
        match self.case.op {
            Op::Encode => Some(self.case.input.clone()),
            Op::Decode => judge.decoding().decode(&self.case.input).ok(),
        }
    }

    /// The witness that other data gives in the same operation, if it fails too.
    pub(crate) fn with_data(&self, session: &mut Session, data: &[u8]) -> Option<Self> {
        let case = Case::valid(session.judge.decoding(), self.case.op, data.to_vec());
        Self::find(session, case)
    }

    /// Whether other data of this length breaks the same rule in the same way.
    pub(super) fn fails_at_length(&self, session: &mut Session, length: usize) -> bool {
        let other = self.with_data(session, &session.judge.format.fitted(varied(length)));
        other.is_some_and(|other| other.symptom.is_alike(&self.symptom))
    }

    /// Whether every kind of last group does, and long data too.
    pub(super) fn fails_at_every_length(&self, session: &mut Session) -> bool {
        let mut lengths = (1..=session.judge.format.encoding.group_bytes() + 1).chain([100]);
        lengths.all(|length| self.fails_at_length(session, length))
    }

    /// Calls the codec. Only residue is a witness.
    pub(crate) fn find(session: &mut Session, case: Case) -> Option<Self> {
        let call = session.try_case(case);
        Self::of(&session.judge, &call, |verdict| !verdict.is_explained())
    }

    /// The witness of a call whose verdict is wanted.
    pub(crate) fn of(
        judge: &Judge,
        call: &Assessment,
        is_wanted: impl Fn(&Verdict) -> bool,
    ) -> Option<Self> {
        let symptom = Symptom::of(judge, call, call.verdict.as_ref().filter(|it| is_wanted(it))?);
        Some(Self::showing(call, symptom))
    }

    pub(super) fn showing(call: &Assessment, symptom: Symptom) -> Self {
        let Assessment { case, reply, plain, .. } = call;
        Self { case: case.clone(), reply: reply.clone(), plain: plain.clone(), symptom }
    }
}
