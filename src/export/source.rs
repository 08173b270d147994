//! Table-driven tests in the maintainer's language. They do not depend on basediff.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::literals;
use crate::codec::Case;
use crate::codec::external::{Description, TestFile};
use crate::inputs::varied;
use crate::reference::{Format, Op, Validity};
use crate::support::{Result, error};
use crate::vectors::Vector;

/// Valid cases with every kind of final group, so that a decoder cannot pass by rejecting everything.
fn controls(format: Format) -> impl Iterator<Item = Vector> {
    (1..=format.encoding.group_bytes() + 1).map(move |length| {
        let (data, comment) = (varied(length), "control".into());
        Vector {
            comment,
            ..Vector::new(format, Validity::Valid, data.clone(), format.encode(&data))
        }
    })
}

/// The case as the codec can be given it, if it can: a codec without a stream call gets it whole.
fn callable(codec: Option<&Description>, case: Case) -> Option<Case> {
    let (one_shot, stream) = match (codec, case.op) {
        (None, _) => (true, false),
        (Some(codec), Op::Encode) => (codec.encode.is_some(), codec.encode_chunks.is_some()),
        (Some(codec), Op::Decode) => (codec.decode.is_some(), codec.decode_chunks.is_some()),
    };
    let case = if stream { case } else { case.whole() };
    let as_str = case.op == Op::Decode
        && one_shot
        && !case.is_stream()
        && codec.is_some_and(Description::takes_str);
    let fits_type = !as_str || str::from_utf8(&case.input).is_ok();
    ((one_shot || stream) && fits_type).then_some(case)
}

fn request(file: &TestFile, case: &Case) -> Value {
    json!({
        "op": case.op,
        "input": literals::bytes(file, &case.input, case.op == Op::Decode),
        "splits": case.call.splits().iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    })
}

/// One row of the table, unless the codec cannot be given this input.
fn row(file: &TestFile, codec: Option<&Description>, vector: &Vector, op: Op) -> Option<Value> {
    let mut row = request(file, &callable(codec, vector.case(op))?);
    let after = vector.history.after.iter().filter_map(|case| callable(codec, case.clone()));
    row["name"] =
        literals::label(file, format!("{op} {} {}", vector.id(), vector.comment).trim_end()).into();
    row["format"] = literals::label(file, &vector.format.to_string()).into();
    row["result"] = vector.result.name().into();
    row["output"] = match op {
        Op::Encode => literals::bytes(file, &vector.text, true).into(),
        Op::Decode => literals::bytes(file, &vector.data, false).into(),
    };
    row["after"] = after.map(|case| request(file, &case)).collect();
    row["rounds"] = vector.history.rounds.into();
    Some(row)
}

/// Writes the test file. `out` is where it will stand, which decides its package, class or module kind.
pub(crate) fn render(
    file: &TestFile,
    codec: Option<&Description>,
    vectors: &[Vector],
    out: Option<&Path>,
) -> Result<String> {
    let rows = |vector: &Vector| {
        vector.ops().filter_map(|op| row(file, codec, vector, op)).collect::<Vec<_>>()
    };
    let mut cases: Vec<Value> = vectors.iter().flat_map(rows).collect();
    if cases.is_empty() {
        return Err(error!("the codec cannot be given any of the vectors"));
    }
    let formats: BTreeSet<Format> = vectors.iter().map(|vector| vector.format).collect();
    cases.extend(
        formats.iter().flat_map(|&format| controls(format)).flat_map(|vector| rows(&vector)),
    );

    let blank = Description::default();
    let description = codec.unwrap_or(&blank);
    let subject = match (codec, formats.first()) {
        (Some(codec), _) => codec.title(),
        (None, Some(format)) if formats.len() == 1 => format!("a {format} codec"),
        _ => "several codecs".into(),
    };
    let test = json!({
    "subject": literals::comment(&subject),
    "described": codec.is_some(),
    "mixed": formats.len() > 1,
    "has_history": vectors.iter().any(|vector| !vector.history.is_empty()),
        "cases": cases,
    "rejects": description.rejects.iter().map(|name| literals::label(file, name)).collect::<Vec<_>>().join(", "),
        });
    (file.render)(description, test, out)
}
