//! Discovery in a Java source file or a jar.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobSet;
use serde::Deserialize;

use super::declared_package;
use crate::drivers::description::{Code, Setup, TextAs};
use crate::drivers::languages::export::{CODEC, Listing, pattern};
use crate::drivers::languages::finder::{Dispatcher, Finder, Part, Strings};
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::trial::{Attempt, Trial, form, string_form};
use crate::spec::reference::Op;
use crate::support::{Error, Result, error, files};

pub(super) const FINDER: Finder = Finder {
    manifests: &[],
    takes_sources_in: |_| false,
    strings: Strings::Converted,
    is_dynamic: false,
    list,
    forms: &[
        form(Op::Encode, "data", TextAs::Bytes),
        string_form("data"),
        form(Op::Decode, "text", TextAs::Str),
        form(Op::Decode, "text", TextAs::Bytes),
    ],
    dispatcher,
};

#[derive(Deserialize)]
struct Answer {
    #[serde(flatten)]
    listing: Listing,
    version: Option<String>,
}

fn list(start: &Setup, _: &GlobSet) -> Result<Vec<Part>> {
    let file = start.file.clone().unwrap_or_default();
    let real =
        start.path(&file).canonicalize().map_err(|cause| error!("cannot read it: {cause}"))?;
    let mut entries = vec![file.clone()];
    let subject = if file.extension().is_some_and(|it| it == "jar") {
        real.display().to_string()
    } else {
        let code = files::read_text(&real)?;
        let package = declared_package(&code).unwrap_or_default();
        entries.extend(source_root(start, &file, &package));
        classes_in(&code, &package, &file).join("\n")
    };
    entries.extend(start.variable("CLASSPATH").iter().flat_map(std::env::split_paths));
    let class_path = std::env::join_paths(entries)
        .map_err(|_| error!("its path has a colon, which CLASSPATH cannot take"))?;
    let mut start = start.clone();
    start.env.retain(|(name, _)| name != "CLASSPATH");
    start.env.push(("CLASSPATH".into(), class_path.to_string_lossy().into()));

    let script = adapter_file!("java/BasediffExports.java");
    let (answer, _) =
        Trial::ask(&start, script, "BasediffExports.list(input)", format!("{CODEC}\n{subject}"))
            .map_err(with_advice)?;
    // As any string, it comes behind the letter for its type.
    let list = answer.strip_prefix(b"s").unwrap_or_default();
    let Answer { listing, version } = serde_json::from_slice(list)
        .map_err(|cause| error!("the list of methods is broken: {cause}"))?;
    let name = file.file_stem().map(|it| it.to_string_lossy().into_owned());
    Ok(vec![Part { start, name, version, listing }])
}

/// javac names a missing import first, and then each use of it.
fn with_advice(cause: Error) -> Error {
    match cause.0.lines().find(|line| line.contains(": error: ")) {
        Some(first) => error!(
            "it does not compile: {}. Put the jars and the source folders that it needs on CLASSPATH",
            first.trim()
        ),
        None => cause,
    }
}

/// The folder in which javac finds the other sources of its project, if the file lies where its package says.
fn source_root(start: &Setup, file: &Path, package: &str) -> Option<PathBuf> {
    let real = |path: &Path| path.canonicalize().ok();
    let (folder, inner) = (real(&start.path(files::folder_of(file)))?, package.replace('.', "/"));
    let root = folder.ancestors().nth(Path::new(&inner).iter().count())?;
    if !folder.ends_with(&inner) || !root.starts_with(real(start.readable_folder()?)?) {
        return None;
    }
    pathdiff::diff_paths(root, real(start.folder())?)
        .map(|it| if it == Path::new("") { ".".into() } else { it })
}

/// The full names of the class that a file is named after, and of the others that stand at its margin.
fn classes_in(code: &str, package: &str, file: &Path) -> Vec<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let declaration = pattern(r"(?m)(^(?:[\w@]+ +)*)?\b(?:class|enum|interface|record) +(\w+)");
    let prefix = if package.is_empty() { String::new() } else { format!("{package}.") };
    let declared =
        declaration.captures_iter(code).filter(|found| found.get(1).is_some() || found[2] == stem);
    BTreeSet::from_iter(declared.map(|found| format!("{prefix}{}", &found[2])))
        .into_iter()
        .collect()
}

fn dispatcher(_: &Setup, attempts: &[Attempt]) -> Result<Dispatcher> {
    let mut cases = String::new();
    for (number, attempt) in attempts.iter().enumerate() {
        let (name, expression) = (attempt.form.argument, attempt.expression());
        let input = if attempt.takes_str() {
            format!("String {name} = strictUtf8(input);")
        } else {
            format!("byte[] {name} = input;")
        };
        let body =
            if expression.starts_with('{') { expression } else { format!("return {expression};") };
        cases += &format!("case {number}: {{ {input} {body} }}\n");
    }
    Ok(Code::for_trials(Vec::new(), &format!("{{ switch (n) {{\n{cases}}} return null; }}")).into())
}
