//! Calls that need more than their input, or whose result needs one more step.

use crate::support::{Folder, needs};

/// The names and the calls that discovery finds in a folder.
fn calls(folder: &Folder) -> Vec<String> {
    let found = folder.sh("basediff discover .").exits(0).stdout;
    let found: serde_json::Value = toml::from_str(&found).unwrap();
    let line = |codec: &serde_json::Value| {
        let keys = ["name", "encode", "decode", "decode-into"];
        Vec::from_iter(keys.iter().filter_map(|key| codec[key].as_str())).join(" ")
    };
    found["codec"].as_array().unwrap().iter().map(line).collect()
}

fn in_node(source: &str) -> Vec<String> {
    calls(Folder::new().write("index.js", source))
}

#[test]
fn a_string_selects_the_encoding() {
    needs!("node");
    let source = "const known = (kind) => { if (!['hex', 'base64'].includes(kind)) throw Error(); return kind };
        exports.toString = (data, kind) => data.toString(known(kind));
        exports.fromString = (text, kind) => Buffer.from(text.concat(), known(kind));";
    assert_eq!(
        in_node(source),
        [
            r#".#base16-lower lib.toString(data, "hex") lib.fromString(text, "hex")"#,
            r#".#base64 lib.toString(data, "base64") lib.fromString(text, "base64")"#
        ]
    );
}

#[test]
fn an_option_gives_a_codec_only_if_it_changes_the_format() {
    needs!("node");
    let source = "exports.encode = (data, { urlSafe = false, padWith = false } = {}) =>
          data.toString(urlSafe ? 'base64url' : 'base64').replaceAll('=', padWith || '=');
        exports.decode = (text, options) => Buffer.from(text.concat(), 'base64');";
    assert_eq!(
        in_node(source),
        [
            ".#base64 lib.encode(data) lib.decode(text)",
            ".#base64url-unpadded lib.encode(data, { urlSafe: true }) lib.decode(text, { urlSafe: true })"
        ]
    );
}

#[test]
fn a_result_is_taken_apart_but_a_number_is_no_data() {
    needs!("node");
    let source = "exports.decode = (text) => ({ ok: true, value: Buffer.from(text.concat(), 'base64') });
        exports.parseHex = (text) => new (class { toBuffer() { return Buffer.from(text.replace(/^(00)+/, ''), 'hex') } })();";
    assert_eq!(in_node(source), [".#base64 lib.decode(text)?.value"]);
}

#[test]
fn a_call_fills_a_buffer_or_takes_a_range() {
    needs!("node");
    let source =
        "exports.encode = (data, start, end) => data.toString('base64', start | 0, end | 0);
        exports.decode = (text, buffer, offset) => buffer.write(text, offset, 'base64');";
    assert_eq!(
        in_node(source),
        [".#base64 lib.encode(data, 0, data.length) lib.decode(text, out, 0)"]
    );
}

#[test]
fn a_bug_behind_a_string_is_found() {
    needs!("node");
    let folder = Folder::new();
    folder.write(
        "index.js",
        "const hex = (kind) => { if (kind !== 'hex') throw Error(); return kind };
         exports.toString = (data, kind) => data.toString(hex(kind));
         exports.fromString = (text, kind) => Buffer.from(text.slice(0, 30), hex(kind));",
    );
    folder.sh("basediff audit . --max-cases 900").exits(1).says("decode.wrong-output");
}

#[test]
fn python_gets_keywords_enums_and_parts_of_tuples() {
    needs!("python3");
    let folder = Folder::new();
    folder.write(
        "tokens.py",
        "import base64, enum
class Kind(enum.Enum):
    NARROW = 32
    WIDE = 64
def encode(data, kind: Kind): return (base64.b32encode if kind.value == 32 else base64.b64encode)(data)
def to_hex(data, *, upper=False): return data.hex().upper() if upper else data.hex()
def decode(text): return len(text), base64.b64decode(text + b'', validate=True)
",
    );
    assert_eq!(
        calls(&folder),
        [
            ".#base16-lower tokens.to_hex(data)",
            ".#base16 tokens.to_hex(data, upper=True)",
            ".#base32 tokens.encode(data, tokens.Kind.NARROW)",
            ".#base64 tokens.encode(data, tokens.Kind.WIDE) None if (it := tokens.decode(text)) is None else it[1]",
        ]
    );
}

#[test]
fn rust_gets_an_enum_of_another_crate_and_parts_of_tuples() {
    let folder = Folder::new();
    let manifest =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    folder
        .write("letters/Cargo.toml", manifest("letters"))
        .write("letters/src/lib.rs", "#[doc(hidden)] pub mod inner { pub enum Case { Upper } }")
        .write("app/Cargo.toml", manifest("wire") + "[dependencies]\nletters.path = '../letters'")
        .write(
            "app/src/lib.rs",
            r#"pub use letters::inner::Case;
            pub fn encode(data: &[u8], _case: Case) -> String { data.iter().map(|b| format!("{b:02X}")).collect() }
            pub fn decode(text: &str) -> Option<(bool, Vec<u8>)> {
                let data = (0..text.len()).step_by(2).map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok());
                Some((true, data.collect::<Option<_>>()?))
            }"#,
        );
    let found = folder.sh("basediff discover ./app").exits(0);
    found.says("wire::encode(data, wire::Case::Upper)").says("wire::decode(text).map(|it| it.1)");
}

#[test]
fn a_package_with_only_subpaths_is_searched() {
    if crate::support::has("npm view @noble/hashes version") {
        Folder::new()
            .sh("basediff discover npm:@noble/hashes@2.5.1")
            .exits(0)
            .says("hexToBytes(text)");
    }
}

#[test]
fn a_call_is_not_blamed_for_what_it_never_promised() {
    needs!("node");
    let source = "exports.encode = (data, bare) => data.toString('base64').replace(/=+$/, (pads) => bare ? '' : pads);
        exports.decode = (text) => text.length % 4 ? null : Buffer.from(text.concat(), 'base64');
        exports.encodeRecord = (data) => '0x' + (128 + data.length).toString(16) + data.toString('hex');
        exports.hexValue = (data) => '0x' + data.toString('hex').replace(/^0+/, '');
        exports.Base64Stream = class { update(data) { return data.toString('base64', 0, data.length - data.length % 3) } };
        exports.HexRecord = { field: (text, at) => Buffer.from(text.slice(at), 'hex') };";
    assert_eq!(
        in_node(source),
        [".#base64 lib.encode(data) lib.decode(text)", ".#base64-unpadded lib.encode(data, true)"]
    );
}

#[test]
fn a_function_that_gives_bytes_is_the_missing_decoder() {
    needs!("node");
    let source = "exports.hexlify = (data) => '0x' + data.toString('hex');
        exports.getBytes = (text, name) => text.startsWith('0x') ? Buffer.from(text.slice(2), 'hex') : null;";
    assert_eq!(in_node(source), [".#base16-lower-prefixed lib.hexlify(data) lib.getBytes(text)"]);
}

#[test]
fn a_stream_gets_its_input_in_one_write() {
    needs!("node");
    let source = "exports.HexEncoder = class extends require('stream').Transform {
        _transform(chunk, _, done) { done(null, chunk.toString('hex')) } };";
    let found = in_node(source);
    assert!(
        found[0].starts_with(".#base16-lower new lib.HexEncoder().end(data).toArray()"),
        "{found:?}"
    );
}
