//! A corpus is a plain libFuzzer folder. Each file is one input, which is both data and text.

use std::fs;
use std::path::{Path, PathBuf};

use crate::codec::Case;
use crate::reference::Format;
use crate::support::{Result, content_id, error};

/// The longest input that is explored. The plan has the longer ones.
pub(super) const LONGEST_INPUT: usize = 4_096;

/// The plain calls that an input stands for.
pub(super) fn cases(format: Format, input: &[u8]) -> [Case; 3] {
    [Case::encode(input), Case::decode(format.encode(input)), Case::decode(input)]
}

/// The files of a folder that are short enough to be inputs.
pub(super) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)
        .map_err(|cause| error!("cannot read {}: {cause}", folder.display()))?;
    let is_input = |path: &PathBuf| {
        path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LONGEST_INPUT as u64)
    };
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(is_input).collect();
    files.sort();
    Ok(files)
}

pub(super) fn read(folder: &Path) -> Result<Vec<Vec<u8>>> {
    Ok(files(folder)?.iter().flat_map(fs::read).collect())
}

/// Files are named after their content, so copying one corpus into another merges them.
pub(super) fn add<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a [u8]>) -> Result<()> {
    let write = || {
        fs::create_dir_all(folder)?;
        inputs.into_iter().try_for_each(|input| fs::write(folder.join(content_id(&[input])), input))
    };
    write().map_err(|cause| error!("cannot write to {}: {cause}", folder.display()))
}
