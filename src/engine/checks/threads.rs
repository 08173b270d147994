//! Holds a codec to its promise that several threads may call it at once.

use crate::engine::codec::Reply;
use crate::engine::connection::Unchecked;
use crate::engine::findings::Finding;
use crate::engine::judge::{Assessment, Violation};
use crate::engine::plan::varied;
use crate::engine::session::Session;
use crate::spec::case::{Call, Case, Prelude};
use crate::spec::reference::{Op, Rule};

/// Bytes of data. Short input shows a race at the start or end of a call, and long input one in its loop.
const LENGTHS: [usize; 4] = [7, 46, 1_001, 20_002];
/// For a codec that breaks on all of those without any threads.
const SHORTEST: [usize; 3] = [3, 2, 1];
const TRIES: usize = 10;
/// A vector has enough rounds for the race to show this often, at the rate that was seen.
const EXPECTED_SHOWINGS: usize = 20;

/// Any other result than the one that the input gives `alone` is a race.
pub(crate) fn violation(op: Op, reply: &Reply, alone: &Reply) -> Option<Violation> {
    let tells_nothing = *reply == Reply::Skip || *alone == Reply::Skip || alone.is_accident();
    let is_race = !tells_nothing && !reply.same_as(alone);
    is_race.then_some(Violation::error(Rule::Race(op)))
}

/// Those of some tries that show a race. Each is on a fresh codec, as a table that is filled at the first call races
/// only then. There is no try if the codec cannot take the case, or if one of its two inputs breaks it alone.
pub(crate) fn races(
    session: &mut Session,
    case: &Case,
    tries: usize,
) -> impl Iterator<Item = Assessment> {
    let sent = case.with_rival(session.judge.format);
    let mut alone = Vec::new();
    for input in sent.chunks() {
        alone.push(session.raw.alone(&Case::new(case.op, input)));
    }
    let breaks_alone = alone.iter().any(|reply| *reply == Reply::Skip || reply.is_accident());
    let tries = if session.raw.can_run()(case) && !breaks_alone { tries } else { 0 };
    let calls = (0..tries).map_while(move |_| {
        session.raw.restart();
        let reply = session.raw.ask(std::slice::from_ref(&sent)).remove(0);
        session.raw.ledger.run += 1;
        if session.raw.is_halted() {
            return None;
        }
        Some(session.assess(case.clone(), reply, Some(alone[0].clone())))
    });
    calls.filter(Assessment::is_error)
}

/// One for each operation that has a race. `known` are the findings without threads.
pub(crate) fn findings(session: &mut Session, known: &[Finding]) -> Vec<Finding> {
    let Some(threads) = session.raw.abilities.threads else { return Vec::new() };
    let mut findings = Vec::new();
    for &op in Op::ALL {
        let (run, is_unstable) =
            (session.raw.ledger.run, known.iter().any(|it| it.rule == Rule::Unstable(op)));
        if !is_unstable {
            findings.extend(finding(session, op, threads));
        }
        if session.raw.abilities.has(op) && session.raw.ledger.run == run {
            let sentence = format!(
                "Threads were not tried on {op}, which is unstable or breaks without them."
            );
            session.raw.ledger.leave_unchecked(Unchecked::Other("threads", sentence));
        }
    }
    findings
}

/// The witness is the shortest input that shows the race in half of its tries, or else the one that shows it most.
fn finding(session: &mut Session, op: Op, threads: usize) -> Option<Finding> {
    let mut most: Vec<Assessment> = Vec::new();
    let before = session.raw.ledger.run;
    for length in LENGTHS.into_iter().chain(SHORTEST) {
        if SHORTEST.contains(&length) && session.raw.ledger.run > before {
            break;
        }
        let case =
            Case::valid(session.judge.format, op, session.judge.format.fitted(varied(length)))
                .with(Call::threads(threads));
        let mut shown = Vec::new();
        for race in races(session, &case, TRIES) {
            let has_hung = race.reply == Reply::Hang;
            shown.push(race);
            if has_hung {
                break;
            }
        }
        if shown.len() > most.len() {
            most = shown;
        }
        if 2 * most.len() >= TRIES || most.iter().any(|race| race.reply == Reply::Hang) {
            break;
        }
    }
    let count = most.len();
    let Assessment { case, reply, plain, .. } =
        most.into_iter().min_by_key(|it| it.verdict.as_ref().map(|it| it.impact))?;
    let (what, how_often) = match reply {
        Reply::Hang => ("hangs", "twice in a row".into()),
        Reply::Crash(_) | Reply::Memory(_) => {
            ("crashes or faults", format!("in {count} of {TRIES} tries"))
        }
        _ => ("gives another result", format!("in {count} of {TRIES} tries")),
    };
    let summary = format!("{what} when {threads} threads {op} at once ({how_often})");
    Some(Finding {
        unsplit: plain,
        prelude: Prelude { after: Vec::new(), rounds: EXPECTED_SHOWINGS * TRIES / count },
        found_at: session.raw.ledger.run,
        ..Finding::new(&session.judge, Violation::error(Rule::Race(op)), summary, case, reply)
    })
}
