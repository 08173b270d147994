//! What in installed code suggests a codec: its name or keywords, an alphabet, or the name of a function.
//!
//! Nothing of it is run for this.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex_lite::Regex;
use walkdir::WalkDir;

use super::name::{binds_alone, names_a_codec, names_an_encoding};
use crate::drivers::description::Setup;
use crate::drivers::languages;
use crate::drivers::languages::definitions::typed_functions;
use crate::drivers::languages::export::pattern;
use crate::drivers::languages::tree::{InstalledPackage, is_for_development};
use crate::spec::reference::{Encoding, Format};
use crate::support::files;

/// In a name, also the words for a direction and for many encodings count.
const IN_NAME: &str = r"(?i)encod|decod|codec|base[-_]?(16|3[26]|45|58|6[24]|85)|(^|[^a-z])bs?(16|32|45|58|64|85)|hex|[az]85|ascii85|bech32|crockford|atob|btoa|rfc[-_]?4648|multibase|(^|/)bases?(-?[xn])?$";
const IN_KEYWORDS: &str = r"(?i)\b(z?base[-_ ]?(16|32|45|58|64|85)|hex\b|hexadecimal|z85|ascii85|bech32|rfc[-_ ]?4648|multibase)";

/// One of these is in each name that holds an encoding.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "base16", "base32", "base45", "base58", "base64", "base85", "base_32", "base_58", "base_64",
    "b16", "b32", "b45", "b58", "b64", "b85", "a85", "z85", "ascii85", "bech32", "hex", "atob", "btoa",
];
/// What stands before a name that is being defined or exported.
const DEFINITION: &str = r"(\b(function|def|fn|func|class|static|export (const|let|var)|as)\s+|\bexports\.|\bexports, ?.|prototype\.|\) )$";
/// An object or a module that is exported under the name of an encoding, as `base64url` is.
const HOLDER: &str =
    r"(?i)^(z?base_?(16|32|45|58|64|85)|b(32|58|64)|bech32m?|ascii85|z85)_?(url|check)?$";
/// No more of an alphabet is looked for, as source code spells the later symbols with escapes.
const LONGEST_ALPHABET: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Such code mostly uses a codec of its own, and need not export it.
    Alphabet,
    Function,
    Name,
}

/// The strongest that there is. A package with no code, such as one of types, has none.
pub(crate) fn of(package: &InstalledPackage) -> Option<Evidence> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(IN_NAME));
    static KEYWORDS: LazyLock<Regex> = LazyLock::new(|| pattern(IN_KEYWORDS));
    if let Some(file) = &package.start.file {
        return of_single_file(&package.start.path(file));
    }
    let files = code_of(&package.start);
    let name = &package.copy().name;
    // The folders above a file say nothing of it.
    let own_part =
        if name.starts_with("./") { name.rsplit('/').next().unwrap_or(name) } else { name };
    if !files.is_empty() && (NAME.is_match(own_part) || KEYWORDS.is_match(&package.about)) {
        return Some(Evidence::Name);
    }
    let mut best = None;
    for file in &files {
        best = best.max(in_file(file));
        if best == Some(Evidence::Function) {
            break;
        }
    }
    best
}

/// The same for a file in C, C++ or Java, or a jar. The digits of hex are in too many of those to count.
pub(super) fn of_single_file(file: &Path) -> Option<Evidence> {
    static CLASS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)base_?(16|32|45|58|64|85)\w*\.class|/hex(en|de)?(coder|codec)?\.class")
    });
    let Ok(code) = files::read(file) else { return Some(Evidence::Alphabet) };
    let text = String::from_utf8_lossy(&code);
    if file.extension().is_some_and(|it| it == "jar") {
        // An archive has the names of its files as they are.
        let mut names = text
            .match_indices(".class")
            .map(|(at, _)| &text[text.ceil_char_boundary(at.saturating_sub(40))..at + 6]);
        return names.any(|it| CLASS.is_match(it)).then_some(Evidence::Name);
    }
    let has_alphabet = |&encoding: &Encoding| {
        let symbols = Format::new(encoding).symbols();
        // The last two symbols of base64 are often apart from the rest.
        symbols.len() > 16
            && memchr::memmem::find(&code, &symbols[..symbols.len().min(62)]).is_some()
    };
    let is_named = names_an_encoding(&file.file_stem().unwrap_or_default().to_string_lossy());
    let lower = text.to_ascii_lowercase();
    let may_define = is_named || WORDS.iter().any(|word| lower.contains(word));
    let functions = if may_define { typed_functions(&code) } else { BTreeSet::new() };
    if is_named && !functions.is_empty() {
        Some(Evidence::Name)
    } else if functions.iter().any(|name| names_a_codec(name)) {
        Some(Evidence::Function)
    } else {
        Encoding::ALL.iter().any(has_alphabet).then_some(Evidence::Alphabet)
    }
}

/// The files of an installed package whose content suggests a codec.
pub(super) fn telling_files(start: &Setup) -> Vec<PathBuf> {
    code_of(start).into_iter().filter(|file| in_file(file).is_some()).collect()
}

/// Its code, without its tests and the packages inside it. No link is followed.
fn code_of(start: &Setup) -> Vec<PathBuf> {
    let language = languages::of(start);
    let mut code = Vec::new();
    for source in start.installed.iter().flat_map(|copy| &copy.sources) {
        let walk = WalkDir::new(source).sort_by_file_name().into_iter();
        let is_its_own = |it: &walkdir::DirEntry| {
            it.depth() == 0
                || !["node_modules", "target"].iter().any(|name| it.file_name() == *name)
        };
        for entry in walk.filter_entry(is_its_own).flatten().filter(|it| it.file_type().is_file()) {
            let name = entry.file_name().to_string_lossy();
            let is_code = (language.is_source(entry.path()) && !name.ends_with(".d.ts"))
                || name.ends_with(".so");
            if is_code
                && !is_for_development(entry.path().strip_prefix(source).unwrap_or(Path::new("")))
            {
                code.push(entry.into_path());
            }
        }
    }
    code
}

fn in_file(file: &Path) -> Option<Evidence> {
    match files::read(file) {
        Ok(code) => in_code(&code),
        // It may hold anything.
        Err(_) => Some(Evidence::Alphabet),
    }
}

fn in_code(code: &[u8]) -> Option<Evidence> {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let mut needles = Vec::from_iter(WORDS.iter().map(|word| word.as_bytes().to_vec()));
        for &encoding in Encoding::ALL {
            let symbols = Format::new(encoding).symbols().to_vec();
            needles.push(symbols[..symbols.len().min(LONGEST_ALPHABET)].to_vec());
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
        builder.build(needles).expect("the needles are fixed")
    });
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let mut best = None;
    for found in SEARCH.find_iter(code) {
        let start = found.start()
            - code[..found.start()].iter().rev().take(40).take_while(is_in_name).count();
        let end = found.end() + code[found.end()..].iter().take(40).take_while(is_in_name).count();
        if found.pattern().as_usize() >= WORDS.len() {
            if end == found.end() {
                best = Some(Evidence::Alphabet);
            }
        } else if is_defined_codec(
            &code[start.saturating_sub(16)..start],
            &code[start..end],
            &code[end..],
        ) {
            return Some(Evidence::Function);
        }
    }
    best
}

fn is_defined_codec(before: &[u8], name: &[u8], after: &[u8]) -> bool {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(DEFINITION));
    static IS_HOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(HOLDER));
    // This spares the patterns nearly all of the work.
    if !matches!(before.last(), Some(b' ' | b'.' | b'"' | b'\'' | b'\t')) {
        return false;
    }
    let (before, name) = (String::from_utf8_lossy(before), String::from_utf8_lossy(name));
    let is_member = [&b": function"[..], b" = function"].iter().any(|it| after.starts_with(it));
    let is_exported = before.contains("export") || before.ends_with("class ");
    (is_member || BEFORE.is_match(&before))
        && (binds_alone(&name) || (is_exported && IS_HOLDER.is_match(&name)))
}

#[test]
fn an_alphabet_or_a_defined_name_that_binds_is_evidence_and_a_use_is_none() {
    for (code, evidence) in [
        ("var symbols = 'abcdefghijklmnopqrstuvwxyz234567';", Some(Evidence::Alphabet)),
        ("def base64url_decode(text):", Some(Evidence::Function)),
        ("exports.base64url = other", Some(Evidence::Function)),
        ("pub fn to_hex(data: &[u8])", Some(Evidence::Function)),
        ("import base64\nx = base64.b64encode(y)", None),
        ("function rgbToHex(colour) { return x.toString('base64') }", None),
        ("const digits = '0123456789abcdefghijklmnopqrstuvwxyz'", None),
    ] {
        assert_eq!(in_code(code.as_bytes()), evidence, "{code}");
    }
}
