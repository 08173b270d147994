//! Discovery in a Node package.

use std::path::Path;

use serde_json::json;

use globset::GlobSet;

use super::builds::{OtherBuild, other_builds};
use super::entry_points::further_modules;
use super::installed;
use super::modules::{local_modules, manifest, modules_beside, published_modules, workspaces};
use super::vocabulary::Vocabulary;
use crate::drivers::description::{Code, Setup, TextAs};
use crate::drivers::languages::export::{CODEC, Listing, suggests_codec, words};
use crate::drivers::languages::finder::{Dispatcher, Finder, Part, Strings, parse_listing};
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::trial::{self, Attempt, Trial, form, number_form, string_form};
use crate::spec::reference::Op;
use crate::support::Result;

pub(super) const FINDER: Finder = Finder {
    manifests: &["package.json"],
    takes_sources_in: |_| true,
    strings: Strings::Distinct,
    is_dynamic: true,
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

fn list(start: &Setup, _: &GlobSet) -> Result<Vec<Part>> {
    let chosen = start.installed.as_ref().map_or(&[][..], |copy| &copy.modules);
    // The folder stays as it is while this is held.
    let installed = installed(start)?;
    if let (Some(name), Some(installed)) = (start.published_package(), &installed) {
        let folder = installed.folder.join("node_modules").join(name);
        let pinned = start.at_version(installed.version.as_deref().unwrap_or("latest"));
        if !chosen.is_empty() {
            return Ok(vec![part(pinned, &folder, chosen, &[], &[])?]);
        }
        let modules = published_modules(name, &folder);
        let builds = other_builds(&folder, &format!("./node_modules/{name}/"), |subpath, _| {
            format!("{name}{}", &subpath[1..])
        });
        return Ok(vec![part(
            pinned,
            &folder,
            &modules,
            &further_modules(name, &folder),
            &builds,
        )?]);
    }
    if !chosen.is_empty() {
        return Ok(vec![Part {
            name: None,
            version: None,
            ..part(start.clone(), start.folder(), chosen, &[], &[])?
        }]);
    }
    let member = |inner: String| {
        let folder = start.folder().join(&inner);
        let in_project =
            |files: &[String]| Vec::from_iter(files.iter().map(|file| format!("./{inner}{file}")));
        let entries = local_modules(&folder);
        let builds =
            other_builds(&folder, &format!("./{inner}"), |_, file| format!("./{inner}{file}"));
        part(
            start.clone(),
            &folder,
            &in_project(&entries),
            &in_project(&modules_beside(&folder, &entries)),
            &builds,
        )
    };
    [String::new()].into_iter().chain(workspaces(start.folder())).map(member).collect()
}

/// Lists the modules of the package in `folder`. The names of the `further` ones suggest no codec.
fn part(
    start: Setup,
    folder: &Path,
    modules: &[String],
    further: &[String],
    builds: &[OtherBuild],
) -> Result<Part> {
    let module = |(at, module): (usize, &String)| {
        json!([module, binding(module, at), if at < modules.len() { "direct" } else { "indirect" }])
    };
    let Vocabulary { words, options } = Vocabulary::read(folder);
    let request = json!({
        "modules": Vec::from_iter(modules.iter().chain(further).enumerate().map(module)),
        "builds": builds,
        "options": options,
        "codec": CODEC.trim_start_matches("(?i)"),
    });
    // The names in the comment tell the adapter whether it has to load TypeScript.
    let script = format!("{}\n// {}", adapter_file!("node/exports.js"), json!([modules, further]));
    let (answer, _) =
        Trial::ask(&start, &script, "listExports(data.toString()).then(Buffer.from)", request)?;
    let [name, version] =
        ["name", "version"].map(|key| manifest(folder)[key].as_str().map(String::from));
    Ok(Part { start, name, version, listing: Listing { words, ..parse_listing(&answer)? } })
}

fn dispatcher(_: &Setup, attempts: &[Attempt]) -> Result<Dispatcher> {
    let function = |attempt: &Attempt| {
        let input = if attempt.takes_str() { "given.toString()" } else { "given" };
        let call = match attempt.export.is_into {
            true => format!("basediffWritten(given, (out) => {})", attempt.expression()),
            false => attempt.expression(),
        };
        format!("(given, data = {input}, text = data) => {call},\n")
    };
    let mut import = trial::imports(attempts);
    import.push(adapter_file!("node/trial.js").into());
    import
        .push(format!(";const trials = [\n{}]", attempts.iter().map(function).collect::<String>()));
    let call = "basediffResult(trials[n](Buffer.from(new Uint8Array(data).buffer)))";
    Ok(Code::for_trials(import, call).into())
}
