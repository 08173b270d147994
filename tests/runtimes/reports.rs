//! Report formats, with a codec whose name, version and messages are hostile.

use crate::support::{Folder, has, needs};

const HOSTILE: &str = "<script>x</script>]]>```\x1b[2J\u{202e}\u{ffff}\r#[a](b)";

fn hostile_report(folder: &Folder, format: &str) -> String {
    let adapter = "printf 'basediff 1 encode version=%s\\n' \"$1\"; while read -r id _; do printf '%s crash %s\\n' \"$id\" \"$1\"; done";
    folder.write("adapter.sh", adapter);
    let script = format!(
        "basediff audit -e base16 --max-cases 10 --format {format} --name \"$HOSTILE\" -- sh adapter.sh \"$HOSTILE\""
    );
    let run = crate::support::Run::from(
        folder.command(&script).env("HOSTILE", HOSTILE).output().unwrap(),
    )
    .exits(1);
    assert!(!run.stdout.contains(['\x1b', '\u{202e}', '\u{ffff}', '\r']), "{}", run.stdout);
    run.stdout
}

#[test]
fn junit_is_well_formed_and_counts_failures_and_errors() {
    needs!("python3");
    let folder = Folder::new();
    let counts = "python3 -c 'import xml.etree.ElementTree as x; r = x.parse(\"junit.xml\").getroot(); print(*(len(r.findall(\".//\" + t)) for t in [\"testcase\", \"failure\", \"error\"]))'";
    folder.write("junit.xml", hostile_report(&folder, "junit"));
    assert_eq!(folder.sh(counts).stdout, "2 1 0\n");
    folder.sh("basediff audit rust/hex --max-cases 99 --format junit --out junit.xml -e base16 -- false").exits(2);
    assert_eq!(folder.sh(counts).stdout, "3 0 1\n");
}

#[test]
fn sarif_puts_a_finding_at_its_site() {
    needs!("cc");
    let folder = Folder::new();
    folder.write("my hex.h", "static long encode(const unsigned char *data, size_t len, char *out) {\n  return out[0] = (char)data[len], 0;\n}");
    let flags = r#"-e base16 --lang c --import '#include <stddef.h>' --import '#include "my hex.h"' --encode 'encode(data, len, out)'"#;
    let sarif = folder
        .sh(&format!("basediff audit --max-cases 300 --format sarif {flags}"))
        .exits(1)
        .json();
    let first = &sarif["runs"][0]["results"][0];
    assert_eq!([&first["ruleId"], &first["level"]], ["encode.memory", "error"]);
    assert_eq!(
        first["locations"][0]["physicalLocation"],
        serde_json::json!({"artifactLocation": {"uri": "my%20hex.h"}, "region": {"startLine": 2}})
    );
}

#[test]
fn sarif_is_valid_and_stands_in_files_of_the_repository() {
    needs!("node", "python3", "git");
    let tools = r#"cd "$ROOT/target/tools" && node -e"#;
    let schema = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
    if !has(&format!(r#"{tools} 'require("ajv"); require("{schema}")'"#)) {
        return;
    }
    let folder = Folder::new();
    folder.write(
        "a/lib/mine.py",
        "import base64\ndef b64decode(text): return base64.b64decode(text)\n",
    );
    folder.sh("git init -q && cd a && basediff audit ./lib --max-cases 300 --format sarif --out ../out.sarif").exits(1);
    let validate = format!(
        r#"{tools} 'const ajv = new (require("ajv"))({{schemaId: "auto"}});
        const check = ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json")).compile(require("{schema}"));
        if (!check(JSON.parse(fs.readFileSync(0)))) throw new Error(JSON.stringify(check.errors))'"#
    );
    folder.sh(&format!("({validate}) < out.sarif")).exits(0);
    folder.sh(&format!("sed s/startLine/line/ out.sarif | ({validate})")).exits(1);

    let run = &folder.sh("cat out.sarif").json()["runs"][0];
    for result in run["results"].as_array().unwrap() {
        assert_eq!(
            result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
            "a/lib/mine.py"
        );
    }
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        let texts = [
            &rule["fullDescription"]["text"],
            &rule["help"]["text"],
            &rule["properties"]["security-severity"],
        ];
        assert!(texts.iter().all(|it| it.is_string()), "{rule}");
    }
}
