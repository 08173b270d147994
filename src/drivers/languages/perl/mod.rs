//! Perl.

use super::interpreter;
use super::language::{Escape, Language};
use super::snippet::Snippet;
use super::templates::adapter_file;
use crate::drivers::description::{Description, STREAM_FLAGS, TYPE_FLAGS, Traits};
use crate::drivers::process::launch::Launch;
use crate::support::Result;

pub(super) static PERL: Language = Language {
    traits: Traits {
        name: "perl",
        programs: &["perl"],
        flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--interpreter"]],
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("perl/catalogue.toml")),
    snippet: Snippet {
        template: adapter_file!("perl/snippet.j2"),
        escape: Escape::Octal,
        special: "$@",
        complete_import: str::to_owned,
    },
    guards: &["do { my $data = DECODE; defined($data) && ENCODE eq $text ? $data : undef }"],
    adapter: Some(adapter),
    ..Language::PLAIN
};

const SCRIPT: &str = adapter_file!("perl/adapter.pl");

fn adapter(description: &Description) -> Result<Launch> {
    let program = &description.setup.program()[..];
    let words: &[&str] = match description.setup.is_standard() {
        true => {
            &["env", "-u", "PERL5LIB", "-u", "PERLLIB", "-u", "PERL5OPT", program, "-e", SCRIPT]
        }
        false => &[program, "-I.", "-Ilib", "-e", SCRIPT],
    };
    interpreter::launch(description, words, None)
}
