//! Reads CSV and TSV as people and spreadsheets save them. Text is never trimmed or guessed at.

use std::collections::BTreeMap;

use csv::ByteRecord;

use super::{AS_TEXT, agreements};
use crate::spec::reference::{DataAs, Encoding, Scheme, Validity};
use crate::spec::vectors::stored_vector::StoredVector;
use crate::spec::vectors::{Assumed, VectorFile};
use crate::support::{Error, Result, error, files, hex, show};

/// How many rows of titles may stand above the header.
const TITLE_ROWS: usize = 20;

const SAMPLED_ROWS: usize = 100;

/// More rows than a JSON file within the size limit can hold. Each takes some 300 bytes of memory.
const ROWS: usize = 2_500_000;

/// Each column, and the headings that name it. The name of an encoding also heads the text column.
const HEADINGS: &[(&str, &[&str])] = &[
    (
        "data",
        &[
            "data",
            "hex",
            "datahex",
            "hexdata",
            "bytes",
            "byteshex",
            "inputhex",
            "decoded",
            "decodedhex",
            "msg",
        ],
    ),
    ("text", &["text", "encoded", "encodedtext"]),
    ("text_hex", &["texthex", "encodedhex"]),
    ("result", &["result", "valid"]),
    ("encoding", &["encoding"]),
    ("alphabet_hex", &["alphabethex"]),
    ("wire", &["wire"]),
    ("profile", &["profile"]),
    ("only", &["only"]),
    ("splits", &["splits"]),
    ("call", &["call"]),
    ("after", &["after"]),
    ("rounds", &["rounds"]),
    ("rules", &["rules", "rule"]),
    ("id", &["id"]),
    ("comment", &["comment", "comments", "note", "notes", "description"]),
];

#[derive(Default)]
struct Header {
    columns: BTreeMap<&'static str, usize>,
    width: usize,
    encoding: Option<Scheme>,
    /// A column that two headings name.
    twice: Option<&'static str>,
    /// Whether the text column's heading has a space before it, and after it.
    padded: (bool, bool),
    /// The data column's heading says that it is hex.
    is_named_hex: bool,
}

impl Header {
    fn read(row: &ByteRecord) -> Option<Self> {
        // Stored tables may have a column of the user's own that is named after a later encoding.
        let newest = [Encoding::Base45, Encoding::Base58, Encoding::Base85];
        newest.into_iter().find_map(|newest| Self::read_headings(row, newest.into()))
    }

    fn read_headings(row: &ByteRecord, newest: Scheme) -> Option<Self> {
        let mut header = Self { width: row.len(), ..Self::default() };
        for (at, cell) in row.iter().enumerate() {
            let heading: String = cell
                .iter()
                .filter(|b| b.is_ascii_alphanumeric())
                .map(|b| char::from(b.to_ascii_lowercase()))
                .collect();
            let encoding =
                Scheme::named().find(|encoding| encoding.name().replace('-', "") == heading);
            let named = HEADINGS.iter().find(|(_, headings)| headings.contains(&heading.as_str()));
            let Some(column) = named.map(|(column, _)| *column).or(encoding.map(|_| "text")) else {
                continue;
            };
            if encoding.is_some_and(|encoding| encoding > newest) {
                continue;
            }
            if column == "text" {
                header.padded = (cell.starts_with(b" "), cell.ends_with(b" "));
            }
            header.is_named_hex |= column == "data" && heading.contains("hex");
            header.encoding = header.encoding.or(encoding);
            if header.columns.insert(column, at).is_some() {
                header.twice = Some(column);
            }
        }
        let has = |column: &str| header.columns.contains_key(column);
        (has("data") && (has("text") || has("text_hex"))).then_some(header)
    }

    fn record(&self, row: &ByteRecord, data_as: DataAs) -> Result<StoredVector, String> {
        if row.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "the row has {} cells and the header {}; quote text that holds the separator",
                row.len(),
                self.width
            ));
        }
        let raw = |column: &str| self.columns.get(column).and_then(|&at| row.get(at));
        let cell = |column: &str| {
            Some(String::from_utf8_lossy(raw(column)?).trim().to_owned())
                .filter(|cell| !cell.is_empty())
        };
        // The apostrophe is what keeps a cell from being a formula.
        let prose = |column: &str| {
            cell(column).map(|cell| cell.strip_prefix('\'').unwrap_or(&cell).to_owned())
        };
        fn parsed<T: std::str::FromStr<Err = Error>>(
            cell: Option<String>,
        ) -> Result<Option<T>, String> {
            cell.map(|cell| cell.parse()).transpose().map_err(|Error(cause)| cause)
        }

        let text_hex = cell("text_hex").map(|cell| hex_digits(&cell)).transpose()?;
        let text = match raw("text") {
            Some(b"") | None if text_hex.is_some() => None,
            None if self.columns.contains_key("text") => {
                return Err("the row ends before its text cell".into());
            }
            text => Some(str::from_utf8(text.unwrap_or_default()).map_err(
                |_| "the text is not UTF-8; save the file as UTF-8, or use a `text_hex` column",
            )?),
        };
        if text.is_some_and(|text| {
            (self.padded.0 && text.starts_with(' ')) || (self.padded.1 && text.ends_with(' '))
        }) {
            return Err("the header has spaces beside its separators, so the space in this text could be layout or a symbol; remove the spaces that are layout".into());
        }
        let data = match data_as {
            DataAs::Str => raw("data").filter(|cell| !cell.is_empty()).map(hex::encode),
            DataAs::Bytes => cell("data").map(|cell| hex_digits(&cell)).transpose()?,
        };
        let result = match cell("result").map(|result| result.to_lowercase()).as_deref() {
            Some("true" | "yes" | "1") => Validity::Valid,
            Some("false" | "no" | "0") => Validity::Invalid,
            Some(other) => other.parse().map_err(|Error(cause)| cause)?,
            None if data.is_none() && text != Some("") => {
                return Err("the hex cell is empty, which could mean no bytes or invalid text; say which in a `result` column".into());
            }
            None => Validity::Valid,
        };
        let symbols = hex::decode(hex_digits(&cell("alphabet_hex").unwrap_or_default())?)
            .map_err(|cause| format!("`alphabet_hex` is not hex: {cause}"))?;
        let symbols = String::from_utf8_lossy(&symbols);
        let offsets = |cell: String| {
            cell.split_whitespace().map(str::parse).collect::<Result<Vec<usize>, _>>()
        };
        Ok(StoredVector {
            id: prose("id"),
            encoding: parsed(cell("encoding").map(|name| name + &symbols))?.or(self.encoding),
            wire: cell("wire")
                .map(|cell| serde_json::from_str(&cell))
                .transpose()
                .map_err(|cause| format!("`wire`: {cause}"))?,
            profile: parsed(cell("profile"))?,
            result: Some(result),
            data: Some(data.unwrap_or_default()),
            text: text.map(String::from),
            text_hex,
            only: parsed(cell("only"))?,
            splits: cell("splits")
                .map(offsets)
                .transpose()
                .map_err(|cause| format!("`splits`: {cause}"))?,
            call: cell("call"),
            after: cell("after").map(|cell| cell.split('/').map(String::from).collect()),
            rounds: cell("rounds")
                .map(|cell| cell.parse())
                .transpose()
                .map_err(|cause| format!("`rounds`: {cause}"))?,
            rules: prose("rules").map(|rules| rules.split_whitespace().map(String::from).collect()),
            comment: prose("comment"),
            ..StoredVector::default()
        })
    }
}

/// The digits of a hex cell, which may have `0x` in front and spaces or colons between bytes.
fn hex_digits(cell: &str) -> Result<String, String> {
    let bare = cell.strip_prefix('\'').unwrap_or(cell);
    let parts: Vec<&str> = bare
        .split([' ', ':'])
        .map(|part| part.strip_prefix("0x").or(part.strip_prefix("0X")).unwrap_or(part))
        .collect();
    let digits = parts.concat();
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.replace(',', ".").parse::<f64>().is_ok();
    if is_number && (digits.contains(['.', ',', '+']) || digits.len() % 2 == 1) {
        return Err(format!(
            "{} is not whole bytes in hex; if a spreadsheet made it a number, format the column as text",
            show::text(cell.as_bytes())
        ));
    }
    if parts.iter().any(|part| part.len() % 2 == 1) {
        return Err(format!("{} is not hex with two digits a byte", show::text(cell.as_bytes())));
    }
    Ok(digits)
}

fn rows(bytes: &[u8], separator: u8) -> impl Iterator<Item = ByteRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    // Reading bytes from memory, with rows of any width, cannot fail.
    reader.into_byte_records().map_while(Result::ok)
}

/// The header, its row, and the rows after it.
fn find_header(bytes: &[u8]) -> Option<(Header, ByteRecord, impl Iterator<Item = ByteRecord>)> {
    b",;\t|".iter().find_map(|&separator| {
        let mut rows = rows(bytes, separator);
        let (header, row) =
            rows.by_ref().take(TITLE_ROWS).find_map(|row| Some((Header::read(&row)?, row)))?;
        Some((header, row, rows))
    })
}

pub(super) fn has_header(bytes: &[u8]) -> bool {
    find_header(bytes).is_some()
}

pub(super) fn parse(name: &str, bytes: &[u8], assumed: Assumed) -> Result<VectorFile> {
    let Some((header, header_row, rows)) = find_header(bytes) else {
        return Err(error!("{name}:1: there is no header row"));
    };
    let start = |row: &ByteRecord| {
        let offset = row.position().map_or(0, |position| position.byte() as usize);
        offset + bytes[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count()
    };
    let at = |row: &ByteRecord, cause: &str| {
        error!("{name}:{}: {cause}", files::line_at(bytes, start(row)))
    };
    if let Some(column) = header.twice {
        return Err(at(
            &header_row,
            &format!("two columns could be the {column} column; rename or remove one"),
        ));
    }
    let is_data = |row: &ByteRecord| {
        !row.iter().all(|cell| cell.trim_ascii().is_empty()) && *row != header_row
    };
    let is_too_long =
        bytes.len() > 2 * ROWS && self::rows(bytes, b',').nth(ROWS + TITLE_ROWS).is_some();
    if is_too_long {
        return Err(error!(
            "{name} has more rows than the limit of {}; split it",
            show::count(ROWS)
        ));
    }
    let data_as = spelling_of_data(bytes, assumed);
    let mut rows = rows.filter(is_data).peekable();
    let mut vectors = Vec::new();
    while let Some(row) = rows.next() {
        // A quote that is never closed takes in the rest of the file, and so hides vectors.
        let rest = || &bytes[start(&row)..];
        if rows.peek().is_none()
            && row.as_slice().contains(&b'\n')
            && rest().iter().filter(|&&byte| byte == b'"').count() % 2 == 1
        {
            return Err(at(&row, "a quote opens here and is never closed"));
        }
        vectors.push(
            header
                .record(&row, data_as)
                .and_then(|record| record.into_vector(assumed))
                .map_err(|cause| at(&row, &cause))?,
        );
    }
    let remark = (data_as == DataAs::Str).then(|| format!("{name}: {AS_TEXT}"));
    Ok(VectorFile { vectors, remark, ..VectorFile::default() })
}

/// The data is hex, unless the first rows show that it is plain text.
fn spelling_of_data(bytes: &[u8], assumed: Assumed) -> DataAs {
    let Some((header, _, rows)) = find_header(bytes) else { return DataAs::Bytes };
    let rows: Vec<ByteRecord> = rows.take(SAMPLED_ROWS).collect();
    let score = |data_as| {
        let records = rows.iter().filter_map(|row| header.record(row, data_as).ok());
        agreements(&Vec::from_iter(records.filter_map(|record| record.into_vector(assumed).ok())))
    };
    if !header.is_named_hex && score(DataAs::Str) > score(DataAs::Bytes) {
        DataAs::Str
    } else {
        DataAs::Bytes
    }
}
