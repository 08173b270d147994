//! Discovery in a Node package.

use std::path::Path;

use serde_json::json;

use super::modules::{local_modules, manifest, published_modules, workspaces};
use super::npm_folder;
use crate::description::{Description, TextAs};
use crate::languages::export::{suggests_codec, words};
use crate::languages::finder::{Dispatcher, Finder, Part, Strings, parse_listing};
use crate::languages::templates::adapter_file;
use crate::languages::trial::string_form;
use crate::languages::trial::{self, Attempt, Trial, form, number_form};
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
        string_form("data"),
        number_form("Number(data.toString())"),
        number_form("BigInt(data.toString())"),
        form(Op::Decode, "text", TextAs::Str),
        form(Op::Decode, "text", TextAs::Bytes),
    ],
    dispatcher,
};

/// A name for a module that is no keyword, global or parameter.
fn binding(specifier: &str, number: usize) -> String {
    let last = specifier.rsplit('/').next().unwrap_or_default();
    let name = words(last.split('.').next().unwrap_or_default()).join("_");
    let is_safe = suggests_codec(&name) && name.starts_with(|c: char| c.is_ascii_alphabetic());
    let name = if is_safe { name } else { "lib".into() };
    if number == 0 { name } else { format!("{name}_{number}") }
}

fn list(start: &Description) -> Result<Vec<Part>> {
    if let Some((name, _)) = start.package_parts() {
        let (folder, _lock) = npm_folder(start)?;
        let pinned = start.at_version(manifest(&folder)["version"].as_str().unwrap_or("latest"));
        return Ok(vec![part(pinned, &folder, &published_modules(name, &folder))?]);
    }
    let member = |inner: String| {
        let folder = start.folder().join(&inner);
        let modules = local_modules(&folder).into_iter().map(|file| format!("./{inner}{file}"));
        part(start.clone(), &folder, &Vec::from_iter(modules))
    };
    [String::new()].into_iter().chain(workspaces(start.folder())).map(member).collect()
}

/// Lists the modules of the package in `folder`.
fn part(start: Description, folder: &Path, modules: &[String]) -> Result<Part> {
    let request: Vec<_> = modules
        .iter()
        .enumerate()
        .map(|(at, module)| json!([module, binding(module, at)]))
        .collect();
    // The names in the comment tell the adapter whether it has to load TypeScript.
    let script = format!("{}\n// {}", adapter_file!("node/exports.js"), json!(modules));
    let (answer, _) = Trial::ask(&start, &script, "listExports(data.toString())", json!(request))?;
    let [name, version] =
        ["name", "version"].map(|key| manifest(folder)[key].as_str().map(String::from));
    Ok(Part { start, name, version, listing: parse_listing(&answer)? })
}

fn dispatcher(start: &Description, attempts: &[Attempt]) -> Result<Dispatcher> {
    let function = |attempt: &Attempt| {
        let input = if attempt.takes_str() { "given.toString()" } else { "given" };
        format!("(given, data = {input}, text = data) => {},\n", attempt.expression())
    };
    let mut import = trial::imports(attempts);
    import.push(adapter_file!("node/other_result.js").into());
    import
        .push(format!(";const trials = [\n{}]", attempts.iter().map(function).collect::<String>()));
    let encode = "basediffResult(trials[data.readUInt16BE(0)](Buffer.from(new Uint8Array(data.subarray(2)).buffer)))";
    Ok(Description { import, encode: Some(encode.into()), ..start.clone() }.into())
}
