//! Bytes and untrusted text, made safe to show.

use std::ffi::OsStr;
use std::fmt::Write;

use super::{hex, secrets};

/// How many bytes of a long value people get to see. Files and JSON reports hold all of it.
const SHOWN: usize = 72;

/// Whether `bytes` is printable ASCII, space included.
pub(crate) fn is_printable(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| (b' '..=b'~').contains(byte))
}

/// Encoded text in quotes, with everything but printable ASCII escaped.
pub(crate) fn text(bytes: &[u8]) -> String {
    shorten(bytes, SHOWN, |part| {
        let mut out = String::from('"');
        for chunk in part.utf8_chunks() {
            for c in chunk.valid().chars() {
                let _ = match c {
                    '\'' => write!(out, "'"),
                    _ if c.is_ascii() => write!(out, "{}", (c as u8).escape_ascii()),
                    _ => write!(out, "{}", c.escape_unicode()),
                };
            }
            let _ = write!(out, "{}", chunk.invalid().escape_ascii());
        }
        out + "\""
    })
}

/// Data in hex.
pub(crate) fn data(bytes: &[u8]) -> String {
    if bytes.is_empty() { "no bytes".into() } else { shorten(bytes, SHOWN / 2, hex::encode) }
}

fn shorten(bytes: &[u8], limit: usize, show: impl Fn(&[u8]) -> String) -> String {
    if bytes.len() <= limit {
        return show(bytes);
    }
    let (head, tail) = (&bytes[..limit / 2], &bytes[bytes.len() - limit / 4..]);
    format!("{} … {} ({} bytes)", show(head), show(tail), count(bytes.len()))
}

/// One line in which no character can move the cursor, hide itself or reorder its neighbours.
pub(crate) fn line(untrusted: &str) -> String {
    let mut out = String::with_capacity(untrusted.len());
    for c in untrusted.chars() {
        match c {
            '"' | '\'' | '\\' => out.push(c),
            _ => out.extend(c.escape_debug()),
        }
    }
    out
}

/// Like [`line`], but line feeds stay.
pub(crate) fn lines(untrusted: &str) -> Vec<String> {
    untrusted.lines().map(|part| line(&part.replace('\t', "    "))).collect()
}

/// A number with thousands separators.
pub(crate) fn count(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A number of bytes, rounded down: `700 bytes`, `256 KiB`.
pub(crate) fn size(bytes: usize) -> String {
    match bytes {
        0..10_240 => counted(bytes, "byte"),
        10_240..10_485_760 if bytes < 1 << 20 || bytes % (1 << 20) >= 1 << 10 => {
            format!("{} KiB", count(bytes >> 10))
        }
        _ => format!("{} MiB", bytes >> 20),
    }
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A set of byte values as hex ranges: `09-0a 20`.
pub(crate) fn byte_ranges(sorted: &[u8]) -> String {
    let range = |run: &[u8]| match run {
        [first, .., last] => format!("{first:02x}-{last:02x}"),
        _ => hex::encode(run),
    };
    sorted.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(" ")
}

/// The same for people: `"\t" to "\r", " "`.
pub(crate) fn characters(sorted: &[u8]) -> String {
    let mut parts = Vec::new();
    for run in sorted.chunk_by(|a, b| a + 1 == *b) {
        match run {
            [first, _, .., last] => {
                parts.push(format!("{} to {}", text(&[*first]), text(&[*last])))
            }
            _ => parts.extend(run.iter().map(|&byte| text(&[byte]))),
        }
    }
    parts.join(", ")
}

/// Names apart by commas. A long list is cut short.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    first_of(names, 40)
}

/// The same, where a few examples will do.
pub(crate) fn some_of(names: &[impl AsRef<str>]) -> String {
    first_of(names, 6)
}

fn first_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown = Vec::from_iter(names.iter().take(most).map(AsRef::as_ref)).join(", ");
    if names.len() > most { format!("{shown}, and {} more", names.len() - most) } else { shown }
}

/// Words as a shell command line that gives exactly those words back. In `NAME=$NAME`, which stands for a
/// secret, the shell fills in the variable.
pub(crate) fn command(words: &[impl AsRef<OsStr>]) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=@,:+".contains(&byte);
    let quote = |word: &OsStr| match word.to_str() {
        Some(text) if !text.is_empty() && text.bytes().all(is_bare) => text.to_owned(),
        Some(text) if let Some(name) = secret_variable(text) => format!("{name}=\"${name}\""),
        Some(text) if line(text) == text => format!("'{}'", text.replace('\'', r"'\''")),
        // Bash and zsh quoting, so that the command stays on one printable line.
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    };
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

fn secret_variable(word: &str) -> Option<&str> {
    let (name, value) = word.split_once('=')?;
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.starts_with(|c: char| c.is_ascii_digit());
    (is_name && secrets::is_secret_name(name) && value == secrets::placeholder(name))
        .then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_is_escaped() {
        assert_eq!(line("a\x1b[2J\u{202e}\né"), r"a\u{1b}[2J\u{202e}\né");
        assert_eq!(text(b"\"\0\xff\xc5\x81'"), r#""\"\x00\xff\u{141}'""#);
        assert_eq!(command(&["a", "it's $x", "", "a\nb"]), r"a 'it'\''s $x' '' $'a\nb'");
    }

    #[test]
    fn only_the_placeholder_of_a_secret_is_left_to_the_shell() {
        assert_eq!(
            command(&["A_KEY=$A_KEY", "A=$A", "A_KEY=$B"]),
            r#"A_KEY="$A_KEY" 'A=$A' 'A_KEY=$B'"#
        );
    }

    #[test]
    fn numbers_and_ranges_read_well() {
        assert_eq!(count(1_002_003), "1,002,003");
        assert_eq!(byte_ranges(&[9, 10, 32, 254, 255]), "09-0a 20 fe-ff");
        assert_eq!(characters(b"\t\n abc"), r#""\t", "\n", " ", "a" to "c""#);
    }
}
