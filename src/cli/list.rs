//! `basediff list`.

use serde_json::json;

use super::output::{self, TextOrJson};
use crate::drivers::description::Description;
use crate::drivers::flags::{EncodingParser, catalogue};
use crate::engine::findings::Status;
use crate::output::report::json::{to_text, without_nulls};
use crate::output::report::layout::Layout;
use crate::spec::reference::{Op, Scheme};
use crate::support::{Result, names};

/// Show the catalogue, and what can run here
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  basediff list\n  basediff list python -e base64")]
pub(super) struct Args {
    /// Only this group. The planted faults are the group `faulty`
    group: Option<String>,
    /// Only this encoding
    #[arg(short, long, ignore_case = true, value_parser = EncodingParser)]
    encoding: Option<Scheme>,
    /// The list's format
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut codecs = catalogue::entries();
        if let Some(group) = &self.group {
            let groups: Vec<String> =
                codecs.iter().map(|codec| catalogue::group_of(&codec.name).into()).collect();
            codecs.retain(|codec| catalogue::is_in(group, &codec.name));
            if codecs.is_empty() {
                return Err(names::unknown("group", group, &groups));
            }
        }
        codecs
            .retain(|codec| self.encoding.is_none_or(|encoding| codec.terms.encoding == encoding));
        let content = match self.format {
            TextOrJson::Text => {
                let group = self.group.as_deref().unwrap_or(catalogue::ALL);
                codecs.retain(|codec| catalogue::is_in(group, &codec.name));
                let header = ["codec", "runs here", "wire format", "decodes with"]
                    .map(String::from)
                    .to_vec();
                // A row stays on one line, so that it can be searched for.
                let mut layout = Layout::new(usize::MAX, false);
                layout.table(&Vec::from_iter([header].into_iter().chain(codecs.iter().map(row))));
                layout.finish()
            }
            TextOrJson::Json => to_text(
                &json!({"format": 1, "codecs": codecs.iter().map(entry).collect::<Vec<_>>()}),
            ),
        };
        output::print(&content).map(|()| Status::Pass)
    }
}

fn row(codec: &Description) -> Vec<String> {
    let runs = codec
        .setup
        .missing_program()
        .map_or("yes".into(), |program| format!("no: needs {program}"));
    let call = if codec.setup.is_builtin() {
        codec.setup.package.as_ref().map_or("a planted fault".into(), ToString::to_string)
    } else {
        codec.code.call(Op::Decode).unwrap_or_default().to_owned()
    };
    vec![codec.name.clone(), runs, codec.terms.format().to_string(), call]
}

fn entry(codec: &Description) -> serde_json::Value {
    without_nulls(json!({
        "codec": codec.name.clone(),
        "encoding": codec.terms.encoding,
        "wire": codec.terms.wire,
        "available": codec.setup.missing_program().is_none(),
        "needs": codec.setup.missing_program(),
    }))
}
