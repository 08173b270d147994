//! Reads `Key = value` records, in sections such as `[valid]` and `[invalid]`, as crypto libraries keep them.

use serde_json::{Map, Value};

use super::case::{encoding_called, plain};
use super::lists::List;
use crate::spec::reference::{Encoding, Scheme};
use crate::spec::vectors::document::Document;
use crate::support::{Result, show};

enum Line<'a> {
    Blank,
    Comment,
    Section(&'a str),
    Field(&'a str, &'a str),
    Other,
}

impl<'a> Line<'a> {
    fn of(line: &'a str) -> Self {
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || " _-/".contains(c))
        };
        let bare = line.trim();
        let section = bare.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim);
        match (section, line.split_once('=')) {
            _ if bare.is_empty() => Self::Blank,
            _ if bare.starts_with(['#', ';']) => Self::Comment,
            (Some(name), _) if is_name(name) => Self::Section(name),
            (_, Some((key, value))) if is_name(key.trim()) => Self::Field(key.trim(), value),
            _ => Self::Other,
        }
    }
}

/// Whether the first line that is no comment and no heading is a field.
pub(super) fn is_meant(text: &str) -> bool {
    let first =
        text.lines().map(Line::of).find(|line| matches!(line, Line::Field(..) | Line::Other));
    matches!(first, Some(Line::Field(..)))
}

/// A record ends at a blank line, or where one of its keys comes again.
pub(super) fn lists<'a>(document: &Document<'a>, assumed: Option<Scheme>) -> Result<Vec<List<'a>>> {
    let mut lists = Vec::new();
    let mut list = List::default();
    let mut is_in_record = false;
    for line in document.text.lines() {
        match Line::of(line) {
            Line::Comment => {}
            Line::Blank => is_in_record = false,
            Line::Section(name) => {
                let mut next = List::default().section(name);
                // `[valid]` and `[invalid]` stand under the last heading that named an encoding.
                if ["valid", "invalid"].contains(&plain(name).as_str()) {
                    next.context.encoding = list.context.encoding;
                }
                lists.push(std::mem::replace(&mut list, next));
                is_in_record = false;
            }
            Line::Field(key, value) => {
                let has_room =
                    list.cases.last().is_some_and(|(_, record)| record.get(key).is_none());
                if !(is_in_record && has_room) {
                    list.cases.push((line, Value::Object(Map::new())));
                }
                let encoding = encoding_called(key).or(list.context.encoding).or(assumed);
                let last = list.cases.len() - 1;
                list.cases[last].1[key] = bare_value(value, encoding).into();
                is_in_record = true;
            }
            Line::Other => {
                let cause = format!(
                    "{} is not `Key = value`, `[section]` or a comment",
                    show::text(line.as_bytes())
                );
                return Err(document.error(line, 0, &cause));
            }
        }
    }
    lists.push(list);
    Ok(lists)
}

/// A value without its quotes, or else without the spaces around it. In base45 only the first space is layout.
fn bare_value(value: &str, encoding: Option<Scheme>) -> &str {
    match value.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // In base 85, a quote is a symbol.
        Some(inside) if encoding != Some(Encoding::Ascii85.into()) => inside,
        _ if encoding == Some(Encoding::Base45.into()) => value.strip_prefix(' ').unwrap_or(value),
        _ => value.trim(),
    }
}
