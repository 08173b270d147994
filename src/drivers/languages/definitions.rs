//! The functions that source code in C, C++ or Java seems to define. This picks files, and is no parser.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::export::pattern;

/// Whether `after` a name come parameters with types, and then a body.
fn follows_typed_function(after: &[u8]) -> bool {
    static REST: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\s*\([^(){};]*[\w>\]][\s*&]+\w[^(){};]*\)[\w\s,.]*\{"));
    REST.is_match(&String::from_utf8_lossy(&after[..after.len().min(600)]))
}

/// Their names.
pub(crate) fn typed_functions(code: &[u8]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for at in memchr::memchr_iter(b'(', code) {
        let before = code[..at].trim_ascii_end();
        let length =
            before.iter().rev().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_').count();
        if length > 0 && follows_typed_function(&code[at..]) {
            names.insert(String::from_utf8_lossy(&before[before.len() - length..]).into_owned());
        }
    }
    names
}

#[test]
fn a_definition_has_typed_parameters_and_a_body() {
    let code =
        b"int declared(char *a);\nint\nin_c(const char *a,\n int b)\n{ if (called(a, b)) { } }
        static byte[] inJava(byte[] a) throws IOException { return inNode(a); }  inNode(a, b) { }";
    assert_eq!(Vec::from_iter(typed_functions(code)), ["inJava", "in_c"]);
}
