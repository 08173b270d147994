//! Each format, for a codec whose name, version and messages are hostile.

use serde_json::Value;

use super::{html, json, junit, markdown, sarif, verbose};
use crate::engine::audit::tests::{run, sampled};
use crate::engine::codec::Reply;
use crate::engine::codec::scripted::Scripted;
use crate::engine::findings::Status;
use crate::engine::judge::Impact;
use crate::jobs::run::Run;
use crate::spec::reference::Encoding::Base16;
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
