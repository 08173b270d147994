//! Tries calls of an unknown package: in an empty folder, and with limits on time and memory.
//!
//! All calls stand behind one ordinary adapter. Its `encode` takes the number of a call in two bytes, and
//! then the input. So a string that a call returns comes back as UTF-8, and can be told from bytes.

use std::time::{Duration, Instant};

use super::export::ExportedFunction;
use crate::drivers::description::{Code, Description, Setup, Terms, TextAs};
use crate::drivers::process::Started;
use crate::engine::codec::{Batch, Reply};
use crate::spec::case::{Call, Case};
use crate::spec::reference::{Encoding, Op};
use crate::support::{Result, error};

const CALL_TIMEOUT: Duration = Duration::from_secs(2);
/// For all inputs of one call.
const TIME_FOR_EACH: Duration = Duration::from_secs(4);
const LISTING_TIMEOUT: Duration = Duration::from_secs(60);
/// An adapter refuses a reply that is out of proportion to its request.
const LISTING_REQUEST: usize = 1 << 20;

/// One way to hand an input to a function.
pub(crate) struct Form {
    pub(crate) op: Op,
    pub(crate) argument: &'static str,
    /// Whether that is bytes or a string.
    pub(crate) kind: TextAs,
    /// The input is decimal digits, and the function gets their number.
    pub(crate) is_number: bool,
    /// `data` is the string whose UTF-8 the input is, as with `--data-as str`.
    pub(crate) is_for_strings: bool,
}

pub(crate) const fn form(op: Op, argument: &'static str, kind: TextAs) -> Form {
    Form { op, argument, kind, is_number: false, is_for_strings: false }
}

pub(crate) const fn number_form(argument: &'static str) -> Form {
    Form { is_number: true, ..form(Op::Encode, argument, TextAs::Bytes) }
}

pub(crate) const fn string_form(argument: &'static str) -> Form {
    Form { is_for_strings: true, ..form(Op::Encode, argument, TextAs::Str) }
}

/// What a dispatcher puts before its words for a result that is no text and no bytes: `number 7`, `object …`
/// for a plain collection, or `instance …` for one of a class. After the words come expressions for the parts of
/// that result, each behind a NUL and with `CALL` for the call.
pub(crate) const OTHER_RESULT: &[u8] = b"\0basediff ";

#[derive(Clone, Copy)]
pub(crate) struct Attempt<'a> {
    pub(crate) export: &'a ExportedFunction,
    pub(crate) form: &'static Form,
}

impl Attempt<'_> {
    pub(crate) fn expression(&self) -> String {
        self.export.call.replace("{}", self.form.argument)
    }

    /// Whether its `data` or `text` is a string.
    pub(crate) fn takes_str(&self) -> bool {
        self.form.is_for_strings || (self.form.op == Op::Decode && self.form.kind == TextAs::Str)
    }
}

/// Each statement that the attempts need, once.
pub(crate) fn imports<'a>(attempts: impl IntoIterator<Item = &'a Attempt<'a>>) -> Vec<String> {
    let mut imports: Vec<String> = attempts
        .into_iter()
        .map(|it| it.export.import.clone())
        .filter(|it| !it.is_empty())
        .collect();
    imports.sort();
    imports.dedup();
    imports
}

fn request(number: usize, input: &[u8]) -> Vec<u8> {
    [&(number as u16).to_be_bytes(), input].concat()
}

/// The adapter behind which `code` is tried. Its encoding plays no part.
pub(super) fn describe(setup: &Setup, code: Code) -> Description {
    let setup = Setup { no_sanitize: true, ..setup.clone() };
    Description::new(Terms::of(Encoding::Base64), setup, code)
}

pub(crate) struct Trial {
    started: Started,
    _folder: tempfile::TempDir,
}

impl Trial {
    pub(crate) fn start(setup: &Setup, code: Code) -> Result<Self> {
        Self::start_with(setup, code, CALL_TIMEOUT)
    }

    fn start_with(setup: &Setup, code: Code, timeout: Duration) -> Result<Self> {
        let folder = tempfile::tempdir()
            .map_err(|cause| error!("cannot make a temporary folder: {cause}"))?;
        let mut description = describe(setup, code);
        description.setup.scratch = Some(folder.path().into());
        Ok(Self { started: super::start(&description, timeout)?, _folder: folder })
    }

    /// Runs a script that lists a package, as an adapter. Returns its answer, and the package's version.
    pub(crate) fn ask(
        start: &Setup,
        script: &str,
        call: &str,
        request: serde_json::Value,
    ) -> Result<(Vec<u8>, String)> {
        let code = Code::encoding_with(vec![script.into()], call);
        let mut trial = Self::start_with(start, code, LISTING_TIMEOUT)?;
        let mut request = request.to_string().into_bytes();
        request.resize(request.len() + LISTING_REQUEST, b' ');
        match trial.started.runner.call(Op::Encode, &request, &Call::Plain) {
            Reply::Ok(answer) => Ok((answer, trial.started.version)),
            other => Err(error!("loading the package failed: {}", other.describe(Op::Encode))),
        }
    }

    /// What the call with this number gives for these inputs, up to one that costs it its process.
    pub(crate) fn all_results(
        &mut self,
        number: usize,
        inputs: &[Vec<u8>],
    ) -> Vec<Option<Vec<u8>>> {
        let cases = Vec::from_iter(inputs.iter().map(|input| Case::encode(request(number, input))));
        let mut batch = Batch::of(&cases);
        _ = self.started.runner.stream(&mut batch);
        batch.replies.iter().map(|reply| reply.output().map(<[u8]>::to_vec)).collect()
    }

    /// What the call with this number gives for each input. One that hangs or dawdles gets no more inputs.
    pub(crate) fn results(&mut self, number: usize) -> impl FnMut(&[u8]) -> Option<Vec<u8>> {
        let (began, mut has_hung) = (Instant::now(), false);
        move |input| {
            let request = request(number, input);
            let is_welcome = !has_hung && began.elapsed() < TIME_FOR_EACH;
            let reply =
                is_welcome.then(|| self.started.runner.call(Op::Encode, &request, &Call::Plain))?;
            has_hung = reply == Reply::Hang;
            reply.output().map(<[u8]>::to_vec)
        }
    }
}
