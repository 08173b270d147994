//! The text of `--verbose`: the library's text for each report, and then a count.

use super::layout::paint;
use super::packages;
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Status, text};
use crate::jobs::run::Run;
use crate::support::show;

pub(crate) fn render(run: &Run, color: bool) -> String {
    let reports = &run.codecs;
    let paint = |label: &str, text: &str| paint(color, label, text);
    let audits: Vec<String> = reports.iter().map(|report| text::audit(report, &paint)).collect();
    let mut out = audits.join("\n");
    for line in packages::lines(run, true) {
        out += &format!("\n{line}\n");
    }
    let mut sentences = Vec::new();
    for item in reports.iter().flat_map(|report| &report.unchecked) {
        if matches!(item, Unchecked::Other(..)) && !sentences.contains(&item) {
            sentences.push(item);
            out += &format!("\n{}\n", show::line(&item.sentence()));
        }
    }
    for problem in run.package_problems() {
        out += &format!("\n{} {problem}\n", paint("incomplete", "incomplete"));
    }
    if reports.len() > 1 {
        let mut counts = Vec::new();
        for &status in Status::ALL {
            let count = reports.iter().filter(|report| report.status() == status).count();
            counts.push(format!("{count} {status}"));
        }
        out += &format!("\n{} reports: {}\n", reports.len(), counts.join(", "));
    }
    out
}
