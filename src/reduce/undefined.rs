//! Undefined behaviour that the sanitizer reports beside a result. Each place is one note.

use std::collections::BTreeMap;

use super::shrink_bytes::shrink;
use crate::codec::{Case, Site};
use crate::findings::Finding;
use crate::judge::Judge;
use crate::reference::{Op, Rule};
use crate::session::Session;
use crate::support::show;

const MOST_FINDINGS: usize = 4;
/// A place is reported once by each process, so every try costs a restart.
const TRIES: usize = 25;

pub(super) fn findings(session: &mut Session, judge: &Judge) -> Vec<Finding> {
    let place = |message: &str| Site::split_off(message).1.map(|site| site.to_string());
    let mut first: BTreeMap<Option<String>, (Case, String)> = BTreeMap::new();
    for (case, message) in std::mem::take(&mut session.undefined) {
        first.entry(place(&message)).or_insert((case, message));
    }
    let finding = |(site, (case, mut message)): (Option<String>, (Case, String))| {
        let mut tries = 0..TRIES;
        let mut shows_it = |input: &[u8]| {
            let reports = tries
                .next()
                .map(|_| session.undefined_in(&case.with_input(input)))
                .unwrap_or_default();
            reports
                .into_iter()
                .find(|report| place(report) == site)
                .map(|report| message = report)
                .is_some()
        };
        let (format, bytes) = (judge.format, (0..=255).collect::<Vec<u8>>());
        let input = match case.op {
            Op::Encode => {
                shrink(case.input.clone(), format.encoding.group_bytes(), &bytes, &mut shows_it)
            }
            Op::Decode => shrink(
                case.input.clone(),
                format.encoding.group_symbols(),
                format.symbols(),
                &mut shows_it,
            ),
        };
        let (words, site) = Site::split_off(&message);
        let (case, summary) =
            (case.with_input(input), format!("has undefined behaviour: {}", show::line(words)));
        let outcome = session.call(&case);
        Finding {
            site,
            ..Finding::new(judge, judge.breach(Rule::Undefined(case.op)), summary, case, outcome)
        }
    };
    first.into_iter().take(MOST_FINDINGS).map(finding).collect()
}
