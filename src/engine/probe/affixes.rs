//! Learns what an encoder writes around every text.

use crate::spec::reference::{Format, PAD};

/// `format`, with the human-readable part of `text`, or whatever that has before and after the text of `data`.
///
/// Stray pads, white space and control bytes are bugs, and no part of a format.
pub(crate) fn as_seen_in(format: Format, data: &[u8], text: &[u8]) -> Option<Format> {
    let format = format.with_hrp_of(text).unwrap_or(format);
    let (bare, text) = (format.bare().encode(data), str::from_utf8(text).ok()?);
    let (prefix, suffix) = text.split_once(str::from_utf8(&bare).ok()?)?;
    let is_meant = |affix: &str| {
        let has_mark = affix.bytes().any(|byte| byte != PAD && !byte.is_ascii_whitespace());
        affix.is_empty()
            || (has_mark && !affix.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()))
    };
    format.with_affixes(prefix, suffix).ok().filter(|_| is_meant(prefix) && is_meant(suffix))
}
