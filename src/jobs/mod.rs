//! One job for each verb of the command, over the engine and the drivers, and what they share.

pub(crate) mod audit;
pub(crate) mod causes;
pub(crate) mod check;
pub(crate) mod diff;
pub(crate) mod export;
pub(crate) mod fuzz;
pub(crate) mod history;
mod inherited;
mod remedy;
pub(crate) mod run;
pub(crate) mod scan;
pub(crate) mod selection;
mod spelling;
pub(crate) mod starter;
#[cfg(test)]
mod tests;
pub(crate) mod triage;
pub(crate) mod try_text;
pub(crate) mod workers;
