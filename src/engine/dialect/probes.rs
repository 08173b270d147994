//! The texts that a dialect is fitted on. None depends on the seed.

use crate::spec::reference::{Format, PAD};

/// What decoders are known to take off the start of a text.
pub(super) const PREFIXES: &[&str] = &[
    "0x",
    "0X",
    "\\x",
    "HC1:",
    "base64:",
    "data:;base64,",
    "data:image/png;base64,",
    "data:text/plain;charset=utf-8;base64,",
];

/// Data in ASCII, which even a decoder that returns a string can give back.
pub(crate) fn readable(length: usize) -> Vec<u8> {
    b"foobar".iter().copied().cycle().take(length).collect()
}

/// Fills `pattern`: `s` is a symbol with bits set, `z` is the symbol 0, `=` is the pad, and `?` is `odd`.
fn fill(format: Format, pattern: &str, odd: &[u8]) -> Vec<u8> {
    let symbols = format.symbols();
    // Only the even bits are set, so these symbols stand for ASCII in nearly any order.
    let ascii = format
        .is_for_strings
        .then(|| format.on_one_line().encode(&b"EUQ\x15TUE".repeat(pattern.len())));
    let (mut text, mut count) = (Vec::new(), 0);
    for (at, letter) in pattern.bytes().enumerate() {
        count += usize::from(b"sz".contains(&letter));
        match letter {
            b's' if let Some(ascii) = &ascii => text.push(ascii[count - 1]),
            // Small values, so that blocks do not overflow by accident.
            b's' if format.encoding.block().is_some() => text.push(symbols[1 + at % 4]),
            b's' => text.push(symbols[(11 * at + 7) % symbols.len()]),
            b'z' => text.push(symbols[0]),
            b'?' => text.extend(odd),
            b'\n' => text.push(letter),
            _ => text.push(PAD),
        }
    }
    format.add_line_ends(text)
}

/// Texts of symbols and pads, which tell the choices of the steps apart.
pub(super) fn for_steps(format: Format) -> Vec<Vec<u8>> {
    let group = format.encoding.group_symbols();
    let (whole, mut texts) = ("s".repeat(group), Vec::new());
    let most_pads = if format.encoding.has_padding() { group + 2 } else { 0 };
    for before in ["", whole.as_str()] {
        for (count, pads) in
            (0..group).flat_map(|count| (0..=most_pads).map(move |pads| (count, pads)))
        {
            let needed = (group - count) % group;
            if pads > 2 && pads.abs_diff(needed) > 1 && pads != group && count + pads != group + 1 {
                continue;
            }
            let end = |last: &str| {
                format!(
                    "{before}{}{}{}",
                    "s".repeat(count.saturating_sub(1)),
                    &last[..count.min(1)],
                    "=".repeat(pads)
                )
            };
            let mut patterns = vec![end("z"), end("s")];
            if pads > 0 && before.is_empty() {
                // What follows the pads: a symbol, a group, the rest of this group, or another padded group.
                let rests = [
                    "z".into(),
                    whole.clone(),
                    "z".repeat(needed),
                    "z".repeat(needed.saturating_sub(pads)),
                    format!("sz{}", "=".repeat(group - 2)),
                ];
                patterns.extend(rests.map(|rest| end("z") + &rest));
            } else if pads == 1 {
                patterns.push(end("z") + &whole);
            }
            texts.extend(patterns.iter().map(|pattern| fill(format, pattern, b"")));
        }
    }
    let block =
        format.on_one_line().encode(&Vec::from_iter((b'A'..).take(format.encoding.group_bytes())));
    for overflow in format.encoding.overflows() {
        texts.extend(
            [[&block[..], &overflow].concat(), overflow].map(|text| format.add_line_ends(text)),
        );
    }
    if format.final_newline {
        texts.extend(
            [1, 2, 5]
                .map(|groups| format.without_line_ends(&fill(format, &whole.repeat(groups), b""))),
        );
    }
    texts.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    texts.dedup();
    texts
}

/// How many of the contexts are tried on every byte. Nearly every class but `Reject` accepts one of them.
pub(super) const FIRST_CONTEXTS: usize = 3;
/// The context that puts a byte in the place of a symbol, in the middle of a group.
pub(super) const MID_GROUP: usize = 3;

/// Texts with `odd` in them, which tell the classes apart.
pub(super) fn contexts(format: Format, odd: &[u8]) -> Vec<Vec<u8>> {
    let group = format.encoding.group_symbols();
    let (whole, most) = ("s".repeat(group), "s".repeat(group - 2));
    let pads = if format.padded { "=".repeat(group - 2) } else { String::new() };
    let ends_in_highest_digit = format.encoding.block().is_some_and(|block| !block.is_big_endian);
    let mut patterns = vec![
        format!("{whole}?"),
        // In the place of the most significant digit, most values would overflow.
        if ends_in_highest_digit { format!("?{most}z") } else { format!("{most}z?") },
        format!("?{whole}"),
        format!("s?{most}{whole}"),
        format!("s?s{most}"),
        format!("{whole}?{whole}"),
        format!("?s{most}"),
        format!("{whole}??"),
        format!("{whole}{}{whole}", "?".repeat(group)),
        format!("{}{whole}", "?".repeat(group)),
        format!("{whole}{}", "?".repeat(group)),
        format!("s{}s{most}", "?".repeat(group)),
        format!("{whole}?\n{whole}"),
        format!("s??\ns{most}"),
        "?".into(),
        format!("?z{most}"),
    ];
    if format.encoding.has_padding() {
        let rest = "=".repeat(group - 3);
        patterns.extend([format!("sz=?{rest}"), format!("sz{pads}?")]);
    }
    patterns.iter().map(|pattern| fill(format, pattern, odd)).collect()
}

/// Texts that tell apart the ways to read characters outside ASCII.
pub(super) fn for_wide(format: Format) -> Vec<Vec<u8>> {
    let symbol = u32::from(format.symbols()[1]);
    let points = [
        0xe9,
        0x100 + symbol,
        0x121,
        0x100 + u32::from(PAD),
        0x3000 + symbol,
        0x1_0000 + (symbol << 10) + symbol,
        // Spaces, and letters that a change of case takes into ASCII.
        0x85,
        0xa0,
        0xfeff,
        0x17f,
        0xfb00,
        0x212a,
    ];
    let wide = points.into_iter().filter_map(char::from_u32).map(String::from);
    let pads = "=".repeat(format.encoding.group_symbols() - 2);
    wide.flat_map(|wide| {
        let ignored = fill(format, &format!("sz{pads}s?"), wide.as_bytes());
        contexts(format, wide.as_bytes()).into_iter().chain([ignored])
    })
    .collect()
}

/// The probes that every decoder gets, whatever it answers. Baselines hold their footprint, so they never change.
pub(crate) fn most_telling(affixed: Format) -> Vec<Vec<u8>> {
    let format = affixed.bare();
    let foreign = (0..=255).filter(|&byte| !format.is_symbol(byte));
    let each_byte = foreign
        .flat_map(|byte| contexts(format, &[byte]).into_iter().take(2).chain([vec![byte; 2]]));
    for_steps(format).into_iter().chain(each_byte).map(|text| affixed.add_affixes(text)).collect()
}
