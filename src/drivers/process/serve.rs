//! The adapter's side of protocol 1.

use std::io::{self, BufRead, Write};

use crate::engine::codec::{Reply, Runner};
use crate::spec::case::parse_request;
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
        let reply = case.map_or(Reply::Skip, |case| runner.call(case.op, &case.input, &case.call));
        let reply = match &reply {
            Reply::Ok(bytes) if bytes.is_empty() => format!("{id} ok -\n"),
            Reply::Ok(bytes) => format!("{id} ok {}\n", hex::encode(bytes)),
            Reply::Hang => format!("{id} crash no answer in time\n"),
            _ => format!("{id} {} {}\n", reply.kind(), reply.message().replace(['\n', '\r'], " ")),
        };
        output.write_all(reply.as_bytes())?;
        output.flush()?;
    }
    Ok(())
}
