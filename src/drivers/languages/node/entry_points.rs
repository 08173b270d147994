//! The entry points of a published package whose names say nothing, or that a pattern stands for.

use std::path::Path;

use walkdir::WalkDir;

use super::modules::{manifest, targets};
use crate::drivers::languages::export::{pattern, suggests_codec};
use crate::support::files;

const MOST: usize = 40;

/// An exported name that holds an encoding, in an ES module or in what compilers make of one.
const EXPORTED_CODEC: &str =
    r"(?i)\bexports?\b(\s*\{[^}]*|[^\n(){]*)(base_?[0-9]{2}|hex|[az]85|ascii85|bech32)";

/// Those that export a name with an encoding in it, and those of a pattern whose own name suggests a codec.
pub(super) fn further_modules(name: &str, folder: &Path) -> Vec<String> {
    let (manifest, exported) = (manifest(folder), pattern(EXPORTED_CODEC));
    let has_codec =
        |file: &str| files::read_text(&folder.join(file)).is_ok_and(|it| exported.is_match(&it));
    let mut paths: Vec<String> = Vec::new();
    for (path, entry) in manifest["exports"].as_object().into_iter().flatten() {
        let Some(&target) = targets(entry).first().filter(|_| path.starts_with("./")) else {
            continue;
        };
        if let Some(ends) = target.split_once('*') {
            let matches = stars(folder, ends).filter(|star| {
                let last = star.rsplit('/').next().unwrap_or_default();
                (suggests_codec(last) || last == star) && has_codec(&target.replace('*', star))
            });
            paths.extend(matches.map(|star| path.replace('*', &star)));
        } else if is_code(target) && !suggests_codec(path) && has_codec(target) {
            paths.push(path.clone());
        }
    }
    paths.sort_by_key(|path| path.matches('/').count());
    paths.iter().take(MOST).map(|path| format!("{name}{}", &path[1..])).collect()
}

fn is_code(file: &str) -> bool {
    [".js", ".cjs", ".mjs"].iter().any(|ending| file.ends_with(ending))
}

/// What the star stands for in each file whose path has these ends.
fn stars(folder: &Path, (start, end): (&str, &str)) -> impl Iterator<Item = String> {
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| entry.file_name() != "node_modules").flatten().filter_map(
        move |entry| {
            let file = format!("./{}", entry.path().strip_prefix(folder).ok()?.to_str()?);
            Some(file.strip_prefix(start)?.strip_suffix(end).filter(|_| is_code(&file))?.to_owned())
        },
    )
}
