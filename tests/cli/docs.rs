//! What the docs say of CI and of completions.

use crate::support::{ROOT, sh};

fn pages() -> Vec<String> {
    let docs =
        std::fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([format!("{ROOT}/README.md").into()]);
    pages.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn ci_runs_the_cargo_commands_of_the_docs() {
    let scripts: String = ["run", "fuzz", "package"]
        .map(|name| std::fs::read_to_string(format!("{ROOT}/.ci/{name}")).unwrap())
        .concat();
    for page in pages() {
        for line in
            page.split("```").filter_map(|block| block.strip_prefix("sh\n")).flat_map(str::lines)
        {
            // CI limits what would run without end, so its line may go on.
            assert!(
                scripts.contains(line.split(" #").next().unwrap().trim()),
                "CI does not run: {line}"
            );
        }
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        sh(&format!("basediff completions {shell}")).exits(0).says("update-baseline");
    }
}
