//! Reading users' files as they were saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Result, error};

/// The largest file that is read. Real vector files are a few hundred kilobytes at most.
const SIZE_LIMIT: u64 = 64 << 20;

/// Reads a file whole, or refuses at once if it is past the size limit.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |cause: io::Error| error!("cannot read {}: {cause}", path.display());
    let too_large = || error!("{} is larger than the limit of 64 MiB", path.display());
    let file = File::open(path).map_err(failed)?;
    if file.metadata().map_err(failed)?.len() > SIZE_LIMIT {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > SIZE_LIMIT { Err(too_large()) } else { Ok(bytes) }
}

/// Refuses content that [`read`] would not take back.
pub(crate) fn check_size(path: &Path, content: &str) -> Result<()> {
    if content.len() as u64 > SIZE_LIMIT {
        return Err(error!(
            "{} would be larger than the limit of 64 MiB, and was left as it is; use several files",
            path.display()
        ));
    }
    Ok(())
}

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes stay as they are.
pub(crate) fn without_bom(name: &str, bytes: Vec<u8>) -> Result<Vec<u8>> {
    let utf16 = |units: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = units.as_chunks();
        let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
        let text = text.ok().filter(|_| odd.is_empty());
        text.map(String::into_bytes)
            .ok_or_else(|| error!("{name}: broken UTF-16; save it as UTF-8"))
    };
    match bytes.as_slice() {
        [0xef, 0xbb, 0xbf, rest @ ..] => Ok(rest.to_vec()),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0, 1..=255, 0, 1..=255, ..] | [1..=255, 0, 1..=255, 0, ..] => Err(error!(
            "{name}: this looks like UTF-16 without a byte-order mark; save it as UTF-8"
        )),
        _ => Ok(bytes),
    }
}

pub(crate) fn utf8(name: &str, bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|cause| {
        let line = line_at(cause.as_bytes(), cause.utf8_error().valid_up_to());
        error!("{name}:{line}: this is not UTF-8; save the file as UTF-8")
    })
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    utf8(&name, without_bom(&name, read(path)?)?)
}

/// The number, from 1, of the line that holds `offset`.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Parses TOML, with file and line in the error.
pub(crate) fn parse_toml<T: serde::de::DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        let line = line_at(text.as_bytes(), cause.span().map_or(0, |span| span.start));
        error!("{name}:{line}: {}", cause.message())
    })
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
