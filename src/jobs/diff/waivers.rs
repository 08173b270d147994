//! The `[[difference]]` tables of a baseline: one for each kind of difference between two codecs.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;
use toml_edit::{Array, ArrayOfTables, Item, Table, value};

use super::comparison::Tally;
use super::difference::{Disagreement, Key, Pair};
use super::{Comparison, Side};
use crate::engine::gate::{Baseline, set_key};
use crate::spec::case::Case;
use crate::spec::reference::Op;
use crate::support::{Result, error, files, hex, show};

#[derive(Deserialize)]
struct StoredWaiver {
    codecs: [String; 2],
    kind: Disagreement,
    rule: Option<String>,
    data: Option<String>,
    text: Option<String>,
    text_hex: Option<String>,
    cases: Option<usize>,
    digest: Option<String>,
    #[serde(default)]
    needs_sample: bool,
    #[serde(default)]
    reason: String,
}

pub(crate) struct Waiver {
    codecs: [String; 2],
    key: Key,
    pub(super) case: Case,
    /// How many cases of the fixed plan showed it.
    pub(super) cases: Option<usize>,
    /// Of those cases, with their results.
    digest: Option<String>,
    /// Only a token of the user's has shown it, so it has no witness.
    pub(super) needs_sample: bool,
    pub(super) reason: String,
}

impl StoredWaiver {
    fn into_waiver(self) -> Result<Waiver> {
        let unhex = |digits: String| {
            hex::decode(digits).map_err(|cause| error!("the witness is not hex: {cause}"))
        };
        let case = match (self.data, self.text, self.text_hex) {
            (Some(data), None, None) => Case::encode(unhex(data)?),
            (None, Some(text), None) => Case::decode(text),
            (None, None, Some(text)) => Case::decode(unhex(text)?),
            (None, None, None) if self.needs_sample => Case::decode(""),
            _ => return Err(error!("an entry needs one witness: `data`, `text` or `text_hex`")),
        };
        let key = Key { kind: self.kind, flaw: self.rule.map(|rule| rule.parse()).transpose()? };
        Ok(Waiver {
            codecs: self.codecs,
            key,
            case,
            cases: self.cases,
            digest: self.digest,
            needs_sample: self.needs_sample,
            reason: self.reason,
        })
    }
}

impl Waiver {
    pub(crate) fn read_all(baseline: &Baseline) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            difference: Vec<Spanned<StoredWaiver>>,
        }
        let (name, text) = baseline.source();
        let waiver = |record: Spanned<StoredWaiver>| {
            let line = files::line_at(text.as_bytes(), record.span().start);
            record.into_inner().into_waiver().map_err(|cause| error!("{name}:{line}: {cause}"))
        };
        files::parse_toml::<File>(name, text)?.difference.into_iter().map(waiver).collect()
    }

    /// What it is about, if both of its codecs take part.
    pub(super) fn subject(&self, sides: &[Side]) -> Option<(Key, Pair)> {
        let [a, b] =
            self.codecs.each_ref().map(|name| sides.iter().position(|side| side.codec == *name));
        let (a, b) = (a?, b?);
        Some((self.key, if self.key.kind.is_symmetric() { (a.min(b), a.max(b)) } else { (a, b) }))
    }

    /// Whether the difference is still the one that was waived.
    pub(super) fn allows(&self, now: Tally) -> bool {
        self.cases.is_none_or(|known| now.cases <= known)
            && self.digest.as_ref().is_none_or(|known| *known == now.digest())
    }

    pub(super) fn describe_stale(&self) -> String {
        let [a, b] = self.codecs.each_ref().map(|name| show::line(name));
        format!(
            "the baseline lists {} of {a} and {b} for {}, which no longer holds",
            self.key.kind,
            self.case.describe()
        )
    }
}

impl Comparison {
    /// The new text of the baseline. Entries of other codecs, reasons and comments stay.
    pub(crate) fn update(&mut self, baseline: &Baseline, waivers: &[Waiver]) -> Result<String> {
        let mut document = baseline.document()?;
        if !self.problems.is_empty() {
            return Ok(baseline.text_of(&document));
        }
        // What only the user's token shows is written without a witness.
        let mut open: BTreeMap<(Key, Pair), Option<&Case>> = BTreeMap::new();
        for difference in &self.differences {
            open.extend(difference.pairs.iter().map(|&pair| ((difference.key, pair), None)));
        }
        for difference in self.storable().iter().rev() {
            open.extend(
                difference
                    .pairs
                    .iter()
                    .map(|&pair| ((difference.key, pair), Some(&difference.case))),
            );
        }
        let old = document.remove("difference").and_then(|item| item.into_array_of_tables().ok());
        let mut tables = ArrayOfTables::new();
        for (mut table, waiver) in old.unwrap_or_default().into_iter().zip(waivers) {
            if let Some(subject) = waiver.subject(&self.sides) {
                match open.remove(&subject) {
                    Some(case) => self.fill(&mut table, subject, case),
                    // A run without a token cannot tell whether it still holds.
                    None if waiver.needs_sample && self.without_sample.is_none() => {}
                    None => continue,
                }
            }
            tables.push(table);
        }
        for (subject, case) in open {
            let mut table = Table::new();
            self.fill(&mut table, subject, case);
            tables.push(table);
        }
        document.insert("difference", Item::ArrayOfTables(tables));
        self.stale.clear();
        self.differences
            .iter_mut()
            .for_each(|difference| _ = difference.waived.get_or_insert_default());
        Ok(baseline.text_of(&document))
    }

    fn fill(&self, table: &mut Table, (key, pair): (Key, Pair), witness: Option<&Case>) {
        let codecs = Array::from_iter([pair.0, pair.1].map(|side| &self.sides[side].codec));
        let (mut data, mut text, mut text_hex) = (None, None, None);
        match witness {
            Some(case) if case.op == Op::Encode => data = Some(value(hex::encode(&case.input))),
            Some(case) if show::is_printable(&case.input) => {
                text = Some(value(&*String::from_utf8_lossy(&case.input)))
            }
            Some(case) => text_hex = Some(value(hex::encode(&case.input))),
            None => {}
        }
        let keys = [
            ("codecs", Some(value(codecs))),
            ("kind", Some(value(key.kind.name()))),
            ("rule", key.flaw.map(|rule| value(rule.to_string()))),
            ("data", data),
            ("text", text),
            ("text_hex", text_hex),
            ("needs_sample", witness.is_none().then(|| value(true))),
        ];
        keys.into_iter().for_each(|(key, new)| set_key(table, key, new));
        // A sampled run cannot count, and leaves an earlier count as it is.
        if let Some(tally) = self.tally((key, pair)) {
            set_key(table, "cases", Some(value(tally.cases as i64)));
            set_key(table, "digest", Some(value(tally.digest())));
        }
        table.entry("reason").or_insert(value(""));
    }
}
