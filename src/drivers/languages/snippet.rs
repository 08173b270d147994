//! A few lines in a codec's own language that make one call, and need no basediff.

use minijinja::value::Serde;
use serde_json::{Value, json};

use super::language::Escape;
use super::templates;
use crate::drivers::description::{Description, Expression, Role};
use crate::spec::case::{Call, Case, roomy};
use crate::spec::reference::Op;
use crate::support::show;

/// The longest input that is spelt out, and the longest piece whose repetition makes a longer one.
const SPELT_OUT: usize = 4_200;
const LONGEST_UNIT: usize = 16;

pub(crate) struct Snippet {
    /// It renders to nothing for a call that it cannot make.
    pub(crate) template: &'static str,
    pub(crate) escape: Escape,
    /// The characters that mean something in its strings, beside the quote and the backslash.
    pub(crate) special: &'static str,
    pub(crate) complete_import: fn(&str) -> String,
}

impl Snippet {
    fn literal(&self, bytes: &[u8], is_text: bool) -> String {
        let is_plain = |byte: &u8| {
            show::is_printable(&[*byte])
                && ![b'"', b'\\'].contains(byte)
                && !self.special.as_bytes().contains(byte)
        };
        let spelt = |byte: &u8| match self.escape {
            _ if is_text && is_plain(byte) => char::from(*byte).to_string(),
            Escape::Hex => format!("\\x{byte:02x}"),
            Escape::Octal => format!("\\{byte:03o}"),
        };
        format!("\"{}\"", bytes.iter().map(spelt).collect::<String>())
    }

    /// The bytes as one literal, or as a `unit` that stands `count` times before a `tail`.
    fn value(&self, bytes: &[u8], is_text: bool) -> Option<Value> {
        if bytes.len() <= SPELT_OUT {
            return Some(json!({"unit": self.literal(bytes, is_text), "count": 0}));
        }
        (1..=LONGEST_UNIT).find_map(|length| {
            let unit = &bytes[..length];
            let count = bytes.chunks(length).take_while(|piece| *piece == unit).count();
            let tail = Some(&bytes[count * length..]).filter(|tail| tail.len() <= SPELT_OUT)?;
            Some(json!({"unit": self.literal(unit, is_text), "count": count, "tail": self.literal(tail, is_text)}))
        })
    }
}

/// The snippet for a case. There is none for a call that takes more than a few lines to set up.
pub(crate) fn snippet(description: &Description, case: &Case, version: &str) -> Option<String> {
    let lang = description.setup.lang?;
    let snippet = &super::of(&description.setup).snippet;
    let expressions = description.expressions();
    let find = |role: Role| expressions.iter().find(|it| (it.op, it.role) == (case.op, role));
    let size = match case.call {
        Call::Plain | Call::Stream(_) | Call::StatedBuffer | Call::Char { .. } => None,
        Call::Buffer(size) | Call::ExactBuffer(size) => Some(size),
        _ => return None,
    };
    let call = &description.expression_for(case)?;
    if call.takes_writer {
        return None;
    }
    let size_call = find(Role::Size).filter(|_| call.role == Role::Into && size.is_none());
    let is_text = case.op == Op::Decode;
    let chunks = case.chunks().filter(|_| call.role == Role::Chunks);
    let is_name =
        |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || "@/._-+".contains(c));
    let package = description.setup.published_package();
    let context = json!({
        "lang": lang.name,
        "package": package.filter(is_name).filter(|_| is_name(&version)),
        "version": version,
        "features": description.setup.features,
        "cflags": description.setup.cflags.as_ref().map(|flags| flags.replace('\n', " ")),
        "char_flag": case.call.char_flag(),
        "imports": imports_of(description, call, &expressions, snippet),
        "call": call,
        "size_call": size_call,
        "size": size.unwrap_or(roomy(case.input.len())),
        "name": if is_text { "text" } else { "data" },
        "is_str": call.takes_str,
        "length": case.input.len(),
        "input": snippet.value(&case.input, is_text)?,
        "chunks": chunks.map(|chunk| snippet.value(chunk, is_text)).collect::<Option<Vec<_>>>()?,
    });
    let lines =
        templates::environment().and_then(|it| it.render_str(snippet.template, Serde(&context)));
    Some(lines.expect("the snippets are tested").trim().to_owned())
        .filter(|lines| !lines.is_empty())
}

/// The imports, without the packages that only another expression uses: Go refuses those.
fn imports_of(
    description: &Description,
    call: &Expression,
    expressions: &[Expression],
    snippet: &Snippet,
) -> String {
    let imports: Vec<String> = description
        .code
        .imports
        .iter()
        .map(|code| (snippet.complete_import)(code.trim()))
        .collect();
    let is_idle = |line: &str| {
        let path = line.strip_prefix("import \"").and_then(|path| path.strip_suffix('"'));
        path.and_then(|path| path.rsplit('/').next()).is_some_and(|name| {
            let is_used =
                call.names(name) || imports.iter().any(|code| code.contains(&format!("{name}.")));
            !is_used && expressions.iter().any(|other| other.names(name))
        })
    };
    imports
        .iter()
        .flat_map(|code| code.lines())
        .filter(|line| !is_idle(line))
        .collect::<Vec<_>>()
        .join("\n")
}
