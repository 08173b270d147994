//! Starts the calls of a package, and gives each way to make one a number.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::drivers::description::Setup;
use crate::drivers::languages::export::ExportedFunction;
use crate::drivers::languages::finder_of;
use crate::drivers::languages::trial::{Attempt, Caller, Form, Returned, Trial};
use crate::support::Result;

/// One way to give a function its input.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) number: usize,
    pub(super) form: &'static Form,
}

pub(super) struct Bench<'a> {
    start: &'a Setup,
    /// Each with the number of its first call.
    trials: Vec<(usize, Trial)>,
    count: usize,
    /// By the import and the call of a function.
    ways: HashMap<(String, String), Vec<Way>>,
}

fn key(export: &ExportedFunction) -> (String, String) {
    (export.import.clone(), export.call.clone())
}

impl<'a> Bench<'a> {
    pub(super) fn new(start: &'a Setup) -> Self {
        Self { start, trials: Vec::new(), count: 0, ways: HashMap::new() }
    }

    /// Starts a process for those that it does not have yet.
    pub(super) fn load<'e>(
        &mut self,
        exports: impl IntoIterator<Item = &'e ExportedFunction>,
    ) -> Result<()> {
        let finder = finder_of(self.start);
        let mut attempts = Vec::new();
        for export in exports {
            if let Entry::Vacant(new) = self.ways.entry(key(export)) {
                new.insert(Vec::new());
                let forms = finder
                    .forms
                    .iter()
                    .filter(|form| export.takes.is_none_or(|kind| kind == form.kind));
                attempts.extend(forms.map(|form| Attempt { export, form }));
            }
        }
        if attempts.is_empty() {
            return Ok(());
        }
        let dispatcher = (finder.dispatcher)(self.start, &attempts)?;
        for (at, Attempt { export, form }) in attempts.iter().enumerate() {
            if !dispatcher.unusable.contains(&at) {
                self.ways
                    .entry(key(export))
                    .or_default()
                    .push(Way { number: self.count + at, form });
            }
        }
        self.trials.push((self.count, Trial::start(self.start, dispatcher.code)?));
        self.count += attempts.len();
        Ok(())
    }

    pub(super) fn ways(&self, export: &ExportedFunction) -> Vec<Way> {
        self.ways.get(&key(export)).cloned().unwrap_or_default()
    }

    /// Drops what the calls so far have left behind.
    pub(super) fn reset(&mut self) {
        self.trials.iter_mut().for_each(|(_, trial)| trial.reset());
    }
}

impl Caller for Bench<'_> {
    fn call(&mut self, number: usize, input: &[u8]) -> Returned {
        self.call_all(number, &[input.to_vec()]).pop().unwrap_or(Returned::Nothing)
    }

    fn call_all(&mut self, number: usize, inputs: &[Vec<u8>]) -> Vec<Returned> {
        let trial = self.trials.iter_mut().rfind(|(first, _)| *first <= number);
        trial.map_or(Vec::new(), |(first, trial)| trial.call_all(number - *first, inputs))
    }
}

impl Way {
    /// The call as a function from bytes to bytes. A result of another type is none.
    pub(super) fn on(self, caller: &mut dyn Caller) -> impl FnMut(&[u8]) -> Option<Vec<u8>> {
        move |input| caller.call(self.number, input).output()
    }
}
