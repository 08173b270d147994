//! `basediff try`.

use std::collections::BTreeSet;
use std::ffi::OsString;

use serde_json::{Value, json};

use super::jobs::Jobs;
use super::output::{self, TextOrJson};
use super::selection::Selection;
use super::timeout::Timeout;
use crate::drivers::description::Description;
use crate::drivers::flags::catalogue;
use crate::drivers::languages;
use crate::engine::codec::Reply;
use crate::engine::findings::Status;
use crate::engine::findings::details::expectation;
use crate::engine::judge::{Assessment, Judge, Violation};
use crate::engine::session::Session;
use crate::output::report::json;
use crate::spec::case::{Call, Case, Prelude};
use crate::spec::reference::{Format, Level, Op, Reading, Validity};
use crate::support::interrupt::interrupted;
use crate::support::{Error, Result, error, hex, show};

/// Show what decoders make of one text, beside the reference and its reason
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  basediff try -e base45 V5
  basediff try V5 rust/base45
  basediff try -e base45 --op encode --hex 0010 rust faulty/base45-trailing-zero
  basediff try -e base64 -- -- rust/base64")]
pub(super) struct Args {
    /// The text. Put `--` before one that starts with a dash
    text: Option<OsString>,
    /// Catalogue entries or groups, or names from --config [default: all that can run here]
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    /// TEXT is given in hex, where `41*1000+3d` is 1,000 times `41` and then `3d`
    #[arg(long)]
    hex: bool,
    /// The direction
    #[arg(long, default_value = "decode")]
    op: Op,
    /// Give the input as a stream, split at these offsets
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    splits: Vec<usize>,
    /// Make another call than the plain one: buffer=N, buffer=stated, offset=N, write=N, read=N, again, len=N, in-place or threads=N
    #[arg(long, value_name = "SETTING")]
    call: Option<String>,
    /// Send this request first, as the adapter protocol spells it: 'decode 5a67'. May be repeated
    #[arg(long, value_name = "REQUEST")]
    after: Vec<String>,
    /// Make the calls this often, and see whether the result changes
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    /// The report's format
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    #[command(flatten)]
    selection: Selection,
}

struct Answer {
    version: String,
    reply: Reply,
    violation: Option<Violation>,
}

impl Args {
    fn case(&mut self) -> Result<Case> {
        let flags = &mut self.selection.flags;
        // With no TEXT before `--`, what follows it is the text and the codecs, and no adapter command.
        if self.text.is_none() && !flags.command.is_empty() {
            self.text = Some(flags.command.remove(0).into());
            self.codecs = std::mem::take(&mut flags.command);
        }
        let text =
            self.text.take().ok_or_else(|| error!("give the text to try"))?.into_encoded_bytes();
        let input = if self.hex {
            hex::decode_runs(&text).map_err(|cause| error!("TEXT is not hex: {cause}"))?
        } else {
            text
        };
        if !self.splits.is_sorted() || self.splits.iter().any(|&at| at > input.len()) {
            return Err(error!("--splits takes rising offsets between 0 and {}", input.len()));
        }
        Ok(Case {
            op: self.op,
            input,
            call: Call::parse(self.splits.clone(), self.call.as_deref()).map_err(Error)?,
        })
    }

    fn ask(&self, codec: &Description, prelude: &Prelude, case: &Case) -> Result<Answer> {
        let mut started = languages::start(codec, self.timeout.case_timeout)?;
        let session =
            &mut Session::unprobed(&mut *started.runner, codec.terms.format(), codec.terms.profile)
                .asking_anything();
        let Assessment { reply, verdict, .. } = session.confirm(prelude, case);
        let violation = verdict.map(|verdict| verdict.violation);
        session
            .raw
            .ledger
            .halt
            .take()
            .map_or(Ok(Answer { version: started.version, reply, violation }), Err)
    }

    pub(super) fn run(mut self) -> Result<Status> {
        let case = self.case()?;
        let mut codecs = self.selection.resolve(&self.codecs)?;
        let flags = &mut self.selection.flags;
        if flags.encoding.is_none() {
            let format = shared_format(&codecs)?;
            (flags.encoding, flags.wire) = (Some(format.encoding), flags.wire.apply(format).wire());
        }
        let encoding = flags.format()?.encoding;
        if case.op == Op::Encode && !case.input.len().is_multiple_of(encoding.data_step()) {
            return Err(error!(
                "{encoding} is defined only for whole blocks of {} bytes",
                encoding.data_step()
            ));
        }
        let prelude = Prelude::parse(&self.after, self.rounds).map_err(Error)?;
        if codecs.is_empty()
            && catalogue::entries().iter().any(|codec| {
                codec.terms.encoding == encoding && catalogue::is_in(catalogue::ALL, &codec.name)
            })
        {
            let all = self.selection.resolve(&[catalogue::ALL.into()])?;
            let absent;
            (codecs, absent) =
                all.into_iter().partition(|codec| codec.setup.check_runtime(&codec.name).is_ok());
            if !absent.is_empty() {
                output::remark(&format!(
                    "cannot run here: {}",
                    absent
                        .iter()
                        .map(|codec: &Description| codec.name.clone())
                        .collect::<Vec<_>>()
                        .join(", ")
                ));
            }
        }
        let answers = self.jobs.map(&codecs, |codec, _| self.ask(codec, &prelude, &case));
        interrupted()?;

        let flags = &self.selection.flags;
        let judge = Judge::new(flags.format()?, flags.profile.unwrap_or_default());
        let results: Vec<(String, Result<Answer>)> =
            codecs.iter().map(|codec: &Description| codec.name.clone()).zip(answers).collect();
        output::print(&if self.format == TextOrJson::Text {
            as_text(&judge, &case, &results)
        } else {
            as_json(&judge, &case, &results)
        })?;
        let status = |(name, answer): &(String, Result<Answer>)| match answer {
            Ok(answer)
                if answer.violation.is_some_and(|violation| violation.level == Level::Error) =>
            {
                Status::Fail
            }
            Ok(_) => Status::Pass,
            Err(cause) => {
                output::complain(&format!("{name}: {cause}"));
                Status::Incomplete
            }
        };
        Ok(results.iter().map(status).fold(Status::Pass, Status::max))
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

/// Why the strict reference rejects the text, if it does.
fn reason(judge: &Judge, case: &Case) -> Option<String> {
    let Reading { validity, rule, .. } = judge.expect(case.op, &case.input);
    let rule =
        rule.filter(|_| validity != Validity::Valid || judge.profile.own_clause().is_some())?;
    let clause = judge.profile.clause(rule, judge.format.encoding);
    // A profile may pass over the first flaw, and object to a later one.
    Some(match judge.decoding().decode(&case.input) {
        Err(error) if error.rule == rule => format!("{error}, {clause}"),
        _ => format!("{} ({rule}), {clause}", judge.format.flaw_in(&case.input, rule)),
    })
}

fn as_text(judge: &Judge, case: &Case, results: &[(String, Result<Answer>)]) -> String {
    let row = |(name, answer): &(String, Result<Answer>)| {
        let cells =
            answer.as_ref().map_or([String::new(), String::new(), "cannot run".into()], |answer| {
                let verdict = answer.violation.map_or("ok".into(), |violation| {
                    format!("{}[{}]", violation.level, violation.rule)
                });
                [
                    show::line(&answer.version),
                    if answer.reply == Reply::Skip { String::new() } else { verdict },
                    answer.reply.describe_for(case),
                ]
            });
        [show::line(name)].into_iter().chain(cells).collect()
    };
    let header = ["codec", "version", "verdict", "result"].map(String::from).to_vec();
    let expected = expectation(judge.format, case, &judge.expect(case.op, &case.input));
    let reason = reason(judge, case).map(|reason| format!(": {reason}")).unwrap_or_default();
    format!(
        "input      {}\nreference  {expected}{reason}\n\n{}",
        case.describe(),
        output::table([header].into_iter().chain(results.iter().map(row)).collect())
    )
}

fn as_json(judge: &Judge, case: &Case, results: &[(String, Result<Answer>)]) -> String {
    let result = |(name, answer): &(String, Result<Answer>)| match answer {
        Ok(Answer { version, reply, violation }) => json::without_nulls(json!({
            "codec": name,
            "version": version,
            "actual": json::reply(reply),
            "rule": violation.map(|violation| violation.rule.to_string()),
            "level": violation.map(|violation| violation.level),
        })),
        Err(cause) => json!({"codec": name, "problem": cause.0}),
    };
    json::to_text(&json::without_nulls(json!({
        "format": 1,
        "encoding": judge.format.encoding,
        "op": case.op,
        "input": hex::encode(&case.input),
        "expected": json::expected(&judge.expect(case.op, &case.input)),
        "reason": reason(judge, case),
        "results": results.iter().map(result).collect::<Vec<Value>>(),
    })))
}
