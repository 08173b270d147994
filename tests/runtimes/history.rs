//! `basediff history`, on releases that the test makes.

use serde_json::json;

use crate::support::{Folder, has};

/// 1.1 has a bug, 1.2 has it under new names, 1.3 cannot be imported, and 1.10 mends it.
const RELEASES: &str = r#"
import zipfile
def codec(name, data): return f"import base64\ndef {name}(data): return base64.b32encode({data})"
BUG = "data.replace(b'\\xff', b'\\xfe')"
sources = {"1.0": codec("encode", "data"), "1.1": codec("encode", BUG), "1.2": codec("to_base32", BUG),
           "1.3": "not code (", "1.10": codec("to_base32", "data")}
for version, source in sources.items():
    with zipfile.ZipFile(f"mine-{version}-py3-none-any.whl", "w") as wheel:
        info = f"mine-{version}.dist-info/"
        wheel.writestr("mine.py", source)
        wheel.writestr(info + "METADATA", f"Metadata-Version: 2.1\nName: mine\nVersion: {version}\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(info + "RECORD", "mine.py,,\n")
"#;

const INDEX: &str = ". env/bin/activate
    export PIP_USER=1 PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 PIP_FIND_LINKS=$PWD BASEDIFF_CACHE=$PWD/cache";

#[test]
fn a_finding_is_followed_through_a_new_api_and_a_broken_release() {
    if !has("python3 -m pip --version") {
        return;
    }
    let folder = Folder::new();
    folder.write("releases.py", RELEASES);
    let run = folder.sh(&format!("python3 releases.py && python3 -m venv --without-pip env\n{INDEX}\nbasediff history pypi:mine --max-cases 3000 --format json"));
    let report = run.exits(2).json();
    let column = |key: &str| {
        json!(Vec::from_iter(report["versions"].as_array().unwrap().iter().map(|it| &it[key])))
    };
    assert_eq!(column("version"), json!(["1.0", "1.1", "1.2", "1.3", "1.10"]));
    assert_eq!(column("status"), json!(["pass", "fail", "fail", "incomplete", "pass"]));
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    let keys = ["input", "first", "last", "fixed"].map(|key| &finding[key]);
    assert_eq!(json!(keys), json!(["ff", "1.1", "1.2", "1.10"]));
    let text = format!("{INDEX}\nbasediff history pypi:mine --versions 1.10,1.2 --max-cases 3000");
    folder.sh(&text).exits(1).says("2 releases: 1 fail, 1 pass").says("upgrade to 1.10");
}
