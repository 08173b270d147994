//! A program on the first release's public API. It must compile and pass in every later one, unchanged.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use basediff::{
    Audit, Codec, DecodeError, Encoding, Error, Finding, Format, Fuzzer, Level, Op, Outcome,
    Profile, Report, Rule, Status,
};

const MAIL: Format = Format::new(Encoding::Base64).wrap(76).crlf().final_newline();
const TOKENS: Format = Format::new(Encoding::Base32).no_padding().lowercase();

/// Loses the last byte of a stream.
struct Streaming;

impl Codec for Streaming {
    fn encode(&mut self, data: &[u8]) -> Outcome {
        basediff::encode(Encoding::Base16, data).into()
    }

    fn decode(&mut self, text: &[u8]) -> Outcome {
        basediff::decode(Encoding::Base16, text).into()
    }

    fn encode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        self.encode(chunks.concat().split_last().map_or(&[], |(_, rest)| rest))
    }

    fn decode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        self.decode(&chunks.concat())
    }
}

#[test]
fn the_types_keep_their_traits_values_and_names() {
    fn is_key<
        T: Copy + Ord + std::hash::Hash + Send + Sync + std::fmt::Display + std::fmt::Debug,
    >(
        value: T,
    ) -> String {
        assert_eq!((BTreeSet::from([value]).len(), HashSet::from([value]).len()), (1, 1));
        value.to_string()
    }
    fn is_shared<T: Clone + std::fmt::Debug + Send + Sync>() {}
    is_shared::<(Audit, Report, Finding, Outcome, Error, DecodeError, Status)>();

    use Encoding::{Base16, Base32, Base32Hex, Base45, Base64, Base64Url};
    let encodings = [Base16, Base32, Base32Hex, Base64, Base64Url, Base45];
    assert_eq!(encodings.map(|encoding| encoding as u8), [0, 1, 2, 3, 4, 5]);
    assert_eq!(
        encodings.map(is_key),
        ["base16", "base32", "base32hex", "base64", "base64url", "base45"]
    );
    assert_eq!(is_key(MAIL), "base64 --wrap 76 --line-end crlf --final-newline");
    assert_eq!(
        [is_key(Profile::default()), is_key(Level::Note), is_key(Rule::Slow(Op::Encode))],
        ["rfc", "note", "encode.slow"]
    );
    assert_eq!(("base45".parse(), "decode.case".parse()), (Ok(Base45), Ok(Rule::Case)));
    assert_eq!(
        serde_json::to_string(&(Base45, Status::Incomplete)).unwrap(),
        r#"["base45","incomplete"]"#
    );
    assert_eq!(serde_json::from_str::<Profile>(r#""mime""#).unwrap(), Profile::Mime);
    let direction = |op: Op| match op {
        Op::Encode => 0,
        Op::Decode => 1,
    };
    assert_eq!(direction(Op::Decode), 1);
}

#[test]
fn the_reference_and_outcomes_work_as_released() {
    assert_eq!(basediff::encode(TOKENS, "f"), "my");
    let DecodeError { position, rule, .. } =
        basediff::decode(Encoding::Base45, "BB8V5").unwrap_err();
    assert_eq!((position, rule), (3, Rule::TailOverflow));
    let outcomes: [Outcome; 3] =
        [Box::<[u8]>::from([65]).into(), Some("A").into(), Ok::<_, ()>(vec![65]).into()];
    assert!(outcomes.iter().all(|outcome| *outcome == Outcome::Ok(vec![65])));
    assert_ne!(Outcome::Crash(String::new()), Outcome::Reject(String::new()));
    assert_ne!(Outcome::Hang, Outcome::Skip);
}

#[test]
fn an_audit_and_a_fuzzer_work_as_released() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let baseline = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/released-1/baseline.toml");
    let audit = Audit::new(Encoding::Base16)
        .name("mine", "1")
        .profile(Profile::Canonical)
        .seed(1)
        .budget(Duration::ZERO)
        .baseline(baseline)?;
    let report: Report = audit.run(Streaming);
    let [finding] = report.findings() else { panic!("{report}") };
    assert_eq!(
        (report.status(), finding.rule(), finding.level(), finding.op()),
        (Status::Fail, Rule::Chunking(Op::Encode), Level::Error, Op::Encode)
    );
    assert_eq!((finding.input(), finding.expected()), (&[0, 0][..], Some(&b"0000"[..])));
    assert_eq!(finding.actual(), &Outcome::Ok(b"00".to_vec()));
    assert!(!finding.is_waived() && !finding.summary().is_empty());
    report.save(folder.path().join("found.json"))?;

    let correct = || {
        basediff::codec(|data| basediff::encode(MAIL, data), |text| basediff::decode(MAIL, text))
    };
    Audit::new(MAIL).run(correct()).assert_pass();
    Fuzzer::new(Audit::new(MAIL), correct()).check(b"any input");
    #[cfg(feature = "peers")]
    {
        let (format, mut codec) = basediff::builtin("rust/base45")?;
        assert_eq!((format, codec.encode(&[0, 16])), (Encoding::Base45.into(), "G00".into()));
        Fuzzer::target("base45_diff")?.check(b"V5");
    }
    Ok(())
}
