//! Ruby.

use super::interpreter;
use super::language::Language;
use super::templates::adapter_file;
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::support::Result;

pub(super) static RUBY: Language =
    Language { programs: &["ruby"], adapter: Some(adapter), ..Language::PLAIN };

const SCRIPT: &str = adapter_file!("ruby/adapter.rb");

fn adapter(description: &Description) -> Result<Launch> {
    Ok(interpreter::launch(description, &["ruby", "-I.", "-e", SCRIPT], None))
}
