//! Words from the audited source. A comparison with a constant is what blind search and coverage both miss.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::PathBuf;

use walkdir::{DirEntry, WalkDir};

use super::literals;
use crate::drivers::description::Description;
use crate::drivers::languages;
use crate::engine::plan::filler;
use crate::spec::case::Case;
use crate::spec::reference::Format;

const MOST_WORDS: usize = 1_500;
const MOST_ENTRIES: usize = 5_000;
const MOST_FILES: usize = 200;
const LARGEST_FILE: u64 = 256 << 10;
const DEEPEST: usize = 6;
const OTHER_FOLDERS: &[&str] =
    &["target", "node_modules", "test", "tests", "testdata", "benches", "venv"];

pub(super) struct Dictionary {
    words: Vec<Vec<u8>>,
    pub(super) integers: BTreeSet<u64>,
}

impl Dictionary {
    /// Reads the description, the files that it names, and then `folders`, until it is full.
    pub(super) fn read(codec: &Description, folders: &[PathBuf]) -> Self {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || OTHER_FOLDERS.contains(&name.as_ref()))
        };
        let walk = |folder| {
            let entries = WalkDir::new(folder).max_depth(DEEPEST).sort_by_file_name().into_iter();
            let files = entries
                .filter_entry(is_wanted)
                .flatten()
                .take(MOST_ENTRIES)
                // A link may lead to a file that the codec must not see.
                .filter(|entry| entry.file_type().is_file())
                .map(DirEntry::into_path);
            let mut files: Vec<PathBuf> =
                files.filter(|path| languages::of(&codec.setup).is_source(path)).collect();
            files.sort_by_key(|path| path.components().count());
            files
        };
        // The calls of a discovered codec are the package's words, and may name any file.
        let named = if codec.discovered.is_some() { Vec::new() } else { codec.files() };
        let files = named.into_iter().chain(folders.iter().flat_map(walk));
        let files = files
            .filter(|path| path.metadata().is_ok_and(|it| it.len() <= LARGEST_FILE))
            .take(MOST_FILES);
        let sources =
            files.flat_map(fs::read).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let sources =
            Vec::from_iter(codec.call_flags().into_iter().map(|(_, code)| code).chain(sources));
        let mut seen = HashSet::new();
        let words = sources
            .iter()
            .flat_map(|source| literals::words(source))
            .filter(|word| seen.insert(word.clone()));
        let integers = sources.iter().flat_map(|source| literals::integers(source)).collect();
        Self { words: words.take(MOST_WORDS).collect(), integers }
    }

    /// Each word alone, and at the start, in the middle and at the end of valid data and of valid text.
    pub(super) fn cases(&self, format: Format) -> impl Iterator<Item = Case> {
        let (group_bytes, group_symbols) =
            (format.encoding.group_bytes(), format.encoding.group_symbols());
        let (data, text) = (filler(format, 200), format.on_one_line().encode(&filler(format, 200)));
        self.words.iter().flat_map(move |word| {
            let (mut as_data, as_text) =
                (placed(word, &data, group_bytes), placed(word, &text, group_symbols));
            // An encoder may look for the word in its own output.
            as_data.extend(as_text.iter().flat_map(|text| format.on_one_line().decode(text)));
            let decoded = as_data.iter().map(|data| Case::decode(format.encode(data)));
            let as_text = as_text.into_iter().map(Case::decode);
            let cases =
                as_data.iter().map(|data| Case::encode(&data[..])).chain(decoded).chain(as_text);
            // A stream is also split inside the word, where that stands first.
            let streams = [Case::encode(&word[..]), Case::decode(&word[..])]
                .map(|whole| [whole.clone(), whole.in_chunks_of(1)]);
            cases.chain(streams.into_iter().flatten()).collect::<Vec<_>>()
        })
    }

    /// The words, and their texts, as libFuzzer's `-dict` takes them.
    pub(super) fn for_libfuzzer(&self, format: Format) -> String {
        let texts = self.words.iter().map(|word| format.on_one_line().encode(word));
        let line = |word: Vec<u8>| {
            let escaped: String =
                word.iter().take(64).map(|byte| format!("\\x{byte:02x}")).collect();
            format!("\"{escaped}\"\n")
        };
        self.words.iter().cloned().chain(texts).chain([b"==".to_vec()]).map(line).collect()
    }
}

/// `word` at each place in a group, with and without what fills the group, and with more input on either side.
fn placed(word: &[u8], filler: &[u8], group: usize) -> Vec<Vec<u8>> {
    let long = 48_usize.next_multiple_of(group);
    let around = |before: usize| {
        let filling = (group - (before + word.len()) % group) % group;
        [
            (before, 0),
            (before, filling),
            (before, filling + long),
            (before + long, 0),
            (before + long, filling + long),
        ]
    };
    let mut sides: Vec<(usize, usize)> = (0..=group).flat_map(around).collect();
    sides.sort_unstable();
    sides.dedup();
    sides
        .into_iter()
        .map(|(before, after)| [&filler[..before], word, &filler[..after]].concat())
        .collect()
}
