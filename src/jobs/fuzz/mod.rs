//! `basediff fuzz`: workers explore a codec, and what they suspect is run again on the ordinary adapter.
//!
//! So the collector only ever sees that adapter's replies, and shrinking and grouping are the audit's own.

mod corpus;
mod dictionary;
mod engine_runs;
mod literals;
mod source_lengths;
mod suspect_filter;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use dictionary::Dictionary;
use engine_runs::EngineRuns;
use suspect_filter::{Suspect, SuspectFilter};

use indicatif::MultiProgress;

use super::audit::AuditJob;
use super::run::{CodecReport, Run};
use super::selection::Selected;
use super::workers;
use crate::drivers::description::Description;
use crate::drivers::languages;
use crate::drivers::process::engine::EngineBuild;
use crate::engine::audit::{Audit, search};
use crate::engine::codec::Runner;
use crate::engine::connection::{Connection, Progress, Unchecked};
use crate::engine::findings::Origin;
use crate::engine::findings::{Exploration, Report};
use crate::engine::judge::Judge;
use crate::engine::reduce::Collector;
use crate::engine::session::Session;
use crate::spec::case::Case;
use crate::support::interrupt::{interrupted, watch_for_interrupts};
use crate::support::{Result, error, show};

/// Audits and fuzzes one codec after another. The job's workers all work on one codec.
pub(crate) fn run(job: &mut AuditJob, selected: Selected, corpus: Option<&Path>) -> Run {
    watch_for_interrupts();
    job.run_by(selected, |job, codecs| {
        codecs.iter().map(|codec| fuzz(job, codec, corpus)).collect()
    })
}

fn fuzz(job: &AuditJob, codec: &Description, corpus: Option<&Path>) -> CodecReport {
    job.report("fuzz", codec, |audit, runner| {
        let bar = workers::bar(&MultiProgress::new(), &codec.name);
        let watch = |so_far: &Exploration, kinds: usize| {
            bar.set_message(format!("{}, {}", so_far.describe(), show::counted(kinds, "finding")));
        };
        let campaign = Campaign {
            codec,
            corpus,
            workers: job.workers.count.map_or(1, |count| count.get()),
            case_timeout: job.starter.case_timeout,
            watch: &watch,
        };
        campaign.run(&audit, runner, &|done, planned| workers::advance(&bar, done, planned))
    })
}

struct Campaign<'a> {
    codec: &'a Description,
    corpus: Option<&'a Path>,
    workers: usize,
    case_timeout: Duration,
    /// Is told how far the workers are, and how many kinds of failure have been seen.
    watch: &'a dyn Fn(&Exploration, usize),
}

/// What the workers of one campaign share.
struct Shared<'a> {
    judge: &'a Arc<Judge>,
    ends: Instant,
    is_stopped: AtomicBool,
    executions: AtomicUsize,
    edges: AtomicUsize,
}

/// What a campaign adds to the audit's report.
#[derive(Default)]
struct Remarks {
    problems: Vec<String>,
    unchecked: Vec<Unchecked>,
    exploration: Option<Exploration>,
}

impl Shared<'_> {
    fn goes_on(&self) -> bool {
        Instant::now() < self.ends && !self.is_stopped.load(Relaxed) && interrupted().is_ok()
    }
}

impl Campaign<'_> {
    /// Runs the audit, and explores for its budget.
    fn run(&self, audit: &Audit, runner: &mut dyn Runner, progress: Progress) -> Report {
        let dictionary = Dictionary::read(self.codec, &runner.sources());
        let mut remarks = Remarks::default();
        let mut report = audit.run_with(runner, progress, &mut |session, collector| {
            let format = session.judge.format;
            let origin = Origin::seeded("words of the source");
            collector.sweep(session, origin, dictionary.cases(format));
            let lengths =
                source_lengths::SourceLengths::choose(&dictionary.integers, session.raw.abilities);
            collector.sweep(
                session,
                Origin::seeded("lengths of the source"),
                lengths.cases(format),
            );
            remarks.unchecked.extend(lengths.unchecked());
            if !session.raw.is_halted() {
                let result = self.explore(audit, &dictionary, session, collector, &mut remarks);
                if let Err(cause) = result
                    && interrupted().is_ok()
                {
                    remarks.problems.push(cause.0);
                }
            }
        });
        report.problems.append(&mut remarks.problems);
        report.unchecked.append(&mut remarks.unchecked);
        Report { exploration: remarks.exploration, ..report }
    }

    fn explore(
        &self,
        audit: &Audit,
        dictionary: &Dictionary,
        session: &mut Session,
        collector: &mut Collector,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let judge = &session.judge();
        // The budget is for the search. Whatever the user has kept is judged, however long that takes.
        let inputs = self.corpus.map(corpus::read).transpose()?.unwrap_or_default();
        let known: Vec<Case> =
            inputs.iter().flat_map(|it| corpus::cases(judge.format, it)).collect();
        collector.sweep(session, Origin::seeded("corpus"), known.iter().cloned());
        let (name, runs) = match languages::fuzz_target(self.codec)? {
            EngineBuild::Built(engine) => (
                engine.name,
                Some(EngineRuns::new(*engine, self, dictionary, judge.format, &inputs)?),
            ),
            EngineBuild::Missing(advice) => {
                let sentence = format!("The search had no coverage to guide it: {advice}.");
                remarks.unchecked.push(Unchecked::Other("coverage", sentence));
                ("search", None)
            }
        };
        let left_out = self.corpus.map(corpus::left_out).transpose()?.flatten();
        remarks
            .unchecked
            .extend(left_out.map(|sentence| Unchecked::Other("long corpus files", sentence)));
        let has_edges = runs.is_some();
        let shared = Shared {
            judge,
            ends: Instant::now() + audit.budget,
            is_stopped: AtomicBool::new(false),
            executions: AtomicUsize::new(0),
            edges: AtomicUsize::new(0),
        };
        let so_far = || Exploration {
            name,
            executions: shared.executions.load(Relaxed),
            edges: has_edges.then(|| shared.edges.load(Relaxed)),
        };
        let (codec, corpus, case_timeout) = (self.codec, self.corpus, self.case_timeout);
        let (sender, suspects) = mpsc::channel();
        let work = |worker: usize, mut filter: SuspectFilter| {
            let seed = audit.seed.wrapping_mul(1_000).wrapping_add(worker as u64);
            match &runs {
                Some(runs) => runs.run(&shared, &mut filter, worker, seed),
                None => {
                    let added =
                        search_blindly(codec, &known, case_timeout, &shared, &mut filter, seed);
                    let inputs = |added: &[Case]| {
                        Vec::from_iter(added.iter().map(|case| case.input.clone()))
                    };
                    added.and_then(|added| {
                        corpus.map_or(Ok(()), |folder| corpus::add(folder, &inputs(&added)))
                    })
                }
            }
            .inspect_err(|_| shared.is_stopped.store(true, Relaxed))
        };
        let (unconfirmed, ends) = std::thread::scope(|scope| {
            let start = |worker| {
                let filter = SuspectFilter::new(judge, sender.clone());
                scope.spawn(move || work(worker, filter))
            };
            let workers: Vec<_> = (0..self.workers).map(start).collect();
            drop(sender);
            let unconfirmed = confirm(&suspects, session, collector, &shared, &|kinds| {
                (self.watch)(&so_far(), kinds)
            });
            let ends =
                workers.into_iter().map(|worker| worker.join().expect("a worker does not panic"));
            (unconfirmed, ends.collect::<Result<Vec<()>>>())
        });

        remarks.exploration = Some(so_far());
        if unconfirmed > 0 && !session.raw.is_halted() {
            let sentence = format!(
                "{} in the fuzzer did not repeat on the ordinary adapter, and did not count.",
                show::counted(unconfirmed, "failure")
            );
            remarks.unchecked.push(Unchecked::Other("failures that only the fuzzer saw", sentence));
        }
        let kept = runs.as_ref().map_or(Ok(()), EngineRuns::keep_corpus);
        ends?;
        kept?;
        match so_far().executions {
            0 => Err(error!("{name} made no executions")),
            _ => Ok(()),
        }
    }
}

/// Runs suspects until the workers have ended. Returns how many of them did not fail again.
fn confirm(
    suspects: &Receiver<Suspect>,
    session: &mut Session,
    collector: &mut Collector,
    shared: &Shared,
    watch: &dyn Fn(usize),
) -> usize {
    let mut unconfirmed = 0;
    loop {
        match suspects.recv_timeout(Duration::from_millis(200)) {
            Ok(Suspect(cases)) => {
                let (mut fails, skipped) = (false, session.raw.ledger.skipped());
                session.sweep(cases, &mut |call| {
                    collector.add(Origin::seeded("fuzzing"), call);
                    fails |= call.is_error();
                });
                // A case that is known to hang is not sent again.
                unconfirmed += usize::from(!fails && session.raw.ledger.skipped() == skipped);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return unconfirmed,
        }
        shared.is_stopped.fetch_or(session.raw.is_halted(), Relaxed);
        watch(collector.kinds());
    }
}

/// The search of `audit --budget`, on an adapter of its own. Returns the cases that are worth keeping.
fn search_blindly(
    codec: &Description,
    known: &[Case],
    case_timeout: Duration,
    shared: &Shared,
    filter: &mut SuspectFilter,
    seed: u64,
) -> Result<Vec<Case>> {
    let Judge { format, profile, .. } = **shared.judge;
    let mut started = languages::start(codec, case_timeout)?;
    let connection = Connection::new(&mut *started.runner, format, profile);
    let session = &mut Session::new(connection, Arc::clone(shared.judge));
    let added = search(session, seed, known.to_vec(), &|| shared.goes_on(), &mut |call| {
        shared.executions.fetch_add(1, Relaxed);
        filter.add(call);
    });
    match session.raw.ledger.halt.take() {
        Some(cause) if interrupted().is_ok() => Err(cause),
        _ => Ok(added),
    }
}
