//! `basediff history`.

use std::path::PathBuf;

use super::jobs::Jobs;
use super::output::{self, TextOrJson};
use super::selection::Selection;
use super::timeout::Timeout;
use crate::drivers::description::{Description, Provider, Setup};
use crate::drivers::discover::Source;
use crate::drivers::languages;
use crate::drivers::process::sandbox;
use crate::engine::audit::Audit;
use crate::engine::connection::Progress;
use crate::engine::findings::Status;
use crate::jobs::codec_report::start_and_report;
use crate::jobs::history::{Audited, Timeline};
use crate::output::report;
use crate::support::interrupt::interrupted;
use crate::support::{Result, error, show};

/// Audit the releases of a package, and say which have each finding
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  basediff history npm:hi-base32 --versions 0.5.0,0.5.1 --max-cases 900"
)]
pub(super) struct Args {
    /// npm:NAME, pypi:NAME, crate:NAME, or a name from --config. Or describe a codec with --package
    name: Option<String>,
    /// Audit just these releases [default: all up to 30, and otherwise a sample that is then bisected]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    versions: Vec<String>,
    /// Sample each audit's plan down to about N cases
    #[arg(long, value_name = "N")]
    max_cases: Option<usize>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    /// The report's format
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
    /// Show every finding in full, with the command that repeats it
    #[arg(short, long)]
    verbose: bool,
    /// Write the report to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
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

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        output::keep_apart(&[output::target(self.out.as_deref())], &self.selection.files(&[]))?;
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
            let audits = self.jobs.map_named("releases", &due, version, |at, progress| match self
                .codecs_at(target, &version(at))
            {
                Ok(codecs) => self.audit(codecs, progress),
                Err(cause) => Audited { problems: vec![cause.0], ..Audited::default() },
            });
            due.iter()
                .zip(audits)
                .for_each(|(&at, audited)| history.releases[at].audited = Some(audited));
            self.replay(&mut history);
            due = history.bisect();
        }
        let content = match self.format {
            TextOrJson::Text => {
                report::history::text(&history, output::layout(self.out.as_deref()), self.verbose)
            }
            TextOrJson::Json => report::history::json(&history),
        };
        output::deliver(self.out.as_deref(), &content)?;
        interrupted().map(|()| history.status())
    }

    fn target(&self) -> Result<Option<Target>> {
        match &self.name {
            Some(name) if Source::is_meant_by(name) => {
                Ok(Some(Target::Package(Source::parse(name)?)))
            }
            name => Ok(self.selection.at_most_one(name.as_ref())?.map(Box::new).map(Target::Codec)),
        }
    }

    fn codecs_at(&self, target: &Target, version: &str) -> Result<Vec<Description>> {
        match target {
            Target::Package(source) => self.selection.discovered(&source.at(version)),
            Target::Codec(codec) => {
                let mut release = codec.at_version(version);
                // Only one release of a crate is compiled in.
                if release.setup.is_builtin() {
                    release.setup.provider = Provider::Runtime;
                }
                Ok(vec![release])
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

    fn audit(&self, codecs: Vec<Description>, progress: Progress) -> Audited {
        let job: Vec<String> = ["audit".into()]
            .into_iter()
            .chain(self.max_cases.map(|limit| format!("--max-cases={limit}")))
            .collect();
        let audit = |codec: Description| {
            let report =
                start_and_report(&codec, self.timeout.case_timeout, &job, |subject, runner| {
                    Audit {
                        case_limit: self.max_cases,
                        subject: subject.clone(),
                        ..Audit::new(subject.format)
                    }
                    .run_on(runner, progress)
                });
            (codec, report.report)
        };
        Audited { codecs: codecs.into_iter().map(audit).collect(), problems: Vec::new() }
    }

    fn replay(&self, history: &mut Timeline) {
        let audited: Vec<usize> = (0..history.releases.len())
            .filter(|&at| history.releases[at].audited.is_some())
            .collect();
        let version = |at: &usize| history.releases[*at].version.clone();
        let replays = self.jobs.map_named("replaying", &audited, version, |&at, _| {
            history.replay_on(at, self.timeout.case_timeout)
        });
        audited.into_iter().zip(replays).for_each(|(at, replays)| history.add_replays(at, replays));
    }
}
