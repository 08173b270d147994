//! Recognises a codec that merely uses another wire format.

use std::cmp::Reverse;

use super::advice::advice;
use super::affixes;
use super::alphabet::{self, Written};
use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
use crate::engine::findings::{Finding, Subject};
use crate::engine::judge::{Impact, Judge, Violation};
use crate::engine::plan::varied;
use crate::spec::case::Case;
use crate::spec::reference::{Format, FullLine, Op, Rule};

/// The place of the longest of the samples.
const LONG_SAMPLE: usize = 7;

/// Data with every kind of final group, with every symbol, and for several lines of any common width.
fn samples(format: Format) -> Vec<Vec<u8>> {
    [vec![0], vec![0xfb, 0xff], vec![0xff]]
        .into_iter()
        .chain([3, 4, 5, 57, 700].map(varied))
        .map(|data| format.fitted(data))
        .filter(|data| !format.may_refuse(data))
        .collect()
}

/// Every format of the encoding and its siblings that has these line options.
pub(crate) fn variants(lines: Format) -> impl Iterator<Item = Format> {
    let plain = move |encoding| Format {
        wrap: lines.wrap,
        crlf: lines.crlf,
        final_newline: lines.final_newline,
        final_newline_if: lines.final_newline_if,
        prefix: lines.prefix,
        suffix: lines.suffix,
        hrp: lines.hrp,
        is_for_strings: lines.is_for_strings,
        ..Format::of(encoding)
    };
    let own_first = [lines.encoding].into_iter().chain(lines.encoding.siblings());
    own_first.map(plain).flat_map(|format| {
        let ends = [format, format.no_padding().fill_left()];
        [ends, ends.map(Format::lowercase)].concat()
    })
}

/// The width of the lines of `text`, which is long. 0 is one line.
fn width_of(text: &[u8]) -> usize {
    let first_end = text.iter().position(|byte| b"\r\n".contains(byte));
    first_end.filter(|&end| end + 2 < text.len()).unwrap_or(0)
}

/// The line options that `text` may have. It does not show when a last line is ended.
pub(crate) fn lines_of(format: Format, text: &[u8]) -> Vec<Format> {
    let open = Format { wrap: width_of(text), crlf: text.contains(&b'\r'), ..format.on_one_line() };
    let if_full = FullLine::ALL.iter().map(|&line| Format { final_newline_if: Some(line), ..open });
    [open, open.final_newline()].into_iter().chain(if_full.filter(|_| open.wrap > 0)).collect()
}

/// Data whose text ends with a full line, without and with a pad.
fn full_lines(format: Format, width: usize) -> Vec<Vec<u8>> {
    let (bytes, symbols) = (format.encoding.group_bytes(), format.encoding.group_symbols());
    let length = (1..=symbols).map(|lines| lines * width).find(|length| length % symbols == 0);
    let length = length.filter(|&length| length > 0).map(|length| length / symbols * bytes);
    length
        .into_iter()
        .flat_map(|length| [varied(length), varied(length - 1)])
        .map(|data| format.fitted(data))
        .collect()
}

/// Runs the samples in one format.
fn run(
    connection: &mut Connection,
    op: Op,
    format: Format,
    samples: &[Vec<u8>],
) -> Vec<(Case, Reply)> {
    let case = |data: &Vec<u8>| Case::valid(format, op, data.clone());
    let mut results = Vec::new();
    connection.sweep(samples.iter().map(case), &mut |case, reply| results.push((case, reply)));
    results
}

/// How many of the results are those of `format`.
fn matches(op: Op, format: Format, samples: &[Vec<u8>], results: &[(Case, Reply)]) -> usize {
    let right = |data: &Vec<u8>| if op == Op::Encode { format.encode(data) } else { data.clone() };
    results
        .iter()
        .zip(samples)
        .filter(|((_, reply), data)| reply.output() == Some(&right(data)))
        .count()
}

/// For a codec that fits no known format exactly: the one with other symbols, or filled on the left, that most
/// samples fit. The codec may have a bug as well.
fn nearest(
    connection: &mut Connection,
    judge: &Judge,
    lines: &[Format],
    samples: &[Vec<u8>],
    results: &[(Case, Reply)],
) -> Option<Format> {
    let (declared, op) = (judge.format, results[0].0.op);
    let mut call =
        |input: &[u8]| Some(connection.timed(Case::new(op, input))?.1.output()?.to_vec());
    let encoding = match op {
        Op::Encode => Written::by(&mut call, declared).encoding(declared.encoding),
        Op::Decode => alphabet::read_by(&mut call, declared),
    }?;
    let symbols = Format::of(encoding).symbols();
    let siblings = encoding.siblings().flat_map(|sibling| sibling.with_symbols(symbols));
    let own = Vec::from_iter([encoding].into_iter().chain(siblings));
    let is_new =
        |format: &Format| symbols != declared.symbols() || format.fill_left != declared.fill_left;
    let mut formats: Vec<Format> = Vec::new();
    for (&line, &encoding) in
        lines.iter().flat_map(|line| own.iter().map(move |encoding| (line, encoding)))
    {
        for format in variants(Format { encoding, ..line }) {
            let is_wanted = format.symbols() == symbols
                && is_new(&format)
                && judge.profile.applies_to(format.encoding);
            formats.extend((is_wanted && !formats.contains(&format)).then_some(format));
        }
    }
    // Of formats that fit as well, one with a name comes first.
    formats.sort_by_key(|format| format.encoding.own_symbols().is_some());
    let mut count = |op: Op, format: Format| match op {
        Op::Encode => matches(op, format, samples, results),
        Op::Decode => matches(op, format, samples, &run(connection, op, format, samples)),
    };
    let (Reverse(best), used) = formats
        .into_iter()
        .map(|format| (Reverse(count(op, format)), format))
        .min_by_key(|(count, _)| *count)?;
    let is_better = best > matches(op, declared, samples, results) && 2 * best >= samples.len();
    // An encoder whose own decoder reads the declared format has a bug, and no other alphabet.
    (is_better && count(Op::Decode, used) >= count(Op::Decode, declared)).then_some(used)
}

/// For an encoder: the format with other affixes that all samples fit.
fn with_other_affixes(
    connection: &mut Connection,
    judge: &Judge,
    samples: &[Vec<u8>],
    results: &[(Case, Reply)],
) -> Option<Format> {
    let (case, reply) = results.iter().rfind(|(_, reply)| reply.output().is_some())?;
    let (text, declared) = (reply.output()?, judge.format);
    let lines = [declared].into_iter().chain(lines_of(declared, text));
    let formats = lines.flat_map(variants).filter(|it| judge.profile.applies_to(it.encoding));
    let used = formats
        .filter_map(|format| affixes::as_seen_in(format, &case.input, text))
        .find(|&format| matches(Op::Encode, format, samples, results) == samples.len())?;
    let mut read = |format| {
        matches(Op::Decode, format, samples, &run(connection, Op::Decode, format, samples))
    };
    // An encoder whose own decoder does not read that format has a bug.
    (read(used) >= read(declared)).then_some(used)
}

/// Runs the samples, and adds them to `log`. If the codec consistently uses another format, returns
/// that format, and the one finding that says so.
pub(super) fn detect(
    connection: &mut Connection,
    subject: &Subject,
    log: &mut Vec<(Case, Reply)>,
) -> Option<(Format, Finding)> {
    let judge = &Judge::new(subject.format, subject.profile);
    let (declared, mut samples) = (judge.format, samples(judge.format));
    let op = if connection.abilities.encode { Op::Encode } else { Op::Decode };
    let mut results = run(connection, op, declared, &samples);
    let long_text = results.last()?.1.output().filter(|_| op == Op::Encode).map(<[u8]>::to_vec);
    let more = full_lines(declared, long_text.as_deref().map_or(0, width_of));
    results.extend(run(connection, op, declared, &more));
    samples.extend(more);
    let fits = |format: Format, results: &[(Case, Reply)]| {
        matches(op, format, &samples, results) == samples.len()
    };
    let is_allowed = |format: &Format| judge.profile.applies_to(format.encoding);
    let is_wrong = |(case, reply): &&(Case, Reply)| judge.assess(case, reply, None).is_some();
    let (case, reply) = results.iter().find(is_wrong)?.clone();
    let used = match op {
        Op::Encode => long_text
            .as_ref()
            .and_then(|text| {
                lines_of(declared, text)
                    .into_iter()
                    .flat_map(variants)
                    .filter(is_allowed)
                    .find(|&format| fits(format, &results))
            })
            .or_else(|| with_other_affixes(connection, judge, &samples, &results)),
        Op::Decode if matches!(reply, Reply::Reject(_)) && judge.profile.own_clause().is_none() => {
            variants(declared)
                .chain(declared.with_end_marker())
                .find(|&format| fits(format, &run(connection, op, format, &samples)))
        }
        Op::Decode => None,
    };
    // The long sample has every symbol. The short ones have every kind of last group.
    let may_differ = results.get(LONG_SAMPLE).is_some_and(|result| is_wrong(&result))
        || declared.encoding.may_fill_left();
    let used = used.or_else(|| {
        let lines = long_text.map_or(vec![declared], |text| lines_of(declared, &text));
        may_differ.then(|| nearest(connection, judge, &lines, &samples, &results))?
    });
    let Some(used) = used.filter(|&used| used != declared) else {
        log.extend(results);
        return None;
    };

    Some((used, finding(judge, subject, used, case, reply)))
}

/// Says that the codec uses another format than the judge's, as `reply` shows.
fn finding(judge: &Judge, subject: &Subject, used: Format, case: Case, reply: Reply) -> Finding {
    let (declared, op) = (judge.format, case.op);
    // An option that the user has asked for is a requirement. Another alphabet or prefix is no matter of layout: its
    // text is misread, or refused, everywhere else.
    let is_demanded = subject.is_exact || subject.stated.apply(used) != used;
    let has_end_marker =
        declared.with_end_marker().is_some_and(|it| it.encode(&[]) == used.encode(&[]));
    let is_open = !is_demanded
        && used.encoding == declared.encoding
        && (used.encode(&[]) == declared.encode(&[]) || has_end_marker);
    // A decoder has to read the declared format, unless the encoding's own text leaves the choice open.
    let is_unnamed =
        is_open && (op == Op::Encode || used == declared.fill_left() || has_end_marker);
    let violation = match (op, reply.output()) {
        (Op::Encode, _) if is_unnamed => judge.breach(Rule::Format),
        (Op::Decode, _) if is_unnamed => judge.breach(Rule::DecodeFormat),
        (Op::Encode, _) => Violation::error(Rule::Format),
        (Op::Decode, Some(_)) => Violation::error(Rule::WrongOutput(op)),
        (Op::Decode, None) => Violation::error(Rule::RejectsValid(op)),
    };
    let verb = match (op, reply.output()) {
        (Op::Encode, _) => "writes",
        (_, None) => "reads only",
        _ => "reads",
    };
    let summary =
        format!("{verb} another wire format, and was audited as that: {}", advice(declared, used));
    let impact = if is_unnamed { Impact::Other } else { Impact::Corrupts };
    Finding { found_at: 1, impact, ..Finding::new(judge, violation, summary, case, reply) }
}
