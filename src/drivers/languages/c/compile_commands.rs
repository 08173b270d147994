//! The flags with which a project compiles a file, as its `compile_commands.json` has them.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::support::{Result, error, files};

const FILE: &str = "compile_commands.json";

/// The flags that are kept say what the code means. Others could load a plugin, write a file or hide a fault.
const WITH_PATH: &[&str] = &["-isystem", "-iquote", "-idirafter", "-include", "-I"];
const WITH_MACRO: &[&str] = &["-D", "-U"];
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "-std=c++2", "-std=gnu++2", "-std=c2", "-std=gnu2", "-pthread",
    "-fsigned-char", "-funsigned-char", "-fwrapv", "-fno-strict-aliasing", "-fms-extensions", "-fcommon",
    "-march=", "-msse", "-mssse3", "-mavx", "-mbmi", "-mpopcnt",
];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    #[serde(default)]
    command: String,
}

/// A flag, and the path that goes with it, if it takes one.
pub(super) type Flag = (String, Option<PathBuf>);

/// Those of `file`, or else of the nearest file that is listed, as a header is not. All paths are real ones.
pub(super) fn flags_of(file: &Path, root: &Path) -> Result<Vec<Flag>> {
    let Some(list) = find(file, root) else { return Ok(Vec::new()) };
    let entries: Vec<Entry> = serde_json::from_str(&files::read_text(&list)?)
        .map_err(|cause| error!("{}: {cause}", list.display()))?;
    let nearness = |entry: &&Entry| {
        let listed = entry.directory.join(&entry.file).canonicalize().unwrap_or_default();
        let shared = listed.iter().zip(file).take_while(|(a, b)| a == b).count();
        (listed == file, listed.file_stem() == file.file_stem(), shared)
    };
    // A list from another machine has no file that is here.
    let nearest = entries.iter().rev().max_by_key(nearness).filter(|it| nearness(it).2 > 0);
    Ok(nearest.map(Entry::flags).unwrap_or_default())
}

/// It lies in a folder around the file, or in a build folder in one of those.
fn find(file: &Path, root: &Path) -> Option<PathBuf> {
    file.ancestors().skip(1).take_while(|it| it.starts_with(root)).find_map(|folder| {
        let inner = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut places = Vec::from_iter(inner.map(|entry| entry.path().join(FILE)));
        places.sort();
        places.insert(0, folder.join(FILE));
        places.into_iter().find(|it| it.is_file())
    })
}

impl Entry {
    fn flags(&self) -> Vec<Flag> {
        let typed = shlex::split(&self.command).unwrap_or_default();
        let mut words = self.arguments.iter().chain(&typed);
        let mut flags = Vec::new();
        while let Some(word) = words.next() {
            let Some(flag) = WITH_PATH.iter().chain(WITH_MACRO).find(|it| word.starts_with(*it))
            else {
                if OTHERS.iter().any(|it| word.starts_with(it)) {
                    flags.push((word.clone(), None));
                }
                continue;
            };
            let attached = &word[flag.len()..];
            let value = if attached.is_empty() {
                words.next().map_or("", String::as_str)
            } else {
                attached
            };
            if WITH_MACRO.contains(flag) {
                // The C library's own checks would end the process before the sanitizer names the place.
                if !value.starts_with("_FORTIFY_SOURCE") {
                    flags.push((format!("{flag}{value}"), None));
                }
            } else if let Ok(path) = self.directory.join(value).canonicalize() {
                flags.push((flag.to_string(), Some(path)));
            } else if *flag == "-include" && !value.starts_with('-') {
                flags.extend([(flag.to_string(), None), (value.into(), None)]);
            }
        }
        flags
    }
}

#[test]
fn only_flags_that_say_what_the_code_means_are_kept() {
    let command = "cc -O2 -o a.o -fplugin=x.so -I . -Imissing -D 'A=b c' -D_FORTIFY_SOURCE=2 -std=c89 -mavx2 @more -c a.c";
    let entry = Entry {
        directory: "/".into(),
        file: "a.c".into(),
        arguments: Vec::new(),
        command: command.into(),
    };
    let kept = [("-I".into(), Some("/".into())), ("-DA=b c".into(), None), ("-mavx2".into(), None)];
    assert_eq!(entry.flags(), kept);
}
