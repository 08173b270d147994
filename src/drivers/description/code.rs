//! The code that calls a codec.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::spec::reference::Op;
use crate::support::names::named;

#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    /// What comes first: imports, and helpers.
    pub(crate) imports: Vec<String>,
    pub(crate) calls: BTreeMap<(Op, Role), String>,
    /// The type of `text`, if it is stated.
    pub(crate) text_as: Option<TextAs>,
    /// The types of exception that mean rejection.
    pub(crate) rejects: Vec<String>,
    pub(crate) promises: Promises,
}

/// What an expression is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Plain,
    Into,
    Size,
    Chunks,
    Length,
    /// Answers discovery's request for the call with the number `n`.
    Trial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextAs {
    Bytes,
    Str,
}

named!(TextAs, "text type", { Bytes => "bytes", Str => "str" });

/// Further ways in which the same expressions may be called.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Promises {
    pub(crate) in_place: bool,
    pub(crate) threads: Option<usize>,
}

impl Code {
    /// Code with one call, which encodes.
    pub(crate) fn encoding_with(imports: Vec<String>, call: &str) -> Self {
        let calls = BTreeMap::from([((Op::Encode, Role::Plain), call.into())]);
        Self { imports, calls, ..Self::default() }
    }

    /// Code that answers only the requests of discovery.
    pub(crate) fn for_trials(imports: Vec<String>, call: &str) -> Self {
        let calls = BTreeMap::from([((Op::Encode, Role::Trial), call.into())]);
        Self { imports, calls, ..Self::default() }
    }

    pub(crate) fn get(&self, op: Op, role: Role) -> Option<&str> {
        self.calls.get(&(op, role)).map(String::as_str)
    }

    /// The expression that a plain call of `op` runs.
    pub(crate) fn call(&self, op: Op) -> Option<&str> {
        [Role::Plain, Role::Into, Role::Chunks].into_iter().find_map(|role| self.get(op, role))
    }
}

impl Role {
    /// The flag that gives this expression: `--decode-into`.
    pub(crate) fn flag(self, op: Op) -> String {
        let suffix = match self {
            Self::Plain => "",
            Self::Into => "-into",
            Self::Size => "-size",
            Self::Chunks => "-chunks",
            Self::Length => "-len",
            Self::Trial => "-trial",
        };
        format!("--{op}{suffix}")
    }
}

impl Promises {
    pub(crate) fn words(self) -> Vec<String> {
        let mut words = Vec::new();
        if self.in_place {
            words.push("--in-place".into());
        }
        if let Some(count) = self.threads {
            words.push(format!("--threads={count}"));
        }
        words
    }
}
