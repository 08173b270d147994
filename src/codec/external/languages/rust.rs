//! Builds the adapter of a Rust codec, as a small Cargo project in the cache.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::cache::{self, Slot};
use super::language::{Escape, Language, STREAM_FLAGS, TYPE_FLAGS, TestFile};
use super::templates::{Templates, template_files, with_semicolon};
use crate::codec::external::description::Description;
use crate::codec::external::launch::Launch;
use crate::codec::external::process;
use crate::support::{Result, error, files};

pub(super) static RUST: Language = Language {
    programs: &["cargo"],
    flags: &[STREAM_FLAGS, TYPE_FLAGS, &["--package", "--features"]],
    only_rejects: Some("panic"),
    adapter: Some(adapter),
    test_file: Some(TestFile {
        render: test,
        bytes_prefix: "b",
        escape: Escape::Hex,
        long_literal: None,
    }),
    ..Language::PLAIN
};

const TEMPLATES: Templates = Templates {
    files: template_files!["rust/calls.rs", "rust/main.rs", "rust/test.rs"],
    complete_import: with_semicolon,
};

fn test(description: &Description, test: Value, _: Option<&Path>) -> Result<String> {
    TEMPLATES.render("rust/test.rs", description, test)
}

/// The crate under test.
struct Dependency {
    name: String,
    /// `version = "…"` or `path = "…"`.
    source: String,
    local: bool,
}

/// A TOML string. JSON's escapes are a subset of TOML's.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn manifest_name(folder: &Path) -> Result<Option<String>> {
    let path = folder.join("Cargo.toml");
    let manifest: Value =
        files::parse_toml(&path.display().to_string(), &files::read_text(&path)?)?;
    Ok(manifest["package"]["name"].as_str().map(String::from))
}

fn dependency(description: &Description) -> Result<Option<Dependency>> {
    let folder = match (description.package.as_deref(), description.package_parts()) {
        (Some(path), _)
            if path.starts_with('.')
                || path.contains('/')
                || Path::new(path).join("Cargo.toml").is_file() =>
        {
            PathBuf::from(path)
        }
        (_, Some((name, version))) => {
            let requirement = version.map_or("*".into(), |version| format!("={version}"));
            return Ok(Some(Dependency {
                name: name.into(),
                source: format!("version = {}", quoted(&requirement)),
                local: false,
            }));
        }
        // The crate in the working folder, if the description mentions it.
        _ => {
            let code: String = description.call_flags().into_iter().map(|(_, code)| code).collect();
            match manifest_name(Path::new(".")) {
                Ok(Some(name)) if code.contains(&name.replace('-', "_")) => PathBuf::from("."),
                _ => return Ok(None),
            }
        }
    };
    let name = manifest_name(&folder)?.ok_or_else(|| {
        error!("{} is a workspace; give --package the folder of one crate", folder.display())
    })?;
    let folder = folder
        .canonicalize()
        .map_err(|cause| error!("cannot read {}: {cause}", folder.display()))?;
    Ok(Some(Dependency {
        name,
        source: format!("path = {}", quoted(&folder.to_string_lossy())),
        local: true,
    }))
}

fn adapter(description: &Description) -> Result<Launch> {
    let dependency = dependency(description)?;
    let line = dependency.as_ref().map(|Dependency { name, source, .. }| {
        format!(
            "{} = {{ {source}, features = {} }}\n",
            quoted(name),
            Value::from(description.features.clone())
        )
    });
    let manifest = format!(
        "[package]\nname = \"basediff-adapter\"\nversion = \"0.0.0\"\nedition = \"2021\"\n\n[workspace]\n\n[dependencies]\n{}",
        line.unwrap_or_default()
    );
    let main = TEMPLATES.render("rust/main.rs", description, ())?;
    let toolchain =
        cache::run("starting rustc", process::command("rustc").arg("--version").current_dir("/"))?;
    let day = if manifest.contains("\"*\"") { cache::today() } else { String::new() };
    let slot = Slot::open(
        "rust",
        &[manifest.as_bytes(), main.as_bytes(), toolchain.as_bytes(), day.as_bytes()],
    )?;
    slot.fill(|| {
        slot.write("Cargo.toml", &manifest)?;
        slot.write("src/main.rs", &main)?;
        let mut cargo = process::command("cargo");
        cargo
            .args(["build", "--release", "--quiet", "--color=never", "--manifest-path"])
            .arg(slot.folder.join("Cargo.toml"));
        // From the root, so that no project's `.cargo/config.toml` above the cache takes part.
        cargo
            .arg("--target-dir")
            .arg(slot.folder.join("target"))
            .current_dir("/")
            .env_remove("CARGO_BUILD_TARGET");
        slot.run("compiling the codec's description", &mut cargo)?;
        // Cargo knows best whether code on disk has changed.
        Ok(!dependency.as_ref().is_some_and(|dependency| dependency.local))
    })?;

    let mut launch = Launch::template([slot.folder.join("target/release/basediff-adapter")]);
    let lock: Value =
        files::parse_toml("Cargo.lock", &files::read_text(&slot.folder.join("Cargo.lock"))?)?;
    let package =
        |name: &str| lock["package"].as_array()?.iter().find(|package| package["name"] == name);
    launch.version = match dependency {
        // The lock file adds the version to a dependency's name when it holds several.
        Some(Dependency { name, .. }) => package("basediff-adapter")
            .and_then(|adapter| {
                Some(adapter["dependencies"][0].as_str()?.split(' ').nth(1)?.to_owned())
            })
            .or_else(|| Some(package(&name)?["version"].as_str()?.to_owned())),
        None => toolchain.split(' ').nth(1).map(String::from),
    };
    Ok(launch)
}
