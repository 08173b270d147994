//! What codecs make of one input.

pub(crate) mod explain;

use std::collections::BTreeSet;

use crate::drivers::description::Description;
use crate::drivers::flags::catalogue;
use crate::engine::codec::Reply;
use crate::engine::findings::Status;
use crate::engine::judge::{Assessment, Judge, Violation};
use crate::engine::session::Session;
use crate::jobs::selection::Selection;
use crate::jobs::starter::Starter;
use crate::jobs::workers::Workers;
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Format, Level, Op};
use crate::support::interrupt::interrupted;
use crate::support::{Result, error};

pub(crate) struct Answer {
    pub(crate) version: String,
    pub(crate) reply: Reply,
    pub(crate) violation: Option<Violation>,
}

pub(crate) struct Tried {
    pub(crate) judge: Judge,
    pub(crate) case: Case,
    /// With the name of each codec.
    pub(crate) answers: Vec<(String, Result<Answer>)>,
    /// No codec was named, so those of the catalogue were asked.
    pub(crate) is_catalogue: bool,
    /// The entries of the catalogue whose runtime is missing.
    pub(crate) absent: Vec<String>,
}

impl Tried {
    pub(crate) fn status(&self) -> Status {
        let status = |(_, answer): &(String, Result<Answer>)| match answer {
            Ok(answer) if answer.violation.is_some_and(|it| it.level == Level::Error) => {
                Status::Fail
            }
            Ok(_) => Status::Pass,
            Err(_) => Status::Incomplete,
        };
        self.answers.iter().map(status).max().unwrap_or(Status::Pass)
    }
}

pub(crate) struct TryJob {
    pub(crate) case: Case,
    pub(crate) prelude: Prelude,
    pub(crate) starter: Starter,
    pub(crate) workers: Workers,
}

impl TryJob {
    /// Without a codec, it asks every entry of the catalogue that can run here.
    pub(crate) fn run(
        self,
        mut selection: Selection,
        mut codecs: Vec<Description>,
    ) -> Result<Tried> {
        let flags = &mut selection.flags;
        if flags.encoding.is_none() {
            let format = shared_format(&codecs)?;
            flags.encoding = Some(format.encoding);
            flags.wire = flags.wire.apply(format).wire();
        }
        let judge = Judge::new(flags.format()?, flags.profile.unwrap_or_default());
        let encoding = judge.format.encoding;
        if self.case.op == Op::Encode && !self.case.input.len().is_multiple_of(encoding.data_step())
        {
            return Err(error!(
                "{encoding} is defined only for whole blocks of {} bytes",
                encoding.data_step()
            ));
        }
        let is_for_it = |codec: &Description| {
            codec.terms.encoding == encoding && catalogue::is_in(catalogue::ALL, &codec.name)
        };
        let mut absent = Vec::new();
        let is_catalogue = codecs.is_empty();
        if is_catalogue && catalogue::entries().iter().any(is_for_it) {
            for codec in selection.resolve(&[catalogue::ALL.into()])?.codecs {
                match codec.setup.check_runtime(&codec.name) {
                    Ok(()) => codecs.push(codec),
                    Err(_) => absent.push(codec.name),
                }
            }
        }
        let answers = self.workers.map(&codecs, |codec, _| (codec.name.clone(), self.ask(codec)));
        interrupted()?;
        Ok(Tried { judge, case: self.case, answers, is_catalogue, absent })
    }

    fn ask(&self, codec: &Description) -> Result<Answer> {
        let mut started = self.starter.start(codec)?;
        let mut session =
            Session::unprobed(&mut *started.runner, codec.terms.format(), codec.terms.profile)
                .asking_anything();
        let Assessment { reply, verdict, .. } = session.confirm(&self.prelude, &self.case);
        if let Some(cause) = session.raw.ledger.halt.take() {
            return Err(cause);
        }
        Ok(Answer { version: started.version, reply, violation: verdict.map(|it| it.violation) })
    }
}

/// The format of the codecs, if they have one encoding. Where their wire formats differ, it is the encoding's own.
fn shared_format(codecs: &[Description]) -> Result<Format> {
    let formats: BTreeSet<Format> = codecs.iter().map(|codec| codec.terms.format()).collect();
    let encodings: BTreeSet<_> = formats.iter().map(|format| format.encoding).collect();
    match (formats.first(), formats.len(), encodings.len()) {
        (None, ..) => Err(error!("pass -e to name the encoding, or name a codec")),
        (Some(&only), 1, _) => Ok(only),
        (Some(first), _, 1) => Ok(first.encoding.into()),
        _ => {
            let names: Vec<&str> = encodings.iter().map(|encoding| encoding.name()).collect();
            Err(error!(
                "the codecs have several encodings; pass -e with one of {}",
                names.join(", ")
            ))
        }
    }
}
