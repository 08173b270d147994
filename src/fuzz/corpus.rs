//! A corpus is a plain libFuzzer folder. Each file is one input, which is both data and text.

use std::fs;
use std::path::{Path, PathBuf};

use crate::codec::Case;
use crate::reference::{Format, Op};
use crate::support::{Result, content_id, error, show};

/// The longest input that is explored. The plan has the longer ones.
pub(super) const LONGEST_INPUT: usize = 4_096;

/// The plain calls that an input stands for.
pub(super) fn cases(format: Format, input: &[u8]) -> [Case; 3] {
    let data = format.covered_start(Op::Encode, input);
    [Case::encode(data), Case::decode(format.encode(data)), Case::decode(input)]
}

pub(super) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)
        .map_err(|cause| error!("cannot read {}: {cause}", folder.display()))?;
    let mut files: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

fn is_too_long(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.len() > LONGEST_INPUT as u64)
}

/// The inputs of a folder that are short enough.
pub(super) fn read(folder: &Path) -> Result<Vec<Vec<u8>>> {
    Ok(files(folder)?.iter().filter(|file| !is_too_long(file)).flat_map(fs::read).collect())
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
pub(super) fn add<'a>(folder: &Path, inputs: impl IntoIterator<Item = &'a [u8]>) -> Result<()> {
    let write = || {
        fs::create_dir_all(folder)?;
        inputs.into_iter().try_for_each(|input| fs::write(folder.join(content_id(&[input])), input))
    };
    write().map_err(|cause| error!("cannot write to {}: {cause}", folder.display()))
}
