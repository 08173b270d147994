//! Fuzzes basediff's own readers of vector files, baselines and adapter replies.

use crate::engine::codec::protocol;
use crate::engine::gate::Baseline;
use crate::spec::reference::Encoding;
use crate::spec::vectors::{Assumed, Vector, VectorFile, writers};

/// No input may panic a reader, and vectors that are read must survive every export that can be read back.
#[doc(hidden)]
#[cfg_attr(not(fuzzing), allow(unreachable_pub))]
pub fn fuzz_parsers(input: &[u8]) {
    let _ = protocol::parse_reply(input, 7);
    let _ = protocol::parse_greeting(input);
    let _ = protocol::parse_engine_reply(input);
    let _ = protocol::parse_remark(input);
    let _ = protocol::last_memory_fault(&String::from_utf8_lossy(input));
    let _ = Baseline::parse("input", String::from_utf8_lossy(input).into_owned());
    let assumed = Assumed { encoding: Some(Encoding::Base45.into()), ..Assumed::default() };
    let Ok(file) = VectorFile::parse("input", input.to_vec(), assumed) else { return };
    let content = |file: &VectorFile| {
        file.vectors.iter().map(Vector::digest).collect::<std::collections::BTreeSet<_>>()
    };
    for written in [
        file.to_json(),
        writers::wycheproof::render(&file.vectors),
        writers::table::render(&file.vectors),
    ] {
        let again = VectorFile::parse("written", written.clone().into_bytes(), Assumed::default());
        assert_eq!(again.map(|again| content(&again)), Ok(content(&file)), "{written}");
    }
}

#[test]
fn the_corpus_of_the_parsers_replays() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/parsers")).unwrap();
    let replayed =
        folder.map(|entry| fuzz_parsers(&std::fs::read(entry.unwrap().path()).unwrap())).count();
    assert!(replayed > 5);
}
