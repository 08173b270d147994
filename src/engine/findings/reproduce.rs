//! The command that shows a finding again.

use crate::engine::findings::{Address, Finding, Report};
use crate::engine::judge::Judge;
use crate::spec::reference::{Format, Op, Profile};
use crate::support::{hex, show};

/// The longest input, in characters, that is spelt out where running the job again would do as well.
const SPELT_OUT: usize = 800;
/// The longest that is spelt out at all. Linux takes no longer argument.
const LONGEST: usize = 130_000;

pub(crate) fn command(report: &Report, finding: &Finding) -> Option<String> {
    command_at(report.address.as_ref()?, report.format, finding)
}

/// `asked` is the format that the job was given.
pub(crate) fn command_at(address: &Address, asked: Format, finding: &Finding) -> Option<String> {
    let call = call_words(finding);
    let reference =
        Judge::new(finding.format, finding.profile).expect(finding.case.op, &finding.case.input);
    let one_call_shows_it = finding.can_be_replayed() && reference == finding.expected;
    // What chance has found, the job may not find again.
    let longest =
        if (finding.section.is_none() && finding.vectors.is_empty()) || address.job.is_empty() {
            LONGEST
        } else {
            SPELT_OUT
        };
    let (job, format) =
        if one_call_shows_it && call.iter().map(String::len).sum::<usize>() <= longest {
            ([vec!["try".into()], call].concat(), finding.format)
        } else {
            (Some(address.job.clone()).filter(|job| !job.is_empty())?, asked)
        };
    let words = [
        &["basediff".into(), job[0].clone()],
        &terms(format, finding.profile)[..],
        &job[1..],
        &address.codec,
    ]
    .concat();
    Some(show::command(&words))
}

fn terms(format: Format, profile: Profile) -> Vec<String> {
    let mut words = vec!["-e".into(), format.encoding.to_string()];
    words.extend(format.wire().words());
    if profile != Profile::Rfc {
        words.extend(["--profile".into(), profile.to_string()]);
    }
    words
}

/// The arguments of `try` that make the finding's call.
fn call_words(finding: &Finding) -> Vec<String> {
    let (case, mut words) = (&finding.case, Vec::new());
    let mut add = |flag: &str, value: String| words.extend([flag.into(), value]);
    if case.op == Op::Encode {
        add("--op", "encode".into());
    }
    if case.is_stream() {
        add(
            "--splits",
            case.call.splits().iter().map(usize::to_string).collect::<Vec<_>>().join(","),
        );
    }
    case.call.word().into_iter().for_each(|word| add("--call", word));
    finding.prelude.requests().into_iter().for_each(|request| add("--after", request));
    finding
        .prelude
        .stated_rounds()
        .into_iter()
        .for_each(|rounds| add("--rounds", rounds.to_string()));
    let in_hex = hex::encode_runs(&case.input);
    let is_plain =
        case.op == Op::Decode && show::is_printable(&case.input) && !case.input.starts_with(b"-");
    match is_plain && case.input.len() <= in_hex.len() {
        true => words.push(String::from_utf8_lossy(&case.input).into_owned()),
        false => add("--hex", in_hex),
    }
    words
}
