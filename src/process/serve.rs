//! The adapter's side of protocol 1.

use std::io::{self, BufRead, Write};

use crate::codec::{Outcome, Runner, parse_request};
use crate::support::hex;

/// Acts as the adapter of `runner`, until `input` ends.
pub(crate) fn serve(
    runner: &mut dyn Runner,
    version: &str,
    input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let abilities = runner.abilities();
    writeln!(
        output,
        "basediff 1 {} version={}",
        abilities.words(),
        version.replace(char::is_whitespace, "_")
    )?;
    output.flush()?;
    for line in input.lines() {
        let line = line?;
        let (id, request) = line.split_once(' ').unwrap_or((&line, ""));
        let case = parse_request(request).filter(|case| abilities.can_run(case));
        let outcome =
            case.map_or(Outcome::Skip, |case| runner.call(case.op, &case.input, &case.call));
        let reply = match &outcome {
            Outcome::Ok(bytes) if bytes.is_empty() => format!("{id} ok -\n"),
            Outcome::Ok(bytes) => format!("{id} ok {}\n", hex::encode(bytes)),
            Outcome::Hang => format!("{id} crash no answer in time\n"),
            _ => format!(
                "{id} {} {}\n",
                outcome.kind(),
                outcome.message().replace(['\n', '\r'], " ")
            ),
        };
        output.write_all(reply.as_bytes())?;
        output.flush()?;
    }
    Ok(())
}
