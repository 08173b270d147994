//! The plain call of a codec that only takes a buffer, and wants it to have the exact size.

use crate::engine::codec::{Abilities, Batch, Break, Fault, Feed, Offer, Reply, Runner};
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::{Format, Op};
use crate::support::Result;

/// For each operation, whether plain calls get a buffer of the exact size in place of a roomy one.
#[derive(Clone, Copy)]
pub(super) struct ExactBuffers {
    format: Format,
    is_exact: [bool; 2],
}

impl ExactBuffers {
    /// Tries both sizes on valid input.
    pub(super) fn learn(runner: &mut dyn Runner, format: Format) -> Self {
        let mut wants_exact = |op: Op| {
            let abilities = runner.abilities();
            if !abilities.offers(op, Offer::IntoOnly) || abilities.offers(op, Offer::Size) {
                return false;
            }
            let data = b"a sample of 20 bytes".repeat(3);
            let (text, case) = (format.encode(&data), |input: &[u8]| Case::new(op, input));
            let (case, right) =
                if op == Op::Encode { (case(&data), text) } else { (case(&text), data) };
            let mut is_right = |case: Case| {
                let cases = [case];
                let mut batch = Batch::of(&cases);
                runner.stream(&mut batch).is_ok()
                    && batch.replies.first().and_then(Reply::output).map(<[u8]>::len)
                        == Some(right.len())
            };
            // In the smallest radices, and with a long prefix, a text can be longer than a roomy buffer.
            let may_outgrow = op == Op::Encode
                && (format.encoding.radix() < 4 || format.encode(&[]).len() > roomy(0) / 2);
            (may_outgrow || !is_right(case.clone()))
                && is_right(case.with(Call::Buffer(right.len())))
        };
        Self { format, is_exact: [wants_exact(Op::Encode), wants_exact(Op::Decode)] }
    }

    /// [`Runner::stream`], with plain cases fitted on their way to the codec.
    pub(super) fn stream(
        self,
        runner: &mut dyn Runner,
        feed: &mut dyn Feed,
    ) -> Result<Option<Break>> {
        if self.is_exact == [false; 2] {
            return runner.stream(feed);
        }
        Ok(runner.stream(&mut ExactFeed { exact_buffers: self, feed })?.map(|broken| Break {
            case: as_plain(broken.case),
            reply: broken.reply,
            unanswered: broken.unanswered.into_iter().map(as_plain).collect(),
        }))
    }

    /// What is left of the codec's abilities. An offset and a second build go with a roomy buffer.
    pub(super) fn restrict(self, mut abilities: Abilities) -> Abilities {
        for (offers, _) in
            abilities.offers.iter_mut().zip(self.is_exact).filter(|(_, is_exact)| *is_exact)
        {
            offers.remove_all(Offer::Offset | Offer::SignedChar | Offer::UnsignedChar);
        }
        abilities
    }
}

fn as_plain(mut case: Case) -> Case {
    if let Call::ExactBuffer(_) = case.call {
        case.call = Call::Plain;
    }
    case
}

struct ExactFeed<'a> {
    exact_buffers: ExactBuffers,
    feed: &'a mut dyn Feed,
}

impl Feed for ExactFeed<'_> {
    fn next_case(&mut self) -> Option<Case> {
        let mut case = self.feed.next_case()?;
        if self.exact_buffers.is_exact[case.op as usize] && case.call.is_plain() {
            case.call = Call::ExactBuffer(case.exact_size(self.exact_buffers.format));
        }
        Some(case)
    }

    fn answer(&mut self, case: Case, reply: Reply) {
        self.feed.answer(as_plain(case), reply);
    }

    fn remark(&mut self, case: &Case, fault: Fault) {
        self.feed.remark(&as_plain(case.clone()), fault);
    }
}
