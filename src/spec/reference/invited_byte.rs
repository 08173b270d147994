//! Bytes that no encoder writes, and that a format asks decoders to read all the same.

use super::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum InvitedByte {
    /// A symbol in its other letter case.
    OtherCase,
    /// A byte that looks like a symbol.
    Alias,
    /// An alias in the other letter case.
    AliasInOtherCase,
    Ignored,
}

impl Format {
    pub(crate) fn has_invitations(self) -> bool {
        self.encoding.facts().invited.is_some()
    }

    /// Why a decoder should read `byte`, and the symbol that it stands for, if any.
    pub(crate) fn invitation(self, byte: u8) -> Option<(InvitedByte, Option<u8>)> {
        let invited = self.encoding.facts().invited.filter(|_| !self.is_symbol(byte))?;
        if invited.ignored.contains(&byte) {
            return Some((InvitedByte::Ignored, None));
        }
        if let Some(symbol) = self.other_case(byte) {
            return Some((InvitedByte::OtherCase, Some(symbol)));
        }
        let is_alias = |(alias, symbol): &&(u8, u8)| {
            alias.eq_ignore_ascii_case(&byte) && self.is_symbol(*symbol)
        };
        let &(_, symbol) = invited.aliases.iter().find(is_alias)?;
        let is_own_case =
            byte.is_ascii_lowercase() == self.symbols().iter().any(u8::is_ascii_lowercase);
        Some((
            if is_own_case { InvitedByte::Alias } else { InvitedByte::AliasInOtherCase },
            Some(symbol),
        ))
    }

    /// `text` with each invited byte replaced by what it stands for.
    pub(crate) fn without_invited(self, text: &[u8]) -> Vec<u8> {
        text.iter()
            .filter_map(|&byte| self.invitation(byte).map_or(Some(byte), |(_, symbol)| symbol))
            .collect()
    }
}
