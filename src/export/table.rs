//! CSV that a spreadsheet shows as text, and that reads back exactly.

use crate::reference::Validity;
use crate::support::{hex, show};
use crate::vectors::Vector;

const HEADER: [&str; 15] = [
    "id", "encoding", "result", "data", "text", "text_hex", "rules", "comment", "wire", "profile",
    "only", "splits", "after", "rounds", "call",
];

/// What makes a spreadsheet run a cell, even after spaces.
const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// With `0x` in front, a spreadsheet does not turn `0010` into 10.
fn hex_cell(bytes: &[u8]) -> String {
    format!("0x{}", hex::encode(bytes))
}

/// Text stays readable only if no spreadsheet would run it, split it, trim it or take it for a number.
fn is_inert(text: &[u8]) -> bool {
    show::is_printable(text)
        && text.first().is_none_or(u8::is_ascii_alphabetic)
        && !text.ends_with(b" ")
        && !text.contains(&b';')
}

/// Text that only people read. An apostrophe disarms it, also where a semicolon could start a cell.
fn prose(text: &str) -> String {
    let disarm = |part: &str| {
        if part.trim_start_matches([' ', '"']).starts_with(FORMULA) || part.starts_with('\'') {
            format!("'{part}")
        } else {
            part.into()
        }
    };
    show::line(text).split(';').map(disarm).collect::<Vec<_>>().join(";")
}

pub(crate) fn render(vectors: &[Vector]) -> String {
    let row = |vector: &Vector| {
        let (text, wire) = (&vector.text, vector.format.wire());
        let (text, text_hex) = if is_inert(text) {
            (String::from_utf8_lossy(text).into_owned(), String::new())
        } else {
            (String::new(), hex_cell(text))
        };
        [
            prose(&vector.id()),
            vector.format.encoding.to_string(),
            vector.result.to_string(),
            if vector.result == Validity::Invalid { String::new() } else { hex_cell(&vector.data) },
            text,
            text_hex,
            prose(&vector.rules.join(" ")),
            prose(&vector.comment),
            if wire.is_default() { String::new() } else { serde_json::json!(wire).to_string() },
            vector.profile.map(|profile| profile.to_string()).unwrap_or_default(),
            vector.only.map(|op| op.to_string()).unwrap_or_default(),
            vector.call.splits.iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
            vector.history.requests().join("/"),
            vector.history.stated_rounds().map(|rounds| rounds.to_string()).unwrap_or_default(),
            vector.call.word().unwrap_or_default(),
        ]
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    let written = [HEADER.map(String::from)]
        .into_iter()
        .chain(vectors.iter().map(row))
        .try_for_each(|row| table.write_record(row));
    written.expect("memory takes any write");
    String::from_utf8_lossy(&table.into_inner().expect("memory takes any write")).into_owned()
}
