//! One finding.

use std::sync::OnceLock;

use crate::engine::codec::{LONGEST_DATA, Outcome, Reply, Site};
use crate::engine::dialect::Departure;
use crate::engine::judge::{Impact, Judge, Verdict, Violation};
use crate::spec::case::{Case, Prelude};
use crate::spec::reference::{Format, Level, Op, Profile, Reading, Rule, Validity};
use crate::spec::vectors::{Sighting, Vector};
use crate::support::{content_id, hex};

/// The name that the JSON report has for the groups of one symbol and pads.
pub(crate) const PADDING_MASKS: &str = "padding masks";

/// How many inputs of a kind fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Extent {
    pub(crate) count: usize,
    pub(crate) total: usize,
    #[serde(rename = "of")]
    pub(crate) what: &'static str,
}

/// One cause of divergence, with the smallest input that was found to show it.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) rule: Rule,
    pub(crate) level: Level,
    pub(crate) impact: Impact,
    pub(crate) summary: String,
    pub(crate) format: Format,
    pub(crate) profile: Profile,
    pub(crate) case: Case,
    pub(crate) expected: Reading,
    pub(crate) actual: Reply,
    /// The same in its public form, once that is asked for.
    pub(crate) outcome: OnceLock<Outcome>,
    pub(crate) site: Option<Site>,
    /// For any call but the plain one, what that gives.
    pub(crate) unsplit: Option<Reply>,
    /// For an unstable result, what the input gives with no request before it.
    pub(crate) alone: Option<Reply>,
    /// What the codec's own decoder makes of its wrong text.
    pub(crate) read_back: Option<Reply>,
    /// What has to come first.
    pub(crate) prelude: Prelude,
    /// The section of the fixed plan that showed it. What only seeded cases have shown has none.
    pub(crate) section: Option<&'static str>,
    /// The input before shrinking.
    pub(crate) original: Option<Vec<u8>>,
    pub(crate) departure: Option<Departure>,
    /// The byte values that a departure is about.
    pub(crate) bytes: Vec<u8>,
    pub(crate) extent: Option<Extent>,
    /// The ids of the vectors that fail, in a check.
    pub(crate) vectors: Vec<String>,
    /// The entry of the catalogue, for the same language, that gives the same result.
    pub(crate) same_as: Option<String>,
    /// The number of the first case that was traced to this cause.
    pub(crate) found_at: usize,
    pub(crate) shrink_calls: usize,
    /// The index of the baseline entry that stands for it.
    pub(crate) entry: Option<usize>,
    /// Why that entry no longer covers it.
    pub(crate) outgrown: Option<String>,
    /// Set if the baseline waives it, to the reason given there.
    pub(crate) waived: Option<String>,
}

impl Finding {
    pub(crate) fn new(
        judge: &Judge,
        violation: Violation,
        summary: String,
        case: Case,
        actual: Reply,
    ) -> Self {
        let Verdict { expected, impact, .. } = judge.verdict(&case, &actual, violation);
        Self {
            impact,
            rule: violation.rule,
            level: violation.level,
            summary,
            format: judge.format,
            profile: judge.profile,
            expected,
            site: actual.site().cloned(),
            outcome: OnceLock::new(),
            case,
            actual,
            unsplit: None,
            alone: None,
            read_back: None,
            prelude: Prelude::default(),
            section: None,
            original: None,
            departure: None,
            bytes: Vec::new(),
            extent: None,
            vectors: Vec::new(),
            same_as: None,
            found_at: 0,
            shrink_calls: 0,
            entry: None,
            outgrown: None,
            waived: None,
        }
    }

    /// The rule that is broken.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Whether it is an error or a note.
    pub fn level(&self) -> Level {
        self.level
    }

    /// How much harm it does.
    pub fn impact(&self) -> Impact {
        self.impact
    }

    /// What the codec does, for people. The wording may change between releases.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The direction of the call.
    pub fn op(&self) -> Op {
        self.case.op
    }

    /// The witness: data for `encode`, text for `decode`.
    pub fn input(&self) -> &[u8] {
        &self.case.input
    }

    /// The only output that the codec may return for the witness. `None` if it has to reject it.
    pub fn expected(&self) -> Option<&[u8]> {
        self.expected.natural.as_deref().filter(|_| self.expected.validity != Validity::Invalid)
    }

    /// What the codec did with the witness.
    pub fn actual(&self) -> &Outcome {
        self.outcome.get_or_init(|| Outcome::from(&self.actual))
    }

    /// Whether the baseline waives it.
    pub fn is_waived(&self) -> bool {
        self.waived.is_some()
    }

    pub(crate) fn id(&self, codec: &str) -> String {
        content_id(&[
            codec.as_bytes(),
            format!("{} {}", self.format, self.rule).as_bytes(),
            self.case.request().as_bytes(),
        ])
    }

    /// Whether running the witness, after its prelude, shows the finding. A note about speed or wire format
    /// has no such witness, nor has an instability that could not be brought back.
    pub(crate) fn can_be_replayed(&self) -> bool {
        match self.rule {
            Rule::Slow(_) => false,
            Rule::Format | Rule::DecodeFormat => self.level == Level::Error,
            Rule::Unstable(_) => !self.prelude.is_empty() || !self.case.call.is_plain(),
            _ => true,
        }
    }

    /// The regression vector, if there is one that the codec fails.
    pub(crate) fn vector(&self, codec: &str, version: &str) -> Option<Vector> {
        // A vector has one right output, and with or without a byte order mark there are two.
        let has_two_outputs =
            self.level == Level::Note && matches!(self.rule, Rule::WrongOutput(_));
        if !self.can_be_replayed() || has_two_outputs {
            return None;
        }
        let Case { op, input, call } = &self.case;
        let mut vector = match op {
            Op::Encode => Vector::new(
                self.format,
                Validity::Valid,
                input.clone(),
                self.expected.natural.clone()?,
            ),
            Op::Decode => Vector::of_text(self.format, self.profile, input, &self.expected),
        };
        if !call.is_plain() {
            vector.call.clone_from(call);
            vector.only = Some(*op).filter(|_| vector.result == Validity::Valid);
        }
        vector.prelude.clone_from(&self.prelude);
        vector.rules = vec![self.rule.to_string()];
        vector.comment = format!("{codec} {}", self.summary);
        vector.found = vec![Sighting {
            codec: codec.into(),
            version: version.into(),
            outcome: self.actual.kind().to_string(),
            output: self
                .actual
                .output()
                .filter(|output| output.len() <= 3 * LONGEST_DATA)
                .map(hex::encode),
            original: Some(self.original.as_ref().unwrap_or(input))
                .filter(|input| input.len() <= 3 * LONGEST_DATA)
                .map(|input| hex::encode(input)),
            after: self.prelude.requests(),
            ..Sighting::default()
        }];
        Some(vector)
    }
}
