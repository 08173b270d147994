//! Tells which findings of a package's codecs have one cause. Two findings of one codec never have.

use super::run::CodecReport;
use crate::engine::codec::Reply;
use crate::engine::findings::{Finding, Weight};

/// A finding of one codec.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<'a> {
    pub(crate) report: &'a CodecReport,
    pub(crate) finding: &'a Finding,
}

/// One cause in one package. Its first occurrence speaks for it.
pub(crate) struct SharedCause<'a> {
    pub(crate) occurrences: Vec<Occurrence<'a>>,
}

impl<'a> SharedCause<'a> {
    pub(crate) fn first(&self) -> Occurrence<'a> {
        self.occurrences[0]
    }

    pub(crate) fn weight(&self) -> Weight {
        self.first().finding.weight()
    }
}

/// The reports of each package. A codec that was not found in a package stands alone.
pub(crate) fn by_package(reports: &[CodecReport]) -> Vec<Vec<&CodecReport>> {
    let mut groups: Vec<Vec<&CodecReport>> = Vec::new();
    for report in reports {
        let is_its_package = |group: &&mut Vec<&CodecReport>| {
            report.package().is_some() && group[0].package() == report.package()
        };
        match groups.iter_mut().find(is_its_package) {
            Some(group) => group.push(report),
            None => groups.push(vec![report]),
        }
    }
    groups
}

/// The causes of the findings of one package, the worst first.
pub(crate) fn of<'a>(reports: &[&'a CodecReport]) -> Vec<SharedCause<'a>> {
    let mut all = Vec::new();
    for &report in reports {
        all.extend(report.findings.iter().map(|finding| Occurrence { report, finding }));
    }
    // A habit that a dialect explains has the better sentence.
    all.sort_by_key(|it| (it.finding.weight(), it.finding.impact, it.finding.departure.is_none()));

    let mut causes: Vec<SharedCause> = Vec::new();
    for new in all {
        let is_its_cause = |cause: &&mut SharedCause| {
            cause.occurrences.iter().all(|it| !std::ptr::eq(it.report, new.report))
                && cause.occurrences.iter().any(|&known| has_one_cause(known, new))
        };
        match causes.iter_mut().find(is_its_cause) {
            Some(cause) => cause.occurrences.push(new),
            None => causes.push(SharedCause { occurrences: vec![new] }),
        }
    }
    causes
}

impl Occurrence<'_> {
    /// The expression that was called. Where discovery has written code around a function, it is that function.
    pub(crate) fn code(&self) -> Option<String> {
        let description = self.report.description.as_ref()?;
        let expression = description.expression_for(&self.finding.case)?;
        let function =
            description.discovered.as_ref().and_then(|it| it.functions.get(&expression.op));
        match function {
            Some(function) if description.setup.file.is_some() => Some(format!("{function}()")),
            _ => Some(expression.code),
        }
    }

    /// What stands before the argument of that call.
    fn function(&self) -> Option<String> {
        let code = self.code()?;
        let ends = ["(data", "(text"].into_iter().filter_map(|argument| code.find(argument));
        Some(code[..ends.min().unwrap_or(code.len())].to_owned())
    }
}

fn has_one_cause(known: Occurrence, new: Occurrence) -> bool {
    let (a, b) = (known.finding, new.finding);
    if (a.weight(), a.impact, a.case.op, &a.outgrown)
        != (b.weight(), b.impact, b.case.op, &b.outgrown)
    {
        return false;
    }
    if a.site.as_ref().is_some_and(|site| site.line.is_some()) || b.site.is_some() {
        return a.site == b.site;
    }
    let has_one_function = known.function().is_some() && known.function() == new.function();
    let has_one_radix = a.format.encoding.radix() == b.format.encoding.radix();
    if a.is_bug() {
        let crashes_alike = matches!(a.actual, Reply::Crash(_)) && a.actual == b.actual;
        // Each of these alone is common to unrelated bugs.
        let signs = [has_one_function, has_one_radix, a.case == b.case];
        return a.rule == b.rule
            && (a.summary == b.summary || crashes_alike)
            && signs.into_iter().filter(|&sign| sign).count() >= 2;
    }
    if a.summary == b.summary {
        return true;
    }
    match b.departure {
        Some(_) => a.departure == b.departure && has_one_function,
        // Under a checksum, a habit shows only as one text with one of its bytes.
        None => {
            has_one_radix && a.rule == b.rule && a.bytes.iter().any(|byte| is_foreign_in(b, *byte))
        }
    }
}

fn is_foreign_in(finding: &Finding, byte: u8) -> bool {
    finding.case.input.contains(&byte) && !finding.format.is_symbol_or_pad(byte)
}
