//! The lengths that a size function is asked about. Nothing of such a length is ever made.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Section;
use crate::engine::codec::Offer;
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Format, Op};

/// The bits of the usual integer types, with and without a sign.
const WIDTHS: [u32; 6] = [15, 16, 31, 32, 63, 64];
/// What a length is multiplied by on its way to a size.
const FACTORS: [u128; 5] = [3, 4, 5, 6, 8];
/// On each side of a limit, this takes in a whole group of any encoding.
const REACH: u128 = 9;

pub(super) fn sections(format: Format) -> Vec<Section> {
    let overflows = WIDTHS.iter().flat_map(|bits| FACTORS.map(|factor| (1 << bits) / factor));
    let limits = (8..=64).map(|power| 1_u128 << power).chain(overflows);
    let near_limits =
        limits.flat_map(|limit| limit - REACH..=limit + REACH).flat_map(u64::try_from);
    let lengths: BTreeSet<u64> = (0..=160).chain(near_limits).collect();
    let of = |&op: &Op| {
        let lengths = lengths.clone();
        let valid = move |_: &Case| {
            let valid = lengths.iter().filter(|&&length| format.room_needed(op, length).is_some());
            valid.copied().map(Call::Length).collect()
        };
        Section {
            since: 4,
            needs: Some(Offer::Length),
            other_calls: Some(Rc::new(valid)),
            ..Section::list(
                "lengths for a size function",
                op,
                1,
                vec![Case::valid(format, op, Vec::new()).input],
            )
        }
    };
    Op::ALL.iter().map(of).collect()
}
