//! Rewrites a baseline to match a run. Reasons, comments and the entries of other codecs stay.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value, value};

use super::file::{Baseline, FORMAT};
use super::stored_footprint::{StoredFootprint, terms};
use crate::engine::connection::Unchecked;
use crate::engine::findings::{Finding, Report, Status};
use crate::spec::reference::{Level, Op, Rule, Wire};
use crate::support::{Result, error, hex, show};

const HEADER: &str =
    "# Findings that basediff accepts. Say why in `reason`; `--update-baseline` keeps it.\n";

impl Baseline {
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.text == other.text
    }

    /// The new text of the file. Audits that are incomplete change nothing; the others are marked as waived.
    pub(crate) fn updated<'a>(
        &self,
        reports: impl IntoIterator<Item = &'a mut Report>,
    ) -> Result<String> {
        let mut document = self.document()?;
        let mut tables = take_tables(&mut document, "finding");
        let mut audited = take_tables(&mut document, "audited");

        for report in reports.into_iter().filter(|report| report.status() != Status::Incomplete) {
            self.record_codec(report, &mut audited, &mut tables);
            let mut stale = std::mem::take(&mut report.stale);
            for finding in report.findings.iter_mut().filter(|finding| needs_entry(finding)) {
                // A leniency whose witness has changed is still the same decision. Another crash is not.
                let moved = stale
                    .iter()
                    .position(|entry| entry.rule == finding.rule && !entry.rule.is_catch_all());
                let index = finding
                    .entry
                    .or_else(|| moved.map(|at| stale.remove(at).index))
                    .unwrap_or_else(|| {
                        tables.push(Some(Table::new()));
                        tables.len() - 1
                    });
                fill(
                    tables[index].get_or_insert_default(),
                    &report.codec,
                    report.format.encoding.name(),
                    finding,
                );
                finding.entry = Some(index);
                finding.waived = Some(
                    self.entries.get(index).map(|entry| entry.reason.clone()).unwrap_or_default(),
                );
            }
            for finding in &report.findings {
                let footprint = report.footprints[finding.case.op as usize]
                    .as_ref()
                    .filter(|_| finding.level == Level::Error);
                if let (Some(footprint), Some(table)) =
                    (footprint, finding.entry.and_then(|at| tables[at].as_mut()))
                {
                    let stored = StoredFootprint::of(
                        footprint,
                        finding.case.op,
                        terms(report.used, report.profile),
                    );
                    set_key(table, "footprint", Some(value(stored.to_table())));
                }
            }
            report.unchecked.retain(|item| *item != Unchecked::LooseWaivers);
            stale.iter().for_each(|entry| tables[entry.index] = None);
        }

        for (key, tables) in [("finding", tables), ("audited", audited)] {
            document.insert(
                key,
                Item::ArrayOfTables(tables.into_iter().flatten().collect::<ArrayOfTables>()),
            );
        }
        Ok(self.text_of(&document))
    }

    /// Writes what the codec is now. One that is gone takes its entries with it.
    fn record_codec(
        &self,
        report: &mut Report,
        audited: &mut Vec<Option<Table>>,
        entries: &mut [Option<Table>],
    ) {
        report.changes.clear();
        let at = self.audited.iter().position(|known| known.is_of(report)).unwrap_or_else(|| {
            audited.push(None);
            audited.len() - 1
        });
        if report.run == 0 {
            audited[at] = None;
            let own = self.entries_for(&report.codec, report.format.encoding);
            return own.for_each(|(index, _)| entries[index] = None);
        }
        let keys = [
            ("codec", value(&report.codec)),
            ("encoding", value(report.format.encoding.name())),
            ("wire", value(wire_table(report.used.wire()))),
            ("operations", value(Array::from_iter(report.ops.iter().map(|op| op.name())))),
        ];
        let table = audited[at].get_or_insert_default();
        keys.into_iter().for_each(|(key, new)| set_key(table, key, Some(new)));
        let is_of_a_package =
            !report.discovered.is_empty() && !report.codec.starts_with(['.', '/']);
        set_key(table, "version", is_of_a_package.then(|| value(&report.version)));
    }

    /// The file, ready to be edited.
    pub(crate) fn document(&self) -> Result<DocumentMut> {
        let text = if self.text.is_empty() {
            format!("{HEADER}format = {FORMAT}\n")
        } else {
            self.text.clone()
        };

        text.parse().map_err(|cause| error!("the baseline cannot be edited: {cause}"))
    }

    /// The edited file, with the line ends that it had.
    pub(crate) fn text_of(&self, document: &DocumentMut) -> String {
        let text = document.to_string();
        let has_crlf =
            self.text.lines().next().is_some_and(|line| self.text[line.len()..].starts_with('\r'));
        if has_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }
}

/// The tables of one name, in the order in which they were read. They may be written inline.
fn take_tables(document: &mut DocumentMut, key: &str) -> Vec<Option<Table>> {
    let tables = document.remove(key).and_then(|item| item.into_array_of_tables().ok());
    tables.unwrap_or_default().into_iter().map(Some).collect()
}

/// Whether a codec is slow depends on the machine, so that is written only where it would fail the run.
fn needs_entry(finding: &Finding) -> bool {
    let is_passing_slowness = matches!(finding.rule, Rule::Slow(_)) && finding.level == Level::Note;
    !finding.is_waived() && !is_passing_slowness
}

/// The options as the keys of a config file.
pub(crate) fn wire_table(wire: Wire) -> InlineTable {
    let entry = |words: Vec<String>| {
        let value = match (words.get(1), wire.wrap) {
            (Some(_), Some(width)) if words[0] == "--wrap" => Value::from(width as i64),
            (text, _) => text.map_or(true.into(), Value::from),
        };
        (words[0][2..].to_owned(), value)
    };
    wire.settings().map(entry).collect()
}

fn fill(table: &mut Table, codec: &str, encoding: &str, finding: &Finding) {
    // Slowness is waived by its rule, so the start of its long witness is enough.
    let kept = if matches!(finding.rule, Rule::Slow(_)) { 32 } else { usize::MAX };
    let case = &finding.case.with_input(&finding.case.input[..finding.case.input.len().min(kept)]);
    let is_text = case.op == Op::Decode;
    let printable = show::is_printable(&case.input);
    let keys = [
        ("codec", Some(value(codec))),
        ("encoding", Some(value(encoding))),
        ("rule", Some(value(finding.rule.to_string()))),
        ("summary", Some(value(&finding.summary))),
        ("data", (!is_text).then(|| value(hex::encode(&case.input)))),
        ("text", (is_text && printable).then(|| value(&*String::from_utf8_lossy(&case.input)))),
        ("text_hex", (is_text && !printable).then(|| value(hex::encode(&case.input)))),
        (
            "splits",
            case.is_stream()
                .then(|| value(case.call.splits().iter().map(|&at| at as i64).collect::<Array>())),
        ),
        ("call", case.call.word().map(value)),
        (
            "after",
            (!finding.prelude.after.is_empty())
                .then(|| value(Array::from_iter(finding.prelude.requests()))),
        ),
        ("rounds", finding.prelude.stated_rounds().map(|rounds| value(rounds as i64))),
        (
            "got",
            // A race gives another result each time.
            (!case.call.is_threaded()).then(|| {
                value(
                    finding.actual.output().map_or(finding.actual.kind().to_string(), hex::encode),
                )
            }),
        ),
        ("bytes", (!finding.bytes.is_empty()).then(|| value(show::byte_ranges(&finding.bytes)))),
        (
            "extent",
            finding
                .extent
                .filter(|_| finding.departure.is_none())
                .map(|extent| value(extent.count as i64)),
        ),
    ];
    keys.into_iter().for_each(|(key, new)| set_key(table, key, new));
    table.entry("reason").or_insert(value(""));
}

/// Sets or removes a key. A comment beside it stays.
pub(crate) fn set_key(table: &mut Table, key: &str, new: Option<Item>) {
    match (
        table.get_mut(key).and_then(Item::as_value_mut),
        new.and_then(|new| new.into_value().ok()),
    ) {
        (Some(old), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (None, Some(new)) => table[key] = Item::Value(new),
        (_, None) => drop(table.remove(key)),
    }
}

impl StoredFootprint {
    fn to_table(&self) -> InlineTable {
        let mut table = InlineTable::new();
        table.insert("plan", i64::from(self.plan).into());
        table.insert("terms", self.terms.as_str().into());
        if let Some(limit) = self.max_cases {
            table.insert("max-cases", i64::try_from(limit).unwrap_or(i64::MAX).into());
        }
        table.insert("sections", self.sections.to_string().into());
        table
    }
}
