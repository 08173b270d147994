//! What is audited is the code that the user has now, in the version that the report names.

use crate::support::{Folder, has, needs, text};

/// The version and the output of a codec that is asked to decode `41`.
fn tried(folder: &Folder, before: &str, flags: &str) -> (String, String) {
    let run = folder.sh(&format!("{before} basediff try -e base16 41 --format json {flags}"));
    let result = &run.json()["results"][0];
    let output =
        hex::decode(result["actual"]["output"].as_str().unwrap_or_else(|| panic!("{result}")));
    (text(&result["version"]).into(), String::from_utf8(output.unwrap()).unwrap())
}

/// `LETTER` changes in `source`, if it is there, and in the commands that come `before`.
fn follows_edits(folder: &Folder, (file, source): (&str, &str), before: &str, flags: &str) {
    for letter in ["A", "B"] {
        folder.write(file, source.replace("LETTER", letter));
        assert_eq!(tried(folder, &before.replace("LETTER", letter), flags).1, letter);
    }
}

fn package(name: &str, more: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"1.2.3\"\nedition = \"2021\"\n{more}")
}

#[test]
fn a_crate_on_disk_is_rebuilt_with_its_features() {
    let folder = Folder::new();
    folder.write("mine/Cargo.toml", package("my-codec", "[features]\nalloc = []\n"));
    let source = "#[cfg(feature = \"alloc\")] pub fn decode() -> &'static str { \"LETTER\" }";
    let flags = "--lang rust --features alloc --decode 'my_codec::decode()'";
    follows_edits(&folder, ("mine/src/lib.rs", source), "", &format!("{flags} --package ./mine"));
    assert_eq!(tried(&folder, "cd mine;", flags).0, "1.2.3");
}

#[test]
fn rust_follows_included_files_and_flags() {
    let folder = Folder::new();
    let include = format!("--lang rust --decode 'include!({:?})'", folder.path("one.rs"));
    follows_edits(&folder, ("one.rs", "\"LETTER\""), "", &include);
    let by_flag = "--lang rust --decode 'if cfg!(A) { \"A\" } else { \"B\" }'";
    follows_edits(&folder, ("none", ""), "RUSTFLAGS='--cfg LETTER'", by_flag);
}

#[test]
fn a_workspace_member_is_built_with_its_lock_file_patches_and_toolchain() {
    if !has("cargo info base45@3.0.0") || !has("command -v rustup") {
        return;
    }
    let folder = Folder::new();
    folder
        .write("Cargo.toml", "[workspace]\nmembers = [\"mine\"]\nresolver = \"2\"\n[patch.crates-io]\nitoa = { path = \"fork\" }\n")
        .write("fork/Cargo.toml", package("itoa", "").replace("1.2.3", "1.99.0"))
        .write("fork/src/lib.rs", "pub const NAME: &str = \"fork\";")
        .write("mine/Cargo.toml", package("mine", "[dependencies]\nbase45 = \"3\"\nitoa = \"1\"\n"))
        .write("mine/src/lib.rs", "pub fn go() -> String { format!(\"{} {}\", itoa::NAME, base45::decode(\"GGW\").is_ok()) }");
    let flags = "--lang rust --package ./mine --decode 'mine::go()'";
    assert_eq!(
        tried(
            &folder,
            "cargo generate-lockfile -q; cargo update -q base45 --precise 3.0.0;",
            flags
        )
        .1,
        "fork true"
    );
    assert_eq!(tried(&folder, "cargo update -q base45;", flags).1, "fork false");
    folder.write("rust-toolchain.toml", "[toolchain]\npath = \"/no/such/toolchain\"\n");
    let command = format!("unset RUSTUP_TOOLCHAIN; basediff try -e base16 41 {flags}");
    folder.sh(&command).exits(2).says("names a toolchain by its path");
    folder.sh(&format!("{command} --no-confine")).exits(2).says("/no/such/toolchain");
}

#[test]
fn c_follows_headers_libraries_and_the_compiler() {
    needs!("cc", "ar");
    let folder = Folder::new();
    follows_edits(
        &folder,
        ("mine.h", "#define RESULT \"LETTER\"\n"),
        "",
        "--lang c --import '#include \"mine.h\"' --decode RESULT",
    );
    let archive = "cc -c one.c && ar rcs libone.a one.o && LIBRARY_PATH=.";
    follows_edits(
        &folder,
        ("one.c", "char *one = \"LETTER\";"),
        archive,
        "--lang c --import 'extern char *one;' --cflags=-lone --decode one",
    );
    follows_edits(&folder, ("none", ""), r#"CC="cc '-DONE=\"LETTER\"'""#, "--lang c --decode ONE");
}

#[test]
fn java_prefers_a_source_to_its_older_class() {
    needs!("javac");
    let folder = Folder::new();
    folder.write("Mine.java", "class Mine { static String go() { return Helper.go(); } }");
    let helper = ("Helper.java", "class Helper { static String go() { return \"LETTER\"; } }");
    follows_edits(
        &folder,
        helper,
        "[ -e Mine.class ] || javac Mine.java;",
        "--lang java --decode 'Mine.go()'",
    );
}

#[test]
fn a_catalogue_entry_loads_nothing_from_the_working_folder() {
    needs!("python3", "ruby", "perl", "cc", "go");
    let folder = Folder::new();
    for file in [
        "base64.py",
        "typing.py",
        "base64.rb",
        "MIME/Base64.pm",
        "lib/MIME/Base64.pm",
        "resolv.h",
        "go.mod",
    ] {
        folder.write(file, "not code (");
    }
    let paths = "PYTHONPATH=$PWD RUBYLIB=$PWD PERL5LIB=$PWD";
    folder.sh(&format!("{paths} basediff try -e base64 Zg== python/base64 ruby/base64-strict perl/base64 c/resolv-base64 go/base64")).exits(0);
}

#[test]
fn go_reports_the_module_that_is_called() {
    needs!("go");
    let folder = Folder::new();
    folder.write(
        "go.mod",
        "module m\ngo 1.19\nrequire (\nx.example/a v1.0.0\nx.example/z v2.0.0+incompatible\n)\n",
    );
    folder.write("vendor/modules.txt", "# x.example/a v1.0.0\n## explicit\nx.example/a\n# x.example/z v2.0.0+incompatible\n## explicit\nx.example/z\n");
    folder
        .write("vendor/x.example/a/a.go", "package a\nconst A = \"A\"\n")
        .write("vendor/x.example/z/z.go", "package z\nimport \"x.example/a\"\nconst Z = a.A\n");
    assert_eq!(
        tried(&folder, "", "--lang go --import x.example/z --decode z.Z").0,
        "v2.0.0+incompatible"
    );
}

/// Makes releases of `mine`: 1.0 as a wheel, and with an argument 2.0 as source alone.
const RELEASE: &str = r#"
import io, sys, tarfile, zipfile
BACKEND = '''import zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None, version="2.0"):
    name = f"mine-{version}-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("mine.py", f"V = '{version}'")
        info = f"mine-{version}.dist-info/"
        wheel.writestr(info + "METADATA", f"Metadata-Version: 2.1\\nName: mine\\nVersion: {version}\\nProvides-Extra: fast\\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(info + "RECORD", "")
    return name
'''
exec(BACKEND)
build_wheel(".", version="1.0")
if sys.argv[1:]:
    with tarfile.open("mine-2.0.tar.gz", "w:gz") as tar:
        for name, text in [("backend.py", BACKEND), ("pyproject.toml", '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]')]:
            entry = tarfile.TarInfo("mine-2.0/" + name)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
"#;

#[test]
fn pip_gives_the_latest_release_of_the_moment_and_the_report_names_it() {
    if !has("python3 -m pip --version") {
        return;
    }
    let folder = Folder::new();
    folder.write("release.py", RELEASE);
    for (release, package, version) in
        [("", "mine@latest", "1.0"), ("2", "mine@latest", "2.0"), ("2", "mine[fast]<2", "1.0")]
    {
        let before = format!(
            "python3 release.py {release}; PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 PIP_FIND_LINKS=$PWD"
        );
        let flags =
            format!("--lang python --package '{package}' --import 'import mine' --decode mine.V");
        assert_eq!(tried(&folder, &before, &flags), (version.into(), version.into()));
    }
}

#[test]
fn a_codec_that_is_named_gets_the_variables_of_the_command_line() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("c.toml", "[[codec]]\nname = 'mine'\nencoding = 'base16'\nlang = 'python'\nimport = 'import os'\ndecode = 'os.environ[\"X\"]'");
    assert_eq!(tried(&folder, "", "--config c.toml mine --env X=1").1, "1");
    folder.sh("basediff audit python/base16 --version-command true").exits(2).says("needs --lang");
}
