//! Each format, for a codec whose name, version and messages are hostile.

use std::sync::Arc;

use serde_json::Value;

use super::layout::Layout;
use super::{brief, html, json, junit, markdown, sarif, verbose};
use crate::drivers::description::{
    Code, Description, Discovered, PackageAccount, Role, Setup, Terms,
};
use crate::engine::audit::tests::{run, sampled};
use crate::engine::codec::Reply;
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::findings::Status;
use crate::engine::judge::Impact;
use crate::jobs::causes;
use crate::jobs::run::{CodecReport, Run};
use crate::spec::reference::Encoding::{Base16, Base64};
use crate::spec::reference::Op;

const HOSTILE: &str = "<script>x</script>]]>```\x1b[2J\u{202e}\u{ffff}\r#[a](b)";

fn hostile() -> Run {
    let codec = Scripted::new(|_, _| Reply::crash(HOSTILE)).only(Op::Encode);
    Run::of([run(&sampled(Base16).name(HOSTILE, HOSTILE), codec).into()])
}

#[test]
fn no_format_holds_a_control_character() {
    let reports = &hostile();
    let all = [
        verbose::render(reports, false),
        brief::render(reports, Layout::new(120, false)),
        json::render(reports),
        sarif::render(reports),
        markdown::render(reports),
        junit::render(reports).unwrap(),
        html::render(reports).unwrap(),
    ];
    assert!(all[0].contains(r"\u{1b}[2J"));
    for report in all {
        assert!(!report.contains(['\x1b', '\u{202e}', '\u{ffff}', '\r']), "{report}");
    }
}

#[test]
fn json_keeps_a_message_exactly() {
    let report: Value = serde_json::from_str(&json::render(&hostile())).unwrap();
    assert_eq!(report["audits"][0]["findings"][0]["actual"]["message"], HOSTILE);
}

#[test]
fn the_page_is_self_contained_and_escaped() {
    let page = html::render(&hostile()).unwrap();
    assert!(
        page.contains("&lt;script&gt;")
            && !["<script", "src=", "href="].iter().any(|it| page.contains(it))
    );
    assert!(
        page.contains("popovertarget=\"cell-1-1\"")
            && page.contains("<section popover id=\"cell-1-1\">")
    );
}

#[test]
fn markdown_keeps_hostile_text_in_code() {
    let report = markdown::render(&hostile());
    // Nothing in it has four backticks, so every second piece is outside code.
    let mut outside = report.split("````").step_by(2);
    assert!(report.contains("<script>") && outside.all(|it| !it.contains("<script>")), "{report}");
}

#[test]
fn fail_on_lets_milder_errors_pass_and_says_so() {
    let mut report = hostile().codecs.remove(0).report;
    report.fail_on = Impact::Corrupts;
    assert!(report.to_string().contains("no error reaches --fail-on corrupts"), "{report}");
    assert_eq!(report.status(), Status::Pass);
    report.fail_on = Impact::Crash;
    assert_eq!(report.status(), Status::Fail);
}

type Preparation = fn(&[u8]) -> Vec<u8>;

/// Reports of scripted base64 decoders, as those of one package.
fn package(decoders: &[Preparation]) -> Run {
    let account = Arc::new(PackageAccount {
        stem: "npm:x".into(),
        name: "npm:x".into(),
        version: "1".into(),
        is_confined: true,
        calls: Vec::new(),
        caveats: Vec::new(),
    });
    Run::of(decoders.iter().enumerate().map(|(at, &prepare)| {
        let codec =
            Scripted::new(move |case, _| strict(Base64, &case.with_input(prepare(&case.input))));
        let report =
            run(&sampled(Base64).name(&format!("npm:x#v{at}"), "1"), codec.only(Op::Decode));
        let mut code = Code::default();
        code.calls.insert((Op::Decode, Role::Plain), format!("lib.f{at}(text)"));
        let discovered = Discovered {
            build: None,
            functions: Default::default(),
            package: account.clone(),
            version: "1".into(),
            problems: Vec::new(),
        };
        let description = Description::new(Terms::of(Base64), Setup::default(), code);
        CodecReport {
            description: Some(Description { discovered: Some(discovered), ..description }),
            report,
        }
    }))
}

fn skips_spaces(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|&byte| byte != b' ').collect()
}

fn loses_a_group(text: &[u8]) -> Vec<u8> {
    text.strip_prefix(b"AAAA").filter(|_| text.len() == 4).unwrap_or(text).to_vec()
}

#[test]
fn bugs_come_first_and_a_shared_cause_is_told_once_in_every_format() {
    let run = package(&[skips_spaces, skips_spaces, loses_a_group, skips_spaces]);
    let text = brief::render(&run, Layout::new(60, false));
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(flat.starts_with("npm:x 1 fails RFC 4648: 1 bug, 1 leniency in 4 codecs"), "{text}");
    assert!(text.find("corrupts  lib.f2(text)").unwrap() < text.find("skips").unwrap(), "{text}");
    assert!(
        flat.contains("lib.f0(text) accepts invalid text, as do lib.f1(text) and 1 more"),
        "{text}"
    );
    assert!(!text.contains('…') && text.lines().all(|line| line.chars().count() <= 60), "{text}");
    for report in [text, markdown::render(&run)] {
        assert_eq!(report.matches("skips").count(), 1, "{report}");
    }
    let sarif: Value = serde_json::from_str(&sarif::render(&run)).unwrap();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 2);
    assert_ne!(results[0]["partialFingerprints"], results[1]["partialFingerprints"]);
}

#[test]
fn a_habit_does_not_speak_for_a_text_of_another_radix() {
    let mut run = package(&[skips_spaces, skips_spaces]);
    let unexplained = &mut run.codecs[1].findings[0];
    (unexplained.departure, unexplained.summary) = (None, "accepts some text".into());
    let causes = |run: &Run| causes::of(&Vec::from_iter(&run.codecs)).len();
    assert_eq!(causes(&run), 1);
    run.codecs[1].findings[0].format = Base16.into();
    assert_eq!(causes(&run), 2);
}

#[test]
fn sarif_leaves_out_what_is_waived() {
    let mut run = package(&[skips_spaces]);
    run.codecs[0].findings[0].waived = Some(String::new());
    let sarif: Value = serde_json::from_str(&sarif::render(&run)).unwrap();
    assert_eq!(sarif["runs"][0]["results"], serde_json::json!([]));
}

#[test]
fn a_failure_that_codecs_share_is_told_once() {
    let mut run = package(&[skips_spaces, skips_spaces]);
    run.codecs.iter_mut().for_each(|report| report.problems.push("no toolchain".into()));
    let text = brief::render(&run, Layout::new(120, false));
    assert!(
        text.contains("npm:x#v0, npm:x#v1: no toolchain") && text.matches("toolchain").count() == 1,
        "{text}"
    );
}
