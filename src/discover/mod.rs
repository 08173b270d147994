//! Finds the codecs of a package: lists its functions, tries the plausible ones, and pairs them up.
//!
//! No package is known by name. A function's name only decides whether it is safe to try.

mod pairing;
mod recognise;
mod source;

use pairing::{Decoder, Encoder};
use recognise::Match;
pub(crate) use source::Source;

use crate::description::{Description, TextAs};
use crate::languages::export;
use crate::languages::export::{Export, Listing};
use crate::languages::trial::{Attempt, Trial};
use crate::reference::Op;
use crate::support::interrupt::interrupted;
use crate::support::{Error, Result, names, show};

/// The most functions of one package that are tried, and that a message lists.
const MOST_TRIED: usize = 600;
const MOST_LISTED: usize = 40;

#[derive(Default)]
pub(crate) struct Discovery {
    pub(crate) codecs: Vec<Description>,
    /// The functions that were called.
    tried: Vec<String>,
    exported: Vec<String>,
    /// Calls that encode or decode only strings of text.
    for_text: Vec<String>,
    /// Why modules could not be loaded.
    pub(crate) failures: Vec<String>,
    /// What to tell the user if only encoders or only decoders were found.
    pub(crate) gap: Option<String>,
}

fn listed(labels: &[String]) -> String {
    let more = labels
        .len()
        .checked_sub(MOST_LISTED)
        .filter(|&more| more > 0)
        .map(|more| format!(", and {more} more"));
    labels[..labels.len().min(MOST_LISTED)].join(", ") + &more.unwrap_or_default()
}

pub(crate) fn discover(source: &Source) -> Result<Discovery> {
    let mut found = Discovery::default();
    for start in &source.starts {
        start.check_runtime()?;
        for (start, listing) in (start.finder().list)(start)? {
            found.search(&source.title, &start, listing)?;
        }
    }
    if found.codecs.is_empty() {
        return Err(found.nothing_found(source));
    }
    found.gap = [Op::Encode, Op::Decode].into_iter().find_map(|op| found.describe_gap(op));
    if let Some(variant) = &source.variant {
        let (name, titles) = (
            format!("{}#{variant}", source.title),
            Vec::from_iter(found.codecs.iter().map(Description::title)),
        );
        found.codecs.retain(|codec| codec.title() == name);
        if found.codecs.is_empty() {
            return Err(names::unknown("codec", &name, &titles));
        }
    }
    Ok(found)
}

impl Discovery {
    pub(crate) fn describe_trials(&self) -> String {
        format!("tried {}: {}", show::counted(self.tried.len(), "call"), listed(&self.tried))
    }

    /// A call that fails on every input cannot be known by its results, so its name is the only hint.
    fn describe_gap(&self, op: Op) -> Option<String> {
        let has_call = |codec: &Description| codec.call(op).is_some();
        let verb = op.to_string();
        let is_suspect = |label: &&String| {
            export::words(label).contains(&verb) && !self.for_text.contains(label)
        };
        let suspects: Vec<String> = self.tried.iter().filter(is_suspect).cloned().collect();
        (!suspects.is_empty() && !self.codecs.iter().any(has_call)).then(|| {
            format!(
                "no call was seen to {verb}. If one of these should, it may be broken, and a description with --{verb} audits it: {}",
                listed(&suspects)
            )
        })
    }

    fn search(&mut self, title: &str, start: &Description, listing: Listing) -> Result<()> {
        let finder = start.finder();
        let plausible: Vec<&Export> =
            listing.exports.iter().filter(|it| it.is_plausible(title)).take(MOST_TRIED).collect();
        self.exported.extend(listing.exports.iter().map(Export::label));
        self.tried.extend(plausible.iter().map(|export| export.label()));
        self.failures.extend(listing.failures);
        let attempts = plausible
            .into_iter()
            .flat_map(|export| finder.forms.iter().map(move |form| Attempt { export, form }));
        let mut attempts: Vec<Attempt> =
            attempts.filter(|it| it.export.takes.is_none_or(|kind| kind == it.form.kind)).collect();
        // Encoders come first, as they show which alphabets to try the decoders on.
        attempts.sort_by_key(|attempt| attempt.form.op);
        if attempts.is_empty() {
            return Ok(());
        }
        let mut trial = Trial::start((finder.dispatcher)(start, &attempts)?)?;
        let (mut encoders, mut decoders) = (Vec::<Encoder>::new(), Vec::new());
        for (number, &attempt) in attempts.iter().enumerate() {
            interrupted()?;
            let call = &mut trial.results(number);
            let mut matches = match attempt.form.op {
                Op::Encode => Vec::from_iter(recognise::as_encoder(call)),
                Op::Decode => recognise::as_decoder(
                    call,
                    &Vec::from_iter(encoders.iter().map(|it| it.writes.format.encoding)),
                ),
            };
            if matches.iter().any(Match::is_for_text_only)
                && !matches.iter().any(|it| it.takes_binary)
            {
                self.for_text.push(attempt.export.label());
                continue;
            }
            // A string stands for bytes only where the function shows that it takes it so.
            let is_converted = attempt.form.op == Op::Encode
                && attempt.form.kind == TextAs::Str
                && attempt.export.takes.is_none();
            matches.retain(|it| it.takes_binary || !is_converted);
            match (attempt.form.op, matches.first()) {
                (_, None) => {}
                (Op::Encode, Some(&writes)) => {
                    keep_better(&mut encoders, Encoder { attempt, writes })
                }
                (Op::Decode, _) => decoders.push(Decoder { attempt, reads: matches }),
            }
        }
        for mut codec in pairing::describe(title, start, &encoders, &decoders) {
            // Two parts of a project may have the same variant.
            let names = [codec.title()]
                .into_iter()
                .chain((2..).map(|number| format!("{}-{number}", codec.title())));
            codec.name = names
                .into_iter()
                .find(|name| self.codecs.iter().all(|known| known.title() != *name));
            self.codecs.push(codec);
        }
        Ok(())
    }

    fn nothing_found(mut self, source: &Source) -> Error {
        self.for_text.sort();
        self.for_text.dedup();
        let start = &source.starts[0];
        let mut lines = vec![format!("found no encoder or decoder in {}", source.title)];
        lines.extend(self.failures.iter().map(|failure| format!("cannot load {}", failure.trim())));
        lines.push(format!(
            "it exports {}",
            if self.exported.is_empty() { "no function".into() } else { listed(&self.exported) }
        ));
        lines.extend((!self.tried.is_empty()).then(|| self.describe_trials()));
        lines.extend((!self.for_text.is_empty()).then(|| {
            format!("these are for strings of text, not for bytes: {}", listed(&self.for_text))
        }));
        let flags = show::command(&start.words());
        lines.push(format!("to name the calls yourself, give: -e ENCODING {flags} --import CODE --encode EXPR --decode EXPR"));
        Error(lines.join("\n  "))
    }
}

/// Keeps one form of each function: the first, unless a later one is exact and it is not.
fn keep_better<'a>(encoders: &mut Vec<Encoder<'a>>, new: Encoder<'a>) {
    match encoders.last_mut().filter(|last| std::ptr::eq(last.attempt.export, new.attempt.export)) {
        Some(last) if new.writes.is_exact() && !last.writes.is_exact() => *last = new,
        Some(_) => {}
        None => encoders.push(new),
    }
}
