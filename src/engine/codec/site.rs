//! The place in a codec's source where it faulted.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(crate) struct Site {
    /// For prebuilt code, the library.
    pub(crate) file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) function: Option<String>,
}

impl Site {
    /// Splits a message that ends with ` at FILE:LINE in FUNCTION`. The line or the function may be missing.
    pub(super) fn split_off(message: &str) -> (&str, Option<Self>) {
        let site = |(words, place): (&'_ str, &str)| {
            let (place, function) =
                place.split_once(" in ").map_or((place, None), |(place, name)| (place, Some(name)));
            let numbered = place
                .rsplit_once(':')
                .and_then(|(file, line)| Some((file, Some(line.parse().ok()?))));
            let (file, line) = numbered.unwrap_or((place, None));
            let is_file = line.is_some()
                || (function.is_some()
                    && !file.contains(' ')
                    && !file.starts_with(|c: char| c.is_ascii_digit()));
            is_file.then(|| {
                (
                    words.len(),
                    Self { file: file.into(), line, function: function.map(String::from) },
                )
            })
        };
        match message.rsplit_once(" at ").and_then(site) {
            Some((end, site)) => (&message[..end], Some(site)),
            None => (message, None),
        }
    }
}

impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.file)?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        self.function.iter().try_for_each(|function| write!(f, " in {function}"))
    }
}

#[test]
fn a_site_is_told_from_other_words() {
    let site = |message| Site::split_off(message).1.map(|site| site.to_string());
    assert_eq!(Site::split_off("reads 1 byte at a b.c:12 in decode").0, "reads 1 byte");
    assert_eq!(site("panic: no at lib.rs:7").as_deref(), Some("lib.rs:7"));
    assert_eq!(site("writes at libx.so.1 in go").as_deref(), Some("libx.so.1 in go"));
    assert_eq!(
        [site("bad byte at offset 3 in text"), site("fails at 3 in text"), site("none")],
        [None, None, None]
    );
}
