//! What code scanning shows of a rule.

use serde_json::{Value, json};

use super::message;
use crate::spec::reference::Rule;

/// The rule of an entry of the baseline that no longer holds.
pub(super) const STALE: &str = "baseline.stale";

/// The rule's `security-severity` on GitHub's scale, why it matters, and what to do.
fn facts(rule: Rule) -> (&'static str, &'static str, &'static str) {
    const FIX: &str = "Run the command in the message to see it again. Upgrade or fix the codec, and keep the input as a test: `basediff export` writes one.";
    const GUARD: &str = "If the text comes from outside, use a strict decoder, or check that the data encodes back to the same text. To accept it as it is, run basediff with --baseline FILE --update-baseline.";
    match rule {
        Rule::Memory(_) => {
            ("9.0", "Input can make the codec touch memory that is not its own.", FIX)
        }
        Rule::Crash(_) | Rule::Hang(_) => {
            ("6.5", "Input can stop the program that calls the codec.", FIX)
        }
        Rule::Slow(_) | Rule::Undefined(_) => (
            "2.0",
            "No wrong result was seen, but other input or another compiler may give one.",
            FIX,
        ),
        Rule::Leak => {
            ("4.0", "Invalid text can use up the memory of a program that runs for long.", FIX)
        }
        Rule::Format | Rule::DecodeFormat => (
            "2.0",
            "Other codecs may not read its text.",
            "Check that both ends expect this format, and name it with the flags in the message.",
        ),
        _ if rule.is_catch_all() => ("7.0", "Data can be lost, changed or refused.", FIX),
        _ if rule.is_leniency() => (
            "2.0",
            "Several texts then stand for the same data, so a comparison of texts can be bypassed.",
            GUARD,
        ),
        _ => (
            "4.0",
            "Two services can then read one text differently, and damaged text goes unnoticed.",
            GUARD,
        ),
    }
}

fn describe(id: &str, short: &str, severity: &str, why: &str, help: &str) -> Value {
    json!({
        "id": id,
        "name": id,
        "shortDescription": message(short),
        "fullDescription": message(&format!("{short}. {why}")),
        "help": {"text": format!("{why} {help}"), "markdown": format!("{why}\n\n{help}")},
        "properties": {"tags": ["security", "correctness"], "precision": "very-high", "security-severity": severity},
    })
}

pub(super) fn of(rule: Rule) -> Value {
    let (severity, why, help) = facts(rule);
    let short = if rule.is_catch_all() {
        format!("The {}r shows {}", rule.op(), rule.subject())
    } else {
        format!("The decoder accepts text with {}", rule.subject())
    };
    describe(&rule.to_string(), &short, severity, why, help)
}

pub(super) fn stale() -> Value {
    let why = "A codec no longer behaves as the baseline records.";
    let help = "Check that the change was meant, and run basediff with --update-baseline.";
    describe(STALE, "The baseline no longer holds", "2.0", why, help)
}
