//! Works on several codecs at once, with progress bars on a terminal.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::drivers::description::Description;
use crate::engine::connection::Progress;
use crate::support::interrupt::watch_for_interrupts;
use crate::support::show;

/// Each job is two busy processes and some memory, so more than this has to be asked for.
const MOST_BY_DEFAULT: usize = 4;

#[derive(Clone, Copy, Default)]
pub(crate) struct Workers {
    /// How many there are, if the user has said so.
    pub(crate) count: Option<NonZeroUsize>,
}

/// A bar for one codec. indicatif draws nothing unless stderr is a terminal.
pub(crate) fn bar(bars: &MultiProgress, name: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(
        "{prefix:32!} {bar:30} {human_pos}/{human_len} {elapsed} {wide_msg}",
    )
    .expect("the template is fixed");
    let bar = bars.add(
        ProgressBar::new(1)
            .with_style(style)
            .with_prefix(show::line(name))
            .with_finish(indicatif::ProgressFinish::AndClear),
    );
    if !bars.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(200));
    }
    bar
}

pub(crate) fn advance(bar: &ProgressBar, done: usize, planned: usize) {
    bar.set_length(planned.max(done) as u64);
    bar.set_position(done as u64);
}

impl Workers {
    /// Applies `work` to each codec. Results keep the codecs' order.
    pub(crate) fn map<T: Send>(
        &self,
        codecs: &[Description],
        work: impl Fn(&Description, Progress) -> T + Sync,
    ) -> Vec<T> {
        self.map_named("codecs", codecs, |codec: &Description| codec.name.clone(), work)
    }

    /// The same for many small items, which share one bar.
    pub(crate) fn map_quietly<I: Sync, T: Send>(
        &self,
        what: &str,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Vec<T> {
        let batches = Vec::from_iter(items.chunks(16));
        let results = self.map_named(
            what,
            &batches,
            |_| String::new(),
            |batch, _| Vec::from_iter(batch.iter().map(&work)),
        );
        results.into_iter().flatten().collect()
    }

    /// The same for any items, of which `name` labels each bar.
    pub(crate) fn map_named<I: Sync, T: Send>(
        &self,
        what: &str,
        items: &[I],
        name: impl Fn(&I) -> String + Sync,
        work: impl Fn(&I, Progress) -> T + Sync,
    ) -> Vec<T> {
        watch_for_interrupts();
        let cores = || {
            std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_BY_DEFAULT))
        };
        let bars = MultiProgress::new();
        let overall = (items.len() > 1).then(|| bar(&bars, what));
        overall.iter().for_each(|bar| bar.set_length(items.len() as u64));
        let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
        let queue = Mutex::new(items.iter().zip(&mut results));
        let next = || queue.lock().ok()?.next();
        std::thread::scope(|scope| {
            for _ in 0..self.count.map_or_else(cores, NonZeroUsize::get).min(items.len()) {
                scope.spawn(|| {
                    while let Some((item, result)) = next() {
                        let bar = bar(&bars, &name(item));
                        *result = Some(work(item, &|done, planned| advance(&bar, done, planned)));
                        bar.finish_and_clear();
                        bars.remove(&bar);
                        overall.iter().for_each(|bar| bar.inc(1));
                    }
                });
            }
        });
        results.into_iter().flatten().collect()
    }
}
