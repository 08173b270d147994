//! What a run says of scripted packages, whatever is selected.

use std::sync::Arc;

use super::*;
use crate::drivers::description::{Code, CodecName, Discovered, PackageAccount, Setup, Terms};
use crate::drivers::discover::{Found, Source};
use crate::drivers::flags::CodecFlags;
use crate::drivers::process::Started;
use crate::engine::codec::Reply;
use crate::engine::codec::scripted::{Scripted, strict};
use crate::engine::findings::Status;
use crate::output::report::json;
use crate::spec::reference::Encoding::{Base16, Base32, Base64};
use crate::spec::reference::{Encoding, Op, Profile};
use crate::support::{Result, error};

const ENCODINGS: [Encoding; 3] = [Base16, Base32, Base64];

/// The expression of a scripted codec says what it does.
fn launch(codec: &Description, _: Duration) -> Result<Started> {
    let format = codec.terms.format();
    let is_right = match codec.code.call(Op::Encode) {
        Some("does not start") => return Err(error!("it does not start")),
        script => script == Some("right"),
    };
    let script =
        move |case: &_, _: &_| if is_right { strict(format, case) } else { Reply::crash("no") };
    Ok(Started {
        runner: Box::new(Scripted::new(script).only(Op::Encode)),
        version: "1".into(),
        has_runtime_version: false,
    })
}

fn random_package(rng: &mut fastrand::Rng, name: &str) -> Found {
    let package = Arc::new(PackageAccount {
        stem: name.into(),
        name: name.into(),
        version: "1".into(),
        is_confined: true,
        calls: Vec::new(),
        caveats: Vec::new(),
    });
    let mut codecs = Vec::new();
    for encoding in rng.choose_multiple(ENCODINGS, 2) {
        let script = rng.choice(
            ["wrong", "does not start"].into_iter().chain(["right"; 10]).collect::<Vec<_>>(),
        );
        let code = Code::encoding_with(Vec::new(), script.unwrap());
        let mut codec = Description::new(Terms::of(encoding), Setup::default(), code)
            .named(CodecName::new(name, encoding.name()).to_string());
        let problems = if rng.u8(..12) == 0 {
            vec![format!("{} lacks a half", codec.name)]
        } else {
            Vec::new()
        };
        codec.discovered = Some(Discovered {
            build: None,
            functions: Default::default(),
            package: Arc::clone(&package),
            version: "1".into(),
            problems,
        });
        codecs.push(codec);
    }
    let problems = if rng.u8(..8) == 0 {
        vec![format!("a module of {name} does not load")]
    } else {
        Vec::new()
    };
    Found { package, codecs: Ok(codecs), problems, load_failure: None }
}

#[test]
fn a_run_passes_only_if_each_codec_passed_or_has_its_reason_and_no_problem_is_left() {
    let mut statuses = Vec::new();
    for seed in 0..300 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let flags = CodecFlags {
            encoding: if rng.u8(..3) == 0 { rng.choice(ENCODINGS).map(Into::into) } else { None },
            profile: if rng.u8(..4) == 0 { Some(Profile::Whatwg) } else { None },
            ..CodecFlags::default()
        };
        let selection = Selection { config: None, flags, skipped: Default::default() };
        let is_scan = rng.bool();
        let mut selected = Selected::default();
        let (mut problems, mut due) = (Vec::new(), Vec::new());
        let mut is_refused = false;
        for name in ["npm:a", "npm:b"] {
            let found = random_package(rng, name);
            let codecs = found.codecs.clone().unwrap();
            let named = if !is_scan && rng.u8(..3) == 0 { &codecs[0].name } else { name };
            problems.extend(found.problems.clone());
            problems.extend(codecs.iter().flat_map(|it| it.discovered.clone().unwrap().problems));
            let is_named = |it: &&Description| named == name || named == it.name;
            let has_encoding = |it: &&Description| {
                selection.flags.encoding.is_none_or(|own| own == it.terms.encoding)
            };
            due.push(Vec::from_iter(codecs.iter().filter(is_named).filter(has_encoding).cloned()));
            let add = if is_scan { Selection::add_found } else { Selection::add_named };
            is_refused |=
                add(&selection, &mut selected, &Source::parse(named).unwrap(), found).is_err();
        }
        if is_refused {
            continue;
        }
        let mut job = AuditJob {
            selection: &selection,
            starter: Starter { case_timeout: Duration::from_secs(2), launch },
            workers: Workers::default(),
            baseline: Baseline::default(),
            seed,
            budget: None,
            case_limit: Some(20),
            is_quick: false,
            finds_remedies: false,
        };
        let run = job.run(selected);
        let report = json::render(&run);
        assert!(problems.iter().all(|problem| report.contains(problem)), "{seed}: {report}");
        statuses.push(run.status());
        if run.status() != Status::Pass {
            continue;
        }
        assert!(problems.is_empty(), "{seed}: {report}");
        for codecs in due {
            let is_audited =
                |codec: &Description| run.codecs.iter().any(|it| it.codec == codec.name);
            assert!(codecs.is_empty() || codecs.iter().any(is_audited), "{seed}: {report}");
            for codec in codecs {
                let is_right = is_audited(&codec) && codec.code.call(Op::Encode) == Some("right");
                assert!(
                    is_right || run.left_out.iter().any(|it| it.contains(&codec.name)),
                    "{seed}: {report}"
                );
            }
        }
    }
    for status in Status::ALL {
        assert!(statuses.iter().filter(|it| *it == status).count() > 10, "{statuses:?}");
    }
}
