//! What to use instead of a codec that has errors. Nothing is offered that has not passed the same audit.

mod candidates;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

pub(super) use candidates::Need;

use super::starter::{Replies, Starter, subject_of};
use crate::drivers::description::Description;
use crate::engine::audit::Audit;
use crate::engine::codec::Reply;
use crate::engine::findings::{Finding, Remedy, RemedyKind, Report, Status};
use crate::engine::session::Session;
use crate::engine::{dialect, plan};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Level, Op, Profile, Rule, Validity};
use crate::support::interrupt::interrupted;
use crate::support::show;

pub(super) struct RemedySearch {
    pub(super) starter: Starter,
    pub(super) case_limit: Option<usize>,
    pub(super) is_quick: bool,
    /// Whether the codec that these flags name has passed.
    pub(super) verdicts: Mutex<HashMap<Vec<String>, bool>>,
}

/// Texts that show what a decoder takes, beside the vectors.
pub(super) fn telling_cases(format: Format) -> Vec<Case> {
    let mut cases = Vec::from_iter(plan::vector_cases(format));
    cases.extend(dialect::most_telling(format).into_iter().map(Case::decode));
    cases
}

/// Whether the codec has no error in the very format that it was held to.
fn is_sound(report: &Report) -> bool {
    let is_flaw = |it: &Finding| {
        it.level == Level::Error || matches!(it.rule, Rule::Format | Rule::DecodeFormat)
    };
    report.status() != Status::Incomplete && !report.findings.iter().any(is_flaw)
}

impl RemedySearch {
    /// Keeps the verdict of an audit that has run anyway.
    pub(super) fn note(&self, codec: &Description, report: &Report) {
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        verdicts.insert(self.flags(codec), is_sound(report));
    }

    /// The first that passes of the newest release, another call and a guard. `siblings` are the codecs of its package.
    pub(super) fn remedy(
        &self,
        codec: &Description,
        report: &Report,
        siblings: &[Description],
    ) -> Option<Remedy> {
        let errors = report.open(Level::Error);
        // No other call has been held to what this one promises.
        if errors.iter().any(|finding| finding.case.call.own_flag().is_some()) {
            return None;
        }
        // What the user has spelt out holds, whatever the codec turned out to use.
        let is_as_given = codec.terms.exact_format;
        let format = if is_as_given { report.format } else { codec.terms.wire.apply(report.used) };
        let has_error =
            |op: &Op| format != report.used || errors.iter().any(|it| it.case.op == *op);
        let need =
            Need { codec, format, ops: report.ops.iter().copied().filter(has_error).collect() };
        // An error that only fuzzing has found is no part of an audit.
        let mut cases = Vec::from_iter(errors.iter().map(|finding| finding.case.whole()));
        cases.extend(telling_cases(format));

        let is_too_lenient =
            |it: &&Finding| it.actual.is_acceptance() && it.expected.validity != Validity::Valid;
        let mut candidates =
            Vec::from_iter(need.newest_release().map(|it| (RemedyKind::Release, it)));
        candidates.extend(need.other_calls(siblings).into_iter().map(|it| (RemedyKind::Call, it)));
        if errors.iter().all(is_too_lenient) {
            candidates.extend(need.guards().into_iter().map(|it| (RemedyKind::Guard, it)));
        }
        for (kind, candidate) in candidates {
            let has_sound_encoder = kind == RemedyKind::Guard
                && report
                    .findings
                    .iter()
                    .all(|it| it.case.op != Op::Encode || it.level == Level::Note);
            if let Some(new) = self.try_out(&candidate, &cases, has_sound_encoder) {
                let old = self.starter.replies(codec, &cases)?;
                return Some(self.describe(
                    &need,
                    kind,
                    &candidate,
                    &newly_refused(format, &old, &new),
                ));
            }
        }
        None
    }

    /// The words after `basediff audit` that name it.
    fn flags(&self, codec: &Description) -> Vec<String> {
        let mut flags = Vec::from_iter(self.case_limit.map(|limit| format!("--max-cases={limit}")));
        flags.extend(self.starter.words());
        flags.extend(codec.words_with_terms());
        flags
    }

    /// Its replies to `cases`, if it has no error in those nor in an audit.
    fn try_out(
        &self,
        candidate: &Description,
        cases: &[Case],
        has_sound_encoder: bool,
    ) -> Option<Replies> {
        let flags = self.flags(candidate);
        let known = self.verdicts.lock().ok()?.get(&flags).copied();
        if interrupted().is_err() || known == Some(false) {
            return None;
        }
        let mut tried = candidate.clone();
        if has_sound_encoder {
            tried.code.calls.retain(|(op, _), _| *op == Op::Decode);
        }
        let mut started = self.starter.start(&tried).ok()?;
        let mut session =
            Session::unprobed(&mut *started.runner, tried.terms.format(), tried.terms.profile);
        let (mut replies, mut has_error) = (Replies::new(), false);
        session.sweep(cases.iter().cloned(), &mut |call| {
            has_error |= call.is_error();
            replies.insert(call.case.clone(), call.reply.clone());
        });
        if has_error {
            return None;
        }
        if known.is_none() {
            let audit = Audit {
                subject: subject_of(&tried),
                case_limit: self.case_limit,
                is_quick: self.is_quick,
                ends_at_first_error: true,
                ..Audit::new(tried.terms.format())
            };
            let report = audit.run_on(&mut *started.runner, &|_, _| {});
            self.note(candidate, &report);
            if !is_sound(&report) {
                return None;
            }
        }
        Some(replies)
    }

    fn describe(
        &self,
        need: &Need,
        kind: RemedyKind,
        remedy: &Description,
        refused: &[&str],
    ) -> Remedy {
        let mut claim = need.code_of(remedy);
        match &remedy.setup.package {
            Some(package) if kind == RemedyKind::Release => {
                claim = format!("upgrade to {package}, where {claim}")
            }
            Some(package) if remedy.setup.is_builtin() => claim += &format!(", of {package},"),
            _ => {}
        }
        claim += if need.ops.len() > 1 { " have no errors." } else { " has no errors." };
        let caveat = match refused {
            [] => String::new(),
            _ => format!("It now refuses text with {}.", refused.join(", ")),
        };
        Remedy::new(kind, show::lines(&claim).join("\n"), caveat, self.flags(remedy))
    }
}

/// The flaws of the texts that the codec took, and that the remedy refuses.
fn newly_refused(format: Format, old: &Replies, new: &Replies) -> Vec<&'static str> {
    let mut flaws = BTreeSet::new();
    for (case, reply) in old {
        if case.op == Op::Decode
            && reply.is_acceptance()
            && matches!(new.get(case), Some(Reply::Reject(_)))
            && let Some(rule) = Profile::Rfc.read(format, &case.input).rule
        {
            flaws.insert((rule, format.flaw_in(&case.input, rule)));
        }
    }
    flaws.into_iter().map(|(_, flaw)| flaw).collect()
}
