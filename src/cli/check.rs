//! `basediff check`.

use super::jobs::Jobs;
use super::output::{self, Output};
use super::selection::Selection;
use super::timeout::Timeout;
use super::vector_files::{self, VectorFiles};
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Status, Subject};
use crate::jobs::check;
use crate::jobs::codec_report::{CodecReport, start_and_report};
use crate::spec::vectors::Vector;
use crate::support::{Result, error};

/// Run vector files against the reference, or against codecs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  basediff check\n  basediff check rust/qr-base45")]
pub(super) struct Args {
    /// Catalogue entries or groups, or names from --config [default: the reference]
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    #[command(flatten)]
    vectors: VectorFiles,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut codecs = self.selection.resolve(&self.codecs)?;
        let inputs = [self.vectors.paths.clone(), self.selection.files(&codecs)].concat();
        output::keep_apart(&[self.output.target()], &inputs)?;
        let (vectors, left_out) = self.vectors.read(&codecs, &self.selection.flags, true)?;
        let emit = |mut reports: Vec<CodecReport>| {
            let unchecked = |sentence: &String| {
                Unchecked::Other("some cases of a vector file", format!("{sentence}."))
            };
            reports
                .iter_mut()
                .for_each(|report| report.unchecked.extend(left_out.iter().map(unchecked)));
            self.output.emit(&mut reports, None)
        };
        if codecs.is_empty() {
            return emit(self.against_reference(vectors)?);
        }
        // Of a group, only the members that the vectors are for take part.
        let has_vectors = |codec: &crate::drivers::description::Description| {
            vectors.iter().any(|vector| vector.format.encoding == codec.terms.encoding)
        };
        if codecs.iter().any(has_vectors) {
            codecs.retain(|codec| has_vectors(codec) || self.codecs.contains(&codec.name));
        }
        let files = self.vectors.paths.iter().map(|path| format!("--vectors={}", path.display()));
        let job: Vec<String> = ["check".into()].into_iter().chain(files).collect();
        let reports = self.jobs.map(&codecs, |codec, _| {
            let own = vector_files::for_codec(&vectors, codec);
            start_and_report(codec, self.timeout.case_timeout, &job, |subject, runner| {
                check::codec(&subject, &own, runner)
            })
        });
        emit(reports)
    }

    /// One report for each encoding.
    fn against_reference(&self, vectors: Vec<Vector>) -> Result<Vec<CodecReport>> {
        let flags = &self.selection.flags;
        let mut vectors = vector_files::for_flags(vectors, flags)?;
        if vectors.is_empty() {
            return Err(error!(
                "none of the vectors is for the encoding and profile that were asked for"
            ));
        }
        let report = |own: &[Vector]| {
            let encoding = own[0].format.encoding;
            let subject = Subject {
                codec: "reference".into(),
                version: env!("CARGO_PKG_VERSION").into(),
                profile: flags.profile.unwrap_or_default(),
                ..Subject::new(flags.wire.apply(encoding))
            };
            CodecReport::from(check::reference(&subject, own))
        };
        vectors.sort_by_key(|vector| vector.format.encoding);
        Ok(vectors.chunk_by(|a, b| a.format.encoding == b.format.encoding).map(report).collect())
    }
}
