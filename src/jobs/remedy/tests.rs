//! Remedies among scripted siblings, each of which has some wire format and may have a fault.

use std::time::Duration;

use super::RemedySearch;
use crate::drivers::description::{Code, Description, Role, Setup, Terms};
use crate::drivers::process::Started;
use crate::engine::audit::Audit;
use crate::engine::codec::Reply;
use crate::engine::codec::scripted::Scripted;
use crate::engine::plan::varied;
use crate::jobs::starter::{Starter, subject_of};
use crate::spec::reference::{Encoding, Format, Op};
use crate::support::Result;

fn formats() -> [Format; 3] {
    let url = Format::new(Encoding::Base64Url);
    [url, url.no_padding(), Format::new(Encoding::Base64)]
}

/// The call `2 strict` is right in the format with that number, whatever it is said to have.
fn reply(call: &str, op: Op, input: &[u8]) -> Reply {
    let (number, manner) = call.split_once(' ').unwrap();
    let format = formats()[number.parse::<usize>().unwrap()];
    let mut text = input.to_vec();
    match manner {
        _ if op == Op::Encode => return Reply::Ok(format.encode(input)),
        "lenient" => text.retain(|&byte| byte != b' '),
        "short" if text.len() > 60 => return Reply::Reject(String::new()),
        _ => {}
    }
    format.decode(&text).map_or(Reply::Reject(String::new()), Reply::Ok)
}

fn launch(codec: &Description, _: Duration) -> Result<Started> {
    let call = codec.code.call(Op::Decode).unwrap().to_owned();
    let runner = Box::new(Scripted::new(move |case, _| reply(&call, case.op, &case.input)));
    Ok(Started { runner, version: "1".into(), has_runtime_version: false })
}

fn codec(said: Format, call: String) -> Description {
    let mut code = Code::default();
    for &op in Op::ALL {
        code.calls.insert((op, Role::Plain), call.clone());
    }
    Description::new(Terms::of(said), Setup::default(), code).named(call)
}

#[test]
fn a_remedy_reads_every_valid_text_of_the_audited_format_and_writes_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    let starter = Starter { launch, ..Starter::new(Duration::from_secs(2)) };
    let mut offered = 0;
    for _ in 0..24 {
        let number = rng.usize(..3);
        let format = formats()[number];
        let failing = codec(format, format!("{number} lenient"));
        let siblings = Vec::from_iter((0..6).map(|_| {
            let said = if rng.bool() { format } else { formats()[rng.usize(..3)] };
            let manner = rng.choice(["strict", "lenient", "short"]).unwrap();
            codec(said, format!("{} {manner}", rng.usize(..3)))
        }));
        let audit =
            Audit { subject: subject_of(&failing), case_limit: Some(300), ..Audit::new(format) };
        let report = audit.run_on(&mut *starter.start(&failing).unwrap().runner, &|_, _| {});
        let search = RemedySearch {
            starter,
            case_limit: Some(300),
            is_quick: false,
            verdicts: Default::default(),
        };
        let Some(remedy) = search.remedy(&failing, &report, &siblings) else { continue };

        offered += 1;
        let call = remedy.claim.split(" has no errors").next().unwrap();
        for data in (0..100).map(varied) {
            let text = format.encode(&data);
            assert_eq!(
                reply(call, Op::Encode, &data),
                Reply::Ok(text.clone()),
                "{call} for {format}"
            );
            assert_eq!(reply(call, Op::Decode, &text), Reply::Ok(data), "{call} for {format}");
        }
    }
    assert!(offered >= 4, "{offered}");
}
