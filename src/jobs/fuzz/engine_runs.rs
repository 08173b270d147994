//! Keeps libFuzzer running, in a temporary folder of inputs and artifacts.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tempfile::TempDir;

use super::corpus::{self, LONGEST_INPUT};
use super::dictionary::Dictionary;
use super::suspect_filter::SuspectFilter;
use super::{Campaign, Shared};
use crate::drivers::process::engine::{Engine, EngineEvent};
use crate::drivers::process::sandbox::WrittenFolder;
use crate::engine::judge::Assessor;
use crate::engine::plan::vector_cases;
use crate::spec::reference::Format;
use crate::support::{Result, error, store};

/// Each confirmed hang costs several time-outs, and the session takes only a few.
const HANGS_REPLAYED: usize = 2;
/// Deaths in a row, with no execution and no input to blame, after which the engine is taken to be broken.
const FALSE_STARTS: usize = 2;

pub(super) struct EngineRuns<'a> {
    engine: Engine,
    folder: TempDir,
    /// The same folder, for use once the engine has run.
    written: WrittenFolder,
    /// The user's corpus. It is only read, and added to at the end.
    corpus: Option<&'a Path>,
    case_timeout: Duration,
    longest_input: usize,
    hangs: AtomicUsize,
}

fn flag(name: &str, path: &Path) -> OsString {
    let mut flag = OsString::from(format!("-{name}="));
    flag.push(path);
    flag
}

impl<'a> EngineRuns<'a> {
    pub(super) fn new(
        mut engine: Engine,
        campaign: &Campaign<'a>,
        dictionary: &Dictionary,
        format: Format,
        known: &[Vec<u8>],
    ) -> Result<Self> {
        let folder = tempfile::tempdir()
            .map_err(|cause| error!("cannot make a temporary folder: {cause}"))?;
        engine.launch.program.allow_writing(folder.path());
        let (corpus, case_timeout) = (campaign.corpus, campaign.case_timeout);
        let longest_input = format.encoding.longest_data().unwrap_or(LONGEST_INPUT);
        let runs = Self {
            engine,
            written: WrittenFolder::open(folder.path())?,
            folder,
            corpus,
            case_timeout,
            longest_input,
            hangs: AtomicUsize::new(0),
        };
        let vectors = vector_cases(format)
            .into_iter()
            .map(|case| case.input)
            .filter(|input| input.len() <= 128);
        corpus::add(&runs.path("inputs"), &Vec::from_iter(vectors))?;
        corpus::add(&runs.path("inputs"), known)?;
        corpus::add(&runs.path("kept"), known)?;
        store::write(&runs.path("dictionary"), dictionary.for_libfuzzer(format).as_bytes())?;
        Ok(runs)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn common_flags(&self, artifacts: &str) -> Vec<OsString> {
        let timeout = format!("-timeout={}", self.case_timeout.as_secs_f64().ceil());
        let fixed = [
            timeout,
            format!("-max_len={}", self.longest_input),
            "-detect_leaks=0".into(),
            "-print_funcs=0".into(),
        ];
        fixed
            .into_iter()
            .map(OsString::from)
            .chain([flag("artifact_prefix", &self.path(artifacts))])
            .collect()
    }

    /// Runs one engine until the budget is spent. When it dies, its artifact is a suspect, and it starts again.
    pub(super) fn run(
        &self,
        shared: &Shared,
        filter: &mut SuspectFilter,
        worker: usize,
        seed: u64,
    ) -> Result<()> {
        let (artifacts, mut false_starts) = (format!("artifacts-{worker}/"), 0);
        let mut seeds = fastrand::Rng::with_seed(seed);
        self.written
            .create_folder(&artifacts)
            .map_err(|cause| error!("cannot make a temporary folder: {cause}"))?;
        while shared.goes_on() {
            let mut flags = self.common_flags(&artifacts);
            flags.extend([
                format!("-seed={}", seeds.u32(1..)).into(),
                "-use_value_profile=1".into(),
            ]);
            flags.extend([flag("dict", &self.path("dictionary")), self.path("inputs").into()]);
            let (mut executions, mut assessor) = (0, Assessor::new(shared.judge));
            let last_words =
                self.engine.run(&flags, &|| shared.goes_on(), &mut |record| match record {
                    EngineEvent::Call(case, _)
                        if !shared.judge.format.covers(case.op, &case.input) => {}
                    EngineEvent::Call(case, reply) => {
                        assessor.add(case, reply, |call| filter.add(call))
                    }
                    EngineEvent::Execution => {
                        executions += 1;
                        shared.executions.fetch_add(1, Relaxed);
                    }
                    EngineEvent::Edges(count) => _ = shared.edges.fetch_max(count, Relaxed),
                })?;
            let Some(last_words) = last_words else { break };
            let has_culprit = self.take_artifacts(&artifacts, shared.judge.format, filter);
            false_starts = if has_culprit || executions > 1 { 0 } else { false_starts + 1 };
            if false_starts == FALSE_STARTS {
                return Err(error!("{} died as it started{last_words}", self.engine.name));
            }
        }
        Ok(())
    }

    /// Passes on the input that the engine died of, and takes it out of the inputs that it starts from.
    fn take_artifacts(&self, folder: &str, format: Format, filter: &SuspectFilter) -> bool {
        let artifacts = self.written.files(folder);
        for artifact in &artifacts {
            let input = self.written.read(artifact).unwrap_or_default();
            let is_hang = artifact
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"timeout"));
            if !is_hang || self.hangs.fetch_add(1, Relaxed) < HANGS_REPLAYED {
                filter.pass_on(corpus::cases(format, &input).into());
            }
            let mut copies = self.written.files("inputs");
            copies.retain(|file| self.written.read(file).is_ok_and(|content| content == input));
            for file in copies.iter().chain([artifact]) {
                // Another worker may have removed it.
                _ = self.written.remove(file);
            }
        }
        !artifacts.is_empty()
    }

    fn inputs_in(&self, folder: &str) -> Vec<Vec<u8>> {
        let inputs =
            self.written.files(folder).into_iter().flat_map(|file| self.written.read(file));
        inputs.filter(|input| input.len() <= LONGEST_INPUT).collect()
    }

    /// Adds to the user's corpus only those inputs that reach new code.
    ///
    /// To merge, libFuzzer starts itself through a shell and quotes nothing. So it is given none of the user's
    /// paths, and if one of ours is still too much for it, every input is kept.
    pub(super) fn keep_corpus(&self) -> Result<()> {
        let Some(corpus) = self.corpus else { return Ok(()) };
        let known = self.inputs_in("kept");
        let mut flags = self.common_flags("merge-");
        flags.extend(["-merge=1".into(), flag("merge_control_file", &self.path("merge"))]);
        flags.extend([self.path("kept").into(), self.path("inputs").into()]);
        let has_merged = self.engine.finish(&flags)
            && self
                .written
                .read("merge")
                .is_ok_and(|log| String::from_utf8_lossy(&log).contains("STARTED"));
        let mut new = self.inputs_in(if has_merged { "kept" } else { "inputs" });
        let known: HashSet<Vec<u8>> = known.into_iter().collect();
        new.retain(|input| !known.contains(input));
        corpus::add(corpus, &new)
    }
}
