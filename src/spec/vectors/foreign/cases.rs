//! Reads JSON lists of cases as projects keep them: objects, or pairs of strings in either order, alone or in
//! lists called `valid` and `invalid`. One table says what each key means.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::spec::reference::{Encoding, Format, Op, Profile, Rule, Scheme, Validity};
use crate::spec::vectors::document::Document;
use crate::spec::vectors::extra::Keys;
use crate::spec::vectors::{Assumed, Vector, VectorFile};
use crate::support::{Result, hex, show};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    Data,
    Text,
    TextHex,
    Verdict,
    Encoding,
    Hrp,
    Function,
    /// How an incomplete last group is handled, in the words of JavaScript's `fromBase64`.
    LastGroup,
    Comment,
}

/// In lower case, and without `_` and `-`. The name of an encoding is also a key of the text.
const KEYS: &[(Field, &[&str])] = &[
    (
        Field::Data,
        &["hex", "data", "datahex", "payload", "bytes", "decoded", "decodedhex", "inputhex", "msg"],
    ),
    (Field::Text, &["string", "str", "text", "encoded"]),
    (Field::TextHex, &["stringhex", "texthex", "encodedhex"]),
    (Field::Verdict, &["valid", "result"]),
    (Field::Encoding, &["alphabet", "encoding"]),
    (Field::Hrp, &["prefix", "hrp"]),
    (Field::Function, &["fn", "function"]),
    (Field::LastGroup, &["lastchunkhandling"]),
    (Field::Comment, &["description", "comment", "exception"]),
];

/// A section of lists may stand inside another, as under the name of an encoding.
const DEEPEST: usize = 3;

/// What a list says of all its cases.
#[derive(Clone)]
struct List<'a> {
    path: String,
    encoding: Option<Scheme>,
    is_valid: Option<bool>,
    cases: Vec<&'a RawValue>,
}

/// Why a case gives no vector.
enum Unread {
    LeftOut(&'static str),
    Wrong(String),
}

impl From<String> for Unread {
    fn from(cause: String) -> Self {
        Self::Wrong(cause)
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

fn encoding_called(name: &str) -> Option<Scheme> {
    let name = if plain(name) == "hex" { "base16".into() } else { plain(name) };
    Scheme::named().find(|encoding| plain(encoding.name()) == name)
}

/// The lists in `text`, which is one itself or an object of sections.
fn lists<'a>(text: &'a str, outer: &List<'a>) -> Vec<List<'a>> {
    if let Ok(cases) = serde_json::from_str(text) {
        return vec![List { cases, ..outer.clone() }];
    }
    let sections = serde_json::from_str::<Keys>(text).into_iter().flatten();
    let inner = |(name, section): (String, &'a RawValue)| {
        let list = List {
            path: format!("{}{name}.", outer.path),
            encoding: encoding_called(&name).or(outer.encoding),
            is_valid: ["invalid", "valid"]
                .iter()
                .position(|it| *it == plain(&name))
                .map(|at| at == 1)
                .or(outer.is_valid),
            cases: Vec::new(),
        };
        lists(section.get(), &list)
    };
    sections.filter(|_| outer.path.matches('.').count() < DEEPEST).flat_map(inner).collect()
}

fn all_lists(text: &str) -> Vec<List<'_>> {
    let mut all = lists(
        text,
        &List { path: String::new(), encoding: None, is_valid: None, cases: Vec::new() },
    );
    all.retain(|list| {
        list.cases.iter().any(|case| case.get().starts_with(['{', '['])) || list.is_valid.is_some()
    });
    all
}

pub(super) fn is_meant(text: &str) -> bool {
    all_lists(text)
        .iter()
        .any(|list| list.path.is_empty() || list.is_valid.is_some() || list.encoding.is_some())
}

/// The place of the hex in each pair of a list. The error is the cause alone.
fn hex_place(pairs: &[Value]) -> Result<usize, String> {
    let is_hex = |at: usize| {
        pairs.iter().all(|pair| {
            pair[at].is_null() || pair[at].as_str().is_some_and(|it| hex::decode(it).is_ok())
        })
    };
    match (is_hex(0), is_hex(1)) {
        (true, true) => Err("both parts of every pair are hex, so either could be the data; write objects with `hex` and `text`".into()),
        (false, false) => Err("neither the first nor the second part of the pairs is always hex".into()),
        (is_first, _) => Ok(usize::from(!is_first)),
    }
}

/// One case, by the meaning of its keys.
struct Case {
    fields: BTreeMap<Field, Value>,
    /// The encoding that the key of its text is named after.
    encoding: Option<Scheme>,
}

impl Case {
    fn read(object: &Value) -> Result<Self, Unread> {
        let (mut fields, mut encoding) = (BTreeMap::new(), None);
        let mut keys: BTreeMap<Field, &str> = BTreeMap::new();
        for (key, value) in object.as_object().ok_or(Unread::LeftOut("no keys"))? {
            let known = KEYS
                .iter()
                .find(|(_, keys)| keys.contains(&plain(key).as_str()))
                .map(|(field, _)| *field);
            let named = encoding_called(key).filter(|_| known.is_none());
            let Some(field) = known.or(named.map(|_| Field::Text)) else { continue };
            encoding = encoding.or(named);
            if *fields.entry(field).or_insert(value.clone()) != *value && field != Field::Comment {
                return Err(format!(
                    "`{}` and `{key}` differ, and either could be meant; rename or remove one",
                    keys[&field]
                )
                .into());
            }
            keys.insert(field, key);
        }
        Ok(Self { fields, encoding })
    }

    fn string(&self, field: Field) -> Option<&str> {
        self.fields.get(&field)?.as_str()
    }

    fn bytes(&self, field: Field) -> Result<Option<Vec<u8>>, String> {
        match self.fields.get(&field).filter(|it| !it.is_null()) {
            Some(Value::String(digits)) => hex::decode(digits.strip_prefix("0x").unwrap_or(digits))
                .map(Some)
                .map_err(|cause| format!("{} is not hex: {cause}", show::text(digits.as_bytes()))),
            other => other
                .map(|it| {
                    serde_json::from_value(it.clone())
                        .map_err(|_| format!("{} is not bytes", show::line(&it.to_string())))
                })
                .transpose(),
        }
    }

    /// A name in the file's table of alphabets is a number in that radix.
    fn encoding(&self, alphabets: &Value) -> Result<Option<Scheme>, Unread> {
        let of_function = || encoding_called(self.string(Field::Function)?.strip_prefix("from")?);
        let Some(name) = self.string(Field::Encoding) else {
            return Ok(self.encoding.or_else(of_function));
        };
        let encoding = match alphabets[name].as_str() {
            Some(symbols) => Scheme::RADIX.with_symbols(symbols.as_bytes()).ok(),
            None => encoding_called(name).or_else(|| name.parse().ok()),
        };
        encoding.map(Some).ok_or(Unread::LeftOut("an encoding that basediff lacks"))
    }

    fn vector(&self, list: &List, alphabets: &Value, assumed: Assumed) -> Result<Vector, Unread> {
        let text = self
            .string(Field::Text)
            .map(|text| text.as_bytes().to_vec())
            .or(self.bytes(Field::TextHex)?);
        let (text, data) = (text.ok_or(Unread::LeftOut("no text"))?, self.bytes(Field::Data)?);
        let stated = self.fields.get(&Field::Verdict).map(|verdict| match verdict {
            Value::Bool(is_valid) => {
                Ok(if *is_valid { Validity::Valid } else { Validity::Invalid })
            }
            other => serde_json::from_value(other.clone()).map_err(|cause| cause.to_string()),
        });
        let is_valid = list
            .is_valid
            .unwrap_or(self.fields.get(&Field::Data).is_none_or(|data| !data.is_null()));
        let mut result = stated.transpose()?.unwrap_or(if is_valid {
            Validity::Valid
        } else {
            Validity::Invalid
        });
        if result != Validity::Invalid && data.is_none() {
            return Err(Unread::LeftOut("no bytes"));
        }
        let profile = match self.string(Field::LastGroup) {
            Some("loose") => Some(Profile::Whatwg),
            Some(_) => return Err(Unread::LeftOut("an option that no profile has")),
            None => None,
        };
        let encoding = self.encoding(alphabets)?.or(list.encoding).or(assumed.encoding);
        let mut format =
            assumed.wire.apply(encoding.ok_or_else(|| no_encoding(data.as_deref(), &text))?);
        let stated_hrp = self.string(Field::Hrp).and_then(|hrp| format.with_hrp(hrp).ok());
        format = stated_hrp.or_else(|| format.with_hrp_of(&text)).unwrap_or(format);

        // A length limit, a version byte and the letter case of hex are each library's own choice.
        let reading = profile.unwrap_or_default().read(format, &text);
        let is_about_size = reading.natural.as_ref().is_some_and(|data| format.may_refuse(data));
        let is_about_case = reading.rule == Some(Rule::Case)
            && format.encoding == Encoding::Base16.into()
            && is_valid;
        if reading.validity == Validity::Acceptable && (is_about_size || is_about_case) {
            result = Validity::Acceptable;
        }
        let is_one_way = self.fields.contains_key(&Field::Function)
            || (reading.validity == Validity::Valid && reading.rule.is_some());
        Ok(Vector {
            profile: profile.filter(|profile| profile.applies_to(format.encoding)),
            only: Some(Op::Decode).filter(|_| is_one_way && result == Validity::Valid),
            comment: self.string(Field::Comment).unwrap_or_default().into(),
            ..Vector::new(format, result, data.or(reading.natural).unwrap_or_default(), text)
        })
    }
}

fn no_encoding(data: Option<&[u8]>, text: &[u8]) -> String {
    let fits =
        |encoding: &Scheme| data.is_some_and(|data| Format::of(*encoding).encode(data) == text);
    match Vec::from_iter(Scheme::named().filter(fits))[..] {
        [only] => {
            format!("the file names no encoding; pass -e, such as -e {only}, which fits this case")
        }
        _ => "the file names no encoding; pass -e".into(),
    }
}

pub(super) fn parse(document: &Document, assumed: Assumed) -> Result<VectorFile> {
    let top: Value = document.parse(document.text)?;
    let (mut file, mut left_out) = (VectorFile::default(), BTreeMap::<&str, Vec<String>>::new());
    for list in all_lists(document.text) {
        let values = list
            .cases
            .iter()
            .map(|raw| document.parse(raw.get()))
            .collect::<Result<Vec<Value>>>()?;
        let pairs = Vec::from_iter(values.iter().filter(|it| it.is_array()).cloned());
        let hex_place = hex_place(&pairs);
        for (index, (raw, value)) in list.cases.iter().zip(values).enumerate() {
            let object = match &value {
                Value::Array(_) => hex_place
                    .clone()
                    .map(|at| serde_json::json!({"hex": value[at], "text": value[1 - at]})),
                Value::String(_) => Ok(serde_json::json!({"text": value})),
                _ => Ok(value),
            };
            let case = object.map_err(Unread::Wrong).and_then(|object| Case::read(&object));
            let name = format!("{}[{index}]", list.path.trim_end_matches('.'));
            match case.and_then(|case| case.vector(&list, &top["alphabets"], assumed)) {
                Ok(vector) => file.vectors.push(Vector { given_id: Some(name), ..vector }),
                Err(Unread::LeftOut(why)) => {
                    left_out.entry(why).or_default().push(show::line(&name))
                }
                Err(Unread::Wrong(cause)) => return Err(document.error(raw.get(), 0, &cause)),
            }
        }
    }
    let reasons = left_out.iter().map(|(why, names)| {
        format!("{} with {why} ({})", show::counted(names.len(), "case"), show::listed(names))
    });
    let reasons = Vec::from_iter(reasons).join("; ");
    if file.vectors.is_empty() && !reasons.is_empty() {
        let hint = "a case has its text in `text`, `string` or `encoded`, and its bytes in `hex`, `data` or `payload`";
        return Err(document.error(
            document.text,
            0,
            &format!("no case can be read: {reasons}; {hint}"),
        ));
    }
    file.left_out = (!reasons.is_empty()).then(|| format!("{}: left out {reasons}", document.name));
    Ok(file)
}
