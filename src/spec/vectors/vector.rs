//! One vector.

use serde::{Deserialize, Serialize};

use super::extra::Extra;
use crate::spec::case::{Call, Prelude};
use crate::spec::reference::{Format, Op, Profile, Reading, Validity};
use crate::support::{digest, short_id};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Vector {
    /// The id that its file gave it.
    pub(crate) given_id: Option<String>,
    pub(crate) format: Format,
    /// The profile under which `result` holds, where that is not simply what the RFC says.
    pub(crate) profile: Option<Profile>,
    pub(crate) result: Validity,
    /// Empty, and meaningless, in an invalid vector.
    pub(crate) data: Vec<u8>,
    pub(crate) text: Vec<u8>,
    /// Limits a valid vector to one direction.
    pub(crate) only: Option<Op>,
    pub(crate) call: Call,
    pub(crate) prelude: Prelude,
    pub(crate) rules: Vec<String>,
    pub(crate) comment: String,
    pub(crate) found: Vec<Sighting>,
    pub(crate) extra: Extra,
}

/// A codec that got a regression vector wrong. Bytes are hex.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sighting {
    pub(crate) codec: String,
    pub(crate) version: String,
    pub(crate) outcome: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) output: Option<String>,
    /// The input before shrinking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) original: Option<String>,
    /// The requests that came first, if the input alone does not fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) after: Vec<String>,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Vector {
    pub(crate) fn new(format: Format, result: Validity, data: Vec<u8>, text: Vec<u8>) -> Self {
        Self {
            given_id: None,
            format,
            profile: None,
            result,
            data: if result == Validity::Invalid { Vec::new() } else { data },
            text,
            only: None,
            call: Call::Plain,
            prelude: Prelude::default(),
            rules: Vec::new(),
            comment: String::new(),
            found: Vec::new(),
            extra: Extra::default(),
        }
    }

    /// The vector that says of `text` what `reading` says.
    pub(crate) fn of_text(
        format: Format,
        profile: Profile,
        text: &[u8],
        reading: &Reading,
    ) -> Self {
        let data = reading.natural.clone().unwrap_or_default();
        let decode_only = reading.validity == Validity::Valid && format.encode(&data) != text;
        let differs = Profile::Rfc.read(format, text).validity != reading.validity;
        Self {
            profile: (differs && profile != Profile::Rfc).then_some(profile),
            only: decode_only.then_some(Op::Decode),
            ..Self::new(format, reading.validity, data, text.to_vec())
        }
    }

    pub(crate) fn id(&self) -> String {
        self.given_id.clone().unwrap_or_else(|| short_id(self.digest()))
    }

    /// Stands for what the vector demands. Comments and sightings do not change it.
    pub(crate) fn digest(&self) -> [u8; 32] {
        let only = self.only.map_or("", Op::name);
        let mut demand = format!("{} {} {only} {:?}", self.format, self.result, self.call.splits());
        demand.extend(self.call.word());
        if !self.prelude.is_empty() {
            demand += &format!(" {:?} {}", self.prelude.requests(), self.prelude.rounds);
        }
        digest(&[demand.as_bytes(), &self.data, &self.text])
    }

    /// The directions in which the vector is checked.
    pub(crate) fn ops(&self) -> impl Iterator<Item = Op> {
        let applies = |op: &Op| match self.result {
            Validity::Valid => self.only.is_none_or(|only| only == *op),
            _ => *op == Op::Decode,
        };
        Op::ALL.iter().copied().filter(applies)
    }

    pub(crate) fn input(&self, op: Op) -> &[u8] {
        if op == Op::Encode { &self.data } else { &self.text }
    }

    pub(crate) fn case(&self, op: Op) -> crate::spec::case::Case {
        crate::spec::case::Case { op, input: self.input(op).to_vec(), call: self.call.clone() }
    }

    /// Takes over what `twin`, which has the same content, knows in addition.
    pub(super) fn absorb(&mut self, twin: Self) {
        for rule in twin.rules {
            if !self.rules.contains(&rule) {
                self.rules.push(rule);
            }
        }
        for new in twin.found {
            if !self
                .found
                .iter()
                .any(|old| (&old.codec, &old.version) == (&new.codec, &new.version))
            {
                self.found.push(new);
            }
        }
        if self.comment.is_empty() {
            self.comment = twin.comment;
        }
    }

    /// The same test for a codec with another wire format or profile, of the same encoding.
    ///
    /// A vector that the reference disagrees with is never corrected: it stays as its author wrote it.
    pub(crate) fn adapted(&self, format: Format, profile: Profile) -> Self {
        let own_profile = self.profile.unwrap_or_default();
        let profile = if profile == Profile::Rfc { own_profile } else { profile };
        if (format, profile) == (self.format, own_profile) {
            return self.clone();
        }
        let own = own_profile.read(self.format, &self.text);
        let agrees = own.validity == self.result
            && (self.result == Validity::Invalid
                || own.natural.as_ref().is_none_or(|data| *data == self.data));
        if !agrees {
            return Self { format, ..self.clone() };
        }
        if self.format.encode(&self.data) == self.text {
            let text = format.encode(&self.data);
            let length = if self.only == Some(Op::Encode) { self.data.len() } else { text.len() };
            let call = match &self.call {
                Call::Stream(splits) => {
                    Call::split_at(splits.iter().copied().filter(|&at| at <= length).collect())
                }
                other => other.clone(),
            };
            // Another human-readable part may take a text past the limit of Bech32, or back.
            let result = profile.read(format, &text).validity;
            let only = self.only.filter(|_| result == Validity::Valid);
            return Self { format, result, only, text, call, ..self.clone() };
        }
        let mut text = self.format.without_affixes(&self.text).to_vec();
        if format.lowercase != self.format.lowercase {
            text.iter_mut()
                .filter(|byte| byte.is_ascii_alphabetic())
                .for_each(|byte| *byte ^= 0x20);
        }
        let text = match self.format.inside_affixes(&self.text) {
            Some(_) => format.add_affixes(text),
            None => self.text.clone(),
        };
        let reading = profile.read(format, &text);
        let new = Self::of_text(format, profile, &text, &reading);
        let rules = reading.rule.iter().map(ToString::to_string).collect();
        let only = (new.result == Validity::Valid).then_some(Op::Decode);
        Self {
            format,
            profile: new.profile,
            result: new.result,
            data: new.data,
            text,
            only,
            rules,
            ..self.clone()
        }
    }
}
