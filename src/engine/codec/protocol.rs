//! Reads the lines that an adapter writes in protocol 1.

use crate::engine::codec::{Abilities, Fault, FaultKind, Reply};
use crate::spec::case::payload;
use crate::support::{Error, Result, error, secrets, show};

/// How much of a codec's message is kept.
const MESSAGE_LIMIT: usize = 1_000;

#[derive(Debug, PartialEq)]
pub(crate) struct Greeting {
    pub(crate) abilities: Abilities,
    pub(crate) version: Option<String>,
    /// The version is that of the language, and not of the codec.
    pub(crate) is_of_runtime: bool,
}

/// Reads a greeting. Any other line gives `None`.
pub(crate) fn parse_greeting(line: &[u8]) -> Result<Option<Greeting>> {
    let text = String::from_utf8_lossy(line);
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    match words.as_slice() {
        ["basediff", "1", offers @ ..] => Ok(Some(Greeting {
            abilities: Abilities::from_words(offers),
            is_of_runtime: offers.contains(&"runtime"),
            version: offers
                .iter()
                .find_map(|word| word.strip_prefix("version="))
                .map(|version| message(version.as_bytes())),
        })),
        ["basediff", other, ..] if other.parse::<u64>().is_ok() => Err(error!(
            "the adapter speaks protocol {other}, and this basediff speaks protocol 1: {}",
            show::text(line)
        )),
        _ => Ok(None),
    }
}

/// Splits a line that has the shape of a reply into id, verb and the rest.
pub(crate) fn reply_parts(line: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let mut parts = line.strip_suffix(b"\r").unwrap_or(line).splitn(3, |&byte| byte == b' ');
    let (id, verb) = (parts.next()?, parts.next()?);
    let is_reply = !id.is_empty()
        && id.iter().all(u8::is_ascii_digit)
        && matches!(verb, b"ok" | b"reject" | b"crash" | b"memory" | b"skip" | b"setup-error");
    is_reply.then(|| (id, verb, parts.next().unwrap_or_default()))
}

/// Reads the reply to request `expected`. A stray line gives `None`.
pub(crate) fn parse_reply(line: &[u8], expected: u64) -> Result<Option<Reply>> {
    let Some((id, verb, rest)) = reply_parts(line) else { return Ok(None) };

    if str::from_utf8(id).ok().and_then(|id| id.parse().ok()) != Some(expected) {
        return Err(broken(&format!("expected the reply to request {expected}"), line));
    }
    reply_of(verb, rest, line).map(Some)
}

/// Reads a reply that has no id, as an engine writes it.
pub(crate) fn parse_engine_reply(line: &[u8]) -> Result<Reply> {
    let mut parts = line.splitn(2, |&byte| byte == b' ');
    reply_of(parts.next().unwrap_or_default(), parts.next().unwrap_or_default(), line)
}

fn broken(cause: &str, line: &[u8]) -> Error {
    error!("protocol error: {cause}, in the line {}", show::text(line))
}

fn reply_of(verb: &[u8], rest: &[u8], line: &[u8]) -> Result<Reply> {
    Ok(match verb {
        b"ok" => Reply::Ok(
            payload(rest.trim_ascii_end())
                .map_err(|cause| broken(&format!("bad hex: {cause}"), line))?,
        ),
        b"reject" => Reply::Reject(message(rest)),
        b"crash" => Reply::crash(message(rest)),
        b"memory" => Reply::memory(message(rest)),
        b"skip" => Reply::Skip,
        _ => return Err(error!("the codec cannot be called: {}", show::line(&message(rest)))),
    })
}

/// A line that tells of undefined behaviour or of a leak, ahead of a reply.
pub(crate) fn parse_remark(line: &[u8]) -> Option<Fault> {
    let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 {
        return None;
    }
    if let Some(words) = line[digits..].strip_prefix(b" leak ") {
        return Some(Fault { kind: FaultKind::Leak, ..Fault::parse(message(words)) });
    }
    line[digits..].strip_prefix(b" undefined ").map(message).map(Fault::parse)
}

/// The memory fault that a dead process has told of on stderr: our own runtime's, or a sanitizer's.
pub(crate) fn last_memory_fault(stderr: &str) -> Option<Reply> {
    let own = stderr
        .lines()
        .rev()
        .find_map(|line| line.strip_prefix("basediff: memory "))
        .map(String::from);
    let sanitizers = || {
        let summary = stderr
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("SUMMARY: AddressSanitizer: "))?;
        let (kind, place) = summary
            .split_once(' ')
            .filter(|(kind, _)| kind.contains('-') && *kind != "stack-overflow")?;
        let verb = if stderr.contains("WRITE of size") { "writes" } else { "reads" };
        Some(format!("{verb} memory that is not its own ({kind}) at {place}"))
    };
    own.or_else(sanitizers).map(|words| Reply::memory(message(words.as_bytes())))
}

/// A codec's own words, cut short and without secrets.
pub(crate) fn message(bytes: &[u8]) -> String {
    // A secret that the cut would split has to be found first.
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(8 * MESSAGE_LIMIT)]);
    let words = secrets::redacted(&start);
    words[..words.floor_char_boundary(MESSAGE_LIMIT)].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::case::{Call, Case, parse_request};

    #[test]
    fn replies_are_told_from_stray_lines() {
        assert_eq!(parse_reply(b"7 ok 4A30\r", 7), Ok(Some(Reply::Ok(b"J0".to_vec()))));
        assert_eq!(parse_reply(b"7 ok -", 7), Ok(Some(Reply::Ok(vec![]))));
        assert_eq!(
            parse_reply(b"7 reject too long", 7),
            Ok(Some(Reply::Reject("too long".into())))
        );
        assert_eq!(parse_reply(b"7 crash", 7), Ok(Some(Reply::crash(String::new()))));
        for stray in ["", "7", "7 bytes read", "3 error lines", "debug ok 00", " ok 00"] {
            assert_eq!(parse_reply(stray.as_bytes(), 7), Ok(None), "{stray}");
        }
        for broken in ["8 ok 00", "7 ok 0", "7 ok zz", "7 ok", "99999999999999999999999 skip"] {
            assert!(parse_reply(broken.as_bytes(), 7).unwrap_err().to_string().contains(broken));
        }
    }

    #[test]
    fn a_request_reads_back() {
        let case = Case { call: Call::split_at(vec![0, 2]), ..Case::decode("Zg==") };
        assert_eq!(case.request(), "decode -,5a67,3d3d");
        assert_eq!(parse_request(&case.request()), Some(case));
        assert_eq!(parse_request("compress 00"), None);
    }

    #[test]
    fn a_greeting_may_have_unknown_words() {
        let greeting = parse_greeting(b"basediff 1 turbo decode version=2.1\r").unwrap().unwrap();
        assert_eq!(greeting.abilities, Abilities { decode: true, ..Abilities::default() });
        assert_eq!(greeting.version.as_deref(), Some("2.1"));
        assert!(parse_greeting(b"basediff 2 encode").is_err());
    }
}
