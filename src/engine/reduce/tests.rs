//! Collecting and grouping, on inputs that are chosen here and not by the plan.

use super::*;
use crate::engine::codec::InProcess;
use crate::engine::findings::Origin;
use crate::engine::judge::{Assessment, Judge};
use crate::spec::case::Case;
use crate::spec::reference::Encoding::Base16;
use crate::spec::reference::{Format, Profile};

const FORMAT: Format = Format::new(Base16);
const FIXED: Origin = Origin::fixed("fixed", 1);

type Bug = fn(&[u8]) -> Vec<u8>;

/// Encodes what `bug` makes of the data.
fn encode(bug: Bug, data: &[u8]) -> Reply {
    Reply::of(FORMAT.encode(&bug(data)))
}

fn collected(bug: Bug, inputs: impl IntoIterator<Item = (Origin, Vec<u8>)>) -> Failures {
    let judge = Judge::new(FORMAT, Profile::Rfc);
    let mut collector = Collector::new(judge.clone().into());
    for (origin, data) in inputs {
        let reply = encode(bug, &data);
        collector.add(origin, &Assessment::new(&judge, Case::encode(data), reply, None));
    }
    collector.note_whole(ExhaustiveSet { section: "bytes", length: 1, what: "bytes", total: 256 });
    collector.finish()
}

fn reduced(bug: Bug, failures: Failures) -> Vec<Finding> {
    let mut runner =
        InProcess::new(crate::codec(|data| FORMAT.encode(&bug(data)), |_| crate::Outcome::Skip));
    reduce(&mut Session::unprobed(&mut runner, FORMAT, Profile::Rfc), failures).0
}

fn witnesses(bug: Bug, inputs: &[&[u8]]) -> Vec<Vec<u8>> {
    let failures = collected(bug, inputs.iter().map(|data| (FIXED, data.to_vec())));
    reduced(bug, failures).into_iter().map(|finding| finding.case.input).collect()
}

fn without(data: &[u8], lost: &[u8]) -> Vec<u8> {
    data.iter().copied().filter(|byte| !lost.contains(byte)).collect()
}

#[test]
fn a_right_result_leaves_nothing_to_reduce() {
    assert!(collected(|data| data.to_vec(), [(FIXED, vec![1, 2])]).residue.is_empty());
}

#[test]
fn a_common_failure_is_sampled_and_does_not_crowd_out_a_rare_one() {
    let bug: Bug = |data| if data == [9, 9] { vec![0; 3] } else { Vec::new() };
    let failures = collected(bug, (0..=u16::MAX).map(|n| (FIXED, n.to_be_bytes().to_vec())));
    assert_eq!(failures.residue.len(), 3);
    assert!(failures.residue.iter().any(|sample| sample.witness.case.input == [9, 9]));
}

#[test]
fn a_sample_remembers_the_last_requests_before_it() {
    let failures = collected(|data| without(data, &[99]), (0..100).map(|n| (FIXED, vec![n])));
    let earlier: Vec<u8> = failures.residue[0].earlier.iter().map(|case| case.input[0]).collect();
    assert_eq!(earlier, (83..99).collect::<Vec<u8>>());
}

#[test]
fn failures_are_counted_in_a_set_that_ran_whole() {
    let (bug, origin): (Bug, _) = (
        |data| data.iter().map(|byte| byte & 0x7f).collect(),
        Origin { name: "bytes", counted: true, ..FIXED },
    );
    let findings = reduced(bug, collected(bug, (0..=255).map(|n| (origin, vec![n]))));
    assert_eq!(findings[0].extent.map(|extent| (extent.count, extent.total)), Some((128, 256)));
}

#[test]
fn one_trigger_in_many_inputs_is_one_group() {
    assert_eq!(witnesses(|data| without(data, &[7]), &[&[1, 7], &[7; 40], &[7, 2, 3, 7]]), [[7]]);
}

#[test]
fn a_short_trigger_and_a_length_threshold_are_two_groups() {
    let bug: Bug = |data| without(&data[..data.len().min(30)], &[7]);
    assert_eq!(witnesses(bug, &[&[1, 7], &[1; 50]]), [vec![7], vec![0; 31]]);
}

#[test]
fn a_bug_at_every_multiple_of_a_length_is_one_group() {
    let bug: Bug = |data| data[usize::from(!data.is_empty() && data.len() % 300 == 0)..].to_vec();
    assert_eq!(witnesses(bug, &[&[1; 300], &[1; 600], &[1; 2400]]), [vec![0; 300]]);
}

#[test]
fn a_seeded_failure_never_displaces_a_fixed_witness() {
    let bug: Bug = |data| if data == [5, 5, 5] || data == [5] { Vec::new() } else { data.to_vec() };
    let failures = collected(bug, [(FIXED, vec![5; 3]), (Origin::seeded("seeded"), vec![5])]);
    assert_eq!(reduced(bug, failures).len(), 1);
    let bug: Bug =
        |data| if data == [5, 6, 7] || data == [5, 9] { Vec::new() } else { data.to_vec() };
    let failures = collected(bug, [(FIXED, vec![5, 6, 7]), (Origin::seeded("seeded"), vec![5, 9])]);
    assert_eq!(reduced(bug, failures)[0].case.input, [5, 6, 7]);
}

#[test]
fn a_failure_that_a_fresh_codec_does_not_repeat_is_unstable() {
    let findings = reduced(|data| data.to_vec(), collected(|_| Vec::new(), [(FIXED, vec![1])]));
    assert_eq!(findings[0].rule, Rule::Unstable(Op::Encode));
}
