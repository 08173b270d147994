//! Discovery in a Node package.

use std::path::Path;

use serde_json::{Value, json};

use super::npm_folder;
use crate::description::{Description, TextAs};
use crate::languages::export::{suggests_codec, words};
use crate::languages::finder::{Finder, Part, Strings, parse_listing};
use crate::languages::templates::adapter_file;
use crate::languages::trial::{self, Attempt, Trial, form};
use crate::reference::Op;
use crate::support::Result;

pub(super) const FINDER: Finder = Finder {
    manifests: &["package.json"],
    needs_manifest: false,
    strings: Strings::Distinct,
    list,
    forms: &[
        form(Op::Encode, "data", TextAs::Bytes),
        form(Op::Encode, "Array.from(data)", TextAs::Bytes),
        form(Op::Encode, "new Uint8Array(data).buffer", TextAs::Bytes),
        form(Op::Encode, "data.toString(\"latin1\")", TextAs::Str),
        form(Op::Decode, "text", TextAs::Str),
        form(Op::Decode, "text", TextAs::Bytes),
    ],
    dispatcher,
};

const ENDINGS: [&str; 5] = ["js", "cjs", "mjs", "ts", "mts"];

/// A name for a module that is no keyword, global or parameter.
fn binding(specifier: &str, number: usize) -> String {
    let last = specifier.rsplit('/').next().unwrap_or_default();
    let name = words(last.split('.').next().unwrap_or_default()).join("_");
    let is_safe = suggests_codec(&name) && name.starts_with(|c: char| c.is_ascii_alphabetic());
    let name = if is_safe { name } else { "lib".into() };
    if number == 0 { name } else { format!("{name}_{number}") }
}

fn manifest(folder: &Path) -> Value {
    let text = std::fs::read(folder.join("package.json")).unwrap_or_default();
    serde_json::from_slice(&text).unwrap_or_default()
}

/// A package, and those of its entry points that suggest a codec.
fn published_modules(name: &str, folder: &Path) -> Vec<String> {
    let manifest = manifest(folder);
    let paths = manifest["exports"].as_object().into_iter().flat_map(|exports| exports.keys());
    let paths = paths
        .filter_map(|path| path.strip_prefix("./"))
        .filter(|path| !path.contains('*') && suggests_codec(path));
    [name.to_owned()].into_iter().chain(paths.map(|path| format!("{name}/{path}"))).collect()
}

/// A project's entry point, or else its source if that is not built; and the files that suggest a codec.
fn local_modules(folder: &Path) -> Vec<String> {
    let manifest = manifest(folder);
    let exports = [&manifest["exports"]["."], &manifest["exports"]];
    let stated = exports
        .iter()
        .flat_map(|it| [*it, &it["require"], &it["import"], &it["default"]])
        .chain([&manifest["main"]]);
    let with_endings = |stem: &str| ENDINGS.map(|ending| format!("{stem}.{ending}"));
    let stated = stated.filter_map(Value::as_str).map(|path| path.trim_start_matches("./"));
    let stated =
        stated.flat_map(|path| [path.to_owned(), format!("{path}.js"), format!("{path}/index.js")]);
    let usual = ["index", "src/index", "lib/index"].into_iter().flat_map(with_endings);
    let mut files = Vec::from_iter(stated.chain(usual).find(|path| folder.join(path).is_file()));
    for inner in ["", "src/", "lib/"].into_iter().filter(|_| files.is_empty()).collect::<Vec<_>>() {
        let names = std::fs::read_dir(folder.join(inner))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|it| it.file_name().into_string().ok());
        let is_module = |name: &String| {
            name.split_once('.')
                .is_some_and(|(stem, ending)| suggests_codec(stem) && ENDINGS.contains(&ending))
        };
        files.extend(names.filter(is_module).map(|name| format!("{inner}{name}")));
    }
    files.sort();
    files.iter().map(|file| format!("./{file}")).collect()
}

fn list(start: &Description) -> Result<Vec<Part>> {
    let (start, modules) = match start.package_parts() {
        Some((name, _)) => {
            let (folder, _lock) = npm_folder(start)?;
            let pinned =
                start.at_version(manifest(&folder)["version"].as_str().unwrap_or("latest"));
            (pinned, published_modules(name, &folder))
        }
        None => (start.clone(), local_modules(start.folder())),
    };
    let request: Vec<_> = modules
        .iter()
        .enumerate()
        .map(|(at, module)| json!([module, binding(module, at)]))
        .collect();
    // The names in the comment tell the adapter whether it has to load TypeScript.
    let script = format!("{}\n// {}", adapter_file!("node/exports.js"), json!(modules));
    let (answer, _) = Trial::ask(&start, &script, "listExports(data.toString())", json!(request))?;
    Ok(vec![(start, parse_listing(&answer)?)])
}

fn dispatcher(start: &Description, attempts: &[Attempt]) -> Result<Description> {
    let function = |attempt: &Attempt| {
        let text = if attempt.takes_str() { "data.toString()" } else { "data" };
        format!("(data, text = {text}) => {},\n", attempt.expression())
    };
    let mut import = trial::imports(attempts);
    import
        .push(format!(";const trials = [\n{}]", attempts.iter().map(function).collect::<String>()));
    let encode =
        "trials[data.readUInt16BE(0)](Buffer.from(new Uint8Array(data.subarray(2)).buffer))";
    Ok(Description { import, encode: Some(encode.into()), ..start.clone() })
}
