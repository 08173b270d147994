//! The names that a Python project asks for. They tell what is direct, what is for development, and what is missing.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use super::normal;
use crate::drivers::languages::export::pattern;
use crate::drivers::languages::tree::plain;
use crate::support::{Result, files};

pub(super) struct Requirement {
    pub(super) name: String,
    /// The one version that will do, if there is one.
    pub(super) pin: Option<pep440_rs::Version>,
    /// It holds only on some systems, or with an extra.
    pub(super) is_conditional: bool,
    pub(super) is_of_an_extra: bool,
}

impl Requirement {
    pub(super) fn parse(line: &str) -> Option<Self> {
        static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:==\s*([^\s;,]+)|$|[\s(<>~!=;@])",
            )
        });
        let parts = SHAPE.captures(line)?;
        let marker = line.split_once(';').map(|(_, marker)| marker);
        Some(Self {
            name: normal(&parts[1]),
            pin: parts.get(2).and_then(|it| it.as_str().parse().ok()),
            is_conditional: marker.is_some(),
            is_of_an_extra: marker.is_some_and(|it| it.contains("extra")),
        })
    }
}

#[derive(Default)]
pub(super) struct Requirements {
    pub(super) shipped: Vec<Requirement>,
    pub(super) for_development: Vec<Requirement>,
    /// The files that were read.
    pub(super) files: Vec<PathBuf>,
    /// A file names an index of its own.
    pub(super) has_own_index: bool,
}

impl Requirements {
    /// Adds a file in pip's format, with those that it includes.
    pub(super) fn add_list(&mut self, file: &Path, is_dev: bool) -> Result<()> {
        static INCLUDE: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^\s*(-r|--requirement|-c|--constraint)[\s=]*(\S+)"));
        static INDEX: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^\s*(-i|-f|--\S*(index|links))"));
        let real = file.canonicalize().ok();
        if self.files.iter().any(|known| known.canonicalize().ok() == real) {
            return Ok(());
        }
        let text = files::read_text(file)?;
        self.files.push(plain(file));
        for line in text.lines().filter_map(|line| line.split(" #").next()) {
            self.has_own_index |= INDEX.is_match(line);
            let list = if is_dev { &mut self.for_development } else { &mut self.shipped };
            list.extend(Requirement::parse(line));
            if let Some(parts) = INCLUDE.captures(line).filter(|parts| !parts[2].contains("://")) {
                let included = plain(&files::folder_of(file).join(&parts[2]));
                if parts[1].contains("-r") {
                    self.add_list(&included, is_dev)?;
                } else {
                    self.files.push(included);
                }
            }
        }
        Ok(())
    }

    pub(super) fn add_pyproject(&mut self, file: &Path) -> Result<()> {
        let tables: Value =
            files::parse_toml(&file.display().to_string(), &files::read_text(file)?)?;
        let (project, poetry) = (&tables["project"], &tables["tool"]["poetry"]);
        self.shipped.extend(listed(&project["dependencies"]));
        self.shipped.extend(keys(&poetry["dependencies"]).filter(|it| it.name != "python"));
        for extra in values(&project["optional-dependencies"]) {
            self.shipped.extend(listed(extra).map(|it| Requirement { is_conditional: true, ..it }));
        }
        self.for_development.extend(values(&tables["dependency-groups"]).flat_map(listed));
        self.for_development.extend(listed(&tables["tool"]["uv"]["dev-dependencies"]));
        self.for_development.extend(keys(&poetry["dev-dependencies"]));
        self.for_development
            .extend(values(&poetry["group"]).flat_map(|it| keys(&it["dependencies"])));
        self.files.push(file.into());
        Ok(())
    }
}

fn values(table: &Value) -> impl Iterator<Item = &Value> {
    table.as_object().into_iter().flat_map(|it| it.values())
}

fn listed(list: &Value) -> impl Iterator<Item = Requirement> {
    list.as_array().into_iter().flatten().filter_map(|it| Requirement::parse(it.as_str()?))
}

/// Poetry states a condition only in a table or a list.
fn keys(table: &Value) -> impl Iterator<Item = Requirement> {
    table.as_object().into_iter().flatten().filter_map(|(name, terms)| {
        Some(Requirement { is_conditional: !terms.is_string(), ..Requirement::parse(name)? })
    })
}

#[test]
fn a_line_gives_its_name_its_pin_and_whether_it_always_holds() {
    let read =
        |line| Requirement::parse(line).map(|it| (it.name, it.pin.is_some(), it.is_conditional));
    assert_eq!(read("Py_JWT[crypto]==2.0 \\"), Some(("py-jwt".into(), true, false)));
    assert_eq!(read("a>=1; python_version < '3'"), Some(("a".into(), false, true)));
    assert_eq!(read("a==1.*"), Some(("a".into(), false, false)));
    for other in ["# a", "-e .", "git+https://example.test/a", "  --hash=sha256:0", "dist/a.whl"] {
        assert_eq!(read(other), None, "{other}");
    }
}
