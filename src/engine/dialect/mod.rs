//! What a lenient decoder does: a model that predicts it, and the probes that fit the model.
//!
//! The model is a pipeline: `prepare` the text, read it as a `stream`, in `groups` or `whole`, `pack` the values
//! into bytes, and size the output. It only ever labels a divergence. Whether there is one is for the
//! reference to say.

mod byte_names;
mod departure;
mod fit;
mod groups;
mod infer;
mod model;
mod pack;
mod pairs;
mod prediction;
mod prepare;
mod probes;
mod steps;
mod stream;
#[cfg(test)]
mod tests;
mod trials;
mod whole;
mod words;

pub(crate) use departure::{Departure, Departures};
pub(crate) use infer::infer;
pub(crate) use model::Dialect;
pub(crate) use prediction::Prediction;
pub(crate) use probes::{most_telling, readable};
pub(crate) use trials::{Claim, ClaimTest};
