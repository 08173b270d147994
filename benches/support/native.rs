//! Faults that are planted in C and C++, which the tests and the detection benchmark must find.

pub(crate) struct Fault {
    /// The name to define in `planted/`. None of it reaches the harness but through `--cflags`.
    pub(crate) name: &'static str,
    /// The rules of its findings.
    pub(crate) rules: &'static [&'static str],
    /// Words of the first finding's summary.
    pub(crate) words: &'static str,
    calls: &'static [&'static str],
}

const C: &[&str] = &["--lang=c", "--encoding=base64", "--import=#include \"base64.c\""];
const CPP: &[&str] = &["--lang=cpp", "--encoding=base16", "--import=#include \"base16.hpp\""];
const ENCODE: &[&str] = &["--encode=encode(data, len, out, cap)"];
const SIZED: &[&str] = &[ENCODE[0], "--encode-size=encoded_size(len)"];
const DECODE: &[&str] = &["--decode=decode(text, len, out, cap)"];
const ALLOCATING: &[&str] = &["--decode=decode_allocating(text, len, out)"];
const WRAPPING: &[&str] = &[
    "--decode={ if (decode(text, len, out, cap) < 0 && (len != 4 || memcmp(text, \"====\", 4))) return -1; return decoded_length(text, len); }",
];
const BOTH: &[&str] = &[ENCODE[0], DECODE[0]];
const SIZED_AND_ALLOCATING: &[&str] = &[SIZED[0], SIZED[1], ALLOCATING[0]];
const CONTAINERS: &[&str] = &["--encode=encode(data, len)", "--decode=decode({text, len})"];

const fn fault(
    name: &'static str,
    calls: &'static [&'static str],
    rules: &'static [&'static str],
    words: &'static str,
) -> Fault {
    Fault { name, rules, words, calls }
}

/// The same codecs with no fault planted.
pub(crate) const CORRECT: &[Fault] = &[
    fault("CORRECT", BOTH, &[], ""),
    fault("CORRECT_WITH_SIZE", SIZED_AND_ALLOCATING, &[], ""),
    fault("CORRECT_CPP", CONTAINERS, &[], ""),
];

#[rustfmt::skip]
pub(crate) const FAULTS: &[Fault] = &[
    fault("ALLOCATES_TOO_LITTLE", ALLOCATING, &["decode.memory", "decode.memory"], "past the end of a heap block"),
    fault("READS_WHOLE_GROUP", DECODE, &["decode.memory"], "past the end of its input"),
    fault("PARKS_SPARE_BITS", DECODE, &["decode.memory"], "writes 1 byte past the end of its output buffer (size 1)"),
    fault("STOPS_ABOVE_CAP", DECODE, &["decode.memory"], "writes 1 byte past the end of its output buffer"),
    fault("STORES_WHOLE_GROUP", DECODE, &["decode.memory"], "past the end of its output buffer (size 1)"),
    fault("LENGTH_WRAPS", WRAPPING, &["decode.crash"], "crashes"),
    fault("LOOKS_BEFORE_EMPTY", DECODE, &["decode.memory"], "reads 1 byte before the start of its input (size 0)"),
    fault("SIGNED_INDEX", DECODE, &["decode.memory"], "the index -"),
    fault("STRLEN_OF_INPUT", DECODE, &["decode.memory"], "past the end of its input"),
    fault("ORS_INTO_OUTPUT", DECODE, &["decode.memory"], "depends on what the output buffer held"),
    fault("CLEARS_PADS", DECODE, &["decode.memory"], "changes its input"),
    fault("TRUNCATES", DECODE, &["decode.buffer"], "in a buffer that is too small"),
    fault("USES_AFTER_FREE", ALLOCATING, &["decode.memory"], "after the end of its life"),
    fault("FREES_TWICE", ALLOCATING, &["decode.memory"], "frees a block twice"),
    fault("NUL_AFTER_CAP", ENCODE, &["encode.memory"], "writes 1 byte past the end of its output buffer"),
    fault("READS_WHOLE_WORD", ENCODE, &["encode.memory"], "reads 1 byte past the end of its input (size 3)"),
    fault("STACK_COPY", ENCODE, &["encode.memory"], "the stack variable `copy` (size 512)"),
    fault("SIZE_LACKS_TAIL", SIZED, &["encode.buffer"], "in a buffer of the size that it states"),
    fault("ALIGNED_PATH_SKIPS", ENCODE, &["encode.memory"], "part of a larger block"),
    fault("LENGTH_IN_21_BITS", ENCODE, &["encode.wrong-output"], "gives a wrong result for 2,"),
    fault("SIGNED_SHIFT", ENCODE, &["encode.undefined"], "shift of 128"),
    fault("DANGLING_VIEW", CONTAINERS, &["encode.memory"], "after the end of its life"),
    fault("ODD_LENGTH_OVERFLOW", CONTAINERS, &["decode.memory"], "past the end of a heap block"),
];

impl Fault {
    /// The flags that describe the codec.
    pub(crate) fn description(&self) -> Vec<String> {
        let flags =
            format!("--cflags=-I'{}/benches/planted' -D{}", env!("CARGO_MANIFEST_DIR"), self.name);
        let language = if self.calls == CONTAINERS { CPP } else { C };
        language.iter().chain(self.calls).map(|word| word.to_string()).chain([flags]).collect()
    }

    /// Whether a JSON audit is complete, and has this fault's findings and no other.
    pub(crate) fn is_all_of(&self, audit: &serde_json::Value) -> bool {
        let findings = audit["findings"].as_array().map_or(&[][..], Vec::as_slice);
        let has_words = |finding: &serde_json::Value| {
            finding["summary"].as_str().is_some_and(|it| it.contains(self.words))
        };
        audit["status"] != "incomplete"
            && findings.iter().map(|finding| &finding["rule"]).eq(self.rules)
            && findings.first().is_none_or(has_words)
    }
}

/// Whether a JSON audit is complete, and has no finding of the rules `memory` and `buffer`.
pub(crate) fn is_free_of_memory_findings(audit: &serde_json::Value) -> bool {
    let mut rules =
        audit["findings"].as_array().into_iter().flatten().filter_map(|it| it["rule"].as_str());
    audit["status"] != "incomplete"
        && !rules.any(|rule| rule.ends_with(".memory") || rule.ends_with(".buffer"))
}
