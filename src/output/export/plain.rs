//! Whether a table and a loop can make an exported test. Any other needs the code that makes every kind of call.

use crate::drivers::description::{Description, Expression, Role};
use crate::spec::reference::Rule;
use crate::spec::vectors::Vector;

/// One table of Java holds no more.
const MOST_VECTORS: usize = 400;

/// Whether it makes an operation's plain call, with no size to ask for and no stream.
fn is_plain(codec: &Description, call: &Expression) -> bool {
    let has_size = codec.code.get(call.op, Role::Size).is_some();
    call.role == Role::Plain
        || (codec.setup.traits().writes_to_out && call.role == Role::Into && !has_size)
}

/// Whether only guarded buffers, or a closer look at a result, can show what the vector is about.
fn needs_guards(vector: &Vector, is_native: bool) -> bool {
    vector.rules.iter().flat_map(|rule| rule.parse()).any(|rule| match rule {
        Rule::Memory(_) | Rule::Buffer(_) | Rule::Undefined(_) | Rule::Leak => true,
        Rule::Crash(_) => is_native,
        _ => false,
    })
}

/// The codec with just its plain calls, if these vectors need no other.
pub(super) fn description(codec: &Description, vectors: &[Vector]) -> Option<Description> {
    let is_native = codec.setup.traits().writes_to_out;
    let is_simple = |it: &Vector| {
        (it.call.is_plain() || it.call.char_flag().is_some())
            && it.prelude.is_empty()
            && it.format == vectors[0].format
            && !needs_guards(it, is_native)
    };
    if vectors.len() > MOST_VECTORS || !vectors.iter().all(is_simple) {
        return None;
    }
    let (kept, dropped): (Vec<_>, Vec<_>) =
        codec.expressions().into_iter().partition(|it| is_plain(codec, it));
    // Go and Rust object to an import that nothing uses.
    let imports = codec.code.imports.join("\n");
    let is_only_for_others = |word: &String| {
        word.len() > 1 && imports.contains(word.as_str()) && !kept.iter().any(|it| it.names(word))
    };
    let has_one_for = |call: &Expression| kept.iter().filter(|it| it.op == call.op).count() == 1;
    if !dropped.iter().chain(&kept).all(has_one_for)
        || dropped.iter().flat_map(|it| &it.words).any(is_only_for_others)
        // In C++, each `return` of a body may have a type of its own.
        || (is_native && codec.setup.traits().has_strings && kept.iter().any(|it| it.is_body))
    {
        return None;
    }
    let mut plain = codec.clone();
    plain.code.calls.retain(|&(op, role), _| kept.iter().any(|it| it.flag == role.flag(op)));
    Some(plain)
}
