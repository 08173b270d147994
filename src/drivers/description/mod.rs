//! A codec description. The same one drives the adapter, the catalogue and the exported tests.

pub(crate) mod catalogue;
mod config;
mod encoding_flag;
mod expressions;
mod matrix;
mod package;
mod surroundings;
mod validate;

use std::path::PathBuf;

pub(crate) use config::read_config;
pub(crate) use encoding_flag::EncodingParser;
pub(crate) use expressions::{Expression, Role};
pub(crate) use package::{CallAccount, CallStatus, Discovered, Package};
use serde::{Deserialize, Deserializer};
pub(crate) use surroundings::CONFINEMENT_HINT;

use crate::drivers::languages::Lang;
use crate::spec::reference::{Format, Op, Profile, Scheme, Wire};
use crate::support::names::named;
use crate::support::{Result, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextAs {
    Bytes,
    Str,
}

named!(TextAs, "text type", { Bytes => "bytes", Str => "str" });

#[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct Description {
    /// The encoding. With a group of codecs, it selects among them
    #[arg(short, long, ignore_case = true, value_parser = EncodingParser, help_heading = "Wire format")]
    #[serde(deserialize_with = "encoding_flag::from_config")]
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

    /// The codec is compiled into basediff, under `name`.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) builtin: bool,
    /// It is a runtime's own codec, which nothing in the working folder or on a search path may replace.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) is_standard: bool,
    /// Whose implementation it has to be: words that `version_command` must print.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) vendor: Option<&'static str>,
    /// It is a package or a folder that was audited by name, so it and its build run confined.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) is_confined: bool,
    /// Where it runs instead of its working folder, if nothing is known of what it may write.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) scratch: Option<PathBuf>,
    /// Set if its calls were discovered.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) discovered: Option<Discovered>,
    /// The words that name this codec on a command line, if it has a name there.
    #[arg(skip)]
    #[serde(skip)]
    pub(crate) address: Vec<String>,
}

/// The endings of source files that code can name without their ending.
const SOURCES: &[&str] = &["py", "js", "cjs", "mjs", "rb", "pm", "java"];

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

impl Description {
    /// The flags that say how the codec is called, with their values.
    pub(crate) fn call_flags(&self) -> Vec<(&'static str, String)> {
        let one = |flag: &'static str, value: &Option<String>| {
            Vec::from_iter(value.clone().map(|value| (flag, value)))
        };
        let many = |flag: &'static str, values: &[String]| {
            values.iter().map(|value| (flag, value.clone())).collect()
        };
        [
            one("--lang", &self.lang.map(|lang| lang.to_string())),
            one("--package", &self.package),
            many("--features", &self.features),
            many("--import", &self.import),
            one("--encode", &self.encode),
            one("--decode", &self.decode),
            one("--encode-into", &self.encode_into),
            one("--decode-into", &self.decode_into),
            one("--encode-size", &self.encode_size),
            one("--decode-size", &self.decode_size),
            one("--encode-len", &self.encode_len),
            one("--decode-len", &self.decode_len),
            one("--encode-chunks", &self.encode_chunks),
            one("--decode-chunks", &self.decode_chunks),
            one("--text-as", &self.text_as.map(|text_as| text_as.to_string())),
            many("--rejects", &self.rejects),
            one("--cflags", &self.cflags),
            one("--interpreter", &self.interpreter),
            many("--env", &self.env),
            one("--cwd", &self.cwd),
            one("--version-command", &self.version_command),
        ]
        .concat()
    }

    /// The flags that ask for more calls of the same expressions. They also go with a codec that is named.
    pub(crate) fn promises(&self) -> Vec<String> {
        let in_place = self.in_place.then(|| "--in-place".into());
        in_place.into_iter().chain(self.threads.map(|count| format!("--threads={count}"))).collect()
    }

    /// All of its code and arguments as one text, to search for names in.
    pub(crate) fn code(&self) -> String {
        self.call_flags().into_iter().map(|(_, code)| code).collect::<Vec<_>>().join(" ")
    }

    /// Whether a codec is described at all, rather than only its format, profile or surroundings.
    pub(crate) fn describes_a_codec(&self) -> bool {
        let is_about_calls =
            |(flag, _): &(&str, String)| !["--interpreter", "--env", "--cwd"].contains(flag);
        !self.command.is_empty() || self.call_flags().iter().any(is_about_calls)
    }

    /// The words that select this codec on a command line. They come last, as they may hold `--`.
    pub(crate) fn words(&self) -> Vec<String> {
        if !self.address.is_empty() {
            return self.address.clone();
        }
        let spelt = |(flag, value): (&str, String)| match value.starts_with('-') {
            true => vec![format!("{flag}={value}")],
            false => vec![flag.into(), value],
        };
        let mut words: Vec<String> = self.call_flags().into_iter().flat_map(spelt).collect();
        words.extend(self.no_sanitize.then(|| "--no-sanitize".into()));
        words.extend(self.promises());
        if !self.command.is_empty() {
            words.push("--".into());
            words.extend(self.command.clone());
        }
        words
    }

    /// The files that the description names, as a path or as a module of the working folder.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let code = self.code();
        let is_in_path = |c: char| c.is_alphanumeric() || "_-./+".contains(c);
        let words: Vec<&str> =
            code.split(|c| !is_in_path(c)).filter(|word| !word.is_empty()).collect();
        let is_module = |path: &PathBuf| {
            let is_source =
                path.extension().is_some_and(|it| SOURCES.iter().any(|known| it == *known));
            let stem = path.file_stem().and_then(|stem| stem.to_str());
            is_source
                && words.iter().any(|word| word.trim_start_matches("./").split('.').next() == stem)
        };
        let modules = std::fs::read_dir(self.folder())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let paths = words.iter().copied().filter(|word| word.contains(['.', '/']));
        let named =
            paths.chain(self.command.iter().map(String::as_str)).map(|path| self.path(path));
        named.filter(|path| path.is_file()).chain(modules.filter(is_module)).collect()
    }

    /// The name in reports and baselines. It leaves out the version, so that it outlives an upgrade.
    pub(crate) fn title(&self) -> String {
        match (&self.name, self.lang, self.package_parts()) {
            (Some(name), ..) => name.clone(),
            (_, Some(lang), Some((package, _))) if !package.starts_with(['.', '/']) => {
                format!("{lang}/{package}")
            }
            (_, Some(lang), _) => format!("{lang}/custom"),
            _ => self.command_title(self.script().as_slice()),
        }
    }

    /// An adapter's first two words, which is its name in some stored baselines.
    pub(crate) fn former_title(&self) -> Option<String> {
        let second_word = self.command.get(1).filter(|_| self.name.is_none())?;
        Some(self.command_title(&[second_word])).filter(|former| *former != self.title())
    }

    /// The word of an adapter command that names what its program runs.
    fn script(&self) -> Option<&String> {
        let arguments = self.command.get(1..)?;
        let is_plain = |word: &&String| !word.starts_with('-') && !word.contains(['=', ' ', '\n']);
        let is_file =
            |word: &&String| self.path(word).extension().is_some() && self.path(word).is_file();
        let plain = || arguments.iter().filter(is_plain);
        plain().find(is_file).or_else(|| plain().next())
    }

    fn command_title(&self, arguments: &[&String]) -> String {
        let file_name = |path: &String| {
            path.trim_end_matches('/').rsplit('/').next().unwrap_or(path).to_owned()
        };
        self.command
            .first()
            .into_iter()
            .chain(arguments.iter().copied())
            .map(file_name)
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The package's name, and its version if one is given.
    pub(crate) fn package_parts(&self) -> Option<(&str, Option<&str>)> {
        let package = self.package.as_deref()?;
        let parts = package
            .split_once("==")
            .or(package.rsplit_once('@').filter(|(name, _)| !name.is_empty()));
        Some(parts.map_or((package, None), |(name, version)| (name, Some(version))))
    }

    /// The same description, with its package pinned.
    pub(crate) fn at_version(&self, version: &str) -> Self {
        let separator = self.language().registry.as_ref().map_or("@", |it| it.before_version);
        let package = self.package_parts().map(|(name, _)| format!("{name}{separator}{version}"));
        Self { package, address: Vec::new(), ..self.clone() }
    }

    pub(crate) fn format(&self) -> Result<Format> {
        let missing =
            || error!("the codec has no encoding; pass -e (in a config file, set `encoding`)");
        Ok(self.wire.apply(self.encoding.ok_or_else(missing)?))
    }

    /// The expression that a plain call of `op` runs.
    pub(crate) fn call(&self, op: Op) -> Option<&str> {
        match op {
            Op::Encode => self
                .encode
                .as_deref()
                .or(self.encode_into.as_deref())
                .or(self.encode_chunks.as_deref()),
            Op::Decode => self
                .decode
                .as_deref()
                .or(self.decode_into.as_deref())
                .or(self.decode_chunks.as_deref()),
        }
    }

    /// Why the wire options or the profile do not go with the encoding, if they do not.
    pub(crate) fn misfit(&self) -> Option<String> {
        let encoding = self.encoding?;
        let profile = self.profile.unwrap_or_default();
        if self.wire.no_padding && !encoding.has_padding() {
            Some(format!("--no-padding does not apply to {encoding}, which has no padding"))
        } else if self.wire.lowercase && !encoding.has_case() {
            Some(format!("--lowercase does not apply to {encoding}, whose letter case is fixed"))
        } else if self.wire.fill_left && !encoding.may_fill_left() {
            Some(format!("--fill-left is for base32-crockford, not {encoding}"))
        } else if self.wire.hrp.is_some() && !Format::of(encoding).has_hrp() {
            Some(format!("--hrp is for bech32 and bech32m, not {encoding}"))
        } else if self.wire.line_end.is_some() && !self.wire.apply(encoding).has_lines() {
            Some("--line-end needs --wrap or --final-newline".into())
        } else if self.wire.final_newline_if.is_some()
            && self.wire.apply(encoding).final_newline_if.is_none()
        {
            Some("--final-newline-if needs --wrap, and does not go with --final-newline".into())
        } else if let Some(lang) =
            self.lang.filter(|lang| self.is_for_strings() && !lang.has_strings)
        {
            Some(format!(
                "--data-as str does not go with --lang {lang}, which has no type for strings"
            ))
        } else if !profile.applies_to(encoding) {
            Some(format!("the profile `{profile}` is for base64 and base64url, not {encoding}"))
        } else {
            self.broken_promise()
        }
    }
}
