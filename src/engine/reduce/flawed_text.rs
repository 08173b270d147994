//! Words for a flawed text that no dialect explains. They speak of some text, and not of all, so they cannot overreach.

use crate::engine::codec::Reply;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::spec::reference::{Format, InvitedByte, Rule, ZERO_GROUP};
use crate::support::show;

/// Says that the decoder accepts the text, and if it can be told, how it reads what is foreign in it.
pub(super) fn acceptance(session: &mut Session, case: &Case, reply: &Reply) -> String {
    let Some(rule) = session.judge.expect(case.op, &case.input).rule else {
        return "returns the wrong bytes for some valid text".into();
    };
    let flaw = flaw(session.judge.format, &case.input, rule);
    if reply.is_not_bytes() {
        return format!("returns values that are not bytes for some text with {flaw}");
    }
    let reading =
        (rule == Rule::Symbol).then(|| reading_of_foreign(session, case, reply)).flatten();
    match reading {
        Some(reading) => format!("{reading} in some text"),
        None => format!("accepts some text with {flaw}"),
    }
}

/// Says that the decoder refuses a text that it should read.
pub(super) fn refusal(format: Format, text: &[u8]) -> String {
    let Some((byte, (kind, symbol))) =
        text.iter().find_map(|&byte| Some((byte, format.invitation(byte)?)))
    else {
        return "refuses a stray character instead of skipping it".into();
    };
    let (byte, symbol) = (show::text(&[byte]), show::text(symbol.as_slice()));
    let wish = match kind {
        InvitedByte::OtherCase => "take either letter case".into(),
        InvitedByte::Alias | InvitedByte::AliasInOtherCase => format!("read {byte} as {symbol}"),
        InvitedByte::Ignored => format!("ignore {byte}"),
    };
    format!("refuses some text, though the format asks decoders to {wish}")
}

/// What is wrong with a text, as a noun phrase.
pub(super) fn flaw(format: Format, text: &[u8], rule: Rule) -> &'static str {
    let is_line_end = |byte: &u8| format.line_end().contains(byte);
    let pads = text
        .iter()
        .position(|&byte| format.is_pad(byte))
        .zip(text.iter().rposition(|&byte| format.is_pad(byte)));
    match pads {
        Some((first, last))
            if rule == Rule::Layout && text[first..last].iter().any(is_line_end) =>
        {
            "a line end between its pads"
        }
        _ => format.flaw_in(text, rule),
    }
}

/// Tries the text without its foreign bytes, and with each symbol in their place.
fn reading_of_foreign(session: &mut Session, case: &Case, reply: &Reply) -> Option<String> {
    let (format, text) = (session.judge.decoding(), &case.input);
    let data = reply.output().filter(|data| !data.is_empty())?;
    let is_foreign = |byte: &u8| {
        let is_lawful = (format.has_hrp() && format.other_case(*byte).is_some())
            || (format.is_ascii85() && *byte == ZERO_GROUP);
        !is_lawful
            && !format.is_symbol_or_pad(*byte)
            && !format.line_end().contains(byte)
            && format.invitation(*byte).is_none()
    };
    let bare = format.inside_affixes(text)?;
    let (first, last) =
        (format.prefix().len() + format.data_start(bare), format.prefix().len() + bare.len());
    let start = first + text[first..last].iter().position(is_foreign)?;
    let end = start + text[start..last].iter().take_while(|byte| is_foreign(byte)).count();
    let foreign = show::text(&text[start..end]);
    let mut reads_as = |piece: &[u8]| {
        session.raw.call(&Case::decode([&text[..start], piece, &text[end..]].concat())).output()
            == Some(data)
    };
    if reads_as(b"") {
        return Some(format!("ignores {foreign}"));
    }
    // Bech32 is valid in upper case, but not in a mix of both.
    let is_upper = format.has_hrp() && bare.iter().any(u8::is_ascii_uppercase);
    let symbols =
        if is_upper { format.symbols().to_ascii_uppercase() } else { format.symbols().to_vec() };
    match symbols.into_iter().filter(|&symbol| reads_as(&[symbol])).collect::<Vec<_>>()[..] {
        [symbol] => Some(format!("reads {foreign} as {}", show::text(&[symbol]))),
        _ => None,
    }
}
