//! The expressions of a description, as the templates need them.

use serde::Serialize;

use super::{Description, Role};
use crate::spec::case::{Call, Case};
use crate::spec::reference::Op;

/// One expression, as the templates see it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Expression {
    pub(crate) op: Op,
    pub(crate) role: Role,
    /// `encode`, `decode_into`.
    pub(crate) name: String,
    pub(crate) flag: String,
    pub(crate) code: String,
    /// Its input is a string.
    pub(crate) takes_str: bool,
    /// It is statements in braces.
    pub(crate) is_body: bool,
    pub(crate) words: Vec<String>,
    /// It uses our `writer` or `reader`, and not a variable of its own with that name.
    pub(crate) takes_writer: bool,
    pub(crate) takes_reader: bool,
    /// The names that it is given, in a language without types.
    pub(crate) parameters: Vec<&'static str>,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether the first mention of `name` declares it, or is a member or a label. `None` if there is no mention.
fn declares(code: &str, name: &str) -> Option<bool> {
    let sides = code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
    let mut mentions = sides.filter(|(before, after)| {
        !before.ends_with(|c| is_in_name(c) || c == '.') && !after.starts_with(is_in_name)
    });
    let (before, after) =
        mentions.next().map(|(before, after)| (before.trim_end(), after.trim_start()))?;
    // `let mut writer = writer` only names ours again.
    if after
        .strip_prefix('=')
        .is_some_and(|value| value.split(';').next().is_some_and(|it| it.trim() == name))
    {
        return Some(false);
    }
    let follows_keyword = ["let", "let mut", "var", "const", "|", "function", "class", "import"]
        .iter()
        .any(|word| before.ends_with(word));
    let is_assigned =
        after.trim_start_matches(|c| is_in_name(c) || ", ".contains(c)).starts_with(":=")
            || (after.starts_with(['=', ':']) && !after.starts_with("=="));
    Some(follows_keyword || is_assigned || after.starts_with(") =>"))
}

impl Description {
    pub(crate) fn expressions(&self) -> Vec<Expression> {
        let mut expressions = Vec::new();
        for (&(op, role), code) in &self.code.calls {
            let mut expression = self.expression(op, role, code);
            if role == Role::Plain && self.writes_to_sized_buffer(&expression) {
                expression =
                    Expression { flag: expression.flag, ..self.expression(op, Role::Into, code) };
            }
            expressions.push(expression);
        }
        expressions
    }

    /// In C, the plain expression may already write to a buffer whose size it knows.
    fn writes_to_sized_buffer(&self, plain: &Expression) -> bool {
        let has = |role: Role| self.code.get(plain.op, role).is_some();
        let knows_size = plain.names("cap") || (plain.names("out") && has(Role::Size));
        self.setup.traits().writes_to_out && knows_size && !has(Role::Into)
    }

    fn expression(&self, op: Op, role: Role, code: &str) -> Expression {
        let code = code.trim().trim_end_matches(';');
        let takes = |name| {
            role == Role::Chunks
                && declares(code, name) == Some(false)
                && declares(&self.code.imports.join("\n"), name) != Some(true)
        };
        let takes_writer = takes("writer") && self.setup.traits().has_writer;
        let takes_reader = takes("reader");
        let input = if op == Op::Encode { "data" } else { "text" };
        let mut parameters = match role {
            Role::Plain | Role::Size => vec![input],
            Role::Into => vec![input, "out"],
            Role::Length => vec!["n"],
            Role::Trial => vec![input, "n"],
            Role::Chunks => vec!["chunks"],
        };
        if takes_reader {
            parameters.push("reader");
        }
        if takes_writer {
            parameters.push("writer");
        }
        let flag = role.flag(op);
        Expression {
            op,
            role,
            name: flag.trim_start_matches('-').replace('-', "_"),
            flag,
            code: code.into(),
            takes_str: !matches!(role, Role::Chunks | Role::Length) && self.takes_string(op),
            is_body: code.starts_with('{') && code.ends_with('}'),
            words: code
                .split(|c| !is_in_name(c))
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect(),
            takes_writer,
            takes_reader,
            parameters,
        }
    }

    /// The expression that runs a case.
    pub(crate) fn expression_for(&self, case: &Case) -> Option<Expression> {
        let roles: &[Role] = match case.call {
            Call::Length(_) => &[Role::Length],
            Call::InPlace => &[Role::Into, Role::Plain],
            Call::Buffer(_) | Call::ExactBuffer(_) | Call::StatedBuffer => &[Role::Into],
            Call::Stream(_) | Call::WriteSize(_) | Call::ReadSize(_) => &[Role::Chunks],
            _ => &[Role::Plain, Role::Into, Role::Chunks],
        };
        roles.iter().find_map(|&role| {
            self.expressions().into_iter().find(|it| (it.op, it.role) == (case.op, role))
        })
    }
}

impl Expression {
    pub(crate) fn names(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }
}

#[test]
fn a_writer_of_the_expressions_own_is_not_ours() {
    for code in [
        "{ let mut writer = W::new(); writer }",
        "writer, err := New(); writer",
        "try (Out writer = x()) {}",
        "f((writer) => 1)",
        "f(|writer| 1)",
    ] {
        assert_eq!(declares(code, "writer"), Some(true), "{code}");
    }
    for code in [
        "W::new(&mut writer)",
        "writer.write(x)",
        "{ let mut writer = writer; W::new(&mut writer) }",
        "f(a, writer, b)",
        "{ return pipe(reader, writer) }",
    ] {
        assert_eq!(declares(code, "writer"), Some(false), "{code}");
    }
    assert_eq!(declares("x.writer + writers", "writer"), None);
}
