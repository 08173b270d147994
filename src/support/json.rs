//! JSON as reports and exports write it.

use serde_json::Value;

/// Drops the keys that have nothing to say.
pub(crate) fn without_nulls(mut object: Value) -> Value {
    if let Some(keys) = object.as_object_mut() {
        keys.retain(|_, value| !value.is_null());
    }
    object
}

/// Pretty JSON in ASCII alone, so that it is also safe on a terminal.
pub(crate) fn to_text(value: &Value) -> String {
    let mut out = String::new();
    for c in format!("{value:#}\n").chars() {
        match c {
            '\n' | ' '..='~' => out.push(c),
            _ => {
                c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| out += &format!("\\u{unit:04x}"))
            }
        }
    }
    out
}
