//! Bugs of published versions, which the tests and the detection benchmark must find.

use serde_json::Value;

pub(crate) struct Bug {
    /// A name in the catalogue, or in `published.toml`.
    pub(crate) codec: &'static str,
    /// The start of the version that has it.
    pub(crate) version: &'static str,
    pub(crate) rule: &'static str,
    /// Words of the summary, where the codec has several findings of the rule.
    pub(crate) words: &'static str,
    /// The length of the witness that was known before. Ours must not be longer.
    pub(crate) length: usize,
}

impl Bug {
    pub(crate) fn is_in<'a>(&self, audit: &'a Value) -> Option<&'a Value> {
        let text = |value: &'a Value| value.as_str().unwrap_or_default();
        audit["findings"].as_array()?.iter().find(|finding| {
            finding["rule"] == self.rule
                && text(&finding["summary"]).contains(self.words)
                && text(&finding["input"]).len() <= 2 * self.length
        })
    }
}

const fn bug(
    codec: &'static str,
    version: &'static str,
    rule: &'static str,
    words: &'static str,
    length: usize,
) -> Bug {
    Bug { codec, version, rule, words, length }
}

pub(crate) const BUGS: &[Bug] = &[
    bug("rust/base45", "3.2.0", "decode.tail-overflow", "", 2),
    bug("rust/base32", "0.5.1", "decode.padding-inside", "", 8),
    bug("crate base45 3.0.0", "3.0.0", "decode.overflow", "", 3),
    bug("crate base32ct 0.3.0", "0.3.0", "decode.crash", "", 1),
    bug("crate base64 0.13.0", "0.13.0", "decode.padding-short", "", 3),
    bug("crate base64 0.21.0", "0.21.0", "decode.chunking", "", 8),
    bug("crate base64 0.10.0", "0.10.0", "encode.buffer", "", 3),
    bug("crate faster-hex 0.9.0", "0.9.0", "decode.buffer", "", 4),
    bug("crate faster-hex 0.8.1", "0.8.1", "decode.buffer", "", 2),
    bug("PyPI base45 0.4.1", "0.4.1", "decode.wrong-output", "", 3),
    bug("PyPI base45 0.3.1", "0.3.1", "encode.crash", "", 1),
    bug("npm base45 3.0.0", "3.0.0", "decode.overflow", "", 3),
    bug("npm base45 3.0.0", "3.0.0", "decode.tail-overflow", "", 2),
    bug("npm base45 3.0.0", "3.0.0", "decode.length", "", 1),
    bug("npm base45 3.0.0", "3.0.0", "decode.symbol", "", 2),
    bug("npm base45-web 1.0.2", "1.0.2", "decode.overflow", "", 3),
    bug("npm hi-base32 0.5.0", "0.5.0", "encode.wrong-output", "", 0),
    bug("npm base64-js 1.5.1", "1.5.1", "decode.symbol", "", 4),
    bug("npm undio 0.2.0", "0.2.0", "encode.crash", "", 128 << 10),
    bug("npm tweetnacl-util 0.15.0", "0.15.0", "decode.crash", "", 4_533_336),
    bug("npm bech32 2.0.0", "2.0.0", "decode.symbol", "", 13),
    bug("npm bech32 0.0.1", "0.0.1", "encode.wrong-output", "", 0),
    bug("npm base58check 2.0.0", "2.0.0", "decode.length", "", 0),
    bug("npm base-x 5.0.0 with a checksum", "5.0.0", "decode.symbol", "", 8),
    bug("npm base85 3.2.0", "3.2.0", "encode.wrong-output", "", 1),
    bug("npm base85 3.2.0", "3.2.0", "decode.wrong-output", "", 6),
    bug("crate ascii85 0.2.1", "0.2.1", "decode.rejects-valid", "", 5),
    bug("python/ascii85", "3.11.", "decode.length", "", 1),
    bug("python/base85", "3.11.", "decode.length", "", 1),
    bug("go/ascii85", "1.19", "decode.overflow", "", 5),
    bug("node/hex", "20.", "decode.symbol", "low byte", 4),
    bug("python/base64-strict", "3.11.", "decode.padding-excess", "", 5),
    bug("go/base64-stream", "1.19", "decode.chunking", "", 8),
    bug("go/base64-raw-length", "1.19", "encode.buffer", "1152921504606846976", 0),
    bug("go/base32", "1.19", "decode.padding-inside", "after padding", 9),
    bug("coreutils/base32hex", "9.1", "decode.symbol", "\"W\", \"X\", \"Y\", \"Z\"", 8),
    bug("openssl/base64", "3.0.", "decode.wrong-output", "line ends", 2001),
];
