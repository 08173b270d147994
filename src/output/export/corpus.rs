//! A libFuzzer seed folder: one file for each input.

use std::path::Path;

use crate::spec::reference::Op;
use crate::spec::vectors::Vector;
use crate::support::{Result, content_id, store};

/// Adds the seeds to `folder`. File names come from content, never from a vector file's text.
pub(crate) fn write(vectors: &[Vector], folder: &Path) -> Result<()> {
    for vector in vectors {
        for op in vector.ops() {
            let (input, kind) = (vector.input(op), if op == Op::Encode { "data" } else { "text" });
            store::write(
                &folder.join(format!(
                    "{}-{kind}-{}",
                    vector.format.encoding.stem(),
                    content_id(&[input])
                )),
                input,
            )?;
        }
    }
    Ok(())
}
