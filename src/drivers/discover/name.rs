//! What a function's name says: whether it suggests a codec, and which encoding and direction it promises.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::drivers::languages::export::{ExportedFunction, pattern, suggests_codec, words};
use crate::spec::reference::{Encoding, Op, Scheme};

/// What a function may be called, if only its package's name suggests a codec.
const CONVERSION: &str = r"^(from|to|as|enc|dec|parse|stringify|default|serialize|deserialize|dumps|loads|pack|unpack|bytes|string)$";

/// The pieces that known words are made of. Of two that start alike, the longer comes first.
const PIECES: &str = "(?P<encoding>z?base[0-9]+|bs?(?:16|32|45|58|64|85)|hexadecimal|hex|[az]85|ascii85|bech32m?|crockford)\
    |(?P<variant>urlsafe|url|unsafe|safe|standard|nopad|unpadded|padded|pad|lower|upper|check)\
    |(?P<holder>encoders?|decoders?|encodings?|codecs?|coder|default|utils?|lib|js|py|ts|rs|node|core)\
    |(?P<encode>encode|enc|stringify|serialize|dumps|pack|btoa|lify)\
    |(?P<decode>decode|dec|parse|deserialize|loads|unpack|atob|un)\
    |(?P<to>to|2)|(?P<from>from)\
    |(?P<binary>bytes|byte|buffer|buf|array|uint8|binary|bin|vec)\
    |(?P<neutral>string|str|fast|as)";

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Encoding,
    Variant,
    /// Neutral in the name of an owner.
    Holder,
    Direction(Op),
    To,
    From,
    Binary,
    Neutral,
    Unknown,
}

const GROUPS: [(&str, Piece); 9] = [
    ("encoding", Piece::Encoding),
    ("variant", Piece::Variant),
    ("holder", Piece::Holder),
    ("encode", Piece::Direction(Op::Encode)),
    ("decode", Piece::Direction(Op::Decode)),
    ("to", Piece::To),
    ("from", Piece::From),
    ("binary", Piece::Binary),
    ("neutral", Piece::Neutral),
];

type Pieces = Vec<(Piece, String)>;

/// A word that is not all known pieces is one unknown piece.
fn pieces(name: &str) -> Pieces {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(PIECES));
    let of_word = |word: String| {
        let piece = |found: regex_lite::Captures| {
            GROUPS
                .iter()
                .find_map(|(group, piece)| Some((*piece, found.name(group)?.as_str().to_owned())))
        };
        let known: Pieces = PATTERN.captures_iter(&word).filter_map(piece).collect();
        let is_whole = known.iter().map(|(_, text)| text.len()).sum::<usize>() == word.len();
        if is_whole { known } else { vec![(Piece::Unknown, word)] }
    };
    words(&name.replace("ase_", "ase").replace("ase-", "ase").replace("URL", "Url"))
        .into_iter()
        .flat_map(of_word)
        .collect()
}

fn has(pieces: &Pieces, wanted: Piece) -> bool {
    pieces.iter().any(|(piece, _)| *piece == wanted)
}

/// The numbers of symbols of the encodings that are named. `base32hex` is one encoding.
fn radices(pieces: &Pieces) -> BTreeSet<usize> {
    let radix = |(at, (piece, text)): (usize, &(Piece, String))| match text.as_str() {
        "atob" | "btoa" => Some(64),
        _ if *piece != Piece::Encoding => None,
        "hex" if at > 0 && pieces[at - 1].1.ends_with("32") => None,
        "hex" | "hexadecimal" => Some(16),
        "crockford" => Some(32),
        _ => text.trim_matches(char::is_alphabetic).parse().ok(),
    };
    pieces.iter().enumerate().filter_map(radix).collect()
}

/// The one direction that is named, or that follows from `toHex`, `fromBytes` and the like.
fn direction(pieces: &Pieces) -> Option<Op> {
    let named: Vec<Op> =
        Op::ALL.iter().copied().filter(|&op| has(pieces, Piece::Direction(op))).collect();
    if !named.is_empty() {
        // `unhexlify` has both.
        return if pieces[0].1 == "un" {
            Some(Op::Decode)
        } else {
            named.first().copied().filter(|_| named.len() == 1)
        };
    }
    let at = pieces.iter().position(|(piece, _)| matches!(piece, Piece::To | Piece::From))?;
    let (before, after) = (&pieces[..at].to_vec(), &pieces[at + 1..].to_vec());
    // `base64_to` may convert to base64, or base64 to something else.
    if after.is_empty() {
        return None;
    }
    let is_text_after = has(after, Piece::Encoding);
    let is_known = is_text_after || has(before, Piece::Encoding) || has(after, Piece::Binary);
    is_known.then_some(if is_text_after == (pieces[at].0 == Piece::To) {
        Op::Encode
    } else {
        Op::Decode
    })
}

/// Whether `name` holds an encoding, as a word or, if that has a number, as part of one.
pub(super) fn names_an_encoding(name: &str) -> bool {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)base_?[0-9]{2}"));
    NUMBERED.is_match(name) || !radices(&pieces(name)).is_empty()
}

/// Whether `name` holds an encoding and a direction, whatever else it has: `mylib_b64_decode`.
pub(super) fn names_a_codec(name: &str) -> bool {
    names_an_encoding(name) && direction(&pieces(name)).is_some()
}

/// Whether a function of this name would be held to an encoding, wherever it stands.
pub(super) fn binds_alone(name: &str) -> bool {
    let export = ExportedFunction { name: name.into(), ..ExportedFunction::default() };
    Name::read(&export, "").binds.is_some()
}

pub(super) struct Name {
    pub(super) op: Option<Op>,
    /// The number of symbols that it promises, if it names one encoding.
    pub(super) radix: Option<usize>,
    /// The encoding that it is held to. It has one only if it binds: if it has a direction, and no other words.
    pub(super) binds: Option<Scheme>,
    /// Every word of its name is one that a plain codec has, as in `decode_bytes`.
    pub(super) is_plain: bool,
    /// Its own words are all known, or hold an encoding.
    pub(super) is_telling: bool,
    /// Its owner, and what is left of it without direction and neutral words. Two halves of a pair share that.
    pub(super) job: (String, BTreeSet<String>),
}

impl Name {
    /// `package` is the name of the package, which stands for the module at its root.
    pub(super) fn read(export: &ExportedFunction, package: &str) -> Self {
        let own = pieces(&export.name);
        let (module, holders) = module_and_holders(export, package);
        let (holders, module) = (pieces(&holders), pieces(module));
        let named = [&own[..], &holders].concat();
        // The module has a say only in what the rest leaves open, but it must not contradict it.
        let telling =
            if radices(&named).is_empty() { [&named[..], &module].concat() } else { named.clone() };
        let all: BTreeSet<usize> = &radices(&named) | &radices(&module);
        let radix = all.first().copied().filter(|_| all.len() == 1);
        let op =
            direction(&own).or_else(|| direction(&holders).filter(|_| !has(&own, Piece::Unknown)));
        let is_plain = !has(&own, Piece::Unknown) && !has(&own, Piece::Holder);
        let may_bind = is_plain && op.is_some() && !has(&telling, Piece::Unknown);
        let tells_apart = |(piece, _): &&(Piece, String)| {
            matches!(piece, Piece::Encoding | Piece::Variant | Piece::Unknown | Piece::Holder)
        };
        // The methods of `decode`, as in `decode.asBytes`, belong to its owner.
        let owner =
            export.owner.rsplit_once('.').filter(|(_, last)| ["encode", "decode"].contains(last));
        Self {
            op,
            radix,
            binds: radix.filter(|_| may_bind).and_then(|radix| encoding(radix, &telling)),
            is_plain,
            is_telling: !has(&own, Piece::Unknown) || has(&own, Piece::Encoding),
            job: (
                owner.map_or(&export.owner[..], |(owner, _)| owner).to_owned(),
                own.iter().filter(tells_apart).map(|(_, text)| text.clone()).collect(),
            ),
        }
    }

    /// Whether the two are the halves of one pair, by their names.
    pub(super) fn mirrors(&self, other: &Self) -> bool {
        self.job == other.job && self.op.zip(other.op).is_some_and(|(own, theirs)| own != theirs)
    }
}

/// The last part of the module's name, and the objects or types between that and the function.
fn module_and_holders<'a>(export: &'a ExportedFunction, package: &'a str) -> (&'a str, String) {
    let parts: Vec<&str> =
        export.owner_path().split(['.', ':']).filter(|part| !part.is_empty()).collect();
    let count = match export.module.as_str() {
        // The modules of Rust and the namespaces of C++ are in lower case.
        "" if export.separator.is_some() || export.import.is_empty() => {
            parts.iter().take_while(|it| it.starts_with(char::is_lowercase)).count()
        }
        "" => 1,
        module => module.split('.').count(),
    };
    let (modules, holders) = parts.split_at(count.min(parts.len()));
    let module = match modules {
        [] | ["lib"] => package.rsplit(['/', ':']).next().unwrap_or(package),
        [.., last] => last,
    };
    (module, holders.join("."))
}

/// The encoding with this many symbols that the words come nearest to.
fn encoding(radix: usize, pieces: &Pieces) -> Option<Scheme> {
    let says = |start: &str| pieces.iter().any(|(_, text)| text.starts_with(start));
    Some(Scheme::of(match radix {
        16 => Encoding::Base16,
        // Its calls mostly take 5-bit values, and no bytes.
        32 if says("bech") => return None,
        32 if says("crockford") => Encoding::Base32Crockford,
        32 if says("zbase") => Encoding::ZBase32,
        32 if says("hex") => Encoding::Base32Hex,
        32 => Encoding::Base32,
        45 => Encoding::Base45,
        58 if says("check") => Encoding::Base58Check,
        58 => Encoding::Base58,
        64 if says("url") => Encoding::Base64Url,
        64 => Encoding::Base64,
        85 if says("z85") => Encoding::Z85,
        85 if says("a85") || says("ascii85") => Encoding::Ascii85,
        _ => return None,
    }))
}

/// Whether its name, or its owner's, suggests a codec.
pub(super) fn is_candidate(export: &ExportedFunction, package: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| pattern(CONVERSION));
    // The first part of an owner is the package's own name.
    let inner_owner = export.owner.split_once(['.', ':']).map_or("", |(_, rest)| rest);
    let is_conversion = words(&export.name).iter().any(|word| PATTERN.is_match(word));
    export.is_picked
        || suggests_codec(&export.name)
        || suggests_codec(inner_owner)
        || (is_conversion && (suggests_codec(package) || suggests_codec(&export.owner)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn export(path: &str) -> ExportedFunction {
        let (owner, name) = path.rsplit_once('.').unwrap();
        ExportedFunction {
            import: "import".into(),
            owner: owner.into(),
            name: name.into(),
            ..ExportedFunction::default()
        }
    }

    #[test]
    fn only_what_suggests_a_codec_and_no_harm_is_tried() {
        let is_tried =
            |package, path| is_candidate(&export(path), package) && !export(path).suggests_harm();
        assert!(
            is_tried("tokens", "tokens.b64urlDecode") && is_tried("tokens", "tokens.Base32.wrap")
        );
        assert!(
            is_tried("base64-x", "x.fromByteArray") && !is_tried("tokens", "tokens.fromByteArray")
        );
        assert!(
            !is_tried("base64-x", "x.migrate")
                && !is_tried("x", "x.encodeFile")
                && !is_tried("x", "x.hex.delete_all")
        );
    }

    #[test]
    fn a_name_binds_with_one_encoding_one_direction_and_neutral_words() {
        let table = [
            ("mine.b58encode", "base58 encode"),
            ("lib.hex.decode", "base16 decode"),
            ("mine.urlsafe_b64decode_fast", "base64url decode"),
            ("mine.b32hexencode", "base32hex encode"),
            ("mine.hexToBytes", "base16 decode"),
            ("mine.bytesToHex", "base16 encode"),
            ("mine.unhexlify", "base16 decode"),
            ("mine.atob", "base64 decode"),
            ("base64_js.toByteArray", "base64 decode"),
            ("base64_js.fromByteArray", "base64 encode"),
            ("base32.decode.asBytes", "base32 decode"),
            ("mine.b58encode_check", "base58check encode"),
            ("mine.to_base64url_uint", ""),
            ("mine.hexToBase64", ""),
            ("mine.rgbToHex", ""),
            ("mine.base64_to", ""),
            ("mine.hexFrom", ""),
            ("mine.encodeRlp", ""),
            ("mine.Color.toHex", ""),
            ("mine.b85encode", ""),
            ("bs58check.encode", "base58check encode"),
            ("base64url.toHex", ""),
        ];
        for (path, promise) in table {
            let name = Name::read(&export(path), "mine");
            let read = name.binds.zip(name.op).map(|(encoding, op)| format!("{encoding} {op}"));
            assert_eq!(read.unwrap_or_default(), promise, "{path}");
        }
    }

    #[test]
    fn halves_of_a_pair_differ_only_in_direction_and_neutral_words() {
        let mirrors =
            |a, b| Name::read(&export(a), "mine").mirrors(&Name::read(&export(b), "mine"));
        assert!(mirrors("x.stringify", "x.parse") && mirrors("x.encode", "x.decode.asBytes"));
        assert!(mirrors("x.encodeToken", "x.decodeToken") && mirrors("x.toHex", "x.fromHexString"));
        assert!(!mirrors("x.encode", "y.decode") && !mirrors("x.toHex", "x.fromBase64"));
        assert!(!mirrors("x.encode", "x.decodeRlp") && !mirrors("x.encode", "x.encodeFast"));
    }
}
