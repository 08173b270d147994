//! Ruby.

use super::interpreter;
use super::language::{Escape, Language, STREAM_FLAGS, TYPE_FLAGS};
use super::snippet::Snippet;
use super::templates::adapter_file;
use crate::drivers::description::Description;
use crate::drivers::process::launch::Launch;
use crate::support::Result;

pub(super) static RUBY: Language = Language {
    name: "ruby",
    catalogue: Some(adapter_file!("ruby/catalogue.toml")),

    programs: &["ruby"],
    flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--interpreter"]],
    can_reuse_results: true,
    endings: &["rb"],
    snippet: Snippet {
        template: adapter_file!("ruby/snippet.j2"),
        escape: Escape::Octal,
        complete_import: str::to_owned,
    },
    guards: &["(data = DECODE; data if data && ENCODE == text)"],
    adapter: Some(adapter),
    ..Language::PLAIN
};

const SCRIPT: &str = adapter_file!("ruby/adapter.rb");

fn adapter(description: &Description) -> Result<Launch> {
    let program = &description.program()[..];
    let words: &[&str] = match description.is_standard {
        true => &["env", "-u", "RUBYLIB", "-u", "RUBYOPT", program, "-e", SCRIPT],
        false => &[program, "-I.", "-Ilib", "-e", SCRIPT],
    };
    interpreter::launch(description, words, None)
}
