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
