//! `basediff export`.

use std::path::PathBuf;

use super::output;
use super::selection::Selection;
use super::vector_files::{self, VectorFiles};
use crate::codec::external::{Description, Lang};
use crate::export::{corpus, source, table, wycheproof};
use crate::findings::Status;
use crate::reference::{Rule, Validity};
use crate::support::{Result, error, files};
use crate::vectors::{Vector, VectorFile};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// A Rust integration test
    Rust,
    /// A Go test
    Go,
    /// A pytest file
    Pytest,
    /// A file for `node --test`
    Node,
    /// A JUnit 5 class
    Java,
    /// A C or C++ file with a `main`
    C,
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
    to: Target,
    /// The codec that the tests call. Without one, they have two functions to fill in
    codec: Option<String>,
    #[command(flatten)]
    vectors: VectorFiles,
    /// Keep only vectors of this rule. May be repeated
    #[arg(long, value_delimiter = ',')]
    rule: Vec<Rule>,
    /// Keep only vectors with this result. May be repeated
    #[arg(long, value_delimiter = ',')]
    result: Vec<Validity>,
    /// The file to write, or for `corpus` the folder [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let out = self.out.as_deref();

        let codec = self.selection.at_most_one(self.codec.as_ref())?;
        let inputs = [self.vectors.paths.clone(), self.selection.files(codec.as_slice())].concat();
        output::keep_apart(&[output::target(out)], &inputs)?;
        let file = self.chosen(codec.as_ref())?;
        let vectors = &file.vectors;
        let tests = |lang: Lang| match &codec {
            Some(codec) if codec.lang != Some(lang) => Err(error!(
                "{} is not described in {lang}, so a {lang} test cannot call it; leave the codec out to get two functions to fill in",
                codec.title()
            )),
            _ => {
                let file =
                    lang.language().test_file.as_ref().expect("each target's language has one");
                source::render(file, codec.as_ref(), vectors, out)
            }
        };
        let content = match self.to {
            Target::Rust => tests(Lang::Rust)?,
            Target::Go => tests(Lang::Go)?,
            Target::Pytest => tests(Lang::Python)?,
            Target::Node => tests(Lang::Node)?,
            Target::Java => tests(Lang::Java)?,
            Target::C if codec.as_ref().is_some_and(|codec| codec.lang == Some(Lang::Cpp)) => {
                tests(Lang::Cpp)?
            }
            Target::C => tests(Lang::C)?,
            Target::Json => file.to_json(),
            Target::Wycheproof => wycheproof::render(vectors),
            Target::Csv => table::render(vectors),
            Target::Corpus => {
                let folder =
                    out.ok_or_else(|| error!("--to corpus writes a folder; name it with --out"))?;
                return corpus::write(vectors, folder).map(|()| Status::Pass);
            }
        };
        if matches!(self.to, Target::Json | Target::Wycheproof | Target::Csv) {
            files::check_size(out.unwrap_or("the export".as_ref()), &content)?;
        }
        output::deliver(out, &content).map(|()| Status::Pass)
    }

    /// The vectors that pass the filters, each once.
    fn chosen(&self, codec: Option<&Description>) -> Result<VectorFile> {
        let flags = &self.selection.flags;
        // A run that found nothing saves a file without vectors, and that must not spoil a merge.
        let read = self.vectors.read(codec.unwrap_or(flags), self.vectors.paths.len() == 1)?;
        let count = read.len();
        let adapted = match codec {
            Some(codec) => vector_files::for_codec(&read, codec)?,
            None => vector_files::for_flags(read, flags)?,
        };
        let mut file = VectorFile::new("exported by basediff", adapted);
        let vectors = &mut file.vectors;
        let has_rule = |vector: &Vector, rule: &Rule| {
            vector.rules.contains(&rule.to_string())
                || vector.profile.unwrap_or_default().read(vector.format, &vector.text).rule
                    == Some(*rule)
        };
        vectors.retain(|vector| {
            self.rule.is_empty() || self.rule.iter().any(|rule| has_rule(vector, rule))
        });
        vectors.retain(|vector| self.result.is_empty() || self.result.contains(&vector.result));
        if vectors.is_empty() {
            Err(error!(
                "there is no vector to export: of the {} read, none passes the filters",
                count
            ))
        } else {
            Ok(file)
        }
    }
}
