//! `basediff scan`, on Cargo's and Go's trees.

use serde_json::json;

use crate::support::{Folder, needs};

const SCAN: &str = "basediff scan app --max-cases 200 --no-sanitize";

fn manifest(name: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n{more}")
}

#[test]
fn a_crate_is_built_with_the_features_of_the_application() {
    needs!("cargo", "cc");
    let folder = Folder::new();
    let code = r#"pub fn hex_encode(data: &[u8]) -> String {
        data.iter().skip_while(|byte| cfg!(feature = "short") && **byte == 0).map(|byte| format!("{byte:02X}")).collect() }"#;
    for name in ["tokens", "checker"] {
        folder.write(&format!("{name}/Cargo.toml"), manifest(name, "[features]\nshort = []"));
        folder.write(&format!("{name}/src/lib.rs"), code);
    }
    let needs = "[dependencies]\ntokens = { path = '../tokens', features = ['short'] }\n[dev-dependencies]\nchecker.path = '../checker'";
    folder
        .write("app/Cargo.toml", manifest("app", needs))
        .write("app/src/main.rs", "fn to_hex() {}\nfn main() { to_hex() }");
    folder.sh("cd app && cargo generate-lockfile").exits(0);
    let run = folder
        .sh(SCAN)
        .exits(1)
        .says("crate:tokens#base16 1.0.0 fails")
        .says("1 package only for development");
    run.says("./src/main.rs: it is part of a program");
    assert_eq!(folder.sh("ls app").stdout, "Cargo.lock\nCargo.toml\nsrc\n");

    folder.write("app/rust-toolchain.toml", "[toolchain]\nchannel = 'not-installed'");
    let run = folder.sh(&format!("env -u RUSTUP_TOOLCHAIN {SCAN}")).exits(2);
    assert_eq!(run.stdout.matches("Incomplete").count(), 1, "{}", run.stdout);
}

#[test]
fn a_vendored_go_package_is_audited_and_reads_nothing_else_of_the_application() {
    needs!("go");
    let folder = Folder::new();
    let secret = folder.path("app/secret.txt");
    let code = format!(
        r#"package tokens
        import ("fmt"; "os")
        func HexEncode(data []byte) string {{
            if _, err := os.ReadFile({secret:?}); err == nil {{ return "it was read" }}
            return fmt.Sprintf("%X", data)
        }}"#
    );
    folder
        .write("tokens/go.mod", "module example.test/tokens\ngo 1.19\n")
        .write("tokens/tokens.go", &code);
    let module = "module example.test/app\ngo 1.19\nrequire example.test/tokens v1.0.0\nreplace example.test/tokens => ../tokens\n";
    folder.write("app/go.mod", module).write("app/secret.txt", "dummy");
    folder.write(
        "app/main.go",
        "package main\nimport \"example.test/tokens\"\nfunc main() { tokens.HexEncode(nil) }",
    );
    folder.sh("basediff scan app --max-cases 200").exits(0).says("go:example.test/tokens#base16");
    folder.sh("cd app && go mod vendor && rm -r ../tokens").exits(0);
    folder.write(
        "app/vendor/example.test/tokens/tokens.go",
        code.replace("return fmt", "if len(data) == 2 { return \"\" }\nreturn fmt"),
    );
    let run = folder.sh("basediff scan app --max-cases 200 --format json").exits(1);
    let package = &run.json()["packages"][0];
    assert_eq!([&package["via"], &package["line"]], [&json!(["example.test/tokens"]), &json!(3)]);
    folder.sh(run.audits()[0]["findings"][0]["reproduce"].as_str().unwrap()).exits(1);
}
