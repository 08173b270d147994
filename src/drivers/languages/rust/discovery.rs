//! Discovery in a Rust crate. Calls are written from its documentation, and the compiler weeds them out.

use std::collections::BTreeSet;

use globset::GlobSet;

use super::cargo::{Project, libraries, library_of};
use super::reexports::{Reexport, reexports};
use super::{lines_with_errors, rustdoc};
use crate::drivers::description::{Code, Package, Setup, TextAs};
use crate::drivers::languages::export::{Listing, LoadFailure, suggests_codec};
use crate::drivers::languages::finder::{Dispatcher, Finder, Part, Strings};
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::trial;
use crate::drivers::languages::trial::{Attempt, form, string_form};
use crate::spec::reference::Op;
use crate::support::Result;

pub(super) const FINDER: Finder = Finder {
    manifests: &["Cargo.toml"],
    takes_sources_in: |_| false,
    strings: Strings::Converted,
    is_dynamic: false,
    list,
    forms: &[
        form(Op::Encode, "data", TextAs::Bytes),
        form(Op::Encode, "&data.to_vec()", TextAs::Bytes),
        form(Op::Encode, "data.to_vec()", TextAs::Bytes),
        string_form("data"),
        string_form("data.to_string()"),
        form(Op::Decode, "text", TextAs::Bytes),
        form(Op::Decode, "text", TextAs::Str),
        form(Op::Decode, "&text.to_string()", TextAs::Str),
        form(Op::Decode, "text.to_string()", TextAs::Str),
        form(Op::Decode, "text.to_vec()", TextAs::Bytes),
    ],
    dispatcher,
};

/// The compiler reports errors of names, of types and of borrows in separate passes.
const PASSES: usize = 5;
const MARK: &str = " // trial ";

fn list(start: &Setup, _: &GlobSet) -> Result<Vec<Part>> {
    let on_disk = |(_, folder): (String, std::path::PathBuf)| {
        let path = folder.to_string_lossy();
        let package =
            if path.starts_with(['.', '/']) { path.into_owned() } else { format!("./{path}") };
        Setup { package: Some(Package::Path(package)), cwd: None, ..start.clone() }
    };
    let crates = match start.package {
        Some(_) => vec![start.clone()],
        None => libraries(start)?.into_iter().map(on_disk).collect(),
    };
    crates.into_iter().map(|own| part(own, start.package.is_some())).collect()
}

fn part(own: Setup, is_published: bool) -> Result<Part> {
    let unsanitized = Setup { no_sanitize: true, ..own.clone() };
    let (package, _) = Project::empty(&unsanitized)?.packages()?;
    // These let it return a `String` or a `Vec`.
    let defaults = package.features.get("default").map_or(&[][..], Vec::as_slice);
    let is_needed = |name: &String| {
        package.features.contains_key(name) && !defaults.iter().any(|it| it == name || it == "std")
    };
    let features = match own.installed {
        Some(_) => own.features.clone(),
        None => ["alloc", "std"].map(String::from).into_iter().filter(is_needed).collect(),
    };
    let version = package.version.to_string();
    let start = Setup { features, ..if is_published { own.at_version(&version) } else { own } };

    let unsanitized = Setup { no_sanitize: true, ..start.clone() };
    let project = Project::empty(&unsanitized)?;
    if library_of(&package).is_none() {
        return Ok(Part { name: None, version: Some(version), start, listing: Listing::default() });
    }
    let (documentation, (_, libraries)) =
        (project.documentation(&package, "")?, project.packages()?);
    let reexports = reexports(&documentation);
    let values = |it: &Reexport| {
        let (id, (_, library)) =
            it.argument.clone().zip(libraries.iter().find(|(name, _)| *name == it.library))?;
        Some((id, it.values(&project.documentation(library, "--document-hidden-items").ok()?)))
    };
    let exports =
        rustdoc::exports(&documentation, &Vec::from_iter(reexports.iter().filter_map(values)));
    let mut listing = Listing { exports, ..Listing::default() };
    for (name, library) in libraries {
        let own = || reexports.iter().filter(|it| it.library == name);
        if own().any(|it| suggests_codec(&it.source) || suggests_codec(&it.path)) {
            match project.documentation(&library, "") {
                Ok(theirs) => listing.exports.extend(own().flat_map(|it| it.exports(&theirs))),
                Err(cause) => listing.failures.push(LoadFailure {
                    module: name,
                    why: cause.0,
                    ..LoadFailure::default()
                }),
            }
        }
    }
    Ok(Part { name: Some(package.name.to_string()), version: Some(version), start, listing })
}

fn function(number: usize, attempt: &Attempt) -> String {
    let text = if attempt.takes_str() {
        r#"std::str::from_utf8(data).map_err(|_| "skip")?"#
    } else {
        "data"
    };
    let result = match attempt.export.is_into {
        true => format!(
            "basediff_result(call_into(CodecWritten::Length(4 * data.len() + 64), data.len(), \"\", |out| CodecIntoResult::written({})))",
            attempt.expression()
        ),
        false => format!("basediff_result({})", attempt.expression()),
    };
    format!(
        "#[allow(warnings)] fn trial_{number}(data: &[u8]) -> CodecOutcome {{ let (data, text) = ({text}, {text}); {result} }}{MARK}{number}\n"
    )
}

fn dispatcher(start: &Setup, attempts: &[Attempt]) -> Result<Dispatcher> {
    let code_without = |failing: &BTreeSet<usize>| {
        let numbers = || (0..attempts.len()).filter(|number| !failing.contains(number));
        let functions: String =
            numbers().map(|number| function(number, &attempts[number])).collect();
        let arms: String =
            numbers().map(|number| format!("{number} => trial_{number}(data), ")).collect();
        let import = format!(
            "{functions}fn basediff_trial(n: usize, data: &[u8]) -> CodecOutcome {{ match n {{ {arms}_ => Err(\"skip\".into()) }} }}"
        );
        Code::for_trials(
            vec![adapter_file!("rust/trial.rs.j2").into(), import],
            "basediff_trial(n, data)",
        )
    };
    let mut failing = BTreeSet::new();
    for _ in 0..PASSES {
        let known = failing.len();
        let lines = lines_with_errors(&trial::describe(start, code_without(&failing)))?;
        failing.extend(
            lines.iter().filter_map(|line| line.rsplit_once(MARK)?.1.parse::<usize>().ok()),
        );
        if failing.len() == known {
            break;
        }
    }
    Ok(Dispatcher { code: code_without(&failing), unusable: failing })
}
