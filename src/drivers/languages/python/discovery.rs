//! Discovery in a Python package.

use std::path::Path;

use serde_json::{Value, json};

use globset::GlobSet;

use crate::drivers::description::{Code, Setup, TextAs};
use crate::drivers::languages::export::{CODEC, SELECTOR, pattern};
use crate::drivers::languages::finder::{Dispatcher, Finder, Part, Strings, parse_listing};
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::trial::{self, Attempt, Trial, form, number_form, string_form};
use crate::spec::reference::Op;
use crate::support::{Result, files};

pub(super) const FINDER: Finder = Finder {
    manifests: &["pyproject.toml", "setup.py", "setup.cfg"],
    takes_sources_in: |_| true,
    strings: Strings::Distinct,
    is_dynamic: true,
    list,
    forms: &[
        form(Op::Encode, "data", TextAs::Bytes),
        form(Op::Encode, "data.decode(\"latin-1\")", TextAs::Str),
        string_form("data"),
        number_form("int(data)"),
        form(Op::Decode, "text", TextAs::Bytes),
        form(Op::Decode, "text", TextAs::Str),
    ],
    dispatcher,
};

fn list(start: &Setup, _: &GlobSet) -> Result<Vec<Part>> {
    let chosen = start.installed.as_ref().map_or(&[][..], |copy| &copy.modules);
    let request = json!([start.published_package(), chosen, CODEC, SELECTOR]);
    let (answer, version) =
        Trial::ask(start, adapter_file!("python/exports.py"), "list_exports(data)", request)?;
    let listing = parse_listing(&answer)?;
    Ok(vec![match start.package {
        Some(_) => {
            Part { start: start.at_version(&version), name: None, version: Some(version), listing }
        }
        None if !chosen.is_empty() => {
            Part { start: start.clone(), name: None, version: None, listing }
        }
        None => {
            let [name, version] = ["name", "version"].map(|key| stated(start.folder(), key));
            Part { start: start.clone(), name, version, listing }
        }
    }])
}

/// What a project says of itself, as far as that can be read without running it.
fn stated(folder: &Path, key: &str) -> Option<String> {
    let read = |file: &str| files::read_text(&folder.join(file)).ok();
    let in_pyproject = || {
        let tables: Value = toml::from_str(&read("pyproject.toml")?).ok()?;
        tables["project"][key].as_str().or(tables["tool"]["poetry"][key].as_str()).map(String::from)
    };
    let in_setup = |(file, value): (&str, &str)| {
        Some(pattern(&format!(r"(?m)\b{key}\s*=\s*{value}")).captures(&read(file)?)?[1].to_owned())
    };
    let setups = [("setup.cfg", r"([\w.!+-]+)\s*$"), ("setup.py", r#"["']([\w.!+-]+)["']"#)];
    in_pyproject().or_else(|| setups.into_iter().find_map(in_setup))
}

fn dispatcher(_: &Setup, attempts: &[Attempt]) -> Result<Dispatcher> {
    let function = |attempt: &Attempt| {
        let input = if attempt.takes_str() { "given.decode()" } else { "given" };
        format!("lambda given: (lambda data, text: {})(*2 * [{input}]),\n", attempt.expression())
    };
    let mut import = trial::imports(attempts);
    import.push(adapter_file!("python/trial.py").into());
    import.push(format!(
        "basediff_trials = [\n{}]",
        attempts.iter().map(function).collect::<String>()
    ));
    Ok(Code::for_trials(import, "basediff_result(basediff_trials[n](data))").into())
}
