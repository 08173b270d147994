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
        if let Some((name, version)) = text.split_once("==") {
            return Self::Published { name: name.into(), version: Some(("==", version.into())) };
        }
        match text.rsplit_once('@') {
            // The name of a scoped package starts with one.
            Some((name, version)) if !name.is_empty() => {
                Self::Published { name: name.into(), version: Some(("@", version.into())) }
            }
            _ => Self::Published { name: text.into(), version: None },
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
        ("a[fast]==2", "a[fast]", Some("2")),
    ] {
        let package = Package::published(text);
        assert_eq!((package.name(), package.version()), (name, version));
        assert_eq!(package.to_string(), text);
    }
}
