//! Exported tests are compiled and run for real.

use serde_json::json;

use crate::support::{Folder, has, needs};

/// Every byte value, a text past Java's limit for a constant, a stream, and a comment that tries to be code.
fn awkward_vectors(folder: &Folder) {
    let all: Vec<u8> = (0..=255).collect();
    let long = vec![0xff; 70_000];
    let valid = |data: &[u8]| json!({"result": "valid", "data": hex::encode(data), "text": hex::encode_upper(data)});
    let vectors = json!([
        valid(&all),
        valid(&long),
        {"result": "valid", "data": "0a0b", "text": "0A0B", "splits": [1]},
        {"result": "acceptable", "data": "ab", "text": "ab", "after": ["decode 7a", "decode 30,30"], "rounds": 2},
        {"result": "invalid", "text_hex": hex::encode(&all), "comment": "*/ \"); \\u000a ${x} \u{2028}\n'''\"\"\""},
        {"result": "invalid", "text": "\"\\u0041\\"},
        {"result": "invalid", "text": "0", "comment": "lone digit"},
    ]);
    folder.write(
        "vectors.json",
        json!({"format": 1, "encoding": "base16", "vectors": vectors}).to_string(),
    );
}

struct Language {
    export: &'static str,
    run: &'static str,
    import: &'static str,
    encode: &'static str,
    /// Correct; then one that accepts bad text; then one that crashes on it.
    decoders: [&'static str; 3],
    streams: &'static str,
}

/// The same without a stream or earlier calls, so that the test is a table and a loop.
fn plain_vectors(folder: &Folder) {
    awkward_vectors(folder);
    let mut file: serde_json::Value = serde_json::from_str(&folder.read("vectors.json")).unwrap();
    file["vectors"]
        .as_array_mut()
        .unwrap()
        .retain(|it| it["splits"].is_null() && it["after"].is_null());
    folder.write("vectors.json", file.to_string());
}

fn passes_only_with_the_right_decoder(folder: &Folder, language: &Language, streams: &str) {
    let Language { export, run, import, encode, .. } = language;
    for (decode, passes) in language.decoders.iter().zip([true, false, false]) {
        let description = format!(
            "-e base16 --import '{import}' --encode '{encode}' --decode '{decode}' {streams}"
        );
        folder
            .sh(&format!("basediff export {export} --vectors vectors.json {description}"))
            .exits(0);
        let result = folder.sh(run);
        assert_eq!(
            result.code == 0,
            passes,
            "{decode}\n{:.3000}\n{:.3000}",
            result.stdout,
            result.stderr
        );
        // It has to fail on the case, not in the compiler.
        assert!(passes || (result.stdout + &result.stderr).contains("lone"), "{decode}");
    }
}

fn runs_plain_calls(folder: &Folder, language: &Language) {
    plain_vectors(folder);
    passes_only_with_the_right_decoder(folder, language, "");
    let file = language.export.split(' ').nth(3).unwrap();
    assert!(folder.read(file).lines().count() <= 80, "{:.9000}", folder.read(file));
}

fn runs_for_real(folder: &Folder, language: &Language) {
    runs_plain_calls(folder, language);
    awkward_vectors(folder);
    passes_only_with_the_right_decoder(folder, language, language.streams);
    let Language { export, run, .. } = language;
    // With no codec the file still compiles, for one encoding and for several, and fails until it is filled in.
    for filter in ["-e base45", ""] {
        folder
            .sh(&format!(
                "basediff export {} --result acceptable,invalid {filter}",
                export.split(" --lang").next().unwrap()
            ))
            .exits(0);
        let result = folder.sh(run);
        let output = (result.stdout + &result.stderr).to_lowercase();
        assert!(
            result.code != 0
                && (output.contains("fill in") || output.contains("not yet implemented"))
                && output.contains("control"),
            "{output:.3000}"
        );
    }
}

#[test]
fn rust() {
    let folder = Folder::new();
    let language = Language {
        export: "--to rust --out vectors.rs --lang rust",
        run: "rustc --edition 2021 --test -D warnings vectors.rs && ./vectors",
        import: "fn unhex(t: &[u8]) -> Option<Vec<u8>> { t.chunks(2).map(|p| Some(((*p.first()? as char).to_digit(16)? * 16 + (*p.get(1)? as char).to_digit(16)?) as u8)).collect() }",
        encode: "data.iter().map(|b| format!(\"{b:02X}\")).collect::<String>()",
        decoders: ["unhex(text)", "unhex(text).unwrap_or_default()", "unhex(text).unwrap()"],
        streams: "--decode-chunks 'unhex(&chunks.concat())'",
    };
    runs_for_real(&folder, &language);
}

#[test]
fn go() {
    needs!("go");
    let folder = Folder::new();
    folder.write("go.mod", "module example.com/codec\ngo 1.18\n").write("doc.go", "package mine\n");
    let language = Language {
        export: "--to go --out vectors_test.go --lang go",
        run: "test -z \"$(gofmt -l .)\" && go vet && go test",
        import: "import (\n\t\"encoding/hex\"\n\t\"strings\"\n)",
        encode: "strings.ToUpper(hex.EncodeToString(data))",
        decoders: [
            "hex.DecodeString(string(text))",
            "hex.DecodeString(string(text[:len(text)/2*2]))",
            "hex.DecodeString(string(text[:len(text)+len(text)%2]))",
        ],
        streams: "--decode-chunks 'io.ReadAll(hex.NewDecoder(reader))'",
    };
    runs_for_real(&folder, &language);
}

#[test]
fn pytest() {
    if !has("python3 -m pytest --version") {
        return;
    }
    let language = Language {
        export: "--to pytest --out test_vectors.py --lang python",
        run: "python3 -m pytest -q --tb=line",
        import: "import base64",
        encode: "base64.b16encode(data)  # a comment",
        decoders: [
            "base64.b16decode(text)",
            "base64.b16decode(text[:len(text) // 2 * 2])",
            "base64.b16decode(text) if [1][len(text) % 2] else None",
        ],
        streams: "--decode-chunks 'base64.b16decode(b\"\".join(chunks))'",
    };
    runs_for_real(&Folder::new(), &language);
}

#[test]
fn node() {
    needs!("node");
    let mut language = Language {
        export: "--to node --out vectors.test.js --lang node",
        run: "node --test",
        import: "const unhex = (t) => /^[0-9a-f]*$/i.test(t) && t.length % 2 == 0 && Buffer.from(t, \"hex\");",
        encode: "data.toString(\"hex\").toUpperCase();",
        decoders: ["unhex(text)", "Buffer.from(text, \"hex\")", "(unhex(text) || null).slice()"],
        streams: "--decode-chunks 'unhex(chunks.join(\"\"))'",
    };
    runs_for_real(&Folder::new(), &language);
    language.export = "--to node --out vectors.test.mjs --lang node";
    runs_for_real(&Folder::new(), &language);
}

#[test]
fn java() {
    needs!("javac");
    if !has("test -f /usr/share/java/junit-platform-console.jar") {
        return;
    }
    let language = Language {
        export: "--to java --out HexTest.java --lang java",
        run: "J=$(ls /usr/share/java/junit-*.jar /usr/share/java/opentest4j*.jar /usr/share/java/apiguardian*.jar /usr/share/java/picocli.jar /usr/share/java/univocity*.jar /usr/share/java/open-test-reporting*.jar 2>/dev/null | grep -v vintage | tr '\\n' :) \
              && javac -J-XX:TieredStopAtLevel=1 -cp $J HexTest.java && java -XX:TieredStopAtLevel=1 -cp $J. org.junit.platform.console.ConsoleLauncher --fail-if-no-tests -c HexTest",
        import: "import java.util.HexFormat;",
        encode: "HexFormat.of().withUpperCase().formatHex(data)",
        decoders: [
            "HexFormat.of().parseHex(text)",
            "HexFormat.of().parseHex(text, 0, text.length() / 2 * 2)",
            "HexFormat.of().parseHex(text.substring(0, text.length() + text.length() % 2))",
        ],
        streams: "--decode-chunks 'HexFormat.of().parseHex(new String(reader.readAllBytes()))'",
    };
    runs_for_real(&Folder::new(), &language);
}

#[test]
fn a_go_encoder_is_audited_gets_a_failing_test_and_is_fixed() {
    needs!("go");
    let folder = Folder::new();
    let faulty = include_str!("../fixtures/base45.go");
    folder.write("go.mod", "module example.com/base45\ngo 1.18\n").write("base45.go", faulty);
    let codec = "-e base45 --lang go --import example.com/base45 --encode 'base45.Encode(data)'";
    folder
        .sh(&format!("basediff check --vectors \"$ROOT/vectors/rfc/base45.json\" {codec}"))
        .exits(0);
    assert_eq!(
        folder
            .sh(&format!("basediff audit --save found.json --format json {codec}"))
            .exits(1)
            .findings(),
        ["encode.wrong-output 0000"]
    );
    folder
        .sh(&format!("basediff export --to go --vectors found.json --out base45_test.go {codec}"))
        .exits(0);
    folder.sh("go test").exits(1).says(r#"encode("\x00\x00") = "00"; want "000""#);

    folder.write("base45.go", faulty.replace("n >= 45*45 || i+2 < len(data)", "i+1 < len(data)"));
    folder
        .sh("basediff export --to go go/hex --rule decode.length --out other_test.go; go test")
        .exits(0);
    folder.sh(&format!("basediff audit --max-cases 5000 {codec}")).exits(0);
}

#[test]
fn the_tests_of_several_codecs_stand_side_by_side_and_a_baseline_makes_them_pass() {
    needs!("go");
    let folder = Folder::new();
    folder.write("go.mod", "module example.com/codecs\ngo 1.19\n");
    let codecs = "go/base64 go/base32 go/base64-stream";
    folder
        .sh(&format!("basediff export --to go {codecs}"))
        .exits(2)
        .says("name a folder with --out");
    folder.sh(&format!("basediff export --to go {codecs} --out .")).exits(0);
    folder.sh("go test ./...").exits(1).says("want a rejection");
    folder
        .sh(&format!(
            "basediff audit {codecs} --max-cases 500 --baseline known.toml --update-baseline"
        ))
        .exits(0);
    folder
        .sh(&format!("basediff export --to go {codecs} --out . --baseline known.toml"))
        .exits(0)
        .says("as waived");
    folder.sh("go test ./...").exits(0);
    assert_eq!(folder.sh("gofmt -d .").stdout, "");
}

#[test]
fn a_c_test_without_a_codec_compiles_and_asks_to_be_filled_in() {
    needs!("cc");
    let command = "basediff export -e z85 --to c --out test.c && cc test.c -o test && ./test";
    Folder::new().sh(command).exits(1).says("fill in");
}

#[test]
fn c_and_cpp() {
    needs!("cc", "c++");
    let mut language = Language {
        export: "--to c --out test.c --lang c",
        run: "cc -Wall -Werror test.c -o test && ./test",
        import: r#"static int put(const unsigned char *d, size_t n, char *o) { for (size_t i = 0; i < n; i++) sprintf(o + 2 * i, "%02X", d[i]); return (int)(2 * n); }
            static int get(const char *t, size_t n, unsigned char *o) { if (n % 2 || strspn(t, "0123456789ABCDEF") < n) return -1;
                for (size_t i = 0; i < n; i += 2) { char pair[] = {t[i], t[i + 1], 0}; o[i / 2] = (unsigned char)strtol(pair, NULL, 16); } return (int)(n / 2); }"#,
        encode: "put(data, len, out)",
        decoders: [
            "get(text, len, out)",
            "get(text, len / 2 * 2, out)",
            "len == 1 ? 1 : get(text, len, out)",
        ],
        streams: "",
    };
    runs_plain_calls(&Folder::new(), &language);
    (language.export, language.run) =
        ("--to c --out test.cpp --lang cpp", "c++ -Wall -Werror test.cpp -o test && ./test");
    runs_plain_calls(&Folder::new(), &language);
}
