//! The audit's judge and shrinker, one input at a time, for fuzz targets.
//!
//! AddressSanitizer poisons a whole stack frame on every call, so rare work is never inlined here.

#[cfg(any(test, fuzzing))]
pub(crate) mod parsers;
mod peer;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use arbitrary::Unstructured;
pub(crate) use peer::Peer;

use crate::engine::audit::Audit;
use crate::engine::codec::{Codec, InProcess};
use crate::engine::findings::{Report, text};
use crate::engine::plan::structured;
use crate::spec::case::Case;
use crate::spec::reference::{Format, Op, Reading};
use crate::support::{show, store};

/// How a target turns the fuzzer's bytes into cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The bytes are both data and text. Such corpus files outlive versions of `arbitrary`.
    Raw,
    /// The bytes choose a wire format, near-valid text, and the splits of a stream.
    Structured,
}

/// Checks a codec on one fuzzer input at a time.
///
/// ```no_run
/// # macro_rules! fuzz_target { (|$input:ident: &[u8]| $body:expr) => { let _ = |$input: &[u8]| $body; } }
/// # fn my_encode(data: &[u8]) -> String { unimplemented!() }
/// # fn my_decode(text: &[u8]) -> Option<Vec<u8>> { unimplemented!() }
/// use basediff::{Audit, Encoding, Fuzzer};
/// use std::sync::LazyLock;
///
/// static FUZZER: LazyLock<Fuzzer> =
///     LazyLock::new(|| Fuzzer::new(Audit::new(Encoding::Base45), basediff::codec(my_encode, my_decode)));
/// fuzz_target!(|input: &[u8]| FUZZER.check(input));
/// ```
pub struct Fuzzer {
    mode: Mode,
    /// The peers of each format, so that the reference works once for all of them.
    formats: Mutex<Vec<Vec<Peer>>>,
}

impl Fuzzer {
    /// Fuzzes `codec` under the audit's format, profile and baseline. Notes do not stop the fuzzer.
    ///
    /// # Panics
    ///
    /// If the codec skips everything, or the profile does not apply to the encoding.
    pub fn new(audit: Audit, codec: impl Codec + Send + 'static) -> Self {
        Self::of(Mode::Raw, vec![Peer::new(audit, Box::new(InProcess::new(codec)), None)])
    }

    pub(crate) fn of(mode: Mode, peers: Vec<Peer>) -> Self {
        let mut formats: Vec<Vec<Peer>> = Vec::new();
        for peer in peers {
            match formats.binary_search_by_key(&peer.judge.format, |known| known[0].judge.format) {
                Ok(at) => formats[at].push(peer),
                Err(at) => formats.insert(at, vec![peer]),
            }
        }
        Self { mode, formats: Mutex::new(formats) }
    }

    /// Encodes `input`, decodes the reference's text for it, and decodes `input` itself.
    ///
    /// # Panics
    ///
    /// On a divergence that the baseline does not predict. It is first shrunk, printed, and written as a
    /// vector file beside libFuzzer's artifacts.
    pub fn check(&self, input: &[u8]) {
        let reports = self.divergences(input);
        if !reports.is_empty() {
            reports.iter().for_each(announce);
            panic!("basediff found a divergence");
        }
    }

    /// One report for each peer that diverges on `input` in a new way.
    pub(crate) fn divergences(&self, input: &[u8]) -> Vec<Report> {
        let mut formats = self.formats.lock().unwrap_or_else(PoisonError::into_inner);
        let mut reports = Vec::new();
        match self.mode {
            Mode::Raw => {
                for peers in formats.iter_mut() {
                    compare(peers, input, input, &mut reports);
                    if let Some(text) = edited_under_checksum(peers[0].judge.format, input) {
                        compare(peers, &[], &text, &mut reports);
                    }
                }
            }
            // Running out of entropy only ends the input early.
            Mode::Structured => _ = structured_cases(&mut formats, input, &mut reports),
        }
        reports
    }
}

/// No fuzzer gets past a checksum. So there, the input also stands for valid text with a few edits.
fn edited_under_checksum(format: Format, input: &[u8]) -> Option<Vec<u8>> {
    format
        .encoding
        .has_checksum()
        .then(|| structured::text(&mut Unstructured::new(input), format, true).ok())?
}

/// Holds peers of one format to the reference.
fn compare(peers: &mut [Peer], data: &[u8], text: &[u8], reports: &mut Vec<Report>) {
    let format = peers[0].judge.format;
    let (data, text) =
        (format.covered_start(Op::Encode, data), format.covered_start(Op::Decode, text));
    let encoded = format.encode(data);
    let reading: Reading = peers[0].judge.expect(Op::Decode, text);
    for peer in peers {
        // One report for a peer is enough.
        let _ = peer.fails_valid(Op::Encode, data, &encoded, reports)
            || peer.fails_valid(Op::Decode, &encoded, data, reports)
            || peer.fails_text(text, &reading, reports);
    }
}

#[inline(never)]
fn structured_cases(
    formats: &mut [Vec<Peer>],
    input: &[u8],
    reports: &mut Vec<Report>,
) -> arbitrary::Result<()> {
    let entropy = &mut Unstructured::new(input);
    let peers = &mut formats[entropy.choose_index(formats.len())?];
    let text = structured::text(entropy, peers[0].judge.format, false)?;
    let data = structured::data(entropy)?;
    compare(peers, &data, &text, reports);
    let valid = peers[0].judge.format.encode(&data);
    for whole in [Case::decode(text), Case::decode(valid), Case::encode(data)] {
        let stream = structured::split(entropy, &whole)?;
        if !stream.is_stream() {
            continue;
        }
        for peer in peers.iter_mut() {
            reports.extend(peer.examine(stream.clone()));
        }
    }
    Ok(())
}

/// Prints a divergence, and writes it where libFuzzer puts its artifacts.
#[cold]
#[inline(never)]
fn announce(report: &Report) {
    eprintln!("\n{}", text::findings(report, &text::unpainted));
    // cargo-fuzz passes this flag too. Like libFuzzer, follow the last one.
    let flag = |word: OsString| word.to_str()?.strip_prefix("-artifact_prefix=").map(String::from);
    let Some(prefix) = std::env::args_os().rev().find_map(flag) else { return };
    for finding in report.findings() {
        let id = finding.id(&report.codec);
        let vectors = PathBuf::from(format!("{prefix}divergence-{id}.json"));
        match report.save(&vectors) {
            Ok(()) => eprintln!("  vector    {}", vectors.display()),
            Err(cause) => eprintln!("{cause}"),
        }
        // Without a name in the catalogue, the way to run the codec again is the fuzz target itself.
        let minimal = format!("{prefix}minimal-{id}");
        if report.address.is_none() && store::write(minimal.as_ref(), finding.input()).is_ok() {
            let target = std::env::current_exe()
                .ok()
                .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
            eprintln!(
                "  reproduce {}",
                show::command(&["cargo", "fuzz", "run", &target.unwrap_or_default(), &minimal])
            );
        }
    }
}
