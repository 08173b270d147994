//! A folder has many spellings, and a baseline holds the one that it was written with.

use std::path::Path;

use crate::drivers::description::{CodecName, Description};
use crate::drivers::discover::Source;
use crate::engine::gate::Baseline;
use crate::support::files;

/// What `baseline` calls a package or folder. Its paths are taken from the working folder, or else from its own.
pub(crate) fn title_in<'a>(baseline: &'a Baseline, title: &'a str) -> &'a str {
    let Some(folder) = Source::parse(title).ok().and_then(|source| source.folder()) else {
        return title;
    };
    let titles = || baseline.codec_names().filter_map(|name| CodecName::parse(name).package());
    let beside = files::folder_of(Path::new(baseline.source().0));
    let is_the_folder = |known: &&str| {
        [Path::new(known), &beside.join(known)]
            .iter()
            .any(|path| path.canonicalize().is_ok_and(|it| it == folder))
    };
    titles().find(|known| *known == title).or_else(|| titles().find(is_the_folder)).unwrap_or(title)
}

/// Makes the names of a baseline and of its codecs agree. A discovered codec gets the name that the baseline has
/// for it, unless another codec has that name.
pub(crate) fn match_names(codecs: &mut [Description], baseline: &mut Baseline) {
    let renamed =
        codecs.iter().filter_map(|codec| Some((codec.former_name.clone()?, codec.name.clone())));
    baseline.migrate(&Vec::from_iter(renamed));
    let taken: Vec<String> = codecs.iter().map(|codec: &Description| codec.name.clone()).collect();
    for codec in codecs.iter_mut().filter(|codec| codec.discovered.is_some()) {
        let own = CodecName::parse(&codec.name);
        let name = CodecName { source: title_in(baseline, own.source), ..own }.to_string();
        if !taken.contains(&name) {
            codec.name = name;
        }
    }
}
