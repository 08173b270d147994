//! What a codec for strings gets beside the rest of the plan. It has to make UTF-8, and to read it back.

use super::Section;
use crate::spec::reference::Format;

/// Each side of every length of sequence and of the surrogates, and what string functions treat apart.
const EDGES: &str = "\0\n\r %+\x7f\u{80}\u{ff}\u{100}\u{301}\u{7ff}\u{800}\u{2028}\u{d7ff}\u{e000}\u{feff}\u{fffd}\
    \u{fffe}\u{ffff}\u{10000}\u{103ff}\u{1f600}\u{20000}\u{10fc00}\u{10ffff}";

/// Code points in each string of the sweep of all.
const RUN: usize = 256;

/// Bytes in the long strings. A codec that cuts them into pieces may cut a character.
const LONG: [usize; 4] = [300, 5_000, 70_000, 200_000];

pub(super) fn sections(format: Format) -> Vec<Section> {
    if !format.is_for_strings {
        return Vec::new();
    }
    let mut strings = Vec::new();
    for edge in EDGES.chars() {
        strings.extend([
            format!("{edge}"),
            format!("a{edge}"),
            format!("{edge}a"),
            format!("ab{edge}c"),
        ]);
        strings.extend(EDGES.chars().map(|next| format!("{edge}{next}")));
    }
    strings.extend(Vec::from_iter('\0'..=char::MAX).chunks(RUN).map(String::from_iter));
    for (length, character) in
        LONG.into_iter().flat_map(|length| ["é", "€", "😀"].map(|it| (length, it)))
    {
        let run = character.repeat(length / character.len());
        strings.extend((0..character.len()).map(|before| "a".repeat(before) + &run));
    }
    let (count, strings) = (strings.len(), std::rc::Rc::new(strings));
    Section::both_ways(format, "strings", 300, count, move |index| strings[index].clone().into())
        .map(|section| Section { since: 4, ..section })
        .into()
}
