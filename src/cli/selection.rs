//! Which codecs a command is about: catalogue names, a config file, or a description in flags.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};

use crate::drivers::description::{Description, Discovered, catalogue, read_config};
use crate::drivers::discover::{Found, Source, discover};
use crate::spec::reference::{Scheme, Wire};
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error, names};

pub(super) struct Selection {
    pub(super) config: Option<PathBuf>,
    pub(super) flags: Description,
    skipped: GlobSet,
    no_confine: bool,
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
    /// Let a package or a folder write files, open connections and read all variables
    #[arg(long)]
    no_confine: bool,
    #[command(flatten)]
    flags: Description,
}

impl clap::FromArgMatches for Selection {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let Typed { config, mut flags, skip_call, no_confine } = Typed::from_arg_matches(matches)?;
        let invalid = |cause: String| clap::Error::raw(clap::error::ErrorKind::InvalidValue, cause);
        flags.settle_alphabet().map_err(|cause| invalid(cause.0))?;
        let skipped = GlobSet::new(skip_call).map_err(|cause| invalid(cause.to_string()))?;
        Ok(Self { config, flags, skipped, no_confine })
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
        || (is_folder && !known.iter().any(|codec| catalogue::is_in(name, &codec.title())))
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
            let is_combination =
                |codec: &Description| codec.title().starts_with(&format!("{name}["));
            match known.iter().find(|codec| codec.title() == *name) {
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
            self.flags.validate()?;
            codecs.push(self.flags.clone());
        } else if let Some(flag) = self.flags.promises().first().filter(|_| codecs.is_empty()) {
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
        let surrounded = |start: &Description| {
            // A folder is its own working folder.
            let cwd = self.flags.cwd.clone().filter(|_| start.package.is_some());
            let flags = Description { cwd, ..self.flags.clone() };
            Description { is_confined: !self.no_confine, ..start.clone() }.surrounded_as(&flags)
        };
        let source =
            Source { starts: source.starts.iter().map(surrounded).collect(), ..source.clone() };
        discover(&source, &self.skipped)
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
        let is_selected = |variant: &String| {
            siblings.iter().any(|it| it.title().ends_with(&format!("#{variant}")))
        };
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
        let flags =
            Description { encoding: self.flags.encoding.or(Some(encoding)), ..self.flags.clone() };
        let is_selected = flags.encoding == Some(encoding)
            && flags.wire.data_as.is_none()
            && flags.misfit().is_none();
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
                codecs[0].title()
            )),
        }
    }

    /// `codec`, with the wire options and the profile of the command line added to its own.
    fn adjusted(&self, codec: &Description) -> Description {
        // The format that discovery has seen is not one that was given.
        let is_replaced = self.flags.exact_format && codec.discovered.is_some();
        let wire = self.flags.wire.or(if is_replaced { Wire::default() } else { codec.wire });
        let wire = Wire { data_as: codec.wire.data_as, ..wire };
        let no_sanitize = self.flags.no_sanitize || codec.no_sanitize;
        let codec = Description {
            wire,
            no_sanitize,
            exact_format: self.flags.exact_format || codec.exact_format,
            profile: self.flags.profile.or(codec.profile),
            ..codec.clone()
        };
        // Discovery has had the surroundings already.
        if codec.discovered.is_some() { codec } else { codec.surrounded_as(&self.flags) }
    }

    /// Whether `--data-as` is absent, is for another codec, or says what `codec` takes.
    fn has_its_data_type(&self, codec: &Description) -> bool {
        let flags = &self.flags;
        flags.wire.data_as.is_none()
            || flags.describes_a_codec()
            || flags.is_for_strings() == codec.is_for_strings()
    }

    fn single(&self, codec: &Description) -> Result<Description> {
        let own = codec.format()?.encoding;
        let encoding = self.flags.encoding.unwrap_or(own);
        if !own.is_sibling_of(encoding) {
            return Err(error!("{} is a {own} codec, not {encoding}", codec.title()));
        }
        if !self.has_its_data_type(codec) {
            return Err(error!(
                "--data-as does not change what {} takes; describe the call with --lang",
                codec.title()
            ));
        }
        let codec = Description { encoding: Some(encoding), ..self.adjusted(codec) };
        codec.misfit().map_or(Ok(codec), |misfit| Err(error!("{misfit}")))
    }

    fn group(&self, name: &str, known: &[Description]) -> Result<Vec<Description>> {
        let mut members =
            known.iter().filter(|codec| catalogue::is_in(name, &codec.title())).peekable();
        if members.peek().is_some() {
            return self.members(&format!("the group `{name}`"), members);
        }
        let titles: Vec<String> = known.iter().map(Description::title).collect();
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
            self.flags.encoding.is_none_or(|encoding| codec.encoding == Some(encoding))
                && self.has_its_data_type(codec)
        };
        let (fitting, others): (Vec<_>, Vec<_>) = codecs
            .filter(has_encoding)
            .map(|codec| self.adjusted(codec))
            .partition(|codec| codec.misfit().is_none());
        match (fitting.is_empty(), others.first().and_then(Description::misfit)) {
            (true, Some(misfit)) => return Err(error!("{misfit}")),
            (true, None) => {
                return Err(error!(
                    "{what} has no {} codec",
                    self.flags.encoding.map_or("such", |encoding| encoding.name())
                ));
            }
            (false, Some(misfit)) => {
                super::output::remark(&format!("{} of {what} left out: {misfit}", others.len()))
            }
            (false, None) => {}
        }
        Ok(fitting)
    }
}
