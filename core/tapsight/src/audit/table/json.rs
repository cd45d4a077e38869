//! The lists of records in JSON, and in the responses of a HAR file.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use base64::prelude::*;
use serde_json::{Map, Value};

use super::{Grid, Raw, Table, Tally, check_size, header};

type Record = Vec<(String, Raw)>;

/// The records found under each path.
#[derive(Default)]
struct Lists {
    found: BTreeMap<String, Vec<Record>>,
    tally: Tally,
}

pub fn is_json(path: &Path, text: &str) -> bool {
    let mut signs = text.chars().filter(|c| !c.is_whitespace());
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json") || end.eq_ignore_ascii_case("har"))
        || matches!((signs.next(), signs.next()), (Some('{'), Some('"')) | (Some('['), Some('{')))
}

/// Each list of records, or those whose path holds `only`.
pub fn tables(root: &Value, only: Option<&str>) -> Result<Vec<Table>, String> {
    let mut lists = Lists::default();
    match root["log"]["entries"].as_array() {
        Some(entries) => responses(entries).iter().try_for_each(|(route, body)| lists.gather(body, route)),
        None => lists.gather(root, ""),
    }?;
    let (mut lists, mut built) = (lists.found, Tally::default());
    let paths: Vec<_> = lists.keys().map(|path| format!("{path:?}")).collect();
    lists.retain(|path, _| only.is_none_or(|only| path.contains(only)));
    match (lists.is_empty(), only) {
        (true, Some(only)) if !paths.is_empty() => {
            Err(format!("no list is at {only:?}: they are at {}", paths.join(", ")))
        }
        (true, _) => Err("it holds no list of JSON objects. A HAR file must be saved with its content".into()),
        _ => lists.into_iter().map(|(path, records)| table(path, records, &mut built)).collect(),
    }
}

/// The JSON of each good response, with its route. The pages of a list share a route, and one that was fetched again
/// counts once.
fn responses(entries: &[Value]) -> Vec<(String, Value)> {
    let (mut found, mut places) = (Vec::<(String, Value)>::new(), HashMap::new());
    for Entry { request, route, body } in entries.iter().filter_map(Entry::of) {
        let known = places.get(&request).or_else(|| places.get(&format!("{route}\n{body}"))).copied();
        let at = known.unwrap_or(found.len());
        places.extend([(request, at), (format!("{route}\n{body}"), at)]);
        found.resize(found.len().max(at + 1), Default::default());
        found[at] = (route, body);
    }
    found
}

struct Entry {
    request: String,
    route: String,
    body: Value,
}

impl Entry {
    fn of(entry: &Value) -> Option<Self> {
        let (request, content) = (&entry["request"], &entry["response"]["content"]);
        let text =
            content["text"].as_str().filter(|_| entry["response"]["status"].as_u64().is_none_or(|it| it < 400))?;
        let bytes = if content["encoding"] == "base64" { BASE64_STANDARD.decode(text).ok()? } else { text.into() };
        let body = serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).ok()?;
        let url = request["url"].as_str()?;
        // The host and the query may hold keys, and a route is named in the report.
        let steps = url.split(['?', '#']).next()?.split('/').skip(3);
        let route =
            steps.map(|step| if step.parse::<u64>().is_ok() { "/*".into() } else { format!("/{step}") }).collect();
        Some(Self { request: format!("{url}\n{}", request["postData"]["text"]), route, body })
    }
}

impl Lists {
    fn gather(&mut self, value: &Value, path: &str) -> Result<(), String> {
        let items: Vec<(Option<&String>, &Map<String, Value>)> = match value {
            Value::Array(items) => items.iter().filter_map(|item| Some((None, item.as_object()?))).collect(),
            Value::Object(fields) if is_table(fields) => {
                fields.iter().filter_map(|(name, item)| Some((Some(name), item.as_object()?))).collect()
            }
            Value::Object(fields) => return self.gather_inside(fields, path),
            _ => return Ok(()),
        };
        for (name, fields) in items {
            let mut record: Record = name.map(|name| ("key".into(), Raw::text(name))).into_iter().collect();
            flatten(fields, "", &mut record, &mut self.tally)?;
            if !record.is_empty() {
                self.tally.admit(0, path.len())?;
                self.found.entry(path.into()).or_default().push(record);
            }
            self.gather_inside(fields, path)?;
        }
        Ok(())
    }

    fn gather_inside(&mut self, fields: &Map<String, Value>, path: &str) -> Result<(), String> {
        fields.iter().filter(|(_, field)| field.is_array() || field.is_object()).try_for_each(|(name, field)| {
            self.tally.admit(0, path.len())?;
            self.gather(field, &if path.is_empty() { name.into() } else { format!("{path}.{name}") })
        })
    }
}

/// Whether an object holds records by name, all of one shape.
fn is_table(fields: &Map<String, Value>) -> bool {
    let mut shapes = fields.values().map(|field| field.as_object().and_then(|record| record.keys().next()));
    fields.len() > 1 && shapes.next().flatten().is_some_and(|first| shapes.all(|shape| shape == Some(first)))
}

fn flatten(fields: &Map<String, Value>, prefix: &str, record: &mut Record, tally: &mut Tally) -> Result<(), String> {
    for (name, field) in fields {
        let raw = match field {
            Value::Object(inner) => {
                tally.admit(0, prefix.len())?;
                flatten(inner, &format!("{prefix}{name}."), record, tally)?;
                continue;
            }
            Value::Array(_) | Value::Null => continue,
            Value::String(text) => Raw::text(text),
            Value::Bool(truth) => Raw::text(if *truth { "TRUE" } else { "FALSE" }),
            Value::Number(number) if number.is_f64() => {
                Raw { number: number.as_f64(), ..Raw::text(&super::sheet::shortest(number.as_f64().unwrap_or(0.0))) }
            }
            Value::Number(number) => Raw::text(&number.to_string()),
        };
        tally.admit(1, prefix.len() + name.len() + raw.text.len())?;
        record.push((format!("{prefix}{name}"), raw));
    }
    Ok(())
}

fn table(name: String, records: Vec<Record>, built: &mut Tally) -> Result<Table, String> {
    let (mut names, mut places, mut rows) = (Vec::new(), HashMap::new(), Vec::new());
    for (number, record) in (1..).zip(records) {
        let mut row = Vec::new();
        for (field, raw) in record {
            let at = *places.entry(field).or_insert_with_key(|field| {
                names.push(Raw::text(field));
                names.len() - 1
            });
            row.resize(names.len(), Raw::default());
            row[at] = raw;
        }
        check_size(number * names.len(), number, names.len())?;
        rows.push((number, row));
    }
    built.admit_table(rows.len(), names.len())?;
    Ok(header::build(Grid { name, rows, separator: None }, &names, None))
}
