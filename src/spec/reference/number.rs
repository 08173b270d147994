//! All of the data is one number, most significant digit first. Each leading zero byte is one zero digit.

use num_bigint::BigUint;

use super::{Flaw, Format};

fn split_zeros(values: &[u8]) -> (&[u8], &[u8]) {
    values.split_at(values.iter().take_while(|&&value| value == 0).count())
}

pub(super) fn encode(format: Format, data: &[u8]) -> Vec<u8> {
    let (symbols, (zeros, rest)) = (format.symbols(), split_zeros(data));
    let mut digits = zeros.to_vec();
    if !rest.is_empty() {
        digits.extend(BigUint::from_bytes_be(rest).to_radix_be(symbols.len() as u32));
    }
    digits.into_iter().map(|digit| symbols[usize::from(digit)]).collect()
}

pub(super) fn decode(format: Format, text: &[u8]) -> Result<Vec<u8>, Flaw> {
    let digit = |(at, &byte): (usize, &u8)| {
        format.alphabet().value(byte).ok_or_else(|| (at, format.rule_against(byte)))
    };
    let digits: Vec<u8> = text.iter().enumerate().map(digit).collect::<Result<_, Flaw>>()?;
    let (zeros, rest) = split_zeros(&digits);
    let mut data = zeros.to_vec();
    if !rest.is_empty() {
        let number = BigUint::from_radix_be(rest, format.symbols().len() as u32);
        data.extend(number.expect("each digit is below the radix").to_bytes_be());
    }
    Ok(data)
}
