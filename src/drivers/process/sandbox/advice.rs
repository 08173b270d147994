//! Tells from a confined program's words whether confinement is why it failed.

/// How runtimes say that the system refused a file or a socket. Without a socket, no name can be looked up.
const REFUSALS: &[&str] = &[
    "ermission denied",
    "PermissionDenied",
    "EACCES",
    "peration not permitted",
    "EPERM",
    "failure in name resolution",
    "EAI_AGAIN",
];
/// A shorter name of a variable would be found by chance.
const SHORTEST_NAME: usize = 4;

/// What to do about it, if `output` shows a refusal, or names a variable that was kept from the program.
pub(crate) fn advice(output: &str, is_passed: &dyn Fn(&str) -> bool) -> Option<String> {
    if REFUSALS.iter().any(|refusal| output.contains(refusal)) {
        return Some(
            "confinement refused it a file or the network; if you trust it, pass --no-confine"
                .into(),
        );
    }
    let mut words = output.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.find(|word| {
        word.len() >= SHORTEST_NAME && std::env::var_os(word).is_some() && !is_passed(word)
    })?;
    Some(format!(
        "confinement kept {name} from it; if it needs that, pass --env {name}=\"${name}\""
    ))
}

#[test]
fn only_a_refusal_or_a_withheld_variable_brings_advice() {
    let refused = advice("PermissionError: [Errno 13] Permission denied: 'a'", &|_| true);
    assert!(refused.unwrap().ends_with("--no-confine"));
    assert!(advice("KeyError: 'PATH'", &|_| false).unwrap().ends_with("--env PATH=\"$PATH\""));
    assert_eq!(advice("KeyError: 'PATH'", &|_| true), None);
    assert_eq!(advice("SyntaxError: invalid syntax", &|_| false), None);
}
