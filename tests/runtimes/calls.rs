//! Strings, size functions, threads, decoding in place and empty chunks: from the audit to an exported test.

use serde_json::Value;

use crate::support::{Folder, needs, sh, text};

const AUDIT: &str = "basediff audit --max-cases 3000 --case-timeout 20s --format json";

/// How a language's tests are exported, and run.
struct Tests(&'static str, &'static str);

const C: Tests =
    Tests("--to c --out test.c", "cc -Wall -Wextra -Werror -pthread -I. test.c -o test && ./test");
const CPP: Tests = Tests("--to c --out test.cc", "c++ -pthread -I. test.cc -o test && ./test");
const RUST: Tests =
    Tests("--to rust --out test.rs", "rustc --edition 2021 --test -D warnings test.rs && ./test");
const GO: Tests = Tests(
    "--to go --out v_test.go",
    "echo 'module x' >go.mod && test -z \"$(gofmt -l .)\" && go test",
);
const JAVA: Tests = Tests(
    "--to java --out VectorsTest.java",
    "jars=$(ls /usr/share/java/junit-jupiter-*.jar /usr/share/java/junit-platform-*.jar /usr/share/java/apiguardian-api.jar \
     /usr/share/java/opentest4j*.jar /usr/share/java/open-test*.jar /usr/share/java/picocli.jar /usr/share/java/univocity*.jar | tr '\\n' :). && \
     javac -J-XX:TieredStopAtLevel=1 -cp $jars VectorsTest.java && java -XX:TieredStopAtLevel=1 -cp $jars org.junit.platform.console.ConsoleLauncher -c VectorsTest",
);
const NODE: Tests = Tests("--to node --out v.test.js", "node --test v.test.js");
const PYTHON: Tests = Tests("--to pytest --out test_v.py", "python3 -m pytest -q test_v.py");

fn errors(audit: &Value) -> Vec<&Value> {
    audit["findings"].as_array().unwrap().iter().filter(|it| it["level"] == "error").collect()
}

/// `flags` has `FAULT` where the codec differs from its twin. Only the twin passes the audit and the exported
/// test. Returns the codec's one error.
fn survives(flags: &str, [faulty, twin]: [&str; 2], Tests(export, run): Tests) -> Value {
    let folder = Folder::new();
    let error = only_error(&folder, &flags.replace("FAULT", faulty));
    folder.sh(&format!("{AUDIT} {}", flags.replace("FAULT", twin))).exits(0);
    for (code, passes) in [(twin, true), (faulty, false)] {
        let codec = flags.replace("FAULT", code);
        folder.sh(&format!("basediff export {export} --vectors found.json {codec}")).exits(0);
        let test = folder.sh(run);
        assert_eq!(test.code == 0, passes, "{codec}\n{:.2000}\n{:.2000}", test.stdout, test.stderr);
    }
    error
}

/// Audits a codec, and saves its one error in `found.json`.
fn only_error(folder: &Folder, flags: &str) -> Value {
    let audit =
        folder.sh(&format!("{AUDIT} --save found.json {flags}")).exits(1).audits().remove(0);
    let [error] = errors(&audit)[..] else { panic!("{audit:#}") };
    error.clone()
}

/// Its command has to bring it back.
fn assert_repeats(error: &Value) {
    Folder::new().write("again.sh", text(&error["reproduce"])).sh("bash again.sh").exits(1);
}

#[track_caller]
fn assert_says(error: &Value, rule: &str, words: &str) {
    assert!(error["rule"] == rule && text(&error["summary"]).contains(words), "{error:#}");
}

#[test]
fn a_text_codec_that_encodes_each_surrogate_by_itself() {
    needs!("node");
    let flags = r#"-e base64 --lang node --data-as str --import 'const utf8 = (s) => Buffer.from(s);
        const own = (s) => Buffer.from(s.split("").flatMap((c) => /[\ud800-\udfff]/.test(c) ? [0xed, 0xa0, 0x80] : [...utf8(c)]))' \
        --encode 'FAULT(data).toString("base64")' \
        --decode '{ const data = Buffer.from(text, "base64"); return data.toString("base64") === text ? data.toString() : null }'"#;
    let error = survives(flags, ["own", "utf8"], NODE);
    assert_repeats(&error);
    assert_eq!(error["rule"], "encode.wrong-output");
    assert_eq!(text(&error["input"]).len(), 8, "one character of four bytes");
}

#[test]
fn a_text_codec_that_drops_a_character_or_crashes_on_other_bytes() {
    needs!("python3");
    if !crate::support::has("python3 -m pytest --version") {
        return;
    }
    let flags = r#"-e base32 --lang python --data-as str --import 'import base64' \
        --encode 'base64.b32encode(data.encode())' --decode 'base64.b32decode(text).decode(FAULT)'"#;
    let drops = r#"errors="replace").replace("\ufffd", """#;
    let error = survives(flags, [drops, "errors=\"replace\""], PYTHON);
    assert_says(&error, "decode.wrong-output", "too few bytes");
    let error =
        survives(&format!("{flags} --rejects binascii.Error"), ["", "errors=\"replace\""], PYTHON);
    assert_says(&error, "decode.crash", "text whose bytes are not UTF-8");
}

#[test]
fn a_lenient_text_codec_has_the_findings_of_its_twin_for_bytes() {
    needs!("node");
    let rules = |flags: &str| {
        let audit =
            sh(&format!("{AUDIT} -e base64 --lang node {flags}")).exits(1).audits().remove(0);
        Vec::from_iter(errors(&audit).iter().map(|it| format!("{} {}", it["rule"], it["summary"])))
    };
    assert_eq!(
        rules("--data-as str --decode 'Buffer.from(text, \"base64\").toString()'"),
        rules("--decode 'Buffer.from(text, \"base64\")'")
    );
}

#[test]
fn every_language_with_strings_takes_them() {
    needs!("go", "javac", "ruby", "php", "perl", "c++");
    let codecs = [
        r#"go --import encoding/hex --encode 'hex.EncodeToString([]byte(data + ""))' --decode 'func() (string, error) { b, e := hex.DecodeString(string(text)); return string([]rune(string(b))), e }()'"#,
        r#"java --import 'java.util.HexFormat' --encode 'HexFormat.of().formatHex(data.getBytes("UTF-8"))' --decode 'new String(HexFormat.of().parseHex(text), "UTF-8")'"#,
        r#"ruby --encode 'data.codepoints.pack("U*").unpack1("H*")' --decode '[text].pack("H*").force_encoding("UTF-8").scrub if text.match?(/\A(\h\h)*\z/n)'"#,
        r#"php --encode 'bin2hex($data)' --decode 'hex2bin($text)'"#,
        r#"perl --encode 'utf8::encode($data); unpack("H*", $data)' --decode 'my $s = pack("H*", $text); $text =~ /\A([0-9a-f]{2})*\z/ && utf8::decode($s) ? $s : undef'"#,
        r#"rust --no-sanitize --encode 'data.bytes().map(|b| format!("{b:02x}")).collect::<String>()'"#,
        r#"cpp --encode '{ std::string s; for (size_t i = 0; i < len; i++) s += {"0123456789abcdef"[data[i] >> 4], "0123456789abcdef"[data[i] & 15]}; return s; }'"#,
    ];
    for codec in codecs {
        sh(&format!("{AUDIT} -e base16 --lowercase --data-as str --lang {codec}")).exits(0);
    }
}

#[test]
fn a_size_function_that_multiplies_first() {
    needs!("cc", "go", "javac");
    let with = |lang: &str| format!("-e base64 --no-padding --lang {lang} --encode-len 'FAULT'");
    let error = survives(&with("go"), ["(n*8 + 5) / 6", "n/3*4 + (n%3*8+5)/6"], GO);
    assert_says(
        &error,
        "encode.buffer",
        "for a length of 1152921504606846976, which needs 1537228672809129302",
    );
    let error =
        survives(&with("java"), ["(n * 4 + 2) / 3", "Math.toIntExact((n * 4L + 2) / 3)"], JAVA);
    assert_eq!(error["call"], "len=536870912");
    let error = survives(
        &with("c"),
        ["(unsigned)(n * 4 + 2) / 3", "n > SIZE_MAX / 4 ? (size_t)-1 : (n * 4 + 2) / 3"],
        C,
    );
    assert_eq!(error["call"], "len=1073741824");
    assert_repeats(&error);
}

#[test]
fn a_size_for_text_is_asked_only_at_lengths_that_valid_text_has() {
    let flags = "-e base64 --lang rust --no-sanitize --decode-len 'FAULT'";
    let error = survives(flags, ["n.wrapping_mul(3) / 4", "n / 4 * 3"], RUST);
    assert_eq!(error["call"], "len=6148914691236517208");
}

#[test]
fn a_size_that_cannot_fit_its_type_is_a_note() {
    needs!("c++");
    let audit = |code: &str| sh(&format!("{AUDIT} -e base64 --lang cpp --encode-len '{code}'"));
    assert_eq!(audit("n / 3 * 4 + (n % 3 ? 4 : 0)").exits(0).findings(), ["encode.buffer "]);
    assert!(
        audit("n > SIZE_MAX / 2 ? std::nullopt : std::optional((n + 2) / 3 * 4)")
            .exits(0)
            .findings()
            .is_empty()
    );
    audit("(-1)").exits(2).says("gives an integer for only 0 of");
}

const HEX_IN_C: &str = r#"--import 'static int digit(char c) { return c >= 48 && c <= 57 ? c - 48 : c >= 65 && c <= 70 ? c - 55 : -1; }'"#;

#[test]
fn a_decoder_that_writes_ahead_of_what_it_has_read() {
    needs!("cc");
    let decode = "{ unsigned char *o = out; if (len % 2 || cap < len / 2) return -1; \
        for (size_t k = 0; k < len / 2; k++) { size_t i = FAULT; int a = digit(text[2 * i]), b = digit(text[2 * i + 1]); \
        if (a < 0 || b < 0) return -1; o[i] = (unsigned char)(a * 16 + b); } return (long)(len / 2); }";
    let flags = format!("-e base16 --lang c --in-place {HEX_IN_C} --decode '{decode}'");
    let error = survives(&flags, ["len / 2 - 1 - k", "k"], C);
    assert_says(&error, "decode.buffer", "in place");
    assert_repeats(&error);
}

#[test]
fn a_scratch_buffer_that_threads_share_in_cpp() {
    needs!("c++");
    let encode = r#"{ FAULT unsigned char scratch[2]; std::string s; for (size_t i = 0; i < len; i++) {
        scratch[0] = data[i] >> 4, scratch[1] = data[i] & 15; for (int d : scratch) s += "0123456789ABCDEF"[d]; } return s; }"#;
    let error = survives(
        &format!("-e base16 --lang cpp --threads 2 --encode '{encode}'"),
        ["static", ""],
        CPP,
    );
    assert_says(&error, "encode.race", "of 10 tries");
    assert_repeats(&error);
}

#[test]
fn a_scratch_buffer_that_threads_share_in_rust() {
    let flags = r#"-e base16 --lang rust --no-sanitize --threads 4 --import 'use std::sync::atomic::{AtomicU8, Ordering::SeqCst};' \
        --encode '{ FAULT; data.iter().map(|&b| { HELD.store(b, SeqCst); let high = format!("{:X}", b >> 4); format!("{high}{:X}", HELD.load(SeqCst) & 15) }).collect::<String>() }'"#;
    let kinds = [
        "static HELD: AtomicU8 = AtomicU8::new(0)",
        "#[allow(non_snake_case)] let HELD = AtomicU8::new(0)",
    ];
    assert_says(&survives(flags, kinds, RUST), "encode.race", "when 4 threads encode at once");
}

#[test]
fn a_scratch_buffer_that_threads_share_in_go_and_java() {
    needs!("go", "javac");
    let go = r#"-e base16 --lowercase --lang go --threads 2 --import encoding/hex --import 'var shared = make([]byte, 1<<20)' \
        --encode 'func() string { held := FAULT; return hex.EncodeToString(held[:copy(held, data)]) }()'"#;
    assert_says(&survives(go, ["shared", "make([]byte, len(data))"], GO), "encode.race", "tries");
    let java = r#"-e base16 --lowercase --lang java --threads 3 --import 'final class Held { static volatile byte[] data; }' \
        --encode '{ Held.data = data.clone(); String empty = new String(new char[0]); return empty + java.util.HexFormat.of().formatHex(FAULT); }'"#;
    assert_says(&survives(java, ["Held.data", "data"], JAVA), "encode.race", "tries");
}

#[test]
fn a_stream_that_forgets_at_an_empty_chunk() {
    needs!("node");
    let flags = r#"-e base16 --lowercase --lang node --decode-chunks '{ let held = "", data = [];
        for (const chunk of chunks) { held = FAULT + chunk.toString("latin1");
          for (; held.length > 1; held = held.slice(2)) { if (!/^[0-9a-f]{2}/.test(held)) return null; data.push(parseInt(held.slice(0, 2), 16)); } }
        return held ? null : data }'"#;
    let error = survives(flags, ["(chunk.length ? held : \"\")", "held"], NODE);
    assert_says(&error, "decode.chunking", "an empty chunk");
    assert_repeats(&error);
    assert_eq!(error["splits"], serde_json::json!([1, 1]));
}

#[test]
fn fuzz_takes_an_integer_of_the_source_for_a_length() {
    needs!("node");
    let flags = r#"-e base16 --lowercase --lang node --import 'const BLOCK = 5 * 6997' --max-cases 3000 \
        --encode 'data.subarray(0, data.length === BLOCK + 1 ? BLOCK : undefined).toString("hex")'"#;
    sh(&format!("basediff audit {flags}")).exits(0);
    sh(&format!("basediff fuzz --budget 3s {flags}")).exits(1).says("in 34,986 bytes of input");
}
