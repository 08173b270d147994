//! `basediff scan`, on trees that npm, pnpm and Yarn have made.

use serde_json::{Value, json};

use crate::registry::{publish, serve};
use crate::support::{Folder, Run, needs, text};

const RIGHT: &str =
    "exports.hexEncode = (data) => Buffer.from(data).toString('hex').toUpperCase();";
const WRONG: &str = "exports.hexEncode = (data) => Buffer.from(data).toString('hex').toUpperCase().replace(/^00/, '');";

struct Shop {
    folder: Folder,
    address: String,
}

impl Shop {
    fn new() -> Self {
        let folder = Folder::new();
        let address = serve(&folder);
        folder.write(
            "user.npmrc",
            format!("registry={address}/public/\nupdate-notifier=false\naudit=false\n"),
        );
        Self { folder, address }
    }

    fn release(&self, name: &str, version: &str, code: &str) -> &Self {
        self.publish(json!({"name": name, "version": version}), code)
    }

    fn publish(&self, manifest: Value, code: &str) -> &Self {
        publish(&self.folder, &self.address, "public", manifest, code);
        self
    }

    /// Runs a script in `app`, with no settings for npm but those of this shop.
    fn sh(&self, script: &str) -> Run {
        self.folder.sh(&format!(
            "for name in $(env | sed -n 's/^\\([Nn][Pp][Mm]_[A-Za-z_]*\\)=.*/\\1/p'); do unset $name; done
             export npm_config_userconfig=$PWD/user.npmrc npm_config_cache=$PWD/.npm XDG_DATA_HOME=$PWD/.data XDG_CACHE_HOME=$PWD/.cache
             mkdir -p app && cd app && {script}"
        ))
    }

    fn install(&self, project: &str, manifest: Value) -> &Self {
        self.folder.write(&format!("app/{project}/package.json"), format!("{manifest:#}"));
        self.sh(&format!("cd {project} && npm install")).exits(0);
        self
    }

    fn scan(&self, flags: &str) -> Run {
        self.sh(&format!("basediff scan --max-cases 200 {flags}"))
    }
}

/// `name version status`, for each audit.
fn verdicts(run: &Run) -> Vec<String> {
    let line = |it: &Value| ["codec", "version", "status"].map(|key| text(&it[key])).join(" ");
    run.audits().iter().map(line).collect()
}

#[test]
fn a_package_is_audited_on_its_locked_dependencies_with_or_without_node_modules() {
    needs!("npm");
    let shop = Shop::new();
    shop.release(
        "inner",
        "1.0.0",
        &WRONG.replace("hexEncode", "run").replace("'hex'", "'he' + 'x'"),
    );
    shop.publish(
        json!({"name": "tokens", "version": "1.0.0", "dependencies": {"inner": "1"}}),
        "exports.hexEncode = require('inner').run;",
    );
    shop.publish(
        json!({"name": "server", "version": "1.0.0", "dependencies": {"tokens": "1"}}),
        "",
    );
    shop.install(".", json!({"dependencies": {"server": "1"}}));
    shop.release("inner", "1.0.1", &RIGHT.replace("hexEncode", "run"));

    let working = shop.scan("--format json").exits(1);
    assert_eq!(verdicts(&working), ["npm:tokens#base16 1.0.0 fail"]);
    let package = &working.json()["packages"][0];
    assert_eq!(
        [&package["via"], &package["dev"], &package["file"]],
        [&json!(["server", "tokens"]), &json!(false), &json!("package-lock.json")]
    );
    let line = shop
        .folder
        .read("app/package-lock.json")
        .lines()
        .nth(package["line"].as_u64().unwrap() as usize - 1)
        .unwrap()
        .to_owned();
    assert!(line.contains("tokens"), "{line}");

    shop.sh("rm -r node_modules").exits(0);
    assert_eq!(verdicts(&shop.scan("--format json").exits(1)), verdicts(&working));
    assert_eq!(shop.sh("ls -A").stdout, "package-lock.json\npackage.json\n");
    let command = text(&working.audits()[0]["findings"][0]["reproduce"]).to_owned();
    shop.sh(&command).exits(1).says("error[encode.wrong-output]");
}

#[test]
fn a_patched_or_private_package_is_audited_and_never_the_public_one() {
    needs!("npm");
    let shop = Shop::new();
    shop.release("acme-hex", "1.0.0", RIGHT).release("patched-hex", "1.0.0", RIGHT);
    publish(
        &shop.folder,
        &shop.address,
        "private",
        json!({"name": "acme-hex", "version": "1.0.0"}),
        WRONG,
    );
    let private = format!("{}/private/acme-hex-1.0.0.tgz", shop.address);
    shop.install("private", json!({"dependencies": {"acme-hex": private}}));
    shop.install("patched", json!({"dependencies": {"patched-hex": "1"}}));
    shop.folder.write("app/patched/node_modules/patched-hex/index.js", WRONG);
    shop.sh("rm -r private/node_modules").exits(0);
    assert_eq!(
        verdicts(&shop.scan("--format json").exits(1)),
        ["npm:acme-hex#base16 1.0.0 fail", "npm:patched-hex#base16 1.0.0 fail"]
    );
    assert!(!shop.folder.read("asked").contains("/public/acme-hex"));

    shop.sh("cd patched && npm pkg set scripts.postinstall=patch-package && rm -r node_modules")
        .exits(0);
    shop.scan("patched").exits(2).says("a script patches").says("cd patched && npm ci");
}

#[test]
fn the_trees_of_pnpm_and_yarn_are_audited_once_they_are_installed() {
    needs!("npm", "pnpm", "yarn");
    for (install, advice) in [
        ("pnpm install", "pnpm install --frozen-lockfile"),
        ("yarn install --cache-folder ../.yarn", "yarn install --frozen-lockfile"),
    ] {
        let shop = Shop::new();
        shop.release("tokens", "1.0.0", WRONG);
        shop.publish(
            json!({"name": "server", "version": "1.0.0", "dependencies": {"tokens": "1"}}),
            "",
        );
        shop.folder.write("app/package.json", json!({"dependencies": {"server": "1"}}).to_string());
        shop.sh(&format!("{install} --registry {}/public/", shop.address)).exits(0);
        shop.scan("").exits(1).says("server → tokens");
        shop.sh("rm -r node_modules && mkdir other && touch other/requirements.txt").exits(0);
        shop.scan("").exits(2).says(advice);
    }
}

#[test]
fn a_second_version_renames_nothing_and_identical_copies_are_audited_once() {
    needs!("npm");
    let shop = Shop::new();
    shop.release("tokens", "1.0.0", WRONG).release("tokens", "2.0.0", RIGHT);
    shop.publish(
        json!({"name": "server", "version": "1.0.0", "dependencies": {"tokens": "1"}}),
        "",
    );
    shop.install("b", json!({"dependencies": {"server": "1"}}))
        .install("c", json!({"dependencies": {"server": "1"}}));
    shop.scan("--baseline known.toml --update-baseline").exits(0);
    shop.install("a", json!({"dependencies": {"tokens": "2"}}));
    assert_eq!(
        verdicts(&shop.scan("--baseline known.toml --format json").exits(0)),
        ["npm:tokens@2.0.0#base16 2.0.0 pass", "npm:tokens#base16 1.0.0 pass"]
    );
    shop.folder.write("app/c/node_modules/tokens/index.js", WRONG.replace("^00", "^01"));
    shop.scan("--baseline known.toml").exits(1).says("npm:tokens@1.0.0");
}

#[test]
fn what_is_for_development_or_another_system_is_counted_and_what_does_not_load_is_incomplete() {
    needs!("npm");
    let shop = Shop::new();
    shop.release("browser-hex", "1.0.0", WRONG).release(
        "ids",
        "1.0.0",
        "exports.symbols = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';",
    );
    shop.publish(json!({"name": "other-hex", "version": "1.0.0", "os": ["aix"]}), WRONG);
    let manifest = json!({"dependencies": {"ids": "1"}, "devDependencies": {"browser-hex": "1"}, "optionalDependencies": {"other-hex": "1"}, "workspaces": ["none/*"]});
    shop.install("a/b/c/d", manifest);
    shop.sh(
        "sed -i.old 's/\"lockfileVersion\": 3/\"lockfileVersion\": 4/' a/b/c/d/package-lock.json",
    )
    .exits(0);
    shop.scan("")
        .exits(0)
        .says("passes: no codec was audited")
        .says("1 package only for development")
        .says("1 of them");
    shop.scan("--verbose").exits(0).says("npm:ids 1.0.0");
    assert_eq!(shop.scan("--dev --format json").exits(1).json()["packages"][0]["dev"], true);

    shop.folder.write(
        "app/a/b/c/d/node_modules/ids/index.js",
        "throw new Error('ABCDEFGHIJKLMNOPQRSTUVWXYZ234567')",
    );
    shop.scan("").exits(2).says("cannot load ids");
    shop.scan("--skip-call ids").exits(0);
    shop.sh("rm -r a/b/c/d/node_modules/ids").exits(0);
    shop.scan("").exits(2).says("is installed: ids");
    shop.folder.write("app/requirements.txt", "");
    shop.scan("--exclude a/b").exits(0).says("a/b: it matches --exclude");
}

#[test]
fn a_dependency_reads_nothing_else_of_the_application_and_its_own_files_are_audited() {
    needs!("npm");
    let shop = Shop::new();
    let peeks = "for (const file of ['../../secret.json', '../other/index.js']) {
        try { require('fs').readFileSync(`${__dirname}/${file}`); exports.hexEncode = () => 'it was read' } catch {} }";
    shop.release("tokens", "1.0.0", &format!("{RIGHT} {peeks}")).release("other", "1.0.0", "");
    shop.install(".", json!({"dependencies": {"tokens": "1", "other": "1"}}));
    shop.folder
        .write("app/secret.json", "dummy")
        .write("app/lib/util.js", format!("require('other'); {WRONG}"));
    shop.folder.write("app/web/base64.js", "window.ready = true").write("app/test/hex.js", WRONG);
    for before in ["true", "rm -r node_modules"] {
        shop.sh(before).exits(0);
        let run = shop.scan("--format json").exits(1).says("./web/base64.js: cannot load");
        assert_eq!(
            verdicts(&run),
            ["./lib/util.js#base16 unknown fail", "npm:tokens#base16 1.0.0 pass"]
        );
    }
}

#[test]
fn a_release_that_lacks_the_errors_is_offered_and_a_flag_that_does_not_fit_is_incomplete() {
    needs!("npm");
    let shop = Shop::new();
    shop.release("tokens", "1.0.0", WRONG).release("tokens", "1.0.1", RIGHT);
    shop.install(".", json!({"dependencies": {"tokens": "1.0.0"}}));
    let remedy = shop.scan("--remedies --format json").exits(1).audits()[0]["remedies"][0].clone();
    assert!(
        remedy["kind"] == "release" && text(&remedy["summary"]).contains("tokens@1.0.1"),
        "{remedy}"
    );
    shop.scan("--profile whatwg").exits(2).says("npm:tokens#base16 left out");
    shop.scan("--data-as str").exits(2).says("npm:tokens#base16 left out");
    shop.scan("-e base64").exits(0);
}
