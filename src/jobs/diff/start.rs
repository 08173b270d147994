//! From descriptions to their comparison.

use super::{Comparison, Options, Side, diff};
use crate::drivers::description::Description;
use crate::engine::connection::Connection;
use crate::jobs::starter::Starter;
use crate::jobs::workers;
use crate::spec::reference::Profile;
use crate::support::interrupt::watch_for_interrupts;
use crate::support::{Result, error, names};

pub(crate) fn check_comparable(codecs: &[Description]) -> Result<()> {
    let [first, _, ..] = codecs else {
        return Err(error!("diff takes two codecs or more, not {}", codecs.len()));
    };
    let encoding = first.terms.format().encoding;
    for other in codecs {
        let own = other.terms.format().encoding;
        if !encoding.is_sibling_of(own) {
            return Err(error!(
                "{} is {encoding} and {} is {own}; they cannot be meant to read the same text (-e selects one encoding of a group)",
                first.name.clone(),
                other.name.clone()
            ));
        }
    }
    Ok(())
}

/// Starts the codecs, and compares them.
pub(crate) fn compare(
    codecs: &[Description],
    starter: Starter,
    options: &Options,
) -> Result<Comparison> {
    watch_for_interrupts();
    let bar = workers::bar(&indicatif::MultiProgress::new(), "comparing");
    let (mut sides, mut runners) = (Vec::<Side>::new(), Vec::new());
    for codec in codecs {
        let title = codec.name.clone();
        let started = starter.start(codec).map_err(|cause| error!("{title}: {cause}"))?;
        // A baseline tells codecs apart by name.
        let name = names::numbered(&title, |name| sides.iter().any(|side| side.codec == name));
        sides.push(Side { codec: name, version: started.version, format: codec.terms.format() });
        runners.push(started.runner);
    }
    let progress = |done, planned| workers::advance(&bar, done, planned);
    let connections = runners
        .iter_mut()
        .zip(&sides)
        .map(|(runner, side)| {
            Connection::new(&mut **runner, side.format, Profile::Rfc).reporting_to(&progress)
        })
        .collect();
    Ok(diff(sides, connections, options))
}
