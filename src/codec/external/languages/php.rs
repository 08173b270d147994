//! PHP.

use super::interpreter;
use super::language::Language;
use super::templates::adapter_file;
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::support::Result;

pub(super) static PHP: Language =
    Language { programs: &["php"], adapter: Some(adapter), ..Language::PLAIN };

const SCRIPT: &str = adapter_file!("php/adapter.php");

fn adapter(description: &Description) -> Result<Launch> {
    Ok(interpreter::launch(
        description,
        &["php", "-d", "memory_limit=-1", "-r", SCRIPT.trim_start_matches("<?php")],
        None,
    ))
}
