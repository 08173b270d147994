//! Perl.

use super::interpreter;
use super::language::Language;
use super::templates::adapter_file;
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::support::Result;

pub(super) static PERL: Language =
    Language { programs: &["perl"], adapter: Some(adapter), ..Language::PLAIN };

const SCRIPT: &str = adapter_file!("perl/adapter.pl");

fn adapter(description: &Description) -> Result<Launch> {
    Ok(interpreter::launch(description, &["perl", "-I.", "-Ilib", "-e", SCRIPT], None))
}
