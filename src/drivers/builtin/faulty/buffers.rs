//! Faults that show only in an output buffer of some size, or at some offset.

use super::{Builtin, correct, encode, encoder};
use crate::drivers::builtin::IntoCall;
use crate::engine::codec::Outcome;
use crate::spec::reference::Encoding::{self, Base16, Base32, Base45, Base64};

/// Copies `output` to `out`, if it fits.
fn copied(output: Option<Vec<u8>>, out: &mut [u8]) -> Outcome {
    output.filter(|output| output.len() <= out.len()).into()
}

const ENCODE: IntoCall = |format, data, out| copied(Some(format.encode(data)), out);
const DECODE: IntoCall = |format, text, out| copied(format.decode(text).ok(), out);

const fn into(name: &'static str, encoding: Encoding, calls: (IntoCall, IntoCall)) -> Builtin {
    Builtin { into: Some(calls), ..correct(name, encoding) }
}

pub(super) static FAULTS: &[Builtin] = &[
    into(
        "faulty/base16-fills-what-fits",
        Base16,
        (ENCODE, |format, text, out| {
            format.decode(text).ok().map(|data| data[..data.len().min(out.len())].to_vec()).into()
        }),
    ),
    into(
        "faulty/base45-roomy-buffer-crash",
        Base45,
        (
            |format, data, out| {
                assert!(out.len() <= 2 * data.len() + 8, "slice lengths differ");
                ENCODE(format, data, out)
            },
            DECODE,
        ),
    ),
    // Bits are ORed into a byte that was never cleared.
    into(
        "faulty/base32-dirty-buffer",
        Base32,
        (ENCODE, |format, text, out| {
            let data = format.decode(text).ok().filter(|data| data.len() <= out.len());
            data.map(|data| {
                data.iter().zip(out).map(|(byte, old)| byte | *old).collect::<Vec<u8>>()
            })
            .into()
        }),
    ),
    // The estimate leaves out the last, short group.
    Builtin {
        sizes: Some((|_, data| Some(data.len() / 3 * 4), |_, text| Some(text.len()))),
        ..into("faulty/base64-size-too-small", Base64, (ENCODE, DECODE))
    },
    // The loop that reaches an aligned address skips a byte.
    encoder("faulty/base64-unaligned-head", Base64, |format, data| {
        encode(format, &data[usize::from(data.len() >= 32 && data.as_ptr().addr() % 8 == 7)..])
    }),
];
