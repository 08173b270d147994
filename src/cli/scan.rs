//! `basediff scan`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{audit, diff, output};
use crate::drivers::description::Description;
use crate::drivers::discover::{Found, Source};
use crate::drivers::process::sandbox;
use crate::engine::findings::Status;
use crate::jobs::codec_report::CodecReport;
use crate::jobs::diff::{Comparison, Options};
use crate::jobs::scan::{Dependency, ScanState, read_application};
use crate::spec::reference::{Op, Scheme};
use crate::support::{Result, error, show};

/// The decoders of one encoding are compared on about this many cases.
const COMPARED_CASES: usize = 2_000;

/// Audit the codecs among an application's dependencies, at their locked versions
#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("quick", |it| it.hide(true)),
    mut_arg("no_remedies", |it| it.hide(true)),
    after_help = "Example:\n  echo base45==0.4.4 > requirements.txt && basediff scan"
)]
pub(super) struct Args {
    /// A folder with package-lock.json, Cargo.lock, uv.lock or requirements.txt in or below it, or one such file
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Look for another call or a guard that has no errors, as `audit` does
    #[arg(long, conflicts_with = "no_remedies", help_heading = audit::EFFORT)]
    remedies: bool,
    #[command(flatten)]
    options: audit::Options,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Status> {
        let selection = &self.options.selection;
        if selection.config.is_some()
            || selection.flags.describes_a_codec()
            || selection.flags.cwd.is_some()
        {
            return Err(error!(
                "scan takes its codecs from lock files; give --config, --cwd and descriptions to `basediff audit`"
            ));
        }
        selection.flags.check_variables()?;
        (self.options.quick, self.options.no_remedies) =
            (self.options.max_cases.is_none(), !self.remedies);
        let (options, mut application) = (&self.options, read_application(&self.folder)?);
        let inputs = application
            .files
            .iter()
            .map(PathBuf::from)
            .chain(application.picked.iter().map(|it| it.locked.file.clone()));
        let baseline = options.open(&Vec::from_iter(inputs))?;

        if !application.picked.is_empty() && !options.selection.flags.no_confine {
            sandbox::check()?;
        }
        let (codecs, whole) = self.search(&mut application.picked);
        let reports = options.reports("audit", codecs, &baseline, |codecs, report| {
            options.audit_each(codecs, report)
        });
        application.comparisons = self.compare(&reports);
        options.finish(reports, &baseline, &whole, Some(&application))
    }

    /// Installs and searches what is picked. Returns the codecs, and the names of the packages that were searched.
    fn search(&self, picked: &mut [Dependency]) -> (Vec<Description>, Vec<String>) {
        let mut open =
            Vec::from_iter(picked.iter_mut().filter(|it| matches!(it.state, ScanState::Open)));
        output::remark(&format!(
            "installing and searching {}",
            show::counted(open.len(), "package")
        ));
        let search = |dependency: &Dependency| -> Result<(String, Found)> {
            // A lock file may hold any text, so this also makes sure that the name is one.
            let named = Source::parse(&dependency.title)?;
            let shows_version = open.iter().filter(|it| it.title == dependency.title).count() > 1;
            let source = Source { starts: vec![dependency.start.clone()], shows_version, ..named };
            Ok((source.stem(), self.options.selection.search(&source)?))
        };
        let results = self.options.jobs.map_named(
            "packages",
            &open,
            |it| it.title.clone(),
            |it, _| search(it),
        );
        let (mut all, mut whole) = (Vec::new(), Vec::new());
        for (dependency, result) in open.iter_mut().zip(results) {
            dependency.state = match result {
                Err(cause) => ScanState::Failed(cause.0),
                Ok((_, Found { codecs: Err(_), problems, .. })) if !problems.is_empty() => {
                    ScanState::Failed(problems.join("\n"))
                }
                Ok((stem, Found { package, codecs, .. })) => {
                    let selected = codecs
                        .and_then(|codecs| self.options.selection.members(&stem, codecs.iter()));
                    all.extend(selected.unwrap_or_default());
                    whole.push(stem);
                    ScanState::Searched(package)
                }
            };
        }
        (all, whole)
    }

    /// For each encoding, compares the first decoder of each package that reads it without a prefix.
    fn compare(&self, reports: &[CodecReport]) -> Vec<(Vec<String>, Comparison)> {
        let mut decoders: BTreeMap<(Scheme, bool), Vec<Description>> = BTreeMap::new();
        let is_plain_decoder = |it: &&CodecReport| {
            it.ops.contains(&Op::Decode) && !it.format.has_affixes() && it.format.hrp.is_none()
        };
        for report in reports.iter().filter(is_plain_decoder) {
            let alike =
                decoders.entry((report.format.encoding, report.format.is_for_strings)).or_default();
            let is_new = |codec: &Description| {
                alike.iter().all(|it| {
                    it.setup.package != codec.setup.package || it.setup.lang != codec.setup.lang
                })
            };
            alike.extend(report.description.clone().filter(is_new));
        }
        let groups = Vec::from_iter(decoders.into_iter().filter(|(_, codecs)| codecs.len() > 1));
        let options = Options {
            seed: self.options.seed,
            case_limit: Some(COMPARED_CASES),
            sample: None,
            waivers: &[],
        };
        let compare = |codecs: &[Description]| {
            let mut comparison = diff::compare(codecs, &self.options.timeout, &options)
                .unwrap_or_else(|cause| Comparison::failed(cause.0));
            comparison.differences.retain(|it| it.case.op == Op::Decode);
            (codecs.iter().flat_map(|it| it.words().into_iter().take(1)).collect(), comparison)
        };
        self.options.jobs.map_named(
            "comparisons",
            &groups,
            |((encoding, _), _)| encoding.to_string(),
            |(_, codecs), _| compare(codecs),
        )
    }
}
