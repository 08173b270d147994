//! Where a codec's code comes from.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Package {
    Published {
        name: String,
        /// A release, a range or a tag, with what stands before it: `@` or `==`.
        version: Option<(&'static str, String)>,
    },
    Path(String),
}

impl Package {
    /// Reads `NAME`, `NAME@VERSION` or `NAME==VERSION`.
    pub(crate) fn published(text: &str) -> Self {
        // A URL may stand for the version, or for all of it, and may hold either mark.
        let head = text.split("://").next().unwrap_or(text);
        let (at, mark) = match (head.find("=="), head.rfind('@')) {
            (Some(at), _) => (at, "=="),
            // The name of a scoped package starts with one.
            (None, Some(at @ 1..)) => (at, "@"),
            _ => return Self::Published { name: text.into(), version: None },
        };
        Self::Published {
            name: text[..at].into(),
            version: Some((mark, text[at + mark.len()..].into())),
        }
    }

    /// Its name or its path.
    pub(crate) fn name(&self) -> &str {
        let (Self::Published { name, .. } | Self::Path(name)) = self;
        name
    }

    pub(crate) fn version(&self) -> Option<&str> {
        match self {
            Self::Published { version: Some((_, version)), .. } => Some(version),
            _ => None,
        }
    }
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Published { name, version: Some((before, version)) } => {
                write!(f, "{name}{before}{version}")
            }
            _ => f.write_str(self.name()),
        }
    }
}

#[test]
fn a_package_is_spelt_as_it_was_typed() {
    for (text, name, version) in [
        ("@scope/a", "@scope/a", None),
        ("@scope/a@1.0.0", "@scope/a", Some("1.0.0")),
        ("a@https://u:p@host/a.tgz", "a", Some("https://u:p@host/a.tgz")),
        ("a[fast]==2", "a[fast]", Some("2")),
    ] {
        let package = Package::published(text);
        assert_eq!((package.name(), package.version()), (name, version));
        assert_eq!(package.to_string(), text);
    }
}
