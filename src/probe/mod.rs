//! Learns how a codec writes and reads, before it is judged.

pub(crate) mod wire;
