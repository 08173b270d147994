//! `basediff discover`.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};

use super::output;
use crate::drivers::description::{CallStatus, Description, Discovered};
use crate::engine::findings::Status;
use crate::engine::gate::wire_table;
use crate::jobs::selection::Selection;
use crate::support::{Result, secrets};

/// Find the codecs of a package or a project, and print them as a file for --config
#[derive(clap::Args)]
#[command(after_help = "Example:\n  basediff discover npm:hi-base32@0.5.1")]
pub(super) struct Args {
    /// npm:NAME[@VERSION], pypi:NAME[==VERSION], crate:NAME[@VERSION], a file of C, C++ or Java, a jar, or the folder of a project
    name: String,
    #[command(flatten)]
    selection: Selection,
}

fn table(codec: &Description) -> Table {
    let mut table = Table::new();
    table["name"] = value(codec.name.clone());
    table["encoding"] = value(codec.terms.encoding.to_string());
    table.extend(wire_table(codec.terms.wire).into_table());
    let mut flags = codec.call_flags();
    flags.retain(|(flag, _)| flag != "--env");
    for settings in flags.chunk_by(|a, b| a.0 == b.0) {
        table[&settings[0].0[2..]] = match settings {
            [(_, only)] => value(only),
            _ => value(Array::from_iter(settings.iter().map(|(_, setting)| setting))),
        };
    }
    if !codec.setup.env.is_empty() {
        let shown =
            codec.setup.env.iter().map(|(name, real)| (name, secrets::shown_value(name, real)));
        table["env"] = value(InlineTable::from_iter(shown));
    }
    table
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let selected = self.selection.discovered(&self.selection.source(&self.name)?)?;
        output::remark_on(&selected);
        let codecs = selected.codecs;
        if let Some(Discovered { package, .. }) = &codecs[0].discovered {
            let left = package.calls.iter().filter(|call| call.status != CallStatus::Audited);
            left.for_each(|call| {
                output::remark(&format!("left out {}: {}", call.call, call.reason))
            });
            package.caveats.iter().for_each(|(_, sentence)| output::remark(sentence));
        }
        let mut document = DocumentMut::new();
        document["codec"] =
            Item::ArrayOfTables(codecs.iter().map(table).collect::<ArrayOfTables>());
        output::print(&document.to_string()).map(|()| Status::Pass)
    }
}
