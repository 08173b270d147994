//! What is searched in a file or a folder that is audited by name.

use std::path::{Path, PathBuf};

use globset::GlobSet;

use super::evidence;
use crate::drivers::application::walk;
use crate::drivers::description::{Provider, Setup};
use crate::drivers::languages::tree::is_for_development;
use crate::drivers::languages::{LANGUAGES, Lang, is_header};
use crate::drivers::process::sandbox::is_home_or_above;
use crate::support::{Result, error, files, show};

/// The files that mark the top of a project that is not in git.
#[rustfmt::skip]
const BUILD_FILES: &[&str] = &[
    "compile_commands.json", "configure", "configure.ac", "CMakeLists.txt", "meson.build", "Makefile",
    "pom.xml", "build.gradle", "build.gradle.kts",
];

pub(super) fn starts(name: &str) -> Result<Vec<Setup>> {
    let path = Path::new(name);
    let real =
        path.canonicalize().map_err(|cause| error!("cannot read {}: {cause}", show::line(name)))?;
    let root = project_around(&real);
    if !real.is_dir() {
        let unknown = || {
            error!(
                "{} is no file of C, C++ or Java; name the folder of its project, or give --lang and expressions",
                show::line(name)
            )
        };
        return Ok(vec![of_file(path, &root).ok_or_else(unknown)?]);
    }
    let mut starts = of_packages(name, &real)?;
    for file in walk::files_in(path, &GlobSet::empty()).scanned {
        let is_shipped = !is_for_development(file.strip_prefix(path).unwrap_or(&file));
        if let Some(start) = of_file(&file, &root)
            && is_shipped
            && evidence::of_single_file(&file).is_some()
        {
            starts.push(start);
        }
    }
    // A header is searched with the source of its name.
    let sources =
        Vec::from_iter(starts.iter().filter_map(|it| it.file.clone()).filter(|it| !is_header(it)));
    let has_source = |file: &PathBuf| {
        is_header(file) && sources.iter().any(|it| it.with_extension("") == file.with_extension(""))
    };
    starts.retain(|it| !it.file.as_ref().is_some_and(has_source));
    if starts.is_empty() {
        return Err(error!(
            "{} has no Cargo.toml, go.mod, package.json or pyproject.toml, and no file of C, C++ or Java that suggests a codec; name such a file, or give --lang and expressions",
            show::line(name)
        ));
    }
    Ok(starts)
}

fn of_file(file: &Path, root: &Path) -> Option<Setup> {
    let lang = LANGUAGES.iter().find(|lang| lang.is_single_file(file))?;
    Some(Setup {
        file: Some(file.into()),
        provider: Provider::Folder(root.into()),
        ..Setup::of(lang.traits())
    })
}

/// What the build of a file or a folder may read. That is never the home folder.
fn project_around(real: &Path) -> PathBuf {
    let folder = if real.is_dir() { real } else { files::folder_of(real) };
    let around = Vec::from_iter(folder.ancestors().take_while(|it| !is_home_or_above(it)));
    let working_folder =
        std::env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    let repository = around.iter().find(|it| it.join(".git").exists());
    let built = around.iter().rfind(|it| BUILD_FILES.iter().any(|file| it.join(file).is_file()));
    let working = around.iter().find(|it| **it == working_folder);
    repository.or(built).or(working).or(around.first()).map_or(real, |it| it).into()
}

/// A setup for each language in which the folder is a project, or a package of one.
fn of_packages(name: &str, real: &Path) -> Result<Vec<Setup>> {
    let entries = std::fs::read_dir(name)
        .map_err(|cause| error!("cannot read the folder {}: {cause}", show::line(name)))?;
    let files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    let searched = LANGUAGES.iter().filter_map(|lang| Some((*lang, lang.finder.as_ref()?)));
    let has_file = |name: &&str| files.iter().any(|file| file.ends_with(name));
    let mut found: Vec<_> =
        searched.clone().filter(|(_, finder)| finder.manifests.iter().any(has_file)).collect();
    // Where two languages have one variant, this order decides which of them gets its plain name.
    found.sort_by_key(|(_, finder)| finder.manifests[0]);
    if found.is_empty() {
        let has_source = |lang: &Lang| files.iter().any(|file| lang.is_source(file));
        found.extend(
            searched.filter(|(lang, finder)| has_source(lang) && (finder.takes_sources_in)(real)),
        );
    }
    let cwd = (name != ".").then(|| name.to_owned());
    let start = |(lang, _): (Lang, _)| Setup {
        cwd: cwd.clone(),
        provider: Provider::Folder(name.into()),
        ..Setup::of(lang.traits())
    };
    Ok(found.into_iter().map(start).collect())
}
