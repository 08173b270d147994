//! Finds the codecs of a package: lists its functions, tries the candidates, pairs them up, and accounts for each.
//!
//! No package is known by name, and no language.

mod account;
mod bench;
mod builds;
mod candidate;
pub(crate) mod evidence;
mod glance;
mod guesses;
mod name;
mod observe;
mod on_disk;
mod other;
mod outcome;
mod pair;
mod recognise;
mod source;
mod survey;
#[cfg(test)]
mod tests;
mod variants;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bench::Bench;
use builds::Likeness;
use candidate::Candidate;
use globset::GlobSet;
use guesses::Guesses;
pub(crate) use source::Source;

use crate::drivers::description::{
    CallAccount, CallStatus, CodecName, Description, Discovered, PackageAccount, Setup,
};
use crate::drivers::languages::export::{ExportedFunction, Listing, LoadFailure, Route};
use crate::drivers::languages::finder::Part;
use crate::drivers::languages::finder_of;
use crate::spec::reference::Op;
use crate::support::names::numbered;
use crate::support::{Result, error};

#[derive(Default)]
struct Discovery {
    codecs: Vec<FoundCodec>,
    calls: Vec<CallAccount>,
    exported: Vec<String>,
    failures: Vec<LoadFailure>,
    time_problems: Vec<String>,
    /// The functions for which not every guess was tried.
    not_reached: Vec<String>,
    /// The files of other builds that gave the same results for a sample, and those that could not be called.
    alike_builds: BTreeSet<String>,
    unknown_builds: BTreeSet<String>,
}

struct FoundCodec {
    description: Description,
    /// Of its part of the package.
    version: String,
    build: Option<String>,
    functions: BTreeMap<Op, String>,
    /// What keeps it from covering its owner.
    problems: Vec<String>,
}

/// What a package or a folder holds.
pub(crate) struct Found {
    pub(crate) package: Arc<PackageAccount>,
    /// All of them, whichever the source names. Or else why it has none.
    pub(crate) codecs: Result<Vec<Description>>,
    /// What keeps a verdict from covering it.
    pub(crate) problems: Vec<String>,
    /// Why nothing of it loads, if that is so.
    pub(crate) load_failure: Option<String>,
}

/// Calls and modules that match `skipped` are not tried.
pub(crate) fn discover(source: &Source, skipped: &GlobSet) -> Result<Found> {
    let found = search(source, skipped)?;
    // An application ships all files of a dependency, and may import any.
    if found.codecs.is_err()
        && let Some(inner) = source.inner_modules()
        && let Ok(inside @ Found { codecs: Ok(_), .. }) = search(&inner, skipped)
    {
        return Ok(inside);
    }
    Ok(found)
}

fn search(source: &Source, skipped: &GlobSet) -> Result<Found> {
    let mut found = Discovery::default();
    for start in &source.starts {
        let file = start.file.as_ref().map(|it| it.display().to_string());
        if let Some(file) = file.clone().filter(|it| skipped.is_match(it)) {
            found.add_failures(
                &[LoadFailure {
                    module: file,
                    why: "it matches --skip-call".into(),
                    ..LoadFailure::default()
                }],
                skipped,
            );
            continue;
        }
        match (found.search_all(source, start, skipped), file) {
            // Each file is built by itself, so the others can still be audited.
            (Err(cause), Some(module)) if source.starts.len() > 1 => {
                found.failures.push(LoadFailure {
                    module,
                    why: cause.0,
                    is_picked: true,
                    names: Vec::new(),
                });
            }
            (Err(cause), Some(file)) => return Err(error!("{file}: {cause}")),
            (result, _) => result?,
        }
    }
    let package = Arc::new(found.package(source));
    let hint = found.advice(source).map(|it| format!("; {it}")).unwrap_or_default();
    let mut problems = Vec::from_iter(
        found.failures.iter().filter_map(account::load_problem).map(|it| it + &hint),
    );
    problems.append(&mut found.time_problems);
    if found.codecs.is_empty() {
        let failure = found.failures.first().filter(|_| found.exported.is_empty());
        let load_failure = failure.map(|it| account::failure_with_advice(it) + &hint);
        return Ok(Found {
            package,
            codecs: Err(found.nothing_found(source)),
            problems,
            load_failure,
        });
    }
    let codec = |FoundCodec { description, version, build, functions, problems }| Description {
        discovered: Some(Discovered {
            package: Arc::clone(&package),
            version,
            build,
            functions,
            problems,
        }),
        ..description
    };
    let codecs = Ok(found.codecs.into_iter().map(codec).collect());
    Ok(Found { package, codecs, problems, load_failure: None })
}

impl Discovery {
    fn search_all(&mut self, source: &Source, start: &Setup, skipped: &GlobSet) -> Result<()> {
        start.check_runtime(&start.name())?;
        for part in (finder_of(start).list)(start, skipped)? {
            self.search(source, part, skipped)?;
        }
        Ok(())
    }

    fn search(&mut self, source: &Source, part: Part, skipped: &GlobSet) -> Result<()> {
        let Part { start, name, version, listing } = part;
        let package =
            format!("{}/{}", source.own_name(), name.unwrap_or_else(|| source.own_name()));
        self.add_failures(&listing.failures, skipped);
        let mut bench = Bench::new(&start);
        let candidates = self.observe(&mut bench, &start, &listing, &package, skipped)?;

        self.time_problems.extend(account::time_problem(&candidates));

        let mut variants = variants::name(pair::pair(&candidates, finder_of(&start).strings));
        // Two parts of a project may have the same variant.
        let title = |variant: &str| CodecName::new(&source.stem, variant).to_string();
        for variant in &mut variants {
            if let Some(file) = source.inner_file(&start) {
                variant.name = format!("{}:{}", file.display(), variant.name);
            }
            variant.name = numbered(&variant.name, |it| {
                self.codecs.iter().any(|known| known.description.name == title(it))
            });
        }
        // Two parts may also have a function of the same name, so each has its own accounts.
        let mut calls = account::accounts(&candidates, &variants);
        let codec = |pair: &pair::Pair, variant: &str| FoundCodec {
            description: Description {
                address: source.address(&start, variant),
                ..variants::describe(pair, &start, source.promises).named(title(variant))
            },
            version: version.clone().unwrap_or_else(|| "unknown".into()),
            build: None,
            functions: pair.calls().map(|it| (it.form.op, it.export.path())).collect(),
            problems: account::missing_halves(pair, &candidates, &calls),
        };
        self.codecs.extend(variants.iter().map(|it| codec(&it.pair, &it.name)));

        let pairs = Vec::from_iter(variants.iter().map(|it| it.pair));
        for build in &listing.builds {
            for (variant, likeness) in
                variants.iter().zip(builds::compare(&mut bench, &pairs, build))
            {
                match likeness {
                    None => {}
                    Some(Likeness::Same) => drop(self.alike_builds.insert(build.file.clone())),
                    Some(Likeness::Unknown) => drop(self.unknown_builds.insert(build.file.clone())),
                    Some(Likeness::Differs) => {
                        let mut other =
                            codec(&variant.pair, &format!("{}-{}", variant.name, build.label));
                        for import in
                            other.description.code.imports.iter_mut().filter(|it| **it == build.of)
                        {
                            import.clone_from(&build.import);
                        }
                        self.codecs.push(FoundCodec { build: Some(build.label.clone()), ..other });
                    }
                }
            }
        }
        self.calls.append(&mut calls);
        Ok(())
    }

    fn add_failures(&mut self, failures: &[LoadFailure], skipped: &GlobSet) {
        for failure in failures {
            if skipped.is_match(&failure.module) {
                self.calls.push(CallAccount {
                    call: failure.module.clone(),
                    status: CallStatus::Skipped,
                    reason: account::describe_failure(failure),
                    is_likely: true,
                    variants: Vec::new(),
                });
            } else {
                self.failures.push(failure.clone());
            }
        }
    }

    /// The candidates of a listing, each with what it was seen to be.
    fn observe(
        &mut self,
        bench: &mut Bench,
        start: &Setup,
        listing: &Listing,
        package: &str,
        skipped: &GlobSet,
    ) -> Result<Vec<Candidate>> {
        let is_dynamic = finder_of(start).is_dynamic;
        let mut exports = listing.exports.clone();
        exports.retain(|it| !is_dynamic || it.route != Route::Guess);
        self.exported.extend(exports.iter().map(ExportedFunction::path));
        let mut candidates = candidate::candidates(&exports, package, skipped);
        let open = candidates.iter().filter(|it| it.is_open()).map(|it| &it.export);
        if is_dynamic {
            let mut guesses = Guesses::of(listing, package, skipped);
            bench.load(open.chain(&guesses.calls))?;
            candidates.extend(guesses.sift(bench)?);
            self.not_reached.extend(guesses.not_reached);
        } else {
            bench.load(open)?;
        }
        let ways = Vec::from_iter(candidates.iter().map(|it| bench.ways(&it.export)));
        survey::survey(bench, &ways, &mut candidates, !is_dynamic)?;
        Ok(candidates)
    }
}
