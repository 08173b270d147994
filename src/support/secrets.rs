//! Keeps the user's tokens and passwords out of all that is written.

use std::borrow::Cow;
use std::sync::{PoisonError, RwLock};

const SECRET_WORDS: &[&str] = &[
    "TOKEN",
    "SECRET",
    "PASS",
    "_PWD",
    "KEY",
    "AUTH",
    "CREDENTIAL",
    "COOKIE",
    "SESSION",
    "PRIVATE",
    "SIGNATURE",
];

/// A shorter value would be found in other words by chance.
const SHORTEST_SEARCHED: usize = 6;

/// The name and the value of each secret variable that the user has given to a codec.
static GIVEN: RwLock<Vec<(String, String)>> = RwLock::new(Vec::new());

pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// What stands for the value of a secret variable.
pub(crate) fn placeholder(name: &str) -> String {
    format!("${name}")
}

/// The value of a variable as it may be written.
pub(crate) fn shown_value(name: &str, value: &str) -> String {
    if is_secret_name(name) { placeholder(name) } else { redacted(value).into_owned() }
}

/// From now on [`redacted`] knows this value, which a codec or a tool may repeat in a message.
pub(crate) fn remember(name: &str, value: &str) {
    let mut given = GIVEN.write().unwrap_or_else(PoisonError::into_inner);
    if value.len() >= SHORTEST_SEARCHED && given.iter().all(|(_, known)| known != value) {
        given.push((name.into(), value.into()));
    }
}

/// `text` without the secrets that were given, and without the credentials of any URL in it.
pub(crate) fn redacted(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for (name, value) in GIVEN.read().unwrap_or_else(PoisonError::into_inner).iter() {
        if text.contains(value.as_str()) {
            text = text.replace(value.as_str(), &placeholder(name)).into();
        }
    }
    if !text.contains(":/") {
        return text;
    }
    let ends_url = |c: char| c.is_whitespace() || "\"'<>`".contains(c);
    let mut out = String::new();
    for piece in text.split_inclusive(ends_url) {
        let word = piece.trim_end_matches(ends_url);
        out += &without_credentials(word);
        out += &piece[word.len()..];
    }
    out.into()
}

/// A URL without its user and password, and without the values of parameters whose names suggest a secret.
fn without_credentials(word: &str) -> String {
    // A tool that takes a URL for a path leaves one of its two slashes.
    let Some((scheme, rest)) = word.split_once(":/") else { return word.into() };
    let (slashes, rest) = rest.strip_prefix('/').map_or((":/", rest), |rest| ("://", rest));
    let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
    let rest = match authority.rsplit_once('@') {
        // The account of `ssh://git@host` is no secret, and the URL does not work without it.
        Some((user, _)) if scheme.ends_with("ssh") && !user.contains(':') => rest,
        Some(("", _)) => rest,
        Some((user, _)) => &rest[user.len() + 1..],
        None => rest,
    };
    let (path, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    // One word may hold a list of URLs.
    let mut out = format!("{scheme}{slashes}{}", without_credentials(path));
    for parameter in query.split_inclusive(['&', '#']) {
        match parameter.split_once('=') {
            Some((name, value))
                if is_secret_name(name) || name.trim_start_matches('?') == "sig" =>
            {
                out += &format!("{name}={}", value.trim_start_matches(|c| !"&#".contains(c)));
            }
            _ => out += &without_credentials(parameter),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_loses_its_credentials_and_nothing_else() {
        for (text, expected) in [
            ("-r https://me:p@ss@host/a@1.txt failed", "-r https://host/a@1.txt failed"),
            ("\"git+https://t0ken@host/a.git#0\",", "\"git+https://host/a.git#0\","),
            ("https://a:b@one,https://c:d@two", "https://one,https://two"),
            ("https://a:b@one/x,https://c:d@two/y", "https://one/x,https://two/y"),
            (
                "https://host/a?private_token=abc&page=2#egg=x",
                "https://host/a?private_token=&page=2#egg=x",
            ),
            ("'/tmp/https:/me:pass@host/b.zip'", "'/tmp/https:/host/b.zip'"),
            ("error:/@scope/name", "error:/@scope/name"),
            ("git+ssh://git@host/a.git", "git+ssh://git@host/a.git"),
            ("me@host, and a://", "me@host, and a://"),
        ] {
            assert_eq!(redacted(text), expected);
        }
    }

    #[test]
    fn a_value_that_was_given_is_replaced_by_its_name() {
        remember("DUMMY_TOKEN", "dummy-value-1");
        assert_eq!(redacted("no login as dummy-value-1!"), "no login as $DUMMY_TOKEN!");
        assert_eq!(shown_value("api_key", "1"), "$api_key");
        assert_eq!(shown_value("MODE", "fast"), "fast");
    }
}
