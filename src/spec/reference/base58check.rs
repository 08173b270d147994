//! Base58Check: base58 of the data, and of the first 4 bytes of its double SHA-256. A version byte is part of the data.

use sha2::{Digest, Sha256};

use super::layer::{Oddity, Parsed};
use super::{Format, Rule, Validity, number};

pub(crate) fn checksum(data: &[u8]) -> [u8; 4] {
    let hash = Sha256::digest(Sha256::digest(data));
    [hash[0], hash[1], hash[2], hash[3]]
}

pub(super) fn encode(format: Format, data: &[u8]) -> Vec<u8> {
    number::encode(format, &[data, &checksum(data)].concat())
}

pub(super) fn parse(format: Format, text: &[u8]) -> Parsed {
    let bytes = number::decode(format, text)?;
    let too_short =
        Oddity::new(text.len(), Rule::Length, Validity::Invalid, "fewer bytes than a checksum");
    let (data, stated) = bytes.split_last_chunk().ok_or(too_short)?;
    if *stated != checksum(data) {
        return Err((0, Rule::Checksum).into());
    }
    Ok((data.to_vec(), Vec::new()))
}
