//! Runs vector files against the reference, or against codecs.

mod grade;

use std::path::PathBuf;

pub(super) use grade::{cases, codec, is_one_plain_call, reference};

use super::run::{CodecReport, Run};
use super::selection::Selected;
use super::starter::Starter;
use super::workers::Workers;
use crate::drivers::description::Description;
use crate::drivers::flags::CodecFlags;
use crate::engine::connection::Unchecked;
use crate::engine::findings::Subject;
use crate::spec::vectors::Vector;
use crate::support::{Result, error};

pub(crate) struct CheckJob<'a> {
    pub(crate) vectors: Vec<Vector>,
    /// Sentences on the cases of the files that gave no vector.
    pub(crate) unread: Vec<String>,
    pub(crate) paths: &'a [PathBuf],
}

impl CheckJob<'_> {
    /// Of a group or a package, only the codecs that the vectors are for take part. Those in `names` always do.
    pub(crate) fn against_codecs(
        self,
        mut selected: Selected,
        names: &[String],
        starter: Starter,
        workers: Workers,
    ) -> Run {
        let has_vectors = |codec: &Description| {
            self.vectors.iter().any(|it| it.format.encoding == codec.terms.encoding)
        };
        if selected.codecs.iter().any(has_vectors) {
            selected.keep(
                |codec| has_vectors(codec) || names.contains(&codec.name),
                "no vector is for its encoding",
            );
        }
        let mut job = vec!["check".to_owned()];
        job.extend(self.paths.iter().map(|path| format!("--vectors={}", path.display())));
        let reports = workers.map(&selected.codecs, |description, _| {
            let own = for_codec(&self.vectors, description);
            with_unread(
                starter.report(description, &job, |subject, runner| codec(&subject, &own, runner)),
                &self.unread,
            )
        });
        selected.into_run(reports)
    }

    /// One report for each encoding.
    pub(crate) fn against_reference(self, flags: &CodecFlags) -> Result<Run> {
        let mut vectors = for_flags(self.vectors, flags)?;
        if vectors.is_empty() {
            return Err(error!(
                "none of the vectors is for the encoding and profile that were asked for"
            ));
        }
        let report = |own: &[Vector]| {
            let subject = Subject {
                codec: "reference".into(),
                version: env!("CARGO_PKG_VERSION").into(),
                profile: flags.profile.unwrap_or_default(),
                ..Subject::new(flags.wire.apply(own[0].format.encoding))
            };
            with_unread(reference(&subject, own).into(), &self.unread)
        };
        vectors.sort_by_key(|vector| vector.format.encoding);
        Ok(Run::of(vectors.chunk_by(|a, b| a.format.encoding == b.format.encoding).map(report)))
    }
}

fn with_unread(mut report: CodecReport, unread: &[String]) -> CodecReport {
    for sentence in unread {
        report
            .unchecked
            .push(Unchecked::Other("some cases of a vector file", format!("{sentence}.")));
    }
    report
}

/// The vectors of the codec's encoding, as they apply to its wire format and profile.
pub(crate) fn for_codec(vectors: &[Vector], codec: &Description) -> Vec<Vector> {
    let format = codec.terms.format();
    let own = vectors.iter().filter(|vector| vector.format.encoding == format.encoding);
    own.map(|vector| vector.adapted(format, codec.terms.profile)).collect()
}

/// With no codec, each vector keeps its own wire format, changed by the flags that are given.
pub(crate) fn for_flags(mut vectors: Vec<Vector>, flags: &CodecFlags) -> Result<Vec<Vector>> {
    if let Some(conflict) = flags.encoding.and_then(|it| flags.terms_for(it).conflict()) {
        return Err(error!("{conflict}"));
    }
    let profile = flags.profile.unwrap_or_default();
    let is_chosen = |vector: &Vector| {
        flags.encoding.is_none_or(|chosen| chosen == vector.format.encoding)
            && profile.applies_to(vector.format.encoding)
    };
    vectors.retain(is_chosen);
    for vector in &mut vectors {
        *vector = vector.adapted(flags.wire.apply(vector.format), profile);
    }
    Ok(vectors)
}
