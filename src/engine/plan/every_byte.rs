//! Every byte value at every position, far enough to cross 16-, 32- and 64-byte vector blocks.

use super::{Section, filler};
use crate::spec::reference::{Format, Op};

/// Two 64-byte blocks and a scalar tail, in whole groups of every encoding.
const TEXT: usize = 144;
/// The data behind two 64-byte blocks of base64, and a tail.
const DATA: usize = 104;

pub(super) fn sections(format: Format) -> Vec<Section> {
    let substitute = |base: Vec<u8>| {
        move |index: usize| {
            let mut input = base.clone();
            input[index / 256] = index as u8;
            input
        }
    };
    let text = format.encode(&filler(
        format,
        TEXT / format.encoding.group_symbols() * format.encoding.group_bytes(),
    ));
    // A second text, whose short final group takes another path through most decoders.
    let tail = format.encode(&filler(format, format.encoding.group_bytes() + 1));
    let (places, base) = (tail.len() + 1, tail.clone());
    let insert =
        move |index: usize| [&base[..index / 256], &[index as u8], &base[index / 256..]].concat();
    vec![
        Section::new(
            "byte sweep of a final group",
            Op::Decode,
            20,
            tail.len() * 256,
            substitute(tail),
        ),
        Section::new("byte insertions", Op::Decode, 20, places * 256, insert),
        Section::new(
            "byte sweep of text",
            Op::Decode,
            30,
            text.len().min(TEXT + 8) * 256,
            substitute(text),
        ),
        Section::new(
            "byte sweep of data",
            Op::Encode,
            15,
            DATA * 256,
            substitute(filler(format, DATA)),
        ),
        twins(format),
    ]
}

/// Each byte twice. A decoder that sums or XORs its error flags lets two bad bytes cancel.
fn twins(format: Format) -> Section {
    let group = format.encoding.group_symbols();
    let places = [[0, 1], [group - 2, group - 1], [0, group], [group - 1, 2 * group - 1]];
    let text = format.encode(&filler(format, 2 * format.encoding.group_bytes()));
    Section::new("twin bytes", Op::Decode, 5, places.len() * 256, move |index| {
        let mut text = text.clone();
        places[index / 256].iter().for_each(|&at| text[at] = index as u8);
        text
    })
}

/// Every byte value in texts that are long enough for a bulk path, at a few places in each.
pub(super) fn long(format: Format) -> Section {
    const LENGTHS: [usize; 7] = [320, 320, 320, 320, 1_100, 1_100, 4_200];
    let texts = LENGTHS.map(|length| {
        let length = length / format.encoding.group_symbols() * format.encoding.group_bytes();
        format.encode(&format.fitted(filler(format, length)))
    });
    Section::new("byte sweep of long text", Op::Decode, 5, texts.len() * 256, move |index| {
        let mut text = texts[index / 256].clone();
        let at = fastrand::Rng::with_seed(index as u64).usize(..text.len() * 3 / 4);
        text[at] = index as u8;
        text
    })
}
