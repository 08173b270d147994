//! What the fuzz targets share: their set-up, which must run before the first input.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use basediff::Fuzzer;

static FUZZER: OnceLock<Fuzzer> = OnceLock::new();

/// Sets up one of basediff's own targets.
pub fn start(target: &str) {
    copy_seeds(target);
    FUZZER.get_or_init(|| {
        Fuzzer::target(target).unwrap_or_else(|cause| {
            eprintln!("error: {cause}");
            std::process::exit(2)
        })
    });
}

/// Runs one input through the target.
pub fn check(input: &[u8]) {
    FUZZER.get().expect("`start` has run").check(input);
}

/// Copies the seeds of `corpus/` into cargo-fuzz's default corpus, if that is in use. The fuzzer adds
/// to its corpus, so a link to the tracked folder would dirty the tree.
pub fn copy_seeds(target: &str) {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR"));
    let Ok(corpus) = fuzz.join("corpus").join(target).canonicalize() else { return };
    if !std::env::args_os().any(|word| fs::canonicalize(word).is_ok_and(|path| path == corpus)) {
        return;
    }
    for seed in fs::read_dir(fuzz.join("../corpus").join(target)).into_iter().flatten().flatten() {
        if let Err(cause) = fs::copy(seed.path(), corpus.join(seed.file_name())) {
            eprintln!("cannot copy the seed {}: {cause}", seed.path().display());
        }
    }
}
