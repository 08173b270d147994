//! Node.

mod builds;
mod discovery;
mod entry_points;
mod modules;
mod npm;
mod private_copy;
mod toolchain;
mod tree;
mod vocabulary;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::language::{Escape, Language, Registry, TestFile};
use super::packages::Installed;
use super::snippet::Snippet;
use super::templates::{Templates, adapter_file, template_files, test_folder, way_to_project};
use super::{interpreter, packages};
use crate::drivers::description::{
    BUFFER_FLAGS, Description, Provider, STREAM_FLAGS, Setup, TYPE_FLAGS, TextAs, Traits,
};
use crate::drivers::process::launch::Launch;
use crate::support::{Result, error};

pub(super) static NODE: Language = Language {
    traits: Traits {
        name: "node",
        programs: &["node"],
        variables: &["NODE_PATH", "NODE_OPTIONS"],
        flags: &[STREAM_FLAGS, BUFFER_FLAGS, TYPE_FLAGS, &["--package", "--interpreter"]],
        text_as: TextAs::Str,
        has_views: true,
        can_reuse_results: true,
        has_writer: true,
        has_readers: true,
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("node/catalogue.toml")),
    endings: &["js", "cjs", "mjs", "ts"],
    snippet: Snippet {
        template: adapter_file!("node/snippet.j2"),
        escape: Escape::Hex,
        special: "",
        complete_import: str::to_owned,
    },
    registry: Some(Registry {
        prefix: "npm:",
        releases: npm::releases,
        order: packages::semantic_order,
    }),
    guards: &[
        "{ const data = DECODE; return ENCODE === text ? data : null }",
        "{ const got = DECODE, data = Buffer.from(got ?? '', 'latin1'); return got != null && Buffer.from(ENCODE).equals(Buffer.from(text)) ? got : null }",
    ],
    adapter: Some(adapter),
    finder: Some(discovery::FINDER),
    trees: Some(tree::TREES),
    toolchain: Some(toolchain::locate),
    test_file: Some(TestFile {
        format: ("node", "A file for `node --test`"),
        render: test,
        name: "*.test.js",
        bytes_prefix: "",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const TSX: (&str, Option<&str>) = ("tsx", Some("4.20.6"));
const SCRIPT: &str = adapter_file!("node/adapter.js");
const TEMPLATES: Templates = Templates {
    files: template_files!["node/test.js", "node/plain_test.js"],
    complete_import: str::to_owned,
};

fn installed(setup: &Setup) -> Result<Option<Installed>> {
    match (&setup.package, &setup.installed) {
        (None, _) => Ok(None),
        (Some(_), Some(copy)) => Installed::view_of(copy).map(Some),
        (Some(package), None) => npm::install(setup, (package.name(), package.version())).map(Some),
    }
}

fn adapter(description: &Description) -> Result<Launch> {
    let installed = installed(&description.setup)?;
    // The package is the one that is named, among its dependencies or among those of the working folder.
    let modules =
        installed.as_ref().map_or(description.setup.folder(), |it| &it.folder).join("node_modules");
    let code = description.all_text();
    let quoted = code
        .split(['"', '\''])
        .skip(1)
        .step_by(2)
        .filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '@'));
    let names = description.setup.published_package().into_iter().chain(quoted);
    let loader = typescript_loader(description)?;
    let program = description.setup.program();
    let mut words = vec![program];
    if let Some(tsx) = &loader {
        words.push(format!("--import={}", tsx.join("node_modules/tsx/dist/loader.mjs").display()));
    }
    words.extend(["-e".into(), SCRIPT.into()]);
    let mut launch = interpreter::launch(description, &words, installed)?;
    if let Some(tsx) = loader {
        launch.program.allow_reading(tsx);
    }
    launch.sources =
        names.map(|name| modules.join(name)).filter(|folder| folder.is_dir()).collect();
    Ok(launch)
}

/// The folder of the package that lets Node load TypeScript, if the description names such a file.
fn typescript_loader(description: &Description) -> Result<Option<PathBuf>> {
    let code = description.all_text();
    let is_typescript = |name: &str| {
        let stem = name.strip_suffix(".js").unwrap_or(name);
        let is_only_source = [".ts", "/index.ts"]
            .iter()
            .any(|end| description.setup.path(format!("{stem}{end}")).is_file())
            && !description.setup.path(format!("{stem}.js")).is_file();
        [".ts", ".mts", ".cts", ".tsx"].iter().any(|end| name.ends_with(end)) || is_only_source
    };
    if !code.split(['"', '\'']).filter(|name| name.starts_with(['.', '/'])).any(is_typescript) {
        return Ok(None);
    }
    let mut setup = description.setup.clone();
    // An audited folder's settings could send the user's tokens to a registry of its choice.
    if setup.is_confined() && matches!(setup.provider, Provider::Folder(_)) {
        setup.cwd = Some("/".into());
    }
    let tsx = npm::install(&setup, TSX)
        .map_err(|cause| error!("TypeScript is run through the package tsx: {cause}"))?;
    Ok(Some(tsx.folder))
}

fn test(description: &Description, mut test: Value, out: Option<&Path>) -> Result<String> {
    test["shared"] = interpreter::shared_part(SCRIPT).into();
    test["module"] = is_es_module(description, out).into();
    let code = description.code.imports.join(" ");
    let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    test["has_clash"] = words.any(|word| ["assert", "test"].contains(&word)).into();
    let mut description = description.clone();
    if let Some(folder) = way_to_project(&description, out) {
        let start = serde_json::json!(format!("./{folder}/"))
            .to_string()
            .replace("./../", "../")
            .replace(".//", "./");
        description
            .code
            .imports
            .iter_mut()
            .for_each(|code| *code = code.replace("\"./", start.trim_end_matches('"')));
    }
    TEMPLATES.render_test("node/test.js", &description, test)
}

/// Whether Node will load the file as an ES module, or has to because the description imports that way.
fn is_es_module(description: &Description, out: Option<&Path>) -> bool {
    let package_says_so = || {
        let folder = std::path::absolute(test_folder(out)).ok()?;
        let manifest =
            folder.ancestors().find_map(|folder| fs::read(folder.join("package.json")).ok())?;
        Some(serde_json::from_slice::<Value>(&manifest).ok()?["type"] == "module")
    };
    match out.and_then(|path| path.extension()?.to_str()) {
        Some("mjs") => true,
        Some("cjs") => false,
        _ => {
            description
                .code
                .imports
                .iter()
                .any(|code| code.contains("import ") || code.contains("await "))
                || package_says_so() == Some(true)
        }
    }
}
