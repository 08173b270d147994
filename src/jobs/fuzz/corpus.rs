//! A corpus is a plain libFuzzer folder. Each file is one input, which is both data and text.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::spec::case::Case;
use crate::spec::reference::{Format, Op};
use crate::support;
use crate::support::{Result, content_id, error, show};

/// The longest input that is explored. The plan has the longer ones.
pub(super) const LONGEST_INPUT: usize = 4_096;

/// The plain calls that an input stands for.
pub(super) fn cases(format: Format, input: &[u8]) -> [Case; 3] {
    let data = format.covered_start(Op::Encode, input);
    [Case::encode(data), Case::decode(format.encode(data)), Case::decode(input)]
}

/// The files of a folder and of its subfolders, as libFuzzer reads them.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            // Another run may have removed it.
            Err(cause) if cause.io_error().is_some_and(|it| it.kind() != ErrorKind::NotFound) => {
                return Err(error!("cannot read {}: {cause}", folder.display()));
            }
            _ => {}
        }
    }
    Ok(files)
}

fn is_too_long(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.len() > LONGEST_INPUT as u64)
}

/// The inputs of a folder that are short enough.
pub(super) fn read(folder: &Path) -> Result<Vec<Vec<u8>>> {
    files(folder)?
        .iter()
        .filter(|file| !is_too_long(file))
        .map(|file| support::files::read(file))
        .collect()
}

/// Says what `read` leaves out, if anything.
pub(super) fn left_out(folder: &Path) -> Result<Option<String>> {
    let count = files(folder)?.iter().filter(|file| is_too_long(file)).count();
    Ok((count > 0).then(|| {
        format!(
            "The search left out {} of the corpus: an input has at most {} bytes.",
            show::counted(count, "file"),
            show::count(LONGEST_INPUT)
        )
    }))
}

/// Files are named after their content, so copying one corpus into another merges them.
pub(super) fn add(folder: &Path, inputs: &[Vec<u8>]) -> Result<()> {
    let write = || {
        fs::create_dir_all(folder)?;
        inputs.iter().try_for_each(|input| fs::write(folder.join(content_id(&[input])), input))
    };
    write().map_err(|cause| error!("cannot write to {}: {cause}", folder.display()))
}
