//! Picks the code that suggests a codec. No package is known by name.

use std::collections::BTreeSet;

use super::{Application, Picked, Place, ScanState, copies};
use crate::drivers::application::{Inventory, Scope};
use crate::drivers::description::CodecName;
use crate::drivers::discover::evidence;
use crate::drivers::languages::tree::InstalledPackage;
use crate::jobs::audit::AuditJob;
use crate::support::{Result, error, show};

pub(super) fn pick(job: &AuditJob, scope: &Scope, inventory: Inventory) -> Result<Application> {
    let Inventory { tree, manifests, unchecked, foreign } = inventory;
    let mut files = Vec::from_iter(tree.files.iter().map(|file| file.display().to_string()));
    files.sort();
    files.dedup();
    let name = scope.root.display().to_string();
    let mut application = Application {
        name,
        files,
        foreign,
        unchecked,
        problems: tree.problems,
        ..Application::default()
    };

    let listed = BTreeSet::from_iter(
        job.baseline.codec_names().filter_map(|it| CodecName::parse(it).package()),
    );
    let is_listed = |package: &InstalledPackage| {
        listed.iter().any(|stem| copies::is_stem_of(stem, &package.title))
    };
    let (mut candidates, for_development): (Vec<_>, Vec<_>) =
        tree.packages.into_iter().partition(|it| {
            scope.has_dev || !it.is_dev || (is_listed(it) && !it.copy().sources.is_empty())
        });
    // A package that is shipped by one project is shipped, and a direct dependency has the plainest name.
    candidates.sort_by_key(|it| (it.is_dev, it.via.len()));
    application.dev_only = releases(&for_development).difference(&releases(&candidates)).count();

    (scope.progress)(&format!(
        "reading the code of {}",
        show::counted(releases(&candidates).len(), "package")
    ));
    let evidence = job.workers.map_quietly("packages", &candidates, evidence::of);
    let mut passed_over = Vec::new();
    for (package, evidence) in candidates.into_iter().zip(evidence) {
        if evidence.is_none() && !is_listed(&package) {
            passed_over.push(package);
        } else if application.picked.iter().all(|it| !copies::are_identical(&it.package, &package))
        {
            let state =
                package.obstacle.map_or(ScanState::Open, |why| ScanState::NotChecked(why.into()));
            let (stem, place) = (package.title.clone(), Place::of(&package));
            application.picked.push(Picked { package, evidence, stem, place, state });
        }
    }
    application.passed_over = releases(&passed_over).len();
    application.picked.sort_by(|a, b| a.package.title.cmp(&b.package.title));
    copies::name(&mut application.picked, &job.baseline, &listed);

    if manifests.is_empty() && application.picked.is_empty() && application.problems.is_empty() {
        let others = application
            .foreign
            .iter()
            .map(|(name, file)| format!("; {} is of {name}, which is not scanned", file.display()));
        return Err(error!(
            "{} has no project of Node, Python, Rust or Go, and no codec in C, C++ or Java{}",
            scope.root.display(),
            String::from_iter(others)
        ));
    }
    let is_absent =
        |stem: &&&str| stem.contains(':') && application.picked.iter().all(|it| it.stem != **stem);
    let absent = Vec::from_iter(listed.iter().filter(is_absent));
    if !absent.is_empty() {
        application
            .unchecked
            .push(format!("{}: in the baseline, and not installed", show::some_of(&absent)));
    }
    Ok(application)
}

/// The names and versions of those that are dependencies.
fn releases(packages: &[InstalledPackage]) -> BTreeSet<(&str, &str)> {
    let dependencies = packages.iter().filter(|it| !it.is_own());
    dependencies.map(|it| (it.title.as_str(), it.copy().version.as_str())).collect()
}
