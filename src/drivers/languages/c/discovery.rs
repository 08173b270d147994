//! Discovery in a C or C++ file.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::GlobSet;
use regex_lite::Regex;

use super::bench::{Bench, FoundCall, is_size_function};
use super::link::Linked;
use super::project::Project;
use super::prototype::{Access, Prototype};
use super::symbols::Symbols;
use super::{C, CPP, debug_info, is_cpp, is_cpp_file, is_header};
use crate::drivers::description::{CallStatus, Code, Setup, TextAs};
use crate::drivers::languages::definitions;
use crate::drivers::languages::export::{
    ExportedFunction, Listing, Route, pattern, suggests_codec, words,
};
use crate::drivers::languages::finder::{Dispatcher, Finder, Part, Strings};
use crate::drivers::languages::trial::{self, Attempt, form};
use crate::spec::reference::Op;
use crate::support::{Result, error, files};

pub(super) const FINDER: Finder = Finder {
    manifests: &[],
    takes_sources_in: |_| false,
    strings: Strings::AnyBytes,
    is_dynamic: false,
    list,
    forms: &[form(Op::Encode, "data", TextAs::Bytes), form(Op::Decode, "text", TextAs::Bytes)],
    dispatcher,
};

/// A file, as clang sees it.
struct Compiled<'a> {
    project: Project<'a>,
    /// Its real path.
    file: PathBuf,
    functions: Vec<Prototype>,
    symbols: Symbols,
}

fn list(start: &Setup, skipped: &GlobSet) -> Result<Vec<Part>> {
    if !start.finds("clang") {
        return Err(error!(
            "to find the functions of a C or C++ file, basediff needs clang, which was not found; install it, or describe the calls with --lang"
        ));
    }
    let named = start.path(start.file.as_deref().unwrap_or(Path::new("")));
    let file = named.canonicalize().map_err(|cause| error!("cannot read it: {cause}"))?;
    let [c, cpp] = [&C, &CPP].map(|it| Setup { lang: Some(&it.traits), ..start.clone() });
    let compiled = match compile(if is_cpp_file(&file) { &cpp } else { &c }, &file) {
        // A header does not say which language it is in.
        Err(cause) if is_header(&file) => compile(&cpp, &file).map_err(|_| cause)?,
        compiled => compiled?,
    };
    // The codec of a header that only declares it is in the source of the same name.
    let is_its_source = |it: &&PathBuf| it.file_stem() == file.file_stem() && !is_header(it);
    if is_header(&file)
        && !compiled.functions.iter().any(is_named_as_codec)
        && let Some(source) = compiled.project.files.iter().find(is_its_source)
    {
        return Ok(vec![search(
            compile(if is_cpp_file(source) { &cpp } else { &c }, source)?,
            skipped,
        )?]);
    }
    Ok(vec![search(compiled, skipped)?])
}

fn compile<'a>(setup: &'a Setup, file: &Path) -> Result<Compiled<'a>> {
    let mut project = Project::around(setup, file)?;
    let assembly = project.assembly(file, true)?;
    // Its own header may define some of its functions.
    let is_own = |path: &Path| {
        let real = setup.path(path).canonicalize().unwrap_or_default();
        real == file || (real.file_stem() == file.file_stem() && project.files.contains(&real))
    };
    let functions = debug_info::prototypes(&assembly, is_cpp(setup), is_own);
    Ok(Compiled { project, file: file.into(), functions, symbols: Symbols::read(&assembly) })
}

/// Names in C are terse: `from64tobits` and `enc32` count too.
fn is_named_as_codec(function: &Prototype) -> bool {
    static TERSE: LazyLock<Regex> =
        LazyLock::new(|| pattern("(?i)(to|from|enc|dec|radix)_?(16|32|45|58|64|85)"));
    suggests_codec(&function.name)
        || suggests_codec(&function.scope)
        || TERSE.is_match(&function.name)
}

/// Whether it takes nothing, and is named as one that fills the tables of a codec.
fn is_preparation(function: &Prototype) -> bool {
    let is_verb = |word: &String| ["init", "initialize", "build", "setup"].contains(&word.as_str());
    function.parameters.is_empty()
        && !function.is_method
        && words(&function.name).iter().any(is_verb)
}

fn search(compiled: Compiled, skipped: &GlobSet) -> Result<Part> {
    let Compiled { mut project, file, mut functions, symbols } = compiled;
    let is_named_file = suggests_codec(&file.file_stem().unwrap_or_default().to_string_lossy());
    let defined = Vec::from_iter(functions.iter().map(|it| it.name.clone()));
    functions.retain(|it| is_named_as_codec(it) || (is_named_file && it.name != "main"));
    let named = Vec::from_iter(
        functions.iter().filter(|it| is_named_as_codec(it)).map(|it| it.symbol.as_str()),
    );
    let linked = Linked::new(&mut project, &file, symbols, &named)?;
    let import = import(&project.spelt(&file), defined.iter().any(|it| it == "main"))?;

    let mut exports = Vec::from_iter(functions.iter().map(|it| export(it, &import, &linked)));
    let is_tried = |export: &ExportedFunction| {
        export.left_out.is_none() && !skipped.is_match(export.path()) && !export.suggests_harm()
    };
    let tried = Vec::from_iter(
        functions.iter().zip(&exports).filter(|(_, it)| is_tried(it)).map(|(it, _)| it),
    );
    let is_callable =
        |it: &&Prototype| it.access != Access::Private && linked.obstacle_to(&it.symbol).is_none();
    let preparations = Vec::from_iter(
        functions
            .iter()
            .filter(|it| is_preparation(it) && is_named_as_codec(it))
            .filter(is_callable),
    );
    let with_flags = |calls: Vec<&str>| {
        let all = [calls, preparations.iter().map(|it| it.symbol.as_str()).collect()].concat();
        with_flags(&project, linked.arguments(&project, &all))
    };

    let setup = with_flags(tried.iter().map(|it| it.symbol.as_str()).collect())?;
    let bench = Bench { setup: &setup, import: &import, preparation: &preparation(&preparations) };
    let mut calls = if tried.is_empty() { Vec::new() } else { calls_of(&bench, &tried)? };
    let codecs = Vec::from_iter(calls.iter().map(|it| it.symbol.clone()));
    for (function, export) in functions.iter().zip(&mut exports) {
        // A helper may count on its caller to have checked the input.
        let caller = functions.iter().find(|it| {
            codecs.contains(&it.symbol) && linked.leads_to(&it.symbol, &function.symbol)
        });
        if let Some(caller) = caller
            && (function.access != Access::Public || !codecs.contains(&function.symbol))
        {
            export.left_out = Some((CallStatus::Other, format!("it is a step of {}", caller.name)));
            calls.retain(|it| it.symbol != function.symbol);
        }
    }
    let used = calls.iter().flat_map(|it| [&it.symbol].into_iter().chain(&it.size_symbol));
    let start = with_flags(used.map(String::as_str).collect())?;

    let mut all = Vec::new();
    for (function, export) in functions.iter().zip(exports) {
        all.extend(with_calls(function, export, &calls));
    }
    all.extend(not_compiled(&file, &defined, &import));
    let name = file.file_stem().map(|it| it.to_string_lossy().into_owned());
    Ok(Part { start, name, version: None, listing: Listing { exports: all, ..Listing::default() } })
}

fn import(path: &str, has_main: bool) -> Result<String> {
    if path.contains(['"', '\n', '\r']) {
        return Err(error!("its path has a quote or a line end, which `#include` cannot take"));
    }
    let include = format!("#include \"{path}\"");
    Ok(if has_main {
        format!("#define main main_of_codec\n{include}\n#undef main")
    } else {
        include
    })
}

fn preparation(functions: &[&Prototype]) -> String {
    if functions.is_empty() {
        return String::new();
    }
    let calls = String::from_iter(functions.iter().map(|it| format!("{}(); ", it.callee())));
    format!("static int is_ready; if (!is_ready) {{ {calls}is_ready = 1; }} ")
}

/// The setup with all that the compiler needs. The user's flags come after the project's, and so win.
fn with_flags(project: &Project, link_arguments: Vec<String>) -> Result<Setup> {
    let words = [project.flags.clone(), link_arguments].concat();
    let mut cflags = shlex::try_join(words.iter().map(String::as_str))
        .map_err(|cause| error!("a flag of the project: {cause}"))?;
    cflags.extend(project.setup.cflags.iter().map(|own| format!(" {own}")));
    Ok(Setup { cflags: Some(cflags), ..project.setup.clone() })
}

/// A function before it is tried, with the reason if it cannot be.
fn export(function: &Prototype, import: &str, linked: &Linked) -> ExportedFunction {
    let left_out = if function.takes_only_numbers() && !is_size_function(function) {
        Some((CallStatus::Other, "it takes no bytes".into()))
    } else if function.access == Access::Private {
        Some((CallStatus::Uncalled, "it is private".into()))
    } else {
        linked.obstacle_to(&function.symbol).map(|obstacle| (CallStatus::Uncalled, obstacle))
    };
    ExportedFunction {
        import: import.into(),
        owner: function.scope.clone(),
        name: function.name.clone(),
        route: if is_named_as_codec(function) { Route::Direct } else { Route::Guess },
        is_picked: true,
        separator: Some("::"),
        left_out,
        ..ExportedFunction::default()
    }
}

/// In C++, the call of one function may not compile, as its class needs arguments. The others are still tried.
fn calls_of(bench: &Bench, functions: &[&Prototype]) -> Result<Vec<FoundCall>> {
    if let Ok(calls) = bench.calls_of(functions) {
        return Ok(calls);
    }
    bench.calls_of(&[])?;
    let mut usable = functions.to_vec();
    usable.retain(|function| bench.compiles(function));
    bench.calls_of(&usable)
}

/// One export for each way to call a function, or else one that says why there is none.
fn with_calls(
    function: &Prototype,
    mut export: ExportedFunction,
    calls: &[FoundCall],
) -> Vec<ExportedFunction> {
    let mut all = Vec::new();
    for call in calls.iter().filter(|it| it.symbol == function.symbol) {
        let settings = String::from_iter(call.settings.iter().map(|it| format!(" {it}")));
        all.push(ExportedFunction {
            call: call.expression.clone(),
            size: call.size.clone(),
            route: if settings.is_empty() { export.route } else { Route::Guess },
            owner: format!("{}{settings}", export.owner),
            // It has been seen to fit, and so is held to a format by its results alone.
            may_need_more: true,
            ..export.clone()
        });
    }
    if all.is_empty() {
        export.left_out.get_or_insert(if is_size_function(function) {
            (CallStatus::Other, "it gives a size".into())
        } else {
            (
                CallStatus::Uncalled,
                "no way to call it was found in which it encodes or decodes".into(),
            )
        });
        all.push(export);
    }
    all
}

/// The codecs that the text of the file seems to define, and that the compiler has not seen.
fn not_compiled(file: &Path, defined: &[String], import: &str) -> Vec<ExportedFunction> {
    let reason = "clang gave no prototype of it: it is a template, or needs a macro, which --cflags -DNAME defines";
    let code = files::read(file).unwrap_or_default();
    let mut names = definitions::typed_functions(&code);
    names.retain(|name| suggests_codec(name) && !defined.contains(name));
    let export = |name| ExportedFunction {
        import: import.into(),
        name,
        left_out: Some((CallStatus::Uncalled, reason.into())),
        ..ExportedFunction::default()
    };
    names.into_iter().map(export).collect()
}

fn dispatcher(_: &Setup, attempts: &[Attempt]) -> Result<Dispatcher> {
    let mut cases = String::new();
    for (number, attempt) in attempts.iter().enumerate() {
        let expression = attempt.expression();
        let body =
            if expression.starts_with('{') { expression } else { format!("return {expression};") };
        cases += &format!("case {number}: {body}\n");
    }
    Ok(Code::for_trials(
        trial::imports(attempts),
        &format!("{{ switch (n) {{\n{cases}}} return -1; }}"),
    )
    .into())
}
