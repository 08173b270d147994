//! Findings, written out. A codec's name, output and messages are hostile text in every format.

pub(crate) mod application;
pub(crate) mod brief;
pub(crate) mod diff;
mod gaps;
pub(crate) mod history;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod layout;
pub(crate) mod markdown;
mod packages;
pub(crate) mod sarif;
#[cfg(test)]
mod tests;
pub(crate) mod try_text;
pub(crate) mod verbose;
mod view;
