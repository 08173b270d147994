//! What might take the place of a codec. Each candidate is held to exactly the format that it has to keep.

use crate::drivers::description::{Description, Role, Terms};
use crate::drivers::flags::catalogue;
use crate::drivers::languages;
use crate::spec::reference::{Format, Op};

/// A codec, and what a remedy has to do in its place.
pub(crate) struct Need<'a> {
    pub(crate) codec: &'a Description,
    pub(crate) format: Format,
    /// The operations that are to be replaced.
    pub(crate) ops: Vec<Op>,
}

impl Need<'_> {
    fn terms(&self) -> Terms {
        Terms { profile: self.codec.terms.profile, ..Terms::of(self.format) }
    }

    /// The same calls in the newest release of an installed package, if its registry has the installed one too.
    pub(super) fn newest_release(&self) -> Option<Description> {
        let copy = self.codec.setup.installed.as_ref().filter(|copy| copy.is_published)?;
        let mut codec = Description { discovered: None, terms: self.terms(), ..self.codec.clone() };
        codec.setup.installed = None;
        let releases = languages::releases(&codec.setup).ok()?;
        let newest = releases.last()?;
        if *newest == copy.version || !releases.contains(&copy.version) {
            return None;
        }
        Some(codec.at_version(newest))
    }

    /// Calls of the same shape and format among `siblings`, and then in its language's catalogue.
    pub(crate) fn other_calls(&self, siblings: &[Description]) -> Vec<Description> {
        let role = |codec: &Description, op: Op| -> Option<Role> {
            codec.expressions().iter().find(|it| it.op == op).map(|it| it.role)
        };
        let mut calls = Vec::new();
        for other in siblings.iter().cloned().chain(catalogue::beside(self.codec)) {
            if other.terms.format() == self.format
                && other.name != self.codec.name
                && self.ops.iter().all(|&op| role(&other, op) == role(self.codec, op))
            {
                calls.push(Description { terms: self.terms(), ..other });
            }
        }
        calls
    }

    /// Its decoder, behind a check that its encoder gives the text back. That can only refuse more.
    pub(crate) fn guards(&self) -> Vec<Description> {
        let codec = self.codec;
        let plain = |op: Op| codec.code.get(op, Role::Plain);
        let (Some(encode), Some(decode)) = (plain(Op::Encode), plain(Op::Decode)) else {
            return Vec::new();
        };
        if self.ops != [Op::Decode] || self.format.has_lines() || codec.setup.is_builtin() {
            return Vec::new();
        }
        let mut guards = Vec::new();
        for template in languages::of(&codec.setup).guards {
            let pieces =
                Vec::from_iter(template.split("DECODE").map(|it| it.replace("ENCODE", encode)));
            let mut guard =
                Description { address: Vec::new(), terms: self.terms(), ..codec.clone() };
            for role in [Role::Into, Role::Size, Role::Chunks] {
                guard.code.calls.remove(&(Op::Decode, role));
            }
            guard.code.calls.insert((Op::Decode, Role::Plain), pieces.join(decode));
            guards.push(guard);
        }
        guards
    }

    /// The expressions of `remedy` that a user has to write. Their lines are kept, as one may end in a comment.
    pub(crate) fn code_of(&self, remedy: &Description) -> String {
        let calls = self.ops.iter().filter_map(|&op| remedy.code.call(op));
        Vec::from_iter(calls.map(str::trim)).join(" and ")
    }
}
