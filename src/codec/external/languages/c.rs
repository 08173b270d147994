//! C and C++.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::cache::{COMPILING, Slot};
use super::language::{BUFFER_FLAGS, Escape, Language, STREAM_FLAGS, TYPE_FLAGS, TestFile};
use super::native;
use super::templates::{Templates, adapter_file, template_files};
use crate::codec::external::description::{Description, Lang};
use crate::codec::external::launch::Launch;
use crate::support::{Result, error};

const FAMILY: Language = Language {
    programs: &["cc"],
    flags: &[STREAM_FLAGS, BUFFER_FLAGS, &["--text-as", "--cflags"]],
    writes_to_out: true,
    has_views: true,
    has_writer: true,
    sanitizes: true,
    adapter: Some(adapter),
    test_file: Some(TestFile {
        render: test,
        bytes_prefix: "",
        escape: Escape::Octal,
        long_literal: None,
    }),
    ..Language::PLAIN
};

pub(super) static C: Language = FAMILY;
pub(super) static CPP: Language = Language {
    programs: &["c++"],
    flags: &[STREAM_FLAGS, BUFFER_FLAGS, TYPE_FLAGS, &["--cflags"]],
    ..FAMILY
};

const CALL_HEADER: &str = adapter_file!("c/basediff_call.h");
const TEMPLATES: Templates = Templates {
    files: template_files!["c/imports.c", "c/results.c", "c/calls.c", "c/codec.c", "c/test.c"],
    complete_import: str::to_owned,
};

/// Without optimization, every access that the source has is made, and so is checked. `inline` functions
/// that have no other definition need the second level. `object-size` would only repeat AddressSanitizer.
const SANITIZED_LEVELS: &[&str] = &["-O0", "-O1"];
const SANITIZERS: &[&str] =
    &["-fsanitize=address,undefined", "-fno-sanitize=object-size,vptr", "-fno-omit-frame-pointer"];

fn is_cpp(description: &Description) -> bool {
    description.lang == Some(Lang::Cpp)
}

fn compiler(description: &Description) -> Command {
    if is_cpp(description) { native::compiler("CXX", "c++") } else { native::compiler("CC", "cc") }
}

fn flags(description: &Description) -> Result<Vec<String>> {
    shlex::split(description.cflags.as_deref().unwrap_or_default())
        .ok_or_else(|| error!("--cflags has a quote that is never closed"))
}

/// A C function has one type of result, so each `return` of a body is converted where it stands.
fn with_converted_returns(body: &str) -> String {
    let (mut converted, mut rest) = (String::new(), body);
    while let Some((before, after)) = rest.split_once("return") {
        converted += before;
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let is_in_string = converted
            .lines()
            .next_back()
            .is_some_and(|line| line.replace("\\\"", "").matches('"').count() % 2 == 1);
        let is_keyword =
            !converted.ends_with(is_in_name) && !after.starts_with(is_in_name) && !is_in_string;
        let is_end = |&(at, _): &(usize, &str)| {
            after[..at].matches('"').count() % 2 == 0 && !after[at + 1..].starts_with('\'')
        };
        converted += "return";
        rest = after;
        if let Some((end, _)) = after.match_indices(';').find(is_end).filter(|_| is_keyword) {
            converted += &format!(" BASEDIFF_RESULT({})", &after[..end]);
            rest = &after[end..];
        }
    }
    converted + rest
}

/// What the templates need beside the description.
fn facts(description: &Description, mut facts: Value) -> Value {
    let bodies =
        description.expressions().into_iter().map(|it| (it.name, with_converted_returns(&it.code)));
    facts["bodies"] = json!(bodies.collect::<BTreeMap<_, _>>());
    facts["is_cpp"] = is_cpp(description).into();
    facts
}

/// Compiled and linked on every run: no list of what a C build reads would be complete.
fn adapter(description: &Description) -> Result<Launch> {
    let (flags, is_sanitized) = (flags(description)?, description.is_sanitized());
    let slot = Slot::claim("c", &[])?;
    let source = TEMPLATES.render(
        "c/codec.c",
        description,
        facts(description, json!({"names_lines": true})),
    )?;
    let source = slot.write(
        if is_cpp(description) { "basediff_codec.cpp" } else { "basediff_codec.c" },
        &source,
    )?;
    slot.write("basediff_call.h", CALL_HEADER)?;
    let own = |source| {
        let mut compiler = compiler(description);
        compiler.args(flags.iter().filter(|flag| ["-m32", "-m64"].contains(&flag.as_str())));
        native::compile_own(&slot, compiler, source, is_sanitized)
    };
    let objects = [
        own(native::write_runtime(&slot)?)?,
        own(slot.write("basediff_adapter.c", adapter_file!("c/adapter.c"))?)?,
    ];

    let binary = slot.folder.join("adapter");
    let build = |level: &str| {
        let mut compiler = compiler(description);
        compiler.args((!description.is_standard).then_some("-I.")).args([level, "-g", "-gdwarf-4"]);
        compiler.arg(if is_cpp(description) {
            "-std=gnu++17"
        } else {
            "-Werror=implicit-function-declaration"
        });
        if is_sanitized {
            compiler.args(SANITIZERS).arg(native::wrap_argument());
        }
        slot.run(
            COMPILING,
            compiler.arg(&source).args(&objects).args(&flags).args(["-ldl", "-o"]).arg(&binary),
        )
    };
    match is_sanitized {
        true => build(SANITIZED_LEVELS[0]).or_else(|_| build(SANITIZED_LEVELS[1]))?,
        false => build("-O2")?,
    };
    let mut launch = native::launch(binary, slot);
    let is_prebuilt = |flag: &String| {
        (flag.starts_with("-l") && flag != "-lm")
            || [".a", ".so", ".o"].iter().any(|end| flag.ends_with(end))
    };
    if is_sanitized && flags.iter().any(is_prebuilt) {
        let sentence = "In prebuilt libraries only the input and the output buffer were guarded; their own memory was not checked.";
        launch.caveats.push(("memory inside prebuilt libraries", sentence.into()));
    }
    Ok(launch)
}

fn test(description: &Description, mut test: Value, _: Option<&Path>) -> Result<String> {
    if description.lang.is_none() {
        let stub = |op: &str| {
            Some(format!(
                "{{\n        /* FILL IN: write to `out`, which holds `cap` bytes, and return the length, or -1 to reject. */\n        (void)cap, (void)len, (void)out, fputs(\"fill in {op}\\n\", stderr), exit(1);\n        return -1;\n    }}"
            ))
        };
        if test["mixed"] == true {
            return Err(error!("a C test is for one wire format; name it with -e"));
        }
        return self::test(
            &Description {
                lang: Some(Lang::C),
                encode: stub("encode"),
                decode: stub("decode"),
                ..description.clone()
            },
            test,
            None,
        );
    }
    test["names_lines"] = false.into();
    test["call_header"] = CALL_HEADER.into();
    test["cflags"] = description.cflags.as_deref().unwrap_or_default().replace("*/", "* /").into();
    TEMPLATES.render("c/test.c", description, facts(description, test))
}

#[test]
fn only_the_keyword_return_is_converted() {
    let body = r#"{ int returned = f("return;"); if (returned) return -1; return g(';', "a;b"); }"#;
    let converted = r#"{ int returned = f("return;"); if (returned) return BASEDIFF_RESULT( -1); return BASEDIFF_RESULT( g(';', "a;b")); }"#;
    assert_eq!(with_converted_returns(body), converted);
}
