//! Byte-exact string literals. They are ASCII alone, whatever they hold.

use std::fmt::Write;

use crate::codec::external::Lang;

/// A Java string constant holds 65,535 bytes, and each of our characters takes up to two.
const JAVA_PIECE: usize = 30_000;

fn quoted(lang: Lang, bytes: &[u8], readable: bool) -> String {
    let mut out = String::from('"');
    for &byte in bytes {
        let _ = match byte {
            b'"' | b'\\' if readable => write!(out, "\\{}", char::from(byte)),
            b' '..=b'~' if readable => write!(out, "{}", char::from(byte)),
            // Java turns `\u000a` into a line break before it reads the string, so it gets octal.
            _ if lang == Lang::Java => write!(out, "\\{byte:03o}"),
            _ => write!(out, "\\x{byte:02x}"),
        };
    }
    out + "\""
}

/// Bytes in the language's byte string, or else as one character each. Only `readable` ones show as letters.
pub(super) fn bytes(lang: Lang, bytes: &[u8], readable: bool) -> String {
    match lang {
        Lang::Rust | Lang::Python => format!("b{}", quoted(lang, bytes, readable)),
        Lang::Java if bytes.len() > JAVA_PIECE => {
            let pieces: Vec<String> =
                bytes.chunks(JAVA_PIECE).map(|piece| quoted(lang, piece, readable)).collect();
            format!("String.join(\"\", {})", pieces.join(", "))
        }
        _ => quoted(lang, bytes, readable),
    }
}

/// A label for people. What is not printable ASCII becomes `?`, and a long one is cut.
pub(super) fn label(lang: Lang, text: &str) -> String {
    let plain: Vec<u8> = text
        .replace('§', "section ")
        .chars()
        .take(160)
        .map(|c| if (' '..='~').contains(&c) { c as u8 } else { b'?' })
        .collect();
    quoted(lang, &plain, true)
}

/// Text that can stand in a comment of any of the languages.
pub(super) fn comment(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric() && !" ._/@+-,".contains(c), "?")
}
