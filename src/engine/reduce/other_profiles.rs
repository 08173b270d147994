//! The other profiles that a codec would pass. Each reply is judged under those that are still standing.

use crate::engine::codec::Reply;
use crate::engine::dialect::Departure;
use crate::engine::findings::Finding;
use crate::engine::judge::Judge;
use crate::spec::case::Case;
use crate::spec::reference::{Level, Op, Profile, Rule};

#[derive(Clone)]
pub(crate) struct OtherProfiles(Vec<Judge>);

fn is_error(judge: &Judge, case: &Case, reply: &Reply) -> bool {
    judge.assess(case, reply, None).is_some_and(|verdict| verdict.is_error())
}

impl OtherProfiles {
    pub(super) fn new(judge: &Judge) -> Self {
        let is_other = |profile: &Profile| {
            *profile != judge.profile && profile.applies_to(judge.format.encoding)
        };
        let profiles = [Profile::Rfc, Profile::Whatwg, Profile::Mime].into_iter().filter(is_other);
        Self(profiles.map(|profile| Judge::new(judge.format, profile)).collect())
    }

    pub(super) fn add(&mut self, case: &Case, reply: &Reply) {
        if case.op == Op::Decode {
            self.0.retain(|judge| !is_error(judge, case, reply));
        }
    }

    /// The strictest of them under which none of the findings is an error either.
    pub(crate) fn passed(&self, findings: &[Finding]) -> Option<Profile> {
        let errors = || findings.iter().filter(|finding| finding.level == Level::Error);
        let excuses = |judge: &Judge, finding: &Finding| {
            // Folding some letters is an error, though each such text is a note.
            let is_about_text = finding.case.call.is_plain()
                && !matches!(finding.rule, Rule::Unstable(_))
                && finding.departure != Some(Departure::Alias);
            is_about_text && !is_error(judge, &finding.case, &finding.actual)
        };
        errors().next()?;
        self.0
            .iter()
            .find(|judge| errors().all(|finding| excuses(judge, finding)))
            .map(|judge| judge.profile)
    }
}
