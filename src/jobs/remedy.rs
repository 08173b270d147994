//! What to use instead of a codec that has errors. Nothing is offered that has not passed an audit.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::drivers::description::{Description, Promises, Role, Setup};
use crate::drivers::flags::catalogue;
use crate::drivers::languages;
use crate::engine::codec::Reply;
use crate::engine::findings::{Finding, Remedy, Report, Status};
use crate::engine::session::Session;
use crate::engine::{dialect, plan};
use crate::spec::case::Case;
use crate::spec::reference::{Level, Op, Profile, Validity};
use crate::support::interrupt::interrupted;
use crate::support::show;

pub(crate) struct RemedySearch<'a> {
    /// Audits a codec.
    pub(crate) audit: &'a (dyn Fn(&Description) -> Report + Sync),
    /// The options that make `basediff audit` do just what that does.
    pub(crate) options: Vec<String>,
    pub(crate) case_timeout: Duration,
    /// Whether the codec that these flags name has passed.
    pub(crate) verdicts: Mutex<HashMap<Vec<String>, bool>>,
}

type Replies = HashMap<Case, Reply>;

/// A codec with errors.
struct Failing<'a> {
    codec: &'a Description,
    report: &'a Report,
    errors: Vec<&'a Finding>,
    /// The inputs of its errors, and texts that show what a decoder takes.
    cases: Vec<Case>,
    /// What it gives for those, once a remedy needs that. To start a codec may mean to compile it.
    replies: OnceCell<Option<(Replies, bool)>>,
}

fn has_no_errors(report: &Report) -> bool {
    report.status() != Status::Incomplete
        && report.findings.iter().all(|it| it.level != Level::Error)
}

impl RemedySearch<'_> {
    /// Keeps the verdict of an audit that has run anyway.
    pub(crate) fn note(&self, codec: &Description, report: &Report) {
        let mut verdicts = self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        verdicts.insert(self.flags(codec), has_no_errors(report));
    }

    /// The newest release if that passes, the first other call that does, and the first guard. `siblings` are the codecs of its package.
    pub(crate) fn remedies(
        &self,
        codec: &Description,
        report: &Report,
        siblings: &[Description],
    ) -> Vec<Remedy> {
        let errors = report.open(Level::Error);
        // No other call has been held to what this one promises.
        if errors.iter().any(|finding| finding.case.call.own_flag().is_some()) {
            return Vec::new();
        }
        let mut cases: Vec<Case> = errors.iter().map(|finding| finding.case.whole()).collect();
        cases.extend(plan::vector_cases(report.used));
        cases.extend(dialect::most_telling(report.used).into_iter().map(Case::decode));
        let failing = Failing { codec, report, errors, cases, replies: OnceCell::new() };
        let first = |kind, candidates: Vec<Description>| {
            candidates.iter().find_map(|candidate| self.try_out(kind, &failing, candidate))
        };
        first("release", failing.newest_release().into_iter().collect())
            .into_iter()
            .chain(first("call", failing.other_calls(siblings)))
            .chain(first("guard", failing.guards()))
            .collect()
    }

    fn flags(&self, codec: &Description) -> Vec<String> {
        let mut flags = self.options.clone();
        if codec.address.is_empty() {
            flags.extend(["-e".into(), codec.terms.encoding.to_string()]);
            flags.extend(codec.terms.wire.words());
        }
        if codec.terms.profile != Profile::Rfc {
            flags.push(format!("--profile={}", codec.terms.profile));
        }
        [flags, codec.words()].concat()
    }

    /// The codec's replies, and whether any of them is an error.
    fn replies(&self, codec: &Description, cases: &[Case]) -> Option<(Replies, bool)> {
        let mut started = languages::start(codec, self.case_timeout).ok()?;
        let mut session =
            Session::unprobed(&mut *started.runner, codec.terms.format(), codec.terms.profile);
        let (mut replies, mut has_error) = (Replies::new(), false);
        session.sweep(cases.iter().cloned(), &mut |call| {
            has_error |= call.is_error();
            replies.insert(call.case.clone(), call.reply.clone());
        });
        Some((replies, has_error))
    }

    /// An error that only fuzzing has found is no part of an audit, so those cases come first.
    fn try_out(
        &self,
        kind: &'static str,
        failing: &Failing,
        candidate: &Description,
    ) -> Option<Remedy> {
        let flags = self.flags(candidate);
        let known = || self.verdicts.lock().ok()?.get(&flags).copied();
        if interrupted().is_err() || known() == Some(false) {
            return None;
        }
        let (new, _) =
            self.replies(candidate, &failing.cases).filter(|(_, has_error)| !has_error)?;
        if known().is_none() {
            self.note(candidate, &(self.audit)(candidate));
        }
        known().filter(|&has_passed| has_passed)?;
        let (old, _) =
            failing.replies.get_or_init(|| self.replies(failing.codec, &failing.cases)).as_ref()?;
        Some(Remedy { kind, summary: failing.summary(candidate, old, &new), flags })
    }
}

impl Failing<'_> {
    fn failing_ops(&self) -> BTreeSet<Op> {
        self.errors.iter().map(|finding| finding.case.op).collect()
    }

    /// The same calls in the newest release of an installed package, if its registry has the installed one too.
    fn newest_release(&self) -> Option<Description> {
        let copy = self.codec.setup.installed.as_ref().filter(|copy| copy.is_published)?;
        let mut codec = Description { discovered: None, ..self.codec.clone() };
        codec.setup.installed = None;
        let releases = languages::releases(&codec.setup).ok()?;
        let newest = releases
            .last()
            .filter(|it| **it != copy.version && releases.contains(&copy.version))?;
        Some(codec.at_version(newest))
    }

    /// Calls of the same shape in its package, and then in its language's catalogue. Its own wire format comes first.
    fn other_calls(&self, siblings: &[Description]) -> Vec<Description> {
        let Self { codec, report, .. } = self;
        let runtime = Setup {
            interpreter: codec.setup.interpreter.clone(),
            no_confine: codec.setup.no_confine,
            ..Setup::default()
        };
        // One shell command is no other call of another.
        let is_of_its_language = |entry: &Description| {
            entry.setup.lang == codec.setup.lang && languages::of(&codec.setup).adapter.is_some()
        };
        let entries = catalogue::entries().into_iter().filter(is_of_its_language);
        let role = |codec: &Description, op: Op| -> Option<Role> {
            codec.expressions().iter().find(|it| it.op == op).map(|it| it.role)
        };
        let does_its_job = |other: &Description| {
            other.terms.encoding == report.used.encoding
                && other.terms.is_for_strings() == codec.terms.is_for_strings()
                && (other.terms.wire == report.used.wire() || !codec.terms.exact_format)
                && self.failing_ops().iter().all(|&op| role(other, op) == role(codec, op))
                && other.name != codec.name
        };
        let mut calls: Vec<Description> = siblings
            .iter()
            .cloned()
            .chain(entries.map(|entry| entry.surrounded(&runtime, Promises::default())))
            .filter(does_its_job)
            .collect();
        for other in &mut calls {
            other.terms.profile = codec.terms.profile;
        }
        calls.sort_by_key(|other| other.terms.wire != report.used.wire());
        calls
    }

    /// Its decoder, behind a check that its encoder gives the text back. That can only refuse more.
    fn guards(&self) -> Vec<Description> {
        let Self { codec, report, .. } = self;
        let is_too_lenient = |finding: &&Finding| {
            finding.case.op == Op::Decode
                && finding.actual.is_acceptance()
                && finding.expected.validity != Validity::Valid
        };
        let may_help = self.errors.iter().all(is_too_lenient)
            && !report.used.has_lines()
            && !codec.setup.is_builtin();
        if !may_help {
            return Vec::new();
        }
        let plain = |op: Op| codec.code.get(op, Role::Plain);
        let (Some(encode), Some(decode)) = (plain(Op::Encode), plain(Op::Decode)) else {
            return Vec::new();
        };
        let mut guards = Vec::new();
        for template in languages::of(&codec.setup).guards {
            let pieces: Vec<String> =
                template.split("DECODE").map(|it| it.replace("ENCODE", encode)).collect();
            let mut guard = Description { address: Vec::new(), ..(*codec).clone() };
            guard.terms.encoding = report.used.encoding;
            guard.terms.wire = report.used.wire();
            for role in [Role::Into, Role::Size, Role::Chunks] {
                guard.code.calls.remove(&(Op::Decode, role));
            }
            guard.code.calls.insert((Op::Decode, Role::Plain), pieces.join(decode));
            guards.push(guard);
        }
        guards
    }

    /// The call, what it refuses that the codec took, and any other wire format.
    fn summary(&self, remedy: &Description, old: &Replies, new: &Replies) -> String {
        let one_line = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
        let calls: Vec<String> = self
            .failing_ops()
            .iter()
            .filter_map(|&op| remedy.code.call(op))
            .map(one_line)
            .collect();
        let mut words = calls.join(" and ");
        if remedy.setup.is_builtin()
            && let Some(package) = &remedy.setup.package
        {
            words += &format!(", of {package},");
        }
        if self.codec.setup.installed.is_some()
            && remedy.setup.installed.is_none()
            && let Some(package) =
                remedy.setup.package.as_ref().filter(|_| !remedy.setup.is_builtin())
        {
            words = format!("upgrade to {package}, where {words}");
        }
        words += if calls.len() > 1 { " have no errors." } else { " has no errors." };

        let format = self.report.used;
        let is_newly_refused = |(case, reply): &(&Case, &Reply)| {
            case.op == Op::Decode
                && reply.is_acceptance()
                && matches!(new.get(*case), Some(Reply::Reject(_)))
        };
        let flaws: BTreeSet<_> = old
            .iter()
            .filter(is_newly_refused)
            .map(|(case, _)| {
                Profile::Rfc
                    .read(format, &case.input)
                    .rule
                    .map(|rule| (rule, format.flaw_in(&case.input, rule)))
            })
            .collect();
        let subjects: Vec<&str> = flaws.iter().flatten().map(|&(_, subject)| subject).collect();
        if !subjects.is_empty() {
            words += &format!(" It now refuses text with {}.", subjects.join(", "));
        }
        if flaws.contains(&None) {
            words += " It also refuses some text that is valid in the present format.";
        }
        let other = remedy.terms.format();
        if other != format {
            words += &format!(" Its wire format is another: {other}.");
        }
        show::line(&words)
    }
}
