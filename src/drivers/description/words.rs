//! A description, spelt as the flags that would give it. These are for reports, so they hold no secret.

use super::{Code, Role, Setup};
use crate::spec::reference::Op;
use crate::support::secrets;

/// The flags that say how the codec is called, with their values.
pub(crate) fn call_flags(setup: &Setup, code: &Code) -> Vec<(String, String)> {
    let mut flags = Vec::new();
    add(&mut flags, "--lang", setup.lang.map(|lang| lang.name));
    add(&mut flags, "--package", &setup.package);
    match &setup.installed {
        Some(copy) if setup.published_package().is_some() => {
            add(&mut flags, "--installed-in", [copy.project.display()]);
        }
        _ => add(&mut flags, "--features", &setup.features),
    }
    add(&mut flags, "--import", &code.imports);
    for role in [Role::Plain, Role::Into, Role::Size, Role::Length, Role::Chunks] {
        for &op in Op::ALL {
            add(&mut flags, &role.flag(op), code.get(op, role));
        }
    }
    add(&mut flags, "--text-as", code.text_as);
    add(&mut flags, "--rejects", &code.rejects);
    add(&mut flags, "--cflags", &setup.cflags);
    match &setup.installed {
        Some(copy) if setup.published_package().is_some() => {
            add(&mut flags, "--interpreter", &copy.interpreter)
        }
        _ => add(&mut flags, "--interpreter", &setup.interpreter),
    }
    add(&mut flags, "--env", variables(setup));
    if setup.installed.is_none() || setup.published_package().is_none() {
        add(&mut flags, "--cwd", &setup.cwd);
    }
    add(&mut flags, "--version-command", &setup.version_command);
    flags
}

fn add(flags: &mut Vec<(String, String)>, flag: &str, values: impl IntoIterator<Item: ToString>) {
    for value in values {
        flags.push((flag.into(), secrets::redacted(&value.to_string()).into_owned()));
    }
}

/// The values of `--env`.
pub(crate) fn variables(setup: &Setup) -> Vec<String> {
    setup
        .env
        .iter()
        .map(|(name, value)| format!("{name}={}", secrets::shown_value(name, value)))
        .collect()
}

/// All of it, as the words of a command line.
pub(crate) fn of(setup: &Setup, code: &Code) -> Vec<String> {
    let mut words = Vec::new();
    for (flag, value) in call_flags(setup, code) {
        if value.starts_with('-') {
            words.push(format!("{flag}={value}"));
        } else {
            words.extend([flag, value]);
        }
    }
    if setup.no_sanitize {
        words.push("--no-sanitize".into());
    }
    if setup.no_confine {
        words.push("--no-confine".into());
    }
    words.extend(code.promises.words());
    if !setup.adapter_command.is_empty() {
        words.push("--".into());
        words.extend(setup.adapter_command.iter().map(|word| secrets::redacted(word).into_owned()));
    }
    words
}
