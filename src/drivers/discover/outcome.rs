//! What discovery says of a whole package: what it could not check, or why it found no codec.

use super::{Discovery, Source, account};
use crate::drivers::description::{CallStatus, Code, Package, PackageAccount, words};
use crate::drivers::languages;
use crate::support::show::listed;
use crate::support::{Error, show};

impl Discovery {
    /// What to do, if confinement kept a module from loading or a call from working.
    pub(super) fn advice(&self, source: &Source) -> Option<String> {
        let failures = self.failures.iter().map(|failure| &failure.why);
        let mut messages = failures.chain(self.calls.iter().map(|call| &call.reason));
        messages.find_map(|message| languages::advice(&source.starts[0], message))
    }

    pub(super) fn package(&self, source: &Source) -> PackageAccount {
        let mut caveats = Vec::new();
        let uncalled = self.paths_of(CallStatus::Uncalled);
        if !uncalled.is_empty() {
            let sentence = format!(
                "These functions of the package could not be called: {}.",
                listed(&uncalled)
            );
            caveats.push(("functions that could not be called", sentence));
        }
        if !self.not_reached.is_empty() {
            let sentence =
                format!("Not every argument was tried for: {}.", listed(&self.not_reached));
            caveats.push(("some arguments of its functions", sentence));
        }
        for (files, brief, start) in [
            (
                &self.alike_builds,
                "other builds beyond a sample",
                "These builds gave the same results for a sample, and were not audited",
            ),
            (
                &self.unknown_builds,
                "builds that could not be called",
                "These builds could not be called in the same way",
            ),
        ] {
            if !files.is_empty() {
                caveats.push((brief, format!("{start}: {}.", listed(&Vec::from_iter(files)))));
            }
        }
        if !self.failures.is_empty() {
            let mut failures: Vec<String> =
                self.failures.iter().map(account::describe_failure).collect();
            failures.extend(self.advice(source));
            caveats.push((
                "modules that do not load",
                format!("Part of the package was not searched: {}.", failures.join("; ")),
            ));
        }
        let start = &source.starts[0];
        let asked = || match &start.installed {
            Some(copy) => copy.version.clone(),
            None => start.package.as_ref().and_then(Package::version).unwrap_or_default().into(),
        };
        PackageAccount {
            stem: source.stem.clone(),
            name: source.title.clone(),
            version: self.codecs.first().map_or_else(asked, |first| first.version.clone()),
            is_confined: source.starts[0].is_confined(),
            calls: self.calls.clone(),
            caveats,
        }
    }

    fn paths_of(&self, status: CallStatus) -> Vec<&str> {
        let mut calls = Vec::from_iter(self.calls.iter().filter(|it| it.status == status));
        calls.sort_by_key(|it| !it.is_likely);
        calls.iter().map(|it| &it.call[..]).collect()
    }

    pub(super) fn nothing_found(mut self, source: &Source) -> Error {
        let (start, mut lines) =
            (&source.starts[0], vec![format!("found no encoder or decoder in {}", source.title)]);
        lines.extend(self.failures.iter().map(account::describe_failure));
        self.exported.dedup();
        let exported = listed(&Vec::from_iter(self.exported.iter().map(String::as_str)));
        lines.push(format!(
            "it exports {}",
            if exported.is_empty() { "no function" } else { &exported }
        ));
        self.calls.sort_by(|a, b| a.reason.cmp(&b.reason));
        for alike in self.calls.chunk_by(|a, b| a.reason == b.reason).take(10) {
            lines.push(format!(
                "{}: {}",
                listed(&Vec::from_iter(alike.iter().map(|it| &it.call[..]))),
                alike[0].reason
            ));
        }
        let flags = show::command(&words::of(
            start,
            &Code { promises: source.promises, ..Code::default() },
        ));
        lines.push(format!("to name the calls yourself, give: -e ENCODING {flags} --import CODE --encode EXPR --decode EXPR"));
        lines.extend(self.advice(source));
        Error(lines.join("\n  "))
    }
}
