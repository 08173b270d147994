//! Where an application names a package.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::drivers::languages::tree::InstalledPackage;
use crate::support::{files, show};

pub(crate) struct Place {
    pub(crate) file: PathBuf,
    pub(crate) line: usize,
}

impl Place {
    /// The first line with its name, or else with that of the nearest package that brings it in.
    pub(super) fn of(package: &InstalledPackage) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let place = |file: &PathBuf, line| Self {
            file: file.strip_prefix(&here).unwrap_or(file).into(),
            line,
        };
        for name in package.via.iter().rev() {
            for file in &package.listed_in {
                if let Some(line) = line_naming(file, name) {
                    return place(file, line);
                }
            }
        }
        place(package.listed_in.first().unwrap_or(&package.copy().project), 1)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", show::line(&self.file.to_string_lossy()), self.line)
    }
}

/// The number of the first line that has `name` as a word.
pub(crate) fn line_naming(file: &Path, name: &str) -> Option<usize> {
    Some(files::read_text(file).ok()?.lines().position(|line| names(line, name))? + 1)
}

/// Whether `name` is a word of the line, with or without a version after it.
fn names(line: &str, name: &str) -> bool {
    let normal = |text: &str| text.to_lowercase().replace(['_', '.'], "-");
    let is_it = |word: &str| {
        let word = word.rsplit("node_modules/").next().unwrap_or(word).trim_start_matches('/');
        let word = word
            .rsplit_once('@')
            .map_or(word, |(before, _)| if before.is_empty() { word } else { before });
        word.len() == name.len() && normal(word) == normal(name)
    };
    !line.trim_start().starts_with('#')
        && line.split(|c: char| !c.is_alphanumeric() && !"@/._-".contains(c)).any(is_it)
}

#[test]
fn a_name_is_found_only_as_a_whole_word() {
    for line in [
        "\"node_modules/a/node_modules/py-hex\": {",
        "  /py-hex@1.0.0:",
        "Py_Hex==1",
        "name = \"py-hex\"",
    ] {
        assert!(names(line, "py-hex"), "{line}");
    }
    for line in ["\"node_modules/@a/py-hex\": {", "py-hexa==1", "# py-hex"] {
        assert!(!names(line, "py-hex"), "{line}");
    }
    assert!(names("'@a/b@1.0.0':", "@a/b") && names("\"@a/b\": \"1\"", "@a/b"));
}
