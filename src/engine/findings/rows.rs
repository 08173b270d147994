//! A finding as labelled rows, for every format that people read. No row holds a control character.

use super::reproduce;
use crate::engine::checks::size_function;
use crate::engine::codec::Reply;
use crate::engine::findings::{Finding, PADDING_MASKS, Report};
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, Reading, Validity};
use crate::support::show;

/// A longer result is shown only in part, so the place of its first wrong byte is given too.
const SHOWN_WHOLE: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    After,
    Input,
    Call,
    Rounds,
    Expected,
    Got,
    Impact,
    Site,
    Differs,
    Unsplit,
    Plainly,
    Alone,
    ReadBack,
    Likewise,
    Vectors,
    SameAs,
    Reason,
    Baseline,
    Reproduce,
}

impl Label {
    /// For a column of labels.
    pub(crate) fn name(self) -> &'static str {
        self.words().0
    }

    /// For a reader who has only this row.
    pub(crate) fn phrase(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::After => ("after", "earlier call"),
            Self::Input => ("input", "input"),
            Self::Call => ("call", "how it is called"),
            Self::Rounds => ("rounds", "times to repeat it"),
            Self::Expected => ("expected", "expected"),
            Self::Got => ("got", "got"),
            Self::Impact => ("impact", "impact"),
            Self::Site => ("site", "where"),
            Self::Differs => ("differs", "the result differs"),
            Self::Unsplit => ("unsplit", "in one piece it gives"),
            Self::Plainly => ("plainly", "an ordinary call gives"),
            Self::Alone => ("alone", "with no earlier call it gives"),
            Self::ReadBack => ("read back", "its decoder reads that as"),
            Self::Likewise => ("likewise", "likewise"),
            Self::Vectors => ("vectors", "test vectors"),
            Self::SameAs => ("same as", "the same as"),
            Self::Reason => ("reason", "accepted because"),
            Self::Baseline => ("baseline", "the baseline does not cover it"),
            Self::Reproduce => ("reproduce", "repeat"),
        }
    }
}

pub(crate) type Row = (Label, String);

pub(crate) fn expectation(format: Format, case: &Case, expected: &Reading) -> String {
    let output = || Reply::Ok(expected.natural.clone().unwrap_or_default()).describe(case.op);
    if let Some(length) = case.call.length() {
        return size_function::expectation(format, case.op, length);
    }
    match expected.validity {
        Validity::Valid => output(),
        Validity::Acceptable if expected.natural.is_none() || format.is_no_string(&case.input) => {
            "anything but a crash".into()
        }
        Validity::Acceptable => format!("rejection, or {}", output()),
        Validity::Invalid => "rejection".into(),
    }
}

impl Finding {
    /// What the codec should have given, with the clause that says so.
    pub(crate) fn describe_expected(&self) -> String {
        format!("{} ({})", expectation(self.format, &self.case, &self.expected), self.clause())
    }

    pub(crate) fn describe_actual(&self) -> String {
        // The summary has the words of the fault.
        if matches!(self.actual, Reply::Memory(_)) && self.vectors.is_empty() {
            return "a memory fault".into();
        }
        self.actual.describe_for(&self.case)
    }

    fn first_difference(&self) -> Option<String> {
        let (got, right) = (self.actual.output()?, self.expected.natural.as_ref()?);
        if right.len() <= SHOWN_WHOLE || got == right {
            return None;
        }
        let common = got.iter().zip(right).take_while(|(a, b)| a == b).count();
        Some(format!("from offset {}", show::count(common)))
    }

    fn describe_extent(&self) -> Option<String> {
        let extent = self.extent?;
        let (count, total) = (show::count(extent.count), show::count(extent.total));
        let what = match extent.what {
            PADDING_MASKS => "ways to mix one symbol with pads in a group",
            other => other,
        };
        let bytes = show::characters(&self.bytes);
        if (1..80).contains(&bytes.len()) {
            return Some(format!("{count} of {total} {what}: {bytes}"));
        }
        Some(format!("{count} of {total} {what}"))
    }
}

pub(crate) fn rows(report: &Report, finding: &Finding) -> Vec<Row> {
    let Finding { case, prelude, .. } = finding;
    let mut rows = Vec::new();
    let mut add = |label: Label, value: Option<String>| rows.extend(value.map(|it| (label, it)));
    for earlier in &prelude.after {
        add(Label::After, Some(format!("{} {}", earlier.op, earlier.describe())));
    }
    add(Label::Input, Some(case.describe()));
    add(Label::Call, case.call.describe());
    add(Label::Rounds, prelude.stated_rounds().map(|it| format!("up to {}", show::count(it))));
    add(Label::Expected, Some(finding.describe_expected()));
    add(Label::Got, Some(finding.describe_actual()));
    add(Label::Impact, Some(finding.impact.to_string()));
    if let Some(site) = &finding.site
        && site.function.is_some()
    {
        add(Label::Site, Some(show::line(&site.to_string())));
    }
    add(Label::Differs, finding.first_difference());
    let plain_call = if case.is_stream() { Label::Unsplit } else { Label::Plainly };
    add(plain_call, finding.unsplit.as_ref().map(|it| it.describe(case.op)));
    add(Label::Alone, finding.alone.as_ref().map(|it| it.describe(case.op)));
    add(Label::ReadBack, finding.read_back.as_ref().map(|it| it.describe(Op::Decode)));
    add(Label::Likewise, finding.describe_extent());
    if !finding.vectors.is_empty() {
        add(Label::Vectors, Some(show::line(&show::some_of(&finding.vectors))));
    }
    add(Label::SameAs, finding.same_as.clone());
    match &finding.waived {
        Some(reason) if reason.is_empty() => {}
        Some(reason) => add(Label::Reason, Some(show::line(reason))),
        None => add(Label::Baseline, finding.outgrown.clone()),
    }
    add(Label::Reproduce, reproduce::command(report, finding));
    rows
}
