//! Files of C, C++ and Java, jars and Go packages, audited by name.

use crate::support::{Folder, Run, findings, needs, text};

const SAMPLED: &str = "--max-cases 2000";

/// It reads past a text of odd length, and leaks when it rejects. Its table needs a signed `char`.
const DECODER: &str = r#"#include "lib/memory.h"
#include <string.h>
unsigned char *hex_decode(const char *text, size_t length, size_t *count) {
    char values[256];
    memset(values, -1, sizeof values);
    for (int at = 0; at < 16; at++) values[(int)"0123456789ABCDEF"[at]] = (char)at;
    unsigned char *bytes = project_alloc(length / 2 + 1);
    for (size_t at = 0; at < length; at += 2) {
        int high = values[(unsigned char)text[at]], low = values[(unsigned char)text[at + 1]];
        if (high < 0 || low < 0) return NULL;
        bytes[at / 2] = (unsigned char)(high * 16 + low);
    }
    *count = length / 2;
    return bytes;
}
void unrelated(void) { project_missing(); }
"#;

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("src/hex.c", DECODER);
    folder.write(
        "headers/lib/memory.h",
        "#include <stddef.h>\nvoid *project_alloc(size_t);\nvoid project_missing(void);\n",
    );
    folder.write(
        "util/memory.c",
        "#include <stdlib.h>\nvoid *project_alloc(size_t size) { return malloc(size); }\n",
    );
    folder
}

/// Runs the test for the saved vectors of one rule. It is built as its first lines say, and with `more`.
fn exported_test(folder: &Folder, rule: &str, more: &str) -> Run {
    folder.sh(&format!(
        "basediff export --to c src/hex.c --vectors found.json --rule {rule} --out test.c && \
         eval \"$(sed -n '2s/THIS_FILE/test.c {more}/p' test.c | sed 's,\\*/,,')\" && ./a.out"
    ))
}

/// Each call of the first package, with its status.
fn statuses(run: &Run) -> Vec<String> {
    let report = run.json();
    let calls = report["packages"][0]["calls"].as_array().unwrap().iter();
    calls.map(|it| format!("{} {}", text(&it["call"]), text(&it["status"]))).collect()
}

#[test]
fn each_convention_is_found_and_none_gets_a_finding() {
    needs!("clang", "cc");
    let run = Folder::new().sh(&format!(
        "cp $ROOT/tests/fixtures/conventions.c . && basediff audit conventions.c {SAMPLED} --format json"
    ));
    let run = run.exits(0);
    assert!(run.audits().iter().all(|audit| findings(audit).is_empty()), "{}", run.stdout);
    let mut left = statuses(&run);
    left.retain(|it| !it.ends_with(" audited"));
    assert_eq!(left, ["unhex other", "hex_encoded_length other"]);
}

#[test]
fn a_decoder_that_tells_no_length_is_not_said_to_lose_what_follows_a_nul() {
    needs!("clang", "cc");
    let folder = Folder::new();
    folder.write(
        "base64.c",
        r#"#include <stdlib.h>
#include <string.h>
char *base64_decode(const char *text) {
    static const char symbols[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t count = strspn(text, symbols);
    char *bytes = calloc(count * 6 / 8 + 1, 1);
    for (size_t bit = 0; bit < count * 6 / 8 * 8; bit++)
        bytes[bit / 8] |= ((strchr(symbols, text[bit / 6]) - symbols) >> (5 - bit % 6) & 1) << (7 - bit % 8);
    return bytes;
}"#,
    );
    folder.sh(&format!("basediff audit base64.c {SAMPLED} --fail-on crash")).exits(0);
}

#[test]
fn a_file_of_a_project_shows_its_overrun_its_leak_and_its_need_of_a_signed_char() {
    needs!("clang", "cc", "addr2line");
    let folder = project();
    let run = folder
        .sh(&format!("basediff audit src/hex.c {SAMPLED} --save found.json --format json"))
        .exits(1);
    let audit = run.audits().remove(0);
    let with = |rule: &str| {
        audit["findings"].as_array().unwrap().iter().find(|it| it["rule"] == rule).unwrap().clone()
    };
    assert_eq!(with("decode.memory")["site"]["file"], "src/hex.c");
    assert_eq!(with("decode.leak")["level"], "note");
    assert!(text(&with("decode.symbol")["summary"]).contains("where `char` is unsigned"));

    let test = |rule, more| exported_test(&folder, rule, more);
    test("decode.memory", "").exits(1).says("FAILED");
    test("decode.leak", "").exits(1).says("it leaks memory");
    test("decode.symbol", "-funsigned-char").exits(1).says("FAILED");
    let mended = DECODER
        .replace("    char values", "    if (length % 2) return NULL;\n    signed char values")
        .replace("< 0) return NULL", "< 0) return __builtin_free(bytes), NULL");
    folder.write("src/hex.c", mended);
    folder.sh("basediff check src/hex.c --vectors found.json").exits(0).says("no findings");
}

#[test]
fn the_exported_test_of_a_read_before_the_input_fails() {
    needs!("clang", "cc");
    let folder = project();
    let looks_at_the_end =
        "if (length % 2 || text[length - 1] == ' ') return NULL;\n    char values";
    folder.write("src/hex.c", DECODER.replace("char values", looks_at_the_end));
    folder.sh(&format!("basediff audit src/hex.c {SAMPLED} --save found.json")).exits(1);
    exported_test(&folder, "decode.memory", "").exits(1).says("reads 1 byte before the start");
}

#[test]
fn a_file_that_does_not_compile_makes_a_folder_incomplete_and_says_what_to_pass() {
    needs!("clang", "cc");
    let folder = project();
    folder.write(
        "src/base32.c",
        "#include <generated.h>\nint base32_decode(const char *text) { return 0; }\n",
    );
    folder
        .sh(&format!("basediff audit . {SAMPLED}"))
        .exits(2)
        .says("generated.h was not found")
        .says("--cflags -I")
        .says("src/hex.c:base16");
    folder
        .sh(&format!("basediff scan {SAMPLED}"))
        .exits(2)
        .says("./src/hex.c")
        .says("./src/base32.c");
}

#[test]
fn a_decoder_that_cannot_be_called_makes_its_encoder_incomplete_and_says_why() {
    needs!("clang", "cc");
    let folder = project();
    let encoder = r#"char *lib_hex_encode(char *to, const unsigned char *data, size_t length) {
    while (length--) *to++ = "0123456789ABCDEF"[*data >> 4], *to++ = "0123456789ABCDEF"[*data++ & 15];
    return to;
}"#;
    folder.write("src/hex.c", DECODER.replace("hex_decode", "lib_hex_decode") + encoder);
    folder.write("util/memory.c", "#include <generated.h>\nvoid *project_alloc(size_t size) {}\n");
    folder
        .sh(&format!("basediff audit src/hex.c {SAMPLED} --format json"))
        .exits(2)
        .says("only one direction was audited: lib_hex_decode")
        .says("util/memory.c seems to define that, but its header generated.h was not found");
}

#[test]
fn what_a_codec_needs_is_found_among_hundreds_of_missing_symbols() {
    needs!("clang", "cc");
    let folder = project();
    let others = (0..600).map(|it| format!("void z{it}(void); void y{it}(void) {{ z{it}(); }}\n"));
    folder.write("src/hex.c", DECODER.to_owned() + &String::from_iter(others));
    folder.sh("basediff discover src/hex.c").exits(0).says("util/memory.c");
}

#[test]
fn flags_come_from_compile_commands_and_give_no_right_to_read() {
    needs!("clang", "cc");
    let (folder, elsewhere) = (project(), Folder::new());
    folder.write("src/hex.c", format!("#include SETTINGS\n{DECODER}"));
    elsewhere.write("settings.h", "");
    let (root, outside) =
        (folder.path("").display().to_string(), elsewhere.path("").display().to_string());
    let arguments = ["cc", "-DSETTINGS=<settings.h>", "-I", &outside, "-c", "src/hex.c"];
    let entry =
        serde_json::json!([{"directory": root, "file": "src/hex.c", "arguments": arguments}]);
    folder.write("build/compile_commands.json", entry.to_string());
    folder.sh("basediff discover src/hex.c").exits(2).says("Permission denied");
    folder
        .sh(&format!("basediff discover src/hex.c --cflags -I{outside}"))
        .exits(0)
        .says("util/memory.c");
}

#[test]
fn a_header_of_cpp_has_containers_settings_and_a_template_that_is_named() {
    needs!("clang++", "c++");
    let folder = Folder::new();
    folder.write(
        "codec.h",
        r#"#include <string>
#include <vector>
namespace lib {
inline std::string to_hex(const std::vector<unsigned char> &data, bool is_lower) {
    std::string text;
    for (int byte : data) for (int digit : {byte >> 4, byte & 15}) text += (is_lower ? "0123456789abcdef" : "0123456789ABCDEF")[digit];
    return text;
}
template <class T> T base32_encode(const T &data) { return data; }
}"#,
    );
    let run = folder
        .sh("basediff discover codec.h")
        .exits(0)
        .says("codec.h#base16-lower")
        .says("(bool)1");
    run.says("left out base32_encode: clang gave no prototype");
}

#[test]
fn a_java_source_and_its_jar_are_audited_with_the_version_of_the_library() {
    needs!("javac", "jar");
    let folder = Folder::new();
    folder.write("src/app/Digits.java", "package app; class Digits { static final java.util.HexFormat UPPER = java.util.HexFormat.of().withUpperCase(); }");
    folder.write(
        "src/app/Hex.java",
        "package app;
public final class Hex {
    public static Hex codec() { return new Hex(); }
    private Hex() {}
    public static boolean isHex(String text) { return true; }
    public String encode(byte[] data) { return Digits.UPPER.formatHex(data).replaceFirst(\"^00\", \"\"); }
    public static byte[] decode(String text) { return Digits.UPPER.parseHex(text); }
}",
    );
    let run = folder
        .sh(&format!("basediff audit src/app/Hex.java {SAMPLED}"))
        .exits(1)
        .says("app.Hex.codec.encode() writes text that is too short");
    assert!(!run.stdout.contains("isHex"), "{}", run.stdout);
    folder.write("manifest", "Implementation-Version: 4.2\n");
    let jar = "javac -d classes src/app/*.java && jar cfm lib.jar manifest -C classes .";
    folder
        .sh(&format!("{jar} && basediff audit lib.jar {SAMPLED}"))
        .exits(1)
        .says("lib.jar#base16 4.2");
}

#[test]
fn an_unexported_function_of_a_go_package_is_audited_and_tested_in_that_package() {
    needs!("go");
    let folder = Folder::new();
    folder.write("go.mod", "module example.test/m\n\ngo 1.19\n");
    folder.write("pdf/filter.go", "package pdf\n\nimport \"fmt\"\n\nfunc hexEncode(data []byte) string { return fmt.Sprintf(\"%.99X\", data) }\n");
    folder
        .sh(&format!("basediff audit ./pdf {SAMPLED} --save found.json"))
        .exits(1)
        .says("pdf.hexEncode(data)");
    let export = "basediff export --to go ./pdf --vectors found.json --out pdf/hex_test.go";
    folder.sh(&format!("{export} && go test ./pdf")).exits(1).says("--- FAIL");
    assert_eq!(std::fs::read_dir(folder.path("pdf")).unwrap().count(), 2);
}
