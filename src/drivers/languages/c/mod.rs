//! C and C++.

mod bench;
mod build;
mod choose;
mod compile_commands;
mod convention;
mod debug_info;
mod discovery;
mod link;
mod project;
mod prototype;
mod shape;
mod sight;
mod symbols;
#[cfg(test)]
mod tests;
mod toolchain;

use std::collections::BTreeMap;
use std::path::Path;

use regex_lite::{Captures, Regex};
use serde_json::{Value, json};

use super::language::{Escape, Language, TestFile};
use super::native;
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, template_files};
use super::tree::OWN_FILES;
use crate::drivers::description::{
    BUFFER_FLAGS, COMPILED_FLAGS, Description, Role, STREAM_FLAGS, Setup, TYPE_FLAGS, Traits,
};
use crate::spec::reference::Op;
use crate::support::{Result, error};

const ENDINGS: &[&str] = &["c", "h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"];

const FAMILY: Language = Language {
    traits: Traits {
        programs: &["cc"],
        flags: &[STREAM_FLAGS, BUFFER_FLAGS, COMPILED_FLAGS, &["--text-as", "--cflags"]],
        writes_to_out: true,
        has_views: true,
        has_writer: true,
        sanitizes: true,
        ..Traits::PLAIN
    },
    endings: ENDINGS,
    finder: Some(discovery::FINDER),
    toolchain: Some(toolchain::locate),
    fuzz_target: Some(build::fuzz_target),
    snippet: Snippet {
        template: adapter_file!("c/snippet.j2"),
        escape: Escape::Octal,
        special: "?",
        complete_import: TEMPLATES.complete_import,
    },
    adapter: Some(build::adapter),
    test_file: Some(TestFile {
        format: ("c", "A C or C++ file with a `main`"),
        render: test,
        name: "test_*.c",
        bytes_prefix: "",
        escape: Escape::Octal,
        long_literal: None,
    }),
    ..Language::PLAIN
};

pub(super) static C: Language = Language {
    traits: Traits { name: "c", has_strings: false, ..FAMILY.traits },
    catalogue: Some(adapter_file!("c/catalogue.toml")),
    // Its discovery tells C++ from C.
    single_files: ENDINGS,
    trees: Some(OWN_FILES),
    ..FAMILY
};
pub(super) static CPP: Language = Language {
    traits: Traits {
        name: "cpp",
        programs: &["c++"],
        flags: &[STREAM_FLAGS, BUFFER_FLAGS, COMPILED_FLAGS, TYPE_FLAGS, &["--cflags"]],
        ..FAMILY.traits
    },
    ..FAMILY
};

const TEMPLATES: Templates = Templates {
    files: template_files![
        "c/imports.c",
        "c/results.c",
        "c/race.c",
        "c/calls.c",
        "c/codec.c",
        "c/test.c",
        "c/plain_test.c"
    ],
    complete_import: str::to_owned,
};

fn is_cpp(setup: &Setup) -> bool {
    setup.traits().name == CPP.traits.name
}

pub(crate) fn is_header(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.as_encoded_bytes().starts_with(b"h"))
}

fn is_cpp_file(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.len() > 1)
}

/// A C function has one type of result, so each `return` of a body is converted where it stands.
fn with_converted_returns(body: &str) -> String {
    // Comments, strings and characters, in which neither `return` nor `;` counts.
    const INERT: &str = r#"/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'"#;
    let pattern = format!(r"(?s){INERT}|\breturn\b((?:{INERT}|[^;])*);");
    let convert = |found: &Captures| match found.get(1) {
        Some(value) => format!("return BASEDIFF_RESULT({});", value.as_str()),
        None => found[0].to_owned(),
    };
    Regex::new(&pattern).expect("the pattern is fixed").replace_all(body, convert).into_owned()
}

/// What the templates need beside the description.
fn facts(description: &Description, mut facts: Value) -> Value {
    let bodies =
        description.expressions().into_iter().map(|it| (it.name, with_converted_returns(&it.code)));
    facts["bodies"] = json!(bodies.collect::<BTreeMap<_, _>>());
    facts["is_cpp"] = is_cpp(&description.setup).into();
    facts
}

fn test(description: &Description, mut test: Value, _: Option<&Path>) -> Result<String> {
    if description.setup.lang.is_none() {
        let stub = |op: Op| {
            format!(
                "{{\n        /* FILL IN: write to `out`, which holds `cap` bytes, and return the length, or -1 to reject. */\n        (void)cap, (void)len, (void)out, fputs(\"fill in {op}\\n\", stderr), exit(1);\n        return -1;\n    }}"
            )
        };
        if test["mixed"] == true {
            return Err(error!("a C test is for one wire format; name it with -e"));
        }
        let mut stubbed = description.clone();
        stubbed.setup.lang = Some(&C.traits);
        for &op in Op::ALL {
            stubbed.code.calls.insert((op, Role::Plain), stub(op));
        }
        return self::test(&stubbed, test, None);
    }
    test["names_lines"] = false.into();
    test["call_header"] = native::CALL_HEADER.into();
    test["cflags"] =
        description.setup.cflags.as_deref().unwrap_or_default().replace("*/", "* /").into();
    TEMPLATES.render_test("c/test.c", description, facts(description, test))
}

#[test]
fn only_the_keyword_return_is_converted() {
    let body = r#"{ int returned = f("return;"); if (returned) return -1; return g(';', "a;b"); }"#;
    let converted = r#"{ int returned = f("return;"); if (returned) return BASEDIFF_RESULT( -1); return BASEDIFF_RESULT( g(';', "a;b")); }"#;
    assert_eq!(with_converted_returns(body), converted);
    let comments = "/* return a; */ // return b;\n";
    assert_eq!(with_converted_returns(comments), comments);
}
