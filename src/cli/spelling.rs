//! A folder has many spellings, and a baseline holds the one that it was written with.

use std::path::Path;

use crate::drivers::description::Description;
use crate::drivers::discover::Source;
use crate::engine::gate::Baseline;
use crate::support::files;

/// What `baseline` calls a package or folder. Its paths are taken from the working folder, or else from its own.
pub(super) fn title_in<'a>(baseline: &'a Baseline, title: &'a str) -> &'a str {
    let Some(folder) = Source::parse(title).ok().and_then(|source| source.folder()) else {
        return title;
    };
    let titles = || baseline.codec_names().filter_map(|name| Some(name.rsplit_once('#')?.0));
    let beside = files::folder_of(Path::new(baseline.source().0));
    let is_the_folder = |known: &&str| {
        [Path::new(known), &beside.join(known)]
            .iter()
            .any(|path| path.canonicalize().is_ok_and(|it| it == folder))
    };
    titles().find(|known| *known == title).or_else(|| titles().find(is_the_folder)).unwrap_or(title)
}

/// Gives the discovered codecs the names that `baseline` has for them, unless another codec has that name.
pub(super) fn respell(codecs: &mut [Description], baseline: &Baseline) {
    let taken: Vec<String> = codecs.iter().map(|codec: &Description| codec.name.clone()).collect();
    for codec in codecs.iter_mut().filter(|codec| codec.discovered.is_some()) {
        let Some((title, variant)) = codec.name.rsplit_once('#') else { continue };
        let name = format!("{}#{variant}", title_in(baseline, title));
        if !taken.contains(&name) {
            codec.name = name;
        }
    }
}
