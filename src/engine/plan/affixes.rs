//! Valid text whose prefix or suffix is missing, damaged, repeated or out of place.

use super::{Section, filler};
use crate::spec::reference::{Format, Op};

pub(super) fn section(format: Format) -> Option<Section> {
    let (prefixes, suffixes) = (damaged(format.prefix()), damaged(format.suffix()));
    let mut texts = Vec::new();
    for length in [0, 1, 2 * format.encoding.group_bytes(), 20] {
        let bare = format.bare().encode(&format.fitted(filler(format, length)));
        texts.extend(prefixes.iter().map(|prefix| [prefix, &bare, format.suffix()].concat()));
        texts.extend(suffixes.iter().map(|suffix| [format.prefix(), &bare, suffix].concat()));
        for (affix, at) in [format.prefix(), format.suffix()]
            .into_iter()
            .flat_map(|it| (0..=bare.len()).map(move |at| (it, at)))
        {
            let moved = [&bare[..at], affix, &bare[at..]].concat();
            texts.extend([format.add_affixes(moved.clone()), moved]);
        }
        texts.push([format.suffix(), &bare, format.prefix()].concat());
        texts.push(format.add_affixes(bare).repeat(2));
    }
    texts.extend((0..=255).map(|byte| vec![byte]));
    format.has_affixes().then(|| Section::list("affixes", Op::Decode, 30, texts))
}

/// Each start and each end of `affix`, its other letter case, and itself beside other bytes.
fn damaged(affix: &[u8]) -> Vec<Vec<u8>> {
    let mut all = vec![affix.to_ascii_uppercase(), affix.to_ascii_lowercase()];
    for at in 0..affix.len() {
        all.extend([
            affix[..at].to_vec(),
            affix[at..].to_vec(),
            [&affix[..at], b"?", &affix[at + 1..]].concat(),
        ]);
    }
    for other in [&b" "[..], b"\n", b"\0", b"0", "é".as_bytes()] {
        all.extend([[other, affix].concat(), [affix, other].concat()]);
    }
    all
}
