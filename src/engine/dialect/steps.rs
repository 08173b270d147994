//! The choices that a decoder makes at each step of the pipeline: prepare, read, pack, size.

use super::model::Dialect;
use crate::spec::reference::Family;

/// One step, for the search that fits it.
pub(super) struct Step {
    /// Whether it can make a difference to this dialect.
    pub(super) matters: fn(&Dialect) -> bool,
    /// For each choice, a function that makes it.
    pub(super) choices: &'static [fn(&mut Steps)],
}

/// Declares the steps. The first choice of each is the strict one.
macro_rules! steps {
    ($($(#[$doc:meta])* $field:ident: $type:ident if $matters:ident {
        $($(#[$choice_doc:meta])* $choice:ident),+ $(,)?
    })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(super) enum $type { $($(#[$choice_doc])* $choice),+ }
        )+

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct Steps { $(pub(super) $field: $type),+ }

        impl Steps {
            pub(super) const STRICT: Self = Self { $($field: [$($type::$choice),+][0]),+ };
            pub(super) const ALL: &[Step] = &[$(
                Step { matters: $matters, choices: &[$(|steps| steps.$field = $type::$choice),+] }
            ),+];
        }
    };
}

steps! {
    // The core: how symbols and pads are read.

    /// What `=` is, in an encoding that has padding.
    pads: Pads if has_pads {
        Padding,
        Refused,
        /** As many final pads as a group can have are cut off, and the others are symbols. */ CutOff,
        /** The same, with all final pads. */ AllCutOff,
        /** The text is read a group at a time, and a pad fills a place as a symbol does. */ InGroups,
    }

    // A core that reads a stream of symbols.

    /// A pad where no group has begun.
    stray: Stray if reads_padding { Reject, AtEnd, Skip, Stop }
    /// A pad that begins the text.
    leading: Leading if reads_padding { LikeStray, Reject }
    /// A pad after a symbol count that no data produces.
    early: Early if reads_padding { Reject, Skip, Stop, Padding }
    /// Fewer pads than fill the group.
    short: Short if has_pads { Reject, Accept, /** They are forgotten, and the group goes on. */ Skip }
    /// More pads than fill the group.
    excess: Excess if has_pads { Reject, Accept }
    /// Text after the padding.
    after: After if has_pads {
        Reject,
        Ignore,
        /** Ignored, while it and the padding are no longer than a group. */ IgnoreLittle,
        /** It is a new text. */ Restart,
        /** Its bits run on, as if there were no padding. */ Continue,
    }
    /// A short final group with no padding.
    missing: Missing if has_pads { Reject, Accept, DropGroup }
    /// Spare bits that are not zero.
    spare: Spare if is_bits { Reject, Ignore, /** They begin one more byte. */ Fill }
    /// A symbol count that no data produces.
    length: Length if has_short_groups {
        Reject,
        DropSymbol,
        DropGroup,
        /** Zero bits complete the last byte. */ Fill,
        /** The last symbol is dropped if its bits are zero, and otherwise refused. */ DropZero,
        /** The same, but zero bits complete the byte of one that is not zero. */ FillUnlessZero,
        /** The symbol 0 is put before the text. */ FillLeft,
        /** The last symbol is a number by itself. */ OwnNumber,
        Garbage,
    }

    /// A short last block, in an encoding that has only whole ones.
    short_block: ShortBlock if has_only_whole_blocks {
        Reject,
        Drop,
        /** As in Ascii85, the highest digit fills it up, and each added digit costs a byte. */ FillHighest,
        /** The same, but a block of one digit is refused. */ FillHighestUnlessLone,
        /** Zero digits fill it up, and all of its bytes count. */ FillZeros,
        Garbage,
    }

    /// Highest digits at the start of the last block.
    marks: Marks if has_only_whole_blocks { Digits, /** Each takes a byte off the block, and is no digit. */ Shorten }

    // A core that reads whole groups.

    /// Where a pad may stand.
    pad_place: PadPlace if reads_groups { Anywhere, /** Not in a group's first two places. */ LateInGroup, LateInLastGroup, AtEnd }
    /// Which bytes a group loses to its pads.
    pad_cost: PadCost if reads_groups {
        /** As many as if the pads stood last. */ Counted,
        /** Each that a pad completes, but the first. */ OwnByte,
        /** All from the first of those on. */ RestOfGroup,
        /** Only those of the pads that stand last. */ LastOnly,
        Nothing,
    }
    /// A last group that is not whole.
    incomplete: Incomplete if reads_groups { Reject, Drop, FillWithZeros, /** Its whole bytes count. */ Read }
    /// The value of a pad that is taken for a symbol.
    pad_value: PadValue if has_pad_values { Zero, /** One above the last symbol's. */ Radix, MinusOne }

    // Packing values into bytes.

    /// What a value that no symbol has does to its neighbours.
    spill: Spill if packs_bits {
        /** Its high bits are ORed into the byte in which it begins. */ OwnByte,
        /** They are ORed into the whole group. */ Or,
        /** They are added to the group. */ Add,
    }
    /// A result that is no byte.
    range: Range if always { Wrap, Keep, Reject }
    /// A block above the largest value of its bytes.
    block: Block if is_blocks { Reject, Wrap, Garbage }
    /// The same in a short final block.
    tail: Tail if is_blocks { Reject, Wrap, Garbage }

    // Preparing the text.

    /// A check, before all else, that the text is whole groups.
    total: Total if has_groups { Unchecked, WholeGroups, /** Skipped bytes count too. */ RawWholeGroups }
    /// The last line end, in a format that has one.
    end: End if has_lines { Required, Optional }
    /// Pads that it adds itself.
    top_up: TopUp if has_pads { Nothing, /** Up to whole groups, skipped bytes included. */ ByRawLength }
    /// A text of which trimming its end leaves nothing.
    blank: Blank if always { Accept, Reject }
    /// A change of case, which turns some characters outside ASCII into letters of it.
    recase: Recase if takes_str { Nothing, Upper, Lower }
    /// The characters that are read as a space is.
    spaces: Spaces if takes_str { Ascii, Unicode, /** With U+FEFF, and without U+0085. */ JavaScript }
    /// What follows the digits of a pair that is parsed as a number.
    junk: Junk if reads_pairs { Ignored, Reject, SpaceIgnored }
    /// A pair in which that parser finds no number.
    unparsed: Unparsed if reads_pairs { Reject, /** It is 0, or a value that is no byte. */ Zero, Stop }

    // Sizing the output.

    /// The length of the output.
    size: Size if has_groups {
        AsDecoded,
        /** What the raw text has room for, less a byte for each final pad. */ ByRawLength,
        /** The same, counting whole groups only. */ ByRawGroups,
        /** What the raw text has room for, pads included. */ ByRawLengthWithPads,
    }
    /// What it does with a text that it cannot decode.
    refusal: Refusal if always { Error, /** It returns no bytes, and no error. */ Silent }
}

fn always(_: &Dialect) -> bool {
    true
}

fn has_pads(dialect: &Dialect) -> bool {
    dialect.format.encoding.has_padding()
}

fn reads_padding(dialect: &Dialect) -> bool {
    has_pads(dialect) && dialect.steps.pads != Pads::InGroups
}

fn reads_groups(dialect: &Dialect) -> bool {
    dialect.steps.pads == Pads::InGroups
}

fn has_pad_values(dialect: &Dialect) -> bool {
    !matches!(dialect.steps.pads, Pads::Padding | Pads::Refused)
}

fn is_blocks(dialect: &Dialect) -> bool {
    dialect.format.encoding.block().is_some()
}

fn is_bits(dialect: &Dialect) -> bool {
    dialect.format.encoding.family() == Family::Bits
}

fn packs_bits(dialect: &Dialect) -> bool {
    is_bits(dialect) && dialect.has_groups()
}

fn has_groups(dialect: &Dialect) -> bool {
    dialect.has_groups()
}

fn has_short_groups(dialect: &Dialect) -> bool {
    dialect.format.encoding.takes_any_data()
}

pub(super) fn has_only_whole_blocks(dialect: &Dialect) -> bool {
    dialect.format.encoding.data_step() > 1
}

fn has_lines(dialect: &Dialect) -> bool {
    dialect.format.has_lines()
}

fn takes_str(dialect: &Dialect) -> bool {
    dialect.takes_str
}

pub(super) fn reads_pairs(dialect: &Dialect) -> bool {
    dialect.group() == 2
}
