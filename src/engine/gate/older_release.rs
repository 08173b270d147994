//! A gate stays green when a new release finds the same leniency in a call that the old one left out.

use super::Baseline;
use crate::engine::connection::Unchecked;
use crate::engine::findings::Report;
use crate::engine::judge::Impact;
use crate::spec::reference::Level;

/// The first edition of the plan whose release discovers codecs for strings.
const WITH_STRINGS: u32 = 4;

impl Baseline {
    /// Waives the mild errors of a codec for strings, if its package was gated before those were discovered.
    pub(crate) fn waive_newly_found(&self, report: &mut Report) {
        let Some((package, _)) = report.codec.rsplit_once('#') else { return };
        let is_of_package = |codec: &str| codec.rsplit_once('#').is_some_and(|it| it.0 == package);
        let is_current =
            self.audited.iter().any(|it| is_of_package(&it.codec) && it.plan >= WITH_STRINGS);
        if is_current || !report.format.is_for_strings || !self.codec_names().any(is_of_package) {
            return;
        }
        let mut mild = report
            .findings
            .iter_mut()
            .filter(|it| it.level == Level::Error && it.impact > Impact::Crash)
            .peekable();
        if mild.peek().is_some() {
            let sentence = "The baseline is older than this codec, so its leniencies were waived; --update-baseline records them.";
            report.unchecked.push(Unchecked::Other(
                "leniencies that the baseline is too old for",
                sentence.into(),
            ));
        }
        mild.for_each(|it| it.waived = Some("the baseline is older than this codec".into()));
    }
}
