//! `basediff export`.

use std::path::PathBuf;
use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::effort::Timeout;
use super::output;
use super::vector_files::VectorFiles;
use crate::drivers::description::Description;
use crate::drivers::languages;
use crate::drivers::languages::{LANGUAGES, Lang, TestFile};
use crate::engine::findings::Status;
use crate::engine::gate::Baseline;
use crate::jobs::selection::Selection;
use crate::jobs::{check, export};
use crate::output::export::{corpus, source};
use crate::spec::reference::{Rule, Validity};
use crate::spec::vectors::writers::{table, wycheproof};
use crate::spec::vectors::{Vector, VectorFile};
use crate::support::{Error, Result, error, files, show};

const SOURCE: &str = "exported by basediff";

#[derive(Clone, Copy)]
enum ExportFormat {
    Test(&'static Lang, &'static TestFile),
    Data(DataFormat),
}

#[derive(Clone, Copy, ValueEnum)]
enum DataFormat {
    /// One vector file in our format; several are merged
    Json,
    /// JSON in Wycheproof's shape
    Wycheproof,
    /// A table
    Csv,
    /// A folder of libFuzzer seeds
    Corpus,
}

/// Write vectors out as tests in another language, or as data
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  basediff export --to rust rust/base45 --rule decode.tail-overflow
  basediff export --to csv -e base45 --result invalid")]
pub(super) struct Args {
    /// What to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: ExportFormat,
    /// The codecs that the tests call, each in a file of its own. Without one, they have two functions to fill in
    #[arg(value_name = "CODEC")]
    codecs: Vec<String>,
    #[command(flatten)]
    vectors: VectorFiles,
    /// Keep only vectors of this rule. May be repeated
    #[arg(long, value_delimiter = ',')]
    rule: Vec<Rule>,
    /// Keep only vectors with this result. May be repeated
    #[arg(long, value_delimiter = ',')]
    result: Vec<Validity>,
    /// Leave out the vectors that a codec fails in a way that this baseline waives
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// The file to write, or the folder for `corpus` and for the tests of several codecs [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    selection: Selection,
}

impl ValueEnum for ExportFormat {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<ExportFormat>> = LazyLock::new(|| {
            let test =
                |lang: &'static Lang| Some(ExportFormat::Test(lang, lang.test_file.as_ref()?));
            let data = DataFormat::value_variants().iter().copied().map(ExportFormat::Data);
            let mut all: Vec<_> = LANGUAGES.iter().filter_map(test).chain(data).collect();
            // Two languages may share a format.
            all.dedup_by_key(|format| format.to_possible_value());
            all
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Test(_, file) => Some(PossibleValue::new(file.format.0).help(file.format.1)),
            Self::Data(format) => format.to_possible_value(),
        }
    }
}

/// Refuses a codec that a test in `lang` cannot call.
fn check_callable(lang: Lang, file: &TestFile, codec: &Description) -> Result<()> {
    match &languages::of(&codec.setup).test_file {
        Some(own) if own.format == file.format => Ok(()),
        _ => Err(error!(
            "{} is not described in {lang}, so a {lang} test cannot call it; leave the codec out to get two functions to fill in",
            codec.name.clone()
        )),
    }
}

fn nothing_to_export(count: usize) -> Error {
    error!("there is no vector to export: of the {count} read, none passes the filters")
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let out = self.out.as_deref();
        let selected = self.selection.resolve(&self.codecs)?;
        output::remark_on(&selected);
        let codecs = selected.codecs;
        let inputs =
            [&self.vectors.paths, self.baseline.as_slice(), &self.selection.files(&codecs)]
                .concat();
        output::keep_apart(&[output::target(out)], &inputs)?;
        if self.baseline.is_some() && codecs.is_empty() {
            return Err(error!("--baseline needs a codec, whose entries it applies"));
        }

        // A run that found nothing saves a file without vectors, and that must not spoil a merge.
        let (read, _) =
            self.vectors.read(&codecs, &self.selection.flags, self.vectors.paths.len() == 1)?;
        let count = read.len();
        let mut sets = Vec::new();
        for codec in &codecs {
            sets.push((
                Some(codec.clone()),
                self.unwaived(codec, self.chosen(check::for_codec(&read, codec)))?,
            ));
        }
        if codecs.is_empty() {
            sets.push((None, self.chosen(check::for_flags(read, &self.selection.flags)?)));
        }
        sets.retain(|(_, vectors)| !vectors.is_empty());
        match self.to {
            _ if sets.is_empty() => Err(nothing_to_export(count)),
            ExportFormat::Data(format) => {
                self.write_data(format, sets.into_iter().flat_map(|(_, vectors)| vectors))
            }
            ExportFormat::Test(lang, file) => {
                for (codec, vectors) in &mut sets {
                    let mut remarks = Vec::from_iter(export::allow_notes(vectors));
                    if let Some(codec) = codec {
                        check_callable(*lang, file, codec)?;
                        remarks.extend(export::offer_calls(codec, vectors));
                    }
                    remarks.iter().for_each(|it| output::remark(it));
                }
                match &sets[..] {
                    [(codec, vectors)] if codecs.len() < 2 => {
                        output::deliver(out, &source::render(file, codec.as_ref(), vectors, out)?)
                    }
                    _ => self.write_tests(file, &sets, &inputs),
                }
            }
        }
        .map(|()| Status::Pass)
    }

    /// Writes a file for each codec, or else none.
    fn write_tests(
        &self,
        file: &TestFile,
        sets: &[(Option<Description>, Vec<Vector>)],
        inputs: &[PathBuf],
    ) -> Result<()> {
        let folder = self.out.as_deref().filter(|path| !path.is_file());
        let folder = folder
            .ok_or_else(|| error!("each codec gets a file of its own; name a folder with --out"))?;
        let mut files: Vec<(PathBuf, String)> = Vec::new();
        for (codec, vectors) in sets {
            let title = codec.as_ref().map(|codec| codec.name.clone()).unwrap_or_default();
            let path = folder.join(source::file_name(file, &title));
            if files.iter().any(|(known, _)| *known == path) {
                return Err(error!(
                    "two codecs would both be written to {}; rename one",
                    path.display()
                ));
            }
            output::keep_apart(&[("--out", Some(&path))], inputs)?;
            let test = source::render(file, codec.as_ref(), vectors, Some(&path))?;
            files.push((path, test));
        }
        for (path, test) in files {
            output::deliver(Some(&path), &test)?;
            output::remark(&format!("wrote {}", path.display()));
        }
        Ok(())
    }

    fn write_data(&self, format: DataFormat, vectors: impl Iterator<Item = Vector>) -> Result<()> {
        let (out, file) = (self.out.as_deref(), VectorFile::new(SOURCE, vectors));
        let content = match format {
            DataFormat::Wycheproof => wycheproof::render(&file.vectors),
            DataFormat::Csv => table::render(&file.vectors),
            DataFormat::Corpus => {
                let folder =
                    out.ok_or_else(|| error!("--to corpus writes a folder; name it with --out"))?;
                return corpus::write(&file.vectors, folder);
            }
            DataFormat::Json => file.to_json(),
        };
        files::check_size(out.unwrap_or("the export".as_ref()), &content)?;
        output::deliver(out, &content)
    }

    /// With a baseline, the codec is run, to see which vectors it fails in a waived way.
    fn unwaived(&self, codec: &Description, mut vectors: Vec<Vector>) -> Result<Vec<Vector>> {
        let Some(path) = self.baseline.as_deref().filter(|_| !vectors.is_empty()) else {
            return Ok(vectors);
        };
        let count = vectors.len();
        export::drop_waived(codec, Baseline::read(path)?, self.timeout.starter(), &mut vectors)?;
        output::remark(&format!(
            "{}: left out {} of {}, as waived",
            codec.name.clone(),
            count - vectors.len(),
            show::counted(count, "vector")
        ));
        Ok(vectors)
    }

    /// The vectors that pass the filters, each once.
    fn chosen(&self, vectors: Vec<Vector>) -> Vec<Vector> {
        let mut vectors = VectorFile::new(SOURCE, vectors).vectors;
        let has_rule = |vector: &Vector, rule: &Rule| {
            vector.rules.contains(&rule.to_string())
                || vector.profile.unwrap_or_default().read(vector.format, &vector.text).rule
                    == Some(*rule)
        };
        vectors.retain(|vector| {
            self.rule.is_empty() || self.rule.iter().any(|rule| has_rule(vector, rule))
        });
        vectors.retain(|vector| self.result.is_empty() || self.result.contains(&vector.result));
        vectors
    }
}
