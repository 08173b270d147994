//! The project for OSS-Fuzz.

use crate::support::Folder;

#[test]
fn the_oss_fuzz_project_clones_the_repository_with_our_own_rust_version() {
    let folder = Folder::new();
    let script = "bash \"$ROOT/.clusterfuzzlite/oss-fuzz-project.sh\"";
    folder
        .sh(&format!("{script} 'https://example.com/a|b' me@example.com project"))
        .exits(2)
        .says("usage");
    folder
        .sh(&format!("{script} https://example.com/basediff.git me@example.com project"))
        .exits(0);
    let image = folder.read("project/Dockerfile");
    assert!(
        image.contains("RUN git clone --depth 1 https://example.com/basediff.git $SRC/basediff")
    );
    assert!(
        [&image, &folder.read("project/build.sh")].iter().all(|it| it.contains("Apache License"))
    );
    assert!(image.contains(concat!("RUSTUP_TOOLCHAIN=", env!("CARGO_PKG_RUST_VERSION"))));
    assert!(
        folder
            .read("project/project.yaml")
            .contains("main_repo: \"https://example.com/basediff.git\"")
    );
}
