//! PHP.

use super::interpreter;
use super::language::{Escape, Language};
use super::snippet::Snippet;
use super::templates::adapter_file;
use crate::drivers::description::{Description, STREAM_FLAGS, TYPE_FLAGS, Traits};
use crate::drivers::process::launch::Launch;
use crate::support::Result;

pub(super) static PHP: Language = Language {
    traits: Traits {
        name: "php",
        programs: &["php"],
        flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--interpreter"]],
        ..Traits::PLAIN
    },
    catalogue: Some(adapter_file!("php/catalogue.toml")),
    snippet: Snippet {
        template: adapter_file!("php/snippet.j2"),
        escape: Escape::Octal,
        special: "$",
        complete_import: str::to_owned,
    },
    guards: &["is_string($data = DECODE) && ENCODE === $text ? $data : false"],
    adapter: Some(adapter),
    ..Language::PLAIN
};

const SCRIPT: &str = adapter_file!("php/adapter.php");

fn adapter(description: &Description) -> Result<Launch> {
    let program = &description.setup.program()[..];
    interpreter::launch(
        description,
        &[program, "-d", "memory_limit=-1", "-r", SCRIPT.trim_start_matches("<?php")],
        None,
    )
}
