//! Well-known codecs by name. The part before the slash is the group.

use std::path::Path;

use super::config;
use crate::drivers::builtin::{self, Builtin, Style};
use crate::drivers::description::{
    Code, Description, Package, Promises, Provider, Role, Setup, Terms, TextAs,
};
use crate::drivers::languages::{self, LANGUAGES, RUST};
use crate::spec::reference::Op;

/// The groups that are one implementation of programs that several supply.
const VENDORS: &[(&str, &str)] = &[("coreutils", "GNU coreutils"), ("c", "glibc")];

/// The group of everything but the planted faults.
pub(crate) const ALL: &str = "all";

pub(crate) fn entries() -> Vec<Description> {
    let mut entries = Vec::new();
    for text in LANGUAGES.iter().filter_map(|lang| lang.catalogue) {
        for mut entry in
            config::parse("catalogue", text, Path::new("")).expect("the catalogue is tested")
        {
            entry.setup.provider = match VENDORS.iter().find(|(group, _)| is_in(group, &entry.name))
            {
                Some((_, vendor)) => Provider::Vendor(vendor),
                None => Provider::Runtime,
            };
            entries.push(entry);
        }
    }
    entries.extend(builtin::all().map(describe));
    for entry in &mut entries {
        entry.address = vec![entry.name.clone()];
    }
    entries
}

/// The entries in the language of `codec`, run by its interpreter. One shell command is no kin of another.
pub(crate) fn beside(codec: &Description) -> Vec<Description> {
    if languages::of(&codec.setup).adapter.is_none() {
        return Vec::new();
    }
    let runtime = Setup {
        interpreter: codec.setup.interpreter.clone(),
        no_confine: codec.setup.no_confine,
        ..Setup::default()
    };
    let own = entries().into_iter().filter(|entry| entry.setup.lang == codec.setup.lang);
    own.map(|entry| entry.surrounded(&runtime, Promises::default())).collect()
}

pub(crate) fn group_of(name: &str) -> &str {
    name.split_once('/').map_or(name, |(group, _)| group)
}

pub(crate) fn is_in(group: &str, name: &str) -> bool {
    if group == ALL { group_of(name) != "faulty" } else { group_of(name) == group }
}

fn describe(codec: &Builtin) -> Description {
    let mut setup = Setup { provider: Provider::Basediff, ..Setup::default() };
    let mut code = Code::default();
    if let Some(source) = codec.source {
        setup.lang = Some(RUST.traits());
        setup.package = Some(Package::published(&format!("{}@{}", source.package, codec.version)));
        code.text_as = source.takes_str.then_some(TextAs::Str);
        let mut add = |role: Role, (encode, decode): (&str, &str)| {
            code.calls.insert((Op::Encode, role), encode.into());
            code.calls.insert((Op::Decode, role), decode.into());
        };
        let role = match source.style {
            Style::Plain => Role::Plain,
            Style::Streams => Role::Chunks,
            Style::Slices(_) => Role::Into,
        };
        add(role, (source.encode, source.decode));
        if let Style::Slices(Some(sizes)) = source.style {
            add(Role::Size, sizes);
        }
    }
    Description::new(Terms::of(codec.format), setup, code).named(codec.name.into())
}
