//! JSON in Wycheproof's shape: a test group for each wire format, and rules as flags.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::spec::reference::{Format, Op, Rule, Validity};
use crate::spec::vectors::Vector;
use crate::spec::vectors::foreign::one_way_flag;
use crate::support::json::{to_text, without_nulls};
use crate::support::{hex, show};

/// Wycheproof's files name a JSON schema. Ours is `docs/base_encoding_test_schema_v1.json`.
const SCHEMA: &str = "base_encoding_test_schema_v1.json";

fn flags(vector: &Vector) -> Vec<String> {
    let one_way = vector.only.filter(|_| vector.result == Validity::Valid).map(one_way_flag);
    vector.rules.iter().cloned().chain(one_way.map(String::from)).collect()
}

fn test(number: usize, vector: &Vector) -> Value {
    let printable = show::is_printable(&vector.text);
    without_nulls(json!({
        "tcId": number,
        "id": vector.id(),
        "comment": vector.comment,
        "flags": flags(vector),
        "result": vector.result,
        "data": if vector.result == Validity::Invalid { String::new() } else { hex::encode(&vector.data) },
        "text": printable.then(|| String::from_utf8_lossy(&vector.text)),
        "textHex": hex::encode(&vector.text),
        "profile": vector.profile,
        "only": vector.only,
        "splits": Some(vector.call.splits()).filter(|splits| !splits.is_empty()),
        "call": vector.call.word(),
        "after": Some(vector.prelude.requests()).filter(|after| !after.is_empty()),
        "rounds": vector.prelude.stated_rounds(),
    }))
}

fn note(flag: String) -> (String, Value) {
    let description =
        match (flag.parse::<Rule>(), Op::ALL.iter().find(|&&op| one_way_flag(op) == flag)) {
            (Ok(rule), _) => format!("The test looks for {}.", rule.subject()),
            (_, Some(op)) => {
                format!("The test holds only for {op}: do not run it in the other direction.")
            }
            _ => "A flag from the original file.".into(),
        };
    (flag, json!({"bugType": "EDGE_CASE", "description": description}))
}

pub(crate) fn render(vectors: &[Vector]) -> String {
    let mut groups: BTreeMap<Format, Vec<&Vector>> = BTreeMap::new();
    vectors.iter().for_each(|vector| groups.entry(vector.format).or_default().push(vector));
    let source = json!({"name": "basediff", "version": env!("CARGO_PKG_VERSION")});
    let mut numbers = 1..;
    let mut group = |(format, vectors): (&Format, &Vec<&Vector>)| {
        let tests: Vec<Value> =
            vectors.iter().zip(&mut numbers).map(|(vector, number)| test(number, vector)).collect();
        json!({"type": "BaseEncodingTest", "source": source, "encoding": format.encoding, "wire": format.wire(), "tests": tests})
    };
    let one_encoding = vectors
        .first()
        .map(|first| first.format.encoding)
        .filter(|&first| vectors.iter().all(|vector| vector.format.encoding == first));
    to_text(&json!({
        "algorithm": one_encoding.map_or("BASE-N".into(), |encoding| encoding.stem().name().to_uppercase()),
        "schema": SCHEMA,
        "generatorVersion": concat!("basediff ", env!("CARGO_PKG_VERSION")),
        "header": ["`data` and `textHex` are hex; `text` repeats `textHex` where it is printable.", "A valid test holds in both directions, unless it has the flag EncodeOnly or DecodeOnly. An acceptable text may be rejected, and otherwise gives `data`."],
        "numberOfTests": vectors.len(),
        "notes": vectors.iter().flat_map(flags).map(note).collect::<BTreeMap<_, _>>(),
        "testGroups": groups.iter().map(&mut group).collect::<Vec<_>>(),
    }))
}
