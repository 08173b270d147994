//! A function that a package exports, and whether its name makes it safe to try.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use crate::description::TextAs;

/// Names that suggest a codec. Python reads this pattern too.
pub(crate) const CODEC: &str =
    r"(?i)encod|decod|codec|base_?[0-9]|b(16|32|45|58|64|85)|hex|z85|crockford|radix|atob|btoa";
/// What a function may be called, if only its package's name suggests a codec.
const CONVERSION: &str = r"^(from|to|as|enc|dec|parse|stringify|default|serialize|deserialize|dumps|loads|pack|unpack|bytes|string)$";
/// Words for what reaches outside a process.
const HARM: &str = r"^(files?|path|dir|folder|save|store|write|delete|remove|rm|unlink|wipe|purge|destroy|drop|clean(up)?|reset|main|cli|run|exec|spawn|exit|kill|open|fetch|download|upload|send|post|install|deploy|publish|serve|stdin|test|bench)$";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Export {
    /// The statement that makes it available.
    pub(crate) import: String,
    /// The call, with `{}` for the input. It is empty if the signature rules a codec out.
    pub(crate) call: String,
    /// The module, object or value that it belongs to, with any other arguments.
    pub(crate) owner: String,
    pub(crate) name: String,
    /// The type of its input, where that is declared.
    pub(crate) takes: Option<TextAs>,
    /// It writes to `out`.
    pub(crate) is_into: bool,
    pub(crate) is_deprecated: bool,
}

#[derive(Default, Deserialize)]
pub(crate) struct Listing {
    pub(crate) exports: Vec<Export>,
    /// Why modules could not be loaded.
    pub(crate) failures: Vec<String>,
}

/// `fromByteArray` and `from_byte_array` are both `from`, `byte` and `array`.
pub(crate) fn words(name: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| pattern("[A-Z]?[a-z]+[0-9]*|[A-Z]+[0-9]*|[0-9]+"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

pub(crate) fn suggests_codec(name: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(CODEC));
    PATTERN.is_match(name)
}

impl Export {
    /// Whether its name, or its owner's, suggests a codec, and nothing suggests harm.
    pub(crate) fn is_plausible(&self, package: &str) -> bool {
        static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| [CONVERSION, HARM].map(pattern));
        let ([conversion, harm], words) = (&*PATTERNS, words(&self.name));
        // The first part of an owner is the package's own name.
        let inner_owner = self.owner.split_once(['.', ':']).map_or("", |(_, rest)| rest);
        let is_conversion = words.iter().any(|word| conversion.is_match(word));
        let is_suggested = suggests_codec(&self.name)
            || suggests_codec(inner_owner)
            || (is_conversion && (suggests_codec(package) || suggests_codec(&self.owner)));
        !self.call.is_empty() && is_suggested && !words.iter().any(|word| harm.is_match(word))
    }

    pub(crate) fn label(&self) -> String {
        if self.call.is_empty() {
            format!("{}.{}", self.owner, self.name)
        } else {
            self.call.replace("{}", "…")
        }
    }
}

#[test]
fn only_what_suggests_a_codec_is_tried() {
    let is_tried = |package: &str, owner: &str, name: &str| {
        Export { call: "f({})".into(), owner: owner.into(), name: name.into(), ..Export::default() }
            .is_plausible(package)
    };
    assert!(
        is_tried("tokens", "tokens", "b64urlDecode") && is_tried("tokens", "tokens.Base32", "wrap")
    );
    assert!(
        is_tried("base64-x", "x", "fromByteArray")
            && !is_tried("tokens", "tokens", "fromByteArray")
    );
    assert!(
        !is_tried("base64-x", "x", "migrate")
            && !is_tried("x", "x", "encodeFile")
            && !is_tried("x", "x.hex", "delete_all")
    );
}
