//! CSV that a spreadsheet shows as text, and that reads back exactly.

use crate::spec::reference::Validity;
use crate::spec::vectors::Vector;
use crate::support::{hex, show};

/// The last column is written only if a row needs it.
const HEADER: [&str; 16] = [
    "id",
    "encoding",
    "result",
    "data",
    "text",
    "text_hex",
    "rules",
    "comment",
    "wire",
    "profile",
    "only",
    "splits",
    "after",
    "rounds",
    "call",
    "alphabet_hex",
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

/// The symbols of an encoding whose name a spreadsheet would not leave alone.
fn symbols_in_hex(vector: &Vector) -> Option<String> {
    let encoding = vector.format.encoding;
    encoding
        .own_symbols()
        .filter(|_| !is_inert(encoding.name().as_bytes()))
        .map(|symbols| hex_cell(symbols.as_bytes()))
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
    let has_hex_alphabet = vectors.iter().any(|vector| symbols_in_hex(vector).is_some());
    let row = |vector: &Vector| {
        let (encoding, symbols) = (vector.format.encoding, symbols_in_hex(vector));
        let (text, wire) = (&vector.text, vector.format.wire());
        let (text, text_hex) = if is_inert(text) {
            (String::from_utf8_lossy(text).into_owned(), String::new())
        } else {
            (String::new(), hex_cell(text))
        };
        [
            prose(&vector.id()),
            if symbols.is_some() { format!("{}:", encoding.stem()) } else { encoding.to_string() },
            vector.result.to_string(),
            if vector.result == Validity::Invalid { String::new() } else { hex_cell(&vector.data) },
            text,
            text_hex,
            prose(&vector.rules.join(" ")),
            prose(&vector.comment),
            // Some spreadsheets would start a cell at a semicolon in a prefix.
            if wire.is_default() {
                String::new()
            } else {
                serde_json::json!(wire).to_string().replace(';', "\\u003b")
            },
            vector.profile.map(|profile| profile.to_string()).unwrap_or_default(),
            vector.only.map(|op| op.to_string()).unwrap_or_default(),
            vector.call.splits().iter().map(usize::to_string).collect::<Vec<_>>().join(" "),
            vector.prelude.requests().join("/"),
            vector.prelude.stated_rounds().map(|rounds| rounds.to_string()).unwrap_or_default(),
            vector.call.word().unwrap_or_default(),
            symbols.unwrap_or_default(),
        ]
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    let written =
        [HEADER.map(String::from)].into_iter().chain(vectors.iter().map(row)).try_for_each(|row| {
            table.write_record(&row[..HEADER.len() - usize::from(!has_hex_alphabet)])
        });
    written.expect("memory takes any write");
    String::from_utf8_lossy(&table.into_inner().expect("memory takes any write")).into_owned()
}
