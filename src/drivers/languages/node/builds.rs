//! The files that an entry point of a package is for `import`, and in a browser.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use super::modules::{manifest, targets};

#[derive(Serialize)]
pub(super) struct OtherBuild {
    /// The specifier of the module whose place it takes.
    module: String,
    label: &'static str,
    file: String,
    specifier: String,
}

/// The file that an entry of `exports` leads to under the first of these conditions that it has.
fn target<'a>(entry: &'a Value, conditions: &[&str]) -> Option<&'a str> {
    match entry {
        Value::String(path) => Some(path),
        Value::Array(choices) => choices.iter().find_map(|it| target(it, conditions)),
        Value::Object(_) => conditions.iter().find_map(|it| target(&entry[it], conditions)),
        _ => None,
    }
}

/// The file that a path in a manifest means.
fn existing(folder: &Path, path: &str) -> Option<String> {
    let path = path.trim_start_matches("./");
    let files = [path.to_owned(), format!("{path}.js"), format!("{path}/index.js")];
    files.into_iter().find(|file| folder.join(file).is_file() && file.ends_with("js"))
}

/// Those whose code is not that of the file which Node's `require` takes. `start` stands before the path of a file,
/// and `module_of` names an entry point by its subpath and that file.
pub(super) fn other_builds(
    folder: &Path,
    start: &str,
    module_of: impl Fn(&str, &str) -> String,
) -> Vec<OtherBuild> {
    let manifest = manifest(folder);
    let main = Value::from(manifest["main"].as_str().unwrap_or("index.js"));
    let entries = match &manifest["exports"] {
        Value::Null => vec![(".", &main)],
        Value::Object(paths) if paths.keys().any(|it| it.starts_with('.')) => {
            paths.iter().map(|(path, entry)| (path.as_str(), entry)).collect()
        }
        only => vec![(".", only)],
    };
    let mut builds = Vec::new();
    for (subpath, entry) in entries {
        let Some(own) = targets(entry).into_iter().find_map(|it| existing(folder, it)) else {
            continue;
        };
        let replaced = match &manifest["browser"] {
            Value::String(file) if subpath == "." => Some(file.as_str()),
            Value::Object(files) => files
                .iter()
                .find(|(old, _)| existing(folder, old).as_ref() == Some(&own))
                .and_then(|(_, new)| new.as_str()),
            _ => None,
        };
        let mut seen = vec![std::fs::read(folder.join(&own)).ok()];
        for (label, path) in [
            ("import", target(entry, &["node", "import", "default"])),
            ("browser", replaced.or(target(entry, &["browser", "import", "default"]))),
        ] {
            let Some(file) = path.and_then(|it| existing(folder, it)) else { continue };
            let code = std::fs::read(folder.join(&file)).ok();
            if !seen.contains(&code) {
                seen.push(code);
                builds.push(OtherBuild {
                    module: module_of(subpath, &own),
                    label,
                    specifier: format!("{start}{file}"),
                    file,
                });
            }
        }
    }
    builds
}
