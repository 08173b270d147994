//! The files of `adapters/`, embedded, and the way a description is filled into them.

use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, context};
use serde::Serialize;

use crate::codec::external::{Description, Lang};
use crate::support::{Result, error};

pub(super) const PYTHON: &str = include_str!("../../../../adapters/python/adapter.py");
pub(super) const NODE: &str = include_str!("../../../../adapters/node/adapter.js");
pub(super) const RUBY: &str = include_str!("../../../../adapters/ruby/adapter.rb");
pub(super) const PERL: &str = include_str!("../../../../adapters/perl/adapter.pl");
pub(super) const PHP: &str = include_str!("../../../../adapters/php/adapter.php");
pub(super) const GO_MAIN: &str = include_str!("../../../../adapters/go/main.go");

macro_rules! embed {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../../../adapters/", $name, ".j2")))),+] };
}

const TEMPLATES: &[(&str, &str)] = embed![
    "c/adapter.c",
    "go/calls.go",
    "go/codec.go",
    "go/test.go",
    "java/BasediffAdapter.java",
    "java/calls.java",
    "java/test.java",
    "node/test.js",
    "python/test.py",
    "rust/calls.rs",
    "rust/main.rs",
    "rust/test.rs",
];

/// The part of an adapter script that exported tests share with it, so that both judge alike.
fn shared(script: &str) -> &str {
    let from_start = script.split_once("shared with exported tests\n").map_or("", |(_, rest)| rest);
    let end = from_start.find("end of the shared part").unwrap_or(0);
    from_start[..end].trim_end_matches(['#', '/', ' ']).trim()
}

/// The user's imports, with the keyword and punctuation that people leave out put back.
fn imports(description: &Description) -> String {
    let complete = |code: &String| {
        let (code, is_one_word) = (code.trim(), !code.trim().contains(char::is_whitespace));
        match description.lang {
            Some(Lang::Go) if is_one_word && !code.starts_with("import") => {
                format!("import \"{}\"", code.trim_matches('"'))
            }
            Some(Lang::Go)
                if code.ends_with('"')
                    && code.split(' ').count() == 2
                    && !code.starts_with("import") =>
            {
                format!("import {code}")
            }
            Some(Lang::Java) if is_one_word => format!("import {};", code.trim_end_matches(';')),
            Some(Lang::Java | Lang::Rust) if !code.ends_with([';', '}']) => format!("{code};"),
            _ => code.to_owned(),
        }
    };
    description.import.iter().map(complete).collect::<Vec<_>>().join("\n")
}

/// Fills in a template. `more` reaches it as `test`.
pub(crate) fn render(
    name: &str,
    description: &Description,
    more: impl Serialize,
) -> Result<String> {
    let render = || {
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
        for (name, text) in TEMPLATES {
            environment.add_template(name, text)?;
        }
        let code =
            |expression: &Option<String>| expression.as_deref().map(|code| code.trim().to_owned());
        environment.get_template(name)?.render(context! {
            imports => imports(description),
            encode => code(&description.encode),
            decode => code(&description.decode),
            encode_chunks => code(&description.encode_chunks),
            decode_chunks => code(&description.decode_chunks),
            takes_str => description.takes_str(),
            rejects => description.rejects.clone(),
            shared => shared(if name.starts_with("python") { PYTHON } else { NODE }),
            test => Serde(&more),
        })
    };
    render().map_err(|cause: minijinja::Error| error!("the template {name} is broken: {cause:#}"))
}
