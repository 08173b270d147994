//! All that knows of what earlier releases wrote.

use super::Baseline;

impl Baseline {
    /// Brings a baseline that was just read up to date. The first release named an adapter command by its first two
    /// words, so `renamed` has that name and the present one of each such codec.
    pub(crate) fn migrate(&mut self, renamed: &[(String, String)]) {
        for entry in &mut self.entries {
            if let Some((_, name)) = renamed.iter().find(|(former, _)| *former == entry.codec) {
                entry.codec.clone_from(name);
            }
        }
    }
}
