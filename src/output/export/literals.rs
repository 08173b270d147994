//! Byte-exact string literals. They are ASCII alone, whatever they hold.

use std::fmt::Write;

use crate::drivers::languages::{Escape, TestFile};

fn quoted(file: &TestFile, bytes: &[u8], readable: bool) -> String {
    let mut out = String::from('"');
    for &byte in bytes {
        let _ = match byte {
            b'"' | b'\\' if readable => write!(out, "\\{}", char::from(byte)),
            // In C, two question marks may begin a trigraph.
            b'?' if file.escape == Escape::Octal && out.ends_with('?') => write!(out, "\\077"),
            b' '..=b'~' if readable => write!(out, "{}", char::from(byte)),
            _ if file.escape == Escape::Octal => write!(out, "\\{byte:03o}"),
            _ => write!(out, "\\x{byte:02x}"),
        };
    }
    out + "\""
}

/// Bytes in the language's byte string, or else as one character each. Only `readable` ones show as letters.
pub(super) fn bytes(file: &TestFile, bytes: &[u8], readable: bool) -> String {
    let literal = |piece: &[u8]| format!("{}{}", file.bytes_prefix, quoted(file, piece, readable));
    match file.long_literal {
        Some((longest, join)) if bytes.len() > longest => {
            format!("{join}{})", bytes.chunks(longest).map(literal).collect::<Vec<_>>().join(", "))
        }
        _ => literal(bytes),
    }
}

/// A label for people. What is not printable ASCII becomes `?`, and a long one is cut.
pub(super) fn label(file: &TestFile, text: &str) -> String {
    let plain: Vec<u8> = text
        .replace('§', "section ")
        .chars()
        .take(160)
        .map(|c| if (' '..='~').contains(&c) { c as u8 } else { b'?' })
        .collect();
    quoted(file, &plain, true)
}

/// Text that can stand in a comment of any of the languages.
pub(super) fn comment(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric() && !" ._/@+-,".contains(c), "?")
}
