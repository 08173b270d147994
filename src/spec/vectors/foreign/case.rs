//! One case of another project's vector file. One table says what each key means.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::spec::reference::{DataAs, Encoding, Format, Op, Profile, Rule, Scheme, Validity};
use crate::spec::vectors::{Assumed, Vector};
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

/// Keys of the data that count only in a case that has none of those above.
const OTHER_DATA_KEYS: &[&str] = &["binary", "plain", "plaintext", "raw", "value", "input", "in"];
/// The same for the text.
const OTHER_TEXT_KEYS: &[&str] = &["output", "out", "expected"];

/// What the place of a case in its file says of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub(super) encoding: Option<Scheme>,
    pub(super) is_valid: Option<bool>,
}

/// Why a case gives no vector.
pub(super) enum Unread {
    LeftOut(&'static str),
    Wrong(String),
    /// With the only encoding that fits the case, if there is one.
    NoEncoding(Option<Scheme>),
}

impl From<String> for Unread {
    fn from(cause: String) -> Self {
        Self::Wrong(cause)
    }
}

pub(super) fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}

pub(super) fn encoding_called(name: &str) -> Option<Scheme> {
    let name = if plain(name) == "hex" { "base16".into() } else { plain(name) };
    Scheme::named().find(|encoding| plain(encoding.name()) == name)
}

/// One case, by the meaning of its keys.
pub(super) struct Case {
    fields: BTreeMap<Field, Value>,
    /// The encoding that the key of its text is named after.
    encoding: Option<Scheme>,
}

impl Case {
    pub(super) fn read(object: &Value, data_as: DataAs) -> Result<Self, Unread> {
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
        for (key, value) in object.as_object().into_iter().flatten() {
            let is_data =
                value.as_str().is_some_and(|it| data_as == DataAs::Str || hex::decode(it).is_ok());
            if OTHER_DATA_KEYS.contains(&plain(key).as_str()) && is_data {
                fields.entry(Field::Data).or_insert(value.clone());
            } else if OTHER_TEXT_KEYS.contains(&plain(key).as_str()) {
                fields.entry(Field::Text).or_insert(value.clone());
            }
        }
        let is_named_hex = keys.get(&Field::Data).is_some_and(|key| plain(key).contains("hex"));
        if data_as == DataAs::Str
            && !is_named_hex
            && let Some(Value::String(data)) = fields.get_mut(&Field::Data)
        {
            *data = hex::encode(data.as_bytes());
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

    pub(super) fn vector(
        &self,
        list: Context,
        alphabets: &Value,
        assumed: Assumed,
    ) -> Result<Vector, Unread> {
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

fn no_encoding(data: Option<&[u8]>, text: &[u8]) -> Unread {
    let fits =
        |encoding: &Scheme| data.is_some_and(|data| Format::of(*encoding).encode(data) == text);
    match Vec::from_iter(Scheme::named().filter(fits))[..] {
        [only] => Unread::NoEncoding(Some(only)),
        _ => Unread::NoEncoding(None),
    }
}
