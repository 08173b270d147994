//! Reads JSON in Wycheproof's shape.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::spec::reference::{Op, Profile, Scheme, Validity, Wire};
use crate::spec::vectors::document::Document;
use crate::spec::vectors::stored_vector::StoredVector;
use crate::spec::vectors::{Assumed, Vector};
use crate::support::Result;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    algorithm: Option<String>,
    encoding: Option<Scheme>,
    #[serde(borrow)]
    test_groups: Vec<TestGroup<'a>>,
}

#[derive(Deserialize)]
struct TestGroup<'a> {
    encoding: Option<Scheme>,
    wire: Option<Wire>,
    #[serde(borrow)]
    tests: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    tc_id: Option<serde_json::Value>,
    id: Option<String>,
    comment: Option<String>,
    flags: Option<Vec<String>>,
    result: Option<Validity>,
    #[serde(alias = "msg", alias = "hex", alias = "decoded", alias = "bytes")]
    data: Option<String>,
    #[serde(alias = "encoded")]
    text: Option<String>,
    #[serde(alias = "text_hex", alias = "encodedHex")]
    text_hex: Option<String>,
    profile: Option<Profile>,
    only: Option<Op>,
    splits: Option<Vec<usize>>,
    call: Option<String>,
    after: Option<Vec<String>>,
    rounds: Option<usize>,
}

/// The flag of a valid test that holds in one direction.
pub(crate) fn one_way_flag(op: Op) -> &'static str {
    if op == Op::Encode { "EncodeOnly" } else { "DecodeOnly" }
}

impl From<Test> for StoredVector {
    fn from(test: Test) -> Self {
        let marked_op =
            |flag: &String| Op::ALL.iter().copied().find(|&op| one_way_flag(op) == flag);
        let only = test.only.or(test.flags.iter().flatten().find_map(marked_op));
        Self {
            id: test.id.or(test.tc_id.map(|id| format!("tcId {id}"))),
            result: test.result,
            data: test.data,
            text: test.text,
            text_hex: test.text_hex,
            profile: test.profile,
            only,
            call: test.call,
            after: test.after,
            rounds: test.rounds,
            splits: test.splits,
            rules: test
                .flags
                .map(|flags| flags.into_iter().filter(|flag| marked_op(flag).is_none()).collect()),
            comment: test.comment,
            ..Self::default()
        }
    }
}

pub(super) fn parse(document: &Document, assumed: Assumed) -> Result<Vec<Vector>> {
    let file: File = document.parse(document.text)?;
    let algorithm = file.algorithm.and_then(|name| name.replace(['-', '_'], "").parse().ok());
    let mut vectors = Vec::new();
    for group in file.test_groups {
        let assumed = Assumed {
            encoding: group.encoding.or(file.encoding).or(algorithm).or(assumed.encoding),
            wire: group.wire.unwrap_or(assumed.wire),
        };
        for test in group.tests {
            vectors.push(document.vector::<Test>(test, assumed)?);
        }
    }
    Ok(vectors)
}
