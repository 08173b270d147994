//! Reads the CSV files of multibase's tests: one piece of data in the header, and its text in each encoding.

use crate::spec::reference::{Format, Op, Validity};
use crate::spec::vectors::{Vector, VectorFile};
use crate::support::{Result, error, hex, show};

/// Each name, with the character that stands before its texts, and our name for its encoding.
const CODES: &[(&str, char, &str)] = &[
    ("base10", '9', "radix:0123456789"),
    ("base16", 'f', "base16"),
    ("base16upper", 'F', "base16"),
    ("base32", 'b', "base32"),
    ("base32upper", 'B', "base32"),
    ("base32pad", 'c', "base32"),
    ("base32padupper", 'C', "base32"),
    ("base32hex", 'v', "base32hex"),
    ("base32hexupper", 'V', "base32hex"),
    ("base32hexpad", 't', "base32hex"),
    ("base32hexpadupper", 'T', "base32hex"),
    ("base32z", 'h', "z-base-32"),
    ("base36", 'k', "radix:0123456789abcdefghijklmnopqrstuvwxyz"),
    ("base36upper", 'K', "radix:0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
    ("base45", 'R', "base45"),
    ("base58btc", 'z', "base58"),
    ("base58flickr", 'Z', "base58:123456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"),
    ("base64", 'm', "base64"),
    ("base64pad", 'M', "base64"),
    ("base64url", 'u', "base64url"),
    ("base64urlpad", 'U', "base64url"),
];

pub(crate) fn multibase_names() -> impl Iterator<Item = &'static str> {
    CODES.iter().map(|(name, ..)| *name)
}

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The two cells of a row. A space stands before the quotes of the second, so to a CSV reader they are text.
fn cells(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once(SEPARATORS)?;
    let value = value.trim_end_matches(|c| SEPARATORS.contains(&c) || c == ' ');
    Some((name.trim_matches([' ', '"']), value.trim_matches([' ', '"'])))
}

/// Whether a row has a third cell. Only the header's data, in quotes, may hold a separator.
fn has_third_cell(line: &str) -> bool {
    let Some(at) = line.find(SEPARATORS) else { return false };
    let rest = line[at + 1..].trim_start();
    let after_quotes =
        rest.strip_prefix('"').and_then(|it| it.trim_start_matches([' ', '"']).split_once('"'));
    let rest = after_quotes.map_or(rest, |(_, after)| after);
    rest.trim_end_matches(|c| SEPARATORS.contains(&c) || c == ' ').contains(&line[at..=at])
}

/// Whether the texts of a file with this header are canonical. `None` if it is no such file.
fn is_canonical(text: &str) -> Option<bool> {
    match cells(text.lines().next()?)?.0 {
        "encoding" => Some(true),
        "non-canonical encoding" => Some(false),
        _ => None,
    }
}

pub(super) fn is_meant(bytes: &[u8]) -> bool {
    let has_known_row = |text: &str| {
        text.lines()
            .filter_map(cells)
            .any(|(name, text)| CODES.iter().any(|code| code.0 == name && text.starts_with(code.1)))
    };
    str::from_utf8(bytes).is_ok_and(|text| is_canonical(text).is_some() && has_known_row(text))
}

/// The header's data, in which `\xNN` is one byte.
fn unescaped(cell: &str) -> Option<Vec<u8>> {
    let mut parts = cell.split("\\x");
    let mut data = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2)?;
        data.extend(hex::decode(digits).ok()?.into_iter().chain(rest.bytes()));
    }
    Some(data)
}

pub(super) fn parse(name: &str, text: &str) -> Result<VectorFile> {
    if let Some(number) = text.lines().position(has_third_cell).map(|index| index + 1) {
        return Err(error!(
            "{name}:{number}: the row has a third column, and multibase's files have two"
        ));
    }
    let header = text.lines().next().and_then(cells).and_then(|(_, cell)| unescaped(cell));
    let data = header.ok_or_else(|| error!("{name}:1: `\\x` in the data needs two hex digits"))?;
    let (mut file, mut unknown, is_canonical) =
        (VectorFile::default(), Vec::new(), is_canonical(text) == Some(true));
    for (number, line) in (1..)
        .zip(text.lines())
        .skip(1)
        .filter(|(_, line)| !line.trim_matches([' ', ',', ';', '\t']).is_empty())
    {
        let (code, text) =
            cells(line).ok_or_else(|| error!("{name}:{number}: the row has no text"))?;
        let Some(&(_, prefix, encoding)) = CODES.iter().find(|known| known.0 == code) else {
            unknown.push(show::line(code));
            continue;
        };
        let text = text
            .strip_prefix(prefix)
            .ok_or_else(|| error!("{name}:{number}: a text in {code} starts with `{prefix}`"))?;
        let mut format = Format::of(encoding.parse()?);
        format = if code.contains("pad") { format } else { format.no_padding() };
        format = if code.ends_with("upper") { format } else { format.lowercase() };
        let is_valid = is_canonical || format.encode(&data) == text.as_bytes();
        let result = if is_valid { Validity::Valid } else { Validity::Acceptable };
        let only = Some(Op::Decode).filter(|_| is_valid && !is_canonical);
        file.vectors.push(Vector {
            only,
            comment: format!("multibase {code}"),
            ..Vector::new(format, result, data.clone(), text.into())
        });
    }
    file.left_out = (!unknown.is_empty()).then(|| {
        format!(
            "{name}: left out {}, as basediff has no such encoding: {}",
            show::counted(unknown.len(), "row"),
            unknown.join(", ")
        )
    });
    Ok(file)
}
