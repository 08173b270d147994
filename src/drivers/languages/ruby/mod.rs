//! Ruby.

use super::interpreter;
use super::language::{Escape, Language};
use super::snippet::Snippet;
use super::templates::adapter_file;
use crate::drivers::description::{Description, STREAM_FLAGS, TYPE_FLAGS, Traits};
use crate::drivers::process::launch::Launch;
use crate::support::Result;

pub(super) static RUBY: Language = Language {
    traits: Traits {
        name: "ruby",
        programs: &["ruby"],
        flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--interpreter"]],
        can_reuse_results: true,
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("ruby/catalogue.toml")),
    endings: &["rb"],
    snippet: Snippet {
        template: adapter_file!("ruby/snippet.j2"),
        escape: Escape::Octal,
        special: "#",
        complete_import: str::to_owned,
    },
    guards: &["(data = DECODE; data if data && ENCODE == text)"],
    adapter: Some(adapter),
    ..Language::PLAIN
};

const SCRIPT: &str = adapter_file!("ruby/adapter.rb");

fn adapter(description: &Description) -> Result<Launch> {
    let program = &description.setup.program()[..];
    let words: &[&str] = match description.setup.is_standard() {
        true => &["env", "-u", "RUBYLIB", "-u", "RUBYOPT", program, "-e", SCRIPT],
        false => &[program, "-I.", "-Ilib", "-e", SCRIPT],
    };
    interpreter::launch(description, words, None)
}
