//! Finds a symbol that the decoder drops.

use crate::engine::codec::Reply;
use crate::engine::connection::Connection;
use crate::engine::dialect::readable;
use crate::engine::judge::{DropPlace, Dropped};
use crate::spec::case::Case;
use crate::spec::reference::Format;

/// Probes the decoder, and adds the probes to `log`.
pub(super) fn learn(
    connection: &mut Connection,
    format: Format,
    log: &mut Vec<(Case, Reply)>,
) -> Option<Dropped> {
    // Where spare bits come first, a zero in front is only a wrong length. Inside affixes or a layer, no symbol is at an end.
    if format.fill_left || format.has_affixes() || format.encoding.layer().is_some() {
        return None;
    }
    let group = format.encoding.group_symbols();
    // In no encoding does the text of these bytes hold the symbol 0, or a space.
    let data = vec![0x55; 2 * format.encoding.group_bytes()];
    let text = format.without_line_ends(&format.encode(&data));
    let probe = |symbol: u8, count: usize, at: usize| {
        Case::decode(
            format.add_line_ends([&text[..at], &vec![symbol; count], &text[at..]].concat()),
        )
    };
    let mut unseen = |cases: Vec<Case>| {
        let start = log.len();
        connection.sweep(cases, &mut |case, reply| log.push((case, reply)));
        let same = log[start..].iter().filter(|(_, reply)| reply.output() == Some(&data));
        same.map(|(case, _)| case.clone()).collect::<Vec<_>>()
    };

    // A lone symbol at the end proves nothing, as it may be lost for its length alone.
    let rounds: [(usize, &[usize]); 2] = [(group, &[0, text.len()]), (1, &[0])];
    let (symbol, count) = rounds.into_iter().find_map(|(count, places)| {
        let ends = |symbol: u8| places.iter().map(move |&at| probe(symbol, count, at));
        let hits = unseen(format.symbols().iter().copied().flat_map(ends).collect());
        let is_hit = |symbol: &u8| ends(*symbol).any(|case| hits.contains(&case));
        match format.symbols().iter().copied().filter(is_hit).collect::<Vec<_>>()[..] {
            [symbol] => Some((symbol, count)),
            _ => None,
        }
    })?;
    let [start, middle, end] = [0, group, text.len()]
        .map(|at| unseen(vec![probe(symbol, 1, at), probe(symbol, count, at)]).len() == 2);
    let place = match (start, middle, end) {
        (true, true, true) => DropPlace::Anywhere,
        (true, _, true) => DropPlace::BothEnds,
        (true, _, false) => DropPlace::Start,
        (false, _, true) => DropPlace::End,
        (false, _, false) => return None,
    };
    let dropped = Dropped { symbol, place, once: count == 1 };
    holds_in_other_texts(connection, format, dropped).then_some(dropped)
}

/// The first probes repeat one symbol, so a decoder that only drops a lone last one passes them too.
fn holds_in_other_texts(connection: &mut Connection, format: Format, dropped: Dropped) -> bool {
    let group = format.encoding.group_symbols();
    let data = readable(2 * format.encoding.group_bytes());
    let text = format.without_line_ends(&format.encode(&data));
    let places = match dropped.place {
        DropPlace::Anywhere => vec![0, 1, group, text.len()],
        DropPlace::BothEnds => vec![0, text.len()],
        DropPlace::Start => vec![0],
        DropPlace::End => vec![text.len()],
    };
    places.into_iter().all(|at| {
        let longer = [&text[..at], &[dropped.symbol], &text[at..]].concat();
        connection.call(&Case::decode(format.add_line_ends(longer))).output() == Some(&data)
    })
}
