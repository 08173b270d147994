//! The expressions of a description: what each one names, and so what the codec offers.

use serde::Serialize;

use crate::drivers::description::Description;
use crate::engine::codec::{Abilities, Offer};
use crate::spec::case::{Case, Setting};
use crate::spec::reference::Op;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Plain,
    Into,
    Size,
    Chunks,
    Length,
}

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
        let all = [
            (
                Op::Encode,
                [
                    &self.encode,
                    &self.encode_into,
                    &self.encode_size,
                    &self.encode_chunks,
                    &self.encode_len,
                ],
            ),
            (
                Op::Decode,
                [
                    &self.decode,
                    &self.decode_into,
                    &self.decode_size,
                    &self.decode_chunks,
                    &self.decode_len,
                ],
            ),
        ];
        let mut expressions = Vec::new();
        for (op, codes) in all {
            for (role, code) in [Role::Plain, Role::Into, Role::Size, Role::Chunks, Role::Length]
                .into_iter()
                .zip(codes)
            {
                let Some(code) = code else { continue };
                let mut expression = self.expression(op, role, code);
                // In C, the plain expression may already write to a buffer whose size it knows.
                let knows_size =
                    expression.names("cap") || (expression.names("out") && codes[2].is_some());
                if role == Role::Plain
                    && self.language().writes_to_out
                    && knows_size
                    && codes[1].is_none()
                {
                    expression = Expression {
                        flag: expression.flag,
                        ..self.expression(op, Role::Into, code)
                    };
                }
                expressions.push(expression);
            }
        }
        expressions
    }

    fn expression(&self, op: Op, role: Role, code: &str) -> Expression {
        let code = code.trim().trim_end_matches(';');
        let takes = |name| {
            role == Role::Chunks
                && declares(code, name) == Some(false)
                && declares(&self.import.join("\n"), name) != Some(true)
        };
        let (takes_writer, takes_reader) =
            (takes("writer") && self.language().has_writer, takes("reader"));
        let input = if op == Op::Encode { "data" } else { "text" };
        let (suffix, parameters) = match role {
            Role::Plain => ("", vec![input]),
            Role::Into => ("_into", vec![input, "out"]),
            Role::Size => ("_size", vec![input]),
            Role::Length => ("_len", vec!["n"]),
            Role::Chunks => (
                "_chunks",
                ["chunks"]
                    .into_iter()
                    .chain(takes_reader.then_some("reader"))
                    .chain(takes_writer.then_some("writer"))
                    .collect(),
            ),
        };
        Expression {
            op,
            role,
            name: format!("{op}{suffix}"),
            flag: format!("--{op}{}", suffix.replace('_', "-")),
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
        let roles: &[Role] = match case.call.setting {
            Some(Setting::Length(_)) => &[Role::Length],
            Some(Setting::InPlace) => &[Role::Into, Role::Plain],
            Some(Setting::Buffer(_) | Setting::ExactBuffer(_) | Setting::StatedBuffer) => {
                &[Role::Into]
            }
            Some(Setting::WriteSize(_) | Setting::ReadSize(_)) => &[Role::Chunks],
            _ if case.is_stream() => &[Role::Chunks],
            _ => &[Role::Plain, Role::Into, Role::Chunks],
        };
        roles.iter().find_map(|&role| {
            self.expressions().into_iter().find(|it| (it.op, it.role) == (case.op, role))
        })
    }

    /// What the adapter for this description offers.
    pub(crate) fn abilities(&self) -> Abilities {
        let (expressions, language) = (self.expressions(), self.language());
        let offers = |op: Op| {
            let find = |role: Role| expressions.iter().find(|it| (it.op, it.role) == (op, role));
            let (plain, into, stream) = (find(Role::Plain), find(Role::Into), find(Role::Chunks));
            let is_string = self.takes_string(op) && !language.writes_to_out;
            // In C, an expression that never asks how large `out` is must get a roomy one.
            let knows_size = into.is_some_and(|into| {
                !language.writes_to_out || into.names("cap") || find(Role::Size).is_some()
            });
            let takes_view = |it: &Expression| {
                !is_string && !it.code.contains(&format!("{}.buffer", it.parameters[0]))
            };
            let offers = [
                (Offer::Chunks, stream.is_some()),
                (Offer::EmptyChunks, stream.is_some()),
                (Offer::Into, knows_size),
                (
                    Offer::InPlace,
                    op == Op::Decode
                        && self.in_place
                        && plain.into_iter().chain(into).any(|it| it.names("out")),
                ),
                (Offer::Length, find(Role::Length).is_some()),
                (Offer::Size, find(Role::Size).is_some()),
                (Offer::IntoOnly, knows_size && plain.is_none()),
                (Offer::Offset, language.has_views && plain.or(into).is_some_and(takes_view)),
                (Offer::Again, language.can_reuse_results && plain.is_some()),
                (Offer::Write, stream.is_some_and(|stream| stream.takes_writer)),
                (
                    Offer::Read,
                    language.has_readers && stream.is_some_and(|stream| !stream.takes_writer),
                ),
            ];
            offers.iter().filter(|(_, has)| *has).map(|&(offer, _)| offer).collect()
        };
        Abilities {
            encode: self.call(Op::Encode).is_some(),
            decode: self.call(Op::Decode).is_some(),
            offers: [offers(Op::Encode), offers(Op::Decode)],
            threads: self.threads,
            large: true,
            sanitized: self.is_sanitized(),
            costly: false,
        }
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
