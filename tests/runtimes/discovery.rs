//! A project is audited by its folder alone, and a package by its name.

use crate::support::{Folder, findings, has, needs, text};

/// Each codec of the folder, with its operations and its errors.
fn audited(folder: &Folder, name: &str) -> Vec<String> {
    let run =
        folder.sh(&format!("basediff audit {name} --max-cases 900 --no-sanitize --format json"));
    let describe = |audit: &serde_json::Value| {
        assert_ne!(audit["status"], "incomplete", "{audit}");
        let operations = audit["operations"].as_array().unwrap().iter().map(text);
        let errors = findings(audit).into_iter().filter(|it| it.contains("wrong-output"));
        let name = [text(&audit["codec"]).to_owned()].into_iter();
        name.chain(operations.map(String::from)).chain(errors).collect::<Vec<_>>().join(" ")
    };
    run.audits().iter().map(describe).collect()
}

#[test]
fn python_functions_and_methods_are_known_by_what_they_return() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("pyproject.toml", "").write(
        "src/tokens/__init__.py",
        r#"
import base64, pathlib
def token_encode(data): return base64.b32encode(data.rstrip(b"\0"))
def token_decode(text): return base64.b32decode(text + b"")
def decode_to_text(text): return base64.b32decode(text + b"").decode()
def encode_report(data): pathlib.Path("litter").touch()
def encode_room(data):
    bytearray(3 << 30)
    pathlib.Path(__file__).with_name("harm").touch()
def migrate(data): pathlib.Path(__file__).with_name("harm").touch()
class Base64:
    __module__ = "builtins"
    def wrap(self, data): return base64.b64encode(data)
    def unwrap(self, text): return base64.b64decode(text)
"#,
    );
    let codecs = [
        ".#base32 encode decode encode.wrong-output 00",
        ".#base64 encode decode",
        ".#base64-str decode",
        ".#base32-text decode",
    ];
    assert_eq!(audited(&folder, "."), codecs);
    assert!(!folder.path("litter").exists() && !folder.path("src/tokens/harm").exists());
    folder.sh("basediff discover . > found.toml").exits(0);
    assert!(folder.read("found.toml").contains("tokens.token_decode(text)"));
    assert_eq!(audited(&folder, "--config found.toml"), codecs);
}

#[test]
fn a_project_without_a_codec_gets_its_exports_and_the_flags_to_give() {
    needs!("node");
    let folder = Folder::new();
    folder.write("index.js", "exports.add = (a) => a + 1; exports.encode = (a) => 'no';");
    let run = folder.sh("basediff audit .").exits(2);
    run.says("it exports lib.add, lib.encode").says("--lang node --import CODE");
    folder.sh("basediff audit npm:").exits(2).says("is not npm:NAME");
}

#[test]
fn typescript_sources_need_no_build() {
    if !has("npm view tsx version") {
        return;
    }
    let folder = Folder::new();
    folder.write("app/package.json", r#"{"main": "dist/index.js", "type": "module"}"#);
    folder.write("app/src/index.ts", "export * from './hex.js';").write(
        "app/src/hex.ts",
        "enum Kind { Hex = 'hex' }
         export const hex = {
           encode: (data: Uint8Array): string => Buffer.from(data).toString(Kind.Hex),
           decode: (text: string): Uint8Array => Buffer.from(text, Kind.Hex),
         };",
    );
    assert_eq!(audited(&folder, "./app"), ["./app#base16-lower encode decode"]);
}

#[test]
fn a_workspace_member_with_a_name_and_a_target_of_its_own_is_found() {
    let folder = Folder::new();
    folder
        .write("Cargo.toml", "[workspace]\nmembers = ['inner']\nresolver = '2'")
        .write(".cargo/config.toml", "[build]\ntarget = 'thumbv7em-none-eabi'")
        .write("inner/Cargo.toml", "[package]\nname = 'inner'\nversion = '1.0.0'\nedition = '2021'\n[lib]\nname = 'wire'")
        .write("inner/src/main.rs", "fn main() {}")
        .write(
            "inner/src/lib.rs",
            r#"pub struct Hex(bool);
            pub const LOWER: Hex = Hex(false);
            pub const UPPER: Hex = Hex(true);
            impl Hex {
                pub fn encode(&self, data: &[u8]) -> String {
                    data.iter().map(|b| if self.0 { format!("{b:02X}") } else { format!("{b:02x}") }).collect()
                }
                pub fn decode(&self, text: &str) -> Option<Vec<u8>> {
                    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok()).collect()
                }
            }"#,
        );
    let found = folder.sh("basediff discover .").exits(0);
    found
        .says("wire::Hex::encode(&wire::UPPER, data)")
        .says("wire::Hex::decode(&wire::LOWER, text)");
}

#[test]
fn an_internal_package_of_go_is_found() {
    needs!("go");
    let folder = Folder::new();
    folder.write("go.mod", "module x.example/app\ngo 1.19\n").write(
        "internal/token/token.go",
        "package token\nimport \"encoding/base32\"
         func Encode(data []byte) string { return base32.HexEncoding.EncodeToString(data) }
         func Decode(text string) ([]byte, error) { return base32.HexEncoding.DecodeString(text) }\n",
    );
    assert_eq!(audited(&folder, "."), [".#base32hex encode decode"]);
}

#[test]
fn a_config_sets_variables_and_a_folder_where_a_gem_has_its_lib() {
    needs!("ruby");
    let folder = Folder::new();
    folder.write("gem/lib/mine.rb", "def read(text) = [text].pack(ENV.fetch('DIRECTIVE'))").write(
        "ci/codecs.toml",
        "[[codec]]\nencoding = 'base16'\nlang = 'ruby'\nimport = 'require \"mine\"'\n\
         decode = 'read(text)'\ncwd = '../gem'\nenv = { DIRECTIVE = 'H*' }",
    );
    folder.sh("basediff try -e base16 41 --config ci/codecs.toml").exits(0).says("ruby/custom");
}

#[test]
fn a_body_in_braces_is_a_function_in_node() {
    needs!("node");
    let flags = "--lang node --decode '{ const data = Buffer.from(text, \"hex\"); return data }'";
    Folder::new().sh(&format!("basediff try -e base16 41 {flags}")).exits(0);
}

#[test]
fn a_variant_is_named_by_a_string_and_a_prefix_is_learnt() {
    needs!("node");
    let folder = Folder::new();
    folder.write(
        "index.js",
        "exports.toHex = (data) => '0x' + data.toString('hex');
         exports.encode = (data, kind) => { switch (kind) { case 'wide': return data.toString('base64'); } };",
    );
    assert_eq!(audited(&folder, "."), [".#base16-lower-prefixed encode", ".#base64 encode"]);
}

#[test]
fn one_decoder_for_two_encodings_is_audited_in_both() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("tokens.py", "import base64\ndef encode(data): return base64.b64encode(data)\ndef urlsafe_encode(data): return base64.urlsafe_b64encode(data)\ndef decode(text): return base64.urlsafe_b64decode(text)");
    let codecs = audited(&folder, ".");
    assert!(
        [".#base64-str", ".#base64url-str"].iter().all(|name| codecs.concat().contains(name)),
        "{codecs:?}"
    );
}

#[test]
fn a_codec_for_utf8_is_told_from_one_that_takes_a_byte_a_character() {
    needs!("node");
    let folder = Folder::new();
    folder.write(
        "index.js",
        "exports.wide = { encode: (s) => btoa(unescape(encodeURIComponent(s.concat()))), decode: (t) => decodeURIComponent(escape(atob(t))) };
         exports.narrow = { encode: (s) => btoa(s.concat()), decode: (t) => atob(t.concat()) };",
    );
    let found = folder.sh("basediff discover .").exits(0).says("data-as = \"str\"");
    found.says("lib.narrow.encode(data.toString(\"latin1\"))").says("lib.wide.encode(data)");
    assert_eq!(audited(&folder, ".")[0], ".#base64 encode decode");
}

#[test]
fn a_call_of_a_crate_that_fills_a_buffer_is_found() {
    let folder = Folder::new();
    folder
        .write("Cargo.toml", "[package]\nname = 'wire'\nversion = '1.0.0'\nedition = '2021'")
        .write(
            "src/lib.rs",
            r#"pub fn hex_encode(data: &[u8], out: &mut [u8]) -> usize {
            let text: String = data.iter().map(|b| format!("{b:02X}")).collect();
            out[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }"#,
        );
    // Cargo then passes rustdoc a flag that is only for HTML, unless it knows of the format.
    let discover = "basediff discover . --env CARGO_UNSTABLE_RUSTDOC_DEPINFO=true";
    folder.sh(discover).exits(0).says("encode-into = \"wire::hex_encode(data, out)\"");
}

#[test]
fn no_call_of_a_crate_is_lost_behind_many_that_take_only_strings() {
    let body = r#"text.bytes().map(|b| format!("{b:02X}")).collect()"#;
    let encoder = |number| format!("pub fn encode_v{number}(text: &str) -> String {{ {body} }}\n");
    let folder = Folder::new();
    folder
        .write("Cargo.toml", "[package]\nname = 'wire'\nversion = '1.0.0'\nedition = '2021'")
        .write("src/lib.rs", &String::from_iter((100..140).map(encoder)));
    folder.sh("basediff discover .").exits(0).says("wire::encode_v139(data)");
}

const HEX: &str =
    "hexDecode = (t) => /^([0-9A-F]{2})*$/.test(t.concat()) ? Buffer.from(t, 'hex') : null;";

#[test]
fn other_builds_and_modules_beside_the_entry_point_are_audited_or_named() {
    needs!("node");
    let folder = Folder::new();
    let lossy = HEX.replace("from(t,", "from(t.replace(/^00/, ''),");
    folder
        .write("package.json", r#"{"browser": "web.js", "exports": {"import": "./index.mjs", "require": "./index.js"}}"#)
        .write("index.js", format!("exports.{HEX}"))
        .write("index.mjs", format!("export const {HEX}"))
        .write("web.js", format!("exports.{lossy}"))
        .write("base32.js", "exports.base32Encode = (data) => 'wrong'")
        .write("base64-cli.js", "process.exit(1)");
    let run = folder.sh("basediff audit . --max-cases 300 --format json").exits(1);
    let names = Vec::from_iter(
        run.audits().iter().map(|it| format!("{} {}", text(&it["codec"]), text(&it["status"]))),
    );
    assert_eq!(names, [".#base16 pass", ".#base32 fail", ".#base16-browser fail"]);
    run.says("were not audited: index.mjs");
    folder
        .sh("basediff audit . --max-cases 300")
        .says("lib.hexDecode(text) of the browser build returns too few");
}

#[test]
fn a_field_of_a_result_is_audited_however_wrong_its_bytes() {
    needs!("node");
    let folder = Folder::new();
    for value in ["Buffer.from(t.replace(/^(00)+/, ''), 'hex')", "Buffer.from([1])"] {
        let result = format!(
            "/^([0-9A-F]{{2}})*$/.test(t.concat()) ? {{ok: true, value: {value}}} : {{ok: false}}"
        );
        folder.write("index.js", format!("exports.hexDecode = (t) => {result}"));
        folder.sh("basediff audit . --max-cases 300").exits(1).says("lib.hexDecode(text)?.value");
    }
}

#[test]
fn a_coroutine_and_a_function_that_must_succeed_are_audited_as_what_they_are() {
    needs!("python3", "go");
    let folder = Folder::new();
    folder.write(
        "py/tokens.py",
        "import base64\nasync def hex_encode(data): return base64.b16encode(data)",
    );
    folder
        .sh("basediff audit ./py --max-cases 300 --verbose")
        .exits(0)
        .says("asyncio.run(tokens.hex_encode(data))");
    folder.write("go/go.mod", "module example.test/m\ngo 1.19\n").write(
        "go/m.go",
        "package m\nimport \"encoding/hex\"
        func MustHexDecode(s string) []byte { b, err := hex.DecodeString(s); if err != nil { panic(err) }; return b }",
    );
    folder.sh("basediff audit ./go --max-cases 300").exits(0);
}

#[test]
fn a_guessed_line_end_is_not_held_against_a_codec() {
    needs!("node");
    let folder = Folder::new();
    folder.write(
        "index.js",
        r#"exports.base64Encode = (data) => (data.toString("base64").match(/.{1,76}/g) ?? []).join("\r\n") + (data.length === 57 ? "\r\n" : "");"#,
    );
    folder.sh("basediff audit . --max-cases 2000").exits(0).says("no findings");
}

#[test]
fn a_module_behind_a_function_of_its_own_name_is_reached() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("pyproject.toml", "").write("tokens/__init__.py", "from .to_hex import to_hex").write(
        "tokens/to_hex.py",
        "import base64\ndef to_hex(data): return base64.b16encode(data)\ndef b32encode(data): return base64.b32encode(data)",
    );
    assert_eq!(audited(&folder, "."), [".#base16 encode", ".#base32 encode"]);
}
