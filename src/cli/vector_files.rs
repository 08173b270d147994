//! The vectors that `check` and `export` work on.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::drivers::description::Description;
use crate::drivers::flags::CodecFlags;
use crate::spec::reference::Scheme;
use crate::spec::vectors::{self, Assumed, Vector, VectorFile};
use crate::support::{Result, error, files};

#[derive(clap::Args)]
pub(super) struct VectorFiles {
    /// A vector file: ours, Wycheproof-shaped JSON, JSON lists of cases, CSV, TSV or multibase's CSV. May be repeated [default: the built-in files]
    #[arg(long = "vectors", value_name = "FILE")]
    pub(super) paths: Vec<PathBuf>,
}

impl VectorFiles {
    /// Reads the files. A lone codec, or else `flags`, gives the format where a file names none. With
    /// `each_counts`, a file without vectors is an error. Beside the vectors come sentences on the cases that gave none.
    pub(super) fn read(
        &self,
        codecs: &[Description],
        flags: &CodecFlags,
        each_counts: bool,
    ) -> Result<(Vec<Vector>, Vec<String>)> {
        if self.paths.is_empty() {
            let chosen = codecs.iter().map(|codec| codec.terms.encoding).chain(flags.encoding);
            let encodings: BTreeSet<Scheme> = Scheme::named().chain(chosen).collect();
            return Ok((
                encodings.into_iter().flat_map(vectors::builtin_for).collect(),
                Vec::new(),
            ));
        }
        let assumed = match codecs {
            [only] => Assumed { encoding: Some(only.terms.encoding), wire: only.terms.wire },
            _ => Assumed { encoding: flags.encoding, wire: flags.wire },
        };
        let (mut all, mut left_out) = (Vec::new(), Vec::new());
        for path in &self.paths {
            let file = VectorFile::parse(&path.display().to_string(), files::read(path)?, assumed)?;
            file.remark.iter().chain(&file.left_out).for_each(|it| super::output::remark(it));
            left_out.extend(file.left_out);
            if file.vectors.is_empty() && each_counts {
                return Err(error!("{}:1: the file has no vectors", path.display()));
            }
            if all.is_empty() { all = file.vectors } else { all.extend(file.vectors) }
        }
        Ok((all, left_out))
    }
}

/// The vectors of the codec's encoding, as they apply to its wire format and profile.
pub(super) fn for_codec(vectors: &[Vector], codec: &Description) -> Vec<Vector> {
    let format = codec.terms.format();
    let own = vectors.iter().filter(|vector| vector.format.encoding == format.encoding);
    own.map(|vector| vector.adapted(format, codec.terms.profile)).collect()
}

/// With no codec, each vector keeps its own wire format, changed by the flags that are given.
pub(super) fn for_flags(mut vectors: Vec<Vector>, flags: &CodecFlags) -> Result<Vec<Vector>> {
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
