//! What each function and variable of a compiled file refers to, as clang's LLVM assembly has it.

use std::collections::{BTreeMap, BTreeSet};

/// The list of the functions that run before `main`.
const CONSTRUCTORS: &str = "llvm.global_ctors";

#[derive(Default)]
pub(super) struct Symbols {
    /// Each symbol that the file defines, with those that it uses.
    uses: BTreeMap<String, BTreeSet<String>>,
    /// Those that other files cannot see.
    internal: BTreeSet<String>,
}

/// All that some functions lead to.
#[derive(Default)]
pub(super) struct Reach {
    /// Each symbol that is defined, with the number of its file.
    pub(super) defined: BTreeSet<(usize, String)>,
    pub(super) undefined: BTreeSet<String>,
}

/// The symbols in a line, each of which follows an `@`.
fn named_in(line: &str) -> impl Iterator<Item = String> {
    let code = line.split(" c\"").next().unwrap_or_default();
    code.split('@').skip(1).map(|rest| match rest.strip_prefix('"') {
        Some(quoted) => {
            quoted.split('"').next().unwrap_or_default().trim_start_matches("\\01").into()
        }
        None => {
            rest.chars().take_while(|c| c.is_ascii_alphanumeric() || "_.$".contains(*c)).collect()
        }
    })
}

impl Symbols {
    pub(super) fn read(assembly: &str) -> Self {
        let mut symbols = Self::default();
        let mut current = None;
        for line in assembly.lines() {
            let mut named = named_in(line);
            let has_word = |word: &str| line.split(' ').take(6).any(|it| it == word);
            // Nothing has to define a weak symbol, and the linker cannot be asked for one of a thread.
            let needs_no_definition =
                !line.starts_with(' ') && (has_word("extern_weak") || has_word("thread_local"));
            let is_definition =
                line.starts_with("define ") || (line.starts_with('@') && !has_word("external"));
            if is_definition || needs_no_definition {
                current = named.next();
                if has_word("internal") || has_word("private") {
                    symbols.internal.extend(current.clone());
                }
            } else if line.starts_with(['@', '!', '}']) || line.starts_with("declare ") {
                current = None;
            }
            if let Some(user) = &current {
                let used = named.filter(|it| !it.is_empty() && !it.starts_with("llvm."));
                symbols.uses.entry(user.clone()).or_default().extend(used);
            }
        }
        symbols
    }

    pub(super) fn exports(&self, symbol: &str) -> bool {
        self.uses.contains_key(symbol) && !self.internal.contains(symbol)
    }

    /// All that it uses and does not define.
    pub(super) fn undefined(&self) -> impl Iterator<Item = &String> {
        self.uses.values().flatten().filter(|it| !self.uses.contains_key(*it))
    }
}

/// `roots` are in the first of `files`. To use a file is to run its constructors too.
pub(super) fn reach<'a>(files: &[Symbols], roots: impl IntoIterator<Item = &'a str>) -> Reach {
    let mut reach = Reach::default();
    let mut open = Vec::from_iter(roots.into_iter().map(|it| (0, it.to_owned())));
    while let Some((user, symbol)) = open.pop() {
        let own = files[user].uses.contains_key(&symbol).then_some(user);
        let Some(file) = own.or_else(|| files.iter().position(|it| it.exports(&symbol))) else {
            reach.undefined.insert(symbol);
            continue;
        };
        let uses = &files[file].uses;
        if reach.defined.insert((file, symbol.clone())) {
            let used = uses[&symbol].iter().chain(uses.get(CONSTRUCTORS).into_iter().flatten());
            open.extend(used.map(|it| (file, it.clone())));
        }
    }
    reach
}

/// The name that source code has for a symbol: `grow` for `_ZN3lib4growEm`.
pub(super) fn source_name(symbol: &str) -> &str {
    let Some(mangled) = symbol.strip_prefix("_Z") else { return symbol };
    let mut rest = mangled.trim_start_matches(char::is_alphabetic);
    let mut name = symbol;
    loop {
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let length = rest[..rest.len() - after_digits.len()].parse().ok();
        let Some(parts) = length.and_then(|it| after_digits.split_at_checked(it)) else {
            return name;
        };
        (name, rest) = parts;
        if !mangled.starts_with('N') {
            return name;
        }
    }
}

#[test]
fn a_function_reaches_what_its_tables_and_other_files_lead_to() {
    let own = Symbols::read(
        "@table = internal global [1 x ptr] [ptr @grow]\n@.str = private constant [4 x i8] c\"a@b\\00\"\n\
         define i32 @decode() {\n  call void @llvm.memcpy(ptr @table, ptr @.str)\n}\n\
         define i32 @main() {\n  call void @unused()\n}\ndeclare void @unused()",
    );
    let other = Symbols::read(
        "define ptr @grow() {\n1:\n  call ptr @malloc()\n}\ndefine internal void @unused() {\n}",
    );
    let files = [own, other];
    assert_eq!(Vec::from_iter(reach(&files, ["decode"]).undefined), ["malloc"]);
    assert_eq!(Vec::from_iter(reach(&files, ["main"]).undefined), ["unused"]);
    assert_eq!(["_ZN3lib4growEm", "_Z4grow3Big", "grow"].map(source_name), ["grow"; 3]);
}
