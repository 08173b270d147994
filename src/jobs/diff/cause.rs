//! Which flaw of a text the codecs differ over. A flaw is named only if mending it was seen to end the difference.

use crate::spec::reference::{Format, Rule};

/// The most edits for one flaw, and the most flaws of one text.
const MOST_EDITS: usize = 80;
const MOST_FLAWS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TestedCause {
    pub(crate) flaw: Rule,
    /// The text without the flaws that made no difference.
    pub(crate) text: Vec<u8>,
}

/// What the codecs make of a text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Agreement {
    /// They differ as they did.
    Differ,
    AcceptAlike,
    Other,
}

#[derive(Clone, Copy)]
enum Edit {
    Remove,
    OtherCase,
    ZeroSymbol,
    AddPad,
    AddSymbol,
}

/// Makes one kind of edit where the reference objects, until it no longer objects to `flaw`.
fn mended(format: Format, text: &[u8], flaw: Rule, edit: Edit) -> Option<Vec<u8>> {
    let (mut text, zero) = (text.to_vec(), format.symbols()[0]);
    for _ in 0..MOST_EDITS {
        // Missing padding is too little once it has its first pad.
        let remains =
            |rule| rule == flaw || (flaw, rule) == (Rule::PaddingMissing, Rule::PaddingShort);
        let Some(error) = format.decode(&text).err().filter(|error| remains(error.rule)) else {
            return Some(text);
        };
        let at = error.position.min(text.len().checked_sub(1)?);
        match edit {
            Edit::Remove => drop(text.remove(at)),
            Edit::OtherCase => text[at] = format.other_case(text[at])?,
            Edit::ZeroSymbol => text[at] = zero,
            Edit::AddPad => text.push(Some(b'=').filter(|&pad| format.is_pad(pad))?),
            Edit::AddSymbol => {
                let end = text.iter().rposition(|&byte| format.is_symbol(byte))?;
                text.insert(end + 1, zero);
            }
        }
    }
    None
}

/// The edits that mend a flaw, and change as little else as they can.
fn edits(flaw: Rule) -> &'static [Edit] {
    match flaw {
        Rule::Symbol | Rule::PaddingInside => &[Edit::Remove, Edit::ZeroSymbol],
        Rule::Length => &[Edit::Remove, Edit::AddSymbol],
        Rule::PaddingMissing | Rule::PaddingShort => &[Edit::AddPad],
        Rule::PaddingExcess | Rule::Layout => &[Edit::Remove],
        Rule::Case => &[Edit::OtherCase],
        Rule::TrailingBits => &[Edit::ZeroSymbol],
        _ => &[Edit::ZeroSymbol, Edit::Remove],
    }
}

/// Mends the flaws of `text` in turn, for as long as the difference stays.
pub(super) fn find(
    format: Format,
    text: &[u8],
    trial: &mut dyn FnMut(&[u8]) -> Agreement,
) -> Option<TestedCause> {
    let mut text = text.to_vec();
    for _ in 0..MOST_FLAWS {
        let flaw = format.decode(&text).err()?.rule;
        let texts = edits(flaw).iter().filter_map(|&edit| mended(format, &text, flaw, edit));
        let trials: Vec<(Agreement, Vec<u8>)> = texts.map(|text| (trial(&text), text)).collect();
        // An edit may bring a new flaw, over which the codecs differ too. So the first that tells anything counts.
        match trials.into_iter().find(|(trial, _)| *trial != Agreement::Other)? {
            (Agreement::AcceptAlike, _) => return Some(TestedCause { flaw, text }),
            (_, simpler) => text = simpler,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::reference::Encoding;

    /// Both skip `!`, and only one needs padding.
    fn trial(text: &[u8]) -> Agreement {
        let symbols = text.iter().filter(|&&byte| byte != b'!').count();
        if symbols % 4 == 0 { Agreement::AcceptAlike } else { Agreement::Differ }
    }

    #[test]
    fn a_flaw_that_both_forgive_is_not_the_cause() {
        let cause = find(Encoding::Base64.into(), b"!AA", &mut trial);
        assert_eq!(cause, Some(TestedCause { flaw: Rule::PaddingMissing, text: b"AA".into() }));
    }

    #[test]
    fn no_cause_is_named_if_valid_text_differs_too() {
        assert_eq!(find(Encoding::Base64.into(), b"!AA", &mut |_| Agreement::Differ), None);
    }
}
