//! What the adapter for a description offers.

use enumset::EnumSet;

use super::{Description, Expression, Role};
use crate::engine::codec::{Abilities, Offer};
use crate::spec::reference::Op;

impl Description {
    pub(crate) fn abilities(&self) -> Abilities {
        let expressions = self.expressions();
        Abilities {
            encode: self.code.call(Op::Encode).or(self.code.get(Op::Encode, Role::Trial)).is_some(),
            decode: self.code.call(Op::Decode).is_some(),
            offers: [self.offers(Op::Encode, &expressions), self.offers(Op::Decode, &expressions)],
            threads: self.code.promises.threads,
            large: true,
            sanitized: self.setup.is_sanitized(),
            costly: false,
        }
    }

    fn offers(&self, op: Op, expressions: &[Expression]) -> EnumSet<Offer> {
        let language = self.setup.traits();
        let find = |role: Role| expressions.iter().find(|it| (it.op, it.role) == (op, role));
        let plain = find(Role::Plain);
        let into = find(Role::Into);
        let stream = find(Role::Chunks);
        let has_size = find(Role::Size).is_some();

        // In C, an expression that never asks how large `out` is must get a roomy one.
        let knows_size =
            into.is_some_and(|it| !language.writes_to_out || it.names("cap") || has_size);
        let writes_to_out = plain.into_iter().chain(into).any(|it| it.names("out"));
        let is_string = self.takes_string(op) && !language.writes_to_out;
        let takes_view = |it: &Expression| {
            !is_string && !it.code.contains(&format!("{}.buffer", it.parameters[0]))
        };
        // Text with a NUL is invalid anyway, so a C string sets no limit on a decoder.
        let is_limited =
            |it: &Expression| it.names("INT64_MIN") || (op == Op::Encode && !it.names("len"));
        let offers = [
            (Offer::Limited, language.writes_to_out && plain.or(into).is_some_and(is_limited)),
            (Offer::Chunks, stream.is_some()),
            (Offer::EmptyChunks, stream.is_some()),
            (Offer::Into, knows_size),
            (Offer::InPlace, op == Op::Decode && self.code.promises.in_place && writes_to_out),
            (Offer::Length, find(Role::Length).is_some()),
            (Offer::Size, has_size),
            (Offer::IntoOnly, knows_size && plain.is_none()),
            (Offer::Offset, language.has_views && plain.or(into).is_some_and(takes_view)),
            (Offer::Again, language.can_reuse_results && plain.is_some()),
            (Offer::Write, stream.is_some_and(|it| it.takes_writer)),
            (Offer::Read, language.has_readers && stream.is_some_and(|it| !it.takes_writer)),
        ];
        offers.iter().filter(|(_, has)| *has).map(|&(offer, _)| offer).collect()
    }
}
