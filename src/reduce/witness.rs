//! A case that fails, with its reply.

use super::symptom::Symptom;
use crate::codec::{Case, Reply};
use crate::judge::{Judge, Verdict};
use crate::reference::Op;
use crate::session::Session;

/// A failing case.
#[derive(Clone, Debug)]
pub(crate) struct Witness {
    pub(crate) case: Case,
    pub(crate) reply: Reply,
    /// What the plain call gives, if this is another call.
    pub(crate) whole: Option<Reply>,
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
    pub(crate) fn with_data(
        &self,
        session: &mut Session,
        judge: &Judge,
        data: &[u8],
    ) -> Option<Self> {
        let case = if self.case.op == Op::Encode {
            Case::encode(data)
        } else {
            Case::decode(judge.decoding().encode(data))
        };
        Self::find(judge, case, &mut |case| session.call(case))
    }

    /// Judges what `call` makes of `case`. Only residue is a witness.
    pub(crate) fn find(
        judge: &Judge,
        case: Case,
        call: &mut dyn FnMut(&Case) -> Reply,
    ) -> Option<Self> {
        let reply = call(&case);
        if !case.call.is_plain() {
            let whole = call(&case.whole());
            let symptom = Symptom::of_call(judge, &case, &reply, &whole)?;
            return Some(Self { case, reply, whole: Some(whole), symptom });
        }
        let expected = judge.expect(case.op, &case.input);
        let Verdict::Residue(violation) = judge.verdict(case.op, &case.input, &expected, &reply)
        else {
            return None;
        };
        let symptom = Symptom::new(judge, &case, &expected, &reply, violation);
        Some(Self { case, reply, whole: None, symptom })
    }
}
