//! The modules of a Node package that may hold a codec, from its `package.json`.

use std::path::Path;

use globset::GlobBuilder;
use serde_json::Value;
use walkdir::WalkDir;

use crate::drivers::languages::export::{suggests_codec, words};
use crate::support::files;

const ENDINGS: [&str; 5] = ["js", "cjs", "mjs", "ts", "mts"];
const DEEPEST_MEMBER: usize = 3;

pub(super) fn manifest(folder: &Path) -> Value {
    let text = files::read_text(&folder.join("package.json")).unwrap_or_default();
    serde_json::from_str(&text).unwrap_or_default()
}

/// The entry points beside the main one, each with what it leads to.
fn subpaths(manifest: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let exports = manifest["exports"].as_object().into_iter().flatten();
    exports
        .filter_map(|(path, target)| Some((path.strip_prefix("./")?, target)))
        .filter(|(path, target)| !path.contains('*') && !target.is_null())
}

/// A package, unless it has no main module, and those of its entry points that suggest a codec.
pub(super) fn published_modules(name: &str, folder: &Path) -> Vec<String> {
    let manifest = manifest(folder);
    let mut modules = Vec::new();
    if has_main_module(&manifest, folder) {
        modules.push(name.to_owned());
    }
    for (path, _) in subpaths(&manifest).filter(|(path, _)| suggests_codec(path)) {
        modules.push(format!("{name}/{path}"));
    }
    modules
}

/// A package of commands, of styles or of entry points with names has none, and that is no failure to load.
fn has_main_module(manifest: &Value, folder: &Path) -> bool {
    match &manifest["exports"] {
        Value::Object(paths) => paths.keys().any(|path| !path.starts_with("./")),
        Value::Null => {
            let is_stated = |key: &str| manifest[key].as_str().is_some_and(|it| !it.is_empty());
            is_stated("main") || is_stated("module") || folder.join("index.js").is_file()
        }
        _ => true,
    }
}

/// The files that an entry of `exports` may lead to, under any of Node's conditions.
pub(super) fn targets(entry: &Value) -> Vec<&str> {
    match entry {
        Value::String(path) => vec![path],
        Value::Array(choices) => choices.iter().flat_map(targets).collect(),
        Value::Object(_) => ["require", "node", "import", "default"]
            .iter()
            .flat_map(|it| targets(&entry[it]))
            .collect(),
        _ => Vec::new(),
    }
}

/// A project's entry points, or else its source if that is not built, or else the files that suggest a codec.
pub(super) fn local_modules(folder: &Path) -> Vec<String> {
    let manifest = manifest(folder);
    let existing = |paths: Vec<&str>| {
        let paths = paths.into_iter().map(|path| path.trim_start_matches("./"));
        let mut files = paths
            .flat_map(|path| [path.to_owned(), format!("{path}.js"), format!("{path}/index.js")]);
        files.find(|file| folder.join(file).is_file() && !file.ends_with(".json"))
    };
    let stated = [&manifest["exports"]["."], &manifest["exports"], &manifest["main"]];
    let usual = ["index", "src/index", "lib/index"]
        .map(|stem| ENDINGS.map(|ending| format!("{stem}.{ending}")));
    let main =
        stated.into_iter().flat_map(targets).chain(usual.iter().flatten().map(String::as_str));
    let mut modules = Vec::from_iter(existing(main.collect()));
    if modules.is_empty() {
        modules =
            ["", "src/", "lib/"].iter().flat_map(|inner| suggestive_files(folder, inner)).collect();
        modules.sort();
    }
    for file in subpaths(&manifest).filter_map(|(_, entry)| existing(targets(entry))) {
        let is_code = ENDINGS.iter().any(|ending| file.ends_with(ending));
        modules.extend((is_code && !modules.contains(&file)).then_some(file));
    }
    modules
}

/// The files beside a project's entry points that are named after a codec, and are no programs.
pub(super) fn modules_beside(folder: &Path, entries: &[String]) -> Vec<String> {
    const PROGRAMS: &[&str] =
        &["cli", "bin", "cmd", "test", "tests", "spec", "bench", "benchmark", "example", "demo"];
    let Some(first) = entries.first() else { return Vec::new() };
    let inner = &first[..first.rfind('/').map_or(0, |at| at + 1)];
    // A file of another ending is another build, or the source of one.
    let ending = first.rsplit('.').next().unwrap_or_default();
    let mut files = suggestive_files(folder, inner);
    files.retain(|file| {
        file.ends_with(&format!(".{ending}"))
            && !entries.contains(file)
            && !words(&file[inner.len()..]).iter().any(|word| PROGRAMS.contains(&word.as_str()))
    });
    files.sort();
    files
}

fn suggestive_files(folder: &Path, inner: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.join(inner)).into_iter().flatten().flatten();
    let is_module = |name: &String| {
        name.split_once('.')
            .is_some_and(|(stem, ending)| suggests_codec(stem) && ENDINGS.contains(&ending))
    };
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names.filter(is_module).map(|name| format!("{inner}{name}")).collect()
}

/// The folders of a workspace's members, each with a final slash.
pub(super) fn workspaces(folder: &Path) -> Vec<String> {
    let manifest = manifest(folder);
    let listed =
        manifest["workspaces"].as_array().or(manifest["workspaces"]["packages"].as_array());
    let glob = |pattern: &str| {
        GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build()
    };
    let patterns = listed.into_iter().flatten().filter_map(Value::as_str);
    let members: Vec<_> = patterns.flat_map(glob).map(|glob| glob.compile_matcher()).collect();
    let depth = if members.is_empty() { 0 } else { DEEPEST_MEMBER };
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let member = |entry: walkdir::DirEntry| {
        let inner = entry.path().strip_prefix(folder).ok()?.to_str()?;
        let is_member = members.iter().any(|glob| glob.is_match(inner))
            && entry.path().join("package.json").is_file();
        (is_member && !inner.is_empty()).then(|| format!("{inner}/"))
    };
    walk.filter_entry(|entry| entry.file_name() != "node_modules")
        .flatten()
        .filter_map(member)
        .collect()
}
