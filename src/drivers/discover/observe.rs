//! Says what one call is, as its results show, or else its name.

use super::bench::Way;
use super::candidate::{Candidate, Seen};
use super::name::names_an_encoding;
use super::other::{self, OTHER_LENGTH, Reason};
use super::recognise::{self, Fit};
use crate::drivers::description::TextAs;
use crate::drivers::languages::export::{Route, words};
use crate::drivers::languages::trial::{Caller, Form, Returned};
use crate::engine::dialect::readable;
use crate::spec::reference::{Format, Op};

/// One candidate, and the means to call it.
pub(super) struct Observer<'a> {
    pub(super) caller: &'a mut dyn Caller,
    pub(super) ways: Vec<Way>,
    pub(super) candidate: &'a Candidate,
    /// A call that compiles for bytes has declared that it takes them.
    pub(super) is_typed: bool,
}

/// What a call is, and what else it would be if its pair were for bytes.
pub(super) type Observation = (Seen, Option<Seen>);

type Writes = (&'static Form, Fit);

impl Observer<'_> {
    /// `written` are the formats of the package's encoders, which may have symbols or affixes of their own.
    pub(super) fn observe(&mut self, op: Op, written: &[Format]) -> Observation {
        let observation = match op {
            Op::Encode => self.as_encoder(),
            Op::Decode => self.as_decoder(written),
        };
        let Candidate { export, name, .. } = self.candidate;
        let opposite = if op == Op::Encode { "decode" } else { "encode" };
        let is_unnamed = export.route != Route::Guess
            && name.radix.is_none()
            && !names_an_encoding(&export.owner);
        if observation.0.is_audited()
            && is_unnamed
            && name.is_plain
            && words(&export.name).iter().any(|it| it == opposite)
        {
            // So packed decimal digits look like base16 the other way round.
            return (
                Seen::other("its name has the other direction, so it is for another format"),
                None,
            );
        }
        observation
    }

    fn ways(&self, op: Op, is_for_strings: bool) -> Vec<Way> {
        let fits = |way: &&Way| {
            way.form.op == op
                && !way.form.is_number
                && way.form.is_for_strings == (is_for_strings && op == Op::Encode)
        };
        self.ways.iter().filter(fits).copied().collect()
    }

    /// A function may be an encoder for bytes, for strings, or for both.
    fn as_encoder(&mut self) -> Observation {
        let name = &self.candidate.name;
        let (bytes, strings) = (self.writes(false), self.writes(true));
        let is_exact =
            [&bytes, &strings].iter().any(|it| matches!(it, Ok(Some((_, fit))) if fit.is_exact()));
        let names_two = name.radix.is_none() && names_an_encoding(&self.candidate.export.name);
        let is_near = matches!((&bytes, &strings), (Ok(Some(_)), _) | (_, Ok(Some(_))));
        if is_near
            && (names_two || !is_exact)
            && let Some(reason) = self.other_job_with_strings()
        {
            return (Seen::other(reason), None);
        }
        let for_utf8 = strings.ok().flatten().filter(|(_, fit)| fit.takes_utf8);
        let seen = match (bytes, strings) {
            (Ok(Some(bytes @ (form, fit))), _) if fit.is_for_text_only() => {
                let is_declared = self.is_typed && form.kind == TextAs::Bytes;
                match for_utf8 {
                    Some(strings) if !is_declared => {
                        return (Seen::Encodes(vec![strings]), Some(Seen::Encodes(vec![bytes])));
                    }
                    _ if fit.is_never_wrong && !name.is_plain => {
                        Seen::other("it refuses all but UTF-8")
                    }
                    _ => Seen::Encodes(vec![bytes]),
                }
            }
            (Ok(Some(bytes)), _) => Seen::Encodes([bytes].into_iter().chain(for_utf8).collect()),
            (_, Ok(Some(strings @ (_, fit)))) => match fit {
                Fit { takes_utf8: false, is_never_wrong: true, .. } => {
                    Seen::other("it refuses all but ASCII")
                }
                Fit { takes_utf8: false, .. } if !name.is_telling => {
                    Seen::uncalled("it is right only for ASCII")
                }
                _ => Seen::Encodes(vec![strings]),
            },
            (Err(reason), _) => Seen::other(reason),
            _ => Seen::Nothing,
        };
        (seen, None)
    }

    /// The first way in which it writes a format, unless a later one is exact. Or else why it is no encoder.
    fn writes(&mut self, is_for_strings: bool) -> Result<Option<Writes>, &'static str> {
        let Candidate { export, name, .. } = self.candidate;
        let radix = if name.is_plain { name.radix } else { None };
        let mut best = Ok(None);
        for way in self.ways(Op::Encode, is_for_strings) {
            let Some(fit) = recognise::as_encoder(&mut way.on(self.caller), radix, is_for_strings)
            else {
                continue;
            };
            if let Some(reason) = self.why_no_encoder(way, &fit) {
                if matches!(best, Ok(None)) {
                    best = Err(reason);
                }
                continue;
            }
            // A string stands for bytes only where the function shows that it takes it so.
            let is_converted =
                !is_for_strings && way.form.kind == TextAs::Str && export.takes.is_none();
            let takes_high_bytes = fit.takes_binary || (fit.takes_utf8 && name.is_telling);
            if (is_converted && !takes_high_bytes)
                || (is_for_strings && !fit.takes_utf8 && !fit.takes_ascii)
            {
                continue;
            }
            if fit.is_exact() {
                return Ok(Some((way.form, fit)));
            }
            if !matches!(best, Ok(Some(_))) {
                best = Ok(Some((way.form, fit)));
            }
        }
        best
    }

    fn why_no_encoder(&mut self, way: Way, fit: &Fit) -> Reason {
        let Candidate { export, name, .. } = self.candidate;
        let call = &mut way.on(self.caller);
        if export.may_need_more && other::joins_arguments(call, fit.format) {
            Some("it encodes its input together with another argument")
        } else if other::varies_its_prefix(call, fit.format) {
            Some("its prefix depends on the data")
        } else if !name.is_plain && other::frames_otherwise(call, fit) {
            Some(OTHER_LENGTH)
        } else if !name.is_telling && export.is_of_instance() && other::holds_back(call, fit.format)
        {
            Some("it is one step of a stream")
        } else if let Some(reason) = other::adds_bytes(call, fit.format) {
            Some(reason)
        } else if !fit.has_right_length && (!name.is_plain || fit.format.has_hrp()) {
            Some(OTHER_LENGTH)
        } else {
            None
        }
    }

    fn other_job_with_strings(&mut self) -> Reason {
        // A string reaches a function in the same way as data and as text.
        let ways = [self.ways(Op::Encode, true), self.ways(Op::Decode, false)].concat();
        ways.into_iter().find_map(|way| other::encodes_other_than_string(&mut way.on(self.caller)))
    }

    fn as_decoder(&mut self, written: &[Format]) -> Observation {
        let Candidate { export, name, .. } = self.candidate;
        let (mut forms, mut forms_for_bytes, mut reason) = (Vec::new(), Vec::new(), None);
        let is_kept = |fit: &Fit| {
            name.binds.is_none_or(|own| own.radix() == fit.format.encoding.radix())
                && (fit.is_ever_right || export.route != Route::Guess)
        };
        for way in self.ways(Op::Decode, false) {
            let mut reads = recognise::as_decoder(&mut way.on(self.caller), written, false);
            if reads.iter().any(Fit::is_for_text_only)
                && !reads.iter().any(|it| it.takes_binary)
                && !self.gives_bytes(way, &reads)
            {
                reads.retain(is_kept);
                forms_for_bytes.push((way.form, reads));
                reads = recognise::as_decoder(&mut way.on(self.caller), written, true);
            }
            reads.retain(is_kept);
            let mut inexact = reads.iter().filter(|it| !it.is_exact());
            if let Some(why) =
                inexact.find_map(|it| other::drops_bytes(&mut way.on(self.caller), it.format))
            {
                reason = Some(why);
            } else if reads.iter().any(|it| name.is_plain || it.has_right_length) {
                forms.push((way.form, reads));
            } else if !reads.is_empty() {
                reason = Some(OTHER_LENGTH);
            }
        }
        if forms.is_empty() {
            return (reason.map_or(Seen::Nothing, Seen::other), None);
        }
        forms_for_bytes.retain(|(_, reads)| !reads.is_empty());
        (
            Seen::Decodes(forms),
            (!forms_for_bytes.is_empty()).then_some(Seen::Decodes(forms_for_bytes)),
        )
    }

    fn gives_bytes(&mut self, way: Way, reads: &[Fit]) -> bool {
        let mut texts = reads.iter().map(|it| it.format.encode(&readable(12)));
        texts.any(|text| matches!(self.caller.call(way.number, &text), Returned::Bytes(_)))
    }

    /// What a call is whose results come near to no format. `promised` is the format of its twin, or of its name.
    pub(super) fn by_name(&mut self, promised: Option<Format>, has_twin_for_objects: bool) -> Seen {
        let Candidate { export, name, .. } = self.candidate;
        let (Some(op), Some(format)) = (name.op, promised) else {
            return match Op::ALL.iter().find_map(|&op| self.answering(op, false, b"00")) {
                Some(_) => Seen::other("its results are of no encoding that basediff has"),
                None => Seen::uncalled("no input was found that it takes"),
            };
        };
        let sample = if op == Op::Encode { readable(12) } else { format.encode(&readable(12)) };
        let answering = self.answering(op, format.is_for_strings, &sample);
        if let Some(reason) = self.other_job(op, format, answering.is_none()) {
            return Seen::other(reason);
        }
        if op == Op::Encode && has_twin_for_objects {
            return Seen::other("it takes the objects that its decoder returns");
        }
        match answering.or(self.ways(op, format.is_for_strings).first().copied()) {
            Some(way) if !export.may_need_more && !export.is_into => match op {
                Op::Encode => Seen::Encodes(vec![(way.form, Fit::claimed(format))]),
                Op::Decode => {
                    Seen::Decodes(vec![(way.form, vec![Fit::claimed(format.on_one_line())])])
                }
            },
            _ => Seen::uncalled("it needs other arguments"),
        }
    }

    /// The first way to call it in which it returns something.
    fn answering(&mut self, op: Op, is_for_strings: bool, input: &[u8]) -> Option<Way> {
        let mut ways = self.ways(op, is_for_strings).into_iter();
        ways.find(|way| self.caller.call(way.number, input) != Returned::Nothing)
    }

    /// Why it is seen to be right for another type of argument or result, if it is.
    fn other_job(&mut self, op: Op, format: Format, refuses_bytes: bool) -> Reason {
        for way in self.ways.clone() {
            let typed = &mut |input: &[u8]| self.caller.call(way.number, input);
            let reason = match (op, way.form.op) {
                (Op::Decode, _) if way.form.is_number => other::reads_one_symbol(typed, format),
                (Op::Decode, Op::Decode) => other::returns_other_than_bytes(typed, format),
                (Op::Encode, _) if way.form.is_number => {
                    other::takes_numbers(&mut way.on(self.caller), refuses_bytes)
                }
                (Op::Encode, Op::Encode) => other::adds_bytes(&mut way.on(self.caller), format),
                _ => None,
            };
            if reason.is_some() {
                return reason;
            }
        }
        if op == Op::Encode { self.other_job_with_strings() } else { None }
    }
}
