//! Discovery in a Go module.

use globset::GlobSet;

use super::go_exports;
use crate::drivers::description::{Code, Setup, TextAs};
use crate::drivers::languages::export::Listing;
use crate::drivers::languages::finder::{Dispatcher, Finder, Part, Strings, parse_listing};
use crate::drivers::languages::templates::adapter_file;
use crate::drivers::languages::trial::{self, Attempt, form, string_form};
use crate::spec::reference::Op;
use crate::support::Result;

pub(super) const FINDER: Finder = Finder {
    manifests: &["go.mod"],
    takes_sources_in: |folder| folder.ancestors().any(|it| it.join("go.mod").is_file()),
    strings: Strings::AnyBytes,
    is_dynamic: false,
    list,
    forms: &[
        form(Op::Encode, "data", TextAs::Bytes),
        form(Op::Encode, "string(data)", TextAs::Str),
        string_form("string(data)"),
        form(Op::Decode, "text", TextAs::Bytes),
        // A Go string holds any bytes.
        form(Op::Decode, "string(text)", TextAs::Str),
    ],
    dispatcher,
};

/// Packages under `internal` may each need an adapter of their own.
fn list(start: &Setup, _: &GlobSet) -> Result<Vec<Part>> {
    let Listing { exports, failures, .. } = parse_listing(go_exports(start)?.as_bytes())?;
    let reach = |import: &str| import.rfind("/internal").map(|at| import[..at].to_owned());
    let mut reaches: Vec<_> =
        exports.iter().map(|export| reach(&export.import)).chain([None]).collect();
    reaches.sort();
    reaches.dedup();
    let part = |own: Option<String>| {
        let exports =
            exports.iter().filter(|export| reach(&export.import) == own).cloned().collect();
        let failures = failures.iter().filter(|_| own.is_none()).cloned().collect();
        Part {
            start: start.clone(),
            name: None,
            version: start.installed.as_ref().map(|copy| copy.version.clone()),
            listing: Listing { exports, failures, ..Listing::default() },
        }
    };
    Ok(reaches.into_iter().map(part).collect())
}

fn dispatcher(_: &Setup, attempts: &[Attempt]) -> Result<Dispatcher> {
    let function = |attempt: &Attempt| {
        format!(
            "func(data, text []byte) (interface{{}}, error) {{ return codecValue({}) }},\n",
            attempt.expression()
        )
    };
    let mut import = trial::imports(attempts);
    let functions: String = attempts.iter().map(function).collect();
    import.push(format!(
        "var basediffTrials = []func(data, text []byte) (interface{{}}, error){{\n{functions}}}"
    ));
    import.push(adapter_file!("go/trial.go.j2").into());
    Ok(Code::for_trials(import, "basediffResult(basediffTrials[n](data, data))").into())
}
