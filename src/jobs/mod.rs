//! One job for each verb of the command, over the engine and the drivers.

pub(crate) mod check;
pub(crate) mod codec_report;
pub(crate) mod diff;
pub(crate) mod fuzz;
pub(crate) mod history;
pub(crate) mod remedy;
pub(crate) mod scan;
#[cfg(test)]
mod tests;
