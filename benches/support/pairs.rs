//! Whether a waiver hides a second bug, for every pair of planted faults of one encoding and operation.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use basediff::{Audit, Codec, Format, Op, Outcome, Status};
use serde_json::Value;

use crate::support::{basediff, json};

/// Runs under which a waived codec has to stay green.
const OTHER_RUNS: &[&[&str]] = &[
    &["--seed=1"],
    &["--seed=2"],
    &["--seed=3", "--budget=500ms"],
    &["--seed=4", "--max-cases=3000"],
];

/// The first codec, with the second one's result wherever that is wrong. The cell notes that this changed a result.
struct Both<'a, C>(Format, C, C, &'a Cell<bool>);

impl<C: Codec> Both<'_, C> {
    fn call(&mut self, op: Op, input: &[u8], call: impl Fn(&mut C) -> Outcome) -> Outcome {
        let right = match op {
            Op::Encode => Some(basediff::encode(self.0, input).into_bytes()),
            Op::Decode => basediff::decode(self.0, input).ok(),
        };
        // A panic of the second codec is a change too.
        let was_changed = self.3.replace(true);
        let second = call(&mut self.2);
        self.3.set(was_changed);
        match (&second, right) {
            (Outcome::Ok(output), Some(right)) if *output == right => call(&mut self.1),
            (Outcome::Reject(_), None) | (Outcome::Skip, _) => call(&mut self.1),
            _ => {
                let first = catch_unwind(AssertUnwindSafe(|| call(&mut self.1)));
                self.3.set(self.3.get() || first.ok().as_ref() != Some(&second));
                second
            }
        }
    }

    /// A codec without a stream call takes the chunks as one.
    fn call_in_chunks(
        &mut self,
        op: Op,
        chunks: &[&[u8]],
        has_streams: impl Fn(&mut C) -> Outcome,
    ) -> Outcome {
        let input = chunks.concat();
        let whole = |codec: &mut C| {
            if op == Op::Encode { codec.encode(&input) } else { codec.decode(&input) }
        };
        if has_streams(&mut self.1) == Outcome::Skip && has_streams(&mut self.2) == Outcome::Skip {
            return Outcome::Skip;
        }
        self.call(op, &input, |codec| match has_streams(codec) {
            Outcome::Skip => whole(codec),
            outcome => outcome,
        })
    }
}

/// An encoding has at most one fault with a call into a buffer, so that call is simply taken over.
fn either(first: Outcome, second: Outcome) -> Outcome {
    if second == Outcome::Skip { first } else { second }
}

impl<C: Codec> Codec for Both<'_, C> {
    fn encode_into(&mut self, data: &[u8], out: &mut [u8]) -> Outcome {
        either(self.1.encode_into(data, out), self.2.encode_into(data, out))
    }

    fn decode_into(&mut self, text: &[u8], out: &mut [u8]) -> Outcome {
        either(self.1.decode_into(text, out), self.2.decode_into(text, out))
    }

    fn encode_size(&mut self, data: &[u8]) -> Option<usize> {
        self.2.encode_size(data).or(self.1.encode_size(data))
    }

    fn decode_size(&mut self, text: &[u8]) -> Option<usize> {
        self.2.decode_size(text).or(self.1.decode_size(text))
    }

    fn encode(&mut self, data: &[u8]) -> Outcome {
        self.call(Op::Encode, data, |codec| codec.encode(data))
    }

    fn decode(&mut self, text: &[u8]) -> Outcome {
        self.call(Op::Decode, text, |codec| codec.decode(text))
    }

    fn encode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        self.call_in_chunks(Op::Encode, chunks, |codec| codec.encode_chunks(chunks))
    }

    fn decode_chunks(&mut self, chunks: &[&[u8]]) -> Outcome {
        self.call_in_chunks(Op::Decode, chunks, |codec| codec.decode_chunks(chunks))
    }
}

/// `None` if the waived fault already gives every wrong result of the added one, so that there is nothing to see.
fn gate_fails(baseline: &Path, waived: &str, added: &str) -> Option<bool> {
    let [(format, first), (_, second)] =
        [waived, added].map(|name| basediff::builtin(name).expect("it is listed"));
    let audit = Audit::new(format).name(waived, "").baseline(baseline).expect("it was written");
    let is_changed = Cell::new(false);
    let fails = audit.run(Both(format, first, second, &is_changed)).status() == Status::Fail;
    let has_other_calls = || {
        let (_, mut codec) = basediff::builtin(added).expect("it is listed");
        codec.encode_into(b"", &mut []) != Outcome::Skip
    };
    (fails || is_changed.get() || has_other_calls()).then_some(fails)
}

/// Prints the scores, and returns whether both are full.
pub(crate) fn measure() -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let baseline = folder.path().join("known.toml");
    let gate = [
        "audit",
        "faulty",
        "--no-remedies",
        "--baseline",
        baseline.to_str().expect("the path is UTF-8"),
    ];
    let written = json(&[&gate[..], &["--update-baseline"]].concat());
    let faults = written["audits"].as_array().expect("a report");
    let kind = |audit: &Value| (audit["encoding"].clone(), audit["findings"][0]["op"].clone());
    let name = |audit: &Value| audit["codec"].as_str().expect("a name").to_owned();

    let (mut pairs, mut caught) = (0, 0);
    for first in faults {
        for second in faults.iter().filter(|second| *second != first && kind(second) == kind(first))
        {
            let fails = gate_fails(&baseline, &name(first), &name(second));
            pairs += usize::from(fails.is_some());
            match fails {
                Some(true) => caught += 1,
                Some(false) => println!("A waiver of {} hides {}.", name(first), name(second)),
                None => println!("Adding {} to {} changes no result.", name(second), name(first)),
            }
        }
    }
    let is_green = |flags: &&&[&str]| {
        let run = basediff(&[&gate[..], flags].concat()).output().expect("basediff starts");
        let report = String::from_utf8_lossy(&run.stdout).into_owned();
        report
            .lines()
            .filter(|line| line.contains("  fails"))
            .for_each(|line| println!("{flags:?}: {line}"));
        run.status.success()
    };
    let green = OTHER_RUNS.iter().filter(is_green).count();
    println!(
        "\nWith one fault waived and a second added, the gate fails for {caught} of {pairs} pairs."
    );
    println!(
        "With no second fault, all {} stay green in {green} of {} other runs.",
        faults.len(),
        OTHER_RUNS.len()
    );
    caught == pairs && green == OTHER_RUNS.len()
}
