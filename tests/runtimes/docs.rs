//! The commands in the README, the docs and `--help` are run.

use crate::support::{Folder, ROOT, has, sh};

const PYTHON: &str = "python3 -V";
const PYTEST: &str = "python3 -m pytest --version";
const PYPI: &str = "python3 -m pip index versions base45";
const NODE: &str = "node -v";
const NPM: &str = "npm view base45 version";
const CRATES: &str = "cargo info base45@3.1.0";
const GO: &str = "go version";
const CC: &str = "cc --version";

/// The command, with the plan sampled.
fn sampled(command: &str) -> String {
    if command.contains("--max-cases") || command.contains("--quick") {
        return command.into();
    }
    command
        .replace("basediff audit", "basediff audit --max-cases 900")
        .replace("basediff fuzz", "basediff fuzz --max-cases 900")
        .replace("basediff history", "basediff history --max-cases 900")
        .replace("basediff diff", "basediff diff --max-cases 900")
}

fn pages() -> Vec<String> {
    let docs =
        std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([format!("{ROOT}/README.md").into()]);
    pages.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// A page is run from top to bottom in one folder. A block marked `toml NAME`, `python NAME` and so on is
/// first written to the file NAME. In a `console` block, `$` starts a command, `# exit N` ends it if N is
/// not 0, and the lines that follow must be in its output. `sh` blocks drive Cargo, and `.ci/run` runs those.
fn run_page(path: &str, probes: &[&str]) {
    if !probes.iter().all(|probe| has(probe)) {
        return;
    }
    let page = std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
    let folder = if page.contains("Instead:") { Folder::with_remedies() } else { Folder::new() };
    for (head, body) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, name)) = head.split_once(' ') {
            folder.write(name, body);
        }
        for session in format!("\n{}", body.replace("\\\n", ""))
            .split("\n$ ")
            .skip(1)
            .filter(|_| head == "console")
        {
            let (command, output) = session.split_once('\n').unwrap_or((session, ""));
            let code = command.split_once("# exit ").map_or(0, |(_, code)| code.parse().unwrap());
            output
                .lines()
                .map(|line| line.trim_end_matches('…').trim())
                .fold(folder.sh(&sampled(command)).exits(code), |run, line| run.says(line));
        }
    }
}

/// A test for each page that has commands, so that the pages run side by side. It is skipped unless its probes succeed.
macro_rules! pages {
    ($($test:ident: $path:literal $probes:expr),+ $(,)?) => {
        $(#[test] fn $test() { run_page($path, &$probes) })+

        #[test]
        fn every_page_with_commands_has_a_test() {
            assert_eq!(pages().iter().filter(|page| page.contains("```console")).count(), [$($path),+].len());
        }
    };
}

pages! {
    readme: "README.md" [PYPI, NPM],
    adapter_protocol: "docs/adapter-protocol.md" [PYTHON],
    auditing: "docs/auditing.md" [PYPI, NPM, CRATES, "php -v", "basenc --version"],
    baselines: "docs/baselines.md" [],
    calls: "docs/calls.md" [NODE, GO],
    encodings: "docs/encodings.md" [NODE],
    exporting: "docs/exporting.md" [PYTHON],
    formats: "docs/formats.md" [],
    fuzzing: "docs/fuzzing.md" [PYTHON],
    memory: "docs/memory.md" [GO],
    packages: "docs/packages.md" [PYPI, NPM],
    rules: "docs/rules.md" [NODE],
    scan: "docs/scan.md" [NPM],
    sources: "docs/sources.md" [CC, "clang --version"],
    tutorial: "docs/tutorial.md" [PYTEST],
}

#[test]
fn every_subcommand_has_an_example_that_works() {
    if ![PYPI, NPM, "basenc --version"].iter().all(|probe| has(probe)) {
        return;
    }
    for subcommand in [
        "audit",
        "scan",
        "fuzz",
        "discover",
        "history",
        "check",
        "triage",
        "export",
        "diff",
        "try",
        "list",
        "adapter",
        "completions",
    ] {
        let help = sh(&format!("basediff {subcommand} --help")).exits(0).stdout;
        let examples =
            help.rsplit_once("Example").unwrap().1.replace("\n  ", "\0").replace('\n', " ");
        assert!(examples.contains(&format!("basediff {subcommand}")));
        for example in examples.split('\0').skip(1) {
            let run = sh(&sampled(example));
            assert!(
                matches!(run.code, 0 | 1) && !run.stdout.is_empty(),
                "{example}\n{}",
                run.stderr
            );
        }
    }
}
