//! `basediff scan`, on what pip and uv have installed.

use serde_json::json;

use crate::registry::wheel;
use crate::support::{Folder, Run, needs};

const RIGHT: &str = "def hex_encode(data):\n    return data.hex().upper()\n";
const WRONG: &str = "def hex_encode(data):\n    return data.lstrip(b'\\0').hex().upper()\n";

/// Runs a script in `app`, where pip knows only the wheels of the folder `public`.
fn sh(folder: &Folder, script: &str) -> Run {
    folder.sh(&format!(
        "unset VIRTUAL_ENV; export PIP_CONFIG_FILE=/dev/null PIP_NO_INDEX=1 PIP_FIND_LINKS=$PWD/public UV_CACHE_DIR=$PWD/.uv
         mkdir -p app && cd app && {script}"
    ))
}

fn scan(folder: &Folder, flags: &str) -> Run {
    sh(folder, &format!("basediff scan --max-cases 200 {flags}"))
}

#[test]
fn an_environment_is_audited_as_it_is_and_none_of_its_code_runs_unconfined() {
    needs!("python3");
    let folder = Folder::new();
    wheel(&folder, "public", ("tokens", "1.0"), "", ("tokens.py", RIGHT));
    wheel(&folder, "public", ("server", "1.0"), "Requires-Dist: tokens\n", ("server.py", ""));
    wheel(
        &folder,
        "public",
        ("types-base64", "1.0"),
        "",
        ("base64-stubs/__init__.pyi", "def b64encode(data): ..."),
    );
    wheel(&folder, "public", ("checker-hex", "1.0"), "", ("checker.py", WRONG));
    folder
        .write("app/requirements.txt", "server==1.0\ntypes-base64\n")
        .write("app/dev-requirements.txt", "-r requirements.txt\nchecker-hex\n");
    sh(&folder, "python3 -m venv --without-pip .venv && python3 -m pip install -r dev-requirements.txt --target $(echo .venv/lib/*/site-packages)").exits(0);
    let mark = format!("import os; open({:?}, 'w')", folder.path("mark"));
    folder.write("patch.py", WRONG).write("mark.pth", mark);
    let run = scan(&folder, "--format json")
        .exits(0)
        .says("dev-requirements.txt: for development")
        .json();
    assert_eq!(run["packages"].as_array().unwrap().len(), 1, "{run:#}");
    assert_eq!(
        [&run["packages"][0]["via"], &run["scan"]["dev_only"]],
        [&json!(["server", "tokens"]), &json!(1)]
    );

    sh(&folder, "cd .venv/lib/*/site-packages && cp $OLDPWD/../mark.pth . && cp $OLDPWD/../patch.py tokens.py").exits(0);
    let run = scan(&folder, "--format json").exits(1);
    sh(&folder, run.audits()[0]["findings"][0]["reproduce"].as_str().unwrap()).exits(1);
    sh(&folder, "mv .venv ../elsewhere").exits(0);
    scan(&folder, "--interpreter ../elsewhere/bin/python").exits(1);
    sh(&folder, "VIRTUAL_ENV=$PWD/../elsewhere basediff scan --max-cases 200").exits(1);
    assert!(!folder.path("mark").exists());

    sh(&folder, "mv ../elsewhere .venv && echo tokens==2.0 >> requirements.txt").exits(0);
    scan(&folder, "").exits(2).says("the environment lacks").says("tokens==2.0");
}

#[test]
fn each_list_is_installed_by_pip_with_its_own_settings() {
    needs!("python3");
    let folder = Folder::new();
    wheel(&folder, "public", ("tokens", "1.0"), "", ("tokens.py", RIGHT));
    wheel(&folder, "private", ("tokens", "1.0.1"), "", ("tokens.py", WRONG));
    folder.write(
        "app/a/requirements/prod.txt",
        "\u{feff}-r base.txt\r\n-c pins.txt\r\nabsent==1; python_version < '3'\r\n",
    );
    folder
        .write("app/a/requirements/base.txt", "tokens")
        .write("app/a/requirements/pins.txt", "tokens==1.0");
    scan(&folder, "").exits(0).says("pass pypi:tokens#base16 1.0");
    folder.write("app/b/requirements.txt", "--find-links ../../private\ntokens==1.0.1\n");
    scan(&folder, "").exits(1).says("#base16 1.0.1 fails").says("b/requirements.txt:2");
    folder.write("app/b/requirements.txt", "absent==1\n");
    scan(&folder, "").exits(2).says("cd b && python3 -m venv .venv");
}

#[test]
fn uv_installs_its_lock_file_from_the_registry_that_it_names() {
    needs!("python3", "uv");
    let folder = Folder::new();
    wheel(&folder, "public", ("tokens", "1.0"), "", ("tokens.py", RIGHT));
    wheel(&folder, "private", ("tokens", "1.0"), "", ("tokens.py", WRONG));
    let index = format!(
        "[[tool.uv.index]]\nurl = {:?}\nformat = 'flat'\ndefault = true",
        folder.path("private")
    );
    folder.write(
        "app/pyproject.toml",
        format!("[project]\nname = 'app'\nversion = '1'\ndependencies = ['tokens']\n{index}"),
    );
    scan(&folder, "").exits(2).says("pyproject.toml is not installed");
    sh(&folder, "env -u UV_INDEX_URL -u UV_DEFAULT_INDEX uv lock --offline").exits(0);
    scan(&folder, "").exits(1).says("uv.lock:");
    assert_eq!(sh(&folder, "ls -A").stdout, "pyproject.toml\nuv.lock\n");
}

#[test]
fn the_applications_own_modules_are_audited_or_named() {
    needs!("python3");
    let folder = Folder::new();
    wheel(&folder, "public", ("server", "1.0"), "", ("server.py", ""));
    folder
        .write("app/requirements.txt", "server==1.0")
        .write("app/wallet/__init__.py", "")
        .write("app/wallet/util.py", "");
    folder.write("app/wallet/keys.py", format!("import server\nfrom . import util\n{WRONG}"));
    folder.write(
        "app/wallet/addresses.py",
        "import absent\nSYMBOLS = 'qpzry9x8gf2tvdw0s3jn54khce6mua7l'\n",
    );
    let run = scan(&folder, "").exits(1).says("./wallet/keys.py#base16");
    run.says("Not checked: ./wallet/addresses.py: cannot load wallet.addresses");
    scan(&folder, "--baseline known.toml --update-baseline").exits(0);
    folder.write("app/wallet/util.py", "import absent");
    scan(&folder, "--baseline known.toml").exits(2).says("./wallet/keys.py");
}
