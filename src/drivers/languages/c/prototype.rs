//! A function of a C or C++ file, with its types as far as they matter to a codec.

#[derive(Clone, Debug)]
pub(super) struct Prototype {
    pub(super) name: String,
    /// The linker's name for it.
    pub(super) symbol: String,
    /// The namespaces and classes around it, as in `a::B`.
    pub(super) scope: String,
    pub(super) access: Access,
    /// It is called on an object of its class.
    pub(super) is_method: bool,
    pub(super) result: Type,
    pub(super) parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Public,
    /// It is `static`, or in a namespace without a name.
    InFile,
    /// Only its class may call it.
    Private,
}

#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) kind: Type,
    pub(super) passing: Passing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Passing {
    /// Also a reference to a constant.
    Value,
    Pointer,
    Reference,
}

/// Each `spelt` is the type as source code can name it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Void,
    Integer(Integer),
    /// `bool` or an enumeration.
    Choice {
        spelt: String,
        values: Vec<i64>,
    },
    /// A pointer to bytes.
    Bytes {
        spelt: String,
        is_const: bool,
    },
    /// A string, a vector or a view of bytes in C++. `element` is the type of those.
    Container {
        spelt: String,
        element: String,
        is_view: bool,
    },
    /// `std::optional` of a container.
    Optional,
    /// A struct with just a pointer to bytes and their count. These are the names of the two.
    Slice {
        spelt: String,
        pointer: String,
        count: String,
    },
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Integer {
    pub(super) spelt: String,
    pub(super) bits: u32,
    pub(super) is_signed: bool,
}

impl Integer {
    /// Its largest value, if the plan has longer input than that.
    pub(super) fn narrow_limit(&self) -> Option<u64> {
        (self.bits < 32).then(|| (1 << (self.bits - u32::from(self.is_signed))) - 1)
    }
}

impl Prototype {
    /// What stands before its arguments in a call.
    pub(super) fn callee(&self) -> String {
        match self.scope.as_str() {
            "" => self.name.clone(),
            class if self.is_method => format!("{class}().{}", self.name),
            scope => format!("{scope}::{}", self.name),
        }
    }

    /// Whether its parameters are all numbers, so that no data can reach it.
    pub(super) fn takes_only_numbers(&self) -> bool {
        self.parameters.iter().all(|it| matches!(it.kind, Type::Integer(_) | Type::Choice { .. }))
    }
}
