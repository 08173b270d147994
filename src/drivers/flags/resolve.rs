//! From what was typed to what is run.

use std::collections::BTreeMap;
use std::path::Path;

use super::CodecFlags;
use crate::drivers::application;
use crate::drivers::description::{Code, Description, Promises, Role, Setup, Terms, words};
use crate::drivers::languages::{self, Lang};
use crate::spec::reference::{Format, Op, Scheme};
use crate::support::{Result, error, secrets};

impl CodecFlags {
    /// Refuses flags that are incomplete, or have parts that would be ignored.
    pub(crate) fn resolve(&self) -> Result<Description> {
        match self.lang {
            Some(lang) => self.check_flags_of(lang)?,
            None => self.check_adapter_command()?,
        }
        let terms = self.terms_for(self.format()?.encoding);
        let mut codec = Description::new(terms, self.installed_setup()?, self.code());
        if let Some(name) = &self.name {
            codec = codec.named(name.clone());
        }
        if self.lang.is_some() {
            check_expressions(&codec)?;
        }
        self.check_variables()?;
        match codec.conflict() {
            Some(conflict) => Err(error!("{conflict}")),
            None => Ok(codec),
        }
    }

    /// Whether a codec is described at all, rather than only its format, profile or surroundings.
    pub(crate) fn describes_a_codec(&self) -> bool {
        let is_about_calls = |flag: &String| {
            !["--interpreter", "--env", "--cwd", "--cflags"].contains(&flag.as_str())
        };
        !self.command.is_empty() || self.given().iter().any(is_about_calls)
    }

    pub(crate) fn format(&self) -> Result<Format> {
        match self.encoding {
            Some(encoding) => Ok(self.wire.apply(encoding)),
            None => {
                Err(error!("the codec has no encoding; pass -e (in a config file, set `encoding`)"))
            }
        }
    }

    pub(crate) fn terms_for(&self, encoding: Scheme) -> Terms {
        Terms {
            is_guessed: false,
            encoding,
            wire: self.wire,
            exact_format: self.exact_format,
            profile: self.profile.unwrap_or_default(),
        }
    }

    pub(crate) fn promises(&self) -> Promises {
        Promises { in_place: self.in_place, threads: self.threads }
    }

    pub(crate) fn setup(&self) -> Setup {
        let variables = self.env.iter().filter_map(|variable| variable.split_once('='));
        let mut setup = Setup {
            lang: self.lang.map(Lang::traits),
            adapter_command: self.command.clone(),
            features: self.features.clone(),
            cflags: self.cflags.clone(),
            typed_cflags: self.cflags.clone(),
            no_sanitize: self.no_sanitize,
            no_confine: self.no_confine,
            interpreter: self.interpreter.clone(),
            env: variables
                .map(|(name, value)| (name.into(), real_value(name, value).unwrap_or_default()))
                .collect(),
            cwd: self.cwd.clone(),
            version_command: self.version_command.clone(),
            ..Setup::default()
        };
        if let Some(package) = &self.package {
            setup.set_package(package);
        }
        setup
    }

    /// The same, with the package as `--installed-in` has it.
    fn installed_setup(&self) -> Result<Setup> {
        let setup = self.setup();
        let Some(project) = &self.installed_in else { return Ok(setup) };
        let (Some(trees), Some(package)) = (&languages::of(&setup).trees, &setup.package) else {
            return Err(error!("--installed-in needs --package, or the name of a package"));
        };
        let name = format!("{}{package}", trees.prefix);
        Ok(application::installed(Path::new(project), &name, &setup)?.start)
    }

    fn code(&self) -> Code {
        let table = [
            (Role::Plain, &self.encode, &self.decode),
            (Role::Into, &self.encode_into, &self.decode_into),
            (Role::Size, &self.encode_size, &self.decode_size),
            (Role::Chunks, &self.encode_chunks, &self.decode_chunks),
            (Role::Length, &self.encode_len, &self.decode_len),
        ];
        let mut calls = BTreeMap::new();
        for (role, encode, decode) in table {
            calls.extend(encode.clone().map(|code| ((Op::Encode, role), code)));
            calls.extend(decode.clone().map(|code| ((Op::Decode, role), code)));
        }
        Code {
            imports: self.import.clone(),
            calls,
            text_as: self.text_as,
            rejects: self.rejects.clone(),
            promises: self.promises(),
        }
    }

    /// The flags that were given, of those that say how a codec is called.
    fn given(&self) -> Vec<String> {
        words::call_flags(&self.setup(), &self.code()).into_iter().map(|(flag, _)| flag).collect()
    }

    pub(crate) fn check_variables(&self) -> Result<()> {
        for variable in &self.env {
            match variable.split_once('=') {
                // What was typed may be a secret whose name was left out.
                None | Some(("", _)) => {
                    return Err(error!("--env takes NAME=VALUE, with a name before the `=`"));
                }
                Some((name, value)) if real_value(name, value).is_none() => {
                    return Err(error!("--env asks for {value}, and that variable is not set"));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn check_adapter_command(&self) -> Result<()> {
        let needs_lang =
            |flag: &String| !["--version-command", "--env", "--cwd"].contains(&flag.as_str());
        match (self.given().into_iter().find(needs_lang), self.command.is_empty()) {
            (Some(flag), true) => Err(error!("{flag} needs --lang")),
            (Some(flag), false) => Err(error!("{flag} does not go with an adapter command")),
            (None, true) => {
                Err(error!("the codec needs --lang and an expression, or an adapter command"))
            }
            (None, false) => Ok(()),
        }
    }

    fn check_flags_of(&self, lang: Lang) -> Result<()> {
        if !self.command.is_empty() {
            return Err(error!("an adapter command does not go with --lang {lang}"));
        }
        if let Some(flag) = self.given().iter().find(|flag| !lang.traits.takes(flag)) {
            let hint = match flag.as_str() {
                "--package" => lang.without_packages,
                "--encode-len" | "--decode-len" => {
                    Some("it is for the integers of fixed size of C, C++, Rust, Go and Java")
                }
                _ => None,
            };
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            return Err(error!("{flag} does not go with --lang {lang}{hint}"));
        }
        if let Some(only) = lang.only_rejects
            && self.rejects.iter().any(|kind| kind != only)
        {
            return Err(error!("with --lang {lang}, --rejects can only be `{only}`"));
        }
        if self.package.as_ref().is_some_and(|it| it.is_empty() || it.starts_with('-')) {
            return Err(error!("--package takes a package's name and version"));
        }
        Ok(())
    }
}

fn check_expressions(codec: &Description) -> Result<()> {
    let expressions = codec.expressions();
    for &op in Op::ALL {
        let has = |role: Role| expressions.iter().any(|it| (it.op, it.role) == (op, role));
        if has(Role::Size) && !has(Role::Into) {
            return Err(error!(
                "--{op}-size needs --{op}-into, an expression that writes to `out`"
            ));
        }
    }
    if codec.abilities().is_empty() {
        return Err(error!("the codec needs --encode, --decode, or both"));
    }
    Ok(())
}

/// Reports spell a secret as `NAME=$NAME`, so that takes the value from basediff's own variable, if it has one.
fn real_value(name: &str, typed: &str) -> Option<String> {
    if !secrets::is_secret_name(name) {
        return Some(typed.into());
    }
    let value =
        if typed == secrets::placeholder(name) { std::env::var(name).ok()? } else { typed.into() };
    secrets::remember(name, &value);
    Some(value)
}
