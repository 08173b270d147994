//! Audits the releases of a package until each finding's first and last one is known.

use super::{Audited, Timeline};
use crate::drivers::description::{Description, Provider, Setup};
use crate::drivers::discover::Source;
use crate::drivers::languages;
use crate::drivers::process::sandbox;
use crate::engine::audit::Audit;
use crate::engine::connection::Progress;
use crate::jobs::selection::{Selected, Selection};
use crate::jobs::starter::Starter;
use crate::jobs::workers::Workers;
use crate::support::interrupt::interrupted;
use crate::support::{Result, error, show};

pub(crate) struct HistoryJob {
    pub(crate) name: Option<String>,
    /// Just these releases, if there are any.
    pub(crate) versions: Vec<String>,
    pub(crate) case_limit: Option<usize>,
    pub(crate) is_quick: bool,
    pub(crate) selection: Selection,
    pub(crate) starter: Starter,
    pub(crate) workers: Workers,
}

/// What is followed through its releases.
enum Target {
    /// A package, whose codecs are discovered anew in each.
    Package(Source),
    Codec(Box<Description>),
}

impl Target {
    fn setup(&self) -> &Setup {
        match self {
            Self::Package(source) => &source.starts[0],
            Self::Codec(codec) => &codec.setup,
        }
    }
}

impl HistoryJob {
    pub(crate) fn run(&self) -> Result<Timeline> {
        if self.selection.flags.installed_in.is_some() {
            return Err(error!(
                "history audits the releases of a registry, so --installed-in does not go with it"
            ));
        }
        let target = self.target()?;
        let package =
            target.as_ref().map(Target::setup).filter(|it| it.published_package().is_some());
        let (Some(target), Some(package)) = (&target, package) else {
            return Err(error!(
                "history needs npm:NAME, pypi:NAME, crate:NAME, or a description with --package"
            ));
        };
        let package = Setup {
            no_confine: package.no_confine || self.selection.flags.no_confine,
            ..package.clone()
        };
        if !package.no_confine {
            sandbox::check()?;
        }
        let mut history = Timeline::new(self.versions(&package)?);
        let mut due = history.sample(!self.versions.is_empty());
        while !due.is_empty() && interrupted().is_ok() {
            let version = |at: &usize| history.releases[*at].version.clone();
            let audits =
                self.workers.map_named("releases", &due, version, |at, progress| {
                    match self.codecs_at(target, &version(at)) {
                        Ok(selected) => self.audit(selected, progress),
                        Err(cause) => Audited { problems: vec![cause.0], ..Audited::default() },
                    }
                });
            due.iter()
                .zip(audits)
                .for_each(|(&at, audited)| history.releases[at].audited = Some(audited));
            self.replay(&mut history);
            due = history.bisect();
        }
        Ok(history)
    }

    fn target(&self) -> Result<Option<Target>> {
        match &self.name {
            Some(name) if Source::is_meant_by(name) => {
                Ok(Some(Target::Package(Source::parse(name)?)))
            }
            name => Ok(self.selection.at_most_one(name.as_ref())?.map(Box::new).map(Target::Codec)),
        }
    }

    fn codecs_at(&self, target: &Target, version: &str) -> Result<Selected> {
        match target {
            Target::Package(source) => self.selection.discovered(&source.at(version)),
            Target::Codec(codec) => {
                let mut release = codec.at_version(version);
                // Only one release of a crate is compiled in.
                if release.setup.is_builtin() {
                    release.setup.provider = Provider::Runtime;
                }
                Ok(Selected { codecs: vec![release], ..Selected::default() })
            }
        }
    }

    fn versions(&self, package: &Setup) -> Result<Vec<String>> {
        let is_version = |it: &&String| {
            it.starts_with(|c: char| c.is_ascii_digit())
                && it.chars().all(|c| c.is_ascii_alphanumeric() || ".+-!".contains(c))
        };
        if let Some(other) = self.versions.iter().find(|it| !is_version(it)) {
            return Err(error!(
                "--versions takes exact versions, and {} is none",
                show::text(other.as_bytes())
            ));
        }
        let mut versions = self.versions.clone();
        if let Some(registry) = &languages::of(package).registry {
            versions.sort_by(|a, b| (registry.order)(a, b));
        }
        versions.dedup();
        let versions = if versions.is_empty() { languages::releases(package)? } else { versions };
        if versions.is_empty() {
            Err(error!("the package has no release; name pre-releases with --versions"))
        } else {
            Ok(versions)
        }
    }

    fn audit(&self, selected: Selected, progress: Progress) -> Audited {
        let job: Vec<String> = ["audit".into()]
            .into_iter()
            .chain(self.case_limit.map(|limit| format!("--max-cases={limit}")))
            .chain(self.is_quick.then(|| "--quick".into()))
            .collect();
        let audit = |codec: Description| {
            let report = self.starter.report(&codec, &job, |subject, runner| {
                Audit {
                    case_limit: self.case_limit,
                    is_quick: self.is_quick,
                    subject: subject.clone(),
                    ..Audit::new(subject.format)
                }
                .run_on(runner, progress)
            });
            (codec, report.report)
        };
        let problems = selected.packages.into_iter().flat_map(|package| package.problems).collect();
        Audited { codecs: selected.codecs.into_iter().map(audit).collect(), problems }
    }

    fn replay(&self, history: &mut Timeline) {
        let audited: Vec<usize> = (0..history.releases.len())
            .filter(|&at| history.releases[at].audited.is_some())
            .collect();
        let version = |at: &usize| history.releases[*at].version.clone();
        let replays = self.workers.map_named("replaying", &audited, version, |&at, _| {
            history.replay_on(at, self.starter.case_timeout)
        });
        audited.into_iter().zip(replays).for_each(|(at, replays)| history.add_replays(at, replays));
    }
}
