//! What a codec or its adapter says of a crash, a memory fault, undefined behaviour or a leak.

use super::Site;
use crate::spec::reference::{Op, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    /// As it was sent.
    pub(crate) message: String,
    pub(crate) kind: FaultKind,
    /// What happened, without the site and without addresses, which differ from run to run.
    pub(crate) words: String,
    pub(crate) site: Option<Site>,
    pub(super) gist: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultKind {
    NotBytes,
    /// It returned more bytes than its buffer holds, which may be its way to ask for room.
    LengthPastBuffer,
    /// It returned bytes of its buffer that it had not written.
    UnwrittenOutput,
    /// It has kept memory after a rejection.
    Leak,
    Other,
}

/// The words by which adapters name a kind. They are part of the protocol.
const PHRASES: [(&str, FaultKind); 3] = [
    ("the result is not bytes", FaultKind::NotBytes),
    ("the length returned is larger than the buffer", FaultKind::LengthPastBuffer),
    ("depends on what", FaultKind::UnwrittenOutput),
];

/// A hex number with this many digits is taken for an address.
const ADDRESS_DIGITS: usize = 6;

impl Fault {
    pub(crate) fn parse(message: String) -> Self {
        let named = PHRASES.iter().find(|(phrase, _)| message.contains(phrase));
        let (words, site) = Site::split_off(&message);
        Self {
            kind: named.map_or(FaultKind::Other, |&(_, kind)| kind),
            words: without_addresses(words),
            site,
            gist: gist(&message).into(),
            message,
        }
    }

    /// The rule that it breaks, if it was told beside a result.
    pub(crate) fn remarked_rule(&self, op: Op) -> Rule {
        if self.kind == FaultKind::Leak { Rule::Leak } else { Rule::Undefined(op) }
    }
}

/// Up to three words, and none from where the message starts to quote its input.
pub(super) fn gist(message: &str) -> &str {
    let is_word = |word: &&str| {
        let name = word.trim_end_matches(':');
        name.len() > 2
            && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._:".contains(&byte))
    };
    let length: usize = message.split(' ').take_while(is_word).take(3).map(|it| it.len() + 1).sum();
    &message[..length.saturating_sub(1)]
}

fn without_addresses(words: &str) -> String {
    let shorten = |(nth, piece): (usize, &str)| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        let is_address = nth > 0 && piece.len() - rest.len() >= ADDRESS_DIGITS;
        if is_address { format!("…{rest}") } else { piece.into() }
    };
    words.split("0x").enumerate().map(shorten).collect::<Vec<_>>().join("0x")
}

#[test]
fn a_message_gives_its_kind_its_site_and_words_that_two_runs_share() {
    let fault =
        Fault::parse("load of misaligned address 0x7f3a5c0e1001 (0x1f) at a.c:7 in go".into());
    assert_eq!(fault.words, "load of misaligned address 0x… (0x1f)");
    assert_eq!((fault.kind, fault.site.unwrap().line), (FaultKind::Other, Some(7)));
    let fault = Fault::parse("NotBytes: the result is not bytes: [256]".into());
    assert_eq!((fault.kind, &fault.gist[..]), (FaultKind::NotBytes, "NotBytes: the result"));
}
