//! How a case fails.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::engine::codec::{Kind, Reply, Site};
use crate::engine::judge::{Assessment, Impact, Judge, TextForm, Verdict, Violation};
use crate::spec::reference::{InvitedByte, Rule};

/// How a case fails, apart from its size.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Symptom {
    pub(crate) violation: Violation,
    pub(crate) form: TextForm,
    pub(super) kind: Kind,
    /// What the plain call gives, if this is another call.
    pub(super) plain: Option<Kind>,
    /// Whether wrong output is too short, too long, or only different.
    pub(crate) shape: Option<Ordering>,
    /// For text that is refused or misread, what keeps it from being canonical.
    pub(crate) leniency: Option<Rule>,
    /// For invited text that is refused, the kinds of invited byte in it.
    pub(super) invitations: BTreeSet<InvitedByte>,
    /// The first words of a crash message.
    pub(super) gist: String,
    /// The line and function of a fault, which then say all about its cause.
    pub(super) site: Option<Site>,
    /// Invalid text gives other data than its symbols stand for. Shrinking must not hide that.
    pub(super) misreads: bool,
    /// It comes of the symbol that the decoder drops.
    pub(crate) drops: bool,
    /// It is a flawed text of a layered encoding. A checksum keeps such a text from being shrunk, so its size and
    /// content say nothing about its cause.
    pub(crate) is_flawed_under_layer: bool,
}

/// A fault at one place in the source. A memory fault without a site has only its words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    violation: Violation,
    gist: String,
    site: Option<Site>,
}

/// Beside a site, only the type of an exception counts.
fn gist(reply: &Reply) -> String {
    match (reply.kind(), reply.site()) {
        (Kind::Crash | Kind::Memory, None) => reply.gist().into(),
        (Kind::Crash, Some(_)) => reply.gist().split_once(':').map_or("", |(kind, _)| kind).into(),
        _ => String::new(),
    }
}

impl Symptom {
    pub(crate) fn of(judge: &Judge, call: &Assessment, verdict: &Verdict) -> Self {
        let (Assessment { case, reply, .. }, Verdict { violation, expected, .. }) = (call, verdict);
        let form = if expected.rule.is_none() && case.call.is_plain() {
            TextForm::Canonical
        } else {
            judge.form(case)
        };
        let of_any_call = Self {
            violation: *violation,
            form,
            kind: reply.kind(),
            plain: call.plain.as_ref().map(Reply::kind),
            shape: None,
            leniency: None,
            invitations: BTreeSet::new(),
            gist: if case.call.is_plain() || reply.kind() == Kind::Memory || reply.site().is_some()
            {
                gist(reply)
            } else {
                String::new()
            },
            site: reply.site().cloned(),
            misreads: false,
            drops: false,
            is_flawed_under_layer: false,
        };
        if !case.call.is_plain() {
            return of_any_call;
        }
        let is_wrong = matches!(violation.rule, Rule::WrongOutput(_));
        let is_refused = matches!(violation.rule, Rule::RejectsValid(_));
        let lengths = reply.output().zip(expected.natural.as_ref());
        let invited = judge
            .format
            .without_affixes(&case.input)
            .iter()
            .filter_map(|&byte| Some(judge.format.invitation(byte)?.0));
        Self {
            shape: lengths
                .filter(|_| is_wrong && form == TextForm::Canonical)
                .map(|(got, right)| got.len().cmp(&right.len())),
            leniency: expected.rule.filter(|_| is_wrong || is_refused),
            invitations: if is_refused && expected.rule.is_some() {
                invited.collect()
            } else {
                BTreeSet::new()
            },
            misreads: verdict.impact == Impact::Misreads,
            drops: judge.comes_of_dropped_symbol(case, reply),
            is_flawed_under_layer: judge.format.encoding.layer().is_some()
                && expected.rule.is_some(),
            ..of_any_call
        }
    }

    pub(super) fn place(&self) -> Option<Place> {
        let is_placed = self.site.is_some() || self.kind == Kind::Memory;
        is_placed.then(|| Place {
            violation: self.violation,
            gist: self.gist.clone(),
            site: self.site.clone(),
        })
    }

    /// Whether both break one rule by the same kind of reply, whatever their input and output.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        (self.violation, self.kind, &self.gist, &self.site)
            == (other.violation, other.kind, &other.gist, &other.site)
    }

    /// Whether it does not show which kind of invited byte is refused. The texts with one kind do.
    pub(super) fn has_mixed_invitations(&self) -> bool {
        self.invitations.len() > 1 || self.invitations.contains(&InvitedByte::AliasInOtherCase)
    }

    /// Whether a smaller case with symptom `next` may stand in for one with this symptom.
    pub(super) fn admits(&self, next: &Self) -> bool {
        if self.place().is_some() || next.place().is_some() {
            return self.place() == next.place() && next.form <= self.form;
        }
        let is_as_bad = next.violation.level <= self.violation.level
            && (next.misreads || !self.misreads || next.form == TextForm::Canonical);
        let is_repaired = next.form < self.form && is_as_bad;
        next == self
            || (is_repaired
                && (next.kind, next.plain, &next.gist) == (self.kind, self.plain, &self.gist))
    }
}
