//! Calls of what a Go package does not export. A file that only the build sees exports it under another name.

use std::collections::BTreeSet;

use regex_lite::{Captures, Regex};

use super::complete_import;
use crate::drivers::description::Description;
use crate::drivers::languages::export::pattern;

const PREFIX: &str = "Basediff_";

/// An imported package of which the expressions name something in lower case.
pub(super) struct Unexported {
    pub(super) path: String,
    alias: String,
    names: BTreeSet<String>,
}

/// Strings come first, so that nothing in one counts.
fn uses_of(alias: &str) -> Regex {
    pattern(&format!(r#""(?:\\.|[^"\\])*"|(^|[^\w.]){alias}\.(\w+)"#))
}

fn is_unexported(name: &str) -> bool {
    !name.starts_with(char::is_uppercase)
}

pub(super) fn used_by(description: &Description) -> Vec<Unexported> {
    let imports =
        Vec::from_iter(description.code.imports.iter().map(|it| complete_import(it.trim())))
            .join("\n");
    let code = description.code.calls.values().fold(imports.clone(), |all, call| all + "\n" + call);
    let mut packages = Vec::new();
    for import in pattern(r#"(?m)^import +(\w+ +)?"([^"]*?(\w+))""#).captures_iter(&imports) {
        let alias = import.get(1).map_or(&import[3], |it| it.as_str().trim());
        let uses = uses_of(alias);
        let named = uses.captures_iter(&code).filter_map(|it| Some(it.get(2)?.as_str().to_owned()));
        let names = BTreeSet::from_iter(named.filter(|it| is_unexported(it)));
        if !names.is_empty() {
            packages.push(Unexported { path: import[2].into(), alias: alias.into(), names });
        }
    }
    packages
}

impl Unexported {
    /// The file to add to the package, which is called `package`.
    pub(super) fn source(&self, package: &str) -> String {
        let exports = String::from_iter(
            self.names.iter().map(|name| format!("var {PREFIX}{name} = {name}\n")),
        );
        format!("package {package}\n\n{exports}")
    }

    /// Has the description use the names of that file.
    pub(super) fn rename_in(&self, description: &mut Description) {
        let prefix = |name: &str| if is_unexported(name) { PREFIX } else { "" };
        self.respell(description, |name| format!("{}.{}{name}", self.alias, prefix(name)));
    }

    /// Makes the description one that stands in the package itself, as its exported test does.
    pub(super) fn move_into(&self, description: &mut Description) {
        self.respell(description, str::to_owned);
        let quoted = format!("\"{}\"", self.path);
        for import in &mut description.code.imports {
            let whole = complete_import(import.trim());
            *import =
                Vec::from_iter(whole.lines().filter(|line| !line.ends_with(&quoted))).join("\n");
        }
        description.code.imports.retain(|it| !it.is_empty());
    }

    fn respell(&self, description: &mut Description, spelling: impl Fn(&str) -> String) {
        let respelt = |found: &Captures| match found.get(2) {
            Some(name) => format!("{}{}", &found[1], spelling(name.as_str())),
            None => found[0].to_owned(),
        };
        let code = &mut description.code;
        let statements = code.imports.iter_mut().filter(|it| it.contains(' '));
        for text in statements.chain(code.calls.values_mut()) {
            *text = uses_of(&self.alias).replace_all(text, respelt).into_owned();
        }
    }
}
