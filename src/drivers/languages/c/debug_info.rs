//! Reads prototypes from the debug information in clang's LLVM assembly, where every type is resolved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::prototype::{Access, Integer, Parameter, Passing, Prototype, Type};
use crate::drivers::languages::templates::is_identifier;

/// The most values of an enumeration that are tried.
const MOST_VALUES: usize = 6;

/// One line such as `!7 = !DIBasicType(name: "char", size: 8)`, from its kind on.
#[derive(Clone, Copy)]
struct Node<'a>(&'a str);

impl<'a> Node<'a> {
    fn is(self, kind: &str) -> bool {
        self.0.strip_prefix(kind).is_some_and(|rest| rest.starts_with('('))
    }

    /// The value of a field, without its quotes. It is empty if there is no such field.
    fn field(self, name: &str) -> &'a str {
        let first = self.0.split_once(&format!("({name}: "));
        let Some((_, rest)) = first.or_else(|| self.0.split_once(&format!(", {name}: "))) else {
            return "";
        };
        match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next().unwrap_or_default(),
            None => rest.split([',', ')']).next().unwrap_or_default(),
        }
    }

    fn tag(self) -> &'a str {
        self.field("tag").trim_start_matches("DW_TAG_")
    }
}

struct DebugInfo<'a> {
    nodes: HashMap<&'a str, Node<'a>>,
    is_cpp: bool,
}

/// A type without its typedefs and qualifiers. `void` has no node.
struct Bare<'a> {
    node: Option<Node<'a>>,
    is_const: bool,
    /// The outermost typedef, by which even a struct without a name can be named.
    typedef: Option<Node<'a>>,
}

/// The functions that are defined in the files that `is_wanted`, in their order there.
pub(super) fn prototypes(
    assembly: &str,
    is_cpp: bool,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<Prototype> {
    let mut info = DebugInfo { nodes: HashMap::new(), is_cpp };
    for (id, node) in
        assembly.lines().filter(|it| it.starts_with('!')).filter_map(|it| it.split_once(" = "))
    {
        info.nodes.insert(id, Node(node.trim_start_matches("distinct ").trim_start_matches('!')));
    }
    let mut wanted_files = Vec::new();
    let mut parameter_names = HashMap::new();
    for (&id, &node) in &info.nodes {
        if node.is("DIFile") && is_wanted(&path_of(node)) {
            wanted_files.push(id);
        } else if node.is("DILocalVariable")
            && let Ok(number) = node.field("arg").parse::<usize>()
        {
            parameter_names.insert((node.field("scope"), number), node.field("name"));
        }
    }
    let mut functions = Vec::new();
    for (&id, &node) in &info.nodes {
        let is_definition = node.is("DISubprogram") && node.field("spFlags").contains("Definition");
        if is_definition
            && wanted_files.contains(&node.field("file"))
            && is_identifier(node.field("name").trim_start_matches('_'))
        {
            let name_of =
                |number: usize| parameter_names.get(&(id, number)).copied().unwrap_or_default();
            let line: usize = node.field("line").parse().unwrap_or_default();
            functions.push((line, info.prototype(node, name_of)));
        }
    }
    functions.sort_by(|a, b| (a.0, &a.1.symbol).cmp(&(b.0, &b.1.symbol)));
    functions.into_iter().map(|(_, prototype)| prototype).collect()
}

/// LLVM writes each byte of a name that is not printable ASCII as `\C3`.
fn path_of(file: Node) -> PathBuf {
    let unescaped = |field: &str| {
        let escaped = file.field(field).replace('%', "%25").replace('\\', "%");
        percent_encoding::percent_decode_str(&escaped).decode_utf8_lossy().into_owned()
    };
    Path::new(&unescaped("directory")).join(unescaped("filename"))
}

impl<'a> DebugInfo<'a> {
    fn follow(&self, node: Node, field: &str) -> Option<Node<'a>> {
        self.nodes.get(node.field(field)).copied()
    }

    /// The entries of a list such as `!{null, !7}`.
    fn list(&self, node: Node, field: &str) -> Vec<Option<Node<'a>>> {
        let list = self.follow(node, field).map_or("", |it| it.0.trim_matches(['{', '}']));
        list.split(", ").filter(|id| !id.is_empty()).map(|id| self.nodes.get(id).copied()).collect()
    }

    fn prototype(&self, function: Node, name_of: impl Fn(usize) -> &'a str) -> Prototype {
        let types =
            self.follow(function, "type").map(|it| self.list(it, "types")).unwrap_or_default();
        let class = self.follow(function, "scope").filter(|it| it.is("DICompositeType"));
        let flags = self.follow(function, "declaration").map_or("", |it| it.field("flags"));
        let is_method = class.is_some() && !flags.contains("StaticMember");
        let is_private = flags.contains("Private")
            || flags.contains("Protected")
            || (class.is_some_and(|it| it.tag() == "class_type") && !flags.contains("Public"));
        let access = if is_private {
            Access::Private
        } else if function.field("spFlags").contains("LocalToUnit") {
            Access::InFile
        } else {
            Access::Public
        };
        let mut parameters = Vec::new();
        // The first type is that of the result, and in a method the second is that of `this`.
        for (number, &node) in types.iter().enumerate().skip(1 + usize::from(is_method)) {
            let (kind, passing) = self.passed(node);
            parameters.push(Parameter { name: name_of(number).into(), kind, passing });
        }
        let result = match self.passed(types.first().copied().flatten()) {
            (kind, Passing::Value) => kind,
            _ => Type::Other,
        };
        let (name, linked) = (function.field("name"), function.field("linkageName"));
        let symbol = if linked.is_empty() { name } else { linked }.into();
        Prototype {
            name: name.into(),
            symbol,
            scope: self.scope_of(function),
            access,
            is_method,
            result,
            parameters,
        }
    }

    fn scope_of(&self, node: Node) -> String {
        let mut names = Vec::new();
        let mut inner = self.follow(node, "scope");
        while let Some(scope) = inner.filter(|it| it.is("DINamespace") || it.is("DICompositeType"))
        {
            // Neither an inline namespace nor one without a name has to be spelt.
            if !scope.field("name").is_empty() && scope.field("exportSymbols") != "true" {
                names.insert(0, scope.field("name"));
            }
            inner = self.follow(scope, "scope");
        }
        names.join("::")
    }

    fn bare(&self, node: Option<Node<'a>>) -> Bare<'a> {
        let mut bare = Bare { node, is_const: false, typedef: None };
        while let Some(outer) = bare.node {
            match outer.tag() {
                "const_type" => bare.is_const = true,
                "typedef" => bare.typedef = bare.typedef.or(Some(outer)),
                "volatile_type" | "restrict_type" => {}
                _ => break,
            }
            bare.node = self.follow(outer, "baseType");
        }
        bare
    }

    fn target(&self, pointer: Node) -> Bare<'a> {
        self.bare(self.follow(pointer, "baseType"))
    }

    fn passed(&self, node: Option<Node<'a>>) -> (Type, Passing) {
        let bare = self.bare(node);
        let Some(node) = bare.node else { return (Type::Void, Passing::Value) };
        let target = self.target(node);
        match node.tag() {
            "pointer_type" if self.byte_name(&target).is_none() => {
                (self.kind(&target), Passing::Pointer)
            }
            "reference_type" if target.is_const => (self.kind(&target), Passing::Value),
            "reference_type" => (self.kind(&target), Passing::Reference),
            _ => (self.kind(&bare), Passing::Value),
        }
    }

    /// Its name, if a pointer to it is one to bytes.
    fn byte_name(&self, bare: &Bare<'a>) -> Option<&'a str> {
        let Some(node) = bare.node else { return Some("void") };
        match node.field("name") {
            name if node.is("DIBasicType") && node.field("encoding").ends_with("_char") => {
                Some(name)
            }
            "byte" if self.scope_of(node) == "std" => Some("std::byte"),
            _ => None,
        }
    }

    fn kind(&self, bare: &Bare<'a>) -> Type {
        let Some(node) = bare.node else { return Type::Void };
        if node.is("DIBasicType") {
            return basic(node, self.is_cpp);
        }
        match node.tag() {
            "pointer_type" => {
                let target = self.target(node);
                let qualifier = if target.is_const { "const " } else { "" };
                let bytes = |name| Type::Bytes {
                    spelt: format!("{qualifier}{name} *"),
                    is_const: target.is_const,
                };
                self.byte_name(&target).map_or(Type::Other, bytes)
            }
            "enumeration_type" => {
                let enumerators = self.list(node, "elements").into_iter().flatten();
                let mut values = Vec::from_iter(
                    enumerators.flat_map(|it| it.field("value").parse()).take(MOST_VALUES),
                );
                if values.is_empty() {
                    values = vec![0, 1];
                }
                Type::Choice { spelt: self.spelt(bare, "enum"), values }
            }
            "structure_type" | "class_type" if self.scope_of(node) == "std" => {
                container(node.field("name"))
            }
            "structure_type" => self.slice(bare, node).unwrap_or(Type::Other),
            _ => Type::Other,
        }
    }

    fn spelt(&self, bare: &Bare, keyword: &str) -> String {
        let Some(named) = bare.typedef.or(bare.node) else { return String::new() };
        match self.scope_of(named) {
            _ if !self.is_cpp && bare.typedef.is_none() => {
                format!("{keyword} {}", named.field("name"))
            }
            scope if scope.is_empty() => named.field("name").into(),
            scope => format!("{scope}::{}", named.field("name")),
        }
    }

    fn slice(&self, bare: &Bare, node: Node) -> Option<Type> {
        let members = Vec::from_iter(self.list(node, "elements").into_iter().flatten());
        let [_, _] = members[..] else { return None };
        let named = |is_it: fn(&Type) -> bool| {
            let member = members.iter().find(|it| is_it(&self.kind(&self.target(**it))))?;
            Some(member.field("name").to_owned())
        };
        Some(Type::Slice {
            spelt: self.spelt(bare, "struct"),
            pointer: named(|it| matches!(it, Type::Bytes { .. }))?,
            count: named(|it| matches!(it, Type::Integer(Integer { bits: 32.., .. })))?,
        })
    }
}

fn basic(node: Node, is_cpp: bool) -> Type {
    let encoding = node.field("encoding").trim_start_matches("DW_ATE_");
    match encoding {
        "boolean" => {
            Type::Choice { spelt: if is_cpp { "bool" } else { "_Bool" }.into(), values: vec![0, 1] }
        }
        "signed" | "unsigned" | "signed_char" | "unsigned_char" => Type::Integer(Integer {
            spelt: node.field("name").into(),
            bits: node.field("size").parse().unwrap_or(64),
            is_signed: encoding.starts_with("signed"),
        }),
        _ => Type::Other,
    }
}

/// `name` is that of a class of the standard library, such as `vector<char, std::allocator<char> >`.
fn container(name: &str) -> Type {
    let (template, arguments) = name.split_once('<').unwrap_or_default();
    if template == "optional" {
        return Type::Optional;
    }
    let element = arguments.split([',', '>']).next().unwrap_or_default().trim();
    let is_byte = ["char", "signed char", "unsigned char", "std::byte"]
        .contains(&element.trim_start_matches("const "));
    let (spelt, is_view) = match (template, element) {
        ("basic_string", "char") => ("std::string".into(), false),
        ("basic_string_view", "char") => ("std::string_view".into(), true),
        ("basic_string" | "vector", _) if is_byte => (format!("std::{template}<{element}>"), false),
        ("span", _) if is_byte && element.starts_with("const ") => {
            (format!("std::span<{element}>"), true)
        }
        _ => return Type::Other,
    };
    Type::Container { spelt, element: element.trim_start_matches("const ").into(), is_view }
}
