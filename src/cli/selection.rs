//! Which codecs a command is about: catalogue names, a config file, or a description in flags.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};

use crate::drivers::description::{Description, Discovered, Promises, Setup, Terms};
use crate::drivers::discover::{Found, Source, discover};
use crate::drivers::flags::{CodecFlags, catalogue, read_config};
use crate::spec::reference::{DataAs, Scheme, Wire};
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error, names};

pub(super) struct Selection {
    pub(super) config: Option<PathBuf>,
    pub(super) flags: CodecFlags,
    skipped: GlobSet,
}

// A selection as it is typed, with `--alphabet` still apart from the encoding.
#[derive(clap::Args)]
#[command(next_help_heading = "Choosing codecs")]
struct Typed {
    /// A TOML file of [[codec]] tables, whose keys are the flags that describe a codec
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not try the functions of a package whose path matches, such as 'lib.hex.*'. May be repeated
    #[arg(long, value_name = "GLOB")]
    skip_call: Vec<Glob>,
    #[command(flatten)]
    flags: CodecFlags,
}

impl clap::FromArgMatches for Selection {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let Typed { config, mut flags, skip_call } = Typed::from_arg_matches(matches)?;
        let invalid = |cause: String| clap::Error::raw(clap::error::ErrorKind::InvalidValue, cause);
        flags.settle_alphabet().map_err(|cause| invalid(cause.0))?;
        let skipped = GlobSet::new(skip_call).map_err(|cause| invalid(cause.to_string()))?;
        Ok(Self { config, flags, skipped })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl clap::Args for Selection {
    fn augment_args(command: clap::Command) -> clap::Command {
        Typed::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Typed::augment_args_for_update(command)
    }
}

/// A folder that is called like a group of the catalogue has to be written `./NAME`.
fn is_package(name: &str, known: &[Description]) -> bool {
    let is_folder = Path::new(name.split('#').next().unwrap_or(name)).is_dir();
    Source::is_meant_by(name)
        || (is_folder && !known.iter().any(|codec| catalogue::is_in(name, &codec.name)))
}

impl Selection {
    /// The codecs that `names`, the config file and the flags select. There may be none.
    pub(super) fn resolve(&self, names: &[String]) -> Result<Vec<Description>> {
        let configured = self.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
        self.flags.check_variables()?;
        let mut codecs = Vec::new();
        if names.is_empty() && !configured.is_empty() {
            codecs = self.members("the config file", configured.iter())?;
        }
        let known: Vec<Description> = configured
            .into_iter()
            .chain(if names.is_empty() { Vec::new() } else { catalogue::entries() })
            .collect();
        for name in names {
            let is_combination = |codec: &Description| codec.name.starts_with(&format!("{name}["));
            match known.iter().find(|codec| codec.name == *name) {
                Some(codec) => codecs.push(self.single(codec)?),
                None if known.iter().any(is_combination) => {
                    let combinations = known.iter().filter(|it| is_combination(it));
                    codecs.extend(self.members(name, combinations)?);
                }
                None if is_package(name, &known) => {
                    codecs.extend(self.discovered(&Source::parse(name)?)?)
                }
                None => codecs.extend(self.group(name, &known)?),
            }
        }
        if self.flags.describes_a_codec() {
            codecs.push(self.flags.resolve()?);
        } else if codecs.is_empty()
            && let Some(flag) = self.flags.promises().words().first()
        {
            return Err(error!("{flag} goes with a codec"));
        } else if self.flags.name.is_some() {
            return Err(error!("--name goes with a codec that is described in flags"));
        }
        Ok(codecs)
    }

    /// The codecs of a package.
    pub(super) fn discovered(&self, source: &Source) -> Result<Vec<Description>> {
        let codecs = self.search(source)?.codecs?;
        match source.variant {
            Some(_) => codecs.iter().map(|codec| self.single(codec)).collect(),
            None => self.members(&source.title, codecs.iter()),
        }
    }

    /// All that a package holds, in the surroundings that the flags give it.
    pub(super) fn search(&self, source: &Source) -> Result<Found> {
        watch_for_interrupts();
        let (surroundings, promises) = self.surroundings();
        let mut source = Source { promises, ..source.clone() };
        for start in &mut source.starts {
            match start.package {
                Some(_) => start.add_surroundings(&surroundings),
                // A folder is its own working folder.
                None => start.add_surroundings(&Setup { cwd: None, ..surroundings.clone() }),
            }
        }
        discover(&source, &self.skipped)
    }

    /// What the flags add to a codec that is named. That is only `--no-confine` if they describe a codec of their own.
    fn surroundings(&self) -> (Setup, Promises) {
        if self.flags.describes_a_codec() {
            let rights = Setup { no_confine: self.flags.no_confine, ..Setup::default() };
            return (rights, Promises::default());
        }
        (self.flags.setup(), self.flags.promises())
    }

    /// The codecs of the package that `codec` is from. If they are not all among `selected`, they are found again.
    pub(super) fn siblings(
        &self,
        codec: &Description,
        selected: &[Description],
    ) -> Vec<Description> {
        let Some(Discovered { package, .. }) = &codec.discovered else { return Vec::new() };
        let is_sibling = |other: &&Description| {
            other.discovered.as_ref().is_some_and(|it| it.package == *package)
        };
        let siblings: Vec<Description> = selected.iter().filter(is_sibling).cloned().collect();
        let is_selected =
            |variant: &String| siblings.iter().any(|it| it.name.ends_with(&format!("#{variant}")));
        if self.flags.encoding.is_some()
            || package.calls.iter().flat_map(|call| &call.variants).all(is_selected)
        {
            return siblings;
        }
        let whole =
            codec.address.iter().find_map(|word| word.rsplit_once('#')).map(|(whole, _)| whole);
        whole.and_then(|name| self.discovered(&Source::parse(name).ok()?).ok()).unwrap_or(siblings)
    }

    /// Whether one of `packages` would give a codec of this name and encoding, if it had one.
    pub(super) fn takes_in(&self, packages: &[&str], codec: &str, encoding: Scheme) -> bool {
        let is_selected = self.flags.encoding.is_none_or(|chosen| chosen == encoding)
            && self.flags.wire.data_as.is_none()
            && self.flags.terms_for(encoding).conflict().is_none();
        is_selected && codec.rsplit_once('#').is_some_and(|(title, _)| packages.contains(&title))
    }

    /// The config file, and the files that the codecs' descriptions name.
    pub(super) fn files(&self, codecs: &[Description]) -> Vec<PathBuf> {
        self.config.iter().cloned().chain(codecs.iter().flat_map(Description::files)).collect()
    }

    pub(super) fn at_most_one(&self, name: Option<&String>) -> Result<Option<Description>> {
        let mut codecs = self.resolve(name.map_or(&[], std::slice::from_ref))?;
        match codecs.len() {
            0 | 1 => Ok(codecs.pop()),
            count => Err(error!(
                "this command takes one codec, and {count} are selected; name one, such as `{}`",
                codecs[0].name.clone()
            )),
        }
    }

    /// `codec`, with the wire options and the profile of the command line added to its own.
    fn adjusted(&self, codec: &Description) -> Description {
        let flags = &self.flags;
        let mut codec = codec.clone();
        let own = codec.terms;
        // The format that discovery has seen is not one that was given.
        let is_replaced = flags.exact_format && codec.discovered.is_some();
        let wire = if is_replaced { flags.wire } else { flags.wire.or(own.wire) };
        codec.terms = Terms {
            encoding: own.encoding,
            wire: Wire { data_as: own.wire.data_as, ..wire },
            exact_format: flags.exact_format || own.exact_format,
            profile: flags.profile.unwrap_or(own.profile),
        };
        codec.setup.no_sanitize |= flags.no_sanitize;
        // Discovery has had the surroundings already.
        if codec.discovered.is_some() {
            return codec;
        }
        let (surroundings, promises) = self.surroundings();
        codec.surrounded(&surroundings, promises)
    }

    /// Whether `--data-as` is absent, is for another codec, or says what `codec` takes.
    fn has_its_data_type(&self, codec: &Description) -> bool {
        let flags = &self.flags;
        flags.wire.data_as.is_none()
            || flags.describes_a_codec()
            || (flags.wire.data_as == Some(DataAs::Str)) == codec.terms.is_for_strings()
    }

    fn single(&self, codec: &Description) -> Result<Description> {
        let own = codec.terms.encoding;
        let encoding = self.flags.encoding.unwrap_or(own);
        if !own.is_sibling_of(encoding) {
            return Err(error!("{} is a {own} codec, not {encoding}", codec.name.clone()));
        }
        if !self.has_its_data_type(codec) {
            return Err(error!(
                "--data-as does not change what {} takes; describe the call with --lang",
                codec.name.clone()
            ));
        }
        let mut codec = self.adjusted(codec);
        codec.terms.encoding = encoding;
        codec.conflict().map_or(Ok(codec), |conflict| Err(error!("{conflict}")))
    }

    fn group(&self, name: &str, known: &[Description]) -> Result<Vec<Description>> {
        let mut members =
            known.iter().filter(|codec| catalogue::is_in(name, &codec.name)).peekable();
        if members.peek().is_some() {
            return self.members(&format!("the group `{name}`"), members);
        }
        let titles: Vec<String> =
            known.iter().map(|codec: &Description| codec.name.clone()).collect();
        let mut choices: Vec<&str> =
            titles.iter().map(|title| catalogue::group_of(title)).collect();
        choices.extend(titles.iter().map(String::as_str).chain([catalogue::ALL]));
        let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-=".contains(c))
            && (name.starts_with('@') || !name.contains('/'));
        let packages = if is_bare {
            format!("\n  for a package, write npm:{name}, pypi:{name} or crate:{name}")
        } else {
            String::new()
        };
        Err(error!("{} (see `basediff list`){packages}", names::unknown("codec", name, &choices)))
    }

    /// Those of `codecs` that the encoding, the wire options and the profile apply to.
    pub(super) fn members<'a>(
        &self,
        what: &str,
        codecs: impl Iterator<Item = &'a Description>,
    ) -> Result<Vec<Description>> {
        let has_encoding = |codec: &&Description| {
            self.flags.encoding.is_none_or(|encoding| codec.terms.encoding == encoding)
                && self.has_its_data_type(codec)
        };
        let (fitting, others): (Vec<_>, Vec<_>) = codecs
            .filter(has_encoding)
            .map(|codec| self.adjusted(codec))
            .partition(|codec| codec.conflict().is_none());
        match (fitting.is_empty(), others.first().and_then(Description::conflict)) {
            (true, Some(conflict)) => return Err(error!("{conflict}")),
            (true, None) => {
                return Err(error!(
                    "{what} has no {} codec",
                    self.flags.encoding.map_or("such", |encoding| encoding.name())
                ));
            }
            (false, Some(conflict)) => {
                super::output::remark(&format!("{} of {what} left out: {conflict}", others.len()))
            }
            (false, None) => {}
        }
        Ok(fitting)
    }
}
