//! What a lenient decoder does: a model that predicts it, and the probes that fit the model.
//!
//! The model only ever labels a divergence. Whether there is one is for the reference to say.

mod departure;
mod infer;
mod machine;
mod model;
mod probes;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use departure::{Departure, Departures};
pub(crate) use infer::infer;
pub(crate) use machine::Prediction;
pub(crate) use model::Dialect;
pub(crate) use probes::most_telling;
