//! Fills a description into the templates of `adapters/`.

use std::path::Path;

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, context};
use serde::Serialize;
use serde_json::Value;

use crate::drivers::description::Description;
use crate::support::{Result, error, files};

/// The text of a file under `adapters/`.
macro_rules! adapter_file {
    ($($name:literal),+) => { include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/adapters/", $($name),+)) };
}
pub(crate) use adapter_file;

/// Templates under `adapters/`, named without their `.j2`.
macro_rules! template_files {
    ($($name:literal),+ $(,)?) => { &[$(($name, super::templates::adapter_file!($name, ".j2"))),+] };
}
pub(crate) use template_files;

/// The templates of one language.
pub(crate) struct Templates {
    pub(crate) files: &'static [(&'static str, &'static str)],
    /// Puts back the keyword and punctuation that people leave out of an `--import`.
    pub(crate) complete_import: fn(&str) -> String,
}

/// Ends a statement that is not ended.
pub(crate) fn with_semicolon(code: &str) -> String {
    if code.ends_with([';', '}']) { code.into() } else { format!("{code};") }
}

pub(crate) fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_syntax(
        minijinja::syntax::SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build()?,
    );
    Ok(environment)
}

impl Templates {
    /// Fills in the short template of an exported test if its calls are all plain, and otherwise the full one.
    pub(crate) fn render_test(
        &self,
        name: &str,
        description: &Description,
        test: Value,
    ) -> Result<String> {
        if test["is_plain"] == true {
            return self.render(&name.replace("/test", "/plain_test"), description, test);
        }
        self.render(name, description, test)
    }

    /// Fills in a template. `test` is what an exported test needs beside the description.
    pub(crate) fn render(
        &self,
        name: &str,
        description: &Description,
        test: impl Serialize,
    ) -> Result<String> {
        let imports: Vec<String> = description
            .code
            .imports
            .iter()
            .map(|code| (self.complete_import)(code.trim()))
            .collect();
        let render = || {
            let mut environment = environment()?;
            for (name, text) in self.files {
                environment.add_template(name, text)?;
            }
            let calls = description.expressions();
            // The words that stand before a dot, as the name of a package does.
            let code = imports
                .iter()
                .chain(calls.iter().map(|call| &call.code))
                .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)));
            let packages: Vec<String> =
                code.filter_map(|path| Some(path.split_once('.')?.0.to_owned())).collect();
            environment.get_template(name)?.render(context! {
                imports => imports.join("\n"),
                calls => Serde(&calls),
                packages => packages,
                takes_str => description.takes_str(),
                has_threads => description.code.promises.threads.is_some(),
                is_for_strings => description.terms.is_for_strings(),
                rejects => description.code.rejects.clone(),
                test => Serde(&test),
            })
        };
        render()
            .map_err(|cause: minijinja::Error| error!("the template {name} is broken: {cause:#}"))
    }
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The folder in which an exported test will stand.
pub(crate) fn test_folder(out: Option<&Path>) -> &Path {
    out.map_or(Path::new("."), files::folder_of)
}

/// For a codec that was found in a folder, the relative path from its exported test to that folder.
pub(crate) fn way_to_project(description: &Description, out: Option<&Path>) -> Option<String> {
    description.discovered.as_ref().filter(|_| description.setup.package.is_none())?;
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let way = pathdiff::diff_paths(real(description.setup.folder())?, real(test_folder(out))?)?;
    way.to_str().map(String::from)
}
