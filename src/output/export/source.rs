//! Table-driven tests in the maintainer's language. They do not depend on basediff.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::{literals, plain};
use crate::drivers::description::{Code, Description, Role, Setup, Terms};
use crate::drivers::languages::TestFile;
use crate::engine::codec::Offer;
use crate::engine::plan::varied;
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::{DataAs, Format, Op, Rule, Validity, Wire};
use crate::spec::vectors::Vector;
use crate::support::{Result, error};

/// Valid cases with every kind of final group, so that a decoder cannot pass by rejecting everything.
fn controls(format: Format) -> impl Iterator<Item = Vector> {
    (1..=format.encoding.group_bytes() + 1).step_by(format.encoding.data_step()).map(
        move |length| {
            let (data, comment) = (format.fitted(varied(length)), "control".into());
            Vector {
                comment,
                ..Vector::new(format, Validity::Valid, data.clone(), format.encode(&data))
            }
        },
    )
}

/// The case as the codec can be given it, if it can: a codec that lacks its call gets the plain one.
fn callable(codec: Option<&Description>, case: Case) -> Option<Case> {
    let Some(codec) = codec else { return Some(case.whole()) };
    let has = |role: Role| codec.expressions().iter().any(|it| (it.op, it.role) == (case.op, role));
    let is_one_shot = has(Role::Plain) || has(Role::Into);
    let case = codec.abilities().nearest(case);
    let as_str = case.op == Op::Decode && is_one_shot && !case.is_stream() && codec.takes_str();
    let fits_type = !as_str || codec.setup.traits().string_holds(&case.input);
    (codec.abilities().can_run(&case) && fits_type).then_some(case)
}

/// The ways in which a test makes the call, apart by `|`. The first that is not refused counts, and with
/// `short` a crash is a refusal.
fn calls(codec: Option<&Description>, format: Format, case: &Case) -> String {
    let exact = case.exact_size(format);
    let word = |size: usize| format!("buffer={size}{}", if size <= exact { " short" } else { "" });
    let offers = |offer| codec.is_some_and(|codec| codec.abilities().offers(case.op, offer));
    match case.call {
        Call::Buffer(size) => word(size),
        // The call gives no bytes if the size is enough, or if the room needed is beyond its type.
        Call::Length(length) => {
            let needed =
                format.room_needed(case.op, length).and_then(|room| u64::try_from(room).ok());
            format!("len={length}>{} short", needed.unwrap_or(u64::MAX))
        }
        // Some codecs want the exact size, and others want more.
        Call::Plain if offers(Offer::IntoOnly) && !offers(Offer::Size) => {
            format!("{}|{}", word(exact), word(roomy(case.input.len())))
        }
        _ => case.call.word().unwrap_or_default(),
    }
}

fn request(file: &TestFile, codec: Option<&Description>, format: Format, case: &Case) -> Value {
    let sent = case.with_rival(format);
    let chunks: Vec<&[u8]> = sent.chunks().collect();
    let input = chunks.concat();
    let mut splits = Vec::new();
    let mut end = 0;
    for chunk in &chunks[..chunks.len() - 1] {
        end += chunk.len();
        splits.push(end.to_string());
    }
    json!({
        "op": case.op,
        "input": literals::bytes(file, &input, case.op == Op::Decode),
        "length": input.len(),
        "splits": splits.join(", "),
        "calls": calls(codec, format, case),
    })
}

/// One row of the table, unless the codec cannot be given this input.
fn row(file: &TestFile, codec: Option<&Description>, vector: &Vector, op: Op) -> Option<Value> {
    // Of the texts whose bytes are no string, only those that have crashed a codec are worth a test.
    let is_open = vector.format.is_no_string(&vector.text) && vector.found.is_empty();
    let case = callable(codec, vector.case(op)).filter(|_| !is_open)?;
    let request = |case: &Case| request(file, codec, vector.format, case);
    let may_be_refused =
        matches!(case.call, Call::Buffer(_) | Call::WriteSize(_) | Call::Length(_));
    let result =
        if may_be_refused { vector.result.max(Validity::Acceptable) } else { vector.result };
    let mut row = request(&case);
    let after = vector.prelude.after.iter().filter_map(|case| callable(codec, case.clone()));
    row["name"] =
        literals::label(file, format!("{op} {} {}", vector.id(), vector.comment).trim_end()).into();
    row["format"] = literals::label(file, &vector.format.to_string()).into();
    row["result"] = result.name().into();
    let output: &[u8] = match op {
        _ if case.call.length().is_some() => &[],
        Op::Encode => &vector.text,
        Op::Decode => &vector.data,
    };
    row["output"] = literals::bytes(file, output, op == Op::Encode).into();
    row["after"] = after.map(|case| request(&case)).collect();
    row["output_length"] = output.len().into();
    row["rounds"] = vector.prelude.rounds.into();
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
    let ops = BTreeSet::from_iter(vectors.iter().flat_map(Vector::ops));
    for control in formats.iter().flat_map(|&format| controls(format)) {
        cases.extend(ops.iter().filter_map(|&op| row(file, codec, &control, op)));
    }

    let data_as = formats.iter().all(|format| format.is_for_strings).then_some(DataAs::Str);
    let terms = Terms { wire: Wire { data_as, ..Wire::default() }, ..Terms::of(vectors[0].format) };
    let blank = Description::new(terms, Setup::default(), Code::default());
    let plain = plain::description(codec.unwrap_or(&blank), vectors);
    let description = plain.as_ref().or(codec).unwrap_or(&blank);
    let subject = match (codec, formats.first()) {
        (Some(codec), _) => codec.name.clone(),
        (None, Some(format)) if formats.len() == 1 => format!("a {format} codec"),
        _ => "several codecs".into(),
    };
    let rules: Vec<Rule> =
        vectors.iter().flat_map(|it| &it.rules).flat_map(|it| it.parse()).collect();
    let rejects: Vec<String> =
        description.code.rejects.iter().map(|name| literals::label(file, name)).collect();
    let test = json!({
        "subject": literals::comment(&subject),
        "described": codec.is_some(),
        "is_plain": plain.is_some(),
        "mixed": formats.len() > 1,
        "has_history": vectors.iter().any(|vector| !vector.prelude.is_empty()),
        "most_requests": vectors.iter().map(|vector| 1 + vector.prelude.after.len()).max(),
        "halts_on_undefined": rules.iter().any(|rule| matches!(rule, Rule::Undefined(_))),
        "char_flag": vectors.iter().find_map(|vector| vector.call.char_flag()),
        "checks_leaks": rules.contains(&Rule::Leak),
        "cases": cases,
        "rejects": rejects.join(", "),
    });
    (file.render)(description, test, out)
}

/// The name of the test file of one codec among several.
pub(crate) fn file_name(file: &TestFile, title: &str) -> String {
    let words: Vec<&str> =
        title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    file.name.replace('*', &words.join("_"))
}
