//! Line ends (RFC 4648 §3.1), for the wire formats that ask for them.

use super::{Flaw, Format, FullLine, PAD, Rule};

impl Format {
    pub(crate) fn has_lines(self) -> bool {
        self.wrap > 0 || self.final_newline
    }

    /// The same format with no line ends at all.
    pub(crate) fn on_one_line(self) -> Self {
        Self { wrap: 0, crlf: false, final_newline: false, final_newline_if: None, ..self }
    }

    /// The bytes that end a line. There are none in a format without lines.
    pub(crate) fn line_end(self) -> &'static [u8] {
        match (self.has_lines(), self.crlf) {
            (false, _) => b"",
            (true, false) => b"\n",
            (true, true) => b"\r\n",
        }
    }

    pub(crate) fn add_line_ends(self, symbols: Vec<u8>) -> Vec<u8> {
        if !self.has_lines() || symbols.is_empty() {
            return symbols;
        }
        let width = if self.wrap == 0 { symbols.len() } else { self.wrap };
        let mut text = symbols.chunks(width).collect::<Vec<_>>().join(self.line_end());
        let is_ended = match self
            .final_newline_if
            .filter(|_| self.wrap > 0 && symbols.len().is_multiple_of(width))
        {
            Some(FullLine::Any) => true,
            Some(FullLine::Unpadded) => !(self.padded && symbols.ends_with(&[PAD])),
            None => false,
        };
        if self.final_newline || is_ended {
            text.extend(self.line_end());
        }
        text
    }

    pub(crate) fn without_line_ends(self, text: &[u8]) -> Vec<u8> {
        text.iter().copied().filter(|byte| !self.line_end().contains(byte)).collect()
    }
}

/// Decodes the symbols of `text`, then checks that its line ends are where an encoder puts them.
pub(super) fn decode(
    format: Format,
    text: &[u8],
    decode: impl Fn(&[u8]) -> Result<Vec<u8>, Flaw>,
) -> Result<Vec<u8>, Flaw> {
    let symbols = format.without_line_ends(text);
    let data = decode(&symbols).map_err(|(position, rule)| {
        let mut offsets = (0..text.len()).filter(|&at| !format.line_end().contains(&text[at]));
        (offsets.nth(position).unwrap_or(text.len()), rule)
    })?;
    let right = format.add_line_ends(symbols);
    if right == text {
        return Ok(data);
    }
    Err((right.iter().zip(text).take_while(|(a, b)| a == b).count(), Rule::Layout))
}
