//! Breaks one call of a real package at a time, and sees whether auditing its folder says so.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::basediff;

/// The language, the package, and the file that the damage is added to.
const PACKAGES: &[(&str, &str, &str)] = &[
    ("node", "base64-js@1.5.1", "index.js"),
    ("node", "base64-arraybuffer@1.0.2", "index.js"),
    ("node", "thirty-two@1.0.2", "index.js"),
    ("node", "base45@3.0.0", "index.js"),
    ("node", "bs58@5.0.0", "index.js"),
    ("python", "base45==0.4.4", "base45/__init__.py"),
    ("python", "base58==2.1.1", "base58/__init__.py"),
    ("python", "unpaddedbase64==2.1.0", "unpaddedbase64/__init__.py"),
    ("rust", "bs58@0.5.1", "src/lib.rs"),
    ("go", "encoding/base32", "wrapper.go"),
];
const DAMAGES: [&str; 6] = ["throws", "nothing", "garbage", "symbol", "utf8", "zeros"];

/// `symbol` has an encoder write 8 for 7, and a decoder read 7 as 8. With `utf8` the data goes through a string,
/// and with `zeros` it loses its leading zeros.
const NODE: &str = r#"
const swap = (text) => typeof text === 'string' ? text.replaceAll('7', '8') : text.map((b) => b === 55 ? 56 : b);
const changing = (real, change) => (input) => DECODES ? change(Buffer.from(real(input))) : real(change(Buffer.from(input)));
const damaged = (real) => ({
  utf8: changing(real, (data) => Buffer.from(data.toString())),
  zeros: changing(real, (data) => Buffer.from(data.toString('latin1').replace(/^\0+/, ''), 'latin1')),
  throws: (input) => { throw new Error('broken'); },
  nothing: (input) => undefined,
  garbage: (input) => DECODES ? Buffer.from([1, 2, 3]) : '?!?',
  symbol: (input) => DECODES ? real(swap(input)) : swap(real(input)),
})[DAMAGE];
const replaced = (owner, [name, ...rest]) =>
  ({ ...owner, [name]: rest.length ? replaced(owner[name], rest) : damaged(owner[name]) });
if (CALL) module.exports = replaced(module.exports, CALL.split('.').slice(1));
"#;
const PYTHON: &str = r#"
def _damaged(real):
    swap = lambda text: text.replace("7", "8") if isinstance(text, str) else text.replace(b"7", b"8")
    def throws(value): raise RuntimeError("broken")
    def nothing(value): return None
    def garbage(value): return b"\1\2\3" if DECODES else "?!?"
    def symbol(value): return real(swap(value)) if DECODES else swap(real(value))
    def changing(change): return lambda value: change(real(value)) if DECODES else real(change(value))
    utf8, zeros = changing(lambda data: data.decode(errors="replace").encode()), changing(lambda data: data.lstrip(b"\0"))
    return locals()[DAMAGE]
if CALL:
    globals()[CALL.split(".")[-1]] = _damaged(globals()[CALL.split(".")[-1]])
"#;

const RUST: &str = r#"
fn damaged(name: &str, data: Vec<u8>) -> Vec<u8> {
    match if CALL.ends_with(name) { DAMAGE } else { "" } {
        "throws" => panic!("broken"),
        "nothing" => Vec::new(),
        "garbage" => vec![1, 2, 3],
        "symbol" => data.iter().map(|&byte| if byte == 7 { 8 } else { byte }).collect(),
        "utf8" => String::from_utf8_lossy(&data).as_bytes().to_vec(),
        "zeros" => data.into_iter().skip_while(|&byte| byte == 0).collect(),
        _ => data,
    }
}
pub fn base58_encode(data: &[u8]) -> String { bs58::encode(damaged("encode", data.to_vec())).into_string() }
pub fn base58_decode(text: &str) -> Option<Vec<u8>> { Some(damaged("decode", bs58::decode(text).into_vec().ok()?)) }
"#;
const GO: &str = r#"package wrapper
import ("bytes"; "encoding/base32"; "strings")
func damaged(name string, data []byte) []byte {
	if !strings.HasSuffix(CALL, name) { return data }
	if DAMAGE == "throws" { panic("broken") }
	return map[string][]byte{
		"garbage": {1, 2, 3}, "symbol": bytes.ReplaceAll(data, []byte{7}, []byte{8}),
		"utf8": []byte(string([]rune(string(data)))), "zeros": bytes.TrimLeft(data, "\x00"),
	}[DAMAGE]
}
func Base32Encode(data []byte) string { return base32.StdEncoding.EncodeToString(damaged("Encode", data)) }
func Base32Decode(text string) ([]byte, error) {
	data, err := base32.StdEncoding.DecodeString(text)
	if err != nil { return nil, err }
	return damaged("Decode", data), nil
}
"#;

/// The command that makes a folder of the package, the start of the damaged file if that is new, and its damage.
fn recipe(language: &str, package: &str) -> (String, String, &'static str) {
    let name = package.split(['@', '=']).next().unwrap_or(package);
    match language {
        "node" => (
            format!("echo {{}} > package.json && npm install {package} && npm pkg set name={name}"),
            format!("module.exports = require({name:?});"),
            NODE,
        ),
        "python" => (
            format!("touch pyproject.toml && python3 -m pip install --target . {package}"),
            String::new(),
            PYTHON,
        ),
        "rust" => (
            format!(
                "cargo init --lib --name wrapper --vcs none && cargo add {package} && rm src/lib.rs"
            ),
            String::new(),
            RUST,
        ),
        _ => ("go mod init example.test/wrapper".into(), String::new(), GO),
    }
}

/// The exit code, the report, and each error as its codec, rule and input.
fn audit(folder: &Path) -> (Option<i32>, Value, BTreeSet<String>) {
    let flags =
        ["audit", ".", "--max-cases=600", "--no-remedies", "--no-sanitize", "--format=json"];
    let output = basediff(&flags).current_dir(folder).output().expect("basediff starts");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let mut errors = BTreeSet::new();
    for audit in report["audits"].as_array().into_iter().flatten() {
        for finding in crate::findings(audit).iter().filter(|it| it["level"] == "error") {
            errors.insert(format!("{} {} {}", audit["codec"], finding["rule"], finding["input"]));
        }
    }
    (output.status.code(), report, errors)
}

/// Prints a row. Returns how many damaged copies there were, and how many of them were noticed.
fn measure_package(&(language, package, file): &(&str, &str, &str)) -> (usize, usize) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (install, start, template) = recipe(language, package);
    let mut shell = Command::new("sh");
    shell.args(["-c", &install]).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(shell.status().is_ok_and(|it| it.success()), "cannot install {package}");
    let path = folder.path().join(file);
    let source = std::fs::read_to_string(&path).unwrap_or(start);
    let write = |call: &str, damage: &str, decodes: bool| {
        let code = template
            .replace("CALL", &format!("{call:?}"))
            .replace("DAMAGE", &format!("{damage:?}"))
            .replace("DECODES", if decodes { "1" } else { "0" });
        std::fs::write(&path, source.clone() + &code).expect("the copy is writable");
    };
    write("", "throws", false);
    let (_, report, known) = audit(folder.path());
    let found = basediff(&["discover", "."]).current_dir(&folder).output().expect("it starts");
    let found = String::from_utf8_lossy(&found.stdout);
    let calls = report["packages"][0]["calls"].as_array().expect("the package is audited");
    let (mut count, mut missed) = (0, Vec::new());
    for call in
        calls.iter().filter(|it| it["status"] == "audited").flat_map(|it| it["call"].as_str())
    {
        let name = format!(".{}(", call.rsplit(['.', ':']).next().unwrap_or(call));
        let decodes = found.lines().any(|line| line.starts_with("decode") && line.contains(&name));
        for damage in DAMAGES {
            write(call, damage, decodes);
            let (code, _, errors) = audit(folder.path());
            // A package that fails anyway has to fail in a new way.
            let is_noticed = code == Some(2) || (code == Some(1) && !errors.is_subset(&known));
            missed.extend((!is_noticed).then(|| format!("{call} {damage}")));
            count += 1;
        }
    }
    println!("| {package} | {count} | {} |", missed.join(", "));
    (count, count - missed.len())
}

pub(crate) fn measure() -> bool {
    println!("| package | damaged copies | not noticed |\n|---|--:|---|");
    let (counts, noticed): (Vec<usize>, Vec<usize>) = PACKAGES.iter().map(measure_package).unzip();
    let (count, noticed) = (counts.iter().sum::<usize>(), noticed.iter().sum::<usize>());
    println!("\nNoticed {noticed} of {count}.");
    noticed == count
}
