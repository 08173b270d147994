//! `[defaults]` and `matrix`: the tables that one `[[codec]]` of a config file stands for.

use toml::{Table, Value};

use crate::support::{Result, error, secrets};

const MOST_COMBINATIONS: usize = 256;

/// `base`, with the keys of `own` in place of its own. The variables of both are kept.
pub(super) fn overlaid(base: &Table, own: Table) -> Table {
    let mut table = base.clone();
    for (key, value) in own {
        match (table.get_mut(&key), value) {
            (Some(Value::Table(known)), Value::Table(more)) => known.extend(more),
            (_, value) => drop(table.insert(key, value)),
        }
    }
    table
}

/// How a value stands in a codec's name. That of a secret variable is given by its number in its list.
fn label(value: &Value, number: usize) -> String {
    match value {
        Value::String(text) => secrets::redacted(text).into_owned(),
        Value::Integer(integer) => integer.to_string(),
        Value::Boolean(is_set) => is_set.to_string(),
        Value::Array(items) => {
            items.iter().map(|item| label(item, number)).collect::<Vec<_>>().join(" ")
        }
        Value::Table(keys) => keys
            .iter()
            .map(|(key, value)| {
                if secrets::is_secret_name(key) {
                    format!("{key}={number}")
                } else {
                    format!("{key}={}", label(value, number))
                }
            })
            .collect::<Vec<_>>()
            .join(" "),
        other => other.type_str().into(),
    }
}

/// The lists of values of one key. `matrix.env.NAME = […]` has a list for each variable.
fn axes(key: &str, values: &Value) -> Result<Vec<Vec<Value>>> {
    let list = |values: &Value| {
        let values = values.as_array().filter(|values| !values.is_empty()).cloned();
        values.ok_or_else(|| error!("matrix.{key} takes a list of at least one value"))
    };
    let of_variable = |(name, values): (&String, &Value)| {
        Ok(list(values)?
            .into_iter()
            .map(|value| Table::from_iter([(name.clone(), value)]).into())
            .collect())
    };
    match values {
        Value::Table(variables) if key == "env" => variables.iter().map(of_variable).collect(),
        _ => Ok(vec![list(values)?]),
    }
}

/// `table` with each combination of the values, and the labels of those. Values of `cflags` are added to its own.
pub(super) fn combinations(
    table: Table,
    matrix: &[(&str, &Value)],
) -> Result<Vec<(Table, Vec<String>)>> {
    let mut tables = vec![(table, Vec::new())];
    for &(key, values) in matrix {
        for axis in axes(key, values)? {
            if tables.len() * axis.len() > MOST_COMBINATIONS {
                return Err(error!("the matrix has more than {MOST_COMBINATIONS} combinations"));
            }
            let mut longer = Vec::new();
            for (table, labels) in &tables {
                for (number, value) in (1..).zip(&axis) {
                    let joined = match (table.get(key), value) {
                        (Some(Value::String(own)), Value::String(more)) if key == "cflags" => {
                            format!("{own} {more}").into()
                        }
                        _ => value.clone(),
                    };
                    let table = overlaid(table, Table::from_iter([(key.into(), joined)]));
                    longer.push((table, [&labels[..], &[label(value, number)]].concat()));
                }
            }
            tables = longer;
        }
    }
    Ok(tables)
}
