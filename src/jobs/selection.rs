//! Which codecs a command is about: catalogue names, a config file, or a description in flags.

use std::path::{Path, PathBuf};

use globset::GlobSet;

use super::run::{CodecReport, PackageAudit, PackageCodec, Run};
use crate::drivers::application;
use crate::drivers::description::{CodecName, Description, Discovered, Promises, Setup, Terms};
use crate::drivers::discover::{Found, Source, discover};
use crate::drivers::flags::{CodecFlags, catalogue, read_config};
use crate::spec::reference::{DataAs, Scheme, Wire};
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error, names, show};

pub(crate) struct Selection {
    pub(crate) config: Option<PathBuf>,
    pub(crate) flags: CodecFlags,
    /// Calls and modules of a package that are not tried.
    pub(crate) skipped: GlobSet,
}

const NOT_SELECTED: &str = "its codec was not selected";

/// The codecs to run, and the account of all that was passed over on the way.
#[derive(Default)]
pub(crate) struct Selected {
    pub(crate) codecs: Vec<Description>,
    pub(crate) packages: Vec<PackageAudit>,
    pub(crate) left_out: Vec<String>,
}

impl Selected {
    pub(super) fn into_run(self, codecs: Vec<CodecReport>) -> Run {
        Run { codecs, packages: self.packages, left_out: self.left_out, ..Run::default() }
    }

    /// Why no result on these codecs would cover their packages.
    pub(crate) fn problems(&self) -> Vec<String> {
        let of_packages = self
            .packages
            .iter()
            .flat_map(|it| it.problems.iter().map(|problem| (&it.account.stem, problem)));
        let mut problems = Vec::from_iter(of_packages);
        for codec in &self.codecs {
            problems.extend(
                codec.discovered.iter().flat_map(|it| &it.problems).map(|it| (&codec.name, it)),
            );
        }
        problems.into_iter().map(|(name, problem)| format!("{name}: {problem}")).collect()
    }

    /// Leaves out the codecs that are not `wanted`, for this reason.
    pub(super) fn keep(&mut self, wanted: impl Fn(&Description) -> bool, reason: &str) {
        for codec in self.codecs.extract_if(.., |codec| !wanted(codec)) {
            let Some(discovered) = &codec.discovered else { continue };
            for package in self.packages.iter_mut().filter(|it| it.account == discovered.package) {
                package.problems.extend(discovered.problems.iter().cloned());
                for own in
                    package.codecs.iter_mut().filter(|it| Some(&it.variant[..]) == codec.variant())
                {
                    own.left_out = Some(reason.into());
                }
            }
        }
    }

    /// A package may be named once for each of its codecs.
    fn add_package(&mut self, new: PackageAudit) {
        let is_same = |known: &&mut PackageAudit| known.account == new.account;
        let Some(known) = self.packages.iter_mut().find(is_same) else {
            return self.packages.push(new);
        };
        known.is_whole |= new.is_whole;
        // The problem of a codec that is audited after all is in that codec's report.
        known.problems.retain(|problem| new.problems.contains(problem));
        for (known, new) in known.codecs.iter_mut().zip(new.codecs) {
            if new.left_out.is_none() {
                known.left_out = None;
            }
        }
    }
}

/// A folder that is called like a group of the catalogue has to be written `./NAME`.
fn is_package(name: &str, known: &[Description]) -> bool {
    let is_folder = [name, CodecName::parse(name).source].iter().any(|it| Path::new(it).is_dir());
    Source::is_meant_by(name)
        || (is_folder && !known.iter().any(|codec| catalogue::is_in(name, &codec.name)))
}

impl Selection {
    /// What `names`, the config file and the flags select. There may be no codec.
    pub(crate) fn resolve(&self, names: &[String]) -> Result<Selected> {
        let mut known = self.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
        self.flags.check_variables()?;
        let mut selected = Selected::default();
        if !names.is_empty() {
            known.extend(catalogue::entries());
        } else if !known.is_empty() {
            self.add_members(&mut selected, "the config file", known.iter())?;
        }
        for name in names {
            let is_combination = |codec: &&Description| codec.name.starts_with(&format!("{name}["));
            if let Some(codec) = known.iter().find(|codec| codec.name == *name) {
                selected.codecs.push(self.single(codec)?);
            } else if known.iter().any(|codec| is_combination(&codec)) {
                self.add_members(&mut selected, name, known.iter().filter(is_combination))?;
            } else if self.flags.installed_in.is_some() || is_package(name, &known) {
                self.add_source(&mut selected, &self.source(name)?)?;
            } else {
                self.add_group(&mut selected, name, &known)?;
            }
        }
        if self.flags.describes_a_codec() {
            selected.codecs.push(self.flags.resolve()?);
        } else if selected.codecs.is_empty()
            && let Some(flag) = self.flags.promises().words().first()
        {
            return Err(error!("{flag} goes with a codec"));
        } else if self.flags.name.is_some() {
            return Err(error!("--name goes with a codec that is described in flags"));
        }
        Ok(selected)
    }

    /// The package, the folder or the installed copy that `name` stands for.
    pub(crate) fn source(&self, name: &str) -> Result<Source> {
        let Some(project) = &self.flags.installed_in else { return Source::parse(name) };
        let CodecName { source, variant } = CodecName::parse(name);
        let package = application::installed(Path::new(project), source, &self.flags.setup())?;
        Ok(Source { variant: variant.map(String::from), ..Source::installed(&package) })
    }

    /// What is selected of one package.
    pub(crate) fn discovered(&self, source: &Source) -> Result<Selected> {
        let mut selected = Selected::default();
        self.add_source(&mut selected, source)?;
        Ok(selected)
    }

    fn add_source(&self, selected: &mut Selected, source: &Source) -> Result<()> {
        self.add_named(selected, source, self.search(source)?)
    }

    /// Of a package that the user has named, there has to be a codec to run.
    pub(super) fn add_named(
        &self,
        selected: &mut Selected,
        source: &Source,
        found: Found,
    ) -> Result<()> {
        let codecs = found.codecs.as_ref().map_err(Clone::clone)?;
        match &source.variant {
            Some(variant) if codecs.iter().all(|codec| codec.variant() != Some(variant)) => {
                let name = CodecName::new(&source.title, variant).to_string();
                return Err(names::unknown(
                    "codec",
                    &name,
                    &Vec::from_iter(codecs.iter().map(|it| &it.name)),
                ));
            }
            Some(_) => {}
            None => self.add_members(&mut Selected::default(), &source.title, codecs.iter())?,
        }
        self.add_found(selected, source, found)
    }

    /// Adds the account of a package, in which each codec is selected or has its reason.
    pub(super) fn add_found(
        &self,
        selected: &mut Selected,
        source: &Source,
        found: Found,
    ) -> Result<()> {
        let mut package = PackageAudit {
            is_whole: source.variant.is_none(),
            account: found.package,
            problems: found.problems,
            codecs: Vec::new(),
        };
        let mut conflicts = Vec::new();
        for codec in found.codecs.unwrap_or_default() {
            let choice = match &source.variant {
                Some(variant) if codec.variant() == Some(variant) => Ok(self.single(&codec)?),
                None if self.is_asked_for(&codec) => self
                    .fitted(&codec)
                    .inspect_err(|conflict| conflicts.push((codec.name.clone(), conflict.clone()))),
                _ => Err(NOT_SELECTED.into()),
            };
            let variant = codec.variant().unwrap_or_default().into();
            package.codecs.push(PackageCodec { variant, left_out: choice.as_ref().err().cloned() });
            match choice {
                Ok(chosen) => selected.codecs.push(chosen),
                Err(_) => {
                    package.problems.extend(codec.discovered.into_iter().flat_map(|it| it.problems))
                }
            }
        }
        if let Some((_, conflict)) = conflicts.first() {
            if package.codecs.iter().all(|codec| codec.left_out.is_some()) {
                package.problems.push(format!("none of its codecs was audited: {conflict}"));
            } else {
                let names = Vec::from_iter(conflicts.iter().map(|(name, _)| name));
                selected.left_out.push(format!("{} left out: {conflict}", show::listed(&names)));
            }
        }
        selected.add_package(package);
        Ok(())
    }

    /// All that a package holds, in the surroundings that the flags give it.
    pub(crate) fn search(&self, source: &Source) -> Result<Found> {
        watch_for_interrupts();
        let (surroundings, promises) = self.surroundings();
        let mut source = Source { promises, ..source.clone() };
        let takes_cflags = |start: &Setup| start.traits().takes("--cflags");
        let has_c = source.starts.iter().any(takes_cflags);
        for start in &mut source.starts {
            let mut surroundings = surroundings.clone();
            if has_c && !takes_cflags(start) {
                surroundings.typed_cflags = None;
            }
            match start.package {
                // Its project has had them.
                _ if start.installed.is_some() => {}
                Some(_) => start.add_surroundings(&surroundings),
                // A folder is its own working folder.
                None => start.add_surroundings(&Setup { cwd: None, ..surroundings }),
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
    pub(crate) fn siblings(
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
            |variant: &String| siblings.iter().any(|it| it.variant() == Some(variant));
        if self.flags.encoding.is_some()
            || codec.setup.installed.is_some()
            || package.calls.iter().flat_map(|call| &call.variants).all(is_selected)
        {
            return siblings;
        }
        let whole = codec.address.iter().find_map(|word| CodecName::parse(word).package());
        let found = whole.and_then(|name| self.discovered(&Source::parse(name).ok()?).ok());
        found.map_or(siblings, |all| all.codecs)
    }

    /// Whether one of `packages` would give a codec of this name and encoding, if it had one.
    pub(crate) fn takes_in(&self, packages: &[&str], codec: &str, encoding: Scheme) -> bool {
        let is_selected = self.flags.encoding.is_none_or(|chosen| chosen == encoding)
            && self.flags.wire.data_as.is_none()
            && self.flags.terms_for(encoding).conflict().is_none();
        is_selected && CodecName::parse(codec).package().is_some_and(|it| packages.contains(&it))
    }

    /// The config file, and the files that the codecs' descriptions name.
    pub(crate) fn files(&self, codecs: &[Description]) -> Vec<PathBuf> {
        self.config.iter().cloned().chain(codecs.iter().flat_map(Description::files)).collect()
    }

    pub(crate) fn at_most_one(&self, name: Option<&String>) -> Result<Option<Description>> {
        let mut codecs = self.resolve(name.map_or(&[], std::slice::from_ref))?.codecs;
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
            is_guessed: own.is_guessed && flags.wire.is_default() && !flags.exact_format,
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

    fn add_group(&self, selected: &mut Selected, name: &str, known: &[Description]) -> Result<()> {
        let mut members =
            known.iter().filter(|codec| catalogue::is_in(name, &codec.name)).peekable();
        if members.peek().is_some() {
            return self.add_members(selected, &format!("the group `{name}`"), members);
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

    fn is_asked_for(&self, codec: &Description) -> bool {
        self.flags.encoding.is_none_or(|encoding| codec.terms.encoding == encoding)
            && self.has_its_data_type(codec)
    }

    /// `codec` under the wire options and the profile, or why those do not apply to it.
    fn fitted(&self, codec: &Description) -> Result<Description, String> {
        let codec = self.adjusted(codec);
        codec.conflict().map_or(Ok(codec), Err)
    }

    /// Why the flags leave out a codec of the right encoding.
    pub(super) fn conflict_with(&self, codec: &Description) -> String {
        self.fitted(codec)
            .err()
            .unwrap_or_else(|| "--data-as does not change what a call takes".into())
    }

    /// Adds those of `codecs` that the encoding, the wire options and the profile apply to. There has to be one.
    fn add_members<'a>(
        &self,
        selected: &mut Selected,
        what: &str,
        codecs: impl Iterator<Item = &'a Description>,
    ) -> Result<()> {
        let before = selected.codecs.len();
        let mut conflicts = Vec::new();
        for codec in codecs.filter(|codec| self.is_asked_for(codec)) {
            match self.fitted(codec) {
                Ok(codec) => selected.codecs.push(codec),
                Err(conflict) => conflicts.push(conflict),
            }
        }
        match conflicts.first() {
            Some(conflict) if selected.codecs.len() == before => return Err(error!("{conflict}")),
            Some(conflict) => selected
                .left_out
                .push(format!("{} of {what} left out: {conflict}", conflicts.len())),
            None if selected.codecs.len() == before => {
                let encoding = self.flags.encoding.map_or("such", |encoding| encoding.name());
                return Err(error!("{what} has no {encoding} codec"));
            }
            None => {}
        }
        Ok(())
    }
}
