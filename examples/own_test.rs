//! An example: a test that audits a codec of your own. The `base64` crate stands in for it.

use base64::prelude::{BASE64_STANDARD, Engine};
use basediff::{Audit, Encoding, Report};

fn audit() -> Report {
    let codec =
        basediff::codec(|data| BASE64_STANDARD.encode(data), |text| BASE64_STANDARD.decode(text));
    Audit::new(Encoding::Base64).run(codec)
}

#[test]
fn the_codec_conforms() {
    audit().assert_pass();
}

fn main() {
    print!("{}", audit());
}
