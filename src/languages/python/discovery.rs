//! Discovery in a Python package.

use serde_json::json;

use crate::description::{Description, TextAs};
use crate::languages::export::CODEC;
use crate::languages::finder::{Finder, Part, Strings, parse_listing};
use crate::languages::templates::adapter_file;
use crate::languages::trial::{self, Attempt, Trial, form};
use crate::reference::Op;
use crate::support::Result;

pub(super) const FINDER: Finder = Finder {
    manifests: &["pyproject.toml", "setup.py", "setup.cfg"],
    needs_manifest: false,
    strings: Strings::Distinct,
    list,
    forms: &[
        form(Op::Encode, "data", TextAs::Bytes),
        form(Op::Encode, "data.decode(\"latin-1\")", TextAs::Str),
        form(Op::Decode, "text", TextAs::Bytes),
        form(Op::Decode, "text", TextAs::Str),
    ],
    dispatcher,
};

fn list(start: &Description) -> Result<Vec<Part>> {
    let request = json!([start.package_parts().map(|(name, _)| name), CODEC]);
    let (answer, version) =
        Trial::ask(start, adapter_file!("python/exports.py"), "list_exports(data)", request)?;
    Ok(vec![(start.at_version(&version), parse_listing(&answer)?)])
}

fn dispatcher(start: &Description, attempts: &[Attempt]) -> Result<Description> {
    let function = |attempt: &Attempt| {
        let text = if attempt.takes_str() { "data.decode()" } else { "data" };
        format!("lambda data: (lambda text: {})({text}),\n", attempt.expression())
    };
    let mut import = trial::imports(attempts);
    import.push(format!(
        "basediff_trials = [\n{}]",
        attempts.iter().map(function).collect::<String>()
    ));
    let encode = "basediff_trials[data[0] * 256 + data[1]](data[2:])";
    Ok(Description { import, encode: Some(encode.into()), ..start.clone() })
}
