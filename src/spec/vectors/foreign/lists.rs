//! Reads lists of cases as projects keep them in JSON: objects, pairs of strings in either order, or a map from
//! data to text. They stand alone, or in lists called `valid` and `invalid`.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::case::{Case, Context, Unread, encoding_called, plain};
use super::{AS_TEXT, agreements};
use crate::spec::reference::DataAs;
use crate::spec::vectors::document::Document;
use crate::spec::vectors::extra::Keys;
use crate::spec::vectors::{Assumed, Vector, VectorFile};
use crate::support::{Result, hex, show};

/// A section of lists may stand inside another, as under the name of an encoding.
const DEEPEST: usize = 3;

#[derive(Clone, Default)]
pub(super) struct List<'a> {
    pub(super) path: String,
    pub(super) context: Context,
    /// Each with the part of the file where it stands.
    pub(super) cases: Vec<(&'a str, Value)>,
}

impl List<'_> {
    /// An empty list in the section of this one that is called `name`.
    pub(super) fn section(&self, name: &str) -> Self {
        let is_valid = match plain(name).as_str() {
            "valid" => Some(true),
            "invalid" => Some(false),
            _ => self.context.is_valid,
        };
        let encoding = encoding_called(name).or(self.context.encoding);
        Self {
            path: format!("{}{name}.", self.path),
            context: Context { encoding, is_valid },
            cases: Vec::new(),
        }
    }
}

fn value_of(raw: &RawValue) -> Value {
    serde_json::from_str(raw.get()).unwrap_or_default()
}

/// Adds the lists in `text`, which is one itself or an object of sections.
fn add_lists<'a>(text: &'a str, mut list: List<'a>, lists: &mut Vec<List<'a>>) {
    if let Ok(cases) = serde_json::from_str::<Vec<&RawValue>>(text) {
        if cases.iter().any(|case| case.get().starts_with(['{', '[']))
            || list.context.is_valid.is_some()
        {
            list.cases = cases.into_iter().map(|raw| (raw.get(), value_of(raw))).collect();
            lists.push(list);
        }
        return;
    }
    let Ok(sections) = serde_json::from_str::<Keys>(text) else { return };
    let is_map = !sections.is_empty() && sections.values().all(|raw| raw.get().starts_with('"'));
    if is_map && (list.context.encoding.is_some() || list.path.is_empty()) {
        list.cases = sections
            .into_iter()
            .map(|(key, raw)| (raw.get(), json!([key, value_of(raw)])))
            .collect();
        lists.push(list);
    } else if list.path.matches('.').count() < DEEPEST {
        for (name, section) in sections {
            add_lists(section.get(), list.section(&name), lists);
        }
    }
}

/// The lists of a JSON file, if it is one of lists.
pub(super) fn in_json(text: &str) -> Option<Vec<List<'_>>> {
    let mut lists = Vec::new();
    add_lists(text, List::default(), &mut lists);
    let is_meant = |list: &List| {
        list.path.is_empty() || list.context.is_valid.is_some() || list.context.encoding.is_some()
    };
    lists.iter().any(is_meant).then_some(lists)
}

/// The place of the hex in each pair of a list. The error is the cause alone.
fn hex_place(list: &List) -> Result<usize, String> {
    let is_hex = |at: usize| {
        let mut parts =
            list.cases.iter().filter(|(_, case)| case.is_array()).map(|(_, pair)| &pair[at]);
        parts.all(|part| part.is_null() || part.as_str().is_some_and(|it| hex::decode(it).is_ok()))
    };
    match (is_hex(0), is_hex(1)) {
        (true, true) => Err("both parts of every pair are hex, so either could be the data; write objects with `hex` and `text`".into()),
        (false, false) => Err("neither the first nor the second part of the pairs is always hex, or the plain text that the other one encodes".into()),
        (is_first, _) => Ok(usize::from(!is_first)),
    }
}

/// How a file gives its data.
#[derive(Clone, Copy)]
enum Reading {
    Hex,
    /// As plain text, which has this place in a pair.
    Text(usize),
}

/// The data is hex, unless the encoded side shows that it is plain text.
pub(super) fn parse(document: &Document, lists: &[List], assumed: Assumed) -> Result<VectorFile> {
    let top: Value = serde_json::from_str(document.text).unwrap_or_default();
    let read = |reading| read(lists, reading, &top["alphabets"], assumed);
    let score =
        |cases: &[ReadCase]| agreements(cases.iter().filter_map(|case| case.vector.as_ref().ok()));
    let (mut cases, mut remark) = (read(Reading::Hex), None);
    for place in [0, 1] {
        let as_text = read(Reading::Text(place));
        // Without an encoding no case can be read, and the message for that is the one that helps.
        let lacks_encoding =
            as_text.iter().any(|case| matches!(case.vector, Err(Unread::NoEncoding(Some(_)))));
        if score(&as_text) > score(&cases) || (lacks_encoding && score(&cases) == 0) {
            cases = as_text;
            remark = Some(format!("{}: {AS_TEXT}", document.name));
        }
    }
    Ok(VectorFile { remark, ..file_of(document, cases)? })
}

struct ReadCase<'a> {
    name: String,
    place: &'a str,
    vector: Result<Vector, Unread>,
}

fn read<'a>(
    lists: &[List<'a>],
    reading: Reading,
    alphabets: &Value,
    assumed: Assumed,
) -> Vec<ReadCase<'a>> {
    let mut cases = Vec::new();
    for list in lists {
        let (data_as, data_place) = match reading {
            Reading::Hex => (DataAs::Bytes, hex_place(list)),
            Reading::Text(place) => (DataAs::Str, Ok(place)),
        };
        for (index, (place, value)) in list.cases.iter().enumerate() {
            let object = match value {
                Value::Array(_) => {
                    data_place.clone().map(|at| json!({"data": value[at], "text": value[1 - at]}))
                }
                Value::String(_) => Ok(json!({"text": value})),
                _ => Ok(value.clone()),
            };
            let case =
                object.map_err(Unread::Wrong).and_then(|object| Case::read(&object, data_as));
            let vector = case.and_then(|case| case.vector(list.context, alphabets, assumed));
            cases.push(ReadCase {
                name: format!("{}[{index}]", list.path.trim_end_matches('.')),
                place,
                vector,
            });
        }
    }
    cases
}

fn file_of(document: &Document, cases: Vec<ReadCase>) -> Result<VectorFile> {
    let mut file = VectorFile::default();
    let mut left_out = BTreeMap::<&str, Vec<String>>::new();
    for ReadCase { name, place, vector } in cases {
        let cause = match vector {
            Ok(vector) => {
                file.vectors.push(Vector { given_id: Some(name), ..vector });
                continue;
            }
            Err(Unread::LeftOut(why)) => {
                left_out.entry(why).or_default().push(show::line(&name));
                continue;
            }
            Err(Unread::Wrong(cause)) => cause,
            Err(Unread::NoEncoding(None)) => "the file names no encoding; pass -e".into(),
            Err(Unread::NoEncoding(Some(only))) => {
                format!(
                    "the file names no encoding; pass -e, such as -e {only}, which fits this case"
                )
            }
        };
        return Err(document.error(place, 0, &cause));
    }
    let reasons = left_out.iter().map(|(why, names)| {
        format!("{} with {why} ({})", show::counted(names.len(), "case"), show::listed(names))
    });
    let reasons = Vec::from_iter(reasons).join("; ");
    if reasons.is_empty() {
        return Ok(file);
    }
    if file.vectors.is_empty() {
        let hint = "a case has its text in `text`, `string` or `encoded`, and its bytes in `hex`, `data` or `payload`";
        return Err(document.error(
            document.text,
            0,
            &format!("no case can be read: {reasons}; {hint}"),
        ));
    }
    file.left_out = Some(format!("{}: left out {reasons}", document.name));
    Ok(file)
}
