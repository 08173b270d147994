//! Memory faults, output buffers and large input, in each language where they can happen.

use serde_json::Value;

use crate::support::{Folder, findings, has, needs, sh, text};

#[path = "../../benches/support/native.rs"]
mod native;

const SAMPLED: &str = "--max-cases 3000 --case-timeout 20s";

fn planted(name: &str) -> &'static native::Fault {
    native::FAULTS.iter().find(|fault| fault.name == name).unwrap()
}

fn flags(fault: &native::Fault) -> String {
    shlex::try_join(fault.description().iter().map(String::as_str)).unwrap()
}

fn audit(arguments: &str) -> Value {
    sh(&format!("basediff audit --format json {arguments}")).audits().remove(0)
}

fn assert_found(environment: &str, fault: &native::Fault, more: &str) -> Value {
    let command = format!("{environment} basediff audit --format json {more} {}", flags(fault));
    let audit = sh(&command).audits().remove(0);
    assert!(fault.is_all_of(&audit), "{}: {audit:#}", fault.name);
    audit
}

#[test]
fn faults_planted_in_c_and_cpp_are_found_with_their_sites() {
    needs!("cc", "c++", "addr2line");
    for fault in native::FAULTS.iter().filter(|fault| fault.name != "LENGTH_IN_21_BITS") {
        assert_found("", fault, SAMPLED);
    }
    let audit = assert_found("", planted("READS_WHOLE_GROUP"), SAMPLED);
    let site = &audit["findings"][0]["site"];
    assert!(text(&site["file"]).ends_with("planted/base64.c") && site["line"].is_u64(), "{site}");
    assert_eq!(site["function"], "decode");
}

#[test]
fn correct_c_and_cpp_codecs_have_no_finding() {
    needs!("cc", "c++");
    for codec in native::CORRECT {
        assert_found("", codec, SAMPLED);
    }
}

#[test]
fn a_fault_on_every_high_byte_leaves_the_audit_complete() {
    needs!("cc");
    let audit = assert_found("", planted("SIGNED_INDEX"), "--case-timeout 20s");
    assert!(audit["cases"]["run"].as_u64().unwrap() > 150_000 && audit["status"] == "fail");
}

#[test]
fn a_fault_in_large_input_is_bisected() {
    needs!("cc");
    assert_found("", planted("LENGTH_IN_21_BITS"), "--no-sanitize --case-timeout 20s");
}

#[test]
fn clang_works_too() {
    needs!("clang", "clang++");
    for name in ["STOPS_ABOVE_CAP", "STACK_COPY", "ODD_LENGTH_OVERFLOW"] {
        let audit = assert_found("CC=clang CXX=clang++", planted(name), SAMPLED);
        assert!(!audit["unchecked"].to_string().contains("sanitizer"), "{audit:#}");
        let site = audit["findings"][0]["site"].to_string();
        assert!(site.contains("planted/"), "{name}: {site}");
    }
}

#[test]
fn without_a_sanitizer_the_guard_pages_remain_and_the_report_says_so() {
    needs!("cc");
    let audit = assert_found("ulimit -v 4000000;", planted("STOPS_ABOVE_CAP"), SAMPLED);
    assert!(audit["unchecked"].to_string().contains("anitizer"), "{audit:#}");
}

#[test]
fn a_canary_and_a_guard_page_that_meet_one_overrun_are_one_finding() {
    needs!("cc");
    let calls = "--encode '((char *)out)[cap] = 0, encode(data, len, out, cap)' --encode-size 'encoded_size(len)'";
    let import = "--import '#include \"base64.c\"' --cflags=-I\"$ROOT/benches/planted\"";
    let audit = audit(&format!("{SAMPLED} -e base64 --lang c --no-sanitize {import} {calls}"));
    assert_eq!(findings(&audit), ["encode.memory "], "{audit:#}");
}

#[test]
fn the_call_is_kept_by_the_command_and_by_exported_c() {
    needs!("cc", "c++");
    for name in ["PARKS_SPARE_BITS", "TRUNCATES", "ALIGNED_PATH_SKIPS", "ODD_LENGTH_OVERFLOW"] {
        let (folder, faulty) = (Folder::new(), flags(planted(name)));
        let audit = format!("basediff audit {SAMPLED} {faulty}");
        let report = folder.sh(&format!("{audit} --save found.json --format json")).exits(1);
        folder.sh(text(&report.audits()[0]["findings"][0]["reproduce"])).exits(1);

        folder
            .sh(&format!("basediff export --to c --vectors found.json --out test.c {faulty}"))
            .exits(0);
        let compiler = if faulty.contains("cpp") { "c++ -x c++" } else { "cc" };
        let run = |define: &str| {
            let flags = "-Wall -Wextra -Werror -Wno-unused-function -fsanitize=address -I\"$ROOT/benches/planted\"";
            folder.sh(&format!("{compiler} {flags} -D{define} test.c -o test || exit 9; ./test"))
        };
        run(name).exits(1).says("FAILED");
        run("MENDED").exits(0);
    }
}

/// `table` has a description, the rule of its one finding, and words of the summary.
fn assert_each(table: &[(&str, &str, &str)]) {
    for (description, rule, words) in table {
        let audit = audit(&format!("{SAMPLED} {description}"));
        let errors: Vec<_> = (audit["findings"].as_array().unwrap().iter())
            .filter(|finding| finding["level"] == "error")
            .collect();
        assert!(
            matches!(errors[..], [one] if one["rule"] == *rule && text(&one["summary"]).contains(words)),
            "{description}: {audit:#}"
        );
    }
}

#[test]
#[rustfmt::skip]
fn node() {
    needs!("node");
    assert_each(&[
        (r#"-e base64 --lang node --import 'const f = (d) => Buffer.from(d.buffer).toString("base64")' --encode 'f(data)'"#, "encode.memory", "larger block"),
        (r#"-e base64 --lang node --import 'const f = (d) => { const t = d.toString("base64"); d.fill(0); return t }' --encode 'f(data)'"#, "encode.memory", "changes its input"),
        (r#"-e base64 --lang node --import 'const b = Buffer.alloc(1 << 20)' --encode 'b.subarray(0, b.write(data.toString("base64")))'"#, "encode.memory", "earlier"),
        (r#"-e base64 --lang node --encode-into 'out.write(data.toString("base64"))'"#, "encode.buffer", "too small"),
    ]);
    let audit = audit(&format!(r#"{SAMPLED} -e base64 --lang node --encode 'Buffer.from(data.buffer).toString("base64")'"#));
    assert_eq!(audit["status"], "pass");
}

#[test]
fn quadratic_time_on_a_run_of_pads_is_a_note() {
    needs!("node");
    let decode = r#"/^[A-Z2-7]*$/.test(text.replace(/=+$/, "")) ? null : null"#;
    let decoder = format!("({decode}, Buffer.from(text, \"base64\"))");
    let flags = format!("-e base64 --lang node --max-cases 100000 --decode '{decoder}'");
    let is_noted = |_| findings(&audit(&flags)).iter().any(|it| it.starts_with("decode.slow"));
    // The note rests on a ratio of times, which the other tests can blur.
    assert!((0..4).any(is_noted));
}

#[test]
#[rustfmt::skip]
fn go() {
    needs!("go");
    assert_each(&[
        ("-e base16 --lowercase --lang go --import encoding/hex --encode 'hex.EncodeToString(append(data, 0))[:2*len(data)]'", "encode.memory", "past the end of its input"),
        ("-e base16 --lowercase --lang go --import encoding/hex --encode-into 'copy(out, hex.EncodeToString(data))'", "encode.buffer", "too small"),
        ("-e base16 --lowercase --lang go --import encoding/hex --encode-into 'hex.Encode(out, data)' --encode-size 'len(data)*2 &^ 2'", "encode.buffer", "the size that it states"),
    ]);
}

#[test]
#[rustfmt::skip]
fn java() {
    needs!("javac");
    assert_each(&[
        ("-e base64 --lang java --encode-chunks '{ byte[] t = java.util.Base64.getEncoder().encode(reader.readAllBytes()); return new java.io.ByteArrayInputStream(t) { public int read() { return pos < count ? buf[++pos] : -1; } }; }'", "encode.chunking", "read out in small pieces"),
        ("-e base64 --lang java --encode-into '{ byte[] t = java.util.Base64.getEncoder().encode(data); int n = Math.min(t.length, out.length); System.arraycopy(t, 0, out, 0, n); return n; }'", "encode.buffer", "too small"),
    ]);
}

#[test]
#[rustfmt::skip]
fn python_ruby_and_perl() {
    needs!("python3", "ruby", "perl");
    assert_each(&[
        ("-e base16 --lang python --import 'b = bytearray()' --encode 'b.__setitem__(slice(None), data.hex().upper().encode()) or b'", "encode.memory", "earlier"),
        (r#"-e base16 --lang ruby --import 'def f(d) = d.replace(d.unpack1("H*").upcase)' --encode 'f(data)'"#, "encode.memory", "changes its input"),
        (r#"-e base16 --lang perl --import 'sub f { $_[0] = uc unpack "H*", $_[0] }' --encode 'f($data)'"#, "encode.memory", "changes its input"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust_runs_under_address_sanitizer() {
    needs!("cc");
    let hex = "--import 'fn hex(d: &[u8]) -> String { d.iter().map(|b| format!(\"{b:02X}\")).collect() }'";
    assert_each(&[
        (&format!("-e base16 --lang rust {hex} --encode '{{ let v = data.to_vec(); if v.len() == 5 {{ unsafe {{ v.as_ptr().add(5).read_volatile(); }} }} hex(&v) }}'"), "encode.memory", "reads 1 byte past the end of a heap block (size 5)"),
    ]);
}

#[test]
fn correct_libraries_have_no_memory_or_buffer_finding() {
    needs!("cc");
    if !has(
        "echo '#include <sodium.h>\n#include <mbedtls/base64.h>\n#include <nettle/base64.h>' | cc -E - >/dev/null",
    ) {
        return;
    }
    let names = "'control libsodium' 'control mbedtls' 'control nettle'";
    let command = format!(
        "basediff audit --config \"$ROOT/benches/published.toml\" --format json {SAMPLED} {names}"
    );
    let audits = sh(&command).audits();
    assert_eq!(audits.len(), 3);
    for audit in audits {
        assert_ne!(audit["status"], "incomplete", "{audit:#}");
        assert!(native::is_free_of_memory_findings(&audit), "{audit:#}");
    }
}

const HEX_IN_C: &str = r#"for (size_t at = 0; at < 2 * len; at++) ((char *)out)[at] = "0123456789ABCDEF"[data[at / 2] >> (at % 2 ? 0 : 4) & 15]; return 2 * (long)len;"#;

#[test]
fn a_block_of_size_zero_holds_no_byte() {
    needs!("cc");
    let encode = format!("{{ char *block = malloc(len); block[0] = 0; free(block); {HEX_IN_C} }}");
    assert_each(&[(
        &format!("-e base16 --lang c --encode '{encode}'"),
        "encode.memory",
        "past the end of a heap block (size 0)",
    )]);
}

#[test]
fn a_result_without_a_nul_is_one_finding_and_no_access_of_the_codec() {
    needs!("cc");
    let encode = "{ char *block = malloc(1); block[0] = 65; (void)len; return block; }";
    let audit = audit(&format!("{SAMPLED} -e base16 --lang c --encode '{encode}'"));
    assert_eq!(findings(&audit), ["encode.memory "]);
    let finding = &audit["findings"][0];
    assert!(text(&finding["summary"]).contains("its caller reads 1 byte past the end of a heap"));
    assert!(finding["site"].is_null(), "{finding:#}");
}

#[test]
fn a_linker_without_wrap_and_a_library_without_backtrace_fall_back() {
    needs!("cc", "musl-gcc");
    let folder = Folder::new();
    folder.write(
        "plain-cc",
        "case \"$*\" in *--wrap*) echo unknown option >&2; exit 1;; esac; exec cc \"$@\"",
    );
    for compiler in ["sh plain-cc", "musl-gcc"] {
        let command = format!(
            "CC='{compiler}' basediff audit {SAMPLED} -e base16 --lang c --encode '{{ {HEX_IN_C} }}'"
        );
        folder.sh(&command).exits(0).says("the sanitized build, which does not work here");
    }
}

#[test]
fn a_fault_before_the_first_call_is_not_passed_by_leaving_the_sanitizer_out() {
    needs!("cc");
    let folder = Folder::new();
    let source = "#include <stdlib.h>\n__attribute__((constructor)) static void init(void) {\n  ((char *)malloc(16))[16] = 1;\n}";
    folder.write("table.h", source);
    let command =
        "basediff try -e base16 41 --lang c --import '#include \"table.h\"' --decode '\"A\"'";
    folder.sh(command).exits(2).says("table.h:3");
    folder.sh(&format!("{command} --cflags=-static")).exits(0);
}
