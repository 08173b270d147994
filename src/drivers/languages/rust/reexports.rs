//! The items of other crates that a crate offers as its own.

use serde_json::Value;

use super::rustdoc::{Crate, exports, list, name, type_id};
use crate::drivers::languages::export::{ExportedFunction, pattern};

pub(super) struct Reexport {
    pub(super) library: String,
    /// As the `use` spells it.
    pub(super) source: String,
    pub(super) path: String,
    /// Its id, if it is an enum that one of the crate's functions takes.
    pub(super) argument: Option<Value>,
}

pub(super) fn reexports(documentation: &Value) -> Vec<Reexport> {
    let items = documentation["index"].as_object().into_iter().flat_map(|it| it.values());
    let parameters = items.flat_map(|item| list(&item["inner"]["function"]["sig"]["inputs"]));
    let taken = Vec::from_iter(parameters.map(|parameter| type_id(&parameter[1])));
    let reexport = |(import, path): (&Value, String)| {
        let about = &documentation["paths"][import["id"].to_string()];
        let argument =
            Some(&import["id"]).filter(|id| about["kind"] == "enum" && taken.contains(id));
        let (library, source) =
            (about["path"][0].as_str()?.into(), import["source"].as_str()?.into());
        Some(Reexport { library, source, path, argument: argument.cloned() })
    };
    Crate::read(documentation).foreign.into_iter().filter_map(reexport).collect()
}

impl Reexport {
    /// Expressions for the variants of this enum.
    pub(super) fn values(&self, theirs: &Value) -> Vec<String> {
        let own = Crate::read(theirs);
        let is_it = |item: &&Value| {
            item["inner"].get("enum").is_some()
                && self.source.rsplit("::").next() == Some(name(item))
        };
        let item = own.index.as_object().into_iter().flat_map(|it| it.values()).find(is_it);
        let variants = item.into_iter().flat_map(|it| list(&it["inner"]["enum"]["variants"]));
        variants.map(|id| format!("{}::{}", self.path, name(own.item(id)))).collect()
    }

    /// The calls of the other crate that it makes available, under the paths that it gives them.
    pub(super) fn exports(&self, theirs: &Value) -> Vec<ExportedFunction> {
        let item = self.source.rsplit("::").next().filter(|last| *last != self.library);
        let ending = item.map(|item| format!(r"(::\w+)*::{item}")).unwrap_or_default();
        let old = pattern(&format!(r"\b{}{ending}\b", self.library));
        let renamed = |export: ExportedFunction| {
            let whole =
                old.replace(&format!("{}::{}", export.owner, export.name), &self.path).into_owned();
            let (owner, name) = whole
                .rsplit_once("::")
                .filter(|_| !whole.starts_with(&format!("{}::", self.library)))?;
            let call = old.replace_all(&export.call, &self.path).into();
            Some(ExportedFunction { call, owner: owner.into(), name: name.into(), ..export })
        };
        exports(theirs, &[]).into_iter().filter_map(renamed).collect()
    }
}
