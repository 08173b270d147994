//! The flags that turn the format that was declared into the one that a codec uses.

use crate::spec::reference::Format;
use crate::support::show;

/// If no more symbols than this differ, they are named, as a typing error in a table looks the same.
const FEW: usize = 4;

pub(super) fn advice(declared: Format, used: Format) -> String {
    let (old, new) = (declared.wire().flags(), used.wire().flags());
    let mut pass = Vec::new();
    if used.encoding != declared.encoding {
        let (stem, symbols) = (used.encoding.stem(), used.encoding.own_symbols());
        pass.extend(
            (stem != declared.encoding.stem() || symbols.is_none()).then(|| format!("-e {stem}")),
        );
        pass.extend(symbols.map(|symbols| show::command(&["--alphabet", symbols])));
    }
    pass.extend(new.iter().filter(|flag| !old.contains(flag)).cloned());
    let mut dropped: Vec<String> = old.into_iter().filter(|flag| !new.contains(flag)).collect();
    let has_own = |format: Format| format.encoding.own_symbols().is_some();
    dropped.extend((has_own(declared) && !has_own(used)).then(|| "--alphabet".into()));
    let parts = [("pass", pass), ("leave out", dropped)];
    let parts = parts.iter().filter(|(_, flags)| !flags.is_empty());
    let advice = parts
        .map(|(verb, flags)| format!("{verb} {}", flags.join(" ")))
        .collect::<Vec<_>>()
        .join(", and ");
    advice + &few_differences(declared, used).filter(|_| has_own(used)).unwrap_or_default()
}

fn few_differences(declared: Format, used: Format) -> Option<String> {
    let pairs = used.symbols().iter().zip(declared.symbols()).filter(|(new, old)| new != old);
    let words: Vec<String> = pairs
        .map(|(&new, &old)| format!("{} for {}", show::text(&[new]), show::text(&[old])))
        .collect();
    (1..=FEW).contains(&words.len()).then(|| format!(" (it has {})", words.join(", ")))
}
