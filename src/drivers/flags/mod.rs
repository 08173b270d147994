//! A codec as it is typed: in flags, in a config file or in the catalogue. `resolve` makes a description of it.

pub(crate) mod catalogue;
mod config;
mod encoding;
mod matrix;
mod resolve;
mod wire;

pub(crate) use config::read_config;
pub(crate) use encoding::EncodingParser;
use serde::{Deserialize, Deserializer};

use crate::drivers::description::TextAs;
use crate::drivers::languages::Lang;
use crate::spec::reference::{Profile, Scheme, Wire};

#[derive(Clone, Debug, Default, Deserialize, clap::Args)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct CodecFlags {
    /// The encoding. With a group of codecs, it selects among them
    #[arg(short, long, ignore_case = true, value_parser = EncodingParser, help_heading = "Wire format")]
    #[serde(deserialize_with = "encoding::from_config")]
    pub(crate) encoding: Option<Scheme>,
    /// Other symbols for the encoding, in order of value. `radix` takes any number of them
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true, help_heading = "Wire format")]
    pub(crate) alphabet: Option<String>,
    #[command(flatten, next_help_heading = "Wire format")]
    #[serde(flatten)]
    pub(crate) wire: Wire,
    /// Demand just this wire format: to write another one is an error, and no note
    #[arg(long, help_heading = "Wire format")]
    pub(crate) exact_format: bool,
    /// How strict a decoder must be [default: rfc]
    #[arg(long, help_heading = "Wire format")]
    pub(crate) profile: Option<Profile>,

    /// The language of the expressions; `sh` for shell commands that filter stdin to stdout
    #[arg(long, help_heading = DESCRIBE)]
    pub(crate) lang: Option<Lang>,
    /// A package to install first: base45==0.4.1 (python), base45@3.0.0 (node, rust) or a path (rust)
    #[arg(long, help_heading = DESCRIBE)]
    pub(crate) package: Option<String>,
    /// Cargo features of the package
    #[arg(long, value_delimiter = ',', help_heading = DESCRIBE)]
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) features: Vec<String>,
    /// Code that comes first: imports, and helpers
    #[arg(long, value_name = "CODE", help_heading = DESCRIBE)]
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) import: Vec<String>,
    /// An expression that encodes `data`
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) encode: Option<String>,
    /// An expression that decodes `text`
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) decode: Option<String>,
    /// An expression that encodes `data` into `out`, and gives the length written
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) encode_into: Option<String>,
    /// An expression that says how large `out` must be for `data`; `out` then has no other size
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) encode_size: Option<String>,
    /// An expression that decodes `text` into `out`, and gives the length written
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) decode_into: Option<String>,
    /// An expression that says how large `out` must be for `text`; `out` then has no other size
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) decode_size: Option<String>,
    /// An expression that says how much room the text of `n` bytes needs. It is asked at the limits of its type
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) encode_len: Option<String>,
    /// An expression that says how much room the data of a text of length `n` needs
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) decode_len: Option<String>,
    /// An expression that encodes a stream, given as `chunks` or `reader`
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) encode_chunks: Option<String>,
    /// An expression that decodes a stream, given as `chunks` or `reader`
    #[arg(long, value_name = "EXPR", help_heading = DESCRIBE)]
    pub(crate) decode_chunks: Option<String>,
    /// The decoder promises to work with `out` at `text`, and is also called so (C and C++)
    #[arg(long, help_heading = DESCRIBE)]
    pub(crate) in_place: bool,
    /// The codec promises that N threads may call it at once (C, C++, Rust, Go and Java)
    #[arg(long, value_name = "N", help_heading = DESCRIBE)]
    pub(crate) threads: Option<usize>,
    /// The type of `text` [default: str in node and java, otherwise bytes]
    #[arg(long, help_heading = DESCRIBE)]
    pub(crate) text_as: Option<TextAs>,
    /// An exception type that means rejection; all others are then crashes
    #[arg(long, value_name = "TYPE", value_delimiter = ',', help_heading = DESCRIBE)]
    #[serde(deserialize_with = "one_or_many")]
    pub(crate) rejects: Vec<String>,
    /// More arguments for the C or C++ compiler, such as source files and libraries
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true, help_heading = DESCRIBE)]
    pub(crate) cflags: Option<String>,
    /// Build C, C++ and Rust without AddressSanitizer
    #[arg(long, help_heading = DESCRIBE)]
    pub(crate) no_sanitize: bool,
    /// Run a package or a folder with your own rights: your files, your variables and the network
    #[arg(long, help_heading = "Choosing codecs")]
    pub(crate) no_confine: bool,
    /// Take a package as this project has it installed, and not from its registry
    #[arg(long, value_name = "DIR", help_heading = "Choosing codecs")]
    pub(crate) installed_in: Option<String>,
    /// The interpreter of Python, Node, Ruby, PHP or Perl, such as python3.9
    #[arg(long, value_name = "PROGRAM", help_heading = DESCRIBE)]
    pub(crate) interpreter: Option<String>,
    /// An environment variable for the codec and its build. May be repeated
    #[arg(long, value_name = "NAME=VALUE", help_heading = DESCRIBE)]
    #[serde(deserialize_with = "variables")]
    pub(crate) env: Vec<String>,
    /// The working folder of the codec and its build
    #[arg(long, value_name = "DIR", help_heading = DESCRIBE)]
    pub(crate) cwd: Option<String>,
    /// A shell command that prints the codec's version
    #[arg(long, value_name = "COMMAND", help_heading = DESCRIBE)]
    pub(crate) version_command: Option<String>,
    /// The codec's name in reports and baselines
    #[arg(long, help_heading = DESCRIBE)]
    pub(crate) name: Option<String>,
    /// Your own adapter, which speaks protocol 1
    #[arg(last = true, help_heading = DESCRIBE)]
    pub(crate) command: Vec<String>,
}

const DESCRIBE: &str = "Describing a codec";

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Strings::deserialize(from)? {
        Strings::One(one) => vec![one],
        Strings::Many(many) => many,
    })
}

fn variables<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let table = std::collections::BTreeMap::<String, String>::deserialize(from)?;
    Ok(table.iter().map(|(name, value)| format!("{name}={value}")).collect())
}
