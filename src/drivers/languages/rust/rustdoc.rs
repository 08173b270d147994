//! The calls that a crate's public items allow, from rustdoc's JSON.
//!
//! That format is unstable, so it is read loosely: what is not understood gives no call.

use std::collections::VecDeque;

use serde_json::Value;

use crate::drivers::languages::export::{ExportedFunction, Route, guessed_alphabet};
use crate::support::{Result, error};

/// The most calls that one function gives, over all values of its other parameters.
const MOST_CALLS: usize = 64;

pub(super) struct Crate<'a> {
    pub(super) index: &'a Value,
    /// The shortest public path of each item, in the order of their discovery.
    paths: Vec<(&'a Value, String)>,
    /// Each `pub use` of an item of another crate, with the path that it gives that item.
    pub(super) foreign: Vec<(&'a Value, String)>,
    /// Expressions for the values of such an item, by its id.
    foreign_values: &'a [(Value, Vec<String>)],
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn name(item: &Value) -> &str {
    item["name"].as_str().unwrap_or_default()
}

/// The id of the type that `kind` is, or refers to.
pub(super) fn type_id(kind: &Value) -> &Value {
    kind.get("borrowed_ref").map_or(&kind["resolved_path"]["id"], |it| type_id(&it["type"]))
}

/// The implementations of a struct or an enum.
fn impls(item: &Value) -> &[Value] {
    list(&item["inner"].get("struct").unwrap_or(&item["inner"]["enum"])["impls"])
}

/// Every way to take one from each list.
fn combinations(lists: &[Vec<String>]) -> Vec<Vec<String>> {
    lists.iter().fold(vec![Vec::new()], |starts, choices| {
        let longer = starts.iter().flat_map(|start| {
            choices.iter().map(move |it| [&start[..], std::slice::from_ref(it)].concat())
        });
        longer.take(MOST_CALLS).collect()
    })
}

/// Fails where the format has changed so much that its functions would be overlooked.
pub(super) fn check_shape(documentation: &Value) -> Result<()> {
    let own = Crate {
        index: &documentation["index"],
        paths: Vec::new(),
        foreign: Vec::new(),
        foreign_values: &[],
    };
    let items = own.index.as_object().into_iter().flat_map(|index| index.values());
    let mut functions = items.filter_map(|item| item["inner"].get("function"));
    if own.item(&documentation["root"])["inner"]["module"]["items"].is_array()
        && functions.all(|it| it["sig"]["inputs"].is_array())
    {
        return Ok(());
    }
    Err(error!(
        "this toolchain's rustdoc writes version {} of its JSON, which basediff cannot read; set RUSTUP_TOOLCHAIN={}, or describe the codec with --lang rust",
        documentation["format_version"],
        env!("CARGO_PKG_RUST_VERSION"),
    ))
}

pub(super) fn exports(
    documentation: &Value,
    foreign_values: &[(Value, Vec<String>)],
) -> Vec<ExportedFunction> {
    let own = Crate { foreign_values, ..Crate::read(documentation) };
    own.paths.iter().flat_map(|(item, path)| own.exports_of(item, path)).collect()
}

impl<'a> Crate<'a> {
    pub(super) fn read(documentation: &'a Value) -> Self {
        let mut own = Self {
            index: &documentation["index"],
            paths: Vec::new(),
            foreign: Vec::new(),
            foreign_values: &[],
        };
        own.walk(&documentation["root"]);
        own
    }

    pub(super) fn item(&self, id: &Value) -> &'a Value {
        &self.index[id.as_str().map_or_else(|| id.to_string(), String::from)]
    }

    fn path_of(&self, id: &Value) -> Option<&str> {
        self.paths.iter().find(|(item, _)| item["id"] == *id).map(|(_, path)| path.as_str())
    }

    fn walk(&mut self, root: &Value) {
        let mut modules = VecDeque::from([(self.item(root), name(self.item(root)).to_owned())]);
        let mut opened = Vec::new();
        while let Some((module, path)) = modules.pop_front() {
            if opened.contains(&&module["id"]) {
                continue;
            }
            opened.push(&module["id"]);
            for item in list(&module["inner"]["module"]["items"])
                .iter()
                .map(|id| self.item(id))
                .collect::<Vec<_>>()
            {
                let import = item["inner"].get("use");
                let (item, name, is_glob) = match import {
                    Some(import) => {
                        (self.item(&import["id"]), name(import), import["is_glob"] == true)
                    }
                    None => (item, name(item), false),
                };
                if let Some(import) = import.filter(|_| item.is_null()) {
                    self.foreign.push((
                        import,
                        if is_glob { path.clone() } else { format!("{path}::{name}") },
                    ));
                } else if is_glob {
                    modules.push_front((item, path.clone()));
                } else if item["inner"].get("module").is_some() {
                    modules.push_back((item, format!("{path}::{name}")));
                } else if !item.is_null() && name != "_" && self.path_of(&item["id"]).is_none() {
                    self.paths.push((item, format!("{path}::{name}")));
                }
            }
        }
    }

    /// Expressions for the values of one of the crate's types.
    fn values_of(&self, id: &Value) -> Vec<String> {
        let (item, mut values) = (self.item(id), Vec::new());
        for (constant, path) in &self.paths {
            let kind =
                &constant["inner"].get("constant").unwrap_or(&constant["inner"]["static"])["type"];
            let aliased = type_id(&self.item(type_id(kind))["inner"]["type_alias"]["type"]);
            values.extend(
                (!id.is_null() && (type_id(kind) == id || aliased == id)).then(|| path.clone()),
            );
        }
        let Some(path) = self.path_of(id).filter(|_| values.is_empty()) else { return values };
        for variant in list(&item["inner"]["enum"]["variants"]).iter().map(|id| self.item(id)) {
            let (kind, path) =
                (&variant["inner"]["variant"]["kind"], format!("{path}::{}", name(variant)));
            let flags = |id: &Value| {
                ["true", "false"].map(|flag| format!("{}: {flag}", name(self.item(id)))).to_vec()
            };
            let fields: Vec<_> = list(&kind["struct"]["fields"]).iter().map(flags).collect();
            match kind.get("struct") {
                Some(_) => values.extend(
                    combinations(&fields)
                        .iter()
                        .map(|it| format!("{path} {{ {} }}", it.join(", "))),
                ),
                None => values.extend((kind == "plain").then_some(path)),
            }
        }
        values.extend((item["inner"]["struct"]["kind"] == "unit").then(|| path.to_owned()));
        for (function, trait_name) in self.methods(item) {
            let is_constructor = ["new", "default"].contains(&name(function))
                && list(&function["inner"]["function"]["sig"]["inputs"]).is_empty();
            if values.is_empty()
                && is_constructor
                && trait_name.is_none_or(|it| it["path"] == "Default")
            {
                values.push(format!("{path}::{}()", name(function)));
            }
        }
        values
    }

    /// The methods of a type, each with the trait that it comes from. A trait of the crate brings all of its own.
    fn methods(&self, item: &Value) -> Vec<(&'a Value, Option<&'a Value>)> {
        let mut methods = Vec::new();
        for block in impls(item).iter().map(|id| &self.item(id)["inner"]["impl"]) {
            let from = Some(&block["trait"]).filter(|it| !it.is_null());
            let own_trait = from.and_then(|it| self.item(&it["id"])["inner"].get("trait"));
            methods.extend(
                list(&own_trait.unwrap_or(block)["items"]).iter().map(|id| (self.item(id), from)),
            );
        }
        methods
    }

    fn exports_of(&self, item: &Value, path: &str) -> Vec<ExportedFunction> {
        let inner = &item["inner"];
        if inner.get("function").is_some() {
            return self.calls(
                item,
                path,
                path.rsplit_once("::").map_or(path, |(module, _)| module),
                None,
            );
        }
        let mut exports = Vec::new();
        // A trait of the crate may extend bytes and strings.
        for function in list(&inner["trait"]["items"]).iter().map(|id| self.item(id)) {
            let on =
                if takes_self(function) { path.to_owned() } else { format!("<Vec<u8> as {path}>") };
            exports.extend(self.calls(function, &format!("{on}::{}", name(function)), path, None));
        }
        let values = if impls(item).is_empty() { Vec::new() } else { self.values_of(&item["id"]) };
        for (function, from) in self.methods(item) {
            let (method, trait_path) =
                (name(function), from.and_then(|it| self.path_of(&it["id"])));
            match (takes_self(function), trait_path) {
                _ if from.is_some() && trait_path.is_none() => {}
                (false, None) => {
                    exports.extend(self.calls(function, &format!("{path}::{method}"), path, None))
                }
                (false, Some(own)) => exports.extend(self.calls(
                    function,
                    &format!("<{path} as {own}>::{method}"),
                    path,
                    None,
                )),
                (true, _) => exports.extend(values.iter().flat_map(|value| {
                    self.calls(
                        function,
                        &format!("{}::{method}", trait_path.unwrap_or(path)),
                        value,
                        Some(value),
                    )
                })),
            }
        }
        exports
    }

    /// The calls of one function. Just one parameter may be of a kind for which there is no value: the input.
    fn calls(
        &self,
        item: &Value,
        callee: &str,
        owner: &str,
        receiver: Option<&str>,
    ) -> Vec<ExportedFunction> {
        let Some(function) = item["inner"].get("function") else { return Vec::new() };
        let inputs = list(&function["sig"]["inputs"]);
        let mut parameters = Vec::from_iter(inputs.iter().map(|it| self.arguments(it, receiver)));
        let needs_more = parameters.iter().filter(|it| **it == ["{}"]).count() > 1;
        for (values, input) in parameters.iter_mut().zip(inputs) {
            let further = self.further_arguments(input).filter(|_| needs_more && *values == ["{}"]);
            *values = further.unwrap_or(std::mem::take(values));
        }
        let count = |argument: &str| parameters.iter().filter(|it| **it == [argument]).count();
        let export = ExportedFunction {
            owner: owner.into(),
            name: name(item).into(),
            separator: Some("::"),
            is_into: count("out") == 1,
            is_deprecated: !item["deprecation"].is_null(),
            route: if needs_more { Route::Indirect } else { Route::Direct },
            ..ExportedFunction::default()
        };
        if count("{}") != 1 || function["header"]["is_unsafe"] == true {
            return vec![export];
        }
        let (steps, mut exports) = (self.steps(item), Vec::new());
        for arguments in combinations(&parameters) {
            let settings = arguments
                .iter()
                .skip(usize::from(receiver.is_some()))
                .filter(|it| !["{}", "out", "None"].contains(&it.as_str()));
            let owner =
                settings.fold(owner.to_owned(), |owner, setting| format!("{owner} {setting}"));
            for (generics, ending) in self.results(function) {
                let call = format!("{callee}{generics}({}){ending}", arguments.join(", "));
                let parts = Vec::from_iter(
                    steps.iter().filter(|_| ending.is_empty()).map(|step| format!("{call}{step}")),
                );
                // Only a type of the crate has a path.
                let is_of_a_type = generics.matches("::").count() > 1;
                let route = if is_of_a_type { Route::Indirect } else { export.route };
                let whole = ExportedFunction {
                    call,
                    owner: owner.clone(),
                    route,
                    may_need_more: route != Route::Direct,
                    ..export.clone()
                };
                exports.push(whole.clone());
                let part = |call| ExportedFunction {
                    call,
                    route: Route::Indirect,
                    may_need_more: true,
                    ..whole.clone()
                };
                exports.extend(parts.into_iter().map(part));
            }
        }
        exports
    }

    fn arguments(&self, parameter: &Value, receiver: Option<&str>) -> Vec<String> {
        let (kind, reference) = (&parameter[1], &parameter[1]["borrowed_ref"]);
        let borrow = match reference["is_mutable"].as_bool() {
            Some(true) => "&mut ",
            Some(false) => "&",
            None => "",
        };
        let values = match receiver {
            Some(value) if parameter[0] == "self" => vec![value.to_owned()],
            _ if borrow == "&mut " && reference["type"].get("slice").is_some() => {
                return vec!["out".into()];
            }
            _ if kind["primitive"] == "bool" => vec!["true".into(), "false".into()],
            _ if kind["resolved_path"]["path"]
                .as_str()
                .is_some_and(|path| path.ends_with("Option")) =>
            {
                vec!["None".into()]
            }
            _ => self.values_of(type_id(kind)),
        };
        if values.is_empty() {
            vec!["{}".into()]
        } else {
            values.iter().map(|value| format!("{borrow}{value}")).collect()
        }
    }

    /// Values for a parameter that is not the input, though its type is none of the crate's.
    fn further_arguments(&self, parameter: &Value) -> Option<Vec<String>> {
        match parameter[0].as_str()? {
            "alphabet" => Some(vec![
                format!("{:?}", guessed_alphabet()),
                format!("b{:?}", guessed_alphabet()),
            ]),
            "hrp" => Some(vec!["\"bc\"".into()]),
            _ => self
                .foreign_values
                .iter()
                .find(|(id, _)| id == type_id(&parameter[1]))
                .map(|it| it.1.clone()),
        }
    }

    /// What may have to follow a call to give text or bytes. The compiler weeds these out.
    fn steps(&self, item: &Value) -> Vec<String> {
        let output = &item["inner"]["function"]["sig"]["output"];
        let inner = &output["resolved_path"]["args"]["angle_bracketed"]["args"][0]["type"];
        let is_own =
            |kind: &Value| kind["generic"] == "Self" || self.path_of(type_id(kind)).is_some();
        let steps: &[&str] = match [output, inner] {
            kinds if kinds.iter().any(|it| !list(&it["tuple"]).is_empty()) => &["0", "1"],
            kinds if kinds.into_iter().any(is_own) && name(item).starts_with("encode") => {
                &["to_string()"]
            }
            _ => &[],
        };
        steps
            .iter()
            .flat_map(|step| [format!(".{step}"), format!(".map(|it| it.{step})")])
            .collect()
    }

    /// The types of the crate that a type parameter may be, by its first bound.
    fn implementors(&self, parameter: &Value) -> impl Iterator<Item = &str> {
        let bound =
            self.item(&parameter["kind"]["type"]["bounds"][0]["trait_bound"]["trait"]["id"]);
        let blocks =
            list(&bound["inner"]["trait"]["implementations"]).iter().map(|id| self.item(id));
        blocks.filter_map(|block| self.path_of(type_id(&block["inner"]["impl"]["for"])))
    }

    /// The ways to get text or bytes out of a function: its type arguments, and what follows the call.
    fn results(&self, function: &Value) -> Vec<(String, String)> {
        let output = &function["sig"]["output"];
        let is_named_type = |it: &&Value| it["kind"]["type"]["is_synthetic"] == false;
        let generics: Vec<&str> =
            list(&function["generics"]["params"]).iter().filter(is_named_type).map(name).collect();
        let is_in = |kinds: &Value, generic: &str| {
            kinds.to_string().contains(&format!("{{\"generic\":\"{generic}\"}}"))
        };
        let is_free =
            |generic: &&str| is_in(output, generic) && !is_in(&function["sig"]["inputs"], generic);
        if generics.iter().any(is_free) {
            let chosen = |kind: &'static str| {
                generics
                    .iter()
                    .map(|it| if is_free(it) { kind } else { "_" })
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            return ["String", "Vec<u8>"]
                .map(|kind| (format!("::<{}>", chosen(kind)), String::new()))
                .into();
        }
        let is_unused = |generic: &&str| !is_in(&function["sig"], generic);
        if let [generic] = generics[..]
            && is_unused(&generic)
        {
            let types = self.implementors(&function["generics"]["params"][0]);
            return types.map(|path| (format!("::<{path}>"), String::new())).collect();
        }
        // It may return a builder.
        let methods =
            self.methods(self.item(type_id(output))).into_iter().map(|(method, _)| name(method));
        let finishes = methods.filter(|it| {
            ["into_string", "into_vec", "to_string", "to_vec", "into_bytes"].contains(it)
        });
        let endings =
            [String::new()].into_iter().chain(finishes.map(|method| format!(".{method}()")));
        endings.map(|ending| (String::new(), ending)).collect()
    }
}

fn takes_self(item: &Value) -> bool {
    item["inner"]["function"]["sig"]["inputs"][0][0] == "self"
}

#[test]
fn json_of_another_shape_is_refused_with_its_version() {
    let json = |function: Value| {
        let index = serde_json::json!({"0": {"inner": {"module": {"items": [1]}}}, "1": {"inner": {"function": function}}});
        serde_json::json!({"format_version": 33, "root": 0, "index": index})
    };
    assert!(check_shape(&json(serde_json::json!({"sig": {"inputs": []}}))).is_ok());
    let error = check_shape(&json(serde_json::json!({"decl": {"inputs": []}}))).unwrap_err();
    assert!(error.0.contains("version 33"), "{error}");
}
