//! The strings and the names of options in a package's code and its `.d.ts` files.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use crate::drivers::languages::export::{SELECTOR, pattern, suggests_codec};
use crate::support::files;

/// No more text than this is searched. Files whose names suggest a codec come first, and then declarations.
const MOST_TEXT: usize = 1 << 20;
const DEEPEST: usize = 5;
const MOST_OPTIONS: usize = 12;

const STRING: &str = r#"["']([\w-]{2,24})["']"#;
/// A key that is declared, read from an object of options, or has a default.
const KEY: &str = r"\b(\w+)\?:|\b(?:opts?|options?|config|settings)\??\.(\w+)|\b(\w+) ?= ?(?:true|false|![01]) ?[,}]";
/// The options that may change a wire format.
const ABOUT_FORMAT: &str = r"(?i)url|pad|case|upper|lower|^(lc|uc)$|prefix|hex|loose|variant|alphabet|encoding|^(type|format|base)$";

pub(super) struct Vocabulary {
    pub(super) words: Vec<String>,
    pub(super) options: Vec<String>,
}

impl Vocabulary {
    pub(super) fn read(folder: &Path) -> Self {
        let text = source(folder);
        let found = |shape: &str, wanted: &str| {
            let (shape, wanted) = (pattern(shape), pattern(wanted));
            let all =
                shape.captures_iter(&text).filter_map(|it| it.iter().skip(1).flatten().next());
            let distinct: BTreeSet<&str> = all.map(|it| it.as_str()).collect();
            Vec::from_iter(distinct.into_iter().filter(|it| wanted.is_match(it)).map(String::from))
        };
        let mut options = found(KEY, ABOUT_FORMAT);
        let conversion = pattern("^(to|from)[A-Z]");
        options.retain(|key| !conversion.is_match(key));
        options.sort_by_key(String::len);
        options.truncate(MOST_OPTIONS);
        Self { words: found(STRING, SELECTOR), options }
    }
}

fn source(folder: &Path) -> String {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !["node_modules", "test", "tests"].contains(&&*name)
    };
    let walk = WalkDir::new(folder).min_depth(1).max_depth(DEEPEST).sort_by_file_name().into_iter();
    let is_code = |name: &str| ["js", "ts"].iter().any(|ending| name.ends_with(ending));
    let mut entries = Vec::from_iter(walk.filter_entry(is_own).flatten());
    // A link may lead to a file that the package must not see.
    entries.retain(|entry| entry.file_type().is_file());
    entries.retain(|entry| is_code(&entry.file_name().to_string_lossy()));
    entries.sort_by_cached_key(|entry| {
        let name = entry.file_name().to_string_lossy();
        (!suggests_codec(&name), !name.contains(".d."), entry.depth())
    });
    let mut text = String::new();
    for entry in entries {
        if text.len() < MOST_TEXT {
            text += &files::read_text(entry.path()).unwrap_or_default();
        }
    }
    text.truncate(text.floor_char_boundary(MOST_TEXT));
    text
}
