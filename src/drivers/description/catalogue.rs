//! Well-known codecs by name. The part before the slash is the group.

use super::{Description, TextAs, config};
use crate::drivers::builtin::{self, Builtin, Style};
use crate::drivers::languages::{LANGUAGES, RUST};

/// The groups that are one implementation of programs that several supply.
const VENDORS: &[(&str, &str)] = &[("coreutils", "GNU coreutils"), ("c", "glibc")];

/// The group of everything but the planted faults.
pub(crate) const ALL: &str = "all";

pub(crate) fn entries() -> Vec<Description> {
    let described = LANGUAGES
        .iter()
        .filter_map(|lang| lang.catalogue)
        .flat_map(|text| config::parse("catalogue", text).expect("the catalogue is tested"));
    let mut entries: Vec<Description> = described.chain(builtin::all().map(describe)).collect();
    for entry in &mut entries {
        entry.is_standard = true;
        entry.vendor = VENDORS
            .iter()
            .find(|(group, _)| is_in(group, &entry.title()))
            .map(|(_, vendor)| *vendor);
        entry.address = vec![entry.title()];
    }
    entries
}

pub(crate) fn group_of(name: &str) -> &str {
    name.split_once('/').map_or(name, |(group, _)| group)
}

pub(crate) fn is_in(group: &str, name: &str) -> bool {
    if group == ALL { group_of(name) != "faulty" } else { group_of(name) == group }
}

fn describe(codec: &Builtin) -> Description {
    let mut description = Description {
        name: Some(codec.name.into()),
        encoding: Some(codec.format.encoding),
        wire: codec.format.wire(),
        builtin: true,
        ..Description::default()
    };
    if let Some(source) = codec.source {
        description.lang = Some(RUST);
        description.package = Some(format!("{}@{}", source.package, codec.version));
        description.text_as = source.takes_str.then_some(TextAs::Str);
        let calls = (Some(source.encode.into()), Some(source.decode.into()));
        match source.style {
            Style::Plain => (description.encode, description.decode) = calls,
            Style::Streams => (description.encode_chunks, description.decode_chunks) = calls,
            Style::Slices(sizes) => {
                (description.encode_into, description.decode_into) = calls;
                (description.encode_size, description.decode_size) =
                    sizes.map(|(encode, decode)| (encode.into(), decode.into())).unzip();
            }
        }
    }
    description
}
