//! Bech32 (BIP 173) and Bech32m (BIP 350): a human-readable part, `1`, the data in 5-bit symbols, and 6 more as a
//! checksum. The data is bytes, with no segwit version before it.

use super::layer::{Layer, Oddity, Parsed};
use super::{Format, Rule, Validity, bits};

pub(crate) const SEPARATOR: u8 = b'1';
pub(crate) const BECH32: u32 = 1;
pub(crate) const BECH32M: u32 = 0x2bc8_30a3;
pub(crate) const CHECKSUM: usize = 6;
const LONGEST: usize = 90;

/// BIP 173, "Checksum": the remainder for the high bits of the human-readable part, a zero, its low bits, and `values`.
fn polymod(hrp: impl Iterator<Item = u32> + Clone, values: impl Iterator<Item = u32>) -> u32 {
    const GENERATOR: [u32; 5] = [0x3b6a_57b2, 0x2650_8e6d, 0x1ea1_19fa, 0x3d42_33dd, 0x2a14_62b3];
    let expanded = hrp.clone().map(|c| c >> 5).chain([0]).chain(hrp.map(|c| c & 31));
    expanded.chain(values).fold(1, |remainder, value| {
        let terms = (0..5).filter(|bit| remainder >> (25 + bit) & 1 == 1).map(|bit| GENERATOR[bit]);
        terms.fold((remainder & 0x1ff_ffff) << 5 ^ value, |sum, term| sum ^ term)
    })
}

/// The symbols that make the remainder come to `constant`.
pub(crate) fn checksum(format: Format, constant: u32, hrp: &str, values: &[u32]) -> Vec<u8> {
    let remainder =
        polymod(hrp.chars().map(u32::from), values.iter().copied().chain([0; CHECKSUM])) ^ constant;
    (0..CHECKSUM)
        .rev()
        .map(|place| format.symbols()[(remainder >> (5 * place) & 31) as usize])
        .collect()
}

pub(crate) fn values_of(format: Format, symbols: &[u8]) -> Vec<u32> {
    symbols.iter().filter_map(|&symbol| format.alphabet().value(symbol)).map(u32::from).collect()
}

pub(super) fn encode(format: Format, constant: u32, data: &[u8]) -> Vec<u8> {
    let symbols = bits::encode(format, data);
    let checksum = checksum(format, constant, format.hrp(), &values_of(format, &symbols));
    [format.hrp().as_bytes(), &[SEPARATOR], &symbols, &checksum].concat()
}

pub(super) fn parse(format: Format, constant: u32, original: &[u8]) -> Parsed {
    use Validity::{Acceptable, Invalid, Valid};
    // Every character is in the range 33 to 126, and the checksum is that of the lower case.
    if let Some(at) = original.iter().position(|byte| !byte.is_ascii_graphic()) {
        return Err((at, Rule::Symbol).into());
    }
    let text = original.to_ascii_lowercase();

    // The last `1` is the separator, and at least one character stands before it.
    let start = format.data_start(&text);
    if start < 2 {
        return Err(Oddity::new(0, Rule::Layout, Invalid, "no human-readable part"));
    }
    let (hrp, rest) = (&text[..start - 1], &text[start..]);
    if let Some(at) = rest.iter().position(|&byte| !format.is_symbol(byte)) {
        return Err((start + at, Rule::Symbol).into());
    }
    let too_short = Oddity::new(text.len(), Rule::Length, Invalid, "fewer symbols than a checksum");
    let (symbols, _) = rest.split_last_chunk::<CHECKSUM>().ok_or(too_short)?;
    let end = start + symbols.len();

    // Many libraries leave the variant, the human-readable part and the padding to their caller.
    let mut oddities = Vec::new();
    match polymod(hrp.iter().map(|&byte| byte.into()), values_of(format, rest).into_iter()) {
        own if own == constant => {}
        BECH32 => {
            oddities.push(Oddity::new(end, Rule::Checksum, Acceptable, "the checksum of Bech32"))
        }
        BECH32M => {
            oddities.push(Oddity::new(end, Rule::Checksum, Acceptable, "the checksum of Bech32m"))
        }
        _ => return Err((end, Rule::Checksum).into()),
    }
    if hrp != format.hrp().as_bytes() {
        oddities.push(Oddity::new(0, Rule::Layout, Acceptable, "another human-readable part"));
    }
    // "Decoding": what is left after the last byte is at most 4 bits, all zero.
    let zeros = vec![format.symbols()[0]; symbols.len().next_multiple_of(8) - symbols.len()];
    let mut data = bits::decode(format, &[symbols, &zeros].concat())?;
    data.truncate(symbols.len() * 5 / 8);
    if bits::encode(format, &data) != symbols {
        oddities.push(Oddity::new(
            end - 1,
            Rule::TrailingBits,
            Acceptable,
            "padding bits that no encoder writes",
        ));
    }
    // "Uppercase/lowercase": either is valid, and a mix of both is not.
    if let Some(at) = original.iter().position(u8::is_ascii_uppercase) {
        oddities.push(match original.iter().any(u8::is_ascii_lowercase) {
            true => Oddity::new(at, Rule::Case, Invalid, "mixed letter case"),
            false => Oddity::new(at, Rule::Case, Valid, "all of its letters in upper case"),
        });
    }
    Ok((data, oddities))
}

impl Format {
    pub(crate) fn has_hrp(self) -> bool {
        matches!(self.encoding.layer(), Some(Layer::Bech32 { .. }))
    }

    /// Where the symbols of a text start: after the human-readable part and its separator, if it has those.
    pub(crate) fn data_start(self, text: &[u8]) -> usize {
        let separator = text.iter().rposition(|&byte| byte == SEPARATOR);
        separator.filter(|_| self.has_hrp()).map_or(0, |at| at + 1)
    }

    /// Whether the text of `data` is above the limit of BIP 173, which many libraries lift.
    pub(super) fn is_too_long(self, data: &[u8]) -> bool {
        self.has_hrp() && self.hrp().len() + 1 + (data.len() * 8).div_ceil(5) + CHECKSUM > LONGEST
    }
}
