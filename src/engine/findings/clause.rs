//! The clause that a finding cites.

use super::finding::Finding;
use crate::spec::reference::{Op, PAD, Rule};

impl Finding {
    pub(crate) fn clause(&self) -> &'static str {
        if matches!(
            self.rule,
            Rule::Memory(_) | Rule::Buffer(_) | Rule::Undefined(_) | Rule::Leak | Rule::Race(_)
        ) && self.expected.rule.is_none()
        {
            return self.format.encoding.clause();
        }
        if matches!(self.rule, Rule::Format | Rule::DecodeFormat)
            && self.format.with_end_marker().is_some()
        {
            return "PDF 32000 §7.4.3, without its end marker";
        }
        // For a crash or a split, what is expected of a text follows from the text's own rule.
        let rule = self.expected.rule.filter(|_| self.rule.is_catch_all()).unwrap_or(self.rule);
        let particular = match self.case.op {
            Op::Encode => self.clause_on_layout(),
            Op::Decode => self.reads_digits_as_letters().then_some("RFC 4648 §3.4"),
        };
        particular.unwrap_or(self.profile.clause(rule, self.format.encoding))
    }

    /// For an encoder whose symbols are right: the clauses on line ends, padding and letter case.
    fn clause_on_layout(&self) -> Option<&'static str> {
        let (got, right) = (self.actual.output()?, self.expected.natural.as_deref()?);
        let encoding = self.format.encoding;
        let agrees_without = |bytes: &[u8]| {
            let kept = |byte: &&u8| !bytes.contains(byte);
            got.iter().filter(kept).eq(right.iter().filter(kept))
        };
        if !encoding.follows_rfc_4648() || got == right {
            None
        } else if agrees_without(b"\r\n") {
            Some("RFC 4648 §3.1")
        } else if encoding.has_padding() && agrees_without(&[PAD]) {
            Some("RFC 4648 §3.2")
        } else if encoding.has_padding() && agrees_without(&[PAD, b'\r', b'\n']) {
            Some("RFC 4648 §3.1, §3.2")
        } else {
            None
        }
    }

    /// Whether `0` is no symbol and was read as `O`, or `1` as `I` or `L`.
    fn reads_digits_as_letters(&self) -> bool {
        let reads_one_as = |one: u8| {
            let letter = |letter: u8| self.format.other_case(letter).unwrap_or(letter);
            let mend = |&byte: &u8| match byte {
                b'0' => letter(b'O'),
                b'1' => letter(one),
                other => other,
            };
            let text: Vec<u8> = self.case.input.iter().map(mend).collect();
            self.profile
                .read(self.format, &text)
                .natural
                .is_some_and(|data| self.actual.output() == Some(&data))
        };
        let lacks_digits = self.format.encoding.follows_rfc_4648()
            && !b"01".iter().any(|&digit| self.format.is_symbol(digit));
        self.rule == Rule::Symbol && lacks_digits && b"IL".iter().any(|&one| reads_one_as(one))
    }
}
