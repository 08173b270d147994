//! What it takes for valid input to fail: a length, or some content.

use std::cmp::Ordering;

use super::shrink_bytes::size_class;
use super::witness::Witness;
use crate::engine::session::Session;
use crate::spec::reference::Format;

/// Takes the place of zero bytes, to see whether a bug needs them.
const FILLER: u8 = 0x55;

/// Whether wrong output is too short, too long, or only different. One bug can give each of those, depending on the
/// last group, so a trigger has the shape of its simplest input.
type Shape = Option<Ordering>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Trigger {
    Empty,
    /// Any short data of some length, such as that with a short last group.
    Short,
    /// Data of this size class.
    Long(u8, Shape),
    Zeros,
    /// Some bytes or symbols. There is no shape if none of them fails alone.
    Content(Shape),
    /// A checksum or a `z` makes a fault come and go with the data, so that says nothing.
    UnderLayer,
}

impl Trigger {
    /// `data` is that of a minimal witness, in which shrinking has made zero of whatever it could.
    pub(super) fn of(session: &mut Session, witness: &Witness, data: &[u8]) -> Self {
        if data.is_empty() {
            return Self::Empty;
        }
        if session.judge.format.encoding.layer().is_some() {
            return Self::UnderLayer;
        }
        if size_class(data.len()) > 0 {
            return of_length(session, witness, data);
        }
        let filled: Vec<u8> =
            data.iter().map(|&byte| if byte == 0 { FILLER } else { byte }).collect();
        if filled != data
            && session.raw.may_shrink()
            && witness.with_data(session, &filled).is_none()
        {
            return Self::Zeros;
        }
        if data.iter().all(|&byte| byte == 0) {
            return Self::Short;
        }
        for part in parts(session.judge.format, data) {
            let zeros_fail = failing_alike(session, witness, &vec![0; part.len()]).is_some();
            if !zeros_fail && let Some(simplest) = failing_alike(session, witness, &part) {
                return Self::Content(simplest.symptom.shape);
            }
        }
        Self::Content(None)
    }
}

/// Looks up to a group below the length of `data` for the threshold.
fn of_length(session: &mut Session, witness: &Witness, data: &[u8]) -> Trigger {
    let shortest = data.len().saturating_sub(session.judge.format.encoding.group_bytes()).max(1);
    for length in shortest..data.len() {
        if let Some(start) = failing_alike(session, witness, &data[..length]) {
            return match size_class(length) {
                0 => Trigger::Short,
                class => Trigger::Long(class, start.symptom.shape),
            };
        }
    }
    Trigger::Long(size_class(data.len()), witness.symptom.shape)
}

/// Each byte of `data` alone, and then each of its symbols alone at the start of a group.
fn parts(format: Format, data: &[u8]) -> Vec<Vec<u8>> {
    let plain = format.bare().on_one_line().no_padding();
    let zero = plain.symbols()[0];
    let mut parts: Vec<Vec<u8>> =
        data.iter().filter(|&&byte| byte != 0).map(|&byte| vec![byte]).collect();
    for symbol in plain.encode(data).into_iter().filter(|&symbol| symbol != zero) {
        let mut group = vec![zero; plain.encoding.group_symbols()];
        group[0] = symbol;
        parts.extend(plain.decode(&group));
    }
    parts
}

/// The witness for other data, if that breaks the same rule in the same way, whatever the shape of its output.
fn failing_alike(session: &mut Session, witness: &Witness, data: &[u8]) -> Option<Witness> {
    witness.with_data(session, data).filter(|other| other.symptom.is_alike(&witness.symptom))
}
