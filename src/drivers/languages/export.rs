//! A function that a package exports.

use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;

use crate::drivers::description::{CallStatus, TextAs};
use crate::spec::reference::{Encoding, Format};

/// Names that suggest a codec. Python reads this pattern too.
pub(crate) const CODEC: &str = r"(?i)encod|decod|codec|base_?[0-9]|b(16|32|45|58|64|85)|hex|[az]85|ascii85|bech32|crockford|radix|atob|btoa";
/// Words for what reaches outside a process.
const HARM: &str = r"^(files?|path|dir|folder|save|store|write|delete|remove|rm|unlink|wipe|purge|destroy|drop|clean(up)?|reset|main|cli|run|exec|spawn|exit|kill|open|fetch|download|upload|send|post|install|deploy|publish|serve|stdin|test|bench)$";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ExportedFunction {
    /// The statement that makes it available.
    pub(crate) import: String,
    /// The call, with `{}` for the input. It is empty if the signature rules a codec out.
    pub(crate) call: String,
    /// The module, object or value that it belongs to, with any other arguments.
    pub(crate) owner: String,
    /// The start of `owner` that is a module. If it is empty, that is the first part.
    pub(crate) module: String,
    pub(crate) name: String,
    /// The type of its input, where that is declared.
    pub(crate) takes: Option<TextAs>,
    /// It writes to `out`.
    pub(crate) is_into: bool,
    pub(crate) is_deprecated: bool,
    /// A panic is how it rejects its input.
    pub(crate) panics: bool,
    /// It may need more than its input, as far as its signature tells.
    pub(crate) may_need_more: bool,
    /// The call of an earlier export that is the same function.
    pub(crate) same_as: Option<String>,
    pub(crate) route: Route,
    /// Calls that may turn a part of its result, `CALL`, into bytes.
    pub(crate) converters: Vec<String>,
    /// What stands before its name in its path, if that is not a dot.
    #[serde(skip)]
    pub(crate) separator: Option<&'static str>,
    /// Its language has seen that it is a candidate, whatever its name.
    pub(crate) is_picked: bool,
    /// The expression that says how large `out` must be, with `{}` for the input.
    pub(crate) size: Option<String>,
    /// Why it is not tried, where its language knows that.
    #[serde(skip)]
    pub(crate) left_out: Option<(CallStatus, String)>,
}

/// How a call was come by. Baselines hold the names of codecs, so direct calls are paired and named first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Route {
    #[default]
    Direct,
    /// Through an entry point whose name suggests no codec, a type of another package, or a part of a result.
    Indirect,
    /// With arguments that may mean anything to it. It counts only once it is seen to be right.
    Guess,
}

/// What a function gets that has to be given an alphabet. Such functions are mostly for numbers in any radix.
pub(crate) fn guessed_alphabet() -> &'static str {
    str::from_utf8(Format::new(Encoding::Base58).symbols()).unwrap_or_default()
}

/// In a guess, this stands for each string that may select an encoding.
pub(crate) const WORD: &str = "$WORD";

/// The same, for only the strings of the package itself.
pub(crate) const OWN_WORD: &str = "$OWN";

/// The strings of a package that may select an encoding or a variant. Python reads this pattern too.
pub(crate) const SELECTOR: &str = r"(?i)^([-_]?(z?-?base[-_]?[0-9]{2}[a-z]?|b[0-9]{2}|hex(adecimal)?|[az]85|ascii85|bech32m?|crockford|rfc[-_]?[0-9]{4}|url|safe|(no|un)?[-_]?pad(ded|ding)?|bitcoin|btc|ripple|xrp|flickr|(upper|lower)(case)?|standard|std|check))+$";

#[derive(Default, Deserialize)]
pub(crate) struct Listing {
    pub(crate) exports: Vec<ExportedFunction>,
    pub(crate) failures: Vec<LoadFailure>,
    /// The package's own strings that match [`SELECTOR`].
    #[serde(default)]
    pub(crate) words: Vec<String>,
    #[serde(default)]
    pub(crate) builds: Vec<Build>,
}

/// Other code that the same module is where it is loaded in another way.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Build {
    /// `import` or `browser`.
    pub(crate) label: String,
    pub(crate) file: String,
    /// The statement that loads the module itself.
    pub(crate) of: String,
    /// The one that loads this in its place. It is empty if that fails.
    pub(crate) import: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct LoadFailure {
    pub(crate) module: String,
    pub(crate) why: String,
    /// The functions and classes that its source defines, where that can be told.
    pub(crate) names: Vec<String>,
    /// It was picked because it suggests a codec.
    pub(crate) is_picked: bool,
}

/// `fromByteArray` and `from_byte_array` are both `from`, `byte` and `array`.
pub(crate) fn words(name: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| pattern("[A-Z]?[a-z]+[0-9]*|[A-Z]+[0-9]*|[0-9]+"));
    WORD.find_iter(name).map(|word| word.as_str().to_lowercase()).collect()
}

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed")
}

pub(crate) fn suggests_codec(name: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(CODEC));
    PATTERN.is_match(name)
}

impl ExportedFunction {
    /// Its owner, without any other arguments and without the making of an instance.
    pub(crate) fn owner_path(&self) -> &str {
        let owner = self.owner.trim_start_matches("new ").trim_start_matches("new(");
        owner.split([' ', '(', ')']).next().unwrap_or_default()
    }

    /// Whether its owner is more than a path: an instance, or a path with other arguments.
    pub(crate) fn is_of_instance(&self) -> bool {
        self.owner != self.owner_path()
    }

    pub(crate) fn suggests_harm(&self) -> bool {
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(HARM));
        words(&self.name).iter().any(|word| PATTERN.is_match(word))
    }

    /// As reports and `--skip-call` have it: `lib.hex.decode`.
    pub(crate) fn path(&self) -> String {
        match self.owner_path() {
            "" => self.name.clone(),
            owner => format!("{owner}{}{}", self.separator.unwrap_or("."), self.name),
        }
    }
}
