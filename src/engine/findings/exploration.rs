//! What a fuzzing engine has done.

use crate::support::show;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Exploration {
    pub(crate) name: &'static str,
    pub(crate) executions: usize,
    /// The edges that it reached, if it sees coverage.
    pub(crate) edges: Option<usize>,
}

impl Exploration {
    pub(crate) fn describe(&self) -> String {
        let edges = self.edges.map(|edges| format!(", {}", show::counted(edges, "edge")));
        format!(
            "{}: {}{}",
            self.name,
            show::counted(self.executions, "execution"),
            edges.unwrap_or_default()
        )
    }
}
