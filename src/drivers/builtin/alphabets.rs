//! The established crates in encodings beyond the RFCs. An alphabet of its own is made at run time.

use std::sync::LazyLock;

use super::crates::{BASE32, BASE64, BECH32, BS58, DATA_ENCODING, Text, Z85, peer};
use super::{Builtin, CrateCalls, Style};
use crate::engine::codec::Outcome;
use crate::spec::reference::{Encoding, Format};

fn format(name: &str) -> Format {
    Format::of(name.parse().expect("the names are fixed"))
}

#[rustfmt::skip]
pub(super) static CRATES: LazyLock<Vec<Builtin>> = LazyLock::new(|| vec![
    peer!("bs58", BS58, Encoding::Base58.into(), |data| bs58::encode(data).into_string(),
        |text: &[u8]| bs58::decode(text).into_vec().ok()),
    peer!("bs58-ripple", BS58, format("base58:rpshnaf39wBUDNEGHJKLM4PQRST7VWXYZ2bcdeCg65jkm8oFqi1tuvAxyz"),
        |data| bs58::encode(data).with_alphabet(bs58::Alphabet::RIPPLE).into_string(),
        |text: &[u8]| bs58::decode(text).with_alphabet(bs58::Alphabet::RIPPLE).into_vec().ok()),
    peer!("bs58-check", BS58, Encoding::Base58Check.into(),
        |data| bs58::encode(data).with_check().into_string(),
        |text: &[u8]| bs58::decode(text).with_check(None).into_vec().ok()),
    peer!("bech32", BECH32, Encoding::Bech32.into(),
        |data| bech32::encode::<bech32::Bech32>(bech32::hrp::BC, data).ok(),
        |text: &str| bech32::primitives::decode::CheckedHrpstring::new::<bech32::Bech32>(text).ok().map(|it| it.byte_iter().collect::<Vec<u8>>())),
    peer!("bech32m", BECH32, Encoding::Bech32m.into(),
        |data| bech32::encode::<bech32::Bech32m>(bech32::hrp::BC, data).ok(),
        |text: &str| bech32::decode(text).ok().map(|(_, data)| data)),
    peer!("z85", Z85, Encoding::Z85.into(), |data| z85::encode(data), |text: &[u8]| z85::decode(text).ok()),
    peer!("base32-crockford", BASE32, Encoding::Base32Crockford.into(),
        |data| base32::encode(base32::Alphabet::Crockford, data),
        |text: &str| base32::decode(base32::Alphabet::Crockford, text)),
    peer!("base32-z", BASE32, Encoding::ZBase32.into(), |data| base32::encode(base32::Alphabet::Z, data),
        |text: &str| base32::decode(base32::Alphabet::Z, text)),
    peer!("base64-bcrypt", BASE64, Encoding::Base64Bcrypt.into(),
        |data| base64::Engine::encode(&base64::engine::GeneralPurpose::new(&base64::alphabet::BCRYPT, base64::engine::general_purpose::NO_PAD), data),
        |text: &[u8]| base64::Engine::decode(&base64::engine::GeneralPurpose::new(&base64::alphabet::BCRYPT, base64::engine::general_purpose::NO_PAD), text).ok()),
    // Each call makes its specification, as an exported test has nothing but the two expressions.
    peer!("data-encoding-crockford", DATA_ENCODING, Encoding::Base32Crockford.into(),
        |data| data_encoding::Specification { symbols: "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into(), ..Default::default() }
            .encoding().unwrap().encode(data),
        |text: &[u8]| data_encoding::Specification {
            symbols: "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into(),
            ignore: "-".into(),
            translate: data_encoding::Translate { from: "abcdefghjkmnpqrstvwxyzILOilo".into(), to: "ABCDEFGHJKMNPQRSTVWXYZ110110".into() },
            ..Default::default()
        }.encoding().unwrap().decode(text).ok()),
    peer!("data-encoding-modhex", DATA_ENCODING, format("base16:cbdefghijklnrtuv"),
        |data| data_encoding::Specification { symbols: "cbdefghijklnrtuv".into(), ..Default::default() }.encoding().unwrap().encode(data),
        |text: &[u8]| data_encoding::Specification { symbols: "cbdefghijklnrtuv".into(), ..Default::default() }.encoding().unwrap().decode(text).ok()),
]);
